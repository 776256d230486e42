/** A play on the server, and its clock. */
import { useEffect, useRef, useState } from "preact/hooks";
import { ApiError, player } from "../shared/api";
import { save, saved } from "./saved";
import { asSweeperPlay, type GameView, type Play } from "./types";

export interface Session {
  play: Play;
  error: Error | undefined;
  busy: boolean;
  /** `choose` runs when the moves before it have been answered, so that quick hands lose none. */
  move: (choose: (view: GameView) => string | null) => void;
  undo: () => void;
  redo: () => void;
  reset: () => void;
}

export const canUndo = (play: Play) => play.can_undo && !(play.view.scored && play.result);

export function useSession(first: Play): Session {
  const [play, setPlay] = useState(first);
  const [error, setError] = useState<Error>();
  const [waiting, setWaiting] = useState(0);
  const line = useRef({ play: first, end: Promise.resolve() }).current;

  async function send(verb: "moves" | "undo" | "redo" | "reset", body: { move?: string }) {
    const { id, version } = line.play;
    try {
      const request = { path: { id }, body: { ...body, version } };
      line.play = asSweeperPlay(await player.post(`/api/plays/{id}/${verb}`, request));
      setError(undefined);
    } catch (failure) {
      // After a move in another window, the refusal brings the play as it now is.
      const current = failure instanceof ApiError && failure.body?.play;
      if (current) line.play = asSweeperPlay(current);
      setError(failure as Error);
    }
    setPlay(line.play);
  }

  function queue(act: (play: Play) => Promise<void> | false) {
    setWaiting((count) => count + 1);
    line.end = line.end
      .then(() => act(line.play) || undefined)
      .finally(() => setWaiting((count) => count - 1));
  }

  return {
    play,
    error,
    busy: waiting > 0,
    move: (choose) =>
      queue(({ view }) => {
        const move = view.outcome ? null : choose(view);
        return move !== null && send("moves", { move });
      }),
    undo: () => queue((now) => canUndo(now) && send("undo", {})),
    redo: () => queue((now) => now.can_redo && send("redo", {})),
    reset: () => queue((now) => canUndo(now) && send("reset", {})),
  };
}

/** A scored game runs on the server's clock. A free one runs from the first move, while in sight. */
export function useSeconds({ id, version, view, result, seconds: atFirst }: Play): number {
  const kept = saved("current");
  const [seconds, setSeconds] = useState(atFirst ?? (kept?.play === id ? kept.seconds : 0));
  const { scored, outcome } = view;
  const running = scored ? outcome !== "won" : version > 0 && !outcome;

  useEffect(() => {
    if (saved("current")?.play === id) save("current", { play: id, seconds });
  }, [Math.floor(seconds)]);

  useEffect(() => {
    if (!running) return;
    let last = Date.now();
    const timer = setInterval(() => {
      const passed = (Date.now() - last) / 1000;
      last = Date.now();
      if (scored || !document.hidden)
        setSeconds((s) => s + (scored ? passed : Math.min(passed, 1)));
    }, 250);
    return () => clearInterval(timer);
  }, [running]);
  return scored && result ? result.best / 1000 : seconds;
}

export function clock(seconds: number): string {
  const two = (value: number) => String(Math.floor(value)).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  const minutes = hours ? `${hours}:${two((seconds / 60) % 60)}` : Math.floor(seconds / 60);
  return `${minutes}:${two(seconds % 60)}`;
}
