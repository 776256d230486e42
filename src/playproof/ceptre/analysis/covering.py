"""A search for a proof by counts.

For a box of bad states, Farkas' lemma gives a linear invariant that excludes it exactly if the
state equation has no rational solution there. Where it has one, the search goes backwards to the
boxes that lead into it. Without negations this decides coverability, given time.
"""

from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from time import monotonic
from typing import Any

import numpy
from scipy.optimize import linprog
from scipy.sparse import csr_array, hstack, vstack

from playproof.base.errors import LimitReached
from playproof.ceptre.kernel.abstraction import Box, Net
from playproof.ceptre.kernel.boxes import Inequality, Predecessors, holds_state, includes
from playproof.ceptre.kernel.invariants import Counts
from playproof.ceptre.kernel.program import Query
from playproof.ceptre.kernel.signature import Signature

MAX_BOXES = 2000


class Coverer:
    def __init__(self, net: Net) -> None:
        self._net = net
        self._predecessors = Predecessors(net.transitions)
        self._columns = {place: column for column, place in enumerate(net.places)}
        changes = list(dict.fromkeys(tuple(t.change.items()) for t in net.transitions))
        rows = [row for row, change in enumerate(changes) for _ in change]
        columns = [self._columns[place] for change in changes for place, _ in change]
        entries = [float(count) for change in changes for _, count in change]
        matrix = csr_array((entries, (rows, columns)), shape=(len(changes), len(net.places)))
        # A weight is the difference of two unknowns, so that its size can be minimised.
        self._changes = hstack([matrix, -matrix], format="csr")

    def prove(self, pattern: Query, deadline: float) -> Counts | None:
        """None if the net itself reaches the pattern. Raises LimitReached if it cannot tell."""
        inequalities: list[Inequality] = []
        boxes: list[Box] = []
        waiting = deque(self._net.boxes(pattern))
        while waiting:
            if monotonic() > deadline:
                raise LimitReached("the search for invariants ran out of time")
            box = waiting.popleft()
            if Counts(inequalities, boxes).rules_out(box):
                continue
            if holds_state(box, self._net.start):
                return None
            if inequality := self._separate(box):
                inequalities.append(inequality)
                continue
            boxes = [*(other for other in boxes if not includes(box, other)), box]
            if len(boxes) > MAX_BOXES:
                raise LimitReached(f"the search for invariants needs over {MAX_BOXES:,} cases")
            waiting += (before for _, before in self._predecessors.of(box))
        return Counts(inequalities, boxes, self._net.numbers)

    def _separate(self, box: Box) -> Inequality | None:
        """The solver works in floating point, so its answer is rounded and then checked."""
        net, size = self._net, len(self._net.places)
        gap, upper = numpy.zeros(2 * size), numpy.repeat([numpy.inf, 0], size)
        for place, column in self._columns.items():
            gap[column] = net.start[place] - box.least.get(place, 0)
            if place in box.most:
                gap[size + column], upper[size + column] = (
                    box.most[place] - net.start[place],
                    numpy.inf,
                )
        limits = numpy.zeros(self._changes.shape[0] + 1)
        limits[-1] = -1
        matrix: Any = vstack([self._changes, csr_array(gap.reshape(1, -1))])
        result = linprog(
            numpy.ones(2 * size),
            A_ub=matrix,
            b_ub=limits,
            bounds=[(0, float(most)) for most in upper],
        )
        if result.status != 0 or result.x is None:
            return None
        found = result.x[:size] - result.x[size:]
        unit = min(abs(weight) for weight in found if abs(weight) > 1e-9)
        ratios = [Fraction(weight / unit).limit_denominator(10_000) for weight in found]
        scale = lcm(*(ratio.denominator for ratio in ratios))
        weights = {
            p: int(ratio * scale) for p, ratio in zip(net.places, ratios, strict=True) if ratio
        }
        inequality = Inequality(weights, Inequality(weights, 0).of(net.start))
        kept = all(inequality.of(transition.change) <= 0 for transition in net.transitions)
        return inequality if kept and inequality.excludes(box) else None


def show_inequalities(inequalities: Sequence[Inequality], signature: Signature) -> list[str]:
    """As in `[turn ash] + [waiting ash] <= 1`, where brackets count facts."""

    def side(inequality: Inequality, sign: int) -> list[str]:
        pairs = ((weight * sign, place) for place, weight in inequality.weights.items())
        return [
            f"{w} " * (w > 1) + f"[{signature.show_fact(place)}]" for w, place in pairs if w > 0
        ]

    def total(terms: list[str], constant: int) -> str:
        return " + ".join([*terms, *[str(constant)] * (constant > 0)]) or "0"

    return [f"{total(side(i, 1), -i.bound)} <= {total(side(i, -1), i.bound)}" for i in inequalities]
