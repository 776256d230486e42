import { player } from "../../shared/api";
import { useLoad } from "../../shared/hooks";
import { Await, Scroll } from "../../shared/widgets";
import type { Kind } from "../types";

/** A leaderboard. That of the campaign is of one `kind`, and perhaps of one `level`. */
export interface Ranking {
  board: string;
  kind?: Kind;
  level?: number;
}

interface Props extends Ranking {
  /** It refreshes after this many milliseconds. */
  every?: number;
}

export function Leaderboard({ board, every, ...query }: Props) {
  const loaded = useLoad(
    () => player.get("/api/leaderboards/{board}", { path: { board }, query }),
    [board, query],
    () => every ?? false,
  );
  return (
    <Await of={loaded}>
      {({ rows, you }) =>
        rows.length === 0 ? (
          <p class="muted">Nobody is here yet. Win a level to be the first.</p>
        ) : (
          <Scroll label="Leaderboard">
            <table class="ranks">
              <thead>
                <tr>
                  <th>Rank</th>
                  <th>Player</th>
                  <th class="number">Stars</th>
                  <th class="number">Levels</th>
                  <th class="number">Steps</th>
                </tr>
              </thead>
              <tbody>
                {[...rows, ...(you && !rows.some((row) => row.you) ? [you] : [])].map(
                  (row, index) => (
                    <tr key={index} class={row.you ? "you" : undefined}>
                      <td>
                        <span class={`rank rank${row.rank}`}>{row.rank}</span>
                      </td>
                      <td>
                        <bdi>{row.name}</bdi> {row.you && <span class="badge">you</span>}
                      </td>
                      <td class="number">{row.stars}</td>
                      <td class="number">{row.solved}</td>
                      <td class="number">{row.steps}</td>
                    </tr>
                  ),
                )}
              </tbody>
            </table>
          </Scroll>
        )
      }
    </Await>
  );
}
