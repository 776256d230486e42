"""How the commands set the machine to work."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from playproof.cli.catabot.inputs import options
from playproof.cli.common import progress, seed_option

if TYPE_CHECKING:
    from playproof.base.budget import Budget
    from playproof.catabot.protocols import AnyProblem
    from playproof.catabot.records import Level, Solution

search_options = options(seed_option)


class Search(NamedTuple):
    """The values of `search_options`."""

    seed: int | None

    @classmethod
    def among(cls, values: dict[str, Any]) -> Search:
        return cls(*(values[name] for name in cls._fields))

    def solve(self, found: AnyProblem | Level, budget: Budget, *, shortest: bool) -> Solution:
        """Call this outside `with budget`: a proof found at the last moment is still played out."""
        from playproof.catabot import machine
        from playproof.catabot.records import Level

        seconds, seed = max(budget.left(), 1e-3), self.seed or 0
        with progress(f"Searching, for up to {budget.seconds:g} s"):
            if isinstance(found, Level):
                return machine.solve_level(found, seconds=seconds, shortest=shortest, seed=seed)
            return machine.solve(found, seconds=seconds, shortest=shortest, seed=seed)
