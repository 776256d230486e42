/** A step of reasoning in print: its sentence, what it relies on, and its two readings. */
import { Icon } from "../shared/icons";
import { plural } from "../shared/widgets";
import { inkOf } from "./overlay";
import { type Clue, type Colours, capital, nameOf, type Step, TIERS } from "./types";

const MOST_NAMED = 12;

/** What is drawn of a chain of steps. Without a `line`, the step is drawn whole. */
export interface Place {
  step?: number;
  line?: number;
}

export function ClueList({ clues }: { clues: Clue[] }) {
  return (
    <ul class="clue-list">
      {clues.map((clue, index) => (
        <li key={index} style={{ "--ring": inkOf(index) }}>
          {capital(clue.text)}
        </li>
      ))}
    </ul>
  );
}

function exclusionWords([row, column, colours]: Colours[number]): string {
  const opposite = { safe: "a mine", mine: "safe" }[colours.join()];
  return `${nameOf([row, column])} is ${opposite ?? `not ${colours.join(" or ")}`}`;
}

export function Exclusions({ of: exclusions }: { of: Colours }) {
  if (!exclusions.length) return null;
  const many = `what is marked on ${exclusions.length} tiles`;
  return (
    <p class="exclusions small">
      From earlier:{" "}
      {exclusions.length > MOST_NAMED ? many : exclusions.map(exclusionWords).join("; ")}.
    </p>
  );
}

interface Props {
  step: Step;
  classic: boolean;
  line: number | undefined;
  onLine: (line: number | undefined) => void;
}

export function Reasoning({ step, classic, line, onLine }: Props) {
  const key = classic
    ? "A letter is 1 for a mine and 0 for a safe tile."
    : "red(A+B)=1 says that exactly one of A and B is red.";
  return (
    <>
      <p class="reasoning">{step.text}</p>
      <Exclusions of={step.exclusions} />
      {(step.words.length > 0 || step.sum) && (
        <div class="readings">
          {step.words.length > 0 && <InWords {...{ step, line, onLine }} />}
          {step.sum && <AsSum sum={step.sum} />}
        </div>
      )}
      <p class="muted small">
        <a class="badge" href={`#/learn/${step.tier}`} title="Open this tier's lesson">
          {step.tier}
        </a>{" "}
        {TIERS[step.tier]}. {step.text.includes("=") && key}
      </p>
    </>
  );
}

function InWords({ step: { words, cases }, line, onLine }: Omit<Props, "classic">) {
  // Past either end is the whole step again.
  const turn = (by: number) => {
    const next = line === undefined ? (by > 0 ? 0 : words.length - 1) : line + by;
    onLine(words[next] ? next : undefined);
  };
  return (
    <section aria-label="In words">
      <div class="row reading-title">
        <h3>In words {cases > 1 && <small>{plural(cases, "case")}</small>}</h3>
        <button type="button" aria-label="Previous line" onClick={() => turn(-1)}>
          <Icon name="back" />
        </button>
        <button type="button" aria-label="Next line" onClick={() => turn(1)}>
          <Icon name="next" />
        </button>
      </div>
      <ol class="argument">
        {words.map(({ depth, kind, text, clues }, index) => (
          <li key={index} style={{ "--depth": depth }}>
            <button
              type="button"
              class={kind}
              style={clues[0] === undefined ? undefined : { "--ring": inkOf(clues[0]) }}
              title="Show this line on the board"
              aria-pressed={index === line}
              onClick={() => onLine(index === line ? undefined : index)}
            >
              {text}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

function AsSum({ sum }: { sum: NonNullable<Step["sum"]> }) {
  return (
    <section aria-label="As a sum of clues">
      <div class="row reading-title">
        <h3>As a sum of clues</h3>
      </div>
      <ul class="sum">
        {sum.addends.map(({ clue, times, text }, index) => (
          <li key={index} style={{ "--ring": inkOf(clue) }}>
            <b>{`${times < 0 ? "−" : "+"}${Math.abs(times)} ×`}</b> <span>{text}</span>
          </li>
        ))}
        <li class="total">
          <b>Sum</b> <span>{sum.total}</span>
        </li>
      </ul>
      <p>{sum.reason}</p>
    </section>
  );
}

interface ChainProps {
  steps: Step[];
  classic: boolean;
  place: Place & { step: number };
  onPlace: (place: Place) => void;
}

/** Several steps that lead to one conclusion, one at a time. */
export function Chain({ steps, classic, place: { step: number, line }, onPlace }: ChainProps) {
  const step = steps[number];
  if (!step) return null;
  const onLine = (line?: number) => onPlace({ step: number, line });
  const turn = (by: number) => onPlace({ step: number + by });
  return (
    <>
      <Reasoning {...{ step, classic, line, onLine }} />
      {steps.length > 1 && (
        <div class="row spread">
          <button type="button" disabled={number === 0} onClick={() => turn(-1)}>
            Back
          </button>
          Step {number + 1} of {steps.length}
          <button type="button" disabled={!steps[number + 1]} onClick={() => turn(1)}>
            Next
          </button>
        </div>
      )}
    </>
  );
}
