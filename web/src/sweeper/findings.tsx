/** What the analyser found: in all, and of one cell. */

import { anyone, saveFile } from "../shared/api";
import type { Loaded } from "../shared/hooks";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { Await, Failure, plural, Tabs } from "../shared/widgets";
import { type Report, type Verdict, verdictWords } from "./analysis";
import { useAttempt } from "./attempt";
import { Shape } from "./glyphs";
import { ProveButton } from "./proof";
import { Chain, ClueList, type Place } from "./steps";
import { TierMark } from "./tile";
import { type Cell, nameOf, percent, type Step, TIERS } from "./types";

export type Why = Schemas["CellReasons"];

/** What is drawn of a cell's reasons. */
export interface Shown extends Place {
  solution?: number;
}

/** The step to show first: the last of the highest tier, which is the one that a reader missed. */
export function hardest(steps: Step[]): number {
  const ranks = steps.map((step) => Object.keys(TIERS).indexOf(step.tier));
  return ranks.lastIndexOf(Math.max(...ranks));
}

function CertificateButton({ text, cell }: { text: string; cell?: Cell }) {
  const { run, busy, error } = useAttempt([text, cell]);
  async function download() {
    const body = { text, cell };
    saveFile("certificate.json", await anyone.file("post", "/api/sweeper/certificates", { body }));
  }
  return (
    <>
      <button type="button" disabled={busy} onClick={() => run(download)}>
        <Icon name="download" /> Certificate
      </button>
      <Failure error={error} />
    </>
  );
}

interface SummaryProps {
  text: string;
  report: Report;
  tier: string | null;
  onTier: (tier: string | null) => void;
}

export function Summary({ text, report, tier, onTier }: SummaryProps) {
  if (report.contradictory) {
    return (
      <section class="card stack lost">
        <h2>No solution</h2>
        <p>These clues cannot all hold. Without any one of them, the others can.</p>
        <ClueList clues={report.clash} />
        <CertificateButton text={text} />
      </section>
    );
  }
  const forced = report.cells.filter((cell) => cell.left.length === 1);
  const narrowed = report.cells.filter((cell) => cell.tiers.length).length - forced.length;
  return (
    <section class="card stack">
      <h2>
        {forced.length} of {plural(report.cells.length, "covered tile")} forced
      </h2>
      {report.limits.map((limit) => (
        <p class="notice" key={limit}>
          {limit}
        </p>
      ))}
      <fieldset class="tier-list" aria-label="Show only the tiles that need a tier">
        {Object.entries(TIERS).map(([name, meaning]) => {
          const count = forced.filter((cell) => cell.tiers.includes(name)).length;
          return (
            <button
              type="button"
              key={name}
              disabled={!count && name !== tier}
              aria-pressed={name === tier}
              onClick={() => onTier(name === tier ? null : name)}
            >
              <TierMark tier={name} />
              <span>
                {name} <small>{meaning}</small>
              </span>
              <b>{count}</b>
            </button>
          );
        })}
      </fieldset>
      <p class="muted small">
        A tile counts under the lowest tiers that settle it.{" "}
        {narrowed > 0 && `Colours are ruled out of ${narrowed} more. `}
        Choose any covered tile to see why it is forced, or why not.
      </p>
      {forced.length + narrowed > 0 && <CertificateButton text={text} />}
    </section>
  );
}

interface CellProps {
  text: string;
  report: Report;
  verdict: Verdict;
  why: Loaded<Why | null>;
  shown: Shown;
  onShow: (shown: Shown) => void;
  onClose: () => void;
}

export function CellCard({ text, report, verdict, why, shown, onShow, onClose }: CellProps) {
  const { at, left, odds } = verdict;
  const settled = left.length === 1;
  return (
    <section class="card stack hint" aria-label="The chosen tile">
      <div class="row spread dialog-title">
        <h2>
          {nameOf(at)} {settled ? "is" : "may be"} {verdictWords(verdict)}
        </h2>
        <button type="button" class="quiet" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
      </div>
      {!settled &&
        Object.entries(odds).map(([colour, { value, exact }]) => (
          <p class={`odds ${colour}`} key={colour}>
            <Shape of={colour} /> {colour}{" "}
            <span class="bar" style={{ "--share": `${100 * value}%` }} />
            <b>{percent(value)}</b> <span class="muted small">{exact}</span>
          </p>
        ))}
      <Await of={why}>
        {(found) => {
          const { steps = [], solutions = [] } = found ?? {};
          const place = { ...shown, step: shown.step ?? hardest(steps) };
          return (
            <>
              {shown.solution === undefined && (
                <Chain steps={steps} classic={report.view.classic} place={place} onPlace={onShow} />
              )}
              {solutions.length > 0 && (
                <>
                  <p>It is not forced. Show a board that fits every clue, with this tile:</p>
                  <Tabs
                    label="Solution to show"
                    options={solutions.map((rows, n) => [`${n}`, `${rows[at[0]]?.[at[1]]}`])}
                    value={`${shown.solution}`}
                    onChange={(n) => onShow(n === `${shown.solution}` ? {} : { solution: +n })}
                  />
                </>
              )}
            </>
          );
        }}
      </Await>
      {settled ? (
        <ProveButton text={text} cell={at} />
      ) : (
        <CertificateButton text={text} cell={at} />
      )}
    </section>
  );
}
