/** The computer's players. Where there are secrets, each knows only what it has observed. */
import { QUIESCE } from "../player/view";
import { Beliefs, observe } from "./beliefs";
import type { Description } from "./description";
import { BoundPassed, Machine, type State } from "./machine";
import { makeStep, optionsNamed, optionsOf, type Step } from "./moves";
import type { Play } from "./play";

/** The number of playouts behind a move, unless they would take too long. */
export const LEVELS = { easy: 20, normal: 1000, hard: 50_000 };
export type Level = keyof typeof LEVELS;

const MILLISECONDS = 800; // the page does not respond meanwhile
const LOOK_AHEAD = 1000; // steps

/** Follows the true play on a machine of its own, and tells the beliefs what the player saw. */
class Witness {
  readonly beliefs: Beliefs;
  readonly followed: Step[] = [];
  private state: State;

  constructor(
    private machine: Machine,
    private player: number,
  ) {
    this.beliefs = new Beliefs(machine, player);
    this.state = machine.save();
  }

  follow(steps: Step[]) {
    const { machine } = this;
    const news = steps.slice(this.followed.length);
    for (const step of news) {
      const { label } = step.move;
      machine.restore(this.state);
      if (label === QUIESCE) machine.quiesce();
      for (const option of optionsNamed(machine, machine.matches(), label)) {
        if (option.label === label) makeStep(machine, option);
      }
      this.state = machine.save();
      this.followed.push(step);
      this.beliefs.learn(observe(machine, step, this.player), MILLISECONDS / news.length);
    }
  }
}

export class Computer {
  private machine: Machine;
  private witnesses = new Map<number, Witness>();

  constructor(
    module: WebAssembly.Module,
    private about: Description,
  ) {
    this.machine = new Machine(module, about);
  }

  /** A move for the `player`, whose turn it is. With nothing to go by, it is a random one. */
  choose(play: Play, player: number, level: Level): string | undefined {
    const menu = play.options().map(({ label }) => label);
    const anyMove = menu[Math.floor(Math.random() * menu.length)];
    if (menu.length < 2 || !this.about.has_payoffs) return anyMove;
    try {
      const starts = this.about.secrets.length
        ? this.imagine(play.steps, player, menu)
        : [play.machine.save()];
      return this.search(starts, player, LEVELS[level]) ?? anyMove;
    } catch (error) {
      if (!(error instanceof BoundPassed)) throw error;
      return anyMove;
    }
  }

  /** States that the player could be in, each of which offers just the moves of their `menu`. */
  private imagine(steps: Step[], player: number, menu: string[]): State[] {
    const { machine } = this;
    let witness = this.witnesses.get(player);
    if (!witness?.followed.every((step, index) => step.move.label === steps[index]?.move.label)) {
      witness = new Witness(machine, player);
      this.witnesses.set(player, witness);
    }
    witness.follow(steps);
    return witness.beliefs.sample().filter((state) => {
      machine.restore(state);
      const own = optionsOf(machine, machine.matches()).filter((o) => o.match.owner === player);
      return own.length === menu.length && own.every(({ label }, index) => label === menu[index]);
    });
  }

  private search(starts: State[], player: number, wanted: number): string | undefined {
    const { machine, about } = this;
    if (!starts[0]) return undefined;
    machine.restore(starts[0]);
    machine.reseed(BigInt(Math.floor(Math.random() * 2 ** 53)));
    const steps = Math.min(LOOK_AHEAD, (about.limit ?? Infinity) - machine.steps());
    const deadline = performance.now() + MILLISECONDS;
    // A search cannot be interrupted, so each shows whether there is time for a larger one.
    for (let playouts = LEVELS.easy; ; playouts = Math.min(4 * playouts, wanted)) {
      const began = performance.now();
      const best = machine.search(player, starts, playouts, steps);
      const now = performance.now();
      if (playouts >= wanted || now + 4 * (now - began) > deadline) {
        const options = optionsOf(machine, machine.matches());
        const chosen = options.find(({ indexes }) => indexes.includes(best.index));
        return chosen?.match.owner === player ? chosen.label : undefined;
      }
    }
  }
}
