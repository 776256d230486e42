/** What the player component draws. The names are those of `World.view` in Python. */

export interface Cell {
  column: number;
  row: number;
  glyph: string;
  colour?: string | null;
  fill?: string | null;
}

export interface Board {
  width: number;
  height: number;
  cells: Cell[];
}

/** Where a move is made on the board. */
export interface Placed {
  column?: number | null;
  row?: number | null;
  from_column?: number | null;
  from_row?: number | null;
}

export interface Move extends Placed {
  label: string;
  caption: string;
  direction?: string | null;
}

export interface View {
  steps: number;
  /** The facts that the viewer may see, one entry for each copy. */
  state: string[];
  board?: Board | null;
  moves: Move[];
  /** Whether the viewer must choose. */
  player: boolean;
  turn?: string | null;
  violated?: string | null;
  payoffs?: Record<string, number> | null;
}

/** A step as the viewer saw it: a view's `last`, and whose move it was. */
export interface Entry extends Placed {
  label: string;
  caption: string;
  narration: string[];
  by?: string | null;
}

export const QUIESCE = "(quiesce)";
