"""Directed graphs for people to look at: derivations, causes and state spaces."""

import subprocess
import sys
from collections.abc import Iterable
from textwrap import fill
from typing import Literal, NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached
from playproof.base.excerpts import printable
from playproof.base.stored import Json

Role = Literal["given", "step", "fact", "goal"]

MAX_NODES = 10_000  # of a picture
MAX_SECONDS = 60

# Untangling edges is most of the layout time, and shows little in a large graph.
_TIDY_EDGES, _TIDY_SECONDS = 1000, 6
_HASTY = "-Gnslimit=0 -Gnslimit1=1 -Gmclimit=0.01 -Gsplines=line"
_LABEL_LENGTH, _LABEL_WIDTH = 1500, 200  # characters
_DRAW = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format="svg", prog="dot", args=sys.argv[1]))
"""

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
            lines.append(f"{quote(node.id)} [label={_label(node.label)},{_LOOKS[node.role]}];")
        for edge in self.edges:
            look = f"label={_label(edge.label)}" + (",style=dashed" if edge.dashed else "")
            lines.append(f"{quote(edge.source)} -> {quote(edge.target)} [{look}];")
        return "\n".join([*lines, "}\n"])

    def to_svg(self) -> str:
        """A picture by Graphviz. Raises LimitReached if the graph is too large or too tangled."""
        if len(self.nodes) > MAX_NODES:
            raise LimitReached(
                f"a picture holds at most {MAX_NODES:,} nodes, and this has {len(self.nodes):,}; "
                "draw less, or write the graph for Graphviz"
            )
        source, budget = self.to_dot().encode(), Budget(MAX_SECONDS)
        drawing = None
        if len(self.edges) <= _TIDY_EDGES:
            drawing = _lay_out(source, "", min(_TIDY_SECONDS, budget.left() / 2))
        drawing = drawing or _lay_out(source, _HASTY, budget.left())
        if drawing is None:
            raise LimitReached(
                f"Graphviz could not lay out {len(self.nodes):,} nodes and {len(self.edges):,} "
                f"edges within the time limit of {budget.seconds:g} s"
            )
        return drawing


def _lay_out(source: bytes, options: str, seconds: float) -> str | None:
    """Graphviz cannot be interrupted, and can crash, so it runs in a process of its own."""
    command = [sys.executable, "-P", "-c", _DRAW, options]
    try:
        done = subprocess.run(
            command, input=source, capture_output=True, timeout=seconds, check=True
        )
    except subprocess.SubprocessError:
        return None
    return done.stdout.decode()


def quote(text: str) -> str:
    """A DOT string that shows exactly this text."""
    text = printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + text.replace("\n", "\\n") + '"'


def _label(text: str) -> str:
    """Graphviz refuses a very long string or a very wide node, so a label is cut and folded."""
    if len(text) > _LABEL_LENGTH:
        text = text[:_LABEL_LENGTH] + "…"
    lines = text.split("\n")
    return quote("\n".join(fill(x, _LABEL_WIDTH) if len(x) > _LABEL_WIDTH else x for x in lines))
