/** Who should win, which moves keep that, and where a play threw it away. */
import { useMemo, useState } from "preact/hooks";
import { submitting } from "../shared/forms";
import type { Schemas } from "../shared/schema";
import { Figures, plural, Scroll } from "../shared/widgets";
import type { Outline, Program } from "./api";
import { Goal, Progress } from "./fields";
import type { History } from "./history";
import { useJob, useLatest, useWatched } from "./hooks";
import { figure, percent, Trouble } from "./words";

export type Advice = Schemas["BestPlay"];
type Prospect = Advice["moves"][number];

interface Asked {
  program: Program;
  goal: string | null;
  player: string | null;
}

export const noteOn = ({ odds }: Prospect) => (odds === null ? "best" : `best ${percent(odds)}`);

const sameRules = (a: Program, b: Program) => a.source === b.source && a.trace === b.trace;

/** Once a game is solved, each new position is put to the solution, until the rules change. */
export function useBestPlay(history: History) {
  const [asked, ask] = useState<Asked>();
  const position = useWatched(history, () => history.position);
  const job = useJob();
  const question = useMemo(() => {
    if (!asked || !position || !sameRules(asked.program, position)) return null;
    const { program, ...aim } = asked;
    const body = { ...program, ...aim, moves: history.line.moves, at: position.moves.length };
    return { asked, body, line: history.line.name };
  }, [asked, position]);
  const latest = useLatest(
    question,
    async ({ body }) => {
      const answer = await job.run("/api/studio/solve", { body });
      // After a failure, each move would otherwise start the whole search again.
      if (!answer) ask(undefined);
      return answer;
    },
    0,
  );
  const isAnswered = question !== null && latest.question?.asked === asked;
  const answer = isAnswered ? latest.answer : undefined;
  const advice = latest.behind ? undefined : answer;
  return { asked, ask, job, answer, advice, line: latest.question?.line };
}

interface Props {
  program: Program;
  outline: Outline;
  best: ReturnType<typeof useBestPlay>;
  /** Shows the play after so many moves. */
  onVisit: (at: number) => void;
}

export function BestPlay({ program, outline, best, onVisit }: Props) {
  const { asked, answer, job } = best;
  const [goal, setGoal] = useState("");
  const [wanted, setPlayer] = useState("");
  const player = outline.players.includes(wanted) ? wanted : (outline.players[0] ?? null);
  return (
    <div class="sheet">
      <form
        class="stack card"
        onSubmit={submitting(() => best.ask({ program, player, goal: goal.trim() || null }))}
      >
        <p>What is the game worth if everyone plays as well as they can?</p>
        <div class="row last">
          {outline.players.length > 1 && (
            <label class="field amount">
              For
              <select value={player ?? ""} onChange={(e) => setPlayer(e.currentTarget.value)}>
                {outline.players.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
          )}
          <Goal
            label={outline.has_payoffs ? "A goal, in place of the payoffs" : "The goal to play for"}
            outline={outline}
            otherwise={outline.has_payoffs ? "a pattern" : undefined}
            value={goal}
            onChange={setGoal}
          />
          <button type="submit" class="primary" disabled={job.busy && !answer}>
            Solve
          </button>
        </div>
        {!answer && <Progress job={job} noun="state" />}
        <Trouble error={job.error} />
      </form>
      {asked && !sameRules(asked.program, program) && (
        <p class="notice">The rules or the trace have changed. Solve the game again.</p>
      )}
      {asked && answer && (
        <>
          <Verdict answer={answer} goal={asked.goal} players={outline.players} />
          <Prospects answer={answer} />
          <Mistakes answer={answer} line={best.line ?? ""} onVisit={onVisit} />
        </>
      )}
    </div>
  );
}

function Verdict(props: { answer: Advice; goal: string | null; players: string[] }) {
  const { answer, goal, players } = props;
  const { player, value, fraction, here } = answer;
  const rival = players.length === 2 && players.find((name) => name !== player);
  const unneeded = Object.entries(answer.never_needed).filter(([, rules]) => rules.length);
  let meaning = `${player} can expect a payoff of ${figure(value)}.`;
  if (goal) meaning = `${player} ends with ${goal} in ${percent(value)} of plays.`;
  else if (rival && value === 0) meaning = "the game is even.";
  else if (rival) meaning = `${value > 0 ? player : rival} is ahead by ${figure(Math.abs(value))}.`;
  return (
    <>
      <Figures
        items={[
          [`value for ${player}`, fraction && fraction.length < 10 ? fraction : figure(value)],
          ["value at this point of the play", here === null ? "–" : figure(here)],
          ["states", answer.states.toLocaleString("en")],
        ]}
      />
      <section class="stack card" aria-label="Verdict">
        <p>
          <b>Under best play {meaning}</b> The best moves are now marked in the Play panel.
        </p>
        {unneeded.map(([name, rules]) => (
          <p key={name}>
            {name} can always do as well without any one of <code>{rules.join(", ")}</code>.
          </p>
        ))}
      </section>
    </>
  );
}

function Prospects({ answer: { moves, player, here } }: { answer: Advice }) {
  if (!moves.length) return null;
  return (
    <section class="stack card">
      <h2>The moves at this point</h2>
      <Scroll label="The moves at this point">
        <table>
          <thead>
            <tr>
              <th>Move</th>
              <th>By</th>
              <th class="number">{here === null ? "How often" : `Value for ${player}`}</th>
            </tr>
          </thead>
          <tbody>
            {moves.map(({ label, player, best, value, odds }) => (
              <tr key={label}>
                <th scope="row">
                  <code>{label}</code> {best && <span class="badge good">best</span>}
                </th>
                <td>{player ?? "chance"}</td>
                <td class="number">
                  {value !== null && figure(value)}
                  {odds !== null && percent(odds)}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroll>
    </section>
  );
}

function Mistakes(props: { answer: Advice; line: string } & Pick<Props, "onVisit">) {
  const { mistakes } = props.answer;
  if (mistakes === null) {
    return <p class="muted">With secrets, one play cannot show that a move was a mistake.</p>;
  }
  return (
    <section class="card claims" aria-label="Mistakes">
      <h2>
        {mistakes.length ? plural(mistakes.length, "mistake") : "No mistakes"} in {props.line}
      </h2>
      {mistakes.map(({ at, player, label, before, after, best }) => (
        <article key={at} class="row spread claim">
          <p>
            <b>{player}</b> played <code>{label}</code>, and the value went from {figure(before)} to{" "}
            {figure(after)}. Better: <code>{best.slice(0, 3).join(", ")}</code>.
          </p>
          <button type="button" onClick={() => props.onVisit(at)}>
            Go there
          </button>
        </article>
      ))}
    </section>
  );
}
