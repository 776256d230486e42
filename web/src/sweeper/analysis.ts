/** The analyser's text, and what the server makes of it. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { anyone } from "../shared/api";
import type { Schemas } from "../shared/schema";
import { type Draft, useDraft } from "./draft";
import { positionText } from "./position";
import type { Note } from "./tile";
import { keyOf, percent, type View } from "./types";

export type Verdict = Schemas["CellVerdict"];

export type Report = Schemas["Analysis"];

const PAUSE = 200;

export type Analysis = ReturnType<typeof useAnalysis>;

interface Answer {
  text: string;
  report?: Report;
  fault?: Schemas["UnreadablePosition"];
}

export function useAnalysis(ofGame: boolean) {
  const { text, source, layout, change, undo, redo } = useDraft(ofGame);
  const [view, setView] = useState<View>();
  const [answer, setAnswer] = useState<Answer>();

  // One request at a time: a worker would finish an abandoned one all the same.
  const asking = useRef(Promise.resolve());
  useLayoutEffect(() => {
    let wanted = true;
    async function ask() {
      if (!wanted) return;
      const reply = await anyone
        .post("/api/sweeper/analysis", { body: { text } })
        .catch((error: Error) => ({ fault: error.message, reason: error.message }));
      if (!wanted) return;
      if ("fault" in reply) return setAnswer({ text, fault: reply });
      setAnswer({ text, report: reply });
      setView(reply.view);
    }
    const queue = () => {
      asking.current = asking.current.then(ask);
    };
    setTimeout(queue, answer ? PAUSE : 0);
    return () => {
      wanted = false;
    };
  }, [text]);

  const fresh = answer?.text === text ? answer : undefined;
  const board = fresh?.report?.playable ? text : layout;
  const drawn = source === "drawn";
  return {
    text,
    setText(text: string, source: Draft["source"] = "given") {
      change({ text, source, layout: null });
    },
    /** The last position that was read or drawn. It stays while the text has a fault. */
    view,
    draw(next: View) {
      setView(next);
      change({ text: positionText(next), source: "drawn", layout: board });
    },
    /** The text of the whole board, if this is one or was drawn from one. */
    board,
    layout,
    drawn,
    undo,
    redo,
    report: fresh?.report,
    fault: drawn ? fresh?.fault?.reason : fresh?.fault?.fault,
    busy: !fresh,
  };
}

export function verdictWords({ left }: Verdict): string {
  return left.map((colour) => (colour === "mine" ? "a mine" : colour)).join(" or ");
}

/** `tier` keeps to the cells that need that one. `colour` is the one whose odds are shown. */
export function reportNotes(report: Report, tier: string | null, colour: string | null) {
  const notes = new Map<string, Note>();
  const letters = new Map(report.letters.map((named) => [keyOf(named), named[2]]));
  for (const cell of report.cells) {
    const shown = tier ? cell.tiers.find((name) => name === tier) : cell.tiers[0];
    const settled = cell.left.length === 1;
    const chance = colour && !settled ? cell.odds[colour]?.value : undefined;
    const odds = chance === undefined ? undefined : percent(chance);
    const said = shown && `must be ${verdictWords(cell)} at the ${shown} tier`;
    notes.set(keyOf(cell.at), {
      ghost: shown && settled ? cell.left[0] : undefined,
      not: shown ? report.view.palette.filter((name) => !cell.left.includes(name)) : [],
      tier: settled ? shown : undefined,
      chance,
      letter: odds ? undefined : letters.get(keyOf(cell.at)),
      words: [said, odds && `${odds} ${colour}`].filter(Boolean).join(", "),
    });
  }
  return notes;
}
