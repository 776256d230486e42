/** The play in the player component: one player's view, or the designer's board. */
import { Player } from "../player/player";
import type { Table, View } from "./api";
import { type Advice, noteOn } from "./best";
import type { History } from "./history";
import { Reading } from "./reading";

interface Props {
  history: History;
  view: View;
  table: Table;
  advice?: Advice;
}

export function Game({ history, view, table, advice }: Props) {
  const { viewer } = table;
  const { turn, sensor } = view;
  const log = history.steps.slice(0, history.at).flatMap((step) => step.seen ?? []);
  const notes = (advice?.moves ?? []).filter((move) => move.best).map((m) => [m.label, noteOn(m)]);
  const isComputers = turn !== null && Object.hasOwn(history.seating.computer, turn);
  const isWaiting = viewer !== null && !table.player && !view.ended;
  return (
    <section class="pane game" aria-label={viewer ? `What ${viewer} sees` : "Board"}>
      <div class="body">
        <Player
          // The designer has panes of their own for the facts and the steps.
          view={viewer ? table : { ...table, state: [] }}
          log={viewer ? log : undefined}
          players={table.players}
          you={viewer}
          tiled={table.tiled}
          over={view.ended !== null}
          mayQuiesce={viewer !== null && table.may_quiesce}
          status={turn || view.ended ? undefined : "Chance moves next"}
          busy={history.busy}
          notes={Object.fromEntries(notes)}
          onMove={(move) => history.act({ move })}
        >
          {isWaiting && sensor && (
            <Reading sensor={sensor} onRead={(reading) => history.act({ reading })} />
          )}
          {isWaiting && !sensor && (
            <p class="centred">
              {turn && !isComputers ? (
                <button type="button" onClick={() => history.seat({ viewer: turn })}>
                  See as {turn}
                </button>
              ) : (
                <button type="button" onClick={() => history.act({ random: 1 })}>
                  Go on
                </button>
              )}
            </p>
          )}
        </Player>
      </div>
    </section>
  );
}
