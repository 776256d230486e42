/** What is said about the board. In a narrow window it stays at the foot, so that both show. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { focusOf } from "./board";

const GAP = 8;

/** Whenever `showing` changes, the part of the board in question is scrolled clear of the dock. */
export function Dock({ showing, children }: { showing: unknown; children: ComponentChildren }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const dock = ref.current;
    const board = dock?.closest(".layout")?.querySelector(".board");
    if (!dock || !board || getComputedStyle(dock).position !== "sticky") return;
    const [news, line] = [
      dock.querySelector(".news"),
      dock.querySelector("li [aria-pressed=true]"),
    ];
    if (news && line) {
      const below = line.getBoundingClientRect().bottom - news.getBoundingClientRect().bottom;
      news.scrollTop += below + GAP;
    }
    const focus = focusOf(board);
    if (!focus) return;
    // The whole board if it fits, and otherwise as much as keeps the focus in sight.
    const hidden = board.getBoundingClientRect().bottom + GAP - dock.getBoundingClientRect().top;
    scrollBy(0, Math.min(Math.max(hidden, 0), focus.top - 6 * GAP));
  }, [JSON.stringify(showing)]);
  return (
    <div class="stack dock" ref={ref}>
      {children}
    </div>
  );
}
