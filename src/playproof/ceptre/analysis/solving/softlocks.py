"""Soft-locks: states that play can reach before the goal, and from which it is out of reach."""

from typing import Any, NamedTuple

import numpy as np

from playproof.ceptre.analysis.solving.digraph import Digraph
from playproof.ceptre.analysis.solving.turns import matching
from playproof.ceptre.engine.graph import StateGraph

_ENTRANCES = 300  # of the nearest, among which to look for different moves that lose the goal


class SoftLocks(NamedTuple):
    """How many there are, and the nearest of those at which a play has just lost the goal.

    `parents` gives shortest plays to them that do not pass through the goal.
    """

    states: int
    entrances: list[int]
    parents: Any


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
    parents = parents.clip(0)
    earlier = parents[nearest]
    earlier = np.where(is_quiet[earlier], parents[earlier], earlier)
    entrances = nearest[(nearest == 0) | ~stuck[earlier]]
    return SoftLocks(len(nearest), entrances[:_ENTRANCES].tolist(), parents)
