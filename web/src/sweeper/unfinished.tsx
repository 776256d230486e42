/** The way back to games that were begun and left. */
import { player } from "../shared/api";
import { useAction, useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import { moment } from "../shared/time";
import { Failure, plural } from "../shared/widgets";
import { clock } from "./clock";
import { secondsOf } from "./saved";

export const giveUp = (id: number) => player.post("/api/plays/{id}/abandon", { path: { id } });

/** `beside` is the game on the screen, which is left out. */
export function Unfinished({ beside }: { beside?: number }) {
  const loaded = useLoad(() => player.get("/api/sweeper/plays"), [beside]);
  const { run, error } = useAction();
  const plays = loaded.data?.plays.filter(({ id }) => id !== beside) ?? [];
  if (!plays.length) return null;
  return (
    <section class="card stack" aria-label="Unfinished games">
      <h2>Unfinished games</h2>
      <ul class="unfinished">
        {plays.map(({ id, title, played, remaining }) => (
          <li key={id}>
            <a href={`#/play/${id}`}>
              {title}
              <small>
                {clock(secondsOf(id))} · {plural(remaining, "tile")} left · {moment(played)}
              </small>
            </a>
            <button
              type="button"
              class="quiet"
              aria-label={`Give up ${title}`}
              onClick={() => run(() => giveUp(id).then(loaded.reload))}
            >
              <Icon name="close" />
            </button>
          </li>
        ))}
      </ul>
      <Failure error={error} />
    </section>
  );
}
