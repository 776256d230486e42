"""Directed graphs as arrays, and the searches that the solvers share."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from playproof.base.clock import check_time

Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
#: Floats, or Fractions in an array of objects. The same code computes with both.
Numbers = NDArray[Any]

NOWHERE = -1


def starts_of(counts: Indices) -> Indices:
    """Where each of some runs begins if they are laid end to end, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(counts)))


def _spans(starts: Indices, rows: Indices) -> Indices:
    """The positions from `starts[row]` up to `starts[row + 1]`, for each row in turn."""
    first = starts[rows]
    counts = starts[rows + 1] - first
    offsets = starts_of(counts)
    positions: Indices = np.repeat(first - offsets[:-1], counts) + np.arange(offsets[-1])
    return positions


class Digraph:
    """Nodes and edges are numbers. Node N's edges are those from `starts[N]` to `starts[N + 1]`."""

    def __init__(self, starts: ArrayLike, targets: ArrayLike) -> None:
        self.starts: Indices = np.asarray(starts, dtype=np.int64)
        self.targets: Indices = np.asarray(targets, dtype=np.int32)
        self.size = len(self.starts) - 1

    @cached_property
    def degrees(self) -> Indices:
        return np.diff(self.starts)

    @cached_property
    def sources(self) -> Indices:
        return np.repeat(np.arange(self.size, dtype=np.int32), self.degrees)

    @cached_property
    def _incoming(self) -> tuple[Indices, Indices]:
        by_target = self._matrix(np.arange(len(self.targets), dtype=np.int32)).tocsc()
        return by_target.indptr, by_target.data

    def _matrix(self, entries: Numbers) -> Any:
        return csr_array((entries, self.targets, self.starts), shape=(self.size, self.size))

    def edges_from(self, nodes: Indices) -> Indices:
        return _spans(self.starts, nodes)

    def edges_into(self, nodes: Indices) -> Indices:
        starts, edges = self._incoming
        return edges[_spans(starts, nodes)]

    def count(self, edges: Mask) -> Indices:
        """How many of these edges leave each node."""
        return np.diff(starts_of(edges.view(np.int8))[self.starts])

    def first(self, edges: Mask) -> Indices:
        """For each node, the first of these edges that leaves it, or NOWHERE."""
        backwards = np.flatnonzero(edges)[::-1]
        found = np.full(self.size, NOWHERE)
        found[self.sources[backwards]] = backwards
        return found

    def only(self, edges: Mask) -> "Digraph":
        """The same nodes, with only these edges."""
        return Digraph(starts_of(self.count(edges)), self.targets[edges])

    def nearest_first(self) -> tuple[Indices, Indices]:
        """The nodes that node 0 leads to, and each node's parent on a shortest path."""
        order, parents = breadth_first_order(self._matrix(np.ones(len(self.targets))), 0)
        return order, parents

    def leading_to(self, goal: Mask) -> Mask:
        """The nodes from which some path reaches the goal."""
        starts, edges = self._incoming
        # The search runs backwards, from one extra node that stands for the whole goal.
        targets = np.concatenate((self.sources[edges], np.flatnonzero(goal)))
        backwards = Digraph(np.append(starts, len(targets)), targets)
        matrix = backwards._matrix(np.ones(len(targets)))
        found = np.zeros(self.size + 1, dtype=bool)
        found[breadth_first_order(matrix, self.size, return_predecessors=False)] = True
        return found[:-1]

    def components(self) -> Indices:
        """Each node's strongly connected component. No edge leads to one of a higher number."""
        matrix = self._matrix(np.ones(len(self.targets))).copy()
        matrix.sum_duplicates()  # SciPy's search can loop for ever on parallel edges
        labels: Indices = connected_components(matrix, connection="strong")[1]
        assert np.all(labels[self.targets] <= labels[self.sources])
        return labels

    def levels(self) -> Iterator[tuple[Indices, Indices]]:
        """The nodes in groups: those on no cycle, and those on one.

        An edge stays within its component, or leads to an earlier group. This is Kahn's
        topological sort, applied to the components.
        """
        labels = self.components()
        crossing = labels[self.sources] != labels[self.targets]
        cyclic = self.count(~crossing) > 0
        members, member_starts = np.argsort(labels, kind="stable"), starts_of(np.bincount(labels))
        waiting = np.bincount(labels[self.sources[crossing]], minlength=len(member_starts) - 1)
        ready = np.flatnonzero(waiting == 0)
        while len(ready):
            check_time()
            nodes = members[_spans(member_starts, ready)]
            yield nodes[~cyclic[nodes]], nodes[cyclic[nodes]]
            edges = self.edges_into(nodes)
            above = labels[self.sources[edges[crossing[edges]]]]
            np.subtract.at(waiting, above, 1)
            ready = np.unique(above[waiting[above] == 0])

    def attractor(self, goal: Mask, usable: Mask, needs_all: Mask) -> tuple[Mask, Indices]:
        """The nodes that are drawn into the goal, and for each the edge that drew it in.

        A node joins once one of its usable edges leads to a node that has joined. One that
        `needs_all` joins only when all of them do.
        """
        missing = np.where(needs_all, self.count(usable), 1)
        joined, through = goal.copy(), np.full(self.size, NOWHERE)
        edges: Indices = np.flatnonzero(goal[self.targets])
        while len(edges):
            check_time()
            edges = edges[usable[edges] & ~joined[self.sources[edges]]]
            np.subtract.at(missing, self.sources[edges], 1)
            edges = edges[missing[self.sources[edges]] <= 0][::-1]
            nodes = self.sources[edges]
            joined[nodes], through[nodes] = True, edges
            edges = self.edges_into(nodes[through[nodes] == edges])
        return joined, through
