/** What the server says of boards. Rows and columns count from 0. */

export type Cell = [row: number, column: number];

export interface Tile {
  /** Null while the tile is covered. */
  colour: string | null;
  not: string[];
  label: string | null;
}

export interface Clue {
  rule: string;
  on: "tile" | "row" | "column" | "board";
  at: Cell | number;
  colour: string | null;
  number: number | null;
  text: string;
  /** In a step: the tiles that it speaks of, and those of them that it still bears on. */
  scope?: Cell[];
  tiles?: Cell[];
}

export interface View {
  width: number;
  height: number;
  classic: boolean;
  palette: string[];
  mines: number | null;
  tiles: Tile[][];
  /** All but the numbers. */
  clues: Clue[];
}

export interface GameView extends View {
  outcome: "won" | "lost" | null;
  mistake: [row: number, column: number, colour: string] | null;
  /** The chords that would do something. */
  chords: string[];
  title: string;
  scored: boolean;
}

export interface Play {
  id: number;
  version: number;
  view: GameView;
  can_undo: boolean;
  can_redo: boolean;
  hinted: boolean;
  /** `best` is the time taken, in milliseconds. */
  result: { stars: number; best: number } | null;
  /** When a scored game is opened: how long it has run by the server's clock. */
  seconds?: number;
}

export interface Step {
  tier: string;
  text: string;
  clues: Clue[];
  left: [row: number, column: number, colours: string[]][];
  letters: [row: number, column: number, letter: string][];
}

export interface Settings {
  width: number;
  height: number;
  /** Null for classic minesweeper. */
  colours: number | null;
  mines: number;
  rules: string[];
  tier: string;
}

export interface Lesson {
  name: string;
  title: string;
  rule: string;
  tasks: string[];
}

export interface Catalogue {
  rules: string[];
  lessons: Lesson[];
  limits: { side: number; variant_side: number };
}

export const TIERS: Record<string, string> = {
  basic: "One clue at a time",
  pairs: "Two clues compared",
  linear: "Sums of several clues",
  lp: "Sums that leave no room",
  rounding: "A tile cannot be half a mine",
  complete: "Case by case",
};

export const keyOf = ([row, column]: readonly [number, number, ...unknown[]]) => `${row} ${column}`;

export const nameOf = ([row, column]: Cell) => `(${row},${column})`;

export const tileAt = (view: View, [row, column]: Cell) => view.tiles[row]?.[column] as Tile;

export const candidates = (view: View, tile: Tile) =>
  tile.colour ? [tile.colour] : view.palette.filter((colour) => !tile.not.includes(colour));

export const capital = (words: string) => words.charAt(0).toUpperCase() + words.slice(1);

/** Only a certainty reads as 0% or 100%. */
export function percent(chance: number): string {
  const whole = Math.round(100 * chance);
  if (whole === 0 && chance > 0) return "<1%";
  return whole === 100 && chance < 1 ? ">99%" : `${whole}%`;
}
