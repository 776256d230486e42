/** Parts that the forms of several panels share. */
import { useId } from "preact/hooks";
import { plural } from "../shared/widgets";
import type { Outline } from "./api";
import type { Job } from "./hooks";

interface PatternProps {
  label: string;
  value: string;
  offered: string[];
  /** Shown while it is empty, which it then may be. */
  otherwise?: string;
  onChange: (value: string) => void;
}

export function Pattern({ label, value, offered, otherwise, onChange }: PatternProps) {
  const list = useId();
  return (
    <label class="field wide">
      {label}
      <input
        class="pattern"
        list={list}
        required={!otherwise}
        placeholder={otherwise ?? (offered[0] && `such as ${offered[0]}`)}
        maxLength={500}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      <datalist id={list}>
        {offered.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </label>
  );
}

export function Goal({ outline, ...rest }: Omit<PatternProps, "offered"> & { outline: Outline }) {
  return <Pattern {...rest} offered={outline.outcomes} />;
}

/** How far slow work has come, and a way to stop it. */
export function Progress({ job, noun }: { job: Job; noun: string }) {
  if (job.done === null) return null;
  return (
    <div class="row running">
      <progress aria-label="Working" />
      {job.done > 0 && <span>{plural(job.done, noun)}</span>}
      <button type="button" onClick={job.cancel}>
        Cancel
      </button>
    </div>
  );
}
