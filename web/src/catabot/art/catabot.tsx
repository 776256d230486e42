/** A whole catabot: a head, its blocks, and pipes between the tanks of each network. */
import { BLOCK_HEIGHT, type Block, blockDrawing, headDrawing, type Mood, nameOf } from "./block";
import { at, inRow } from "./drawing";
import { type Fuel, moved, waterOf } from "./fuel";

const PIPE_GAP = 9;

export const blockSpot = (piece: number, block: number) => `${piece}.${block}`;
export const stackSpot = (piece: number, block: number, path: number[]) =>
  [piece, block, ...path].join(".");

interface Options {
  /** Its number, if it is on the board. */
  piece?: number;
  mood?: Mood;
  /** Whether a place in its fuel can be picked. */
  canPick?: (spot: string) => boolean;
}

function pipesOf(tanks: Fuel["tanks"]) {
  const networks = [...new Set(tanks.map((tank) => tank.network))];
  return networks
    .map((network) => tanks.filter((tank) => tank.network === network))
    .filter((joined) => joined.length > 1)
    .map((joined, level) => {
      const rail = -PIPE_GAP * (level + 1);
      const across = `M${joined[0]?.x} ${rail}H${joined.at(-1)?.x}`;
      const path = across + joined.map(({ x, y }) => `M${x} ${rail}V${y + 5}`).join("");
      return (
        <g key={level} class="pipe">
          <path d={path} stroke-width={6} />
          <path d={path} stroke-width={3} stroke={waterOf(joined[0]?.network ?? 0)} />
        </g>
      );
    });
}

export function catabotName(blocks: Block[]): string {
  return blocks.map(nameOf).join("; ") || "a bare head";
}

/** `middles` are the centres of the blocks. */
export function catabotDrawing(blocks: Block[], options: Options = {}) {
  const { piece, canPick, mood = blocks.length ? "calm" : "happy" } = options;
  const placed = piece !== undefined;
  const head = headDrawing(mood, placed ? `${piece}` : undefined, `Head ${(piece ?? 0) + 1}`);
  const parts = blocks.map((block, index) =>
    blockDrawing(block, placed ? blockSpot(piece, index) : undefined, (path) => {
      const spot = stackSpot(piece ?? 0, index, path);
      return canPick?.(spot) ? spot : undefined;
    }),
  );
  const row = inRow([head, ...parts], 5);
  const left = (index: number) => row.lefts[index + 1] ?? 0;
  const pipes = pipesOf(
    parts.flatMap((part, index) => moved(part, left(index), row.height - part.height)),
  );
  const top = pipes.length ? pipes.length * PIPE_GAP + 3 : 0;
  const middles = parts.map((part, index) => left(index) + part.width / 2);
  const spine = `M24 ${row.height - BLOCK_HEIGHT + 24}H${middles.at(-1) ?? 24}`;
  const art = at(
    0,
    top,
    <>
      <rect class="shadow" y={row.height - 5} width={row.width} height={9} rx={4.5} />
      <path class="spine" d={spine} stroke-width={7} />
      {row.art}
      {pipes}
    </>,
  );
  return { width: row.width, height: top + row.height, art, middles };
}
