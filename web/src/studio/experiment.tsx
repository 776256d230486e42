/** The form of a balance report: what to count, who plays how, and how often. */
import { useId, useState } from "preact/hooks";
import { Icon } from "../shared/icons";
import type { Outline } from "./api";

export interface Side {
  side: string;
  /** With neither a strategy nor a goal, the side plays at random. */
  strategy: string | null;
  goal: string | null;
  playouts: number;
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

function SideRow({ side, outline, goal, onChange }: SideProps) {
  const list = useId();
  const named = new Set([...outline.strategies, ...(side.strategy ? [side.strategy] : [])]);
  const change = (part: Partial<Side>) => onChange({ ...side, ...part });
  return (
    <div class="row side">
      <label class="field">
        Stage, or a pattern for a side's turn
        <input
          class="pattern"
          required
          list={list}
          value={side.side}
          onInput={(event) => change({ side: event.currentTarget.value })}
        />
        <datalist id={list}>
          {outline.stages.map((stage) => (
            <option key={stage} value={stage} />
          ))}
        </datalist>
      </label>
      <label class="field">
        Strategy
        <select
          value={side.goal === null ? (side.strategy ?? "(random)") : "(search)"}
          onChange={({ currentTarget: { value } }) =>
            change({
              strategy: named.has(value) ? value : null,
              goal: value === "(search)" ? goal : null,
            })
          }
        >
          <option value="(random)">At random</option>
          {[...named].map((name) => (
            <option key={name}>{name}</option>
          ))}
          <option value="(search)">Tree search</option>
        </select>
      </label>
      {side.goal !== null && (
        <>
          <label class="field">
            Goal
            <input
              class="pattern"
              required
              value={side.goal}
              onInput={(event) => change({ goal: event.currentTarget.value })}
            />
          </label>
          <Amount
            label="Playouts"
            range={[1, 10_000]}
            value={side.playouts}
            onChange={(playouts) => change({ playouts: playouts ?? 1 })}
          />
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
  const { sides } = experiment;
  const outcomes = outcomesOf(experiment, outline);
  const stage = outline.interactive[0] ?? outline.stages[0] ?? "";
  const fresh = { side: stage, strategy: outline.strategies[0] ?? null, goal: null, playouts: 20 };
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
      {sides.map((side, index) => (
        <SideRow
          key={`${index} of ${sides.length}`}
          side={side}
          outline={outline}
          goal={outcomes[0] ?? ""}
          onChange={(next) => change({ sides: sides.toSpliced(index, 1, ...(next ? [next] : [])) })}
        />
      ))}
      <p class="row">
        <button type="button" onClick={() => change({ sides: [...sides, fresh] })}>
          <Icon name="plus" />
          Add a strategy
        </button>
        <span class="muted">All {sides.length > 0 && "other "}moves are made at random.</span>
      </p>
    </>
  );
}
