"""Propositional resolution: the rule, derivations, and the check of a refutation.

    A + x    B + not x
    ------------------
          A + B

Clauses are numbered from 0: first the inputs, then the child of each step.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from playproof.base.errors import InvalidCertificate, LimitReached

Clause = frozenset[int]

# A step is three numbers, but its child may be as wide as the problem, so a short file can ask for
# memory that grows as its square. Only wide children count, as narrow ones cost a constant each.
WIDE = 200
MAX_WIDE_LITERALS = 50_000_000


class Step(NamedTuple):
    """Clause `left` holds the literal `pivot`, and clause `right` holds its negation."""

    left: int
    right: int
    pivot: int


def resolve(left: Clause, right: Clause, pivot: int) -> Clause:
    """Only the one pair goes: cancelling two pairs at once would be unsound."""
    return (left - {pivot}) | (right - {-pivot})


def is_tautology(clause: Collection[int]) -> bool:
    return any(-literal in clause for literal in clause)


def in_order(clause: Iterable[int]) -> list[int]:
    """The literals by atom, as they are always shown."""
    return sorted(clause, key=lambda literal: (abs(literal), -literal))


class Derivation:
    """Input clauses, and checked steps from them."""

    def __init__(self, inputs: Iterable[Iterable[int]], steps: Iterable[Step] = ()) -> None:
        self.clauses: list[Clause] = [frozenset(clause) for clause in inputs]
        self.inputs = len(self.clauses)
        self.steps: list[Step] = []
        self._made: dict[Clause, int] = {}
        self._wide_literals = 0
        for step in steps:
            self.add(step)

    def add(self, step: Step) -> int:
        """Make a step and give its child's number. Raises InvalidCertificate if it is none."""
        left, right, pivot = step
        for parent, literal in ((left, pivot), (right, -pivot)):
            if not 0 <= parent < len(self.clauses):
                raise self._fault(f"clause {parent} does not exist yet")
            if literal not in self.clauses[parent]:
                raise self._fault(f"clause {parent} does not hold the literal {literal}")
        if left == right:
            raise self._fault(f"clause {left} is resolved with itself")
        child = resolve(self.clauses[left], self.clauses[right], pivot)
        if len(child) > WIDE:
            self._wide_literals += len(child)
            if self._wide_literals > MAX_WIDE_LITERALS:
                raise LimitReached(f"wide clauses went over {MAX_WIDE_LITERALS:,} literals in all")
        self.clauses.append(child)
        self.steps.append(step)
        return len(self.clauses) - 1

    def _fault(self, problem: str) -> InvalidCertificate:
        return InvalidCertificate(f"step {len(self.steps) + 1}: {problem}")

    def cut(self, left: int, right: int, pivot: int) -> int:
        """Some clause within the resolvent, for parents that may be stronger than planned.

        No step is made if a parent will do, or if an earlier cut had the same child.
        """
        first, second = self.clauses[left], self.clauses[right]
        if pivot not in first or pivot in second:
            return left
        if -pivot not in second or -pivot in first:
            return right
        child = resolve(first, second, pivot)
        if child not in self._made:
            self._made[child] = self.add(Step(left, right, pivot))
        return self._made[child]

    def graft(self, leaves: Sequence[int], steps: Iterable[Step]) -> int:
        """Replay another derivation by cuts, with these clauses as its inputs. Gives its end."""
        places = list(leaves)
        for left, right, pivot in steps:
            places.append(self.cut(places[left], places[right], pivot))
        return places[-1]

    def truncate(self, count: int) -> None:
        """Take back all but the first `count` steps."""
        while len(self.steps) > count:
            self.steps.pop()
            self._made.pop(child := self.clauses.pop(), None)
            self._wide_literals -= len(child) * (len(child) > WIDE)

    def step_of(self, number: int) -> Step:
        return self.steps[number - self.inputs]

    def ancestry(self, root: int) -> list[int]:
        """A clause and all that it descends from, in order."""
        seen, waiting = {root}, [root]
        while waiting:
            if (number := waiting.pop()) >= self.inputs:
                parents = set(self.step_of(number)[:2]) - seen
                seen |= parents
                waiting.extend(parents)
        return sorted(seen)

    def steps_to(self, root: int) -> list[Step]:
        """Only the steps that a clause descends from, numbered anew after the same inputs."""
        derived = [number for number in self.ancestry(root) if number >= self.inputs]
        places = {number: self.inputs + index for index, number in enumerate(derived)}
        return [
            Step(places.get(left, left), places.get(right, right), pivot)
            for left, right, pivot in map(self.step_of, derived)
        ]

    def root(self) -> int:
        """The first empty clause. Raises InvalidCertificate if this is no refutation."""
        if frozenset() not in self.clauses:
            raise InvalidCertificate(f"the empty clause is not among the {len(self.steps)} steps")
        return self.clauses.index(frozenset())

    def refutation(self) -> list[Step]:
        return self.steps_to(self.root())
