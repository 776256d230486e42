/** The list of problems, and how far each has come. */

import { useState } from "preact/hooks";
import { useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { Await, plural } from "../shared/widgets";
import { type Column, Section, Table } from "./parts";
import { GAMES, staff, WATCH } from "./staff";
import { Upload } from "./upload";

export type Problem = Schemas["Problem"];

const TONES = {
  splitting: "warn",
  open: "",
  proved: "good",
  satisfiable: "warn",
  unknown: "warn",
  failed: "bad",
};

export function Status({ problem }: { problem: Problem }) {
  return <span class={`badge ${TONES[problem.status]}`}>{problem.status}</span>;
}

export function Meter({ problem: { levels, by_players, by_machine } }: { problem: Problem }) {
  const share = (count: number) => ({ width: `${(100 * count) / (levels || 1)}%` });
  const label = `Of ${plural(levels, "level")}, players won ${by_players} and the machine ${by_machine}`;
  return (
    <span class="meter" role="img" aria-label={label}>
      <span class="players" style={share(by_players)} />
      <span class="machine" style={share(by_machine)} />
    </span>
  );
}

/** How long to wait before looking at a problem again. Players can shorten even a proved one. */
export function pace({ busy, status }: Problem): number | false {
  return busy || status === "splitting" ? 500 : ["open", "proved"].includes(status) && WATCH;
}

const COLUMNS: Column<Problem>[] = [
  ["Problem", (problem) => <a href={`#/problems/${problem.id}`}>{problem.name}</a>],
  ["Status", (problem) => <Status problem={problem} />],
  ["Progress", (problem) => (problem.levels ? <Meter problem={problem} /> : null)],
  ["Levels won", ({ solved, levels }) => (levels ? `${solved} of ${levels}` : null), "number"],
  ["Players", (problem) => problem.players, "number"],
  ["Logic", (problem) => GAMES[problem.kind ?? ""]],
];

export function Problems({ contest }: { contest?: number }) {
  const [uploading, setUploading] = useState(false);
  const loaded = useLoad(
    () => staff.get("/api/problems", { query: { contest } }),
    [contest],
    () => WATCH,
  );
  const add = (
    <button
      type="button"
      class={contest ? undefined : "primary"}
      onClick={() => setUploading(true)}
    >
      <Icon name="plus" />
      Upload a problem
    </button>
  );
  return (
    <Section title={contest ? "Your own problems" : "Problems for the crowd"} aside={add}>
      <Await of={loaded}>
        {({ problems }) => {
          const rows = problems.filter((problem) => problem.contest === (contest ?? null));
          return rows.length ? (
            <Table label="Problems" columns={COLUMNS} rows={rows} />
          ) : (
            <p class="muted">
              None yet. A problem is split into levels, which{" "}
              {contest ? "this contest’s" : "the crowd’s"} players win without seeing it. Their
              plays are joined into one proof, and that is checked against your file.
            </p>
          );
        }}
      </Await>
      {uploading && <Upload contest={contest} onClose={() => setUploading(false)} />}
    </Section>
  );
}
