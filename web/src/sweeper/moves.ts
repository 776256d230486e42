/** From what the player presses to the move that is sent. Null is a press that does nothing. */
import { type Cell, type Clue, candidates, type GameView, keyOf, tileAt } from "./types";

export interface Tool {
  colour: string;
  excluding: boolean;
}

const chord = (view: GameView, place: string) =>
  view.chords.includes(`chord ${place}`) ? `chord ${place}` : null;

export const chordLine = (view: GameView, clue: Clue) => chord(view, `${clue.on} ${clue.at}`);

/** On a classic board the colour is `safe`: to paint it opens a tile, and to exclude it flags. */
export function moveWith(view: GameView, cell: Cell, { colour, excluding }: Tool): string | null {
  const [tile, place] = [tileAt(view, cell), keyOf(cell)];
  if (view.outcome) return null;
  if (tile.colour) return chord(view, place);
  if (tile.not.includes(colour)) return excluding ? `unmark ${place} ${colour}` : null;
  if (!excluding) return `paint ${place} ${colour}`;
  return candidates(view, tile).length > 1 ? `exclude ${place} ${colour}` : null;
}

/** As `moveWith`, but a tile that the marks leave one colour is painted with that. */
export function moveByPress(view: GameView, cell: Cell, tool: Tool): string | null {
  const [only, another] = candidates(view, tileAt(view, cell));
  const decided = only && !another && !tool.excluding && !view.classic;
  return moveWith(view, cell, decided ? { ...tool, colour: only } : tool);
}

/** The colour that a key names, by its initial or by its place in the palette. */
export function colourOfKey(palette: string[], event: KeyboardEvent): string | undefined {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  if (digit) return palette[Number(digit) - 1];
  return palette.find((colour) => colour[0] === event.key.toLowerCase());
}
