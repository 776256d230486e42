/** A catabot's head and its blocks. Both stand on the bottom edge of their drawing. */
import { at, type Drawing } from "./drawing";
import { type Fuel, moved, type SpotAt, type Stack, stackName, stacksDrawing } from "./fuel";
import { blockName, EMBLEMS, INK, type Look, limbsName, lookOf, type Tip } from "./looks";
import { Spot } from "./spot";

const BODY = 38;
export const BLOCK_HEIGHT = 60;
const BLOCK_WIDTH = 56;
const DECK = 5;

export interface Block {
  kind: number;
  tip: Tip;
  fuel: Stack[];
  balance?: boolean;
}

const OUTLINE_PATHS: Record<Look["outline"], (w: number) => string> = {
  round: (w) => `M19 0H${w - 19}a19 19 0 0 1 0 38H19a19 19 0 0 1 0-38z`,
  square: (w) => `M2 0H${w - 2}V38H2z`,
  "six-sided": (w) => `M11 0H${w - 11}l11 19-11 19H11L0 19z`,
  domed: (w) => `M1 38V27Q1 0 27 0H${w - 27}q26 0 26 27v11z`,
  pinched: (w) => `M0 0H${w}l-10 19 10 19H0l10-19z`,
  crowned: (w) => `M3 38 0 0L${w / 4} 11L${w / 2} 0L${w * 0.75} 11L${w} 0l-3 38z`,
  sloping: (w) => `M14 0H${w - 14}L${w} 38H0z`,
  roofed: (w) => `M${w / 2} -1L${w} 17h-6v21H6V17H0z`,
};

const TIPS = {
  plug: <circle cy={55} r={4.3} fill={INK} />,
  socket: <path d="M-4.3 60v-5a4.3 4.3 0 0 1 8.6 0v5" fill="none" stroke-width={2.2} />,
  foot: <path d="M0 50v8h-5" fill="none" stroke-width={3.4} />,
};

function limbsArt(count: number, tip: Tip, width: number) {
  return Array.from({ length: count }, (_, limb) =>
    at(
      width / 2 + 14 * (limb - (count - 1) / 2),
      0,
      <g class="limb">
        <path d="M0 26v24" stroke-width={3} />
        {TIPS[tip]}
      </g>,
    ),
  );
}

function bodyArt(look: Look, width: number) {
  return (
    <>
      <path d={OUTLINE_PATHS[look.outline](width)} fill={`url(#fill${look.pattern})`} />
      {look.badge &&
        at(
          width / 2,
          22,
          <>
            <circle r={10} fill="#fff" stroke-width={1.5} />
            <path d={EMBLEMS[look.badge]} fill={INK} stroke="none" />
          </>,
        )}
    </>
  );
}

function balanceArt(width: number, pans: number[]) {
  const middle = width / 2;
  return (
    <>
      <path d={`M${pans[0]} 0v11H${pans[1]}V0`} fill="none" stroke-width={3.5} />
      <path d={`M${middle} 11l23 ${BODY - 11}h-46z`} fill="#c9cfdf" />
      <circle cx={middle} cy={11} r={5.5} fill="#ffd257" />
    </>
  );
}

export function nameOf({ kind, tip, fuel, balance }: Block): string {
  const name = balance ? `balance with ${limbsName(2, tip)}` : blockName(kind, tip);
  return fuel.length ? `${name}, carrying ${fuel.map(stackName).join(", then ")}` : name;
}

export function blockDrawing(block: Block, spot?: string, spotAt?: SpotAt): Fuel {
  const fuel = stacksDrawing(block.fuel, block.balance ? 20 : 6, spotAt);
  const width = Math.max(BLOCK_WIDTH, fuel.width + 8);
  const left = (width - fuel.width) / 2;
  const top = block.fuel.length ? fuel.height + DECK : 0;
  const look = lookOf(block.kind);
  const middles = fuel.middles.map((x) => x + left);
  const decks = block.balance
    ? middles.map((x, pan) => [x, (fuel.widths[pan] ?? 0) + 8] as const)
    : block.fuel.slice(0, 1).map(() => [width / 2, fuel.width + 8] as const);
  const body = (
    <Spot spot={spot} name={spot ? nameOf(block) : ""} width={width} height={BLOCK_HEIGHT}>
      {limbsArt(block.balance ? 2 : look.limbs, block.tip, width)}
      {block.balance ? balanceArt(width, middles) : bodyArt(look, width)}
      {decks.map(([x, span]) => (
        <rect key={x} x={x - span / 2} y={-DECK} width={span} height={DECK} rx={2} fill="#c9cfdf" />
      ))}
    </Spot>
  );
  const art = (
    <>
      {at(0, top, body)}
      <g data-for={spot}>{at(left, 0, fuel.art)}</g>
    </>
  );
  return { width, height: top + BLOCK_HEIGHT, art, tanks: moved(fuel, left, 0) };
}

export type Mood = "calm" | "happy" | "sleepy";

const EYES = {
  calm: <path d="M15 31v4M29 31v4" stroke="#8ff5dc" stroke-width={7} />,
  happy: <path d="M11 35q4-8 8 0M25 35q4-8 8 0" stroke="#8ff5dc" stroke-width={3} fill="none" />,
  sleepy: <path d="M11 33q4 5 8 0M25 33q4 5 8 0" stroke="#b9b4d9" stroke-width={2.5} fill="none" />,
};

export function headDrawing(mood: Mood, spot?: string, name = ""): Drawing {
  const art = (
    <Spot spot={spot} name={name} width={48} height={66}>
      <path d="M16 17 11 6M32 17l5-11" />
      <circle cx={11} cy={5} r={4} fill="#ff8a6b" />
      <circle cx={37} cy={5} r={4} fill="#ff8a6b" />
      <rect x={7} y={56} width={34} height={10} rx={5} fill="#8d88b0" />
      <path d="M14 62h.1M24 62h.1M34 62h.1" stroke="#fff" stroke-width={3} />
      <rect
        y={15}
        width={48}
        height={43}
        rx={17}
        fill={mood === "sleepy" ? "#ddd3ae" : "#ffd257"}
      />
      <rect x={5} y={23} width={34} height={20} rx={10} fill={INK} />
      {EYES[mood]}
      <path d={mood === "sleepy" ? "M19 50h6" : "M17 48.5q5 5 10 0"} fill="none" />
    </Spot>
  );
  return { width: 48, height: 66, art };
}
