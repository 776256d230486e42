/** Derived rules, which players know as tricks: a run of moves, made again on other pieces. */
import { useState } from "preact/hooks";
import { player } from "../../shared/api";
import { submitting } from "../../shared/forms";
import { useAction, useLoad } from "../../shared/hooks";
import { Icon } from "../../shared/icons";
import { Await, Dialog, Failure, plural } from "../../shared/widgets";
import { catabotDrawing, catabotName } from "../art/catabot";
import { Picture } from "../art/drawing";
import { depict } from "../building/parts";
import { herdOf, lawsOf } from "../mating/herd";
import type { Part, Play, Trick, View } from "../types";

const MOST_MOVES = 200;

/** The pieces that a trick took, but for the laws of balances, which a player never sees. */
export function piecesToPick({ pieces, before }: Trick): number[] {
  return pieces.filter((piece) => !lawsOf(before).includes(piece));
}

function PieceOf({ view, number, mark }: { view: View; number: number; mark?: string }) {
  const piece = view.game === "deduction" ? view.pieces.at(number) : undefined;
  const blocks = (view.game !== "deduction" && herdOf(view).catabots.at(number)) || [];
  const { drawing, name } =
    view.game === "deduction"
      ? depict(view, piece?.shape as Part)
      : { drawing: catabotDrawing(blocks), name: catabotName(blocks) };
  const wanted = piece?.role === "blueprint";
  return (
    <span
      class={`sample${wanted ? " wanted" : ""} ${mark ?? ""}`}
      role="img"
      aria-label={wanted ? `To build: ${name}` : name}
    >
      <Picture of={drawing} />
    </span>
  );
}

/** The pieces that a trick took when it was saved, and the last that it made. */
export function Example({ trick, picked }: { trick: Trick; picked?: number }) {
  const mark = (place: number) =>
    picked === undefined || place > picked ? undefined : place < picked ? "done" : "next";
  return (
    <div class="example">
      {piecesToPick(trick).map((number, place) => (
        <PieceOf key={number} view={trick.before} number={number} mark={mark(place)} />
      ))}
      <span role="img" aria-label="makes">
        <Icon name="next" />
      </span>
      <PieceOf view={trick.after} number={-1} />
    </div>
  );
}

function Saving({ play, nth, onSaved }: { play: Play; nth: number; onSaved: () => void }) {
  const most = Math.min(play.moves_made, MOST_MOVES);
  const [name, setName] = useState("");
  const [moves, setMoves] = useState(Math.min(most, 2));
  const { run, busy, error } = useAction();
  async function save() {
    await player.post("/api/plays/{id}/rules", {
      path: { id: play.id },
      body: { name: name.trim() || `Trick ${nth}`, moves },
    });
    setName("");
    onSaved();
  }
  return (
    <form class="stack" onSubmit={submitting(() => run(save))}>
      <div class="row saving">
        <label class="field">
          Save my last
          <select value={moves} onChange={(event) => setMoves(Number(event.currentTarget.value))}>
            {Array.from({ length: most }, (_, index) => (
              <option key={index} value={index + 1}>
                {plural(index + 1, "move")}
              </option>
            ))}
          </select>
        </label>
        <label class="field">
          By the name
          <input
            maxLength={80}
            autocomplete="off"
            placeholder={`Trick ${nth}`}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        <button type="submit" class="primary" disabled={busy}>
          Save
        </button>
      </div>
      <Failure error={error} />
    </form>
  );
}

interface Props {
  play: Play;
  onUse: (trick: Trick) => void;
  onClose: () => void;
}

export function Tricks({ play, onUse, onClose }: Props) {
  const tricks = useLoad(async () => {
    const { rules, shared } = await player.get("/api/rules");
    const fits = (trick: Trick) => trick.kind === play.view.game;
    return { own: rules.filter(fits), shared: shared.filter(fits) };
  }, []);
  const { run, error } = useAction();
  async function forget({ id, name }: Trick) {
    if (!confirm(`Forget the trick “${name}”? This cannot be undone.`)) return;
    await player.delete("/api/rules/{id}", { path: { id } });
    tricks.reload();
  }
  const card = (trick: Trick, own: boolean) => (
    <article key={trick.id} aria-label={trick.name}>
      <div class="row">
        <h3>
          <bdi>{trick.name}</bdi> <span class="badge">{plural(trick.moves, "move")}</span>
        </h3>
        <button type="button" disabled={play.view.won} onClick={() => onUse(trick)}>
          Use
        </button>
        {own && (
          <button type="button" class="quiet" onClick={() => run(() => forget(trick))}>
            Forget
          </button>
        )}
      </div>
      <Example trick={trick} />
    </article>
  );
  return (
    <Dialog title="Your tricks" class="tricks" onClose={onClose}>
      <p>
        A trick makes a run of your moves again, on other pieces and in any level of this game. Its
        steps count as usual.
        {play.moves_made ? "" : " Make some moves, and you can save them here."}
      </p>
      {play.moves_made > 0 && (
        <Saving play={play} nth={(tricks.data?.own.length ?? 0) + 1} onSaved={tricks.reload} />
      )}
      <Failure error={error} />
      <Await of={tricks}>
        {({ own, shared }) => (
          <>
            {own.map((trick) => card(trick, true))}
            {shared.length > 0 && (
              <p>These tricks of other players have proved useful, so everyone may use them.</p>
            )}
            {shared.map((trick) => card(trick, false))}
          </>
        )}
      </Await>
    </Dialog>
  );
}
