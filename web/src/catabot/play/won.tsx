import { useState } from "preact/hooks";
import { player } from "../../shared/api";
import { useLoad } from "../../shared/hooks";
import { Icon } from "../../shared/icons";
import { Dialog, Figures, plural } from "../../shared/widgets";
import { headDrawing } from "../art/block";
import { Picture } from "../art/drawing";
import { Stars } from "../art/scenery";
import { Leaderboard, type Ranking } from "../lobby/leaderboard";
import type { Play, Result, View } from "../types";
import { Proof } from "./proof";

/** Where a level stands among others. */
export interface Surroundings {
  title: string;
  back: string;
  onward: { words: string; go: () => void };
  /** The leaderboard that it counts for. */
  ranking?: Ranking;
  skip?: () => void;
  /** Starts a new play of this level, which has had no hints. */
  afresh?: () => void;
}

/** How a win is announced: as a title, and under the floor. */
export function cheerFor(view: View): { title: string; advice: string } {
  if (view.game === "deduction") return { title: "Built!", advice: "It is built!" };
  const winner = view.game === "first-order" && view.catabots[view.aim?.winner ?? -1];
  return winner && winner.blocks.length > 0
    ? { title: "Bred!", advice: "That catabot is new, and small enough!" }
    : { title: "Escaped!", advice: "A bare head!" };
}

function verdict({ par, hint_lasts }: Play, { steps, stars }: Result): string {
  if (par === null) return "You found a way out.";
  if (steps > par) return `There is a way that is ${plural(steps - par, "step")} shorter.`;
  if (stars === 3)
    return steps < par ? "Under par: shorter than the way we knew!" : "Right on par.";
  return hint_lasts
    ? "That is par, but a hint has cost this room’s third star."
    : "That is par. Play again without hints for the third star.";
}

const FATE_MILLISECONDS = 4000;

/** What has become of a crowd play. It claims only what a finished proof really uses. */
function Fate({ play: { id, version } }: { play: Play }) {
  const { data } = useLoad(
    () => player.get("/api/plays/{id}/fate", { path: { id } }),
    [id, version],
    ({ state }) => state === "waiting" && FATE_MILLISECONDS,
  );
  if (!data) return null;
  const share = data.steps ? `${data.steps} of your steps` : "what you proposed";
  const words = {
    used: `The great escape is complete, and it uses ${share}.`,
    waiting:
      "This room is part of a great escape that many are working on. Your play is kept, and the map will tell you if it is used.",
    unused: "The great escape takes another way, so it does not use this play.",
  };
  return <p class="aside">{words[data.state]}</p>;
}

interface Props {
  play: Play;
  result: Result;
  around: Surroundings;
  onAgain: () => void;
  onClose: () => void;
}

export function Won({ play, result, around, onAgain, onClose }: Props) {
  const [extra, setExtra] = useState<"proof" | "board">();
  const figures = Object.entries({
    Steps: result.steps,
    Par: play.par,
    "Your best": result.best,
    Score: result.score && Math.round(result.score),
  }).filter(([, value]) => value !== null);
  const back = () => setExtra(undefined);
  return (
    <>
      <Dialog title={cheerFor(play.view).title} class="won" onClose={onClose}>
        <div class="prize bricks">
          <Picture of={headDrawing("happy")} />
          <Stars count={result.stars} />
        </div>
        <p class="verdict">{verdict(play, result)}</p>
        {play.source === "crowd" && <Fate play={play} />}
        <Figures items={figures} />
        {result.score !== null && (
          <p class="aside muted">
            The score is the level’s number plus 100 divided by your steps, so a longer level scores
            less even at par.
          </p>
        )}
        <button type="button" class="primary" autofocus onClick={around.onward.go}>
          {around.onward.words}
          <Icon name="next" />
        </button>
        <div class="row others">
          <button type="button" onClick={onAgain}>
            Play again
          </button>
          {around.ranking && (
            <button type="button" onClick={() => setExtra("board")}>
              Leaderboard
            </button>
          )}
          {play.shows_proof && (
            <button type="button" onClick={() => setExtra("proof")}>
              See your proof
            </button>
          )}
        </div>
      </Dialog>
      {extra === "proof" && (
        <Dialog title="The proof that you made" class="large" onClose={back}>
          <Proof play={play} />
        </Dialog>
      )}
      {extra === "board" && around.ranking && (
        <Dialog title="Leaderboard" onClose={back}>
          <Leaderboard {...around.ranking} />
        </Dialog>
      )}
    </>
  );
}
