"""Exact reasoning about sets of count vectors, shared by the prover and the checker."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from playproof.ceptre.kernel.abstraction import Box, Transition
from playproof.ceptre.kernel.terms import Fact


class Inequality(NamedTuple):
    """A linear invariant: the weighted sum of a state's counts is at most `bound`."""

    weights: Mapping[Fact, int]
    bound: int

    def of(self, counts: Mapping[Fact, int]) -> int:
        return sum(self.weights.get(place, 0) * count for place, count in counts.items())

    def excludes(self, box: Box) -> bool:
        lowest = 0
        for place, weight in self.weights.items():
            if weight < 0 and place not in box.most:
                return False
            lowest += weight * (box.most[place] if weight < 0 else box.least.get(place, 0))
        return lowest > self.bound


def is_empty(box: Box) -> bool:
    return any(most < box.least.get(place, 0) for place, most in box.most.items())


def includes(outer: Box, inner: Box) -> bool:
    return all(inner.least.get(place, 0) >= least for place, least in outer.least.items()) and all(
        inner.most.get(place, most + 1) <= most for place, most in outer.most.items()
    )


def holds_state(box: Box, counts: Mapping[Fact, int]) -> bool:
    return includes(box, Box(counts, {place: counts.get(place, 0) for place in box.most}))


class Predecessors:
    """The states from which one transition leads into a box from outside it."""

    def __init__(self, transitions: Iterable[Transition]) -> None:
        self._transitions = list(transitions)
        self._moving: dict[tuple[Fact, bool], list[int]] = {}
        for number, transition in enumerate(self._transitions):
            for place, change in transition.change.items():
                self._moving.setdefault((place, change > 0), []).append(number)

    def of(self, box: Box) -> Iterator[tuple[Transition, Box]]:
        # To come from outside, a step must raise a count to its least or lower one to its most.
        bounds = (*((p, True) for p in box.least), *((p, False) for p in box.most))
        for number in sorted({n for bound in bounds for n in self._moving.get(bound, ())}):
            transition = self._transitions[number]
            least, most = dict(transition.guard.least), dict(transition.guard.most)
            for place, count in box.least.items():
                if (before := count - transition.change.get(place, 0)) > least.get(place, 0):
                    least[place] = before
            for place, count in box.most.items():
                before = count - transition.change.get(place, 0)
                most[place] = min(before, most.get(place, before))
            if not is_empty(Box(least, most)):
                yield transition, Box(least, most)
