/** What has happened so far, as the viewer saw and heard it. */
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Entry } from "./view";
import { route, spoken, title } from "./words";

const MOST_ENTRIES = 300;

interface Props {
  log: Entry[];
  players: string[];
}

export function Log({ log, players }: Props) {
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [log.length]);
  // Where the author tells the story, a step with no words of its own is only bookkeeping.
  const isTold = (entry: Entry) => entry.narration.length > 0 || entry.caption !== entry.label;
  const hasStory = log.some(isTold);
  const shown = [...log.entries()].filter(([, entry]) => entry.by || !hasStory || isTold(entry));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll it once it has focus
    <section class="pp-log" ref={box} role="log" aria-label="The story so far" tabIndex={0}>
      {!shown.length && <p class="pp-aside">The game begins.</p>}
      {shown.slice(-MOST_ENTRIES).map(([number, entry]) => (
        <div key={number} data-seat={entry.by ? players.indexOf(entry.by) % 4 : null}>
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
