/** The board of the day: the one scored game. */

import { player } from "../shared/api";
import { useAction, useLoad } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { recall } from "../shared/storage";
import { Await, CopyButton, Failure, plural } from "../shared/widgets";
import { clock } from "./clock";
import { Guide } from "./guide";
import { useSession } from "./session";
import { Table } from "./table";
import type { Catalogue, Play } from "./types";

type Today = Schemas["DailyBoard"];

const SCORING =
  "Three stars for a clean win, two after a hint, one after a mistake. Then the quickest leads.";

const PROMISE =
  "The server checks every move and keeps the time. It cannot tell whether someone had seen the " +
  "board before, under another name or from a friend, or used a solver. Take the ranks as friendly.";

const inWords = (date: string) =>
  new Date(date).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });

export function Daily({ catalogue, playing }: { catalogue: Catalogue; playing: boolean }) {
  const loaded = useLoad(async () => {
    const today = await player.get("/api/sweeper/daily");
    const wanted = playing || today.started;
    // Otherwise this address would start tomorrow's clock unasked.
    if (playing) history.replaceState(null, "", "#/daily");
    return { today, play: wanted ? await player.post("/api/sweeper/daily") : null };
  }, [playing]);
  return (
    <Await of={loaded}>
      {({ today, play }) =>
        play ? (
          <Game first={play} today={today} catalogue={catalogue} />
        ) : (
          <div class="columns">
            <section class="card stack">
              <h1>The board of {inWords(today.date)}</h1>
              <p class="reasoning">{today.title}</p>
              <p>Everyone gets the same board, once. The clock starts when you see it.</p>
              <p>{SCORING}</p>
              {today.streak > 0 && <p>You have won {plural(today.streak, "day")} in a row.</p>}
              <a class="button primary" href="#/daily/play">
                Start the clock
              </a>
            </section>
            <Leaderboard board={today.board} won={false} />
          </div>
        )
      }
    </Await>
  );
}

function Stars({ count }: { count: number }) {
  return (
    <span class="stars" role="img" aria-label={plural(count, "star")}>
      {"★".repeat(count).padEnd(3, "☆")}
    </span>
  );
}

function Game({ first, today, catalogue }: { first: Play; today: Today; catalogue: Catalogue }) {
  const session = useSession(first);
  const { view, result } = session.play;
  const time = clock((result?.best ?? 0) / 1000);
  const boast = `Sweeper ${today.date}: ${"★".repeat(result?.stars ?? 0)} in ${time}`;
  const won = result && (
    <>
      <p class="reasoning">
        <Stars count={result.stars} /> in {time}
      </p>
      <CopyButton text={`${boast} ${location.origin}/sweeper#/daily`} label="Copy result" />
    </>
  );
  return (
    <Table session={session} title={`Daily: ${view.title}`} won={won}>
      {!result && <p class="muted small">{SCORING}</p>}
      <Guide view={view} catalogue={catalogue} />
      <Leaderboard board={today.board} won={Boolean(result)} />
    </Table>
  );
}

function NameForm({ name, onSaved }: { name: string; onSaved: () => void }) {
  const { run, busy, error } = useAction();
  function rename(event: Event) {
    event.preventDefault();
    const wanted = new FormData(event.currentTarget as HTMLFormElement).get("name");
    run(() => player.patch("/api/me", { body: { name: `${wanted}` } }).then(onSaved));
  }
  return (
    <>
      <form class="row pasting" onSubmit={rename}>
        <label class="field">
          Your name
          <input name="name" required maxLength={80} defaultValue={name} />
        </label>
        <button type="submit" disabled={busy}>
          Save
        </button>
      </form>
      <Failure error={error} />
    </>
  );
}

function Leaderboard({ board, won }: { board: string; won: boolean }) {
  const loaded = useLoad(
    () => player.get("/api/leaderboards/{board}", { path: { board } }),
    [board, won],
  );
  return (
    <section class="card stack">
      <h2>Today's best</h2>
      <Await of={loaded}>
        {({ rows, you }) => {
          const top = rows.slice(0, 10);
          if (you && !top.some((row) => row.you)) top.push(you);
          if (!top.length) return <p class="muted">Nobody has finished yet.</p>;
          return (
            <table class="ranks" aria-label="Rank, name, stars and time">
              <tbody>
                {top.map((row, index) => (
                  <tr key={index} aria-current={row.you}>
                    <td>{row.rank}</td>
                    <th scope="row">
                      {row.name}
                      {row.you && " (you)"}
                    </th>
                    <td>
                      <Stars count={row.stars} />
                    </td>
                    <td class="number">{clock(row.steps / 1000)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          );
        }}
      </Await>
      {loaded.data?.you && <NameForm name={loaded.data.you.name} onSaved={loaded.reload} />}
      <p class="muted small">{PROMISE}</p>
      {recall("owner", null) && <a href="#/recipes">Set the daily recipes</a>}
    </section>
  );
}
