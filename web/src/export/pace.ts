/** Chance and the computer move by themselves, slowly enough for a person to follow. */
import { useEffect, useRef, useState } from "preact/hooks";
import { CHANCE } from "./machine";
import { SLICE, type Table } from "./table";

/** In milliseconds: between steps of a game, of a story, and of a run that has grown long. */
const PAUSE = { game: 400, story: 1100, hurried: 80 };
const UNHURRIED = 4; // steps in a row that get the full pause
const LONG = 30; // rounds in a row, after which the run may be paused
const ENDLESS = 20_000; // steps in a row, after which it pauses by itself

export function usePace(table: Table, redraw: () => void, isHeld: boolean) {
  const [isPaused, setPaused] = useState(false);
  const run = useRef({ rounds: 0, steps: 0, wasNews: true }).current;
  const { isAutomatic, play } = table;
  const isWatched = !table.people.length;
  const isRunning = isAutomatic && !isPaused && !isHeld;
  if (!isAutomatic) Object.assign(run, { rounds: 0, steps: 0, wasNews: true });

  function next() {
    const before = play.steps.length;
    run.wasNews = table.advance(SLICE);
    run.rounds++;
    run.steps += play.steps.length - before;
    if (run.steps > ENDLESS) {
      run.steps = 0;
      setPaused(true);
    }
    redraw();
  }

  function pause(): number {
    if (!run.wasNews || !play.steps.length) return 0;
    if (isWatched) return PAUSE.story;
    const wantsCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const isQuiet = !table.hasWords && play.turn === CHANCE;
    return run.rounds >= UNHURRIED || wantsCalm || isQuiet ? PAUSE.hurried : PAUSE.game;
  }

  useEffect(() => {
    if (!isRunning) return;
    const timer = setTimeout(next, pause());
    return () => clearTimeout(timer);
  }, [isRunning, play.seed, play.steps.length, run.rounds]);

  return {
    isPaused: isPaused && isAutomatic,
    hasControls: isAutomatic && (isWatched || isPaused || run.rounds > LONG),
    setPaused,
    next() {
      setPaused(true);
      next();
    },
    skip() {
      table.advance(10 * SLICE, { skipping: true });
      redraw();
    },
  };
}
