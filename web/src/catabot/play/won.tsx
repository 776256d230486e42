import { useState } from "preact/hooks";
import { player, saveFile } from "../../shared/api";
import { ProofViewer } from "../../shared/graph";
import { useLoad } from "../../shared/hooks";
import { Icon } from "../../shared/icons";
import { Await, Dialog, Figures, plural } from "../../shared/widgets";
import { headDrawing } from "../art/block";
import { Picture } from "../art/drawing";
import { Stars } from "../art/scenery";
import { Leaderboard, type Ranking } from "../lobby/leaderboard";
import type { Play, Result } from "../types";

/** Where a level stands among others. */
export interface Surroundings {
  title: string;
  back: string;
  onward: { words: string; go: () => void };
  /** The leaderboard that it counts for. */
  ranking?: Ranking;
  skip?: () => Promise<void>;
  /** Starts a new play of this level, which has had no hints. */
  afresh?: () => void;
}

function verdict(play: Play, { steps, stars }: Result): string {
  if (play.par === null) return "You found a way out.";
  if (steps > play.par)
    return `There is a way that is ${plural(steps - play.par, "step")} shorter.`;
  if (stars < 3) return "That is par. Do it without hints for the third star.";
  return steps < play.par ? "Under par. You beat the machine!" : "Right on par.";
}

/** The one place where a player sees logic, and only by asking. */
function Proof({ play }: { play: Play }) {
  const proof = useLoad(
    () => player.get("/api/plays/{id}/proof", { path: { id: play.id } }),
    [play.id],
  );
  return (
    <Await of={proof}>
      {({ graph, text, certificate }) => (
        <>
          <p>
            Every piece was a statement of logic, and each of your moves drew a conclusion. These
            are the ones that your win rests on.
          </p>
          <ProofViewer graph={graph} text={text} />
          <p>
            <button type="button" onClick={() => saveFile("proof.json", certificate)}>
              <Icon name="download" />
              Certificate
            </button>
          </p>
        </>
      )}
    </Await>
  );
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
      <Dialog
        title={play.view.game === "deduction" ? "Built!" : "Escaped!"}
        class="won"
        onClose={onClose}
      >
        <div class="prize bricks">
          <Picture of={headDrawing("happy")} />
          <Stars count={result.stars} />
        </div>
        <p class="verdict">
          {verdict(play, result)}
          {play.source === "crowd" && " Your way out is now a piece of something much larger."}
        </p>
        <Figures items={figures} />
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
          {["campaign", "daily"].includes(play.source) && (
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
