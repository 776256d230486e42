"""All the ways to satisfy one clue, as the paths of a layered graph.

Each path from the root to the sink colours every tile of the clue's scope once. One structure
then serves every tier: the edges that remain are the clue's basic operation, unit flows are the
convex hull of its solutions, and a variable for each edge is its CNF.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, Self, TypeVar

from playproof.base.clock import check_time
from playproof.base.errors import LimitReached

S = TypeVar("S", bound=Hashable)

ROOT = 0
MAX_EDGES = 500_000

#: Source node, target node, place in the scope, colour.
Edge = tuple[int, int, int, int]


class Diagram(NamedTuple):
    """Edges in order of depth, each on some path. Without a sink, there is no solution."""

    edges: list[Edge]
    sink: int | None

    @classmethod
    def unfold(
        cls,
        candidates: Sequence[int],
        start: S,
        moves: Callable[[S, int], Iterable[tuple[int, int, S]]],
        accepts: Callable[[S], bool],
    ) -> Self:
        """Run an automaton whose `moves(state, depth)` are (place, colour, next state)."""
        edges: list[Edge] = []
        layer, nodes = {start: ROOT}, 1
        for depth in range(len(candidates)):
            below: dict[S, int] = {}
            for state, source in layer.items():
                for place, colour, after in moves(state, depth):
                    if candidates[place] >> colour & 1:
                        target = below.setdefault(after, nodes + len(below))
                        edges.append((source, target, place, colour))
                if len(edges) > MAX_EDGES:
                    raise LimitReached(f"one clue has more than {MAX_EDGES:,} partial colourings")
            check_time()
            layer, nodes = below, nodes + len(below)
        return cls._trimmed(edges, {node for state, node in layer.items() if accepts(state)})

    @classmethod
    def _trimmed(cls, edges: list[Edge], ends: set[int]) -> Self:
        """Merge the accepting nodes into one sink, and drop the edges that cannot reach it."""
        sink = min(ends, default=None)
        merged = dict.fromkeys(ends, sink or ROOT)
        kept = []
        for source, target, place, colour in reversed(edges):
            if target in merged:
                merged[source] = source
                kept.append((source, merged[target], place, colour))
        return cls(kept[::-1], sink)

    def supported(self, length: int) -> bytes:
        """For each place, the colours that it has in some solution."""
        found = bytearray(length)
        for _, _, place, colour in self.edges:
            found[place] |= 1 << colour
        return bytes(found)

    def heaviest(self, weights: Mapping[tuple[int, int], int]) -> int | None:
        """The greatest total of (place, colour) weights over all solutions, if there is one."""
        best = {ROOT: 0}
        for source, target, place, colour in self.edges:
            weight = best[source] + weights.get((place, colour), 0)
            best[target] = max(best.get(target, weight), weight)
        return None if self.sink is None else best[self.sink]
