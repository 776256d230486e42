"""What the pools of derived clauses have in common: their limits, and who gets credit."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

MACHINE = ""  #: the maker of the steps that no player made
MAX_CLAUSES = 1000  #: in a pool
MAX_STEPS = 5000  #: in the derivations of a pool's clauses


class Contribution(NamedTuple):
    """What one play has added to an open problem."""

    won: bool  #: whether the play reached its level's aim
    kept: tuple[int, ...]  #: the moves, counted from 0, whose catabots are new to the pool


class Credit(NamedTuple):
    """Who did what for the proof of an open problem."""

    steps: dict[str, int]  #: of the proof, for each player who made any
    machine_steps: int
    proposers: list[str]  #: the players who proposed a lemma or a case that the proof goes through
    seconds: float  #: the machine's time, over all its searches
    alone: bool | None  #: whether it succeeds in that time without players; None until it is tried


def within_limits(
    best_first: Iterable[int], ancestry: Callable[[int, Collection[int]], Iterable[int]]
) -> tuple[list[int], set[int]]:
    """The clauses that a pool has room for, and the steps that they rest on.

    `ancestry(clause, known)` gives the derived clauses that a clause needs, down to those `known`.
    """
    kept, steps = list[int](), set[int]()
    for clause in best_first:
        further = set(ancestry(clause, steps)) - steps
        if len(kept) < MAX_CLAUSES and len(steps) + len(further) <= MAX_STEPS:
            kept.append(clause)
            steps |= further
    return sorted(kept), steps
