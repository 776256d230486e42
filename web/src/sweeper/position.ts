/** Positions as the analyser draws them, and as the text that the server reads. */
import { ARROWS, DIRECTIONS } from "./glyphs";
import { type Cell, type Clue, candidates, type Tile, type View } from "./types";

export const COLOURS = ["red", "blue", "yellow", "green"];
export const COVERED: Tile = { colour: null, not: [], label: null };

const SIGNS: Record<string, string> = { safe: ".", mine: "x" };

function tileText({ colour, not, label }: Tile): string {
  if (!colour) return not.length ? `~${not.map((name) => name[0]).join("")}` : "?";
  const sign = SIGNS[colour] ?? colour.charAt(0);
  const direction = DIRECTIONS[ARROWS.indexOf(label ?? "")];
  if (direction) return `${sign}>${direction}`;
  return label === null ? sign : `${sign === "." ? "" : sign}${label}`;
}

function clueText({ rule, on, at, colour, number }: Clue): string {
  const place = on === "board" ? on : `${on} ${at}`;
  return [`${place}:`, rule, colour, number].filter((word) => word !== null).join(" ");
}

export function positionText(view: View): string {
  const rows = view.tiles.map((row) => row.map(tileText));
  const widest = Math.max(...rows.flat().map((word) => word.length));
  const isTotal = (clue: Clue) => clue.rule === "total" && clue.colour === "mine";
  return [
    "sweeper 1",
    view.classic ? "classic" : `colours ${view.palette.length}`,
    "position",
    ...rows.map((row) => row.map((word) => word.padEnd(widest)).join(" ")),
    ...view.clues.filter((clue) => clue.on !== "tile" && !isTotal(clue)).map(clueText),
    ...(view.mines === null ? [] : [`mines ${view.mines}`]),
  ]
    .map((line) => `${line.trimEnd()}\n`)
    .join("");
}

/** Marks are a player's notes, and may be wrong. */
export function withoutMarks(view: View): View {
  return { ...view, tiles: view.tiles.map((row) => row.map((tile) => ({ ...tile, not: [] }))) };
}

export function withTile<V extends View>(
  view: V,
  [row, column]: Cell,
  change: (tile: Tile) => Tile,
): V {
  const changed = (tiles: Tile[]) => tiles.map((tile, c) => (c === column ? change(tile) : tile));
  return { ...view, tiles: view.tiles.map((tiles, r) => (r === row ? changed(tiles) : tiles)) };
}

/** Puts an exclusion on a covered tile, or takes it off. The last colour left paints the tile. */
export function toggled(view: View, tile: Tile, colour: string): Tile {
  const others = tile.not.filter((name) => name !== colour);
  const marked = { ...COVERED, not: tile.not.includes(colour) ? others : [...others, colour] };
  const [only, another] = candidates(view, marked);
  return only && !another ? { ...COVERED, colour: only } : marked;
}

export function resized(view: View, width: number, height: number): View {
  const tiles = Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => view.tiles[row]?.[column] ?? COVERED),
  );
  const fits = ({ on, at }: Clue) => Number(at) < (on === "row" ? height : width);
  return { ...view, width, height, tiles, clues: view.clues.filter(fits) };
}

export function blank(width: number, height: number, colours: number | null): View {
  const palette = colours ? COLOURS.slice(0, colours) : ["safe", "mine"];
  const empty = { width, height, classic: !colours, palette, mines: null, tiles: [], clues: [] };
  return resized(empty, width, height);
}
