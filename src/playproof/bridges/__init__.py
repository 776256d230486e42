"""One game's question as another game's level, and the answer carried back."""

from typing import TYPE_CHECKING

from playproof.logic.exports import lazy_exports

if TYPE_CHECKING:
    from playproof.bridges.deductions import SweeperLevel, from_sweeper
    from playproof.bridges.rules.problem import Counterexample, RulesProblem, from_rules

__all__ = ["Counterexample", "RulesProblem", "SweeperLevel", "from_rules", "from_sweeper"]

_HOMES = {
    "deductions": "SweeperLevel from_sweeper",
    "rules.problem": "Counterexample RulesProblem from_rules",
}

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(
        __name__, {name: home for home, names in _HOMES.items() for name in names.split()}
    )
