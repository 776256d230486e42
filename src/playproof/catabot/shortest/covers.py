"""A lower bound on refutations, from covering assignments.

A refutation of r steps has at most r + 1 different leaves, and every assignment falsifies one of
them. So the leaves *cover* all assignments, and any sample of the assignments gives a bound.
Sets of assignments are bit masks.
"""

from collections.abc import Iterable, Sequence
from itertools import product

from playproof.base.budget import Budget
from playproof.play.chance import Chance
from playproof.proof.resolution import Clause
from playproof.solvers.refutation import Subsets

_ALL_UP_TO = 11  # atoms; beyond that, assignments are sampled
_SAMPLES = 300
_MEMORY = 2_000_000  # remembered sets of assignments


class Covers:
    """Which sets of assignments a given number of the clauses can cover."""

    def __init__(self, clauses: Sequence[Clause], budget: Budget) -> None:
        self.budget = budget
        half_time = budget.left() / 2
        atoms = sorted({abs(literal) for clause in clauses for literal in clause})
        points = (
            [frozenset(signs) for signs in product(*((atom, -atom) for atom in atoms))]
            if len(atoms) <= _ALL_UP_TO
            else _near_models(clauses, budget, half_time)
        )
        #: Whether the sample was cut short, so that more time would give a better one.
        self.rushed = len(atoms) > _ALL_UP_TO and budget.left() < half_time
        # The highest bit is branched on, so it goes to the assignment with the fewest choices.
        points.sort(key=lambda point: -sum(map(point.isdisjoint, clauses)))
        self.everything = (1 << len(points)) - 1
        self._falsified = {sign * atom: 0 for atom in atoms for sign in (1, -1)}
        for bit, point in enumerate(points):
            for literal in point:
                self._falsified[-literal] |= 1 << bit
        spared = [self.spared_by(clause) for clause in clauses]
        self._choices = [list[int]()] + [
            [mask for mask in spared if not mask >> bit & 1] for bit in range(len(points))
        ]
        self._apart = [self._meet(masks) for masks in self._choices]
        self._too_few: dict[int, int] = {}
        self._enough: dict[int, int] = {0: 0}

    def _meet(self, masks: Iterable[int]) -> int:
        common = self.everything
        for mask in masks:
            common &= mask
        return common

    def spared_by(self, clause: Iterable[int]) -> int:
        """The assignments that a clause does not cover."""
        return self.everything ^ self._meet(self._falsified[literal] for literal in clause)

    def at_least(self, points: int) -> int:
        """Assignments that no clause covers two of need a clause each."""
        count, apart = 0, self._apart
        while points:
            points &= apart[points.bit_length()]
            count += 1
        return count

    def can_cover(self, points: int, count: int) -> bool:
        too_few = self._too_few.get(points)
        if too_few is None:
            too_few = self._too_few[points] = self.at_least(points) - 1
        if count <= too_few:
            return False
        if count >= self._enough.get(points, count + 1):
            return True
        if count > 8:
            self.budget.check()
            self.forget_if_full()
        for spared in self._choices[points.bit_length()]:
            if self.can_cover(points & spared, count - 1):
                self._enough[points] = count
                return True
        self._too_few[points] = count
        return False

    def forget_if_full(self) -> None:
        if len(self._too_few) > _MEMORY:
            self._too_few, self._enough = {}, {0: 0}


def _near_models(clauses: Sequence[Clause], budget: Budget, stop: float) -> list[Clause]:
    """Assignments that falsify few clauses, and if possible none that covers the earlier ones."""
    chance = Chance(0)
    found: dict[frozenset[int], frozenset[int]] = {}
    with Subsets(clauses, budget) as subsets:
        for _ in range(_SAMPLES):
            first: dict[int, None] = {}
            for broken in sorted(found, key=len):
                if broken.isdisjoint(first):
                    first[chance.choice(sorted(broken))] = None
            order = [*first, *chance.sample(range(len(clauses)), len(clauses))]
            point = _satisfy_greedily(clauses, order, subsets)
            found[frozenset(n for n, c in enumerate(clauses) if point.isdisjoint(c))] = point
            if budget.left() < stop:
                break
    return list(found.values())


def _satisfy_greedily(clauses: Sequence[Clause], order: list[int], subsets: Subsets) -> Clause:
    chosen, point = list[int](), frozenset[int]()
    for number in order:
        if point.isdisjoint(clauses[number]):
            if (model := subsets.model([*chosen, number])) is None:
                continue
            point = frozenset(model)
        chosen.append(number)
    return point
