/** For each player, whether a person or the computer plays them. */
import type { Computer, Outline, Skill } from "./api";

const SKILLS: [Skill, string][] = [
  ["random", "Computer: random"],
  ["mcts", "Computer: fair"],
  ["mcts1000", "Computer: strong"],
  ["best", "Computer: perfect"],
];

interface Props {
  outline: Outline;
  computer: Computer;
  /** What to call the person who plays the others. */
  person: string;
  onChange: (computer: Computer) => void;
}

export function Seats({ outline, computer, person, onChange }: Props) {
  const skills = new Map(Object.entries(computer));
  function give(player: string, skill: string) {
    if (skill) skills.set(player, skill as Skill);
    else skills.delete(player);
    onChange(Object.fromEntries(skills));
  }
  return (
    <>
      {outline.players.map((player) => (
        <label class="tick seat" key={player}>
          <b>{player}</b>
          <select
            aria-label={`Who plays ${player}`}
            value={skills.get(player) ?? ""}
            onChange={(event) => give(player, event.currentTarget.value)}
          >
            <option value="">{person}</option>
            {SKILLS.map(([skill, words]) => {
              const isAimless = skill !== "random" && !outline.has_payoffs;
              return (
                <option key={skill} value={skill} disabled={isAimless}>
                  {isAimless ? `${words} (needs a #payoff)` : words}
                </option>
              );
            })}
          </select>
        </label>
      ))}
    </>
  );
}
