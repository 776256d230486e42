/** The moves on offer, and the rules that have none. */

import { useState } from "preact/hooks";
import { QUIESCE } from "../player/view";
import { route } from "../player/words";
import { owner } from "../shared/api";
import { useLoad } from "../shared/hooks";
import { plural } from "../shared/widgets";
import type { View } from "./api";
import { type Advice, noteOn } from "./best";
import type { History, Position } from "./history";
import type { Place } from "./places";
import { Reading } from "./reading";
import { percent, Trouble, Words } from "./words";

const FILTERED_FROM = 12;

interface Props {
  history: History;
  view: View;
  players: string[];
  advice?: Advice;
  onShow: (place: Place) => void;
}

function Ended({ view }: { view: View }) {
  if (view.fault) return <Trouble error={new Error(`The rules fail here: ${view.fault}`)} />;
  if (view.violated) {
    return (
      <p class="failure">
        This state violates <code>{view.violated}</code>.
      </p>
    );
  }
  const reason = view.ended === "limit" ? "it has reached its limit of steps" : "no rule can fire";
  return <p class="notice">The play is over: {reason}.</p>;
}

function heading({ ended, fault, sensor, turn }: View, players: string[]): string {
  if (ended || fault) return "The end";
  if (!turn && !sensor) return "Chance's move";
  return turn && players.length > 1 ? `${turn} to move` : "Your move";
}

export function Moves({ history, view, players, advice, onShow }: Props) {
  const best = new Map(advice?.moves.filter((move) => move.best).map((move) => [move.label, move]));
  const cells = new Map(history.table?.moves.map((move) => [move.label, route(move)]));
  const mark = (label: string) => {
    const move = best.get(label);
    return move && <b class="badge good">{noteOn(move)}</b>;
  };
  const words = history.words.move_words;
  const over = Boolean(view.ended || view.fault);
  return (
    <section class="pane moves" aria-label="Moves">
      <header>
        <h2>{heading(view, players)}</h2>
        {view.choices > 0 && <span class="muted">odds</span>}
      </header>
      {(view.choices >= FILTERED_FROM || words) && (
        <input
          type="search"
          aria-label="Filter the moves"
          placeholder={`Filter ${plural(view.choices, "move")}`}
          maxLength={200}
          value={words}
          onInput={(event) => history.filter({ move_words: event.currentTarget.value })}
        />
      )}
      <div class="body">
        {over && <Ended view={view} />}
        {view.sensor && (
          <Reading sensor={view.sensor} onRead={(reading) => history.act({ reading })} />
        )}
        <ul>
          {view.moves.map(({ label, caption, odds, line }, index) => (
            <li key={index}>
              <button
                type="button"
                class="move"
                title={label}
                style={{ "--odds": `${100 * odds}%` }}
                onClick={() => history.act({ move: label })}
              >
                <span class="words">
                  {caption !== label && (
                    <span>
                      {caption} <small>{cells.get(label)}</small>{" "}
                    </span>
                  )}
                  <code>{label}</code>
                </span>{" "}
                {mark(label)} <span>{percent(odds)}</span>
              </button>
              <button
                type="button"
                class="bare line"
                title="Show the rule"
                aria-label={`Show the rule at line ${line}`}
                onClick={() => onShow({ line, column: 1 })}
              >
                {line}
              </button>
            </li>
          ))}
        </ul>
        {view.unlisted > 0 && <p class="muted">Filter to see {view.unlisted} more.</p>}
        {view.may_quiesce && (
          <button type="button" class="move pass" onClick={() => history.act({ move: QUIESCE })}>
            End the stage <code>{QUIESCE}</code> {mark(QUIESCE)}
          </button>
        )}
        {view.idle.length > 0 && history.position && (
          <Idle rules={view.idle} position={history.position} />
        )}
      </div>
    </section>
  );
}

function Idle({ rules, position }: { rules: string[]; position: Position }) {
  const [asked, setAsked] = useState("");
  const rule = rules.includes(asked) ? asked : "";
  const { data, error } = useLoad(
    async () => (rule ? owner.post("/api/studio/why-not", { body: { ...position, rule } }) : null),
    [rule, rule && position],
  );
  return (
    <div class="idle">
      <select
        aria-label="Ask why a rule cannot fire"
        value={rule}
        onChange={(event) => setAsked(event.currentTarget.value)}
      >
        <option value="">Why not…</option>
        {rules.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <Trouble error={error} />
      {data && (
        <p class="notice" role="status">
          <Words text={data.words} />
        </p>
      )}
    </div>
  );
}
