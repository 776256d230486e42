/** A bench on which a shape or a stack is put together, one part at a time. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../../shared/widgets";
import { Picture } from "../art/drawing";
import { looseBrick, stackName } from "../art/fuel";
import type { BuildingView, Part, Piece } from "../types";
import { alike, brickRooms, depict, hasBalances, hasStacks } from "./parts";
import { type Gap, type Sort, spelled } from "./spelling";

/** A move that needs something to be made first. */
export interface Invention {
  words: string;
  sort: Sort;
  move: (made: string) => string;
  /** Seldom wanted, so shown only on request. */
  rare?: boolean;
}

const NAMES: Record<string, string> = {
  couple: "couple",
  fork: "fork",
  mouth: "mouth",
  open: "funnel",
  sealed: "lock",
  same: "balance",
};

const count = (length: number, word: string) => Array.from({ length }, (_, n) => `${word}${n}`);

/** The words that can fill a gap, beside a piece. */
function fillings(view: BuildingView, piece: Piece, shown: Set<number>, gap: Gap): string[] {
  const within = (inner: Piece, outer: Piece) =>
    outer.rooms.every((room) => inner.rooms.includes(room));
  // A body can go to a brick in a room further in. A blueprint cannot.
  const near = (other: Piece) =>
    within(piece, other) || (piece.role !== "blueprint" && within(other, piece));
  if (gap.sort === "stack") {
    const rooms = brickRooms(view).filter((room) => near(view.pieces[room] as Piece));
    const fresh = rooms.map((room) => `@${room}`);
    return [...count(view.bricks.length, "brick"), ...fresh, ...count(gap.frames, "tank")];
  }
  const wholes = [...view.pieces.entries()].filter(
    ([number, other]) =>
      shown.has(number) && other.role !== "brick" && other.shape.parts.length && near(other),
  );
  return [
    ...count(view.blocks.length, "block"),
    ...["head", "couple", "fork", "mouth"],
    ...(hasStacks(view) ? ["open", "sealed"] : []),
    ...(hasBalances(view) ? ["same"] : []),
    ...wholes
      .filter((whole) => wholes.find(([, { shape }]) => alike(shape, whole[1].shape)) === whole)
      .map(([number]) => `@${number}`),
  ];
}

const unlit = (part: Part): Part => ({ ...part, next: false, parts: part.parts.map(unlit) });

function sample(view: BuildingView, word: string, { sort, frames }: Gap) {
  const part = unlit(spelled(view, [word], sort, frames).part);
  if (part.kind === "brick") {
    const brick = part.look ?? 0;
    return { drawing: looseBrick(brick, part.parts.length), name: stackName({ brick, on: [] }) };
  }
  const { drawing, name } = depict(view, part);
  const copied = sort === "shape" && word.startsWith("@");
  return { drawing, name: copied ? `Copy of ${name}` : (NAMES[word] ?? name) };
}

interface Props {
  view: BuildingView;
  piece: Piece;
  shown: Set<number>;
  invention: Invention;
  onDone: (move?: string) => void;
}

export function Bench({ view, piece, shown, invention, onDone }: Props) {
  const [words, setWords] = useState<string[]>([]);
  const bench = useRef<HTMLDivElement>(null);
  const { part, gap } = spelled(view, words, invention.sort);
  const { drawing, name } = depict(view, part);

  // Keep the keyboard's place, if the button that it was on has gone.
  useLayoutEffect(() => {
    if (!bench.current?.querySelector(":focus:enabled"))
      bench.current?.querySelector<HTMLElement>("button:enabled")?.focus();
  }, [words]);

  return (
    <Dialog title={invention.words} class="bench" onClose={() => onDone()}>
      <p>{gap ? "Pick a part for the glowing gap." : "It has no gap left."}</p>
      <div class="made" role="status">
        <span class="unseen">{name}</span>
        <Picture of={drawing} />
      </div>
      <div class="stack" ref={bench}>
        <div class="row parts">
          {gap &&
            fillings(view, piece, shown, gap).map((word) => {
              const each = sample(view, word, gap);
              return (
                <button
                  type="button"
                  key={word}
                  aria-label={each.name}
                  onClick={() => setWords([...words, word])}
                >
                  <Picture of={each.drawing} />
                </button>
              );
            })}
        </div>
        <div class="row">
          <button
            type="button"
            class="primary"
            disabled={Boolean(gap)}
            onClick={() => onDone(invention.move(words.join(" ")))}
          >
            Use it
          </button>
          <button
            type="button"
            disabled={!words.length}
            onClick={() => setWords(words.slice(0, -1))}
          >
            Take one off
          </button>
        </div>
      </div>
    </Dialog>
  );
}
