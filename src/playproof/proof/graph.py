"""Directed graphs for people to look at: derivations, causes and state spaces."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from playproof.base.errors import printable
from playproof.base.stored import Json

Role = Literal["given", "step", "fact", "goal"]

_LOOKS: dict[Role, str] = {
    "given": 'shape=box,style="rounded,filled",fillcolor="#e8edf2"',
    "step": 'shape=box,style=filled,fillcolor="#d5ecd4"',
    "fact": 'shape=box,style="rounded,filled",fillcolor="#d9e8fb"',
    "goal": 'shape=box,style="rounded,filled,bold",peripheries=2,fillcolor="#fde6b8"',
}


class Node(NamedTuple):
    id: str
    label: str
    role: Role = "step"


class Edge(NamedTuple):
    source: str
    target: str
    label: str = ""
    dashed: bool = False


class Graph:
    """Nodes and edges, with exports in which labels stay text."""

    def __init__(self, nodes: Iterable[Node], edges: Iterable[Edge]) -> None:
        self.nodes = tuple(nodes)
        self.edges = tuple(edges)

    def to_json(self) -> dict[str, Json]:
        return {
            "nodes": [node._asdict() for node in self.nodes],
            "edges": [edge._asdict() for edge in self.edges],
        }

    def to_dot(self) -> str:
        lines = [
            "digraph {",
            'node [fontname=Helvetica,fontsize=11,height=0.3,color="#66717d"];',
            'edge [fontname=Helvetica,fontsize=9,arrowsize=0.7,color="#66717d"];',
        ]
        for node in self.nodes:
            lines.append(f"{quote(node.id)} [label={quote(node.label)},{_LOOKS[node.role]}];")
        for edge in self.edges:
            look = f"label={quote(edge.label)}" + (",style=dashed" if edge.dashed else "")
            lines.append(f"{quote(edge.source)} -> {quote(edge.target)} [{look}];")
        return "\n".join([*lines, "}\n"])

    def to_svg(self) -> str:
        import pygraphviz

        # Untangling edges is most of the layout time, and shows little in a large graph.
        effort = "-Gnslimit=1 -Gmclimit=0.1 -Gsplines=line" if len(self.edges) > 1000 else ""
        graph = pygraphviz.AGraph(string=self.to_dot())
        drawing: bytes = graph.draw(format="svg", prog="dot", args=effort)
        return drawing.decode()


def quote(text: str) -> str:
    """A DOT string that shows exactly this text."""
    text = printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + text.replace("\n", "\\n") + '"'
