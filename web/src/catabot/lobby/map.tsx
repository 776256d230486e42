/** The first screen: the three games' trails, and the other ways to play. */
import { useState } from "preact/hooks";
import { player } from "../../shared/api";
import { useLoad } from "../../shared/hooks";
import { Icon, type IconName } from "../../shared/icons";
import { Await, Dialog, plural, Tabs } from "../../shared/widgets";
import { Picture } from "../art/drawing";
import { mascot } from "../art/samples";
import { Door, Slime } from "../art/scenery";
import type { Kind, Level, Progress } from "../types";
import { addressOf, KINDS, WORLDS } from "../worlds";
import { JoinForm } from "./codes";
import { Leaderboard } from "./leaderboard";
import { nextLevel, Trail } from "./trail";

const BOARDS = [
  ...KINDS.map((kind) => [kind, WORLDS[kind].name] as const),
  ["daily", "Today"],
  ["crowd", "Crowd"],
] as const;

const STATES = { waiting: "not begun", running: "on now", over: "over" };

function starsOf(levels: Level[]): number {
  return levels.reduce((sum, level) => sum + level.stars, 0);
}

interface WayProps {
  icon: IconName;
  name: string;
  note: string;
  to: string | (() => void);
}

function Way({ icon, name, note, to }: WayProps) {
  const inside = (
    <>
      <Icon name={icon} />
      <span>
        {name} <small>{note}</small>
      </span>
    </>
  );
  return typeof to === "string" ? (
    <a class="button way" href={to}>
      {inside}
    </a>
  ) : (
    <button type="button" class="way" onClick={to}>
      {inside}
    </button>
  );
}

function Ways({ progress, kind }: { progress: Progress; kind: Kind }) {
  const { daily, crowd, contests } = progress;
  const [dialog, setDialog] = useState<"boards" | "contests">();
  const [board, setBoard] = useState<(typeof BOARDS)[number][0]>(kind);
  const close = () => setDialog(undefined);
  const streak = daily.streak > 1 ? `${daily.streak} days running` : undefined;
  const running = contests.filter((contest) => contest.state === "running").length;
  return (
    <div class="ways">
      <Way
        icon={daily.stars ? "check" : "day"}
        name="Today’s room"
        note={
          streak ?? (daily.stars ? `Won, with ${plural(daily.stars, "star")}` : "New every day")
        }
        to="#/daily"
      />
      <Way
        icon="crowd"
        name="Crowd rescue"
        note={crowd.waiting ? `${plural(crowd.waiting, "room")} waiting` : "All quiet for now"}
        to="#/crowd"
      />
      <Way
        icon="flag"
        name="Contests"
        note={running ? `${running} on now` : "Join with a code"}
        to={() => setDialog("contests")}
      />
      <Way icon="cup" name="Leaderboards" note="Who is ahead" to={() => setDialog("boards")} />
      {crowd.proofs > 0 && (
        <p class="notice credit">
          Your work in the crowd’s rooms is part of {plural(crowd.proofs, "great escape")}
          {crowd.steps > 0 && `, with ${plural(crowd.steps, "step")} of yours`}.
        </p>
      )}
      {dialog === "boards" && (
        <Dialog title="Leaderboards" onClose={close}>
          <Tabs label="Leaderboard" options={BOARDS} value={board} onChange={setBoard} />
          {board === "daily" || board === "crowd" ? (
            <Leaderboard board={board} />
          ) : (
            <Leaderboard board="campaign" kind={board} />
          )}
        </Dialog>
      )}
      {dialog === "contests" && (
        <Dialog title="Contests" onClose={close}>
          {contests.map(({ id, name, state }) => (
            <Way key={id} icon="flag" name={name} note={STATES[state]} to={`#/contest/${id}`} />
          ))}
          <JoinForm />
        </Dialog>
      )}
    </div>
  );
}

export function MapPage({ kind }: { kind: Kind }) {
  const loaded = useLoad(() => player.get("/api/catabot"), []);
  return (
    <Await of={loaded}>
      {(progress) => {
        const levels = progress.campaigns[kind] ?? [];
        const next = nextLevel(levels);
        return (
          <>
            <div class="banner bricks">
              <Slime />
              <div class="stack">
                <h1>Catabots</h1>
                <p>The blob has locked them in, and only a bare head fits through the door.</p>
                {next && (
                  <a class="button go" href={addressOf(kind, next.number)}>
                    <Icon name="play" />
                    {starsOf(levels) ? `Play level ${next.number}` : "Play"}
                  </a>
                )}
              </div>
              <Door open={!next} />
            </div>
            <div class="lobby">
              <Ways key={kind} progress={progress} kind={kind} />
              <div>
                <nav class="worlds" aria-label="Catabot games">
                  {KINDS.map((each) => (
                    <a
                      key={each}
                      href={addressOf(each)}
                      aria-current={each === kind ? "page" : undefined}
                    >
                      <Picture of={mascot(each)} />
                      <span>
                        <b>{WORLDS[each].name}</b>
                        <small>
                          {starsOf(progress.campaigns[each] ?? [])} of{" "}
                          {3 * (progress.campaigns[each]?.length ?? 0)} stars
                        </small>
                      </span>
                    </a>
                  ))}
                </nav>
                <Trail levels={levels} address={(level) => addressOf(kind, level)} />
              </div>
            </div>
          </>
        );
      }}
    </Await>
  );
}
