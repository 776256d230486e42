/** A lost game: the mines, the wrong flags, and the clues that decided it. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { player } from "../shared/api";
import { useLoad } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { Await } from "../shared/widgets";
import { type Picture, stepPicture } from "./pictures";
import type { Session } from "./session";
import { Chain, ClueList, type Place } from "./steps";
import type { Note } from "./tile";
import { keyOf, nameOf, tileAt, type View } from "./types";

type Loss = Schemas["SweeperLoss"];

/** A classic board shows only the mines that were not flagged, as every minesweeper does. */
function truthNotes(view: View, { solution, wrong_marks }: Loss): Map<string, Note> {
  const notes = new Map<string, Note>();
  for (const [row, colours] of (solution ?? []).entries()) {
    for (const [column, ghost] of colours.entries()) {
      const { colour, not } = tileAt(view, [row, column]);
      if (colour || ghost === "safe" || not.includes("safe")) continue;
      notes.set(keyOf([row, column]), { ghost, words: `was ${ghost}` });
    }
  }
  const words = view.classic ? "wrong flag" : "wrong mark";
  for (const key of wrong_marks.map(keyOf))
    notes.set(key, { ...notes.get(key), crossed: true, words });
  return notes;
}

export function useLoss({ play, view }: Session) {
  const { mistake, classic } = view;
  const path = { id: play.id };
  const loaded = useLoad(
    async () => (mistake ? player.get("/api/sweeper/plays/{id}/loss", { path }) : null),
    [mistake && play.version],
  );
  /** Set while the reasoning is drawn in place of the truth. */
  const [place, setPlace] = useState<Place>();
  useLayoutEffect(() => setPlace(undefined), [play.version]);
  const loss = loaded.data;
  const number = place?.step ?? (loss?.steps.length ?? 0) - 1;

  function picture(): Picture | undefined {
    if (!mistake) return undefined;
    const step = place && loss?.steps[number];
    if (step) return stepPicture(view, step, place.line, loss.steps.slice(0, number));
    const notes = loss ? truthNotes(view, loss) : new Map<string, Note>();
    const learnt = classic ? { ghost: "mine" } : { not: [mistake[2]] };
    const key = keyOf(mistake);
    notes.set(key, { ...learnt, ...notes.get(key), frame: "wrong", words: "mistake" });
    return { notes, drawing: loss ? { clues: loss.clues, unveiled: true } : undefined };
  }

  return { loaded, place: place && { ...place, step: number }, setPlace, picture };
}

interface Props {
  session: Session;
  lost: ReturnType<typeof useLoss>;
  /** A button for a new game, where the screen has one. */
  again: ComponentChildren;
}

export function LossCard({ session, lost: { loaded, place, setPlace }, again }: Props) {
  const { mistake, classic } = session.view;
  if (!mistake) return null;
  const [row, column, said] = mistake;
  return (
    <section class="card stack lost" aria-label="The loss">
      <h2>
        {nameOf([row, column])} is {classic ? "a mine" : `not ${said}`}
      </h2>
      <div class="row">
        {again}
        <button type="button" class={again ? "" : "primary"} onClick={session.undo}>
          Take it back
        </button>
      </div>
      <Await of={loaded}>
        {(loss) =>
          loss && (
            <>
              {place ? (
                <Chain steps={loss.steps} {...{ classic, place }} onPlace={setPlace} />
              ) : (
                <Verdict loss={loss} classic={classic} />
              )}
              {loss.forced && (
                <button type="button" onClick={() => setPlace(place ? undefined : {})}>
                  {place ? "Show the board" : "Show me why"}
                </button>
              )}
            </>
          )
        }
      </Await>
    </section>
  );
}

function Verdict({
  loss: { forced, clues, wrong_marks },
  classic,
}: {
  loss: Loss;
  classic: boolean;
}) {
  const mark = classic ? "flag" : "mark";
  const places = new Intl.ListFormat("en-GB").format(wrong_marks.map(nameOf));
  return (
    <>
      {wrong_marks.length === 1 && <p>{`The ${mark} on ${places} was wrong.`}</p>}
      {wrong_marks.length > 1 && <p>{`The ${mark}s on ${places} were wrong.`}</p>}
      <p>
        {forced ? "The clues ruled your move out:" : "That was a guess."}
        {!forced && clues.length > 0 && " These clues bear on the tile, and leave it open:"}
      </p>
      <ClueList clues={clues} />
    </>
  );
}
