/** A contest as its players see it, and the clock that its levels show. */
import { useEffect, useMemo, useState } from "preact/hooks";
import { player } from "../../shared/api";
import { useLoad } from "../../shared/hooks";
import { Icon } from "../../shared/icons";
import { duration, moment } from "../../shared/time";
import { Await } from "../../shared/widgets";
import type { Entry } from "../types";
import { OneLineForm } from "./codes";
import { Leaderboard } from "./leaderboard";
import { Notice } from "./notice";
import { SignOut } from "./profile";
import { Trail } from "./trail";
import "./people.css";

const REFRESH = 10_000;
const HOUR = 3600;

/** It is watched even after its end, since the teacher may give more time. */
function useEntry(id: number) {
  return useLoad(
    () => player.get("/api/entries/{id}", { path: { id } }),
    [id],
    ({ state, starts, ends, now }) => {
      const change = state === "waiting" ? starts : ends;
      return state === "over" ? REFRESH : Math.min(REFRESH, 1000 * (change - now) + 300);
    },
  );
}

/** The server's time, each second. A school computer's own clock may be wrong. */
function useServerTime(told: number): number {
  const heard = useMemo(() => performance.now(), [told]);
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((count) => count + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return told + (performance.now() - heard) / 1000;
}

function countdown(seconds: number): string {
  if (seconds >= HOUR) return duration(seconds);
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${`${whole % 60}`.padStart(2, "0")}`;
}

function Clock({ entry }: { entry: Entry }) {
  const left = entry.ends - useServerTime(entry.now);
  const running = left > 0 ? `${countdown(left)} left` : "Time is up";
  return (
    <span class="time-left" role="timer">
      {entry.state === "waiting" ? "Not begun" : running}
    </span>
  );
}

/** How long a contest still runs, for the heading of one of its levels. */
export function TimeLeft({ contest }: { contest: number }) {
  const { data } = useEntry(contest);
  return data ? <Clock entry={data} /> : null;
}

function Timing({ entry: { state, starts, ends, now: told } }: { entry: Entry }) {
  const now = useServerTime(told);
  if (state === "over") return <p>It ended on {moment(ends)}.</p>;
  return state === "waiting" ? (
    <p>
      It starts in {countdown(starts - now)}, on {moment(starts)}.
    </p>
  ) : (
    <p role="timer">It ends in {countdown(ends - now)}.</p>
  );
}

function Entrant({ entry: { id, joined_as }, reload }: { entry: Entry; reload: () => void }) {
  const [correcting, setCorrecting] = useState(false);
  async function rename(name: string) {
    await player.patch("/api/entries/{id}", { path: { id }, body: { name } });
    setCorrecting(false);
    reload();
  }
  return (
    <section class="card stack" aria-label="You in this contest">
      {joined_as && (
        <div class="row spread">
          <p>
            You are here as{" "}
            <b>
              <bdi>{joined_as}</bdi>
            </b>
            .
          </p>
          <div class="row">
            <button type="button" onClick={() => setCorrecting(!correcting)}>
              Fix the spelling
            </button>
            <SignOut />
          </div>
        </div>
      )}
      {(correcting || !joined_as) && (
        <OneLineForm
          label="Your name, as your teacher knows it"
          button="Save"
          initial={joined_as ?? ""}
          submit={rename}
        />
      )}
    </section>
  );
}

function Statements({ entry: { id, levels } }: { entry: Entry }) {
  const stated = levels.filter((level) => level.statement);
  if (!stated.length) return null;
  return (
    <section class="card stack">
      <h2>The exercises</h2>
      <ul class="statements">
        {stated.map(({ number, name, statement }) => (
          <li key={number}>
            <a href={`#/contest/${id}/${number}`}>
              {name} is level {number}
            </a>
            <p>{statement}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function ContestPage({ id }: { id: number }) {
  const loaded = useEntry(id);
  if (loaded.error) {
    const gone = "status" in loaded.error && loaded.error.status === 404;
    return (
      <Notice title="This contest will not open">
        {gone
          ? "You have not joined it in this browser, or it has been deleted. To join, choose Contests on the map."
          : loaded.error.message}
      </Notice>
    );
  }
  return (
    <Await of={loaded}>
      {(entry) => (
        <div class="lobby">
          <div class="row heading">
            <a class="button quiet" href="#/" aria-label="Back">
              <Icon name="back" />
            </a>
            <div>
              <h1>{entry.name}</h1>
              <Timing entry={entry} />
            </div>
          </div>
          <Entrant entry={entry} reload={loaded.reload} />
          {entry.state === "running" &&
            (entry.levels.length ? (
              <>
                <Trail levels={entry.levels} address={(level) => `#/contest/${id}/${level}`} />
                <Statements entry={entry} />
              </>
            ) : (
              <p class="notice">Its levels are still being prepared.</p>
            ))}
          <section class="card stack">
            <h2>Standings</h2>
            <Leaderboard
              key={entry.joined_as}
              board={`contest:${id}`}
              every={entry.state === "running" ? REFRESH : undefined}
            />
          </section>
        </div>
      )}
    </Await>
  );
}
