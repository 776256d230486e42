/** Each colour has a shape and a pattern too, so that nobody needs to tell hues apart. */
import type { Clue } from "./types";

const SHAPES: Record<string, string> = {
  red: "M0-8a8 8 0 1 0 .01 0",
  blue: "M-7-7H7V7H-7z",
  yellow: "M0-8 9 7H-9z",
  green: "M0-9.5 8 0 0 9.5-8 0z",
  safe: "M-8 0l2-2 4 4 8-8 2 2-10 10z",
  mine: "M0-6a6 6 0 1 0 .01 0M-1-9.5v19h2v-19zM-9.5-1v2h19v-2zM-6-7.5l-1.5 1.5L6 7.5 7.5 6zM6-7.5-7.5 6-6 7.5 7.5-6z",
  flag: "M-5-9h2l11 5-11 5v6h4v2H-8V7h3z",
};

export function Shape({ of, struck }: { of: string; struck?: boolean }) {
  return (
    <svg class={`shape ${of}${struck ? " struck" : ""}`} viewBox="-10 -10 20 20" aria-hidden="true">
      <path d={SHAPES[of]} />
      {struck && <path class="halo" d="M-9 9 9-9" />}
      {struck && <path class="stroke" d="M-9 9 9-9" />}
    </svg>
  );
}

export function Cross() {
  return (
    <svg class="cross" viewBox="-10 -10 20 20" aria-hidden="true">
      <path d="M-7-7 7 7M7-7-7 7" />
    </svg>
  );
}

/** In the order of the server's directions. */
export const ARROWS = [..."→↘↓↙←↖↑↗"];
export const DIRECTIONS = ["e", "se", "s", "sw", "w", "nw", "n", "ne"];

/** A tile's clue. Arrows are drawn, since some phones turn them into emoji. */
export function Label({ text }: { text: string }) {
  const turn = ARROWS.indexOf(text);
  if (turn < 0) return <span class={`label n${text}`}>{text}</span>;
  return (
    <svg class="arrow" viewBox="-10 -10 20 20" aria-hidden="true">
      <path d="M-7 0H7M1-6l6 6-6 6" transform={`rotate(${45 * turn})`} />
    </svg>
  );
}

const RULES: Record<string, string> = {
  count: "M7 3 5 17M15 3l-2 14M2 7h16M2 13h16",
  blocks: "M1 6h4v8H1zM9 6h10v8H9z",
  chains: "M6 6a4 4 0 1 0 .01 0M14 6a4 4 0 1 0 .01 0",
  dominant: "M3 16 1 5l5 4 4-6 4 6 5-4-2 11z",
  symmetry: "M1 10h7M4 6l4 4-4 4M19 10h-7M16 6l-4 4 4 4",
};

export function RuleIcon({ rule }: { rule: string }) {
  return RULES[rule] ? (
    <svg class="rule-icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={RULES[rule]} />
    </svg>
  ) : null;
}

/** A row's or column's clue, small enough to stand at the end of its line. */
export function LineClue({ clue }: { clue: Clue }) {
  return (
    <>
      <RuleIcon rule={clue.rule} />
      <span class="amount">
        {clue.number}
        {clue.colour && <Shape of={clue.colour} />}
      </span>
    </>
  );
}
