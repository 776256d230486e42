/** What is drawn on a board to show a step, a line of its argument, or a solution. */
import type { Drawing } from "./overlay";
import type { Note } from "./tile";
import { type Cell, type Colours, keyOf, type Line, type Step, type View } from "./types";

export interface Picture {
  notes?: Map<string, Note>;
  drawing?: Drawing;
}

class Notes extends Map<string, Note> {
  /** Adds to what is drawn on a tile already, and to what is said of it. */
  add(cell: Parameters<typeof keyOf>[0], note: Note): void {
    const before = this.get(keyOf(cell));
    const words = [before?.words, note.words].filter(Boolean).join(", ");
    this.set(keyOf(cell), { ...before, ...note, words });
  }

  narrow(view: View, left: Colours[number], more: Note = {}): void {
    const [only, another] = left[2];
    const not = view.palette.filter((colour) => !left[2].includes(colour));
    this.add(left, { ...(another ? { not } : { ghost: only }), ...more });
  }

  cite(exclusions: Colours): void {
    for (const each of exclusions) {
      this.add(each, { cited: each[2], words: `known not to be ${each[2].join(" or ")}` });
    }
  }
}

const cellsOf = (colours: Colours) => colours.map(([row, column]): Cell => [row, column]);

/** The lines before this one whose suppositions still hold at it. */
function inForce(words: Line[], index: number): Line[] {
  let lines: Line[] = [];
  for (const line of words.slice(0, index + 1)) {
    const lapsed = lines.findIndex(
      ({ kind, depth }) => (kind === "suppose" || kind === "case") && depth >= line.depth,
    );
    if (lapsed >= 0) lines = lines.slice(0, lapsed);
    lines.push(line);
  }
  return lines.slice(0, -1);
}

/** The clues of a step and the exclusions that it relies on, without its conclusion. */
export function premisesPicture({
  clues,
  exclusions,
}: Pick<Step, "clues" | "exclusions">): Picture {
  const notes = new Notes();
  notes.cite(exclusions);
  return { notes, drawing: { clues, cells: cellsOf(exclusions) } };
}

/** A whole step, or one `line` of its argument. `earlier` are the steps that led to it. */
export function stepPicture(view: View, step: Step, line?: number, earlier: Step[] = []): Picture {
  const notes = new Notes();
  for (const left of earlier.flatMap((each) => each.left)) notes.narrow(view, left);
  for (const named of step.letters) notes.add(named, { letter: named[2], words: named[2] });
  notes.cite(step.exclusions);
  const cells = cellsOf([...step.exclusions, ...step.left]);
  const drawing: Drawing = { clues: step.clues, cells, links: true };

  const shown = step.words[line ?? -1];
  if (line === undefined || !shown) {
    for (const left of step.left) {
      notes.narrow(view, left, { frame: "settled", words: `must be ${left[2].join(" or ")}` });
    }
    return { notes, drawing };
  }
  const here = (left: Colours[number]) => `here ${left[2].join(" or ")}`;
  for (const left of inForce(step.words, line).flatMap((each) => each.left)) {
    notes.narrow(view, left, { words: here(left) });
  }
  for (const left of shown.left) notes.narrow(view, left, { frame: "settled", words: here(left) });
  for (const { at } of step.clues.filter((_, index) => shown.clues.includes(index))) {
    if (shown.kind === "clash" && typeof at !== "number") {
      notes.add(at, { frame: "wrong", words: "cannot be met" });
    }
  }
  return { notes, drawing: { ...drawing, only: shown.clues } };
}

/** Notes that colour the covered tiles as one solution does, and frame one of them. */
export function supposing(view: View, colouring: string[][], cell: Cell): Map<string, Note> {
  const notes = new Map<string, Note>();
  for (const [row, colours] of colouring.entries()) {
    for (const [column, ghost] of colours.entries()) {
      if (view.tiles[row]?.[column]?.colour) continue;
      const frame = keyOf(cell) === keyOf([row, column]) ? "settled" : undefined;
      notes.set(keyOf([row, column]), { ghost, frame, words: `here ${ghost}` });
    }
  }
  return notes;
}
