/** What was played, and how people's proofs compare with the machine's. */

import type * as Plot from "@observablehq/plot";
import { useState } from "preact/hooks";
import { WORLDS } from "../catabot/worlds";
import { Chart, SERIES } from "../shared/chart";
import { useLoad } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { Await, Figures, plural, Tabs } from "../shared/widgets";
import { type Column, Download, Section, Table } from "./parts";
import { staff, WATCH } from "./staff";

type Row = Schemas["ReportLevel"];

type Summary = Schemas["Report"];

type Series = [name: string, value: (row: Row) => number | null][];

const LENGTHS: Series = [
  ["Players’ best", (row) => row.human_best],
  ["Machine", (row) => row.machine],
  ["Players’ mean", (row) => row.human_mean],
];
const COUNTS: Series = [
  ["Plays", (row) => row.plays],
  ["Players", (row) => row.players],
  ["Finishers", (row) => row.finishers],
];
const SYMBOLS = ["square", "circle", "triangle"];
const TICK_ROOM = 34;
const DAY = 86_400_000;

function groupOf({ source, kind, problem }: Row): string {
  if (source === "campaign") return WORLDS[kind].name;
  return source === "daily" ? "Daily" : source === "crowd" ? `Crowd: ${problem}` : "Contest";
}

function labelOf(row: Row): string {
  return row.source === "daily" || row.number === null ? row.name : `${row.number}`;
}

function wholeTicks(values: number[]) {
  const most = values.reduce((high, value) => Math.max(high, value), 1);
  return {
    grid: true,
    domain: [0, most * 1.08],
    ticks: Math.min(5, Math.ceil(most)),
    tickFormat: "d",
  };
}

/** Three measures of each level, side by side, each with a mark of its own shape. */
function ByLevel({ rows, series, unit }: { rows: Row[]; series: Series; unit: string }) {
  const names = series.map(([name]) => name);
  const labels = rows.map(labelOf);
  const points = series.map(([name, value]) =>
    rows.flatMap((row) =>
      value(row) === null ? [] : { level: labelOf(row), name, value: value(row) ?? 0 },
    ),
  );
  function plot(library: typeof Plot, most: number): Plot.PlotOptions {
    const width = Math.min(most, 200 + 90 * rows.length);
    const room = (width - 60) / rows.length;
    const every = Math.ceil(Math.max(TICK_ROOM, 8 * (labels[0]?.length ?? 0)) / room);
    const radius = Math.max(2, Math.min(6, room / 6));
    return {
      width,
      height: 230,
      x: {
        type: "point",
        domain: labels,
        label: "Level",
        ticks: labels.filter((_, index) => index % every === 0),
      },
      y: { ...wholeTicks(points.flat().map((point) => point.value)), label: unit },
      marginBottom: 40,
      color: { domain: names, range: SERIES },
      symbol: { domain: names, range: SYMBOLS, legend: true },
      marks: [
        library.ruleY([0]),
        points.map((data, index) => {
          const common = { x: "level", y: "value", dx: (index - 1) * Math.min(16, room / 4) };
          return [
            library.ruleX(data, {
              ...common,
              stroke: "name",
              strokeOpacity: 0.3,
              strokeWidth: radius * 1.4,
            }),
            library.dot(data, {
              ...common,
              r: radius,
              fill: "name",
              symbol: "name",
              title: (point) => `${point.name}: ${point.value}`,
            }),
          ];
        }),
      ],
    };
  }
  const label = `${names.join(", ")} for each level. The table below has the numbers.`;
  return <Chart label={label} data={JSON.stringify(points)} plot={plot} />;
}

function ByDay({ days }: { days: Summary["days"] }) {
  const plot = (library: typeof Plot, width: number): Plot.PlotOptions => {
    const last = Date.parse(days.at(-1)?.date ?? "");
    const first = Math.min(last - 6 * DAY, Date.parse(days[0]?.date ?? ""));
    const dates = Array.from({ length: (last - first) / DAY + 1 }, (_, day) =>
      new Date(first + day * DAY).toISOString().slice(0, 10),
    );
    const every = Math.ceil((dates.length * 90) / width);
    return {
      height: 170,
      x: {
        type: "band",
        domain: dates,
        label: null,
        ticks: dates.filter((_, day) => day % every === 0),
      },
      y: { ...wholeTicks(days.map((day) => day.plays)), label: "Plays" },
      marks: [library.barY(days, { x: "date", y: "plays", fill: SERIES[0] }), library.ruleY([0])],
    };
  };
  const label = `Plays by day: ${days.map(({ date, plays }) => `${date}, ${plays}`).join("; ")}`;
  return <Chart label={label} data={JSON.stringify(days)} plot={plot} />;
}

const COLUMNS: Column<Row>[] = [
  ["Level", labelOf],
  ...[...COUNTS, ...LENGTHS].map(([name, value]): Column<Row> => [name, value, "number"]),
  ["Best without hints", (row) => row.unaided_best, "number"],
];

/** A contest mixes the games' levels with those of its own problems. */
const ORIGIN: Column<Row> = ["From", (row) => row.problem ?? WORLDS[row.kind].name];

function comparison(rows: Row[]): string {
  const gaps = rows.flatMap(({ machine, human_best: best }) =>
    machine === null || best === null ? [] : Math.sign(best - machine),
  );
  const count = (sign: number) => gaps.filter((gap) => gap === sign).length;
  if (!gaps.length) return "There is no level with both a player’s proof and the machine’s yet.";
  return `Of ${plural(gaps.length, "level")} won, the players’ best proof is shorter than the machine’s in ${count(-1)}, as long in ${count(0)}, and longer in ${count(1)}.`;
}

function Levels({ levels, contest }: { levels: Row[]; contest: boolean }) {
  const groups = contest ? [] : [...new Set(levels.map(groupOf))];
  const [chosen, setChosen] = useState<string>();
  const group = chosen ?? groups[0];
  const rows = levels.filter((row) => contest || groupOf(row) === group);
  return (
    <>
      {group && (
        <Tabs
          label="Levels to show"
          options={groups.map((name) => [name, name])}
          value={group}
          onChange={setChosen}
        />
      )}
      <h3>Length of proof: players against the machine</h3>
      <p class="muted">{comparison(rows)}</p>
      <ByLevel rows={rows} series={LENGTHS} unit="Steps" />
      <h3>Who tried, and who finished</h3>
      <ByLevel rows={rows} series={COUNTS} unit="Count" />
      <Table
        label="The report by level"
        columns={contest ? COLUMNS.toSpliced(1, 0, ORIGIN) : COLUMNS}
        rows={rows}
      />
    </>
  );
}

export function Report({ contest }: { contest?: number }) {
  const route = contest ? "/api/contests/{id}/report" : "/api/report";
  const path = contest ? { id: contest } : undefined;
  const fetchFile = (part: "" | "/plays", format: "csv" | "json") => () =>
    staff.file("get", `${route}${part}`, { path, query: { format } });
  const loaded = useLoad(
    () => staff.get(route, { path }),
    [path],
    () => 4 * WATCH,
  );
  const files = (
    <>
      <Download load={fetchFile("", "csv")} file="levels.csv" label="Levels, CSV" />
      <Download load={fetchFile("/plays", "csv")} file="plays.csv" label="Plays, CSV" />
      <Download load={fetchFile("/plays", "json")} file="plays.json" label="Plays, JSON" />
    </>
  );
  return (
    <Section title="Report" aside={files}>
      <Await of={loaded}>
        {({ plays, wins, players, finishers, days, levels }) => (
          <>
            <Figures
              items={[
                ["Plays", plays],
                ["Wins", wins],
                ["Players", players],
                [contest ? "Won every level" : "Won all of Rescue", finishers],
              ]}
            />
            {plays === 0 ? (
              <p class="muted">Charts appear here once somebody has played.</p>
            ) : (
              <>
                <Levels levels={levels} contest={contest !== undefined} />
                <h3>Plays by day</h3>
                <ByDay days={days} />
              </>
            )}
            <p class="muted">The downloads hold no names: players are numbered.</p>
          </>
        )}
      </Await>
    </Section>
  );
}
