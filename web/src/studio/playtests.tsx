/** Links for playtesters, and what they played. */

import { useState } from "preact/hooks";
import { owner } from "../shared/api";
import { useAction, useLoad } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { CopyButton, plural, Scroll } from "../shared/widgets";
import type { Computer, Outline, Program } from "./api";
import type { Line } from "./plays";
import { Seats } from "./seats";
import { Trouble, when } from "./words";

type Playtest = Schemas["Playtest"];

type Played = Schemas["PlaytestPlay"];

interface Props {
  /** Absent unless the text in the editor has been checked, and can be played. */
  program?: Program;
  outline?: Outline;
  faulty: boolean;
  onReplay: (line: Line, program: Program) => void;
}

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const POLL = 4000;
const ENDINGS = { quiescent: "finished", limit: "hit the limit", violated: "broke an invariant" };

export function Playtests({ program, outline, faulty, onReplay }: Props) {
  const [showState, setShowState] = useState(true);
  const { run, busy, error } = useAction();
  const [seats, setSeats] = useState<Computer>({});
  const all = useLoad(
    async () => (await owner.get("/api/studio/playtests")).playtests,
    [],
    () => POLL,
  );
  const computer = Object.fromEntries(
    Object.entries(seats).filter(([player]) => outline?.players.includes(player)),
  );

  async function share() {
    if (!program) return;
    const body = { ...program, show_state: showState, computer };
    await owner.post("/api/studio/playtests", { body });
    all.reload();
  }

  return (
    <div class="sheet">
      <div class="stack card">
        <p>
          A link lets anyone who can reach this server play the game as it is now. They never see
          the rules, and later edits do not change their game.
        </p>
        {outline && outline.players.length > 1 && (
          <div class="row">
            <Seats outline={outline} computer={computer} person="Playtester" onChange={setSeats} />
          </div>
        )}
        <div class="row spread">
          <label class="tick">
            <input
              type="checkbox"
              checked={showState}
              onChange={(event) => setShowState(event.currentTarget.checked)}
            />
            Show them the facts, and not only the board and the narration
          </label>
          <button
            type="button"
            class="primary"
            disabled={busy || !program}
            onClick={() => run(share)}
          >
            Make a link
          </button>
        </div>
        {faulty && (
          <p class="notice" role="status">
            To make a link, first mend the errors in the rules, and give them a <code>#trace</code>.
          </p>
        )}
        {LOOPBACK.test(location.hostname) && (
          <p class="muted">
            A link to {location.hostname} works only on this machine. For others, start the server
            with <code>--host 0.0.0.0</code> and put this machine's name in the link.
          </p>
        )}
        <Trouble error={error ?? all.error} />
      </div>
      {all.data?.map((playtest, index) => (
        <Shared
          key={playtest.id}
          playtest={playtest}
          newest={index === 0}
          onChange={all.reload}
          onReplay={onReplay}
        />
      ))}
    </div>
  );
}

interface SharedProps extends Pick<Props, "onReplay"> {
  playtest: Playtest;
  newest: boolean;
  onChange: () => void;
}

function Shared({ playtest, newest, onChange, onReplay }: SharedProps) {
  const { id, code, name, open, created, plays } = playtest;
  const computer = Object.keys(playtest.computer ?? {});
  const [listed, setListed] = useState(newest);
  const { run, error } = useAction();
  const link = `${location.origin}/playtest#${code}`;
  const path = { id };
  const toggle = () =>
    run(() =>
      owner.patch("/api/studio/playtests/{id}", { path, body: { open: !open } }).then(onChange),
    );

  function remove() {
    if (!confirm(`Delete this link and its ${plural(plays, "play")}?`)) return;
    run(() => owner.delete("/api/studio/playtests/{id}", { path }).then(onChange));
  }

  return (
    <article class="stack card" aria-label={`Playtest of ${name}`}>
      <div class="row">
        <h2>{name}</h2>
        <span class={open ? "badge good" : "badge"}>{open ? "open" : "closed"}</span>
        <span class="muted">{when(created)}</span>
        {computer.length > 0 && (
          <span class="muted">The computer plays {computer.join(", ")}.</span>
        )}
      </div>
      <a class="address" href={link} target="_blank" rel="noreferrer">
        {link}
      </a>
      <div class="row">
        <CopyButton text={link} label="Copy the link" />
        <button type="button" onClick={toggle}>
          {open ? "Close" : "Reopen"}
        </button>
        <button type="button" class="danger" onClick={remove}>
          Delete
        </button>
      </div>
      <Trouble error={error} />
      {plays ? (
        <details open={listed} onToggle={(event) => setListed(event.currentTarget.open)}>
          <summary>{plural(plays, "play")}</summary>
          {listed && <Plays playtest={id} onReplay={onReplay} />}
        </details>
      ) : (
        <p class="muted">Nobody has played yet.</p>
      )}
    </article>
  );
}

function Plays({ playtest, onReplay }: { playtest: number } & Pick<Props, "onReplay">) {
  const action = useAction();
  const { data, error } = useLoad(
    () => owner.get("/api/studio/playtests/{id}/plays", { path: { id: playtest } }),
    [playtest],
    () => POLL,
  );

  async function replay({ id, player }: Played) {
    const { moves, ...program } = await owner.get("/api/studio/playtests/{id}/plays/{play}", {
      path: { id: playtest, play: id },
    });
    onReplay({ name: `${player}, play ${id}`, never: [], moves }, program);
  }

  return (
    <Scroll label={`Plays of playtest ${playtest}`}>
      <Trouble error={error ?? action.error} />
      <table>
        <thead>
          <tr>
            <th>Playtester</th>
            <th>Play</th>
            <th>
              <span class="unseen">Replay</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {data?.plays.map((play) => (
            <tr key={play.id}>
              <th scope="row">
                {play.player}
                <small>{when(play.updated)}</small>
              </th>
              <td>
                {plural(play.length, "move")}, {play.ended ? ENDINGS[play.ended] : "unfinished"}
                {play.note && <q>{play.note}</q>}
              </td>
              <td class="number">
                <button type="button" onClick={() => action.run(() => replay(play))}>
                  Replay
                </button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Scroll>
  );
}
