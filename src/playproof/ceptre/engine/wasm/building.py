"""A module that is compiled again, with wider bounds, whenever a guess turns out to be wrong.

Every plan of one planner tries matches in the same order. So the wider module makes the same
choices from the same random numbers, and work that is done again only gets further than before.
"""

from collections.abc import Callable
from typing import Generic, TypeVar

from playproof.ceptre.engine.wasm.basics import Basics
from playproof.ceptre.engine.wasm.host import Instance
from playproof.ceptre.engine.wasm.playing import Playing
from playproof.ceptre.engine.wasm.rules import Rules
from playproof.ceptre.plan.dense.bounds import Passed
from playproof.ceptre.plan.dense.planner import Planner

_Code = TypeVar("_Code")
_T = TypeVar("_T")


class Build(Generic[_Code]):
    """`write` adds the loops and the exports to the code for playing, and gives what it made."""

    def __init__(self, planner: Planner, write: Callable[[Playing], _Code]) -> None:
        self._planner, self._write = planner, write
        self._made: tuple[_Code, Instance] | None = None
        self._widenings = planner.widenings

    def made(self) -> tuple[_Code, Instance]:
        """The module for today's bounds. Raises Unsupported if those have grown too large."""
        if self._made is None or self._widenings != self._planner.widenings:
            self._made, self._widenings = None, self._planner.widenings
            basics = Basics(self._planner.plan())
            self._made = self._write(Playing(Rules(basics))), Instance(basics)
        return self._made

    def attempt(self, work: Callable[[_Code, Instance], _T]) -> _T:
        """Do some work from its start until it fits. Raises Passed if it never can."""
        while True:
            try:
                return work(*self.made())
            except Passed as passed:
                if not self._planner.widen(passed):
                    raise
