/** A teacher's sheet of exercises: paste it, see how it was read, and set it. */

import { useState } from "preact/hooks";
import { submitting } from "../shared/forms";
import { useAction } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { Dialog, Failure, plural, Scroll } from "../shared/widgets";
import { Action } from "./parts";
import { staff } from "./staff";
import { CALCULI, textOf } from "./upload";

type Exercise = Schemas["CheckedExercise"];
type Calculus = (typeof CALCULI)[number][0];

const EXAMPLE = `1. rain -> wet, rain |- wet
2. rain -> wet, wet |- rain
3. ~(p & q), p |- ~q
4. forall x (Cat(x) -> Purrs(x)), Cat(tom) |- exists y Purrs(y)
`;

const VERDICTS = {
  valid: ["good", "valid"],
  invalid: ["bad", "invalid"],
  unknown: ["warn", "not decided"],
  unreadable: ["warn", "cannot be read"],
} as const;

interface RowProps {
  exercise: Exercise;
  lines: string[];
  chosen: boolean;
  onToggle: () => void;
}

function Row({ exercise, lines, chosen, onToggle }: RowProps) {
  const { label, verdict, read_as, counterexample, detail, remarks, playable } = exercise;
  const [tone, words] = VERDICTS[verdict];
  return (
    <li class="stack" aria-label={`Exercise ${label}`}>
      <div class="row">
        <label class="row">
          <input type="checkbox" disabled={!playable} checked={chosen} onChange={onToggle} />
          <b>Exercise {label}</b>
        </label>
        <span class={`badge ${tone}`}>{words}</span>
      </div>
      {read_as && <p class="formula">{read_as}</p>}
      {counterexample && (
        <p class="formula">
          <b>Counterexample:</b> {counterexample}
        </p>
      )}
      {detail && <p class="muted">Note: {detail}.</p>}
      {remarks.map(({ severity, line, column, message, hint }, index) => (
        <div key={index}>
          {severity === "error" && <p class="formula">{lines[line - 1]}</p>}
          <p class={severity === "error" ? "failure" : "notice"}>
            Line {line}, column {column}: {message}
            {hint && ` (${hint})`}
          </p>
        </div>
      ))}
    </li>
  );
}

interface Props {
  contest: number;
  onSet: () => void;
  onClose: () => void;
}

export function Sheet({ contest, onSet, onClose }: Props) {
  const [text, setText] = useState("");
  const [name, setName] = useState("");
  const [game, setGame] = useState<Calculus>("deduction");
  const [checked, setChecked] = useState<{ text: string; game: Calculus; found: Exercise[] }>();
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const { run, busy, error } = useAction();
  const current = checked?.text === text && checked.game === game;
  const chosen = (checked?.found ?? [])
    .filter(({ playable, label }) => playable && !leftOut.includes(label))
    .map(({ label }) => label);

  async function check() {
    setChecked(undefined);
    const { exercises } = await staff.post("/api/sheets", { body: { text, game } });
    setChecked({ text, game, found: exercises });
    setLeftOut([]);
  }

  async function set() {
    const body = { text, game, name: name.trim() || null, exercises: chosen };
    const { exercises } = await staff.post("/api/contests/{id}/sheets", {
      path: { id: contest },
      body,
    });
    onSet();
    // A search that only just succeeded in the check may run out of time here.
    const missed = exercises.filter(({ playable }) => !playable).map(({ label }) => label);
    if (!missed.length) return onClose();
    setLeftOut([...leftOut, ...chosen.filter((label) => !missed.includes(label))]);
    throw new Error(`The others are set, but time ran out for ${missed.join(", ")}. Try again.`);
  }

  const toggle = (label: string) =>
    setLeftOut(leftOut.includes(label) ? leftOut.filter((l) => l !== label) : [...leftOut, label]);

  return (
    <Dialog title="Set a sheet of exercises" class="large" onClose={onClose}>
      <form class="stack" onSubmit={submitting(() => run(check))}>
        <label class="field">
          Exercises, in your textbook’s signs or in LaTeX
          <textarea
            required
            rows={7}
            spellcheck={false}
            placeholder={EXAMPLE}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <div class="row fields">
          <label class="field">
            Or from a file
            <input
              type="file"
              onChange={({ currentTarget }) => {
                const file = currentTarget.files?.[0];
                if (file) run(async () => setText(await textOf(file)));
              }}
            />
          </label>
          <label class="field">
            Students prove them by
            <select
              value={game}
              onChange={(event) => setGame(event.currentTarget.value as Calculus)}
            >
              {CALCULI.map(([value, words]) => (
                <option key={value} value={value}>
                  {words}
                </option>
              ))}
            </select>
          </label>
          <button type="button" disabled={text !== ""} onClick={() => setText(EXAMPLE)}>
            Use an example
          </button>
          <button type="submit" class={current ? undefined : "primary"} disabled={busy}>
            {busy ? "Checking…" : "Check"}
          </button>
        </div>
        {error?.message.includes("\n") ? (
          <Scroll label="Why it cannot be read">
            <pre class="diagnostic">{error.message}</pre>
          </Scroll>
        ) : (
          <Failure error={error} />
        )}
      </form>
      {checked && (
        <>
          <ol class="exercises" aria-label="How the sheet was read">
            {checked.found.map((exercise) => (
              <Row
                key={exercise.label}
                exercise={exercise}
                lines={checked.text.split(/\r\n?|\n/)}
                chosen={chosen.includes(exercise.label)}
                onToggle={() => toggle(exercise.label)}
              />
            ))}
          </ol>
          <label class="field">
            A name for the sheet, if you will set several
            <input
              maxLength={80}
              placeholder="Week 1"
              value={name}
              onInput={(event) => setName(event.currentTarget.value)}
            />
          </label>
          <div class="row">
            <Action class="primary" disabled={!current || !chosen.length} act={set}>
              Set {plural(chosen.length, "exercise")}
            </Action>
            <p class="muted">
              {current
                ? "Only valid exercises can be set. Each becomes one level."
                : "The sheet has changed. Check it again."}
            </p>
          </div>
        </>
      )}
    </Dialog>
  );
}
