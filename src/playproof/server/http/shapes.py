"""The parts that several areas' replies share."""

from typing import Literal

from pydantic import Field

from playproof.proof.graph import Role
from playproof.server.http.replies import Reply


class Remark(Reply):
    """An error or a warning about one place in a text. Lines and columns count from 1."""

    severity: Literal["error", "warning"]
    message: str
    file: str
    line: int
    column: int = Field(description="In code points, as is `length`.")
    length: int
    hint: str


class GraphNode(Reply):
    id: str
    label: str
    role: Role


class GraphEdge(Reply):
    source: str
    target: str
    label: str
    dashed: bool


class GraphData(Reply):
    nodes: list[GraphNode]
    edges: list[GraphEdge]
