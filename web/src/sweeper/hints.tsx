/** Hints in three steps: where to look, which clues, and the reasoning. */

import { useState } from "preact/hooks";
import { player } from "../shared/api";
import type { Schemas } from "../shared/schema";
import { Failure } from "../shared/widgets";
import { useAttempt } from "./attempt";
import { type Picture, premisesPicture, stepPicture } from "./pictures";
import { ProveButton } from "./proof";
import type { Session } from "./session";
import { ClueList, Exclusions, Reasoning } from "./steps";

const STAGES = [1, 2, 3] as const;
const NEXT = ["Hint", "Which clues?", "Show why", "Play it"];

export type Help = ReturnType<typeof useHint>;

/** A hint lasts until the board changes. */
export function useHint(session: Session) {
  const { play, view } = session;
  const [told, setTold] = useState<Schemas["HintAtVersion"]>();
  const [line, setLine] = useState<number>();
  const action = useAttempt(play.version);
  const hint = told?.version === play.version && !session.busy ? told.hint : undefined;
  const stage = hint?.stages.length ?? 0;
  const close = () => setTold(undefined);

  function next() {
    if (action.busy || view.outcome) return;
    setLine(undefined);
    if (hint && stage === 3) {
      close();
      for (const move of hint.moves) session.move(() => move);
      return;
    }
    action.run(async () => {
      const { id, view } = await session.settled();
      if (view.outcome) return;
      const request = { path: { id }, body: { stage: STAGES[stage] } };
      setTold(await player.post("/api/sweeper/plays/{id}/hint", request));
    });
  }

  function picture(): Picture | undefined {
    if (!hint) return undefined;
    const { notes, drawing } = hint.step
      ? stepPicture(view, hint.step, line)
      : premisesPicture(hint);
    return { notes, drawing: { ...drawing, area: hint.area } };
  }

  return { ...action, hint, stage, label: NEXT[stage], next, close, line, setLine, picture };
}

export function HintCard({ help, classic }: { help: Help; classic: boolean }) {
  const { hint, stage, error, line, setLine } = help;
  if (error) return <Failure error={error} />;
  if (hint === undefined) return null;
  if (hint === null) return <p class="notice">The clues force no tile here: you have to guess.</p>;
  return (
    <section class="card stack hint" aria-label="Hint">
      <h2>
        {["Where to look", "Which clues", "Why"][stage - 1]} <small>{stage} of 3</small>
      </h2>
      {stage === 1 && <p>{hint.stages[0]}</p>}
      {stage === 2 && <ClueList clues={hint.clues} />}
      {stage === 2 && <Exclusions of={hint.exclusions} />}
      {hint.step && <Reasoning step={hint.step} {...{ classic, line }} onLine={setLine} />}
      {hint.deduction && <ProveButton {...hint.deduction} />}
    </section>
  );
}
