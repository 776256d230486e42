/** From a module's matches to moves, with the kernel's labels, and to the steps that they make. */
import { type Entry, type Move, QUIESCE } from "../player/view";
import { capital } from "../player/words";
import type { Description, Told } from "./description";
import { evaluate, playerNamed, present, type Values } from "./looks";
import { CHANCE, type Machine, type Match, type Repeat } from "./machine";
import { compareLists, compareTexts, type Fact } from "./terms";

const MOST_REPEATS = 1000; // of one line of narration in one step

/** All the matches with one label and one effect, of which one is kept. */
export interface Option {
  label: string;
  match: Match;
  /** The places of them all in the module's list. */
  indexes: number[];
}

export interface Step {
  move: Move;
  rule: string;
  owner: number;
  /** `to` is the one player who hears the line. */
  lines: { text: string; to: number | null }[];
  actions: string[];
}

/** Each copy of each fact, in alphabetical order. */
export function showFacts(facts: Fact[]): string[] {
  return facts
    .toSorted((a, b) => compareTexts(a.text, b.text))
    .flatMap(({ text, copies }) => Array<string>(copies).fill(text));
}

export function plainLabel(machine: Machine, { rule, codes }: Match): string {
  const { words } = machine;
  const shown = rule.values
    .slice(0, rule.shown)
    .map(({ type }, index) => words.show(words.term(codes[index] ?? 0n, type), type));
  return [rule.name, ...shown].join(" ");
}

/** The moves, by rule and then by label. Of any one label, give all the matches or none. */
export function optionsOf(machine: Machine, matches: Match[]): Option[] {
  const groups = new Map<string, Option[]>();
  for (const match of matches) {
    const label = plainLabel(machine, match);
    groups.set(label, [...(groups.get(label) ?? []), { label, match, indexes: [match.index] }]);
  }
  return [...groups.values()]
    .flatMap((group) => (group.length > 1 ? tellApart(machine, group) : group))
    .sort((a, b) => a.match.number - b.match.number || compareTexts(a.label, b.label));
}

/** The moves that have this label, whatever its `#2`. */
export function optionsNamed(machine: Machine, matches: Match[], label: string): Option[] {
  const [plain, name] = [label.replace(/ #\d+$/, ""), label.split(" ", 1)[0]];
  const isNamed = (match: Match) =>
    match.rule.name === name && plainLabel(machine, match) === plain;
  return optionsOf(machine, matches.filter(isNamed));
}

/** Matches of one label are one move if they do the same, and otherwise `#2`, `#3` and so on.
 * This tries each of them, and follows `_tell_apart` in `kernel/moves.py`. */
function tellApart(machine: Machine, group: Option[]): Option[] {
  const [start, before] = [machine.save(), showFacts(machine.facts())];
  const tried = group.map((option) => {
    const { lines, actions, owner } = makeStep(machine, option);
    const after = showFacts(machine.facts());
    const outcome = JSON.stringify([after, machine.stage(), lines, actions, owner]);
    machine.restore(start);
    const { consumed, read } = premisesOf(machine, option.match);
    const takenByEvery = without(without(before, after), consumed);
    return { option, outcome, read, consumed: [...consumed, ...takenByEvery].sort(compareTexts) };
  });
  tried.sort(
    (a, b) =>
      a.option.match.number - b.option.match.number ||
      compareLists(a.consumed, b.consumed) ||
      compareLists(a.read, b.read),
  );
  const merged = new Map<string, Option>();
  for (const { option, outcome } of tried) {
    const first = merged.get(outcome);
    const label = merged.size ? `${option.label} #${merged.size + 1}` : option.label;
    if (first) first.indexes.push(option.match.index);
    else merged.set(outcome, { ...option, label });
  }
  return [...merged.values()];
}

/** The difference of two multisets. */
function without(texts: string[], others: string[]): string[] {
  const owed = new Map<string, number>();
  for (const text of others) owed.set(text, (owed.get(text) ?? 0) + 1);
  return texts.filter((text) => {
    const left = owed.get(text) ?? 0;
    owed.set(text, left - 1);
    return left <= 0;
  });
}

function premisesOf(machine: Machine, match: Match) {
  const values = machine.valuesOf(match);
  const consumed: string[] = [];
  const read: string[] = [];
  for (const premise of match.rule.premises) {
    const predicate = machine.about.predicates.find(({ name }) => name === premise.predicate);
    const row = evaluate(premise.arguments, values);
    if (!predicate || !Array.isArray(row)) continue;
    const { text } = machine.words.fact(predicate, row);
    (premise.consumed && !text.startsWith("!") ? consumed : read).push(text);
  }
  return { consumed, read: read.sort(compareTexts) };
}

export function moveOf(machine: Machine, { label, match }: Option): Move {
  const options = machine.about.appearance.moves[match.number];
  return present(label, options, options ? machine.valuesOf(match) : []);
}

/** Make a move. A rule's own narration comes first, and then that of each `every`. */
export function makeStep(machine: Machine, option: Option): Step {
  const { rule, owner } = option.match;
  const move = moveOf(machine, option);
  const step: Step = { move, rule: rule.name, owner, lines: [], actions: [] };
  const repeats = machine.apply(option.match);
  tell(machine, rule, machine.valuesOf(option.match), step);
  for (const [number, inner] of rule.inner.entries()) {
    if (!inner.narration.length && !inner.actions.length) continue;
    const types = new Map(rule.every[number]?.map(({ slot, type }) => [slot, type]));
    const spelled = ({ values }: Repeat) =>
      inner.order.map((slot) => machine.words.show(values[slot] ?? "", types.get(slot)));
    const own = repeats.filter((repeat) => repeat.number === number);
    for (const { times, values } of own.sort((a, b) => compareLists(spelled(a), spelled(b)))) {
      for (let left = Math.min(times, MOST_REPEATS); left; left--)
        tell(machine, inner, values, step);
    }
  }
  return step;
}

function tell({ about, words }: Machine, told: Told, values: Values, step: Step) {
  for (const { pieces, to } of told.narration) {
    const texts = pieces.map((piece) => {
      if (typeof piece === "string") return piece;
      const text = words.tell(values[piece.slot] ?? "");
      return piece.capital ? capital(text) : text;
    });
    const listener = to === null ? null : playerNamed(about, to, values);
    step.lines.push({ text: texts.join(""), to: listener });
  }
  step.actions.push(...told.actions.map((action) => words.tell(evaluate(action, values) ?? "")));
}

export const QUIESCE_STEP: Step = {
  move: { label: QUIESCE, caption: QUIESCE },
  rule: QUIESCE,
  owner: 0,
  lines: [],
  actions: [],
};

/** What all the `viewers` may know of a step. With no viewers, that is everything. */
export function seenStep(about: Description, step: Step, viewers: number[]): Entry {
  const isFor = (player: number) => viewers.every((viewer) => viewer === player);
  const inFull = !about.secrets.length || isFor(step.owner);
  return {
    ...(inFull ? step.move : { label: step.rule, caption: step.rule }),
    narration: step.lines.filter(({ to }) => to === null || isFor(to)).map(({ text }) => text),
    by: step.owner === CHANCE ? null : about.players[step.owner],
  };
}
