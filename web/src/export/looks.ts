/** Boards, captions and secrets, worked out from a description. `boards.py` is the specification. */
import type { Board, Cell, Move } from "../player/view";
import { capital } from "../player/words";
import {
  type Appearance,
  COORDINATES,
  type Description,
  type Expression,
  type FactPattern,
  type MoveOptions,
  type Term,
  type Text,
} from "./description";
import { compareTexts, type Fact } from "./terms";

/** Each variable's value, by its slot. */
export type Values = (Term | undefined)[];

const MAX_SIDE = 200;

const DIRECTIONS = new Map([
  ["north", "up"],
  ["south", "down"],
  ["west", "left"],
  ["east", "right"],
  ...["up", "down", "left", "right"].map((word) => [word, word] as const),
]);

/** With the sign of the divisor, as in Python. */
const modulo = (a: bigint, b: bigint) => (b ? ((a % b) + b) % b : a);

const OPERATIONS: Record<string, (a: bigint, b: bigint) => bigint> = {
  "+": (a, b) => a + b,
  "-": (a, b) => (a > b ? a - b : 0n),
  minus: (a, b) => a - b,
  times: (a, b) => a * b,
  "/": (a, b) => (b ? (a - modulo(a, b)) / b : 0n),
  mod: modulo,
  // biome-ignore lint/complexity/useMathMinMax: Math takes no bigint
  min: (a, b) => (a < b ? a : b),
  // biome-ignore lint/complexity/useMathMinMax: Math takes no bigint
  max: (a, b) => (a > b ? a : b),
  distance: (a, b) => (a > b ? a - b : b - a),
};

/** Undefined if a variable has no value, or a calculation meets something that is no number. */
export function evaluate(expression: Expression, values: Values): Term | undefined {
  if (typeof expression === "string") return expression;
  if (typeof expression !== "object") return BigInt(expression);
  if (Array.isArray(expression)) {
    const parts = expression.map((part) => evaluate(part, values));
    return parts.every((part) => part !== undefined) ? parts : undefined;
  }
  if ("var" in expression) return values[expression.var];
  const [a, b] = expression.args.map((part) => evaluate(part, values));
  if (typeof a !== "bigint" || typeof b !== "bigint") return undefined;
  return OPERATIONS[expression.op]?.(a, b);
}

function same(a: Term | undefined, b: Term | undefined): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b;
  return a.length === b.length && a.every((part, index) => same(part, b[index]));
}

/** Binds variables as it goes. */
function matches(pattern: Expression, term: Term | undefined, values: Values): boolean {
  const known = evaluate(pattern, values);
  if (known !== undefined || typeof pattern !== "object") return same(known, term);
  if (Array.isArray(pattern)) {
    if (!Array.isArray(term) || term.length !== pattern.length) return false;
    return pattern.every((part, index) => matches(part, term[index], values));
  }
  if ("var" in pattern) {
    values[pattern.var] = term;
    return true;
  }
  // The only calculation that a pattern can run backwards is `N + 1`.
  const [base, amount] = [pattern.args[0], evaluate(pattern.args[1], values)];
  if (typeof term !== "bigint" || typeof amount !== "bigint" || term < amount) return false;
  return matches(base, term - amount, values);
}

function match(pattern: FactPattern, fact: Fact): Values | null {
  const values: Values = [];
  const isAlike = pattern.predicate === fact.predicate;
  return isAlike && matches(pattern.arguments, fact.arguments, values) ? values : null;
}

function show(term: Term | undefined): string {
  if (!Array.isArray(term)) return String(term ?? "");
  return term.map((part) => (Array.isArray(part) ? `(${show(part)})` : show(part))).join(" ");
}

function fillIn(text: Text, values: Values): string {
  const pieces = text.map((piece) => {
    if (typeof piece === "string") return piece;
    const shown = show(evaluate(piece.show, values));
    return piece.capital ? capital(shown) : shown;
  });
  return pieces.join("");
}

/** The number of the player whom an expression names, or -1. */
export function playerNamed(about: Description, name: Expression, values: Values): number {
  const term = evaluate(name, values);
  return about.player_terms.findIndex((player) => same(evaluate(player, []), term));
}

export function isHidden(about: Description, fact: Fact, player: number): boolean {
  return about.secrets.some((secret) => {
    const values = match(secret, fact);
    return values && (secret.to === null || playerNamed(about, secret.to, values) !== player);
  });
}

export function present(label: string, options: MoveOptions | undefined, values: Values): Move {
  const move: Move = { label, caption: options?.caption ? fillIn(options.caption, values) : label };
  if (options?.direction !== undefined) {
    move.direction = DIRECTIONS.get(show(evaluate(options.direction, values)));
  }
  for (const name of COORDINATES) {
    const place = options?.[name] === undefined ? undefined : evaluate(options[name], values);
    if (place !== undefined) move[name] = Number(place);
  }
  return move;
}

export function draw({ width, height, tiles }: Appearance, facts: Fact[]): Board | null {
  if (!tiles.length && width === null) return null;
  const cells = new Map<number, Cell>();
  for (const tile of tiles.toSorted((a, b) => a.layer - b.layer)) {
    const placed = facts.flatMap((fact) => {
      const values = match(tile, fact);
      if (!values) return [];
      const place = (expression: Expression) => Number(evaluate(expression, values));
      return {
        column: place(tile.column),
        row: place(tile.row),
        glyph: fillIn(tile.glyph, values),
      };
    });
    for (const { column, row, glyph } of placed.sort((a, b) => compareTexts(a.glyph, b.glyph))) {
      const isInside =
        column >= 0 && column < (width ?? MAX_SIDE) && row >= 0 && row < (height ?? MAX_SIDE);
      if (!isInside) continue;
      const key = row * MAX_SIDE + column;
      const cell = cells.get(key) ?? { column, row, glyph: "", colour: null, fill: null };
      if (glyph) Object.assign(cell, { glyph, colour: tile.colour });
      cell.fill = tile.fill ?? cell.fill;
      cells.set(key, cell);
    }
  }
  const drawn = [...cells].sort(([a], [b]) => a - b).map(([, cell]) => cell);
  return {
    width: width ?? 1 + drawn.reduce((most, cell) => Math.max(most, cell.column), 0),
    height: height ?? 1 + drawn.reduce((most, cell) => Math.max(most, cell.row), 0),
    cells: drawn,
  };
}
