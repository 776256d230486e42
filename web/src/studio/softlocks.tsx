/** Can a player get stuck? The states from which a goal is out of reach, and the ways into them. */
import { useState } from "preact/hooks";
import { submitting } from "../shared/forms";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { Figures, plural } from "../shared/widgets";
import type { Outline, Program } from "./api";
import { Goal, Progress } from "./fields";
import { useJob } from "./hooks";
import type { Line } from "./plays";
import { Trouble, Words } from "./words";

interface Search {
  program: Program;
  goal: string;
  found: Schemas["SoftLocks"];
}

interface Props {
  program: Program;
  outline: Outline;
  onReplay: (line: Line, program: Program) => void;
}

export function SoftLocks({ program, outline, onReplay }: Props) {
  const [typed, setTyped] = useState<string>();
  const [last, setLast] = useState<Search>();
  const job = useJob();
  const goal = typed ?? outline.outcomes[0] ?? "";

  async function search() {
    setLast(undefined);
    const found = await job.run("/api/studio/soft-locks", { body: { ...program, goal } });
    if (found) setLast({ program, goal, found });
  }

  return (
    <div class="sheet">
      <form class="stack card" onSubmit={submitting(search)}>
        <p>A player is soft-locked when no play at all can reach their goal any more.</p>
        <div class="row last">
          <Goal label="The goal" outline={outline} value={goal} onChange={setTyped} />
          <button type="submit" class="primary" disabled={job.busy}>
            Search
          </button>
        </div>
        <Progress job={job} noun="state" />
        <Trouble error={job.error} />
      </form>
      {last && last.program !== program && (
        <p class="notice">The rules or the trace have changed since this search.</p>
      )}
      {last && <Findings {...last} onReplay={onReplay} />}
    </div>
  );
}

function summary({ goal, found: { moves, stuck, limit } }: Search): string {
  if (stuck === null && limit) return `Unknown, as the search was cut short: ${limit}.`;
  if (!moves) return `No play reaches \`${goal}\`.`;
  if (!stuck) return `No soft-locks: \`${goal}\` stays within reach, whatever is played.`;
  return `\`${goal}\` is out of reach from ${plural(stuck, "state")}.`;
}

function Findings({ onReplay, ...search }: Search & Pick<Props, "onReplay">) {
  const { program, goal, found } = search;
  const replay = (name: string, moves: string[]) => (
    <button type="button" onClick={() => onReplay({ name, never: [], moves }, program)}>
      <Icon name="play" />
      Replay {plural(moves.length, "move")}
    </button>
  );
  return (
    <>
      <Figures
        items={[
          [found.limit ? "states so far" : "states", found.states.toLocaleString("en")],
          ["soft-locked", found.stuck?.toLocaleString("en") ?? "unknown"],
          ["moves to the goal", found.moves?.length ?? (found.limit ? "unknown" : "none")],
        ]}
      />
      <section class="card claims" aria-label="Soft-locks found">
        <h2>
          <Words text={summary(search)} />
        </h2>
        {found.traps.map(
          ({ move, moves }) =>
            move && (
              <article key={move} class="row spread" aria-label="A soft-lock">
                <p>
                  <span class="badge bad">soft-lock</span> <code>{move}</code> throws the goal away.
                </p>
                {replay(`Soft-lock by ${move}`, moves)}
              </article>
            ),
        )}
        {found.moves && (
          <article class="row spread" aria-label="A shortest way">
            <p>
              <span class="badge good">reachable</span> A shortest way to <code>{goal}</code>.
            </p>
            {replay(`Reaches ${goal}`, found.moves)}
          </article>
        )}
        {found.unfired.length > 0 && (
          <p class="muted">
            No play ever uses <code>{found.unfired.join(", ")}</code>.
          </p>
        )}
      </section>
    </>
  );
}
