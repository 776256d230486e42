/** A designer's game, for a playtester: its story and its moves, and no rules. */
import { useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, player } from "../shared/api";
import { submitting } from "../shared/forms";
import { useAction, useLoad, useRoute } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { mount, Shell } from "../shared/shell";
import { Await, Failure } from "../shared/widgets";
import { QUIESCE, type Step } from "../studio/api";
import { Facts } from "../studio/facts";
import { Reading } from "../studio/reading";
import "./playtest.css";

type Play = Schemas["PlaytesterPlay"];

const STEPS_SHOWN = 300;

function Story({ steps }: { steps: Step[] }) {
  const box = useRef<HTMLElement>(null);
  useEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [steps]);
  const told = steps.flatMap(({ label, player, narration = [], actions = [] }, index) => {
    const lines = [...narration, ...actions];
    const named = player || !lines.length ? label : "";
    return named || lines.length ? [{ index, named, player, lines }] : [];
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll it once it has focus
    <section class="story" ref={box} role="log" aria-label="The story" tabIndex={0}>
      {!told.length && <p class="muted">The game begins, and its story will be told here.</p>}
      {told.slice(-STEPS_SHOWN).map(({ index, named, player, lines }) => (
        <div key={index}>
          {named && <p class={player ? "choice" : "muted"}>{spoken(named)}</p>}
          {lines.map((line, n) => (
            <p key={n}>{line}</p>
          ))}
        </div>
      ))}
    </section>
  );
}

function spoken(label: string): string {
  if (label === QUIESCE) return "pass";
  const reading = label.match(/^\? \S+ (.*)$/s)?.[1];
  return reading ? JSON.parse(reading).join(" ") || "nothing" : label.replaceAll("_", " ");
}

function Note({ code, id, initial }: { code: string; id: number; initial: string }) {
  const [note, setNote] = useState(initial);
  const [sent, setSent] = useState(initial);
  const { run, busy, error } = useAction();
  return (
    <form
      class="stack card"
      onSubmit={submitting(() => {
        const request = { path: { code, id }, body: { note } };
        run(() =>
          player.patch("/api/playtests/{code}/plays/{id}", request).then(() => setSent(note)),
        );
      })}
    >
      <label class="field">
        A note for the designer
        <textarea
          rows={2}
          maxLength={2000}
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
      </label>
      <p class="row">
        <button type="submit" disabled={busy || note === sent}>
          Send
        </button>
        <span class="muted" role="status">
          {note && note === sent ? "Sent." : "The designer also sees your moves."}
        </span>
      </p>
      <Failure error={error} />
    </form>
  );
}

const start = (code: string, resume: boolean) =>
  player.post("/api/playtests/{code}/plays", { path: { code }, body: { resume } });

function Game({ code, opening }: { code: string; opening: Play }) {
  const [play, setPlay] = useState(opening);
  const [words, setWords] = useState("");
  const { run, busy, error } = useAction();
  const { id, name, steps, view } = play;

  /** Without an action, this only looks again. */
  async function send(action: object, move_words = "") {
    const body = { ...action, move_words, version: steps.length };
    const next = await player
      .post("/api/playtests/{code}/plays/{id}/moves", { path: { code, id }, body })
      .catch((error: ApiError) => {
        // Another tab has played on.
        if (error.status === 409) return start(code, true);
        throw error;
      });
    setPlay({ ...next, steps: [...steps.slice(0, next.first), ...next.steps] });
    setWords(move_words);
  }

  const act = (action: object) => busy || run(() => send(action));
  const again = () => run(async () => setPlay(await start(code, false)));
  return (
    <>
      <div class="row spread">
        <div>
          <h1>{name.replace(/\.cep$/i, "")}</h1>
          <p class="muted">A playtest. Your place is kept.</p>
        </div>
        <button type="button" class={view.ended ? "primary" : ""} disabled={busy} onClick={again}>
          {view.ended ? "Play again" : "Start over"}
        </button>
      </div>
      <div class="table">
        <div class="stack card">
          <Story steps={steps} />
          <Failure error={error} />
          {(view.ended || view.player) && <h2>{view.ended ? "The end" : "Your move"}</h2>}
          {view.sensor && <Reading sensor={view.sensor} onRead={(reading) => act({ reading })} />}
          {(view.unlisted > 0 || words) && (
            <input
              type="search"
              aria-label="Find a move"
              placeholder="Find a move, and press Enter"
              maxLength={200}
              value={words}
              onChange={({ currentTarget: { value } }) => run(() => send({}, value))}
            />
          )}
          {!view.ended && !view.sensor && (
            <fieldset class="row" aria-label="Your moves" aria-busy={busy}>
              {[...view.moves, ...(view.player ? [QUIESCE] : [])].map((move, index) => (
                <button
                  type="button"
                  key={index}
                  class={move === QUIESCE ? "" : "offer"}
                  onClick={() => act({ move })}
                >
                  {spoken(move)}
                </button>
              ))}
              {!view.player && (
                <button type="button" class="primary" onClick={() => act({ go_on: true })}>
                  Go on
                </button>
              )}
            </fieldset>
          )}
        </div>
        <div class="stack">
          {view.state && (
            <section class="stack card" aria-label="State">
              <h2>How things stand</h2>
              <Facts groups={view.state} />
            </section>
          )}
          <Note key={id} code={code} id={id} initial={play.note} />
        </div>
      </div>
    </>
  );
}

function Page() {
  const [code = ""] = useRoute();
  const opening = useLoad(async () => {
    if (!code) throw new Error("This link lacks its code. Ask the designer for the whole link.");
    return start(code, true);
  }, [code]);
  return (
    <Shell>
      <Await of={opening}>{(play) => <Game key={code} code={code} opening={play} />}</Await>
    </Shell>
  );
}

mount(<Page />);
