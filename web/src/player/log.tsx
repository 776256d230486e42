/** What has happened so far, as the viewer saw and heard it. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { seatStyle } from "./seats";
import type { Entry } from "./view";
import { route, spoken, title } from "./words";

const MOST_ENTRIES = 2000;
const RECENT_STEPS = 3;

const isTold = (entry: Entry) => entry.narration.length > 0 || entry.caption !== entry.label;

/** On a phone the log is out of sight, so its news is repeated below the board. */
export function Latest({ log }: { log: Entry[] }) {
  const isNews = (entry: Entry) => entry.narration.length > 0 || (!entry.by && isTold(entry));
  const recent = log.slice(-RECENT_STEPS).filter(isNews);
  const lines = recent.flatMap((entry) =>
    entry.narration.length ? entry.narration : entry.caption,
  );
  return (
    <p class="pp-latest" aria-hidden="true">
      {lines.slice(-2).join(" ")}
    </p>
  );
}

interface Props {
  log: Entry[];
  players: string[];
}

export function Log({ log, players }: Props) {
  const box = useRef<HTMLElement>(null);
  // An observer reports at once, and again if the box shrinks to make room for the moves.
  useLayoutEffect(() => {
    const toEnd = new ResizeObserver(() => box.current?.scrollTo(0, box.current.scrollHeight));
    if (box.current) toEnd.observe(box.current);
    return () => toEnd.disconnect();
  }, [log.length]);
  // Where the author tells the story, a step with no words of its own is only bookkeeping.
  const hasStory = log.some(isTold);
  const shown = [...log.entries()].filter(([, entry]) => entry.by || !hasStory || isTold(entry));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll it once it has focus
    <section class="pp-log" ref={box} role="log" aria-label="The story so far" tabIndex={0}>
      {!shown.length && <p class="pp-aside">The game begins.</p>}
      {shown.slice(-MOST_ENTRIES).map(([number, entry]) => (
        <div key={number} style={seatStyle(players, entry.by)}>
          {(entry.caption !== entry.label || !entry.narration.length) && (
            <p class={entry.by ? "pp-deed" : "pp-event"}>
              {entry.by && players.length > 1 && <b>{spoken(entry.by)} </b>}
              {title(entry)} <small>{route(entry)}</small>
            </p>
          )}
          {entry.narration.map((line, index) => (
            <p class="pp-line" key={index}>
              {line}
            </p>
          ))}
        </div>
      ))}
    </section>
  );
}
