/** What tells one kind of block, or of brick, from another. Colour only repeats other cues. */
export const INK = "#211c45";

export const COLOURS = [
  "#ff8a6b",
  "#5cb8f5",
  "#63d29a",
  "#b596f7",
  "#f79ad0",
  "#c6dc52",
  "#45d3d6",
  "#d9a877",
] as const;

export const OUTLINES = [
  "round",
  "square",
  "six-sided",
  "domed",
  "pinched",
  "crowned",
  "sloping",
  "roofed",
] as const;

const PATTERNS = [
  "plain",
  "dotted",
  "striped",
  "checked",
  "wavy",
  "barred",
  "ringed",
  "netted",
] as const;

export const EMBLEMS = {
  sun: "M0-5a5 5 0 1 0 .01 0z",
  peak: "M0-5.5 6 5H-6z",
  star: "M0-6.5 1.9-2.2 6.5-1.8 3 1.3 4 5.8 0 3.4-4 5.8-3 1.3-6.5-1.8-1.9-2.2z",
  heart: "M0 6C-11-2-3-9 0-3 3-9 11-2 0 6z",
  moon: "M3-5.5a6 6 0 1 0 2.5 9A6 6 0 0 1 3-5.5z",
  gem: "M0-6.5 5.5 0 0 6.5-5.5 0z",
  bolt: "M2-7-5 1.5h4L-2 7l7-8.5H1z",
  tile: "M-4.5-4.5h9v9h-9z",
} as const;

export type Emblem = keyof typeof EMBLEMS;

const BADGES = [null, "star", "heart", "bolt"] as const;

export function cycle<T>(items: readonly T[], index: number): T {
  return items[index % items.length] as T;
}

export interface Look {
  limbs: number;
  outline: (typeof OUTLINES)[number];
  pattern: number;
  badge: Emblem | null;
}

/** There are 1,024 looks. The pattern is a check digit, so the first 128 differ in two features. */
export function lookOf(kind: number): Look {
  const [row, badge, round] = [(kind >> 3) % 4, (kind >> 5) % 4, kind >> 7];
  return {
    limbs: ((kind + row) % 4) + 1,
    outline: cycle(OUTLINES, kind),
    pattern: (kind + 2 * row + badge + round) % PATTERNS.length,
    badge: cycle(BADGES, badge),
  };
}

export type Tip = "plug" | "socket" | "foot";

export function limbsName(count: number, tip: Tip): string {
  return `${count} ${count === 1 ? tip : tip === "foot" ? "feet" : `${tip}s`}`;
}

export function blockName(kind: number, tip: Tip): string {
  const { limbs, outline, pattern, badge } = lookOf(kind);
  const noun = badge ? `${badge} block` : "block";
  return `${cycle(PATTERNS, pattern)} ${outline} ${noun} with ${limbsName(limbs, tip)}`;
}

/** A brick's number, written in emblems, so that no two bricks are alike. */
export function emblemsOf(brick: number): Emblem[] {
  const all = Object.keys(EMBLEMS) as Emblem[];
  const higher = Math.floor(brick / all.length);
  return [...(higher ? emblemsOf(higher - 1) : []), cycle(all, brick)];
}
