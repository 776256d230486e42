import { player } from "../../shared/api";
import { useLoad } from "../../shared/hooks";
import { Icon } from "../../shared/icons";
import { duration, moment } from "../../shared/time";
import { Await } from "../../shared/widgets";
import type { Entry } from "../types";
import { Leaderboard } from "./leaderboard";
import { Notice } from "./notice";
import { Trail } from "./trail";

const REFRESH = 10_000;

function timing({ state, starts, ends, now }: Entry): string {
  if (state === "waiting") return `It starts in ${duration(starts - now)}, on ${moment(starts)}.`;
  return state === "running"
    ? `It ends in ${duration(ends - now)}.`
    : `It ended on ${moment(ends)}.`;
}

export function ContestPage({ id }: { id: number }) {
  const loaded = useLoad(
    () => player.get("/api/entries/{id}", { path: { id } }),
    [id],
    (entry) => entry.state !== "over" && REFRESH,
  );
  if (loaded.error)
    return <Notice title="This contest will not open">{loaded.error.message}</Notice>;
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
              <p>{timing(entry)}</p>
            </div>
          </div>
          {entry.state === "running" &&
            (entry.levels.length ? (
              <Trail levels={entry.levels} address={(level) => `#/contest/${id}/${level}`} />
            ) : (
              <p class="notice">Its levels are still being prepared.</p>
            ))}
          <section class="card stack">
            <h2>Standings</h2>
            <Leaderboard
              board={`contest:${id}`}
              every={entry.state === "running" ? REFRESH : undefined}
            />
          </section>
        </div>
      )}
    </Await>
  );
}
