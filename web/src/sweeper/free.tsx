/** Free play: a board from the settings or from a code. */
import { useLayoutEffect, useState } from "preact/hooks";
import { ApiError, player } from "../shared/api";
import { useAction, useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import { Await, CopyButton, Dialog, Failure } from "../shared/widgets";
import { Guide } from "./guide";
import { positionText, withoutMarks } from "./position";
import { save, saved } from "./saved";
import { useSession } from "./session";
import { newBoard, openCode, SettingsDialog, show } from "./settings";
import { Table } from "./table";
import type { Catalogue, Play } from "./types";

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
    else if (saved("current")?.play !== play.id) save("current", { play: play.id, seconds: 0 });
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
      {choosing && <SettingsDialog catalogue={catalogue} onClose={() => setChoosing(false)} />}
    </>
  );
}

function Game(props: { first: Play; catalogue: Catalogue; choose: preact.JSX.Element }) {
  const session = useSession(props.first);
  const [sharing, setSharing] = useState(false);
  const another = useAction();
  const { view, id } = session.play;

  function analyse() {
    save("position", positionText(withoutMarks(view)));
    location.hash = "#/analyse";
  }

  const won = (
    <>
      <Failure error={another.error} />
      <button
        type="button"
        class="primary"
        disabled={another.busy}
        onClick={() => another.run(() => newBoard(saved("settings")).then(show))}
      >
        Another board
      </button>
    </>
  );
  return (
    <Table session={session} title={view.title} actions={props.choose} won={won}>
      <div class="row">
        <button type="button" onClick={() => setSharing(true)}>
          Share
        </button>
        <button type="button" disabled={view.outcome === "won"} onClick={analyse}>
          Analyse
        </button>
      </div>
      <Guide view={view} catalogue={props.catalogue} />
      {sharing && <ShareDialog id={id} onClose={() => setSharing(false)} />}
    </Table>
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
