import { plural } from "../shared/widgets";
import type { View } from "./api";
import { Facts } from "./facts";
import type { History } from "./history";

const FILTERED_FROM = 40;

interface Props {
  history: History;
  view: View;
  chosen: string | null;
  onChoose: (fact: string | null) => void;
}

export function State({ history, view, chosen, onChoose }: Props) {
  const words = history.words.fact_words;
  const count = view.state.reduce((sum, group) => sum + group.facts.length, 0);
  return (
    <section class="pane state" aria-label="State">
      <header>
        <h2>State</h2>
        <span class="muted" role="status">
          stage <code>{view.stage}</code>, {plural(view.steps, "step")}
        </span>
      </header>
      {(count >= FILTERED_FROM || words) && (
        <input
          type="search"
          aria-label="Filter the facts"
          placeholder="Filter"
          maxLength={200}
          value={words}
          onInput={(event) => history.filter({ fact_words: event.currentTarget.value })}
        />
      )}
      <div class="body">
        <Facts groups={view.state} chosen={chosen} onChoose={onChoose} />
      </div>
    </section>
  );
}
