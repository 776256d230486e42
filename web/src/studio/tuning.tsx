/** One question for each of several starting values, as a chart, and the value that fits best. */
import { useState } from "preact/hooks";
import { Chart, SERIES } from "../shared/chart";
import { submitting } from "../shared/forms";
import type { Schemas } from "../shared/schema";
import { Scroll, Tabs } from "../shared/widgets";
import type { Outline, Program } from "./api";
import { Amount, type Side, Sides } from "./experiment";
import { Goal, Pattern, Progress } from "./fields";
import { useJob } from "./hooks";
import { Cautions, figure, percent, Trouble } from "./words";

const METHODS = [
  ["simulated", "Simulated"],
  ["exact", "Random play, exactly"],
  ["best", "Best play"],
] as const;

interface Form {
  /** Null until the designer types, so that they follow the program. */
  sweep: string | null;
  goal: string | null;
  method: (typeof METHODS)[number][0];
  player: string;
  percent: number;
  runs: number;
  sides: Side[];
}

const FIRST_FORM: Form = {
  sweep: null,
  goal: null,
  method: "simulated",
  player: "",
  percent: 50,
  runs: 300,
  sides: [],
};

interface Swept {
  program: Program;
  /** What was measured, and how, in words. */
  title: string;
  sweep: string;
  /** Whether the figures are chances, and not the game's value. */
  isChance: boolean;
  found: Schemas["Tuned"];
}

export function Tuning({ program, outline }: { program: Program; outline: Outline }) {
  const [form, setForm] = useState(FIRST_FORM);
  const [last, setLast] = useState<Swept>();
  const job = useJob();
  const change = (part: Partial<Form>) => setForm({ ...form, ...part });
  const { method, sides } = form;
  const best = method === "best";
  const sweep = form.sweep ?? outline.sweeps[0] ?? "";
  const goal = form.goal ?? outline.outcomes[0] ?? "";
  const player = outline.players.includes(form.player) ? form.player : outline.players[0];
  const isChance = goal.trim() !== "";

  async function run() {
    const runs = method === "simulated" ? form.runs : null;
    const aim = isChance ? { goal, rate: form.percent / 100 } : {};
    const body = { ...program, ...aim, sweep, best, runs, sides, player: best ? player : null };
    const found = await job.run("/api/studio/tune", { body });
    const how = {
      simulated: `in ${form.runs.toLocaleString("en")} plays for each`,
      exact: "computed exactly",
      best: `under best play for ${player}`,
    }[method];
    const title = `${isChance ? `The chance of ${goal}` : "The game's value"}, ${how}`;
    if (found) setLast({ program, title, sweep, isChance, found });
  }

  return (
    <div class="sheet">
      <form class="stack card" onSubmit={submitting(run)}>
        <fieldset class="stack" disabled={job.busy}>
          <div class="row">
            <Pattern
              label="Sweep a starting fact"
              offered={outline.sweeps.length ? outline.sweeps : ["N in 1..5: coin"]}
              value={sweep}
              onChange={(sweep) => change({ sweep })}
            />
            <Goal
              label="Count the plays that end with"
              outline={outline}
              otherwise={best && outline.has_payoffs ? "empty, for the game's value" : undefined}
              value={goal}
              onChange={(goal) => change({ goal })}
            />
          </div>
          <Tabs
            label="How to measure"
            options={METHODS}
            value={method}
            onChange={(method) => change({ method })}
          />
          <Sides
            sides={sides}
            outline={outline}
            goal={goal}
            otherwise={best ? "the best ones" : "made at random"}
            onChange={(sides) => change({ sides })}
          />
          <div class="row last">
            {isChance && (
              <Amount
                label="Wanted, in %"
                range={[0, 100]}
                value={form.percent}
                onChange={(percent) => change({ percent: percent ?? 50 })}
              />
            )}
            {method === "simulated" && (
              <Amount
                label="Plays for each"
                range={[1, 10_000_000]}
                value={form.runs}
                onChange={(runs) => change({ runs: runs ?? 1 })}
              />
            )}
            {best && outline.players.length > 1 && (
              <label class="field amount">
                For
                <select value={player} onChange={(e) => change({ player: e.currentTarget.value })}>
                  {outline.players.map((name) => (
                    <option key={name}>{name}</option>
                  ))}
                </select>
              </label>
            )}
            <button type="submit" class="primary">
              Sweep
            </button>
          </div>
        </fieldset>
        <Progress job={job} noun="value" />
        <Trouble error={job.error} />
      </form>
      {last && last.program !== program && (
        <p class="notice">The rules or the trace have changed since this sweep.</p>
      )}
      {last && <Curve swept={last} />}
    </div>
  );
}

function Curve({ swept }: { swept: Swept }) {
  const { title, sweep, isChance, found } = swept;
  const show = isChance ? percent : figure;
  const [line, mark] = SERIES;
  const rows = found.sweep.map(({ start, rate, interval }) => {
    const [low, high] = interval ?? [rate, rate];
    return { start, rate, low, high };
  });
  const isNumeric = rows.every(({ start }) => /^-?\d+$/.test(start));
  const x = ({ start }: { start: string }) => (isNumeric ? Number(start) : start);
  const whole = (value: number) => (Number.isInteger(value) ? String(value) : "");
  const nearest = rows.filter(({ start }) => start === found.nearest);
  return (
    <section class="stack card" aria-label="The sweep">
      <h2>{title}</h2>
      <Cautions of={found.warnings} />
      <p role="status">
        <b>{found.nearest}</b> comes nearest to {show(found.wanted)}, with {show(found.rate)}.
        {!found.bracketed && " Every value lies on one side of that, so try a wider sweep."}
      </p>
      <Chart
        label="The figure for each starting value. The table below has them all."
        data={swept}
        plot={(Plot) => ({
          marginLeft: 48,
          marginBottom: 40,
          x: isNumeric
            ? { label: sweep, inset: 12, tickFormat: whole, ticks: Math.min(rows.length, 8) }
            : { label: sweep, type: "point", domain: rows.map(x) },
          y: { label: null, grid: true, nice: true, zero: true, ticks: 5, tickFormat: show },
          marks: [
            Plot.ruleY([found.wanted], { stroke: mark, strokeDasharray: "5 4" }),
            Plot.ruleX(rows, { x, y1: "low", y2: "high", stroke: line, strokeOpacity: 0.5 }),
            isNumeric ? Plot.line(rows, { x, y: "rate", stroke: line, strokeWidth: 2 }) : null,
            Plot.dot(rows, { x, y: "rate", r: 3.5, fill: line }),
            Plot.dot(nearest, { x, y: "rate", r: 8, stroke: mark, strokeWidth: 2.5 }),
          ],
        })}
      />
      <Scroll label="The figure for each value">
        <table>
          <thead>
            <tr>
              <th>Starting value</th>
              <th class="number">{isChance ? "Chance" : "Value"}</th>
              {found.seed !== null && <th class="number">95% interval</th>}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ start, rate, low, high }) => (
              <tr key={start}>
                <th scope="row">
                  {start} {start === found.nearest && <span class="badge good">nearest</span>}
                </th>
                <td class="number">{show(rate)}</td>
                {found.seed !== null && (
                  <td class="number">
                    {show(low)} to {show(high)}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroll>
    </section>
  );
}
