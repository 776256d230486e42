# FORWARD: use engine.choosing
from collections.abc import Sequence

from playproof.ceptre.engine.interface import Task
from playproof.ceptre.engine.python.compiler import Compiled
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Invariant, Query


class Engine(Compiled):
    def __init__(
        self,
        setting: Setting,
        *,
        invariants: Sequence[Invariant] = (),
        patterns: Sequence[Query] = (),
        record: bool = False,
    ) -> None:
        super().__init__(Task(setting, invariants, patterns, record=record))
