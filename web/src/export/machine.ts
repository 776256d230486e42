/** One instance of a compiled module, which holds one state. It speaks in terms, not in codes. */
import type { Description, Rule, Variable } from "./description";
import type { Values } from "./looks";
import { type Fact, Vocabulary } from "./terms";

export const CHANCE = -1;
const ANYONE = -2;
const NO_GOAL = -1;

/** A way in which a rule can fire. `index` is its place in the module's list. */
export interface Match {
  index: number;
  number: number;
  rule: Rule;
  weight: number;
  owner: number;
  codes: BigInt64Array;
}

/** The `every` with this number fired so many times with these values. */
export interface Repeat {
  number: number;
  times: number;
  values: Values;
}

export type State = BigInt64Array;

/** The play has outgrown the module. The machine must be reset or restored before more use. */
export class BoundPassed extends Error {}

function numbered<T>(list: T[], number: bigint | number | undefined): T {
  const found = list[Number(number)];
  if (found === undefined) throw new Error("the module does not fit its description");
  return found;
}

export class Machine {
  readonly words: Vocabulary;
  private exports: WebAssembly.Exports;

  constructor(
    module: WebAssembly.Module,
    readonly about: Description,
  ) {
    this.exports = new WebAssembly.Instance(module).exports;
    this.words = new Vocabulary(about.types);
    this.reset();
  }

  private call(name: string, ...numbers: number[]): number {
    try {
      return Number((this.exports[name] as (...words: bigint[]) => bigint)(...numbers.map(BigInt)));
    } catch (error) {
      const fault = error instanceof WebAssembly.RuntimeError ? this.call("fault") : 0;
      throw new BoundPassed(this.about.faults[fault - 1] ?? "it ran out of memory");
    }
  }

  /** Good until the next call, which may move the memory. */
  private memory(start: number, words: number): BigInt64Array {
    return new BigInt64Array((this.exports.memory as WebAssembly.Memory).buffer, 8 * start, words);
  }

  private rows(start: number, count: number, width: number): BigInt64Array[] {
    const words = this.memory(start, count * width).slice();
    return Array.from({ length: count }, (_, n) => words.subarray(n * width, (n + 1) * width));
  }

  private state(): State {
    return this.memory(this.about.memory.state, this.about.memory.state_words);
  }

  reset() {
    this.call("reset", 0);
  }

  save(): State {
    return this.state().slice();
  }

  restore(state: State) {
    this.state().set(state);
  }

  /** The last word of a state is its random generator. */
  reseed(seed: bigint) {
    this.state()[this.about.memory.state_words - 1] = seed;
  }

  stage(): string {
    return numbered(this.about.stages, this.call("stage"));
  }

  steps(): number {
    return this.call("steps");
  }

  /** The name of an invariant that the state breaks. */
  broken(): string | null {
    return this.about.invariants[this.call("broken")] ?? null;
  }

  matches(): Match[] {
    const { moves, move_words } = this.about.memory;
    return this.rows(moves, this.call("list"), move_words).map((row, index) => ({
      index,
      number: Number(row[0]),
      rule: numbered(this.about.rules, row[0]),
      weight: Number(row[1]),
      owner: Number(row[2]),
      codes: row.subarray(5),
    }));
  }

  /** One of the matches just listed, at random by weight. */
  draw(listed: Match[]): Match {
    return numbered(listed, this.call("draw", ANYONE));
  }

  valuesOf({ rule, codes }: Match): Values {
    const values: Values = [];
    for (const [index, slot] of rule.slots.entries()) values[slot] = codes[index];
    return this.decode(rule.values, codes, values);
  }

  private decode(variables: Variable[], codes: BigInt64Array, values: Values): Values {
    for (const [index, { slot, type }] of variables.entries()) {
      values[slot] = this.words.term(codes[index] ?? 0n, type);
    }
    return values;
  }

  /** Fire a match of the present state. */
  apply(match: Match): Repeat[] {
    const { events, event_words } = this.about.memory;
    this.call("list"); // a list serves once, and the state may have been restored since
    const rows = this.rows(events, this.call("apply", match.index), event_words);
    const outer = rows.length ? this.valuesOf(match) : [];
    return rows.map((row) => ({
      number: Number(row[0]),
      times: Number(row[1]),
      values: this.decode(numbered(match.rule.every, row[0]), row.subarray(2), [...outer]),
    }));
  }

  quiesce(): boolean {
    return this.call("quiesce") === 1;
  }

  facts(): Fact[] {
    const { heap, fact_words } = this.about.memory;
    return this.rows(heap, this.call("facts"), fact_words).map((row) => {
      const predicate = numbered(this.about.predicates, row[0]);
      const terms = predicate.types.map((type, n) => this.words.term(row[2 + n] ?? 0n, type));
      terms.push(row[2 + terms.length] ?? 0n);
      return this.words.fact(predicate, terms, Number(row[1]));
    });
  }

  payoffs(): number[] {
    this.call("pay");
    return [...this.memory(this.about.memory.payoffs, this.about.players.length)].map(Number);
  }

  /** The best of a player's matches in the present state, by a tree search from the `starts`. */
  search(player: number, starts: State[], playouts: number, steps: number): Match {
    const { heap, state_words } = this.about.memory;
    const frame = state_words - 1;
    this.call("reserve", heap + starts.length * frame);
    for (const [number, start] of starts.entries()) {
      this.memory(heap + number * frame, frame).set(start.subarray(0, frame));
    }
    const best = this.call("search", playouts, steps, player, NO_GOAL, starts.length);
    return numbered(this.matches(), best);
  }
}
