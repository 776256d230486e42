/** A derivation as a picture. Choosing a node fades all that it does not rest on. */
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useWidth } from "./hooks";
import { Icon } from "./icons";
import { BOX_HEIGHT, type GraphData, type Layout, layOut, linesOf, sourcesOf } from "./layout";
import { Scroll, Tabs } from "./widgets";

export type { GraphData };

export function ancestry(graph: GraphData, id: string): Set<string> {
  const sources = sourcesOf(graph);
  const found = new Set([id]);
  for (const node of found) for (const source of sources.get(node) ?? []) found.add(source);
  return found;
}

function edgePath(layout: Layout, edge: GraphData["edges"][number], index: number): string {
  const from = layout.boxes.get(edge.source);
  const to = layout.boxes.get(edge.target);
  if (!from || !to) return "";
  let last = { x: from.x, y: from.y + BOX_HEIGHT / 2 };
  let path = `M${last.x} ${last.y}`;
  const level = (layout.bends[index] ?? []).filter((_, place) => place % 2 === 1);
  for (const point of [...level, { x: to.x, y: to.y - BOX_HEIGHT / 2 - 5 }]) {
    const middle = (last.y + point.y) / 2;
    path += `C${last.x} ${middle} ${point.x} ${middle} ${point.x} ${point.y}`;
    last = point;
  }
  return `${path}m-3.5 -1l3.5 5l3.5 -5`;
}

interface Props {
  graph: GraphData;
  label: string;
  /** It shrinks to fit its pane, down to this scale. */
  smallest?: number;
  /** Give both to hold the chosen node outside. */
  chosen?: string | null;
  onChoose?: (id: string | null) => void;
}

export function GraphView({ graph: latest, label, smallest = 0.7, ...held }: Props) {
  const [drawn, setDrawn] = useState<{ graph: GraphData; layout: Layout }>();
  const [own, setOwn] = useState<string | null>(null);
  const [zoom, setZoom] = useState<number>();
  const [frame, room] = useWidth<HTMLDivElement>();
  const picture = useRef<SVGSVGElement>(null);
  const chosen = held.onChoose ? held.chosen : own;
  const choose = held.onChoose ?? setOwn;

  useEffect(() => {
    let wanted = true;
    Promise.resolve(layOut(latest)).then((layout) => wanted && setDrawn({ graph: latest, layout }));
    return () => {
      wanted = false;
    };
  }, [latest]);

  const lit = useMemo(() => chosen && drawn && ancestry(drawn.graph, chosen), [drawn, chosen]);
  const fitting = drawn && room ? Math.min(1.2, (room - 20) / drawn.layout.width) : 1;
  const scale = zoom ?? Math.max(smallest, fitting);
  const nodes = drawn?.graph.nodes ?? [];
  const place = nodes.findIndex((node) => node.id === chosen);

  // Keep the chosen node in sight, or else the last: the conclusion, or the newest event.
  useLayoutEffect(() => {
    const box = drawn?.layout.boxes.get(chosen ?? nodes.at(-1)?.id ?? "");
    const pane = picture.current?.parentElement;
    if (!box || !pane) return;
    const [x, y] = [box.x * scale - pane.scrollLeft, box.y * scale - pane.scrollTop];
    if (x < 0 || x > pane.clientWidth) pane.scrollLeft += x - pane.clientWidth / 2;
    if (y < 0 || y > pane.clientHeight - BOX_HEIGHT) pane.scrollTop += y - pane.clientHeight / 2;
  }, [drawn, chosen, scale]);

  function step(by: number) {
    choose(nodes.at(place < 0 ? -1 : (place + by) % nodes.length)?.id ?? null);
  }

  const faded = (id: string) => (lit && !lit.has(id) ? " faded" : "");
  const tools = [
    ["back", "Previous node", () => step(-1)],
    ["next", "Next node", () => step(1)],
    ["minus", "Zoom out", () => setZoom(scale / 1.4)],
    ["plus", "Zoom in", () => setZoom(Math.min(3, scale * 1.4))],
    ["fit", "Fit to width", () => setZoom(fitting)],
  ] as const;
  return (
    <div class="graph" ref={frame}>
      <Scroll label={label}>
        {drawn && (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the buttons below step through the nodes
          <svg
            ref={picture}
            role="img"
            aria-label={`${nodes.length} nodes`}
            width={drawn.layout.width * scale}
            height={drawn.layout.height * scale}
            viewBox={`0 0 ${drawn.layout.width} ${drawn.layout.height}`}
            onClick={(event) => {
              const id = (event.target as Element).closest("[data-id]")?.getAttribute("data-id");
              choose(id === chosen ? null : (id ?? null));
            }}
          >
            {drawn.graph.edges.map((edge, index) => (
              <path
                key={index}
                class={`edge${edge.dashed ? " dashed" : ""}${faded(edge.target)}`}
                d={edgePath(drawn.layout, edge, index)}
              />
            ))}
            {nodes.map(({ id, label, role }) => {
              const { x = 0, y = 0, width = 0 } = drawn.layout.boxes.get(id) ?? {};
              const [first, note] = linesOf(label);
              return (
                <g
                  key={id}
                  data-id={id}
                  class={`node ${role}${id === chosen ? " chosen" : ""}${faded(id)}`}
                  transform={`translate(${x} ${y})`}
                >
                  <rect
                    x={-width / 2}
                    y={-BOX_HEIGHT / 2}
                    width={width}
                    height={BOX_HEIGHT}
                    rx={role === "step" ? 3 : 14}
                  />
                  <text y={note ? -6 : 0}>{first}</text>
                  {note && (
                    <text class="note" y={8}>
                      {note}
                    </text>
                  )}
                </g>
              );
            })}
          </svg>
        )}
      </Scroll>
      <div class="row graph-tools">
        <output>
          {nodes[place]?.label.replaceAll("\n", " · ") ?? "Choose a node to see what it rests on."}
        </output>
        <div>
          {tools.map(([icon, name, act]) => (
            <button
              type="button"
              key={name}
              class="quiet"
              aria-label={name}
              title={name}
              onClick={act}
            >
              <Icon name={icon} />
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}

export function ProofViewer({ graph, text }: { graph: GraphData; text: string }) {
  const [form, setForm] = useState<"graph" | "text">("graph");
  const forms = [
    ["graph", "Graph"],
    ["text", "Text"],
  ] as const;
  return (
    <div class="stack">
      <Tabs label="Form of the proof" options={forms} value={form} onChange={setForm} />
      {form === "graph" ? (
        <GraphView graph={graph} label="The proof as a graph" />
      ) : (
        <Scroll label="The proof as text">
          <pre>{text}</pre>
        </Scroll>
      )}
    </div>
  );
}
