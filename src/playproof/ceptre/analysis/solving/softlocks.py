"""Soft-locks: states that play can reach before the goal, and from which the goal is out of reach."""

from typing import NamedTuple

import numpy as np

from playproof.ceptre.analysis.solving.digraph import Digraph
from playproof.ceptre.analysis.solving.turns import matching
from playproof.ceptre.engine.graph import StateGraph

_ENTRANCES = 300  # of the nearest, among which to look for different moves that lose the goal


class SoftLocks(NamedTuple):
    """How many there are, and shortest plays, as states, into the nearest of those that are entered
    from a state that could still reach the goal."""

    count: int
    paths: list[list[int]]


def find_soft_locks(graph: StateGraph, moves: Digraph, goal: int) -> SoftLocks:
    """`moves` are those that can be made in a complete graph, and `goal` a pattern's number."""
    is_goal = matching(graph, goal)
    hopeless = ~moves.leading_to(is_goal)
    before = moves.only(~is_goal[moves.sources])
    order, parents = before.nearest_first()
    reached = np.zeros(moves.size, dtype=bool)
    reached[order] = True
    # To end the play by `(quiesce)` is to give up, whether at once or through a last link.
    is_quiet = np.frombuffer(graph.is_quiet, dtype=bool)
    played = np.zeros(moves.size, dtype=bool)
    played[before.targets[(reached & ~is_quiet)[before.sources]]] = True
    played[0] = True
    stuck = reached & hopeless & ~is_quiet & (played | (moves.degrees > 0))
    nearest = order[stuck[order]]
    entrances = nearest[(nearest == 0) | ~stuck[parents[nearest].clip(0)]]
    paths = []
    for state in entrances[:_ENTRANCES].tolist():
        path = [state]
        while path[-1]:
            path.append(int(parents[path[-1]]))
        paths.append(path[::-1])
    return SoftLocks(len(nearest), paths)
