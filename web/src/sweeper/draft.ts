/** The analyser's text, with undo. It outlasts a reload. */
import { useLayoutEffect, useState } from "preact/hooks";
import { save, saved } from "./saved";

const MOST_UNDOS = 200;

export interface Draft {
  text: string;
  /** `drawn` text was written by the page, so its lines and columns mean nothing to the user. */
  source: "given" | "typed" | "drawn";
  /** The whole board from which a drawn position came, as a drawing holds no hidden tiles. */
  layout: string | null;
}

function stored(ofGame: boolean): Draft {
  if (ofGame) return { text: saved("gamePosition"), source: "drawn", layout: null };
  return { text: saved("position"), source: "given", layout: saved("layout") };
}

/** A game's position is kept apart from the user's own, so that neither replaces the other. */
export function useDraft(ofGame: boolean) {
  const [{ drafts, at }, setHistory] = useState(() => ({ drafts: [stored(ofGame)], at: 0 }));
  const draft = drafts[at] as Draft;

  useLayoutEffect(() => {
    save(ofGame ? "gamePosition" : "position", draft.text);
    if (!ofGame) save("layout", draft.layout);
  }, [draft]);

  function change(next: Draft) {
    setHistory(({ drafts, at }) => {
      if (drafts[at]?.text === next.text) return { drafts, at };
      // A run of typing is one change.
      const typingOn = next.source === "typed" && drafts[at]?.source === "typed";
      const kept = drafts.slice(0, typingOn ? at : at + 1).slice(-MOST_UNDOS);
      return { drafts: [...kept, next], at: kept.length };
    });
  }

  const travel = (by: number) =>
    drafts[at + by] ? () => setHistory({ drafts, at: at + by }) : undefined;
  return { ...draft, change, undo: travel(-1), redo: travel(1) };
}
