/** "No play of up to K steps reaches this", as a problem for the catabot crowd. */

import { useState } from "preact/hooks";
import { owner } from "../shared/api";
import { type Loaded, useAction, useLoad } from "../shared/hooks";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { plural } from "../shared/widgets";
import type { Program } from "./api";
import { useJob } from "./hooks";
import type { Line } from "./plays";
import { Trouble, Words } from "./words";

type Question = Schemas["Question"];

const BADGES = {
  splitting: ["", "preparing"],
  open: ["", "with the crowd"],
  proved: ["good", "proved"],
  satisfiable: ["bad", "violated"],
  unknown: ["warn", "unknown"],
  failed: ["warn", "failed"],
};

export function useCrowd(shown: boolean): Loaded<Question[]> {
  return useLoad(
    async () => (shown ? (await owner.get("/api/studio/questions")).questions : []),
    [shown],
    (questions) => {
      const any = (wanted: string) => questions.some(({ status }) => status === wanted);
      return any("splitting") ? 700 : any("open") && 5000;
    },
  );
}

export function AskCrowd(props: { program: Program; pattern: string; onAsked: () => void }) {
  const { program, pattern, onAsked } = props;
  const [depth, setDepth] = useState(6);
  const [asked, setAsked] = useState<Schemas["Asked"]>();
  const job = useJob();
  return (
    <>
      <form
        class="row"
        onSubmit={async (event) => {
          event.preventDefault();
          setAsked(undefined);
          setAsked(
            await job.run("/api/studio/questions", { body: { ...program, pattern, depth } }),
          );
          onAsked();
        }}
      >
        <button type="submit" disabled={job.busy} title="Make it a problem for catabot players">
          <Icon name="crowd" />
          {job.busy ? "Asking…" : "Ask the crowd"}
        </button>
        <label class="tick depth">
          up to
          <input
            type="number"
            required
            min={0}
            max={1000}
            defaultValue={depth}
            onInput={(event) => setDepth(event.currentTarget.valueAsNumber)}
          />
          steps
        </label>
      </form>
      <Trouble error={job.error} />
      {asked && (
        <p class="notice" role="status">
          {asked.id === null ? (
            <Words
              text={`No crowd is needed: the rules alone show that ${asked.claim}. Try more steps.`}
            />
          ) : (
            `${asked.repeated ? "That has been asked already" : "Asked"}. It is listed at the foot of this panel.`
          )}
        </p>
      )}
    </>
  );
}

interface Props {
  crowd: Loaded<Question[]>;
  /** Of the rules and the start that the other panels now use. */
  digest: string;
  trace: number;
  onReplay: (line: Line, program: Program) => void;
}

export function CrowdQuestions({ crowd, digest, trace, onReplay }: Props) {
  const { run, error } = useAction();

  async function replay({ id, pattern }: Question) {
    const { moves, ...program } = await owner.get("/api/studio/questions/{id}/counterexample", {
      path: { id },
    });
    onReplay({ name: `Breaks ${pattern}`, never: [pattern], moves }, program);
  }

  if (!crowd.data?.length) return <Trouble error={crowd.error} />;
  return (
    <section class="card claims" aria-label="Questions for the crowd">
      <h2>Asked of the crowd</h2>
      {crowd.data.map((question) => {
        const { id, status, claim, levels, solved, subject } = question;
        const [look, word] = BADGES[status];
        return (
          <article key={id} class="stack" aria-label={claim}>
            <div class="row claim">
              <span class={`badge ${look}`} role="status">
                {word}
              </span>
              <p>
                <Words text={claim} />
              </p>
            </div>
            {subject.digest !== digest ? (
              <p class="notice">
                This is about earlier rules, or another program. It says nothing of the rules as
                they are now.
              </p>
            ) : (
              subject.trace !== trace && (
                <p class="notice">This is about plays from trace {subject.trace}.</p>
              )
            )}
            {status === "open" && (
              <p>
                {solved} of {plural(levels, "level")} solved. <a href="/catabot">Play some</a>, or
                follow it on the <a href="/owner">owner's page</a>.
              </p>
            )}
            {status === "proved" && (
              <p>
                <Words text={question.caveat} /> The proof is on the{" "}
                <a href="/owner">owner's page</a>.
              </p>
            )}
            {(status === "unknown" || status === "failed") && <p>{question.detail}</p>}
            {status === "satisfiable" && (
              <p>
                <button type="button" class="primary" onClick={() => run(() => replay(question))}>
                  <Icon name="play" />
                  Replay the counterexample
                </button>
              </p>
            )}
          </article>
        );
      })}
      <Trouble error={error} />
    </section>
  );
}
