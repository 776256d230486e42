import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { owner, saveFile } from "../shared/api";
import { useAction } from "../shared/hooks";
import { Icon, type IconName } from "../shared/icons";
import type { Outline } from "./api";
import type { Advice } from "./best";
import { Causes, useCauses } from "./causes";
import { Game } from "./game";
import type { History, Position } from "./history";
import { Moves } from "./moves";
import type { Place } from "./places";
import { Seats } from "./seats";
import { State } from "./state";
import { Timeline } from "./timeline";
import { Trouble, Words } from "./words";

/** Steps in one request, and milliseconds between requests. */
const PACES = { Slow: [1, 600], Fast: [1, 60], Turbo: [200, 30] } as const;
type Pace = keyof typeof PACES;

interface Props {
  history: History;
  outline: Outline;
  /** What best play says of the position that is shown. */
  advice?: Advice;
  onShow: (place: Place) => void;
}

export function Play({ history, outline, advice, onShow }: Props) {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const watcher = () => redraw({});
    history.watchers.add(watcher);
    return () => void history.watchers.delete(watcher);
  }, [history]);
  const { view, table, position, words } = history;
  const isDesigners = !table?.viewer;
  // A question is about one moment, and ends with it.
  const [asked, setAsked] = useState<{ of?: Position; fact: string | null }>();
  const fact = asked && asked.of === position ? asked.fact : null;
  const causes = useCauses(isDesigners ? position : undefined, fact);
  // A request under way changes none of these, and drawing them again would delay its answer.
  const moves = useMemo(
    () =>
      view && (
        <Moves
          history={history}
          view={view}
          players={outline.players}
          advice={advice}
          onShow={onShow}
        />
      ),
    [view, words, advice],
  );
  const state = useMemo(() => {
    const onChoose = (fact: string | null) => setAsked({ of: position, fact });
    return view && <State history={history} view={view} chosen={fact} onChoose={onChoose} />;
  }, [view, words, fact]);
  const timeline = useMemo(
    () => <Timeline history={history} because={causes.because} />,
    [history.steps, history.line, history.lines.length, causes.because],
  );
  const layout = isDesigners ? (table ? "with-board" : "") : "one-view";
  return (
    <div class="play">
      <Controls history={history} interactive={outline.players.length > 0} />
      {outline.players.length > 0 && <Seating history={history} outline={outline} />}
      {history.error && (
        <div class="row alert">
          <Trouble error={history.error} />
          <button type="button" onClick={() => history.update()}>
            Try again
          </button>
        </div>
      )}
      {history.stopped && (
        <p class="notice alert" role="status">
          With the rules as they now are, this play stops here: <Words text={history.stopped} />.
        </p>
      )}
      {history.ignored.map((pattern) => (
        <p class="notice alert" role="status" key={pattern}>
          This play was found to reach <code>{pattern}</code>, which no longer fits the rules.
        </p>
      ))}
      {view && (
        <div class={`panes ${layout}`} aria-busy={history.busy}>
          {table && <Game history={history} view={view} table={table} advice={advice} />}
          {isDesigners && (
            <>
              {moves}
              {state}
              {timeline}
              <Causes causes={causes} onClear={() => setAsked(undefined)} />
            </>
          )}
        </div>
      )}
    </div>
  );
}

function Seating({ history, outline }: Pick<Props, "history" | "outline">) {
  const { viewer, computer } = history.seating;
  return (
    <div class="bar seating">
      <select
        aria-label="Whose view to show"
        value={viewer ?? ""}
        onChange={(event) => history.seat({ viewer: event.currentTarget.value || null })}
      >
        <option value="">Designer's view</option>
        {outline.players.map((player) => (
          <option key={player} value={player}>
            {player}'s view
          </option>
        ))}
      </select>
      <Seats
        outline={outline}
        computer={computer}
        person="You"
        onChange={(computer) => history.seat({ computer })}
      />
    </div>
  );
}

/** Shows only once an answer is slow to come. */
function Working() {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), 700);
    return () => clearTimeout(timer);
  }, []);
  return slow ? <span class="working">Working…</span> : null;
}

function Controls({ history, interactive }: { history: History; interactive: boolean }) {
  const [running, setRunning] = useState(false);
  const [pace, setPace] = useState<Pace>("Slow");
  const download = useAction();
  const { view, busy, position } = history;
  const able = Boolean(view?.choices);

  useEffect(() => {
    if (!running || busy) return;
    if (!able || history.error) return setRunning(false);
    const [random, pause] = PACES[pace];
    const timer = setTimeout(() => history.act({ random, settle: false }), pause);
    return () => clearTimeout(timer);
  }, [running, busy, pace, view]);

  async function save() {
    if (!position) return;
    const { certificate } = await owner.post("/api/studio/certificate", { body: position });
    saveFile("play.json", certificate);
  }

  function toggle() {
    if (!running) history.act({ random: 1, settle: false });
    setRunning(!running);
  }

  const tool = (icon: IconName, name: string, enabled: boolean, act: () => void) => (
    <button
      type="button"
      class="quiet"
      title={name}
      aria-label={name}
      disabled={!enabled}
      onClick={() => {
        setRunning(false);
        act();
      }}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <div class="bar">
      <div class="tools">
        {tool("reset", "New play", true, () => history.restart())}
        {tool("undo", "Undo", history.at > 0, () => history.undo())}
        {tool("redo", "Redo", history.at < history.line.moves.length, () => history.redo())}
        {tool("download", "Save the play's certificate", Boolean(view), () => download.run(save))}
      </div>
      <button type="button" disabled={!able} onClick={() => history.act({ random: 1 })}>
        Random move
      </button>
      <button type="button" class="primary" disabled={!able} onClick={toggle}>
        <Icon name={running ? "pause" : "play"} />
        {running ? "Pause" : "Autoplay"}
      </button>
      <select
        aria-label="Pace of autoplay"
        value={pace}
        onChange={(event) => setPace(event.currentTarget.value as Pace)}
      >
        {Object.keys(PACES).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      {interactive && (
        <label class="tick" title="Stop at each of chance's moves, to see its odds or to choose it">
          <input
            type="checkbox"
            checked={!history.settles}
            onChange={(event) => {
              history.settles = !event.currentTarget.checked;
              history.changed();
            }}
          />
          Choose for chance
        </label>
      )}
      {busy && <Working />}
      <Trouble error={download.error} />
    </div>
  );
}
