/** The board as it will be once the waiting actions are made, as far as a browser can know. */
import { isMove } from "./outbox";
import { withTile } from "./position";
import { type Cell, type GameView, keyOf, tileAt } from "./types";

export interface Foreseen extends GameView {
  /** The colour given to each tile whose clue has yet to come, by the tile's key. */
  opening: Map<string, string>;
  /** Whether actions are waiting, so that `chords` may be out of date. */
  ahead: boolean;
}

export function foresee(known: GameView, waiting: string[]): Foreseen {
  let view: Foreseen = { ...known, opening: new Map(), ahead: waiting.length > 0 };
  const moves: string[] = [];
  for (const action of waiting) {
    if (isMove(action)) moves.push(action);
    else if (action === "restart") moves.length = 0;
    else if (action === "undo") moves.pop();
    if (action === "undo" || action === "restart") view = { ...view, outcome: null, mistake: null };
  }
  return view.outcome ? view : moves.reduce(after, view);
}

function after(view: Foreseen, move: string): Foreseen {
  const [verb, row, column, colour] = move.split(" ");
  const cell: Cell = [Number(row), Number(column)];
  if (verb === "chord" || tileAt(view, cell).colour) return view;
  const marks = tileAt(view, cell).not;
  const marked = (not: string[]) => withTile(view, cell, (tile) => ({ ...tile, not }));
  if (verb === "unmark" || !colour)
    return marked(marks.filter((name) => colour && name !== colour));
  if (verb === "exclude") return marked([...new Set([...marks, colour])]);
  if (view.classic && colour === "mine") return marked(["safe"]);
  return { ...view, opening: new Map(view.opening).set(keyOf(cell), colour) };
}
