"""Shortest plays to the states of a graph, as the kernel makes them."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.ceptre.engine.graph import StateGraph
from playproof.ceptre.kernel.games import position_after
from playproof.ceptre.kernel.position import QUIESCE, Position


class Reach(NamedTuple):
    """The part of a graph that play can reach."""

    states: int
    dead_ends: Sequence[int]  # nearest first
    fired: Collection[int]  # the numbers of rules
    hit: int | None  # the nearest state that matches the goal
    parents: Sequence[int]


class Routes:
    """`parents` gives, for each state but the first, the one before it on a shortest play."""

    def __init__(self, graph: StateGraph, parents: Sequence[int]) -> None:
        self._graph, self._parents = graph, parents
        self._label = cache(self._find_label)  # plays to different states mostly begin alike

    def to(self, state: int) -> tuple[list[str], Position]:
        """The labels of the play, and where it ends."""
        states = [state]
        while states[-1]:
            states.append(int(self._parents[states[-1]]))
        labels = [self._label(*pair) for pair in pairwise(reversed(states))]
        return labels, self._graph.position(state)

    def last_choice(self, state: int) -> str:
        """The play's last move. If that is a link after `(quiesce)`, then `(quiesce)` is."""
        parent = int(self._parents[state])
        return QUIESCE if self._graph.is_quiet[parent] else self._label(parent, state)

    def _find_label(self, source: int, target: int) -> str:
        check_time()
        position, wanted = self._graph.position(source), self._graph.position(target)
        if wanted.phase == "quiet":
            return QUIESCE
        before, after = dict(position.facts), dict(wanted.facts)
        changed = {fact for fact, _ in before.items() ^ after.items()}
        change = {(fact, after.get(fact, 0) - before.get(fact, 0)) for fact in changed}
        fitting = (move for move in position.moves() if move.effect.net() == change)
        return next(
            move.label
            for move in fitting
            if self._graph.number(position_after(position, move)) == target
        )
