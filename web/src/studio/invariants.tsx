/** Can it ever happen? The program's own invariants, and the designer's questions. */
import { useEffect, useState } from "preact/hooks";
import { saveFile } from "../shared/api";
import { submitting } from "../shared/forms";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { plural, Scroll } from "../shared/widgets";
import type { Outline, Program } from "./api";
import { AskCrowd, CrowdQuestions, useCrowd } from "./crowd";
import { keyOf } from "./drafts";
import { Progress } from "./fields";
import { useJob, useShared } from "./hooks";
import type { Line } from "./plays";
import { Trouble, Words } from "./words";

type Finding = Schemas["Finding"];

interface Props {
  draft: string;
  program: Program;
  outline: Outline;
  shown: boolean;
  onReplay: (line: Line, program?: Program) => void;
}

const BUDGETS = [15, 60, 300];
const LOOKS = { proved: "good", violated: "bad", unknown: "warn" };

export function Invariants({ draft, program, outline, shown, onReplay }: Props) {
  const [questions, setQuestions] = useShared<string[]>(keyOf(draft, "questions"), []);
  const [typed, setTyped] = useState("");
  const [seconds, setSeconds] = useState(BUDGETS[0] as number);
  const crowd = useCrowd(shown);
  const common = { program, seconds, shown, onReplay, onAsked: crowd.reload };
  return (
    <div class="sheet">
      <form
        class="row last card"
        onSubmit={submitting(() => {
          if (typed.trim()) setQuestions([...new Set([typed.trim(), ...questions])]);
          setTyped("");
        })}
      >
        <label class="field wide">
          Can a play ever reach…
          <input
            class="pattern"
            placeholder={outline.outcomes.slice(0, 2).join(" * ") || "a pattern"}
            maxLength={500}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <label class="field amount">
          Think for
          <select value={seconds} onChange={(e) => setSeconds(Number(e.currentTarget.value))}>
            {BUDGETS.map((budget) => (
              <option key={budget} value={budget}>
                {budget} s
              </option>
            ))}
          </select>
        </label>
        <button type="submit" class="primary">
          Ask
        </button>
      </form>
      {questions.map((pattern) => (
        <Claims
          key={pattern}
          {...common}
          claims={[{ name: pattern, pattern }]}
          never={[pattern]}
          onRemove={() => setQuestions(questions.filter((other) => other !== pattern))}
        />
      ))}
      {outline.invariants.length ? (
        <Claims {...common} claims={outline.invariants} never={[]} />
      ) : (
        <p class="muted">
          The program has no invariants. Add one as <code>#never NAME : PATTERN.</code>
        </p>
      )}
      <CrowdQuestions
        crowd={crowd}
        digest={outline.digest}
        trace={program.trace}
        onReplay={onReplay}
      />
    </div>
  );
}

interface ClaimsProps extends Pick<Props, "program" | "shown" | "onReplay"> {
  claims: Outline["invariants"];
  never: string[];
  seconds: number;
  onAsked: () => void;
  onRemove?: () => void;
}

/** Claims that are decided together. A verdict is shown only for the rules as they now are. */
function Claims(props: ClaimsProps) {
  const { program, never, seconds, shown, claims, onRemove } = props;
  const job = useJob();
  const [last, setLast] = useState<{ program: Program; seconds: number; findings: Finding[] }>();
  const findings = last?.program === program ? last.findings : [];
  const settled = (found: Finding) => found.verdict !== "unknown" || last?.seconds === seconds;
  const current = findings.length > 0 && findings.every(settled);

  async function check() {
    const body = { ...program, never, seconds };
    const result = await job.run("/api/studio/prove", { body });
    if (result) setLast({ program, seconds, ...result });
  }

  useEffect(() => {
    if (!shown || current) return;
    // While the designer types, each new text would start a proof of its own.
    const timer = setTimeout(check, last ? 500 : 0);
    return () => {
      clearTimeout(timer);
      job.cancel();
    };
  }, [program, seconds, shown]);

  return (
    <div class="card claims">
      {claims.map(({ name, pattern }, index) => {
        const found = findings.find((finding) => finding.name === name);
        return (
          <article key={index} class="stack" aria-label={name}>
            <div class="row claim">
              <span class={`badge ${found ? LOOKS[found.verdict] : ""}`} role="status">
                {found?.verdict ?? (job.busy ? "checking" : "unchecked")}
              </span>
              <h2>
                {name !== pattern && `${name}: `}
                {pattern === null ? "a signature" : <code>never {pattern}</code>}
              </h2>
              {onRemove && (
                <button type="button" class="quiet" aria-label="Remove it" onClick={onRemove}>
                  <Icon name="close" />
                </button>
              )}
            </div>
            {found && <Evidence {...props} found={found} pattern={pattern} />}
          </article>
        );
      })}
      <Trouble error={job.error} />
      <Progress job={job} noun="state" />
      {!job.busy && !current && (
        <p>
          <button type="button" onClick={check}>
            Check
          </button>
        </p>
      )}
    </div>
  );
}

function Evidence(props: ClaimsProps & { found: Finding; pattern: string | null }) {
  const { found, pattern, never, program, onReplay, onAsked } = props;
  const { name, verdict, moves, certificate, inequalities } = found;
  const opening = { proved: "Proved ", violated: "Violated ", unknown: "Not settled: " }[verdict];
  return (
    <>
      <p>
        <Words text={`${opening}${[...found.reasons, ...found.warnings].join("; ")}.`} />
      </p>
      {inequalities.length > 0 && (
        <details>
          <summary>The linear invariants</summary>
          <Scroll label={`The linear invariants behind ${name}`}>
            <pre>{inequalities.join("\n")}</pre>
          </Scroll>
        </details>
      )}
      <div class="row">
        {moves && (
          <button
            type="button"
            class="primary"
            onClick={() => onReplay({ name: `Breaks ${name}`, never, moves })}
          >
            <Icon name="play" />
            Replay {plural(moves.length, "move")}
          </button>
        )}
        {certificate && (
          <button type="button" onClick={() => saveFile(`${verdict}.json`, certificate)}>
            <Icon name="download" />
            Certificate
          </button>
        )}
        {pattern !== null && <AskCrowd program={program} pattern={pattern} onAsked={onAsked} />}
      </div>
    </>
  );
}
