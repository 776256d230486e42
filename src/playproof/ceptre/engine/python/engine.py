"""The Python engine, as analyses see it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from playproof.ceptre.engine import stepwise
from playproof.ceptre.engine.interface import Search, Tally, Task, Visits
from playproof.ceptre.engine.python.compiler import Compiled, Layout
from playproof.ceptre.engine.python.machine import PythonMachine
from playproof.ceptre.engine.treesearch import TreeSearch
from playproof.ceptre.kernel.position import Phase, Position
from playproof.play.chance import Chance


class Start(NamedTuple):
    """A state that any number of machines can begin with."""

    layout: Layout
    stage: str
    phase: Phase


class PythonEngine:
    """See `Engine`. It starts at once, and its cost for a step hardly grows with the world."""

    name = "python"

    def __init__(self, task: Task, reason: str = "") -> None:
        self.task = task
        self.reason = reason
        self.compiled = Compiled(task)

    def prepare(self, position: Position) -> Start:
        layout = self.compiled.lay_out(position.facts, self.compiled.start)
        return Start(layout, position.stage, position.phase)

    def machine(self, chance: Chance, start: Start | None = None) -> PythonMachine:
        if start is None:
            return PythonMachine(self, self.compiled, chance)
        return PythonMachine(self, self.compiled, chance, *start)

    @cached_property
    def _recorder(self) -> "PythonEngine":
        return self if self.task.record else PythonEngine(self.task._replace(record=True))

    def tally(self, seed: int, runs: range, steps: int) -> Tally:
        return stepwise.tally_runs(self, seed, runs, steps)

    def moves_of(self, seed: int, run: int, steps: int) -> list[str]:
        return stepwise.moves_of_run(self._recorder, seed, run, steps)

    def find_violation(self, seed: int, runs: range, steps: int) -> list[str] | None:
        return stepwise.find_violation(self._recorder, seed, runs, steps)

    def search(
        self,
        starts: Sequence[Position],
        how: Search,
        chance: Chance,
        steps: int,
        *,
        owner: int | None = None,
    ) -> dict[str, Visits]:
        return TreeSearch(self, how, chance, steps).run(starts, owner)
