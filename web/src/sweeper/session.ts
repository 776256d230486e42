/** A play on the server, shown without waiting for the server. */
import { useMemo, useReducer, useState } from "preact/hooks";
import { useWindowEvent } from "../shared/hooks";
import { type Foreseen, foresee } from "./foresight";
import { isMove, Outbox } from "./outbox";
import type { Play } from "./types";

export type Session = ReturnType<typeof useSession>;

export function useSession(first: Play) {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const [outbox] = useState(() => new Outbox(first, () => redraw()));
  const [restarts, setRestarts] = useState(0);
  const { play, waiting, stalled, error } = outbox;
  const view = useMemo(() => foresee(play.view, waiting), [play, waiting]);
  const scoreStands = play.view.scored && play.result !== null;

  useWindowEvent("beforeunload", (event) => outbox.stalled && event.preventDefault());

  return {
    /** As the server last gave it. */
    play,
    /** With the player's latest moves on it. */
    view,
    error,
    stalled,
    busy: waiting.length > 0,
    /** How often the game has been restarted on this screen. */
    restarts,
    /** Whether any move stands or is on its way. */
    begun: waiting.slice(waiting.lastIndexOf("restart") + 1).some(isMove)
      ? true
      : play.can_undo && !waiting.includes("restart"),
    canUndo: !scoreStands && (play.can_undo || waiting.length > 0),
    canRedo: play.can_redo || waiting.includes("undo"),
    /** `choose` sees the board as it is now, even if it has not been drawn since the last move. */
    move(choose: (view: Foreseen) => string | null) {
      const now = foresee(outbox.play.view, outbox.waiting);
      const move = now.outcome ? null : choose(now);
      if (move !== null) outbox.add(move);
    },
    undo: () => scoreStands || outbox.add("undo"),
    redo: () => outbox.add("redo"),
    restart() {
      setRestarts((count) => count + 1);
      outbox.add("restart");
    },
    /** The play, once the server has all that was done in it. */
    settled: () => outbox.emptied.then(() => outbox.play),
  };
}
