/** An exported game. All that it needs is in its own page. */
import { render } from "preact";
import { useEffect, useReducer, useState } from "preact/hooks";
import "../shared/base.css";
import { isForGame } from "../player/input";
import { Player } from "../player/player";
import { spoken } from "../player/words";
import { Icon } from "../shared/icons";
import { usePace } from "./pace";
import { Seating } from "./seating";
import { type Seat, Table } from "./table";
import "./export.css";

function download({ play, details }: Table) {
  const text = JSON.stringify(play.certificate(details.problem));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `${details.title}-play.json`;
  link.click();
}

function lineUp({ about, people }: Table): string {
  if (about.players.length < 2 || !about.has_choices) return "";
  const names = people.map((player) => spoken(about.players[player] ?? "")).join(" and ");
  if (!people.length) return "The computer plays every side";
  return people.length > 1 ? `${names} share this screen` : `You play ${names}`;
}

function status({ play, people, isAutomatic }: Table, isPaused: boolean): string | undefined {
  if (play.passed) return "The game has stopped";
  if (isPaused) return "Paused";
  if (!isAutomatic) return undefined;
  return people.length ? "Waiting…" : "Playing…";
}

function Game({ table }: { table: Table }) {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const [isSeating, setSeating] = useState(false);
  const pace = usePace(table, redraw, isSeating);
  const { about, details, play, people, viewers, awaited } = table;

  function act(change: () => void) {
    change();
    pace.setPaused(false);
    redraw();
  }
  const undo = () => act(() => table.undo());
  const start = (seats: Seat[]) => act(() => table.start(seats));

  useEffect(() => {
    function press(event: KeyboardEvent) {
      if (isForGame(event) && ["z", "u"].includes(event.key.toLowerCase())) undo();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);

  const view = play.view(viewers);
  const isThinking = table.isAutomatic && view.turn && people.length > 0;
  return (
    <main>
      <header>
        <h1>{details.title}</h1>
        {details.about && <p class="about">{details.about}</p>}
        <nav aria-label="The game">
          {about.has_choices && (
            <button type="button" disabled={!table.canUndo} title="Undo (Z)" onClick={undo}>
              <Icon name="undo" /> Undo
            </button>
          )}
          <button type="button" onClick={() => setSeating(true)}>
            <Icon name="reset" /> New game
          </button>
        </nav>
      </header>
      <div class="felt">
        {table.notice && <p role="alert">{table.notice}</p>}
        {play.passed && (
          <p role="alert">
            This play has outgrown the exported game: {play.passed.bound}. You can go back or start
            again. The author may like to have the play, which you can download below.
          </p>
        )}
        <Player
          view={table.isPersonsTurn ? view : { ...view, moves: [], player: false }}
          log={play.log(viewers)}
          players={about.players}
          you={people.length === 1 ? about.players[people[0] ?? 0] : null}
          tiled={about.appearance.tiles.map((tile) => tile.predicate)}
          over={play.ended !== null}
          mayQuiesce={view.player && table.isPersonsTurn && play.mayQuiesce}
          status={
            isThinking ? `${spoken(view.turn ?? "")} is thinking…` : status(table, pace.isPaused)
          }
          handOver={
            awaited === null
              ? null
              : { player: about.players[awaited] ?? "", onReady: () => act(() => table.handOver()) }
          }
          wholePage
          onMove={(label) => act(() => table.move(label))}
        >
          {pace.hasControls && (
            <p class="row controls">
              <button type="button" onClick={() => pace.setPaused(!pace.isPaused)}>
                <Icon name={pace.isPaused ? "play" : "pause"} /> {pace.isPaused ? "Play" : "Pause"}
              </button>
              <button type="button" onClick={pace.next}>
                Next
              </button>
              <button type="button" onClick={pace.skip}>
                Skip ahead
              </button>
            </p>
          )}
          {play.turn === null && (
            <p class="row controls">
              <button type="button" class="primary" onClick={() => start(table.seats)}>
                Play again
              </button>
            </p>
          )}
        </Player>
      </div>
      <footer>
        {lineUp(table) && (
          <button type="button" class="quiet" onClick={() => setSeating(true)}>
            <Icon name="crowd" /> {lineUp(table)}
          </button>
        )}
        <button type="button" class="quiet" onClick={() => download(table)}>
          <Icon name="download" /> Download this play
        </button>
        <span>Made with Playproof</span>
      </footer>
      {isSeating && <Seating table={table} onStart={start} onClose={() => setSeating(false)} />}
    </main>
  );
}

async function unpack(base64: string): Promise<WebAssembly.Module> {
  const packed = new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
  const bytes = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await bytes.arrayBuffer());
}

const root = document.getElementById("game") ?? document.body;
unpack(document.getElementById("module")?.textContent ?? "")
  .then((module) => render(<Game table={new Table(module)} />, root))
  .catch((error) => {
    const text = `This game could not start. It needs a browser from 2023 or later. (${error})`;
    render(<p role="alert">{text}</p>, root);
  });
