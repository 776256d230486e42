"""The time that a job may take, shared by all of its phases.

Inside `with Budget(5):` that budget is the current one. Long loops call `clock.check_time()`, so
reading, grounding, compiling and drawing stop on time without passing it through every call.
"""

import math
from time import monotonic
from typing import Self

from playproof.base.clock import open_budgets
from playproof.base.errors import LimitReached


class OutOfTime(LimitReached):
    """A budget ran out."""


class Budget:
    """A time limit that starts now. None means no limit. It never outlasts the current budget."""

    def __init__(self, seconds: float | None) -> None:
        self.seconds = math.inf if seconds is None else seconds
        self._end = monotonic() + self.seconds
        for outer in open_budgets.get():
            if outer._end < self._end:
                self.seconds, self._end = outer.seconds, outer._end

    def left(self) -> float:
        return self._end - monotonic()

    def check(self) -> None:
        if monotonic() > self._end:
            raise OutOfTime(f"the time limit of {self.seconds:g} s ran out")

    def __enter__(self) -> Self:
        open_budgets.set((*open_budgets.get(), self))
        return self

    def __exit__(self, *_: object) -> None:
        open_budgets.set(open_budgets.get()[:-1])
