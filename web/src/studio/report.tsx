/** A balance report: outcomes with their intervals, lengths, rules, and facts over time. */

import { useMemo } from "preact/hooks";
import { Chart, SERIES } from "../shared/chart";
import type { Schemas } from "../shared/schema";
import { Figures, plural, Scroll } from "../shared/widgets";
import type { Line } from "./plays";
import { percent } from "./words";

export type Result = Schemas["Balance"];

interface Pair {
  now: Result;
  before: Result | null;
}

const [NOW, , , , BEFORE] = SERIES;

const whole = (steps: number) => (Number.isInteger(steps) ? steps.toLocaleString("en") : "");

function shareOf(result: Result, pattern: string) {
  const [low, high] = result.intervals[pattern] ?? [0, 1];
  return { pattern, share: (result.counts[pattern] ?? 0) / result.runs, low, high };
}

type Share = ReturnType<typeof shareOf>;

/** Newcombe's 95% interval for the difference of two shares, from their Wilson intervals. */
function Change({ now, before, doubtful }: { now: Share; before: Share; doubtful: boolean }) {
  const change = now.share - before.share;
  const low = change - Math.hypot(now.share - now.low, before.high - before.share);
  const high = change + Math.hypot(now.high - now.share, before.share - before.low);
  const points = (value: number) => `${value < 0 ? "−" : "+"}${Math.abs(100 * value).toFixed(1)}`;
  let verdict = "within noise";
  if (doubtful) verdict = "see the warning";
  else if (low > 0) verdict = "up";
  else if (high < 0) verdict = "down";
  return (
    <>
      {points(change)}{" "}
      <span class={`badge${verdict === "within noise" ? "" : " warn"}`}>{verdict}</span>
      <small>
        {points(low)} to {points(high)}
      </small>
    </>
  );
}

function Estimate({ share, low, high }: Share) {
  return (
    <>
      {percent(share)}
      <small>
        {percent(low)} to {percent(high)}
      </small>
    </>
  );
}

function Outcomes({ pair }: { pair: Pair }) {
  const { now, before } = pair;
  const patterns = Object.keys(now.counts);
  const longest = Math.max(...patterns.map((pattern) => pattern.length));
  return (
    <section class="stack card">
      <h2>Outcomes, with 95% intervals</h2>
      <Chart
        label="The share of each outcome. The table below has the figures."
        data={pair}
        plot={(Plot, width) => {
          const marks = (result: Result, stroke: string, fill: string, dy: number) => {
            const rows = patterns.map((pattern) => shareOf(result, pattern));
            return [
              Plot.ruleY(rows, { y: "pattern", x1: "low", x2: "high", stroke, strokeWidth: 3, dy }),
              Plot.dot(rows, { y: "pattern", x: "share", r: 4, stroke, fill, dy }),
            ];
          };
          const marginLeft = Math.min(width / 3, 16 + 7 * longest);
          const ticks = Math.min(6, (width - marginLeft) / 70);
          return {
            height: 40 + 38 * patterns.length,
            marginLeft,
            x: { zero: true, nice: true, grid: true, label: null, ticks, tickFormat: percent },
            y: { type: "band", domain: patterns, label: null, grid: true },
            marks: [
              Plot.axisY({ lineWidth: marginLeft / 12 - 1, textOverflow: "ellipsis", tickSize: 0 }),
              ...(before ? marks(before, BEFORE, "#fff", 7) : []),
              ...marks(now, NOW, NOW, before ? -7 : 0),
            ],
          };
        }}
      />
      <Scroll label="Outcomes">
        <table>
          <thead>
            <tr>
              <th>Outcome</th>
              <th>{before ? "● Now" : "Share of plays"}</th>
              {before && <th>○ Before the edit</th>}
              {before && <th>Change, in points</th>}
            </tr>
          </thead>
          <tbody>
            {patterns.map((pattern) => (
              <tr key={pattern}>
                <th scope="row">
                  <code>{pattern}</code>
                </th>
                <td>
                  <Estimate {...shareOf(now, pattern)} />
                </td>
                {before && (
                  <>
                    <td>
                      <Estimate {...shareOf(before, pattern)} />
                    </td>
                    <td>
                      <Change
                        now={shareOf(now, pattern)}
                        before={shareOf(before, pattern)}
                        doubtful={Boolean(now.warnings?.length || before.warnings?.length)}
                      />
                    </td>
                  </>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroll>
    </section>
  );
}

function Lengths({ pair }: { pair: Pair }) {
  // The two runs may have bars of different widths, so heights are shares for each step.
  const bars = ({ lengths, runs }: Result) =>
    lengths.map((bar) => ({ ...bar, share: bar.runs / runs / (bar.high - bar.low) }));
  const shape = { x1: "low", x2: "high", y: "share" };
  return (
    <section class="stack card">
      <h2>Length of a play</h2>
      <Chart
        label={`Plays by their number of steps. The median is ${pair.now.length.median}.`}
        data={pair}
        plot={(Plot) => ({
          height: 180,
          marginLeft: 48,
          marginBottom: 36,
          x: { label: "steps", tickFormat: whole },
          y: { label: "plays of each length", ticks: 4, grid: true, tickFormat: percent },
          marks: [
            Plot.rectY(bars(pair.now), { ...shape, fill: NOW, fillOpacity: 0.7 }),
            pair.before && Plot.rectY(bars(pair.before), { ...shape, stroke: BEFORE }),
          ],
        })}
      />
      {pair.before && <p class="muted">Outlines are before the edit.</p>}
    </section>
  );
}

function Series({ pair, pattern }: { pair: Pair; pattern: string }) {
  const [now, before] = [pair.now, pair.before].map((result) => result?.series?.[pattern] ?? []);
  return (
    <section class="stack card">
      <h2>
        <code>{pattern}</code> over time
      </h2>
      <Chart
        label={`The mean goes from ${now?.[0]?.[1]} to ${now?.at(-1)?.[1]}.`}
        data={pair}
        plot={(Plot) => ({
          height: 180,
          marginBottom: 36,
          x: { label: "step", tickFormat: whole },
          y: { label: "mean", zero: true, grid: true, ticks: 4 },
          marks: [
            Plot.line(before, { stroke: BEFORE, strokeDasharray: "4 3" }),
            Plot.line(now, { stroke: NOW, strokeWidth: 2 }),
          ],
        })}
      />
      {pair.before && <p class="muted">The dashed line is before the edit.</p>}
    </section>
  );
}

function Rules({ now, before }: Pair) {
  const often = ({ rules, runs }: Result, rule: string) =>
    Object.hasOwn(rules, rule) ? ((rules[rule]?.firings ?? 0) / runs).toFixed(2) : "–";
  return (
    <section class="stack card">
      <h2>Rules</h2>
      <Scroll label="Rules">
        <table>
          <thead>
            <tr>
              <th>Rule</th>
              <th class="number">In plays</th>
              <th class="number">Times a play</th>
              {before && <th class="number">Before</th>}
            </tr>
          </thead>
          <tbody>
            {Object.entries(now.rules).map(([rule, { runs }]) => (
              <tr key={rule}>
                <th scope="row">
                  <code>{rule}</code> {!runs && <span class="badge warn">never fired</span>}
                </th>
                <td class="number">{percent(runs / now.runs)}</td>
                <td class="number">{often(now, rule)}</td>
                {before && <td class="number">{often(before, rule)}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroll>
    </section>
  );
}

export function Report({ now, before, onReplay }: Pair & { onReplay: (line: Line) => void }) {
  const pair = useMemo(() => ({ now, before }), [now, before]);
  const { violated, moves = [] } = now;
  const mean = ({ length }: Result) =>
    length.mean.toLocaleString("en", { maximumFractionDigits: 1 });
  return (
    <>
      <Figures
        items={[
          ["plays", now.runs.toLocaleString("en")],
          [`steps on average${before ? `, from ${mean(before)}` : ""}`, mean(now)],
          ["hit the step limit", percent((now.endings.limit ?? 0) / now.runs)],
        ]}
      />
      {violated && (
        <p class="failure row spread">
          <span>
            {plural(now.endings.violated ?? 0, "play")} broke an invariant, the first{" "}
            <code>{violated}</code>.
          </span>
          <button
            type="button"
            onClick={() => onReplay({ name: `Breaks ${violated}`, never: [], moves })}
          >
            Replay it
          </button>
        </p>
      )}
      {now.sensors.length > 0 && (
        <p class="notice">In these plays nothing answers the sensor {now.sensors.join(", ")}.</p>
      )}
      {now.unrestricted && (
        <p class="notice">
          At {plural(now.unrestricted, "turn")} a strategy allowed no move, so any move was made.
        </p>
      )}
      {Object.keys(now.counts).length > 0 && <Outcomes pair={pair} />}
      {Object.keys(now.series ?? {}).map((pattern) => (
        <Series key={pattern} pair={pair} pattern={pattern} />
      ))}
      <Lengths pair={pair} />
      <Rules now={now} before={before} />
    </>
  );
}
