/** Free play: a board from the settings or from a code. */
import { useLayoutEffect, useState } from "preact/hooks";
import { ApiError, player } from "../shared/api";
import { useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import { Await, CopyButton, Dialog, Failure } from "../shared/widgets";
import { useAttempt } from "./attempt";
import { Guide } from "./guide";
import { useShortcuts } from "./keys";
import { positionText, withoutMarks } from "./position";
import { PRESETS } from "./recipe";
import { save, saved, setCurrent } from "./saved";
import { useSession } from "./session";
import { newBoard, openCode, SettingsDialog, show } from "./settings";
import { Table } from "./table";
import type { Catalogue, Play, Settings } from "./types";
import { giveUp, Unfinished } from "./unfinished";

const fetchPlay = (id: number | string) =>
  player.get("/api/sweeper/plays/{id}", { path: { id: Number(id) } });

/** The board that was left unfinished, or else a new one. */
async function latest(): Promise<Play> {
  const current = saved("current");
  const last = await (current ? fetchPlay(current.play) : Promise.resolve(null)).catch((error) => {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  });
  return last && last.view.outcome !== "won" ? last : newBoard(saved("settings"));
}

interface Props {
  catalogue: Catalogue;
  id?: string;
  code?: string;
}

export function FreePlay({ catalogue, id, code }: Props) {
  const [choosing, setChoosing] = useState(false);
  const loaded = useLoad(async () => {
    const play = await (code ? openCode(code) : id ? fetchPlay(id) : latest());
    if (play.view.scored) location.replace("#/daily");
    else setCurrent(play.id);
    return play;
  }, [id, code]);

  // A reload then comes back to this play, and does not start another.
  useLayoutEffect(() => {
    if (loaded.data?.view.scored === false)
      history.replaceState(null, "", `#/play/${loaded.data.id}`);
  }, [loaded.data]);

  const choose = (
    <button type="button" onClick={() => setChoosing(true)}>
      <Icon name="plus" /> New board
    </button>
  );
  return (
    <>
      <Await of={loaded}>
        {(play) => <Game key={play.id} first={play} catalogue={catalogue} choose={choose} />}
      </Await>
      {loaded.error && <p>{choose}</p>}
      {loaded.error && <Unfinished />}
      {choosing && <SettingsDialog catalogue={catalogue} onClose={() => setChoosing(false)} />}
    </>
  );
}

function Game(props: { first: Play; catalogue: Catalogue; choose: preact.JSX.Element }) {
  const session = useSession(props.first);
  const [sharing, setSharing] = useState(false);
  const { view, id, version } = session.play;
  const another = useAttempt(version);

  function start(settings: Settings) {
    if (another.busy) return;
    another.run(async () => {
      const [last, next] = await Promise.all([session.settled(), newBoard(settings)]);
      // Lost games would otherwise crowd the unfinished ones out of the server's list.
      if (last.view.outcome === "lost") giveUp(id).catch(() => undefined);
      show(next);
    });
  }

  useShortcuts((key, event) => {
    const wanted = (key === "n" || key === "f2") && !event.ctrlKey && !event.metaKey;
    if (wanted && !event.repeat) start(saved("settings"));
    return wanted;
  });

  async function analyse() {
    save("gamePosition", positionText(withoutMarks((await session.settled()).view)));
    location.hash = `#/analyse/game/${id}`;
  }

  const again = (
    <button
      type="button"
      class="primary"
      aria-keyshortcuts="N F2"
      disabled={another.busy}
      onClick={() => start(saved("settings"))}
    >
      New game <kbd>N</kbd>
    </button>
  );
  const actions = (
    <div class="row starters">
      {PRESETS.map(([name, settings]) => (
        <button type="button" key={name} disabled={another.busy} onClick={() => start(settings)}>
          {name}
        </button>
      ))}
      {props.choose}
    </div>
  );
  return (
    <>
      <Failure error={another.error} />
      <Table session={session} title={view.title} actions={actions} won={again} again={again}>
        <div class="row">
          <button type="button" onClick={() => setSharing(true)}>
            Share
          </button>
          <button type="button" disabled={view.outcome === "won"} onClick={analyse}>
            Analyse
          </button>
        </div>
        <Unfinished beside={id} />
        <Guide view={view} catalogue={props.catalogue} />
        {sharing && <ShareDialog id={id} onClose={() => setSharing(false)} />}
      </Table>
    </>
  );
}

function ShareDialog({ id, onClose }: { id: number; onClose: () => void }) {
  const loaded = useLoad(() => player.get("/api/sweeper/plays/{id}/code", { path: { id } }), []);
  return (
    <Dialog title="Share this board" onClose={onClose}>
      <Await of={loaded}>
        {({ code }) => (
          <>
            <p>The code is the whole board. It opens on any Playproof, and in the terminal.</p>
            <textarea readOnly rows={4} aria-label="Share code" value={code} />
            <div class="row">
              <CopyButton text={`${location.origin}/sweeper#/code/${code}`} label="Copy link" />
              <CopyButton text={code} label="Copy code" />
            </div>
          </>
        )}
      </Await>
    </Dialog>
  );
}
