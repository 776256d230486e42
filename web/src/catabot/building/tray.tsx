/** The choices for the piece in hand that cannot be made on the floor, and on request all. */
import { useState } from "preact/hooks";
import { Picture } from "../art/drawing";
import { useSpot } from "../art/spot";
import type { BuildingView, Piece } from "../types";
import { Bench, type Invention } from "./bench";
import type { Choice } from "./choices";
import { inventionsFor } from "./inventions";
import { depict } from "./parts";

export const choiceSpot = (move: string) => `do ${move}`;

function ChoiceButton({ view, choice }: { view: BuildingView; choice: Choice }) {
  const picture = choice.picture && depict(view, choice.picture);
  const words = choice.place ? `${choice.words} (${choice.place})` : choice.words;
  const spot = useSpot(choiceSpot(choice.move), `${words} ${picture?.name ?? ""}`.trim());
  return (
    <button type="button" {...spot}>
      <span>{words}</span>
      {picture && <Picture of={picture.drawing} />}
    </button>
  );
}

interface Props {
  view: BuildingView;
  held: number;
  shown: Set<number>;
  choices: Choice[];
  move: (move: string) => void;
}

export function Choices({ view, held, shown, choices, move }: Props) {
  const [all, setAll] = useState(false);
  const [invention, setInvention] = useState<Invention>();
  const offered = (rare: boolean) => {
    const wanted = (each: Pick<Choice, "rare" | "spots">) =>
      Boolean(each.rare || each.spots?.length) === rare;
    const listed = choices
      .filter(wanted)
      .map((choice) => <ChoiceButton key={choice.move} view={view} choice={choice} />);
    const invented = inventionsFor(view, held)
      .filter(wanted)
      .map((each) => (
        <button type="button" key={each.words} onClick={() => setInvention(each)}>
          <span>{each.words}…</span>
        </button>
      ));
    // The rare choices hold a coupling with every body, which would bury whatever came after.
    return rare ? [...invented, ...listed] : [...listed, ...invented];
  };
  return (
    <>
      {offered(false)}
      <button type="button" class="aside" aria-expanded={all} onClick={() => setAll(!all)}>
        {all ? "Fewer" : "More…"}
      </button>
      {all && offered(true)}
      {invention && (
        <Bench
          view={view}
          piece={view.pieces[held] as Piece}
          shown={shown}
          invention={invention}
          onDone={(made) => {
            setInvention(undefined);
            if (made) move(made);
          }}
        />
      )}
    </>
  );
}
