# FORWARD: use engine.choosing
from collections.abc import Collection
from typing import Any

from playproof.ceptre.engine.interface import Stop as Stop
from playproof.ceptre.engine.python.machine import PythonMachine


class Machine(PythonMachine):
    engine: Any

    def __init__(self, engine: Any, *rest: Any) -> None:
        super().__init__(engine, engine, *rest)

    def play(self, limit: int | None, stops: Collection[Any] = ()) -> Stop:
        return super().play(limit, [self.engine.stage_names[stop] for stop in stops])

    def matches(self, pattern: int) -> Any:
        return self._code["matches", self.engine.first_pattern + pattern]()
