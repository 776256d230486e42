"""Propositional resolution: the rule, derivations, and the check of a refutation.

    A + x    B + not x
    ------------------
          A + B

Clauses are numbered from 0: first the inputs, then the child of each step.
"""

from collections.abc import Iterable
from typing import NamedTuple

from playproof.base.errors import InvalidCertificate, LimitReached

Clause = frozenset[int]

# A step is three numbers, but its child may be as wide as the problem, so a short file can ask for
# memory that grows as its square. Only wide children count, as narrow ones cost a constant each.
WIDE = 200
MAX_WIDE_LITERALS = 50_000_000


class Resolution(NamedTuple):
    """Clause `left` holds the literal `pivot`, and clause `right` holds its negation."""

    left: int
    right: int
    pivot: int


def resolve(left: Clause, right: Clause, pivot: int) -> Clause:
    """Only the one pair goes: cancelling two pairs at once would be unsound."""
    return (left - {pivot}) | (right - {-pivot})


class Derivation:
    """Input clauses, and checked steps from them."""

    def __init__(self, inputs: Iterable[Iterable[int]], steps: Iterable[Resolution] = ()) -> None:
        self.clauses: list[Clause] = [frozenset(clause) for clause in inputs]
        self.inputs = len(self.clauses)
        self.steps: list[Resolution] = []
        self._wide_literals = 0
        for step in steps:
            self.add(step)

    def add(self, step: Resolution) -> int:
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

    def root(self) -> int:
        """The first empty clause. Raises InvalidCertificate if this is no refutation."""
        if frozenset() not in self.clauses:
            raise InvalidCertificate(f"the empty clause is not among the {len(self.steps)} steps")
        return self.clauses.index(frozenset())
