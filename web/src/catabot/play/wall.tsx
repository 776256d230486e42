import { Door, Slime } from "../art/scenery";
import type { Kind, Play } from "../types";

const TAUNTS = [
  "Nobody with a body fits through that door.",
  "Stay a while. Stay for ever.",
  "You will never get out of this one.",
  "I counted your legs. Far too many.",
  "Go on, make more of you. I have room.",
];

/** For those who came by a link, and have played no lesson. */
const GISTS: Record<Kind, string> = {
  propositional: "Mate a plug with a socket of its kind, and both vanish. Make a bare head.",
  "first-order": "Mate plugs with sockets to make a bare head. A tank takes any brick.",
  deduction: "Build the blueprint with the flag. The ? above has the rules.",
};

/** What the sign says in a room that has no lesson of its own. */
function gist({ view, open, source, confirmed }: Play): string {
  const helps = open ? " Every new catabot may help the crowd, even if you do not win." : "";
  if (view.game === "first-order" && view.aim) {
    const parts = `${view.aim.size} parts at most, counting blocks, bricks and tanks`;
    return `Breed a catabot that nobody has yet, with ${parts}.${helps}`;
  }
  if (source === "campaign" || !confirmed) return "";
  const plain = view.game === "first-order" && !view.catabots.some(({ tanks }) => tanks);
  return GISTS[plain ? "propositional" : view.game] + helps;
}

function taunt({ view, number, id, confirmed }: Play): string {
  if (view.won) return "No! How did you do that?";
  if (!confirmed) return "Nobody knows if this room has a way out. Not even I.";
  if (view.game === "deduction") return "Build that, and I shall open the door. As if you could.";
  return TAUNTS[(number ?? id) % TAUNTS.length] ?? "";
}

/** The back of the room: the blob, the door, and the level's lesson if it has one. */
export function Wall({ play }: { play: Play }) {
  const { view } = play;
  const lesson = play.lesson || gist(play);
  return (
    <div class="wall bricks">
      <Slime beaten={view.won} />
      {lesson && !view.won ? <p class="sign">{lesson}</p> : <p class="speech">{taunt(play)}</p>}
      <Door open={view.won} />
    </div>
  );
}
