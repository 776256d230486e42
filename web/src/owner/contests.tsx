/** The list of contests, and the form that makes or changes one. */

import { useState } from "preact/hooks";
import type { Kind } from "../catabot/types";
import { KINDS, WORLDS } from "../catabot/worlds";
import { anyone } from "../shared/api";
import { useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { moment } from "../shared/time";
import { Await, Dialog } from "../shared/widgets";
import { type Column, Form, Section, Table } from "./parts";
import { GAMES, staff } from "./staff";

export type Contest = Schemas["Contest"];

const WEEK = 7 * 24 * 60 * 60;

/** Teachers' tokens that this page has been shown. The server keeps only their hashes. */
export const teacherTokens = new Map<number, string>();

export function State({ contest: { state } }: { contest: Contest }) {
  return <span class={state === "running" ? "badge good" : "badge"}>{state}</span>;
}

function localTime(seconds: number): string {
  const offset = new Date(seconds * 1000).getTimezoneOffset() * 60;
  return new Date((seconds - offset) * 1000).toISOString().slice(0, 16);
}

export function Settings({ contest }: { contest?: Contest }) {
  const [now] = useState(Date.now() / 1000);
  return (
    <>
      <label class="field">
        Name
        <input name="name" required maxLength={200} defaultValue={contest?.name} />
      </label>
      <div class="row fields">
        <label class="field">
          Starts
          <input
            name="starts"
            type="datetime-local"
            required
            defaultValue={localTime(contest?.starts ?? now)}
          />
        </label>
        <label class="field">
          Ends
          <input
            name="ends"
            type="datetime-local"
            required
            defaultValue={localTime(contest?.ends ?? now + WEEK)}
          />
        </label>
      </div>
      <label class="row">
        <input name="hints" type="checkbox" defaultChecked={contest?.hints} />
        Allow hints
      </label>
      <label class="row">
        <input name="formulas" type="checkbox" defaultChecked={contest?.formulas} />
        Show the formulas beside the pieces
      </label>
      <label class="row">
        <input name="proofs" type="checkbox" defaultChecked={contest?.proofs} />
        Show students their proof after a win
      </label>
    </>
  );
}

export function settingsIn(fields: FormData) {
  const time = (name: string) => new Date(`${fields.get(name)}`).getTime() / 1000;
  return {
    name: `${fields.get("name")}`,
    starts: time("starts"),
    ends: time("ends"),
    hints: fields.has("hints"),
    formulas: fields.has("formulas"),
    proofs: fields.has("proofs"),
  };
}

/** The levels in a list such as `1-6, 9`. */
function levelsIn(text: string, kind: Kind, count: number) {
  const ranges = text
    .replace(/\s*[-–]\s*/g, "-")
    .split(/[\s,]+/)
    .filter(Boolean);
  const numbers = ranges.flatMap((range) => {
    const [, first, last = first] = range.match(/^(\d+)(?:-(\d+))?$/) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (!(from >= 1 && from <= to && to <= count)) {
      throw new Error(
        `${WORLDS[kind].name}: “${range}” is not a level or a range within 1-${count}.`,
      );
    }
    return Array.from({ length: to - from + 1 }, (_, index) => from + index);
  });
  return [...new Set(numbers)].map((level) => ({ kind, level }));
}

function NewContest({ onClose }: { onClose: () => void }) {
  const loaded = useLoad(() => anyone.get("/api/campaigns"), []);
  async function create(fields: FormData) {
    const levels = KINDS.flatMap((kind) =>
      levelsIn(`${fields.get(kind)}`, kind, loaded.data?.[kind]?.length ?? 0),
    );
    const made = await staff.post("/api/contests", { body: { ...settingsIn(fields), levels } });
    teacherTokens.set(made.id, made.token);
    location.assign(`#/contests/${made.id}`);
  }
  return (
    <Dialog title="New contest" onClose={onClose}>
      <Await of={loaded}>
        {(campaigns) => (
          <Form button="Create" submit={create}>
            <Settings />
            <p class="muted">
              List levels as in “1-6, 9”, or none. You can add a sheet of your own exercises next.
            </p>
            {KINDS.map((kind) => (
              <label key={kind} class="field">
                <span>
                  {WORLDS[kind].name} levels{" "}
                  <small class="muted">
                    {GAMES[kind]}, 1-{campaigns[kind]?.length}
                  </small>
                </span>
                <input name={kind} defaultValue={kind === "propositional" ? "1-12" : ""} />
              </label>
            ))}
          </Form>
        )}
      </Await>
    </Dialog>
  );
}

const COLUMNS: Column<Contest>[] = [
  ["Contest", (contest) => <a href={`#/contests/${contest.id}`}>{contest.name}</a>],
  ["State", (contest) => <State contest={contest} />],
  ["Join code", (contest) => <code>{contest.code}</code>],
  ["Ends", (contest) => moment(contest.ends)],
  ["Levels", (contest) => contest.levels, "number"],
  ["Players", (contest) => contest.players, "number"],
];

export function Contests() {
  const [adding, setAdding] = useState(false);
  const loaded = useLoad(() => staff.get("/api/contests"), []);
  const add = (
    <button type="button" class="primary" onClick={() => setAdding(true)}>
      <Icon name="plus" />
      New contest
    </button>
  );
  return (
    <Section title="Contests for a class" aside={add}>
      <Await of={loaded}>
        {({ contests }) =>
          contests.length ? (
            <Table label="Contests" columns={COLUMNS} rows={contests} />
          ) : (
            <p class="muted">
              None yet. A contest has a join code, a start and an end, and a gradebook of its own.
            </p>
          )
        }
      </Await>
      {adding && <NewContest onClose={() => setAdding(false)} />}
    </Section>
  );
}
