import type { ComponentChildren } from "preact";
import type { Stage } from "./stage";

/** What the play screen needs of a game, for one view. Every move is one spot put to another. */
export interface Board {
  /** The spots that this one can be put to, and the move that each makes. */
  reach(spot: string): Map<string, string>;
  /** The spots to pick for a move, in order, and that in words. */
  pointing(move: string): { spots: string[]; words: string };
  /** What to do next, with this spot in hand. */
  advice(held: string | null): string;
  /** Why two spots make no move. */
  objection(held: string, other: string): string | undefined;
  canHide(piece: number): boolean;
  isDrawn(piece: number): boolean;
  /** The pieces to bring into sight after a move: the newest, then any that matters more. */
  watched: number[];
  /** The piece that wins, once one does. */
  winner: number;
  floor: ComponentChildren;
  /** What is offered under the floor. */
  tray(held: string | null, move: (move: string) => void): ComponentChildren;
  /** Act out the move that led to this view, and say what it made. */
  enact(stage: Stage): Promise<void>;
  news: string;
}

export interface Setting {
  hidden: number[];
  /** A move that must be on offer, since a hint names it. */
  hinted: string | null;
  /** Pieces that must be in sight, since a hint rings them. */
  needed: number[];
  /** What each piece says in logic, where a teacher has that shown. */
  formulas: string[] | null;
}

export function numbersIn(move: string): number[] {
  return move
    .split(" ")
    .filter((word) => /^\d+$/.test(word))
    .map(Number);
}

export function verbOf(move: string): string {
  return move.split(" ")[0] ?? "";
}
