/** From what the player presses to the move that is sent. Null is a press that does nothing. */
import type { Foreseen } from "./foresight";
import type { Press } from "./presses";
import { type Cell, type Clue, candidates, keyOf, tileAt } from "./types";

export interface Tool {
  colour: string;
  excluding: boolean;
}

/** While moves are on their way, only the server can tell whether a chord will do anything. */
const chord = (view: Foreseen, place: string) =>
  view.ahead || view.chords.includes(`chord ${place}`) ? `chord ${place}` : null;

export const chordLine = (view: Foreseen, clue: Clue) => chord(view, `${clue.on} ${clue.at}`);

/** On a classic board the colour is `safe`: to paint it opens a tile, and to exclude it flags. */
export function moveWith(view: Foreseen, cell: Cell, { colour, excluding }: Tool): string | null {
  const [tile, place] = [tileAt(view, cell), keyOf(cell)];
  if (view.opening.has(place)) return null;
  if (tile.colour) return chord(view, place);
  if (tile.not.includes(colour)) return excluding ? `unmark ${place} ${colour}` : null;
  if (!excluding) return `paint ${place} ${colour}`;
  return candidates(view, tile).length > 1 ? `exclude ${place} ${colour}` : null;
}

/** As `moveWith`, but a tile that the marks leave one colour is painted with that. */
export function moveByPress(view: Foreseen, cell: Cell, tool: Tool, press: Press): string | null {
  const tile = tileAt(view, cell);
  // A right click that misses its tile must not open others.
  if (tile.colour) return press === "other" ? null : chord(view, keyOf(cell));
  if (press === "chord") return view.opening.has(keyOf(cell)) ? chord(view, keyOf(cell)) : null;
  const excluding = press === "other" ? !tool.excluding : tool.excluding;
  const [only, another] = candidates(view, tile);
  const decided = only && !another && !excluding && !view.classic;
  return moveWith(view, cell, { colour: decided ? only : tool.colour, excluding });
}

/** The colour that a key names, by its initial or by its place in the palette. */
export function colourOfKey(palette: string[], event: KeyboardEvent): string | undefined {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  if (digit) return palette[Number(digit) - 1];
  return palette.find((colour) => colour[0] === event.key.toLowerCase());
}
