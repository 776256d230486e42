"""Many satisfiability questions about one set of clauses and cardinality constraints."""

from collections.abc import Iterable, Sequence
from typing import Self

from pysat.solvers import Minicard

from playproof.base.budget import Budget

_CONFLICTS_BETWEEN_CHECKS = 2000


class Sat:
    """MiniCard, which propagates "at most k of these" without turning it into clauses."""

    def __init__(
        self, clauses: Iterable[Sequence[int]], limits: Iterable[tuple[Sequence[int], int]]
    ) -> None:
        self._solver = Minicard()
        for clause in clauses:
            self._solver.add_clause(clause)
        for literals, most in limits:
            self._solver.add_atmost(literals, most)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def prefer(self, literals: Sequence[int]) -> None:
        """Try these literals first wherever there is a choice."""
        self._solver.set_phases(literals)

    def attempt(self, assumptions: Sequence[int], conflicts: int) -> bool | None:
        """Whether there is a model, or None if that takes more conflicts to tell."""
        self._solver.conf_budget(conflicts)
        # Otherwise the solver takes Ctrl-C for itself, and reports it as an error.
        answer: bool | None = self._solver.solve_limited(assumptions, expect_interrupt=True)
        return answer

    def solve(self, assumptions: Sequence[int], budget: Budget) -> bool:
        while (answer := self.attempt(assumptions, _CONFLICTS_BETWEEN_CHECKS)) is None:
            budget.check()
        return answer

    def model(self, variables: int) -> set[int]:
        """The true literals of the last model. A variable that nothing mentions is false."""
        found = self._solver.get_model() or []
        return {*found, *range(-variables, -len(found))}
