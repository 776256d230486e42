/** The JSON in a module's custom sections. docs/export-module.md explains it. */

/** A number, a constant or a string's text, or a constructor and its arguments. */
export type Term = bigint | string | Term[];

export type Expression =
  | number
  | bigint
  | string
  | Expression[]
  | { var: number }
  | { op: string; args: [Expression, Expression] };

export type Text = (string | { show: Expression; capital: boolean })[];

type Whole = number | bigint;

export interface Constructor {
  name: string;
  first: Whole;
  fields: { type: string; low: Whole; size: Whole }[];
}

export interface Type {
  constructors?: Constructor[];
  decimal?: boolean;
  zero?: string | null;
  successor?: string | null;
}

export interface Variable {
  slot: number;
  type: string;
}

export interface FactPattern {
  predicate: string;
  arguments: Expression[];
}

export interface Told {
  narration: {
    pieces: (string | { slot: number; capital: boolean })[];
    to: Expression | null;
  }[];
  actions: Expression[];
}

export interface Rule extends Told {
  name: string;
  shown: number;
  values: Variable[];
  every: Variable[][];
  inner: (Told & { order: number[] })[];
  /** Those past the `values` say whether a premise's fact was persistent. */
  slots: number[];
  premises: (FactPattern & { consumed: boolean })[];
}

export interface Tile extends FactPattern {
  column: Expression;
  row: Expression;
  layer: number;
  glyph: Text;
  colour: string | null;
  fill: string | null;
}

export const COORDINATES = ["column", "row", "from_column", "from_row"] as const;

export type MoveOptions = { caption?: Text; direction?: Expression } & {
  [name in (typeof COORDINATES)[number]]?: Expression;
};

export interface Appearance {
  width: number | null;
  height: number | null;
  tiles: Tile[];
  moves: Record<number, MoveOptions>;
}

export interface Predicate {
  name: string;
  types: string[];
  /** Null if its facts can be either. */
  persistent: boolean | null;
}

export interface Description {
  types: Record<string, Type>;
  stages: string[];
  interactive: string[];
  players: string[];
  player_terms: Expression[];
  invariants: string[];
  predicates: Predicate[];
  rules: Rule[];
  faults: string[];
  limit: number | null;
  has_payoffs: boolean;
  has_choices: boolean;
  secrets: (FactPattern & { to: Expression | null })[];
  appearance: Appearance;
  memory: {
    state: number;
    state_words: number;
    moves: number;
    move_words: number;
    events: number;
    event_words: number;
    payoffs: number;
    heap: number;
    fact_words: number;
  };
}

export interface PageDetails {
  title: string;
  about: string;
  /** A hash of the program. */
  key: string;
  /** The program, as a certificate holds it. */
  problem: { name: string };
}

export function section<T>(module: WebAssembly.Module, name: string): T {
  const [bytes] = WebAssembly.Module.customSections(module, name);
  return JSON.parse(new TextDecoder().decode(bytes), (_, value) =>
    typeof value?.digits === "string" ? BigInt(value.digits) : value,
  );
}
