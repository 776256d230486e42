import { useState } from "preact/hooks";
import { type ApiError, player } from "../../shared/api";
import { plural } from "../../shared/widgets";
import type { Hint, Play } from "../types";

const GRADES = [1, 2, 3] as const;

/** Each asking tells more, until the position changes. */
export function useHints(play: Play, report: (failure: Error | undefined) => void) {
  const position = JSON.stringify(play.view);
  const [given, setGiven] = useState<{ position: string; hint: Hint }>();
  const [thinking, setThinking] = useState(false);
  const hint = given?.position === position ? given.hint : undefined;
  const canAsk = play.hints && !play.view.won && hint?.grade !== GRADES.length;

  async function ask() {
    if (thinking || !canAsk) return;
    setThinking(true);
    report(undefined);
    try {
      const request = { path: { id: play.id }, body: { grade: GRADES[hint?.grade ?? 0] } };
      setGiven({ position, hint: await player.post("/api/plays/{id}/hint", request) });
    } catch (error) {
      // The search's own words for giving up are not a player's.
      const stumped = (error as ApiError).status === 422;
      report(
        stumped ? new Error("No hint was found from here. You are on your own.") : (error as Error),
      );
    } finally {
      setThinking(false);
    }
  }

  return { hint, ask, canAsk, thinking };
}

/** The words for a hint that does not yet name the move. It rings nothing if it names a law. */
export function nudge(hint: Hint, play: Play, rings: boolean): string {
  const rest = `You can win in ${plural(hint.steps, "more step")}.`;
  if (hint.grade > 1) return `The next move needs only what is ringed. ${rest}`;
  const start = `Start with ${rings ? "what is ringed" : "a balance"}. ${rest}`;
  if (play.hinted || play.lesson) return start;
  return `${start} Another hint costs a star${play.hint_lasts ? ", even if you play again" : ""}.`;
}
