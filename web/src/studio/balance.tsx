/** Runs a balance report, and the same experiment on the rules as they were before the last edit. */
import { useState } from "preact/hooks";
import { submitting } from "../shared/forms";
import type { Outline, Program } from "./api";
import { keyOf } from "./drafts";
import {
  Amount,
  Choices,
  describe,
  type Experiment,
  FIRST_EXPERIMENT,
  outcomesOf,
} from "./experiment";
import { useJob, useShared } from "./hooks";
import type { Line } from "./plays";
import { Report, type Result } from "./report";
import { Cautions, Trouble } from "./words";

interface Run {
  program: Program;
  experiment: Experiment;
  result: Result;
}

interface Kept {
  experiment: Experiment;
  now: Run | null;
  /** The last run of rules that differ from those of `now`. */
  before: Run | null;
}

interface Props {
  draft: string;
  program: Program;
  outline: Outline;
  onReplay: (line: Line, program: Program) => void;
}

const alike = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

const areComparable = (a: Run, b: Run) =>
  a.program.trace === b.program.trace && alike(a.experiment, b.experiment);

export function Balance({ draft, program, outline, onReplay }: Props) {
  const first: Kept = { experiment: FIRST_EXPERIMENT, now: null, before: null };
  const [kept, keep] = useShared(keyOf(draft, "balance"), first);
  const [earlier, setEarlier] = useState(false);
  const job = useJob();
  const { experiment, now, before } = kept;
  const change = (part: Partial<Experiment>) =>
    keep({ ...kept, experiment: { ...experiment, ...part } });

  async function run() {
    const settled = { ...experiment, outcomes: outcomesOf(experiment, outline) };
    async function measure(program: Program): Promise<Run | undefined> {
      const result = await job.run("/api/studio/balance", { body: { ...program, ...settled } });
      return result && { program, experiment: settled, result };
    }
    setEarlier(false);
    const latest = await measure(program);
    if (!latest) return;
    const old = now && now.program.source !== program.source ? now : before;
    keep({ experiment, now: latest, before: old });
    // Only the rules may differ between the two, so another experiment or trace is run on both.
    if (!old || areComparable(old, latest)) return;
    setEarlier(true);
    const again = await measure({ ...old.program, trace: program.trace });
    if (again) keep({ experiment, now: latest, before: again });
  }

  const comparable = now && before && areComparable(now, before);
  const earlierWarnings = (comparable && before.result.warnings) || [];
  return (
    <div class="sheet">
      <form class="stack card" onSubmit={submitting(() => run())}>
        <fieldset class="stack" disabled={job.busy}>
          <Choices experiment={experiment} outline={outline} onChange={change} />
          <div class="row last">
            <Amount
              label="Plays"
              range={[1, 10_000_000]}
              value={experiment.runs}
              onChange={(runs) => change({ runs: runs ?? 1 })}
            />
            <Amount
              label="Most steps"
              range={[0, 100_000_000]}
              otherwise="default"
              value={experiment.steps}
              onChange={(steps) => change({ steps })}
            />
            <Amount
              label="Seed"
              range={[0, 999_999_999]}
              value={experiment.seed}
              onChange={(seed) => change({ seed: seed ?? 0 })}
            />
            <button type="submit" class="primary">
              Run
            </button>
          </div>
        </fieldset>
        {job.done !== null && (
          <div class="row running">
            <progress aria-label="Plays made" max={experiment.runs} value={job.done} />
            <span>
              {job.done.toLocaleString("en")} of {experiment.runs.toLocaleString("en")}
              {earlier && ", on the earlier rules"}
            </span>
            <button type="button" onClick={job.cancel}>
              Cancel
            </button>
          </div>
        )}
        {earlier && job.error && <p>The earlier rules cannot be compared in this experiment:</p>}
        <Trouble error={job.error} />
      </form>
      {now && now.program.source !== program.source && !job.busy && (
        <p class="notice">The rules have changed since this report. Run again to compare.</p>
      )}
      {now && now.program.trace !== program.trace && !job.busy && (
        <p class="notice">This report is of another trace than the one that is chosen now.</p>
      )}
      {now && (
        <>
          <p class="muted run-with">
            {now.program.name}, from trace {now.program.trace}: {describe(now.experiment)}.
            {comparable && " The earlier rules were run in the same way."}
          </p>
          <Cautions of={now.result.warnings ?? []} />
          <Cautions of={earlierWarnings.map((warning) => `before the edit, ${warning}`)} />
          <Report
            now={now.result}
            before={comparable ? before.result : null}
            onReplay={(line) => onReplay(line, now.program)}
          />
        </>
      )}
    </div>
  );
}
