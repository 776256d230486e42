/** Hints in three steps: where to look, which clues, and the reasoning. */

import { useState } from "preact/hooks";
import { player } from "../shared/api";
import { useAction } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { Failure } from "../shared/widgets";
import { type Drawing, drawnStep, inkOf } from "./overlay";
import { ProveButton } from "./proof";
import { type Clue, capital, type Play, type Step, TIERS } from "./types";

const STAGES = [1, 2, 3] as const;
const NEXT = ["Hint", "Which clues?", "Show why", "Play it"];

/** A hint lasts until the board changes. */
export function useHint(play: Play, playMoves: (moves: string[]) => void) {
  const [told, setTold] = useState<Schemas["HintAtVersion"]>();
  const action = useAction();
  const hint = told?.version === play.version ? told.hint : undefined;
  const stage = hint?.stages.length ?? 0;

  function next() {
    if (action.busy || play.view.outcome) return;
    if (hint && stage === 3) {
      setTold(undefined);
      return playMoves(hint.moves);
    }
    action.run(async () => {
      const request = { path: { id: play.id }, body: { stage: STAGES[stage] } };
      setTold(await player.post("/api/sweeper/plays/{id}/hint", request));
    });
  }

  const step = hint?.step;
  const drawing: Drawing | undefined = hint
    ? { area: hint.area, clues: hint.clues, links: Boolean(step) }
    : undefined;
  const notes = step ? drawnStep(step, play.view) : undefined;
  const close = () => setTold(undefined);
  return { ...action, hint, stage, label: NEXT[stage], next, close, drawing, notes };
}

export function ClueList({ clues }: { clues: Clue[] }) {
  return (
    <ul class="clue-list">
      {clues.map((clue, index) => (
        <li key={index} style={{ "--ring": inkOf(index) }}>
          {capital(clue.text)}
        </li>
      ))}
    </ul>
  );
}

export function Reasoning({ step, classic }: { step: Step; classic: boolean }) {
  const key = classic
    ? "A letter is 1 for a mine and 0 for a safe tile."
    : "red(A+B)=1 says that exactly one of A and B is red.";
  return (
    <>
      <p class="reasoning">{step.text}</p>
      {step.text.includes("=") && <p class="muted small">{key}</p>}
      <p class="muted small">
        <span class="badge">{step.tier}</span> {TIERS[step.tier]}
      </p>
    </>
  );
}

export function HintCard({ help, play }: { help: ReturnType<typeof useHint>; play: Play }) {
  const { hint, stage, error } = help;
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
      {hint.step && <Reasoning step={hint.step} classic={play.view.classic} />}
      {hint.deduction && <ProveButton {...hint.deduction} />}
    </section>
  );
}
