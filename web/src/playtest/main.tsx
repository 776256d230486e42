/** A designer's game, for a playtester: their own view of it, and no rules. */
import { useRef, useState } from "preact/hooks";
import { Player } from "../player/player";
import { type ApiError, player } from "../shared/api";
import { submitting } from "../shared/forms";
import { useAction, useLoad, useRoute, useWindowEvent } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { mount, Shell } from "../shared/shell";
import { Await, Failure } from "../shared/widgets";
import { Reading } from "../studio/reading";
import "./playtest.css";

type Play = Schemas["PlaytesterPlay"];

const start = (code: string, resume: boolean) =>
  player.post("/api/playtests/{code}/plays", { path: { code }, body: { resume } });

/** The note on a play. `send` does nothing if the designer has it already. */
function useNote(code: string, play: Play) {
  const [edited, setEdited] = useState<{ id: number; text: string; sent: string }>();
  const { id } = play;
  const { text, sent } = edited?.id === id ? edited : { text: play.note, sent: play.note };
  useWindowEvent("beforeunload", (event) => text === sent || event.preventDefault());
  async function send() {
    if (text === sent) return;
    const request = { path: { code, id }, body: { note: text } };
    await player.patch("/api/playtests/{code}/plays/{id}", request);
    setEdited((latest) => latest && { ...latest, sent: text });
  }
  return {
    text,
    isSent: text === sent,
    send,
    write: (text: string) => setEdited({ id, text, sent }),
  };
}

function Note({ note }: { note: ReturnType<typeof useNote> }) {
  const { run, busy, error } = useAction();
  return (
    <form class="stack card note" onSubmit={submitting(() => run(note.send))}>
      <label class="field">
        A note for the designer
        <textarea
          rows={2}
          maxLength={2000}
          value={note.text}
          onInput={(event) => note.write(event.currentTarget.value)}
        />
      </label>
      <p class="row">
        <button type="submit" disabled={busy || note.isSent}>
          Send
        </button>
        <span class="muted" role="status">
          {note.text && note.isSent ? "Sent." : "The designer also sees your moves."}
        </span>
      </p>
      <Failure error={error} />
    </form>
  );
}

function logOf({ steps }: Play) {
  return steps.flatMap(({ seen, actions = [] }) =>
    seen ? { ...seen, narration: [...seen.narration, ...actions] } : [],
  );
}

function Game({ code, opening }: { code: string; opening: Play }) {
  const [play, setPlay] = useState(opening);
  const [words, setWords] = useState("");
  // Whose secrets may be on the screen.
  const [seated, setSeated] = useState<string | null>(null);
  const note = useNote(code, play);
  const { run, busy, error } = useAction();
  const isUnderWay = useRef(false); // `busy` comes a rendering later, after a quick second key
  const { id, name, steps, view, table, people } = play;

  function alone(work: () => Promise<void>) {
    if (isUnderWay.current) return;
    isUnderWay.current = true;
    run(() =>
      work().finally(() => {
        isUnderWay.current = false;
      }),
    );
  }

  /** Without an action, this only looks again. */
  const act = (action: object, move_words = "") =>
    alone(async () => {
      const body = { ...action, move_words, version: steps.length };
      const next = await player
        .post("/api/playtests/{code}/plays/{id}/moves", { path: { code, id }, body })
        .catch((error: ApiError) => {
          // Another tab has played on.
          if (error.status === 409 && error.body?.play) return error.body.play as unknown as Play;
          throw error;
        });
      setPlay({ ...next, steps: [...steps.slice(0, next.first), ...next.steps] });
      setWords(move_words);
    });

  const again = () =>
    alone(async () => {
      await note.send();
      setPlay(await start(code, false));
      setSeated(null);
    });

  const { viewer } = table;
  const isWaiting = !view.ended && !view.player && !view.sensor;
  const handOver =
    play.private && viewer && viewer !== seated
      ? { player: viewer, onReady: () => setSeated(viewer) }
      : null;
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
      <Player
        key={id}
        view={table}
        log={logOf(play)}
        players={table.players}
        you={people.length === 1 ? people[0] : null}
        tiled={table.tiled}
        over={view.ended !== null}
        mayQuiesce={table.may_quiesce}
        status={isWaiting ? "The game goes on" : undefined}
        busy={busy}
        handOver={handOver}
        wholePage
        onMove={(move) => act({ move })}
      >
        <Failure error={error} />
        {view.ended === "violated" && (
          <p class="notice">
            That is a fault in the game, and not yours. The designer will see it.
          </p>
        )}
        {view.ended === "limit" && <p class="notice">The play has reached its limit of steps.</p>}
        {view.sensor && <Reading sensor={view.sensor} onRead={(reading) => act({ reading })} />}
        {(view.unlisted > 0 || words) && (
          <input
            type="search"
            aria-label="Search all the moves"
            placeholder="There are more moves. Type some words, and press Enter"
            maxLength={200}
            value={words}
            onChange={(event) => act({}, event.currentTarget.value)}
          />
        )}
        {isWaiting && (
          <button type="button" class="primary" onClick={() => act({ go_on: true })}>
            Go on
          </button>
        )}
      </Player>
      <Note note={note} />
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
