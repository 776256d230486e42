/** States that fit all that a player has observed, for a search that must not see secrets.
 *
 * This is a particle filter, as in `analysis/beliefs.py`. It follows plays that look alike to the
 * player, with the others taken to move at random. If an observation rules out the whole sample,
 * the hidden steps of a play are changed until it fits. Nothing here sees the true state. */
import { QUIESCE } from "../player/view";
import { isHidden } from "./looks";
import { BoundPassed, type Machine, type State } from "./machine";
import { makeStep, optionsOf, type Step, seenStep, showFacts } from "./moves";

const PARTICLES = 100;
const FEW = 8; // with fewer particles than this, more are sought by repair
const CROWDED = 8; // among more moves than this, those that keep failing to fit are given up
const HOPELESS = 2; // failures
const CLUE = 30; // how much more often a change is tried if it names something just revealed

/** What a player sees of a step, and after it. */
export interface Observation {
  rule: string;
  /** The label, if the move was their own. */
  label: string | null;
  heard: string;
  stage: string;
  facts: string;
}

export function observe(machine: Machine, step: Step, player: number): Observation {
  const { about } = machine;
  const facts = machine.facts().filter((fact) => !isHidden(about, fact, player));
  return {
    rule: step.rule,
    label: step.owner === player ? step.move.label : null,
    heard: seenStep(about, step, [player]).narration.join("\n"),
    stage: machine.stage(),
    facts: showFacts(facts).join("\n"),
  };
}

const isSame = (a: Observation, b?: Observation) => JSON.stringify(a) === JSON.stringify(b);
const wordsOf = (text = "") => new Set(text.split(/[\s()!]+/));

/** A play that fits so far. */
interface Particle {
  state: State;
  labels: string[];
  weight: number;
}

interface Hints {
  /** Makes some labels more likely to be tried first. */
  favour?(label: string): number;
  /** How often each label has failed to fit this observation, unless it has ever fitted. */
  misses?: Map<string, number>;
}

/** In random order, where the heavier tend to come first (Efraimidis and Spirakis). */
function shuffled<T>(items: T[], weight: (item: T) => number): T[] {
  return items
    .map((item) => ({ item, key: -Math.log(Math.random()) / weight(item) }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** So many draws by weight, evenly spaced, so that none is left out by bad luck alone. */
function resampled(particles: Particle[], count: number): Particle[] {
  const gap = particles.reduce((total, { weight }) => total + weight, 0) / count;
  const drawn: Particle[] = [];
  let ahead = -Math.random() * gap;
  for (const particle of particles) {
    for (ahead += particle.weight; ahead > 0; ahead -= gap) drawn.push({ ...particle, weight: 1 });
  }
  return drawn;
}

export class Beliefs {
  private seen: Observation[] = [];
  private start: Particle;
  private particles: Particle[];
  /** Whether the particles are all the plays that fit. */
  private isComplete = true;

  /** The `machine` is one of its own, to try moves on. */
  constructor(
    private machine: Machine,
    private player: number,
  ) {
    machine.reset();
    this.start = { state: machine.save(), labels: [], weight: 1 };
    this.particles = [this.start];
  }

  /** States drawn by how likely they are. There are none if none was found. */
  sample(): State[] {
    const drawn = resampled(this.particles, PARTICLES);
    return shuffled(drawn, () => 1).map(({ state }) => state);
  }

  /** Any repair stops after so many `milliseconds`. */
  learn(observation: Observation, milliseconds: number) {
    const earlier = this.particles;
    const each = Math.ceil(PARTICLES / earlier.length);
    this.seen.push(observation);
    const misses = new Map<string, number>();
    let found = earlier.flatMap((particle) => this.onward(particle, each, { misses }));
    if (!this.isComplete && new Set(found.map(({ labels }) => labels.join())).size < FEW) {
      const repaired = this.repairs(earlier.length ? earlier : [this.start], milliseconds);
      found = [...found, ...repaired].map((particle) => ({ ...particle, weight: 1 }));
    }
    const total = found.reduce((sum, { weight }) => sum + weight, 0);
    for (const particle of found) particle.weight /= total;
    this.isComplete &&= found.length <= 2 * PARTICLES;
    this.particles = found.length > 2 * PARTICLES ? resampled(found, PARTICLES) : found;
  }

  /** At `most` so many plays one step longer that fit. */
  private onward(particle: Particle, most: number, { favour, misses }: Hints): Particle[] {
    const { machine, player } = this;
    const wanted = this.seen[particle.labels.length];
    const longer = (label: string, odds: number) => ({
      state: machine.save(),
      labels: [...particle.labels, label],
      weight: particle.weight * odds,
    });
    const found: Particle[] = [];
    try {
      machine.restore(particle.state);
      if (wanted?.rule === QUIESCE) return machine.quiesce() ? [longer(QUIESCE, 1)] : [];
      const matches = machine.matches();
      const weightOf = (indexes: number[]) =>
        indexes.reduce((sum, index) => sum + (matches[index]?.weight ?? 0), 0);
      const total = weightOf([...matches.keys()]);
      const own = weightOf(matches.filter((m) => m.owner === player).map((m) => m.index));
      const named = matches.filter(({ rule }) => rule.name === wanted?.rule);
      const options = optionsOf(machine, named).filter(
        ({ label, match }) => wanted?.label === (match.owner === player ? label : null),
      );
      let tried = 0;
      for (const option of shuffled(options, ({ label }) => favour?.(label) ?? 1)) {
        if (found.length === most) break;
        tried++;
        const missed = misses?.get(option.label) ?? 0;
        if (options.length > CROWDED && !this.isComplete && missed >= HOPELESS) continue;
        machine.restore(particle.state);
        const fits = isSame(observe(machine, makeStep(machine, option), player), wanted);
        misses?.set(option.label, fits ? -Infinity : missed + 1);
        if (!fits) continue;
        // The player's own choice is no evidence, but that they had the turn is.
        const weight = option.match.owner === player ? own : weightOf(option.indexes);
        found.push(longer(option.label, weight / total));
      }
      // Those that were tried stand for the rest.
      for (const each of found) each.weight *= options.length / tried;
      this.isComplete &&= tried === options.length;
    } catch (error) {
      if (!(error instanceof BoundPassed)) throw error;
    }
    return found;
  }

  /** Plays that fit everything, made from `plays` that fit all but the latest observations. */
  private repairs(plays: Particle[], milliseconds: number): Particle[] {
    const deadline = performance.now() + milliseconds;
    const found: Particle[] = [];
    let best: string[] = [];
    while (found.length < FEW && performance.now() < deadline) {
      if (!best.length) best = plays[Math.floor(Math.random() * plays.length)]?.labels ?? [];
      const changed = this.mutate(best);
      if (changed.labels.length === this.seen.length) {
        found.push(changed);
        best = [];
      } else if (changed.labels.length >= best.length) {
        best = changed.labels;
      }
    }
    return found;
  }

  /** Change one hidden step, and go on as far as possible, by the same labels where they fit. */
  private mutate(labels: string[]): Particle {
    const told = ({ facts = "", heard = "" }: Partial<Observation> = {}) => `${facts} ${heard}`;
    const known = wordsOf(told(this.seen[labels.length - 1]));
    const clues = [...wordsOf(told(this.seen[labels.length]))].filter((word) => !known.has(word));
    const hidden = [...labels.keys()].filter((depth) => this.seen[depth]?.label === null);
    const [changed] = shuffled(hidden, () => 1);
    let particle = this.start;
    for (const depth of this.seen.keys()) {
      const favour = (label: string) => {
        if (label === labels[depth]) return depth === changed ? Number.EPSILON : Infinity;
        const words = wordsOf(label);
        return CLUE ** clues.filter((clue) => words.has(clue)).length;
      };
      const [next] = this.onward(particle, 1, { favour });
      if (!next) break;
      particle = next;
    }
    return particle;
  }
}
