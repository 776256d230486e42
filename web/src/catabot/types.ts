/** What the server sends. docs/server.md describes each field. */
import type { Stack } from "./art/fuel";

export type Kind = "propositional" | "first-order" | "deduction";

interface Common {
  won: boolean;
  steps: number;
  moves: string[];
  more_moves: boolean;
}

export interface PlainView extends Common {
  game: "propositional";
  catabots: number[][];
  parents: [number, number, number][];
}

export interface FuelBlock {
  look: number;
  plug: boolean;
  fuel: Stack[];
}

export interface FuelView extends Common {
  game: "first-order";
  assisted: boolean;
  catabots: { blocks: FuelBlock[]; move: string | null; reserve: boolean }[];
  looks: { balance: boolean }[];
  tray: { studs: number }[];
  frames: { side: number; blocks: FuelBlock[] }[];
}

/** A shape or a stack of the building game. */
export interface Part {
  kind: string;
  look?: number;
  network?: number;
  room?: number;
  /** Of a gap on the bench: whether it is the one to fill now. */
  next?: boolean;
  parts: Part[];
}

export interface Piece {
  role: "body" | "guest" | "brick" | "blueprint";
  rooms: number[];
  shape: Part;
  parents: number[];
}

export interface BuildingView extends Common {
  game: "deduction";
  goal: number;
  pieces: Piece[];
  plans: [number, number[]][];
  /** How many stacks each block, and each brick, carries. */
  blocks: number[];
  bricks: number[];
}

export type View = PlainView | FuelView | BuildingView;

export interface Result {
  steps: number;
  stars: number;
  best: number;
  score: number | null;
}

export interface Play {
  id: number;
  version: number;
  view: View;
  source: string;
  number: number | null;
  contest: number | null;
  par: number | null;
  lesson: string;
  opening: string | null;
  confirmed: boolean;
  hidden: number[];
  moves_made: number;
  can_undo: boolean;
  can_redo: boolean;
  hints: boolean;
  hinted: boolean;
  result: Result | null;
}

export interface Trick {
  id: number;
  name: string;
  kind: Kind;
  moves: number;
  pieces: number[];
  before: View;
  after: View;
}

export interface Hint {
  grade: number;
  pieces: number[];
  move: string | null;
  steps: number;
}

export interface Level {
  number: number;
  par: number | null;
  lesson?: string;
  stars: number;
  steps: number | null;
}

export interface Contest {
  id: number;
  name: string;
  starts: number;
  ends: number;
  state: "waiting" | "running" | "over";
}

export interface Entry extends Contest {
  now: number;
  levels: Level[];
}

export interface Progress {
  campaigns: Record<Kind, Level[]>;
  daily: { date: string; stars: number; streak: number };
  crowd: { waiting: number; solved: number };
  contests: Contest[];
}
