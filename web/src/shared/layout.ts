/** Places the nodes of a directed graph in layers, sources at the top. */
export interface GraphData {
  nodes: { id: string; label: string; role: "given" | "step" | "fact" | "goal" }[];
  edges: { source: string; target: string; label?: string; dashed?: boolean }[];
}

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

export const BOX_HEIGHT = 28;
const GAP = 16;
const LAYER_GAP = 40;
const LONGEST_LABEL = 44;
/** Untangling takes seconds beyond this many edges, and shows little. */
const MOST_UNTANGLED = 250;

export function shortened(label: string): string {
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
}

function boxWidth(label: string): number {
  return 20 + 7.3 * shortened(label).length;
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

/** In linear time: each node goes one layer below its sources, if those are listed before it. */
function layered(graph: GraphData): Layout {
  const sources = sourcesOf(graph);
  const depths = new Map<string, number>();
  const ends: number[] = [];
  const boxes: Layout["boxes"] = new Map();
  const top = (depth: number) => GAP + depth * (BOX_HEIGHT + LAYER_GAP);
  for (const { id, label } of graph.nodes) {
    const above = sources.get(id) ?? [];
    const depth = above.reduce((most, source) => Math.max(most, (depths.get(source) ?? 0) + 1), 0);
    const width = boxWidth(label);
    const left = (ends[depth] ?? 0) + GAP;
    depths.set(id, depth);
    ends[depth] = left + width;
    boxes.set(id, { x: left + width / 2, y: top(depth) + BOX_HEIGHT / 2, width });
  }
  const width = ends.reduce((most, end) => Math.max(most, end), 0) + GAP;
  for (const [id, box] of boxes) box.x += (width - GAP - (ends[depths.get(id) ?? 0] ?? 0)) / 2;
  return { width, height: top(ends.length), boxes, bends: [] };
}
