"""Exact figures for play in which nobody chooses: where it ends, and how long it takes."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from playproof.ceptre.analysis.limits import Number
from playproof.ceptre.analysis.solving.arena import shares
from playproof.ceptre.analysis.solving.chains import Effort, TooLong, expected
from playproof.ceptre.analysis.solving.digraph import Digraph, Numbers, starts_of
from playproof.ceptre.analysis.solving.turns import TurnGraph, as_numbers

_EXACT_STATES = 20_000
_EXACT_OPERATIONS = 2_000_000


class Expectations(NamedTuple):
    """The chance that play ends, its mean length if it surely does, and each figure's mean."""

    ends: Number
    steps: Number | None
    means: list[Number]


def expectations(turns: TurnGraph, figures: Sequence[Sequence[int]]) -> Expectations:
    """A figure has a number for each of the graph's dead ends. It is 0 if play never ends."""
    taken = turns.weights > 0
    reached = np.zeros(turns.size, dtype=bool)
    reached[turns.only(taken).nearest_first()[0]] = True
    taken &= reached[turns.sources]
    numbers = np.cumsum(reached) - 1
    chain = Digraph(starts_of(turns.count(taken)[reached]), numbers[turns.targets[taken]])
    weights, is_end = turns.weights[taken], chain.degrees == 0
    surely_ends = bool(chain.leading_to(is_end).all())
    # The further nodes of a state with several owners are no steps of their own.
    is_step = ~is_end & (np.flatnonzero(reached) < turns.graph.count)
    dead_ends = np.asarray(turns.graph.dead_ends, dtype=int)
    met = reached[dead_ends]

    def means(*, exact: bool) -> Numbers:
        rewards = np.zeros((chain.size, 2 + len(figures)), dtype=object if exact else float)
        rewards[is_end, 0] = 1
        rewards[is_step, 1] = int(surely_ends)
        for column, figure in enumerate(figures, 2):
            rewards[numbers[dead_ends[met]], column] = as_numbers(figure)[met]
        effort = Effort(_EXACT_OPERATIONS) if exact else None
        found: Numbers = expected(chain, shares(chain, weights, exact=exact), rewards, effort)[0]
        return found

    found: list[Number] = []
    if chain.size <= _EXACT_STATES:
        with suppress(TooLong):
            found = list(map(Fraction, means(exact=True)))
    if not found:
        found = means(exact=False).tolist()
        found[0] = 1.0 if surely_ends else min(found[0], 1.0)
    ends, steps, *rest = found
    return Expectations(ends, steps if surely_ends else None, rest)
