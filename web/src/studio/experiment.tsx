/** The form of a balance report: what to count, who plays how, and how often. */
import { useId, useState } from "preact/hooks";
import { Icon } from "../shared/icons";
import { plural } from "../shared/widgets";
import type { Outline } from "./api";

export interface Side {
  side: string;
  /** With neither a strategy nor a goal, the side plays at random. */
  strategy: string | null;
  /** If blank, the side plays for the payoffs. */
  goal: string | null;
  playouts: number;
  /** Best play, in place of tree search. */
  best?: boolean;
}

export interface Experiment {
  /** Null until the designer changes them, so that they follow the program. */
  outcomes: string[] | null;
  tracked: string[];
  sides: Side[];
  runs: number;
  steps: number | null;
  seed: number;
}

export const FIRST_EXPERIMENT: Experiment = {
  outcomes: null,
  tracked: [],
  sides: [],
  runs: 1000,
  steps: null,
  seed: 1,
};

export function outcomesOf(experiment: Experiment, outline: Outline): string[] {
  return experiment.outcomes ?? outline.outcomes.slice(0, 4);
}

function howOf({ strategy, goal, playouts, best }: Side): string {
  if (goal === null) return strategy ?? "at random";
  const aim = goal.trim() || "the payoffs";
  return best ? `its best for ${aim}` : `tree search for ${aim}, with ${playouts} playouts`;
}

/** All that a report was run with, in words. */
export function describe({ runs, steps, seed, sides }: Experiment): string {
  const limit = steps === null ? "" : ` of at most ${plural(steps, "step")}`;
  const players = sides.map((side) => `${side.side} plays ${howOf(side)}`);
  const rest = `all ${sides.length ? "other " : ""}moves at random`;
  return [`${plural(runs, "play")}${limit}, seed ${seed}`, ...players, rest].join("; ");
}

interface PatternsProps {
  legend: string;
  label: string;
  placeholder: string;
  chosen: string[];
  offered: string[];
  onChange: (chosen: string[]) => void;
}

function Patterns({ legend, label, placeholder, chosen, offered, onChange }: PatternsProps) {
  const [typed, setTyped] = useState("");
  function add() {
    if (typed.trim()) onChange([...new Set([...chosen, typed.trim()])]);
    setTyped("");
  }
  return (
    <fieldset class="patterns">
      <legend>{legend}</legend>
      {[...new Set([...offered, ...chosen])].map((pattern) => (
        <label class="tick chip" key={pattern}>
          <input
            type="checkbox"
            checked={chosen.includes(pattern)}
            onChange={({ currentTarget: { checked } }) =>
              onChange(checked ? [...chosen, pattern] : chosen.filter((p) => p !== pattern))
            }
          />
          <code>{pattern}</code>
        </label>
      ))}
      <input
        class="pattern"
        aria-label={label}
        placeholder={placeholder}
        maxLength={500}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={add}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          add();
        }}
      />
    </fieldset>
  );
}

interface SideProps {
  side: Side;
  outline: Outline;
  goal: string;
  onChange: (side: Side | null) => void;
}

/** The likeliest names of sides. The one player of a program without `by` is known by stages. */
function sidesOf({ interactive, players, stages }: Outline): string[] {
  return [interactive, players].find((names) => names.length) ?? stages;
}

function SideRow({ side, outline, goal, onChange }: SideProps) {
  const list = useId();
  const named = new Set([...outline.strategies, ...(side.strategy ? [side.strategy] : [])]);
  const change = (part: Partial<Side>) => onChange({ ...side, ...part });
  const seeking = side.best ? "(best)" : "(search)";
  const firstGoal = outline.has_payoffs ? "" : goal;
  return (
    <div class="row side">
      <label class="field">
        Player, stage, or a pattern for a side's turn
        <input
          class="pattern"
          required
          list={list}
          value={side.side}
          onInput={(event) => change({ side: event.currentTarget.value })}
        />
        <datalist id={list}>
          {[...new Set([...sidesOf(outline), ...outline.stages])].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </label>
      <label class="field">
        Strategy
        <select
          value={side.goal === null ? (side.strategy ?? "(random)") : seeking}
          onChange={({ currentTarget: { value } }) =>
            change({
              strategy: named.has(value) ? value : null,
              goal: ["(search)", "(best)"].includes(value) ? (side.goal ?? firstGoal) : null,
              best: value === "(best)",
            })
          }
        >
          <option value="(random)">At random</option>
          {[...named].map((name) => (
            <option key={name}>{name}</option>
          ))}
          <option value="(search)">Tree search</option>
          <option value="(best)">Best play</option>
        </select>
      </label>
      {side.goal !== null && (
        <>
          <label class="field">
            Goal
            <input
              class="pattern"
              required={!outline.has_payoffs}
              placeholder={outline.has_payoffs ? "the payoffs" : undefined}
              value={side.goal}
              onInput={(event) => change({ goal: event.currentTarget.value })}
            />
          </label>
          {!side.best && (
            <Amount
              label="Playouts"
              range={[1, 10_000]}
              value={side.playouts}
              onChange={(playouts) => change({ playouts: playouts ?? 1 })}
            />
          )}
        </>
      )}
      <button type="button" class="quiet" aria-label="Remove it" onClick={() => onChange(null)}>
        <Icon name="close" />
      </button>
    </div>
  );
}

interface AmountProps {
  label: string;
  range: [number, number];
  value: number | null;
  /** Shown while it is empty, which it then may be. */
  otherwise?: string;
  onChange: (value: number | null) => void;
}

export function Amount({ label, range: [min, max], value, otherwise, onChange }: AmountProps) {
  return (
    <label class="field amount">
      {label}
      <input
        type="number"
        min={min}
        max={max}
        required={!otherwise}
        placeholder={otherwise}
        defaultValue={value ?? ""}
        onInput={({ currentTarget: box }) => onChange(box.value ? box.valueAsNumber : null)}
      />
    </label>
  );
}

interface Props {
  experiment: Experiment;
  outline: Outline;
  onChange: (experiment: Experiment) => void;
}

export function Choices({ experiment, outline, onChange }: Props) {
  const change = (part: Partial<Experiment>) => onChange({ ...experiment, ...part });
  const outcomes = outcomesOf(experiment, outline);
  return (
    <>
      <Patterns
        legend="Count the plays that end with"
        label="Another outcome"
        placeholder="another pattern"
        chosen={outcomes}
        offered={outline.outcomes}
        onChange={(outcomes) => change({ outcomes })}
      />
      <Patterns
        legend="Follow over time"
        label="A pattern to follow"
        placeholder="a pattern, or sum N: pattern"
        chosen={experiment.tracked}
        offered={[]}
        onChange={(tracked) => change({ tracked })}
      />
      <Sides
        sides={experiment.sides}
        outline={outline}
        goal={outcomes[0] ?? ""}
        otherwise="made at random"
        onChange={(sides) => change({ sides })}
      />
    </>
  );
}

interface SidesProps {
  sides: Side[];
  outline: Outline;
  /** What a new search is to seek, if there are no payoffs. */
  goal: string;
  /** How the moves of the other sides are made. */
  otherwise: string;
  onChange: (sides: Side[]) => void;
}

export function Sides({ sides, outline, goal, otherwise, onChange }: SidesProps) {
  const names = sidesOf(outline);
  const side = names.find((name) => !sides.some((each) => each.side === name)) ?? names[0] ?? "";
  const fresh = { side, strategy: outline.strategies[0] ?? null, goal: null, playouts: 20 };
  return (
    <>
      {sides.map((side, index) => (
        <SideRow
          key={`${index} of ${sides.length}`}
          side={side}
          outline={outline}
          goal={goal}
          onChange={(next) => onChange(sides.toSpliced(index, 1, ...(next ? [next] : [])))}
        />
      ))}
      <p class="row">
        <button type="button" onClick={() => onChange([...sides, fresh])}>
          <Icon name="plus" />
          Add a strategy
        </button>
        <span class="muted">
          All {sides.length > 0 && "other "}moves are {otherwise}.
        </span>
      </p>
    </>
  );
}
