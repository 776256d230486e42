/** The analyser's position as text: pasted, opened from a file, saved, or played. */
import { useState } from "preact/hooks";
import { anyone, base64Of, saveFile } from "../shared/api";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { Failure, Warnings } from "../shared/widgets";
import type { Analysis } from "./analysis";
import { useAttempt } from "./attempt";
import { openCode, show } from "./settings";

/** The server tells a file's format and encoding from its bytes. */
async function readFile(file: File) {
  const body = { name: file.name, content: await base64Of(file.name, file) };
  return anyone.post("/api/sweeper/files", { body });
}

export function Source({ analysis }: { analysis: Analysis }) {
  const { text, setText, board } = analysis;
  const [opened, setOpened] = useState<Schemas["BoardFileText"]>();
  const { run, error } = useAttempt(text);

  function open({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const file = input.files?.[0];
    if (file) {
      run(async () => {
        const read = await readFile(file);
        setOpened(read);
        setText(read.text);
      });
    }
    input.value = "";
  }

  return (
    <section class="card stack source">
      <label class="field">
        Paste a position, share code or Mines ID
        <textarea
          rows={Math.min(12, Math.max(4, text.split("\n").length))}
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          value={text}
          onInput={(event) => setText(event.currentTarget.value, "typed")}
        />
      </label>
      <p class="muted small">
        A digit is a number, <kbd>x</kbd> a mine, <kbd>.</kbd> a safe tile, and <kbd>?</kbd> or a
        letter a covered one.
      </p>
      <div class="row">
        <label class="button">
          Open a file
          <input type="file" class="unseen" onChange={open} />
        </label>
        <button type="button" onClick={() => saveFile("position.txt", text)}>
          <Icon name="download" /> Save
        </button>
        {board && (
          <button type="button" onClick={() => run(() => openCode(board).then(show))}>
            <Icon name="play" /> Play this board
          </button>
        )}
      </div>
      {opened?.text === text && <Warnings of={opened.warnings} />}
      <Failure error={error} />
    </section>
  );
}
