/** A state, by predicate. Marks say what changed, so that colour is not the only sign. */
import type { Group } from "./api";
import "./facts.css";

interface Props {
  groups: Group[];
  chosen?: string | null;
  onChoose?: (fact: string | null) => void;
}

function Fact({ fact, copies, change }: Group["facts"][number]) {
  return (
    <>
      {copies ? fact : <s>{fact}</s>}
      {(copies > 1 || (copies > 0 && change < 0)) && <small> ×{copies}</small>}
      {change !== 0 && (
        <b class="change">
          {change > 0 ? "+" : "−"}
          {(Math.abs(change) > 1 || copies > Math.max(change, 0)) && Math.abs(change)}
        </b>
      )}
    </>
  );
}

export function Facts({ groups, chosen, onChoose }: Props) {
  if (!groups.length) return <p class="muted">No facts.</p>;
  return (
    <dl class={chosen ? "facts asking" : "facts"}>
      {groups.map(({ predicate, facts, unlisted }) => (
        <div key={predicate}>
          <dt class="unseen">{predicate}</dt>
          <dd>
            {facts.map((each) => {
              const look = `fact${each.change > 0 ? " gained" : each.change < 0 ? " lost" : ""}`;
              return onChoose ? (
                <button
                  type="button"
                  key={each.fact}
                  class={look}
                  aria-pressed={each.fact === chosen}
                  onClick={() => onChoose(each.fact === chosen ? null : each.fact)}
                >
                  <Fact {...each} />
                </button>
              ) : (
                <span key={each.fact} class={look}>
                  <Fact {...each} />
                </span>
              );
            })}
            {unlisted > 0 && <span class="muted">and {unlisted.toLocaleString("en")} more</span>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
