/** The steps of a play with their narration. Only those near the present are drawn. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { QUIESCE } from "../player/view";
import { Icon } from "../shared/icons";
import type { Step } from "./api";
import type { History } from "./history";

const PAGE = 40;

function Told({ step }: { step: Step }) {
  const changes = [
    ...(step.removed ?? []).map((fact) => `− ${fact}`),
    ...(step.added ?? []).map((fact) => `+ ${fact}`),
  ];
  const caption = step.seen && step.seen.caption !== step.label ? [step.seen.caption] : [];
  const told = step.narration ?? caption;
  return (
    <span title={changes.join("\n")}>
      <code>{step.label}</code>
      {step.enters && <small> → {step.enters}</small>}
      {[...told, ...(step.actions ?? []).map((action) => `> ${action}`)].map((line, n) => (
        <span key={n} class="narration">
          {line}
        </span>
      ))}
    </span>
  );
}

/** `because` are the moves that a chosen fact rests on. */
export function Timeline({ history, because }: { history: History; because: number[] | null }) {
  const { at, line, steps, lines } = history;
  const [reach, setReach] = useState(PAGE);
  const [onlyCauses, setOnlyCauses] = useState(false);
  const body = useRef<HTMLDivElement>(null);
  const causes = because && new Set(because);
  const all = because && onlyCauses ? because : line.moves.map((_, index) => index);
  const focus = because?.length ? (because.at(-1) as number) + 1 : at;
  const middle = all.findLastIndex((index) => index < focus) + 1;
  const [from, to] = [Math.max(0, middle - reach), middle + reach];

  // Readings, `(quiesce)` and `(turn P)` are no steps, so they go unnumbered, as in `why`.
  let counted = 0;
  const isStep = (move: string) => move !== QUIESCE && !/^(\? |\(turn )/.test(move);
  const numbers = [0, ...line.moves.map((move) => isStep(move) && ++counted)];

  useLayoutEffect(() => {
    const pane = body.current;
    const row = pane?.querySelector<HTMLElement>(`[data-at="${focus}"]`);
    if (!pane || !row) return;
    const lowest = row.offsetTop + row.offsetHeight - pane.clientHeight + 8;
    pane.scrollTop = Math.max(lowest, Math.min(pane.scrollTop, row.offsetTop));
  }, [focus, steps, onlyCauses]);

  function choose(id: string) {
    const chosen = lines.find((each) => each.id === id);
    if (chosen) history.show(chosen);
  }

  function remove() {
    if (confirm(`Delete ${line.name}? This cannot be undone.`)) history.remove();
  }

  const more = (count: number, which: string) => (
    <button type="button" class="bare more" onClick={() => setReach(2 * reach)}>
      {count.toLocaleString("en")} {which}…
    </button>
  );
  const row = (count: number, look: string, step?: Step) => (
    <li key={count}>
      <button
        type="button"
        class={`bare ${look}`}
        data-at={count}
        aria-current={count === at ? "step" : undefined}
        onClick={() => history.seek(count)}
      >
        <small>{numbers[count]}</small> {step ? <Told step={step} /> : "The start"}
      </button>
    </li>
  );
  return (
    <section class="pane timeline" aria-label="Timeline">
      <header>
        <h2>Timeline</h2>
        {because ? (
          <label class="tick">
            <input
              type="checkbox"
              checked={onlyCauses}
              onChange={(event) => setOnlyCauses(event.currentTarget.checked)}
            />
            Only causes
          </label>
        ) : (
          <>
            <select
              aria-label="Line of play"
              value={line.id}
              onChange={(event) => choose(event.currentTarget.value)}
            >
              {lines.map(({ id, name, moves, trace = 1 }) => (
                <option key={id} value={id}>
                  {name} ({moves.length}){trace !== history.trace && `, trace ${trace}`}
                </option>
              ))}
            </select>
            <button
              type="button"
              class="quiet"
              title="Delete this play"
              aria-label="Delete this play"
              disabled={!line.moves.length}
              onClick={remove}
            >
              <Icon name="close" />
            </button>
          </>
        )}
      </header>
      <div class="body" ref={body}>
        {from > 0 && more(from, "earlier")}
        <ol>
          {from === 0 && row(0, causes ? "faded" : "")}
          {all.slice(from, to).map((index) => {
            const step = steps[index] ?? { label: line.moves[index] ?? "", player: false };
            const part = causes ? (causes.has(index) ? "cause" : "faded") : "";
            const look = `${step.player ? "chosen" : ""} ${index >= at ? "ahead" : ""} ${part}`;
            return row(index + 1, look, step);
          })}
        </ol>
        {to < all.length && more(all.length - to, "later")}
      </div>
      <input
        type="range"
        aria-label="Moves made"
        min={0}
        max={line.moves.length}
        value={at}
        onInput={(event) => history.seek(event.currentTarget.valueAsNumber)}
      />
    </section>
  );
}
