/** A play of an exported game: its history, whose turn it is, and what each player may see. */
import { type Entry, QUIESCE, type View } from "../player/view";
import type { Description } from "./description";
import { draw, isHidden } from "./looks";
import { BoundPassed, CHANCE, Machine, type Match } from "./machine";
import {
  makeStep,
  moveOf,
  type Option,
  optionsNamed,
  optionsOf,
  plainLabel,
  QUIESCE_STEP,
  type Step,
  seenStep,
  showFacts,
} from "./moves";

/** Odd and unrelated to the generator's own increment, so that steps do not share their luck. */
const STRIDE = 0xd1342543de82ef95n;

type Ended = "quiescent" | "limit" | "violated";

export class IllegalMove extends Error {}

/** Luck depends on the seed and on how far the play has come, so undo cannot change it. */
export class Play {
  readonly machine: Machine;
  seed = 0;
  steps: Step[] = [];
  ended: Ended | null = null;
  /** If the play can go no further because of a bound: which, and whose move passed it. */
  passed: { bound: string; turn: number | null } | null = null;
  /** The match that chance has drawn. If it is a player's, they have the turn and choose freely. */
  private drawn: Match | null = null;
  private matches: Match[] = [];

  constructor(
    module: WebAssembly.Module,
    readonly about: Description,
  ) {
    this.machine = new Machine(module, about);
  }

  get history(): string[] {
    return this.steps.map((step) => step.move.label);
  }

  /** A player's number or CHANCE, or null once the play is over. */
  get turn(): number | null {
    return this.drawn?.owner ?? null;
  }

  get mayQuiesce(): boolean {
    return this.turn === 0 && this.about.interactive.includes(this.machine.stage());
  }

  /** Begin again, and make these moves. Throws IllegalMove if one of them cannot be made. */
  replay(seed: number, history: string[]) {
    this.seed = seed;
    this.steps = [];
    this.drawn = null;
    this.machine.reset();
    this.guarded(() => this.settle());
    for (const label of history) this.move(label);
  }

  move(label: string) {
    this.guarded(() => {
      this.steps.push(this.step(label));
      this.settle();
    }, this.turn);
  }

  private step(label: string): Step {
    if (label === QUIESCE && this.mayQuiesce && this.machine.quiesce()) return QUIESCE_STEP;
    const named = optionsNamed(this.machine, this.matches, label);
    const option = named.find((each) => each.label === label);
    if (!option) throw new IllegalMove(`${label} is not a move here`);
    return makeStep(this.machine, option);
  }

  /** Make the move that chance has drawn. */
  moveByChance() {
    this.guarded(() => {
      const { drawn, machine } = this;
      if (!drawn) return;
      // The drawn match may have been merged with another that does the same.
      const named = optionsNamed(machine, this.matches, plainLabel(machine, drawn));
      const option = named.find(({ indexes }) => indexes.includes(drawn.index));
      if (option) this.move(option.label);
    });
  }

  private settle() {
    const { machine, about } = this;
    const isBroken = machine.broken() !== null;
    const listed = isBroken ? [] : machine.matches();
    if (isBroken) this.ended = "violated";
    else if (!listed.length) this.ended = "quiescent";
    else this.ended = machine.steps() >= (about.limit ?? Infinity) ? "limit" : null;
    machine.reseed(BigInt(this.seed) + BigInt(this.steps.length) * STRIDE);
    this.passed = null;
    this.matches = this.ended ? [] : listed;
    this.drawn = this.ended ? null : machine.draw(listed);
  }

  /** A step that passes a bound is left half made. The play then stops at the state before it. */
  private guarded<T>(work: () => T, turn: number | null = null): T | undefined {
    const before = this.machine.save();
    const made = this.steps.length;
    try {
      return work();
    } catch (error) {
      if (!(error instanceof BoundPassed)) throw error;
      this.machine.restore(before);
      this.steps.length = made;
      this.passed = { bound: error.message, turn };
      this.ended = null;
      this.matches = [];
      this.drawn = null;
    }
  }

  /** The moves of whoever has the turn. */
  options(): Option[] {
    const all = this.guarded(() => optionsOf(this.machine, this.matches)) ?? [];
    return all.filter(({ match }) => match.owner === this.turn);
  }

  /** What all the `viewers` may see. With no viewers, that is everything. */
  view(viewers: number[]): View {
    const { about, machine, turn } = this;
    const isTheirs = turn !== null && turn !== CHANCE && viewers.every((each) => each === turn);
    const moves = isTheirs ? this.options().map((option) => moveOf(machine, option)) : [];
    const facts = machine
      .facts()
      .filter((fact) => !viewers.some((viewer) => isHidden(about, fact, viewer)));
    const pays = this.ended === "quiescent" && about.has_payoffs;
    const payoffs = pays ? this.guarded(() => machine.payoffs()) : null;
    return {
      steps: machine.steps(),
      state: showFacts(facts),
      board: draw(about.appearance, facts),
      moves,
      player: isTheirs,
      // Who else can move may depend on a secret.
      turn: isTheirs || !about.secrets.length ? (about.players[turn ?? CHANCE] ?? null) : null,
      violated: this.ended === "violated" ? machine.broken() : null,
      payoffs: payoffs
        ? Object.fromEntries(about.players.map((name, player) => [name, payoffs[player] ?? 0]))
        : null,
    };
  }

  log(viewers: number[]): Entry[] {
    return this.steps.map((step) => seenStep(this.about, step, viewers));
  }

  /** Evidence of the play so far, for `playproof verify`. */
  certificate(problem: object) {
    const { machine, ended } = this;
    const evidence = {
      moves: this.history,
      stage: machine.stage(),
      state: showFacts(machine.facts()),
      ended: ended ?? "quit",
      violated: ended === "violated" ? machine.broken() : null,
    };
    return { format: "playproof-certificate", version: 1, kind: "ceptre-run", problem, evidence };
  }
}
