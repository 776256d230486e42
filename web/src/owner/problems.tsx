/** The list of problems, and how far each has come. */

import { useState } from "preact/hooks";
import { useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { Await, plural } from "../shared/widgets";
import { type Column, Section, Table } from "./parts";
import { Sheet } from "./sheet";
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

/** Rounded down, since 100% must mean that nothing is left. */
export function percent(share: number): string {
  return share > 0 && share < 0.001 ? "under 0.1%" : `${Math.floor(1000 * share) / 10}%`;
}

export function Closed({ share }: { share: number }) {
  return (
    <span class="meter" role="img" aria-label={`${percent(share)} of the cases are closed`}>
      <span class="closed" style={{ width: `${100 * share}%` }} />
    </span>
  );
}

export function Meter({ problem }: { problem: Problem }) {
  const { levels, by_players, by_machine, standing } = problem;
  if (standing) return <Closed share={standing.share_closed} />;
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

/** An open problem's levels have no total, since more are drawn as they are won. */
function levelsWon({ solved, levels, standing }: Problem) {
  if (standing) return solved;
  return levels ? `${solved} of ${levels}` : null;
}

const COLUMNS: Column<Problem>[] = [
  ["Problem", (problem) => <a href={`#/problems/${problem.id}`}>{problem.name}</a>],
  ["Status", (problem) => <Status problem={problem} />],
  [
    "Progress",
    (problem) => (problem.levels || problem.standing ? <Meter problem={problem} /> : null),
  ],
  ["Levels won", levelsWon, "number"],
  ["Players", (problem) => problem.players, "number"],
  ["Logic", (problem) => GAMES[problem.kind ?? ""]],
];

export function Problems({ contest, onChange }: { contest?: number; onChange?: () => void }) {
  const [pasting, setPasting] = useState(false);
  const [uploading, setUploading] = useState(false);
  const loaded = useLoad(
    () => staff.get("/api/problems", { query: { contest } }),
    [contest],
    () => WATCH,
  );
  const add = (
    <>
      {contest && (
        <button type="button" class="primary" onClick={() => setPasting(true)}>
          <Icon name="plus" />
          Set a sheet
        </button>
      )}
      <button
        type="button"
        class={contest ? undefined : "primary"}
        onClick={() => setUploading(true)}
      >
        <Icon name="plus" />
        Upload a problem
      </button>
    </>
  );
  return (
    <Section title={contest ? "Your exercises and problems" : "Problems for the crowd"} aside={add}>
      <Await of={loaded}>
        {({ problems }) => {
          const rows = problems.filter((problem) => problem.contest === (contest ?? null));
          if (contest) rows.reverse(); // as its students meet them
          return rows.length ? (
            <Table label="Problems" columns={COLUMNS} rows={rows} />
          ) : (
            <p class="muted">
              None yet.{" "}
              {contest && "Each exercise of a sheet is one level, which every student proves. "}A
              problem is split into levels, which {contest ? "this contest’s" : "the crowd’s"}{" "}
              players win without seeing it. Their plays are joined into one proof, and that is
              checked against your file.
            </p>
          );
        }}
      </Await>
      {uploading && <Upload contest={contest} onClose={() => setUploading(false)} />}
      {pasting && contest && (
        <Sheet
          contest={contest}
          onSet={() => {
            loaded.reload();
            onChange?.();
          }}
          onClose={() => setPasting(false)}
        />
      )}
    </Section>
  );
}
