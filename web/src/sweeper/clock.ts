/** Each game's own clock. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { saveSeconds, secondsOf } from "./saved";
import type { Session } from "./session";

const TICK = 250;

/** A scored game runs on the server's clock. A free one runs from the first move, while in sight. */
export function useSeconds({ play, view, begun, restarts }: Session): number {
  const { scored, outcome } = view;
  const atFirst = () => (scored ? (play.seconds ?? 0) : play.version ? secondsOf(play.id) : 0);
  const [shown, setShown] = useState(atFirst);
  const seconds = useRef(shown);
  const running = scored ? outcome !== "won" : begun && !outcome;

  function set(value: number) {
    if (!scored && Math.floor(value) !== Math.floor(seconds.current)) saveSeconds(play.id, value);
    seconds.current = value;
    setShown(Math.floor(value));
  }

  useLayoutEffect(() => {
    if (restarts && !scored) set(0);
  }, [restarts]);

  useLayoutEffect(() => {
    if (!running) return;
    let last = Date.now();
    const timer = setInterval(() => {
      const passed = (Date.now() - last) / 1000;
      last = Date.now();
      if (scored) set(seconds.current + passed);
      // A long gap between ticks means that the device slept.
      else if (!document.hidden) set(seconds.current + Math.min(passed, 1));
    }, TICK);
    return () => clearInterval(timer);
  }, [running]);

  return scored && play.result ? play.result.best / 1000 : shown;
}

export function clock(seconds: number): string {
  const two = (value: number) => String(Math.floor(value)).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  const minutes = hours ? `${hours}:${two((seconds / 60) % 60)}` : Math.floor(seconds / 60);
  return `${minutes}:${two(seconds % 60)}`;
}
