/** Places the nodes of a directed graph in layers, sources at the top. */
import type { Schemas } from "./schema";

export type GraphData = Schemas["GraphData"];

export interface Point {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  /** Centres, with the width of each box. */
  boxes: Map<string, Point & { width: number }>;
  /** For each edge, the bends between its ends. */
  bends: Point[][];
}

export const BOX_HEIGHT = 32;
const GAP = 16;
const LAYER_GAP = 40;
const LONGEST_LABEL = 44;
/** Beyond this many edges, dagre and Graphviz both take seconds, so nodes are only put in rows. */
const MOST_UNTANGLED = 250;

function shortened(line: string): string {
  return line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL - 1)}…` : line;
}

/** What a box shows: a label's first line, and any others as one note under it. */
export function linesOf(label: string): [string, string] {
  const [first = "", ...others] = label.split("\n");
  return [shortened(first), shortened(others.join(", "))];
}

function boxWidth(label: string): number {
  const [first, note] = linesOf(label);
  return 20 + Math.max(7.3 * first.length, 6.1 * note.length);
}

export function layOut(graph: GraphData): Promise<Layout> | Layout {
  return graph.edges.length <= MOST_UNTANGLED && graph.nodes.length
    ? untangled(graph)
    : layered(graph);
}

async function untangled({ nodes, edges }: GraphData): Promise<Layout> {
  const dagre = await import("@dagrejs/dagre");
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ nodesep: GAP, ranksep: LAYER_GAP, edgesep: 8, marginx: GAP, marginy: GAP });
  // Nodes go in by number: graphlib keeps them in a plain object.
  const numbers = new Map(nodes.map((node, index) => [node.id, `${index}`]));
  const number = (id: string) => numbers.get(id) ?? "";
  for (const node of nodes) {
    graph.setNode(number(node.id), { width: boxWidth(node.label), height: BOX_HEIGHT });
  }
  for (const edge of edges) graph.setEdge(number(edge.source), number(edge.target), {});
  dagre.layout(graph);
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    boxes: new Map(nodes.map((node) => [node.id, graph.node(number(node.id))])),
    bends: edges.map((e) => graph.edge(number(e.source), number(e.target)).points.slice(1, -1)),
  };
}

export function sourcesOf({ edges }: GraphData): Map<string, string[]> {
  const sources = new Map<string, string[]>();
  for (const { source, target } of edges) {
    if (!sources.get(target)?.push(source)) sources.set(target, [source]);
  }
  return sources;
}

/** Each node goes one layer below its sources, or if it has none, just above its first use. */
function depthsOf(graph: GraphData): Map<string, number> {
  const sources = sourcesOf(graph);
  const depths = new Map<string, number>();
  for (const { id } of graph.nodes) {
    const above = sources.get(id) ?? [];
    depths.set(
      id,
      above.reduce((most, source) => Math.max(most, (depths.get(source) ?? 0) + 1), 0),
    );
  }
  const lowered = new Map<string, number>();
  for (const { source, target } of graph.edges) {
    const above = Math.max(0, (depths.get(target) ?? 0) - 1);
    if (!sources.has(source)) lowered.set(source, Math.min(above, lowered.get(source) ?? above));
  }
  return new Map([...depths, ...lowered]);
}

/** In linear time, for nodes that are listed after their sources. */
function layered(graph: GraphData): Layout {
  const depths = depthsOf(graph);
  const ends: number[] = [];
  const boxes: Layout["boxes"] = new Map();
  const top = (depth: number) => GAP + depth * (BOX_HEIGHT + LAYER_GAP);
  for (const { id, label } of graph.nodes) {
    const depth = depths.get(id) ?? 0;
    const width = boxWidth(label);
    const left = (ends[depth] ?? 0) + GAP;
    ends[depth] = left + width;
    boxes.set(id, { x: left + width / 2, y: top(depth) + BOX_HEIGHT / 2, width });
  }
  const width = ends.reduce((most, end) => Math.max(most, end), 0) + GAP;
  for (const [id, box] of boxes) box.x += (width - GAP - (ends[depths.get(id) ?? 0] ?? 0)) / 2;
  return { width, height: top(ends.length), boxes, bends: [] };
}
