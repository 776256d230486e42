/** What the server says of boards. Rows and columns count from 0. */

import type { Schemas } from "../shared/schema";

export type Cell = [row: number, column: number];
export type Tile = Schemas["Tile"];
export type Clue = Schemas["Clue"];
export type View = Schemas["BoardView"];
export type GameView = Schemas["SweeperView"];
export type Play = Schemas["SweeperPlay"];
export type Step = Schemas["SweeperStep"];
export type Line = Schemas["ArgumentLine"];
/** A row, a column and some colours, for each of some tiles. */
export type Colours = Step["left"];
export type Lesson = Schemas["Lesson"];
export type Catalogue = Schemas["SweeperCatalogue"];

/** The routes that all games share may bring a play of any. */
export function asSweeperPlay(play: { view: object }): Play {
  if (!isSweeperPlay(play)) throw new Error("This play is of another game.");
  return play;
}

const isSweeperPlay = (play: { view: object }): play is Play => "tiles" in play.view;

export interface Settings {
  width: number;
  height: number;
  /** Null for classic minesweeper. */
  colours: number | null;
  mines: number;
  rules: string[];
  tier: string;
  hard_steps?: number | null;
  difficulty?: number | null;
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

export const within = (value: number, least: number, most: number) =>
  Math.max(least, Math.min(most, value));

/** A broad board takes the whole of a middling window, and its panels go below it. */
export const layoutClass = (view?: View) => (view && view.width > 20 ? "layout broad" : "layout");

export const capital = (words: string) => words.charAt(0).toUpperCase() + words.slice(1);

/** Only a certainty reads as 0% or 100%. */
export function percent(chance: number): string {
  const whole = Math.round(100 * chance);
  if (whole === 0 && chance > 0) return "<1%";
  return whole === 100 && chance < 1 ? ">99%" : `${whole}%`;
}
