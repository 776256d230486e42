"""One play on the WebAssembly engine, a step at a time.

The machine keeps its frame in the kernel's terms and loads it for each request, so many machines
share one module, and a wider module can take over at any time.
"""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from playproof.ceptre.engine.interface import Engine, Machine, Stop, Task
from playproof.ceptre.engine.python.engine import PythonEngine
from playproof.ceptre.engine.replay import Replay
from playproof.ceptre.engine.wasm.building import Build
from playproof.ceptre.engine.wasm.handover import (
    MAX_STEPS,
    Handover,
    current_frame,
    hand_over,
    prepare,
)
from playproof.ceptre.engine.wasm.host import Instance
from playproof.ceptre.engine.wasm.layout import Frame
from playproof.ceptre.engine.wasm.matches import follow, match_of, read_rows
from playproof.ceptre.engine.wasm.playing import STOPS, Playing
from playproof.ceptre.engine.wasm.runs import Runs
from playproof.ceptre.engine.wasm.text import Function
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import QUIESCE, Phase, Position
from playproof.ceptre.kernel.program import Invariant
from playproof.ceptre.plan.dense.bounds import Passed
from playproof.play.chance import Chance

_CHOSEN = 1 << 8  # the mode of `play` for the stages that a caller names
_T = TypeVar("_T")


def write_stepping(playing: Playing, task: Task) -> Runs:
    """The exports that machines and single searches need."""
    code, module, rules = Runs(playing, task), playing.module, playing.rules

    def nodes(f: Function) -> None:
        f.set(code.turns.end[0], playing.list_moves())
        f.do(code.searching.mark_nodes())
        f.give(code.turns.end[0])

    module.export("play", 2, playing.play)
    module.export("list", 0, playing.list_moves)
    module.export("holds", 1, rules.holds)
    module.export("broken", 0, rules.broken)
    module.export("pay", 0, rules.pay)
    module.export("reserve", 1, playing.basics.reserve)
    module.export("search", 7, code.searching.search)
    module.define("nodes", 0, nodes)
    for number in range(len(task.measures)):
        module.export(f"measure{number}", 0, lambda number=number: rules.measure(number=number))
    return code


class WasmMachine:
    """See `Machine`. Once it passes a bound that cannot widen, a Python machine plays for it."""

    def __init__(
        self,
        engine: Engine,
        build: Build[Runs],
        python: Callable[[], PythonEngine],
        chance: Chance,
        position: Position,
    ) -> None:
        self.engine = engine
        self._build, self._python, self._chance = build, python, chance
        self._frame = Frame(position, 0, [0] * len(position.setting.program.rules))
        self._replay = Replay(position.setting) if engine.task.record else None
        self._heir: Machine | None = None

    @property
    def steps(self) -> int:
        return self._heir.steps if self._heir else self._frame.steps

    @property
    def fired(self) -> Sequence[int]:
        return self._heir.fired if self._heir else self._frame.fired

    @property
    def stage(self) -> str:
        return self._heir.stage if self._heir else self._frame.position.stage

    @property
    def phase(self) -> Phase:
        return self._heir.phase if self._heir else self._frame.position.phase

    def position(self) -> Position:
        return self._heir.position() if self._heir else self._frame.position.copy()

    def _load(self, code: Runs, instance: Instance) -> None:
        layout = code.playing.basics.layout
        instance.write(layout.origin, layout.write(self._frame))

    def _ask(self, native: Callable[[Runs, Instance], _T], python: Callable[[Machine], _T]) -> _T:
        def loaded(code: Runs, instance: Instance) -> _T:
            self._load(code, instance)
            return native(code, instance)

        if self._heir is None:
            try:
                return self._build.attempt(loaded)
            except Passed:
                self._heir = Handover(self._frame).resume(
                    self._python(), self._chance, self._replay
                )
        return python(self._heir)

    def moves(self) -> list[Firing]:
        def listed(code: Runs, instance: Instance) -> list[Firing]:
            rules = code.playing.rules
            rows = read_rows(instance, rules.moves, instance.run("list"), rules.row_words)
            return self._frame.position.merge([match_of(rules.plan, row) for row in rows])

        return self._ask(listed, lambda heir: heir.moves())

    def has_move(self) -> bool:
        return any(not move.rule.link for move in self.moves()[:1])

    def holds(self, pattern: int) -> bool:
        return bool(
            self._ask(lambda _, i: i.run("holds", pattern), lambda heir: heir.holds(pattern))
        )

    def measure(self, index: int) -> int:
        return self._ask(lambda _, i: i.run(f"measure{index}"), lambda heir: heir.measure(index))

    def broken(self) -> Invariant | None:
        def first(_: Runs, instance: Instance) -> Invariant | None:
            number = instance.run("broken")
            return None if number < 0 else self.engine.task.invariants[number]

        return self._ask(first, lambda heir: heir.broken())

    def payoffs(self) -> tuple[int, ...]:
        def paid(code: Runs, instance: Instance) -> tuple[int, ...]:
            instance.run("pay")
            players = len(self.engine.task.setting.program.players)
            return tuple(instance.read(code.playing.rules.payoffs.start, players))

        return self._ask(paid, lambda heir: heir.payoffs())

    def apply(self, move: Firing) -> None:
        if self._heir:
            self._heir.apply(move)
            return
        position, steps, fired = self._frame
        position.fire(move)
        counts = [times + (rule == move.rule.id) for rule, times in enumerate(fired)]
        self._frame = Frame(position, steps + 1, counts)
        if self._replay:
            self._replay.make(move.label)

    def quiesce(self) -> None:
        if self._heir:
            self._heir.quiesce()
            return
        self._frame.position.phase = "quiet"
        if self._replay:
            self._replay.make(QUIESCE)

    def play(self, limit: int | None, stops: Collection[str] = ()) -> Stop:
        seed = self._chance.bits(63)

        def start(code: Runs, instance: Instance) -> int:
            self._load(code, instance)
            playing = code.playing
            instance[playing.basics.layout.random] = seed
            for stage, number in playing.plan.schema.stages.items():
                (modes,) = instance.read(playing.stops.start + 4 * number, 1)
                modes = modes | _CHOSEN if stage in stops else modes & ~_CHOSEN
                instance.write(playing.stops.start + 4 * number, [modes])
            return instance.run(
                "play", MAX_STEPS if limit is None else min(limit, MAX_STEPS), _CHOSEN
            )

        def natively(code: Runs, instance: Instance) -> Stop:
            prepare(code, instance, log=self._replay is not None)
            try:
                stop = STOPS[start(code, instance)]
            except Passed as passed:
                if passed.bound.can_widen(passed.value):
                    raise
                handover = hand_over(code, instance, lambda: start(code, instance), self._replay)
                self._heir = handover.resume(self._python(), self._chance, self._replay)
                return self._heir.play(limit, stops)
            self._frame, playing = current_frame(code, instance), code.playing
            if self._replay:
                end, width = instance[playing.log], playing.rules.row_words
                follow(playing.plan, self._replay, read_rows(instance, instance.heap, end, width))
            return stop

        return self._ask(natively, lambda heir: heir.play(limit, stops))

    def replay(self) -> tuple[Position, list[tuple[str, Firing | None]]]:
        if self._heir:
            return self._heir.replay()
        assert self._replay, "the task asks for no record"
        return self._replay.position.copy(), list(self._replay.made)

    def close(self) -> None:
        """It holds nothing that another machine could use."""
