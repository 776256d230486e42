"""The time that a job may take, shared by all of its phases.

Inside `with Budget(5):` that budget is the current one. Long loops call `check_time()`, so reading,
grounding, compiling and drawing stop on time without passing it through every call.
"""

import math
from contextvars import ContextVar
from time import monotonic
from typing import Self

from playproof.base.errors import LimitReached


class OutOfTime(LimitReached):
    """A budget ran out."""


class Budget:
    """A time limit that starts now. None means no limit. It never outlasts the current budget."""

    def __init__(self, seconds: float | None) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self._end = monotonic() + self.seconds
        outer = _current.get()
        if outer is not None and outer._end < self._end:
            self.seconds, self._end = outer.seconds, outer._end

    def left(self) -> float:
        return self._end - monotonic()

    def check(self) -> None:
        if monotonic() > self._end:
            raise OutOfTime(f"the time limit of {self.seconds:g} s ran out")

    def __enter__(self) -> Self:
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


def check_time() -> None:
    """Raise OutOfTime if the current budget has run out."""
    if (budget := _current.get()) is not None:
        budget.check()
