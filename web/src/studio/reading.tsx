import { useState } from "preact/hooks";
import { submitting } from "../shared/forms";

/** A line of input for a sensor. */
export function Reading({ sensor, onRead }: { sensor: string; onRead: (line: string) => void }) {
  const [line, setLine] = useState("");
  return (
    <form
      class="row reading"
      onSubmit={submitting(() => {
        onRead(line);
        setLine("");
      })}
    >
      <label class="field">
        <span>
          Input for <code>{sensor}</code>
        </span>
        <input value={line} maxLength={1000} onInput={(e) => setLine(e.currentTarget.value)} />
      </label>
      <button type="submit" class="primary">
        Enter
      </button>
    </form>
  );
}
