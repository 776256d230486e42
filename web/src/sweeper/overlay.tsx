/** Reasoning drawn over the tiles. One unit of the picture is one tile. */
import type { Cell, Clue, View } from "./types";

export interface Drawing {
  /** Everything outside this rectangle, the clues and their tiles is veiled. */
  area?: [Cell, Cell];
  clues?: Clue[];
  /** More tiles to keep clear of the veil. */
  cells?: Cell[];
  /** Whether to leave the veil out. */
  unveiled?: boolean;
  /** The places in `clues` of those to ring, if not all. */
  only?: number[];
  /** Whether to join each clue to the tiles that it bears on. */
  links?: boolean;
}

const INKS = ["#6d28d9", "#c2410c", "#0f766e", "#be185d", "#1d4ed8", "#4d7c0f"];

export const inkOf = (index: number) => INKS[index % INKS.length] as string;

type Box = { x: number; y: number; width: number; height: number };

const boxOf = ([top, left]: Cell, [bottom, right]: Cell = [top, left]): Box => ({
  x: left,
  y: top,
  width: right - left + 1,
  height: bottom - top + 1,
});

function placeOf({ on, at }: Clue, { width, height }: View): Box {
  if (typeof at !== "number") return boxOf(at);
  if (on === "board") return boxOf([0, 0], [height - 1, width - 1]);
  return on === "row" ? boxOf([at, 0], [at, width - 1]) : boxOf([0, at], [height - 1, at]);
}

/** From the rim of one tile to the rim of another, so that neither's text is crossed. */
function link([y1, x1]: Cell, [y2, x2]: Cell): string {
  const length = Math.hypot(x2 - x1, y2 - y1) || 1;
  const [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
  const [x, y] = [x2 + 0.5 - dx * 0.34, y2 + 0.5 - dy * 0.34];
  return `M${x1 + 0.5 + dx * 0.42} ${y1 + 0.5 + dy * 0.42}L${x} ${y}a.03 .03 0 1 0 .001 0`;
}

export function Overlay({ view, drawing }: { view: View; drawing: Drawing }) {
  const { area, clues = [], cells = [], unveiled, only, links } = drawing;
  const lit = clues
    .filter((clue) => clue.on !== "board")
    .flatMap((clue) => [placeOf(clue, view), ...(clue.scope ?? []).map((cell) => boxOf(cell))]);
  lit.push(...cells.map((cell) => boxOf(cell)));
  if (area) lit.push(boxOf(...area));
  const inside = (x: number, y: number) =>
    lit.some((b) => x >= b.x && x < b.x + b.width && y >= b.y && y < b.y + b.height);
  // The mine total speaks of every tile, so nothing is veiled from it.
  const whole = unveiled || clues.some((clue) => clue.on === "board");
  const veil = view.tiles
    .flatMap((row, y) => row.map((_, x) => (inside(x, y) ? "" : `M${x} ${y}h1v1h-1z`)))
    .join("");
  return (
    <svg class="overlay" viewBox={`0 0 ${view.width} ${view.height}`} aria-hidden="true">
      {lit.length > 0 && !whole && <path class="veil" d={veil} />}
      {area && !clues.length && <rect class="area" {...boxOf(...area)} rx="0.15" />}
      {clues.map((clue, index) => {
        if (only && !only.includes(index)) return null;
        const { x, y, width, height } = placeOf(clue, view);
        const ring = { x: x + 0.06, y: y + 0.06, width: width - 0.12, height: height - 0.12 };
        const { at, tiles = [] } = clue;
        return (
          <g key={index} class="used" style={{ stroke: inkOf(index) }}>
            <rect {...ring} rx={clue.on === "tile" ? 0.44 : 0.15} />
            {links && typeof at !== "number" && <path d={tiles.map((t) => link(at, t)).join("")} />}
          </g>
        );
      })}
    </svg>
  );
}
