/** The causal graph. It is asked for apart from the view, so that a move never waits for it. */

import { useMemo, useState } from "preact/hooks";
import { owner } from "../shared/api";
import { GraphView } from "../shared/graph";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { plural, Tabs } from "../shared/widgets";
import type { Position } from "./history";
import { useLatest } from "./hooks";
import { Trouble } from "./words";

type Explained = Schemas["Explained"];

const EDGES = 48;
const MOST_EDGES = EDGES * 4 ** 3;
const FORMS = [
  ["facts", "Facts"],
  ["story", "Story"],
] as const;

export function useCauses(position: Position | undefined, fact: string | null) {
  const [form, setForm] = useState<"facts" | "story">("facts");
  const [size, setSize] = useState(EDGES);
  const facts = form === "facts";
  const question = useMemo(
    () =>
      position
        ? { ...position, fact, facts, size: facts ? size : Math.min(4 * size, MOST_EDGES) }
        : null,
    [position, fact, form, size],
  );
  const latest = useLatest(
    question,
    (body) => owner.post("/api/studio/why", { body }),
    fact ? 0 : 200,
  );
  const about = fact !== null && latest.question?.fact === fact;
  const because = about ? (latest.answer?.because ?? null) : null;
  return { ...latest, fact, because, form, setForm, size, setSize };
}

interface Props {
  causes: ReturnType<typeof useCauses>;
  onClear: () => void;
}

export function Causes({ causes, onClear }: Props) {
  const { answer, fact, because, size } = causes;
  const [picked, setPicked] = useState<{ among: Explained; id: string | null }>();
  const [large, setLarge] = useState(false);
  const chosen = (picked?.among === answer && picked?.id) || (because && answer?.chosen) || null;
  const graph = useMemo(
    () =>
      answer && (
        <GraphView
          graph={answer.graph}
          label="The causal graph"
          smallest={0.85}
          chosen={chosen}
          onChoose={(id) => setPicked({ among: answer, id })}
        />
      ),
    [answer, chosen],
  );
  return (
    <section class={`pane causes${large ? " large" : ""}`} aria-label="Causes">
      <header>
        <h2>Causes</h2>
        <p role="status">
          {because && answer ? (
            <>
              <code>{fact}</code>{" "}
              {because.length
                ? `rests on ${because.length.toLocaleString("en")} of ${plural(answer.steps, "step")}.`
                : "was there from the start."}{" "}
              <button type="button" class="bare link" onClick={onClear}>
                Clear
              </button>
            </>
          ) : (
            <span class="muted">Click a fact to see why it holds.</span>
          )}
        </p>
        {answer && answer.drawn < answer.steps && size < MOST_EDGES && (
          <button type="button" class="bare link" onClick={() => causes.setSize(4 * size)}>
            Draw more steps
          </button>
        )}
        {size > EDGES && (
          <button type="button" class="bare link" onClick={() => causes.setSize(EDGES)}>
            Draw fewer
          </button>
        )}
        <Tabs label="What to draw" options={FORMS} value={causes.form} onChange={causes.setForm} />
        <button
          type="button"
          class="quiet"
          title="Enlarge the graph"
          aria-label="Enlarge the graph"
          aria-pressed={large}
          onClick={() => setLarge(!large)}
        >
          <Icon name={large ? "close" : "fit"} />
        </button>
      </header>
      <Trouble error={causes.error} />
      {answer?.graph.nodes.length ? graph : <p class="empty">The graph grows as you play.</p>}
    </section>
  );
}
