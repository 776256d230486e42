"""Exact reasoning about sets of markings. A marking gives the count of each place of a net."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.kernel.terms import Fact


class Box(NamedTuple):
    """The markings with at least and at most so many facts in some places."""

    least: Mapping[Fact, int]
    most: Mapping[Fact, int]


class Transition(NamedTuple):
    """From any marking in `guard`, the counts may `change` so."""

    rule: Rule
    guard: Box
    change: Mapping[Fact, int]


class Inequality(NamedTuple):
    """A linear invariant: the weighted sum of a marking's counts is at most `bound`."""

    weights: Mapping[Fact, int]
    bound: int

    def of(self, counts: Mapping[Fact, int]) -> int:
        return sum(self.weights.get(place, 0) * count for place, count in counts.items())

    def excludes(self, box: Box) -> bool:
        """Whether even the lowest sum that the box allows is above the bound."""
        lowest = 0
        for place, weight in self.weights.items():
            if weight < 0 and place not in box.most:
                return False
            lowest += weight * (box.most[place] if weight < 0 else box.least.get(place, 0))
        return lowest > self.bound


class Counts(NamedTuple):
    """A proof by counts: the inequalities always hold, and no marking in a box is ever reached."""

    inequalities: Sequence[Inequality]
    boxes: Sequence[Box]

    def rules_out(self, box: Box) -> bool:
        return (
            is_empty(box)
            or any(inequality.excludes(box) for inequality in self.inequalities)
            or any(includes(other, box) for other in self.boxes)
        )


def is_empty(box: Box) -> bool:
    return any(most < box.least.get(place, 0) for place, most in box.most.items())


def includes(outer: Box, inner: Box) -> bool:
    return all(inner.least.get(place, 0) >= least for place, least in outer.least.items()) and all(
        place in inner.most and inner.most[place] <= most for place, most in outer.most.items()
    )


def holds_marking(box: Box, counts: Mapping[Fact, int]) -> bool:
    return includes(box, Box(counts, {place: counts.get(place, 0) for place in box.most}))


class Transitions:
    """A net's transitions, by the places whose counts they change."""

    def __init__(self, transitions: Iterable[Transition]) -> None:
        self.all = list(transitions)
        self._moving: dict[tuple[Fact, bool], list[int]] = {}
        for number, transition in enumerate(self.all):
            for place, change in transition.change.items():
                self._moving.setdefault((place, change > 0), []).append(number)

    def moving(self, up: Iterable[Fact], down: Iterable[Fact]) -> list[Transition]:
        """Those that raise a place in `up` or lower one in `down`."""
        keys = [(place, True) for place in up] + [(place, False) for place in down]
        return [self.all[n] for n in sorted({n for key in keys for n in self._moving.get(key, ())})]

    def raising(self, inequality: Inequality) -> Transition | None:
        """A transition that raises an inequality's sum, if there is one."""
        up = [place for place, weight in inequality.weights.items() if weight > 0]
        candidates = self.moving(up, inequality.weights.keys() - up)
        return next((t for t in candidates if inequality.of(t.change) > 0), None)

    def into(self, box: Box) -> Iterator[tuple[Transition, Box]]:
        """Each transition that can enter the box from outside, and the markings where it does."""
        # To come from outside, a step must raise a count to its least or lower one to its most.
        for transition in self.moving(box.least, box.most):
            least, most = dict(transition.guard.least), dict(transition.guard.most)
            for place, count in box.least.items():
                if (before := count - transition.change.get(place, 0)) > least.get(place, 0):
                    least[place] = before
            for place, count in box.most.items():
                before = count - transition.change.get(place, 0)
                most[place] = min(before, most.get(place, before))
            yield transition, Box(least, most)
