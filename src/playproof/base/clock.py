"""What long loops call, so that a `Budget` around them can stop them without being passed in."""

from contextvars import ContextVar
from typing import Any

open_budgets: ContextVar[tuple[Any, ...]] = ContextVar("budgets", default=())


def check_time() -> None:
    """Raise OutOfTime if an open budget has run out."""
    for budget in open_budgets.get():
        budget.check()
