/** The choices for the piece in hand, and a bench for stacks that are not among them. */
import { useState } from "preact/hooks";
import { Dialog } from "../../shared/widgets";
import { Picture } from "../art/drawing";
import { looseBrick, stackDrawing, stackName } from "../art/fuel";
import { shapeDrawing, shapeName } from "../art/shape";
import { useSpot } from "../art/spot";
import type { BuildingView, Part } from "../types";
import type { Choice } from "./choices";
import { brickRooms, holds, shapeOf, spelledStack, stackOf } from "./parts";

export const choiceSpot = (move: string) => `do ${move}`;

export function depict(view: BuildingView, part: Part) {
  if (["brick", "new", "tank"].includes(part.kind)) {
    const stack = stackOf(view, part);
    return { drawing: stackDrawing(stack), name: stackName(stack) };
  }
  const shape = shapeOf(view, part);
  return { drawing: shapeDrawing(shape), name: shapeName(shape) };
}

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

interface BenchProps {
  view: BuildingView;
  held: number;
  onDone: (stack?: string) => void;
}

function Bench({ view, held, onDone }: BenchProps) {
  const [words, setWords] = useState<string[]>([]);
  const stack = spelledStack(view, words);
  const complete = !holds(stack, "tank");
  const { drawing, name } = depict(view, stack);
  const piece = view.pieces[held];
  const around = piece?.rooms ?? [];
  // A body can go to a brick in a room further in. A blueprint cannot.
  const inward = (room: number) =>
    piece?.role !== "blueprint" && around.every((each) => view.pieces[room]?.rooms.includes(each));
  const bricks = [
    ...view.bricks.map((studs, look) => ({
      word: `brick${look}`,
      drawing: looseBrick(look, studs),
      name: stackName({ brick: look, on: [] }),
    })),
    ...brickRooms(view)
      .filter((room) => around.includes(room) || inward(room))
      .map((room) => ({ word: `@${room}`, ...depict(view, { kind: "new", room, parts: [] }) })),
  ];
  return (
    <Dialog title="Make a stack" class="bench" onClose={onDone}>
      <p>Each brick goes into the first empty tank.</p>
      <div class="made" role="img" aria-label={name}>
        <Picture of={drawing} />
      </div>
      <div class="row">
        {bricks.map((brick) => (
          <button
            type="button"
            key={brick.word}
            aria-label={brick.name}
            disabled={complete}
            onClick={() => setWords([...words, brick.word])}
          >
            <Picture of={brick.drawing} />
          </button>
        ))}
      </div>
      <div class="row">
        <button
          type="button"
          class="primary"
          disabled={!complete}
          onClick={() => onDone(words.join(" "))}
        >
          Use it
        </button>
        <button type="button" disabled={!words.length} onClick={() => setWords(words.slice(0, -1))}>
          Take one off
        </button>
      </div>
    </Dialog>
  );
}

interface Props {
  view: BuildingView;
  held: number;
  choices: Choice[];
  move: (move: string) => void;
}

export function Choices({ view, held, choices, move }: Props) {
  const [all, setAll] = useState(false);
  const [stacking, setStacking] = useState(false);
  const usual = choices.filter((choice) => !choice.rare);
  const rare = choices.filter((choice) => choice.rare);
  const piece = view.pieces[held];
  const [verb, kind] = piece?.role === "blueprint" ? ["build", "sealed"] : ["drop", "open"];
  return (
    <>
      {[...usual, ...(all ? rare : [])].map((choice) => (
        <ChoiceButton key={choice.move} view={view} choice={choice} />
      ))}
      {piece?.shape.kind === kind && view.bricks.some(Boolean) && (
        <button type="button" class="aside" onClick={() => setStacking(true)}>
          Another stack…
        </button>
      )}
      {rare.length > 0 && (
        <button type="button" class="aside" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Fewer" : "More…"}
        </button>
      )}
      {stacking && (
        <Bench
          view={view}
          held={held}
          onDone={(stack) => {
            setStacking(false);
            if (typeof stack === "string") move(`${verb} ${held} ${stack}`);
          }}
        />
      )}
    </>
  );
}
