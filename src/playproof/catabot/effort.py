"""How long and by what means the machine searches."""

import shutil
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError

PROVERS = ("auto", "builtin", "eprover")

_OVERTIME = 1.2  # seconds


class Effort(NamedTuple):
    """The settings of one search."""

    budget: Budget  #: not yet entered, so that what follows the search can have `overtime`
    shortest: bool = False  #: whether to go on shortening a proof
    seed: int = 0
    prover: str = "builtin"  #: one of PROVERS


def effort_of(
    seconds: float, *, shortest: bool = False, seed: int = 0, prover: str = "builtin"
) -> Effort:
    """The settings of a search that starts now, once they are checked."""
    check_seconds(seconds)
    check_prover(prover)
    return Effort(Budget(seconds), shortest, seed, prover)


def overtime(budget: Budget, seconds: float = _OVERTIME) -> Budget:
    """Time to turn a proof into moves, even if it was found at the last moment."""
    return Budget(max(budget.left(), 0) + seconds)


def check_seconds(seconds: float) -> None:
    if not seconds > 0:
        raise PlayproofError(f"seconds must be above 0, not {seconds}")


def has_eprover() -> bool:
    return shutil.which("eprover") is not None


def check_prover(prover: str) -> None:
    if prover not in PROVERS:
        raise PlayproofError(f"the prover must be one of {', '.join(PROVERS)}, not `{prover}`")
    if prover == "eprover" and not has_eprover():
        raise PlayproofError("E is not installed: there is no `eprover` on the PATH")
