"""How the commands set the machine to work."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import click

from playproof.cli.catabot.inputs import options
from playproof.cli.common import progress, seed_option

if TYPE_CHECKING:
    from playproof.base.budget import Budget
    from playproof.catabot.effort import Effort
    from playproof.catabot.protocols import AnyProblem
    from playproof.catabot.records import Level, Solution

prover_option = click.option(
    "--prover",
    type=click.Choice(["auto", "builtin", "eprover"]),
    default="auto",
    show_default=True,
    help="Who searches for a first-order proof. `auto` also uses E where it is installed.",
)
search_options = options(
    seed_option,
    prover_option,
    click.option(
        "--with",
        "plays",
        metavar="PLAY",
        multiple=True,
        help="Let a saved play, won or not, or the folder of an open split, help the search.",
    ),
)


class Search(NamedTuple):
    """The values of `search_options`."""

    seed: int | None
    prover: str
    plays: tuple[str, ...]

    @classmethod
    def among(cls, values: dict[str, Any]) -> Search:
        return cls(*(values[name] for name in cls._fields))

    def effort(self, budget: Budget, *, shortest: bool = False) -> Effort:
        from playproof.catabot.effort import Effort, check_prover

        check_prover(self.prover)
        return Effort(budget, shortest, self.seed or 0, self.prover)

    def solve(self, found: AnyProblem | Level, budget: Budget, *, shortest: bool) -> Solution:
        """Call this outside `with budget`: a proof found at the last moment is still played out."""
        from playproof.catabot import machine

        with progress(f"Searching, for up to {budget.seconds:g} s"):
            return machine.answer(found, self.effort(budget, shortest=shortest), self.plays)
