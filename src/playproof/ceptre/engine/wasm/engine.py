"""The WebAssembly engine, as analyses see it.

A run that passes a bound which cannot widen, such as the size of a number, is handed to the Python
engine at that very step. Playing it anew there would make such runs rarer than they are.
"""

from collections.abc import Sequence
from functools import cached_property, partial

from playproof.ceptre.engine import stepwise
from playproof.ceptre.engine.interface import (
    Machine,
    Result,
    Search,
    Tally,
    Task,
    Visits,
)
from playproof.ceptre.engine.python.engine import PythonEngine
from playproof.ceptre.engine.replay import Replay
from playproof.ceptre.engine.wasm.building import Build
from playproof.ceptre.engine.wasm.handover import MAX_STEPS, hand_over, prepare
from playproof.ceptre.engine.wasm.host import Instance
from playproof.ceptre.engine.wasm.layout import Frame
from playproof.ceptre.engine.wasm.machine import WasmMachine, write_stepping
from playproof.ceptre.engine.wasm.matches import follow, label_of_row, read_rows
from playproof.ceptre.engine.wasm.playing import STOPS, Playing
from playproof.ceptre.engine.wasm.rules import MARK
from playproof.ceptre.engine.wasm.runs import SAMPLES, Runs
from playproof.ceptre.engine.wasm.searching import NO_GOAL, REWARD, VISITS, scratch_words
from playproof.ceptre.engine.wasm.turns import ANYONE
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.plan.dense.bounds import Passed
from playproof.ceptre.plan.dense.planner import Planner
from playproof.play.chance import Chance

_MAX_BATCH = 1 << 20  # runs, whose measures must add up within a word


class WasmEngine:
    """See `Engine`. Each kind of work has a module of its own, compiled when it is first needed."""

    name = "wasm"

    def __init__(self, task: Task, planner: Planner, reason: str = "") -> None:
        self.task, self.reason = task, reason
        self._runs = Build(planner, self._write_runs)
        self._fuzzing = Build(planner, self._write_fuzzing)
        self._stepping = Build(planner, partial(write_stepping, task=task))
        self._calls_back = any(callable(side.how) for side in task.sides)

    def _write_runs(self, playing: Playing) -> Runs:
        runs = Runs(playing, self.task)
        playing.module.export("tally", 5, runs.tally)
        playing.module.export("play", 3, runs.play)
        return runs

    def _write_fuzzing(self, playing: Playing) -> Runs:
        runs = Runs(playing, self.task)
        playing.module.export("fuzz", 4, runs.fuzz)
        return runs

    @cached_property
    def _python(self) -> PythonEngine:
        return PythonEngine(self.task)

    @cached_property
    def _python_recorder(self) -> PythonEngine:
        return PythonEngine(self.task._replace(record=True))

    def prepare(self, position: Position) -> Position:
        return position.copy()

    def machine(self, chance: Chance, start: Position | None = None) -> Machine:
        position = start.copy() if start else self.task.setting.start()
        return WasmMachine(self, self._stepping, lambda: self._python, chance, position)

    def tally(self, seed: int, runs: range, steps: int) -> Tally:
        if self._calls_back:
            return stepwise.tally_runs(self, seed, runs, steps)
        tally, first, end = Tally(), runs.start, runs.stop
        while first < runs.stop:
            batch = range(first, min(end, first + _MAX_BATCH))
            try:
                first = self._runs.attempt(partial(self._batch, seed, batch, steps, tally))
            except Passed:
                code, instance = self._runs.made()
                end = instance[code.run]
                if end == first:
                    self._finish_in_python(seed, first, steps, tally, record=False)
                    first += 1
            end = runs.stop if first >= end else end
        return tally

    def _batch(
        self, seed: int, runs: range, steps: int, tally: Tally, code: Runs, instance: Instance
    ) -> int:
        prepare(code, instance)
        limit = min(steps, MAX_STEPS)
        played = instance.run("tally", _stream(seed), runs.start, runs.stop, limit, instance.heap)
        results, patterns = code.results, len(self.task.patterns)
        measures = results.width - len(self.task.measures)
        end = instance.heap + instance[results.count] * results.width
        keys = read_rows(instance, instance.heap, end, results.width)
        for key, count in zip(keys, instance.read(code.tallies.start, len(keys)), strict=True):
            matches, payoffs = tuple(map(bool, key[2 : 2 + patterns])), key[2 + patterns : measures]
            result = Result(key[0], STOPS[key[1]], matches, tuple(payoffs), tuple(key[measures:]))
            tally.results[result] += count
        self._add_totals(code, instance, tally)
        return played

    def _add_totals(self, code: Runs, instance: Instance, tally: Tally) -> None:
        rules, sides = len(self.task.setting.program.rules), len(self.task.sides)
        for counter, array, length in (
            (tally.firings, code.firings, rules),
            (tally.coverage, code.coverage, rules),
            (tally.turns, code.side_turns, sides),
            (tally.unrestricted, code.unrestricted, sides),
        ):
            counter.update({n: v for n, v in enumerate(instance.read(array.start, length)) if v})
        changes = instance.read(code.changes.start, SAMPLES * len(self.task.measures))
        tally.changes.update({divmod(n, SAMPLES): v for n, v in enumerate(changes) if v})
        if instance[code.violation] and tally.first_violation is None:
            tally.first_violation = instance[code.violation] - 1

    def _finish_in_python(
        self, seed: int, run: int, steps: int, tally: Tally, *, record: bool
    ) -> Machine:
        """Play a run that has just passed a bound again up to there, and go on in Python."""
        code, instance = self._runs.made()
        arguments = _stream(seed), run, min(steps, MAX_STEPS)
        replay = Replay(self.task.setting) if record else None
        handover = hand_over(code, instance, lambda: instance.run("play", *arguments), replay)
        self._add_totals(code, instance, tally)
        engine, chance = self._python_recorder if record else self._python, Chance(seed, run)
        machine = handover.resume(engine, chance, replay)
        values = instance.read(code.values.start, len(self.task.measures))
        stepwise.Runs(engine, steps, tally).play(
            machine, chance, run, instance[code.sample], values
        )
        return machine

    def moves_of(self, seed: int, run: int, steps: int) -> list[str]:
        if self._calls_back:
            return stepwise.moves_of_run(self, seed, run, steps)
        try:
            return self._recorded(self._runs, "play", _stream(seed), run, min(steps, MAX_STEPS))
        except Passed:
            machine = self._finish_in_python(seed, run, steps, Tally(), record=True)
            return [move for move, _ in machine.replay()[1]]

    def _recorded(self, build: Build[Runs], name: str, *arguments: int) -> list[str]:
        def record(code: Runs, instance: Instance) -> list[str]:
            prepare(code, instance, log=True)
            instance.run(name, *arguments)
            playing, replay = code.playing, Replay(self.task.setting)
            rows = read_rows(
                instance, instance.heap, instance[playing.log], playing.rules.row_words
            )
            follow(playing.plan, replay, rows)
            return [move for move, _ in replay.made]

        return build.attempt(record)

    def find_violation(self, seed: int, runs: range, steps: int) -> list[str] | None:
        first, limit = runs.start, min(steps, MAX_STEPS)

        def fuzz(code: Runs, instance: Instance) -> int:
            prepare(code, instance)
            return instance.run("fuzz", _stream(seed), first, runs.stop, limit)

        while first < runs.stop:
            try:
                run = self._fuzzing.attempt(fuzz)
            except Passed:
                # No odds are claimed here, so the run may simply be played anew.
                code, instance = self._fuzzing.made()
                first = instance[code.run] + 1
                moves = self._python_recorder.find_violation(seed, range(first - 1, first), steps)
                if moves is not None:
                    return moves
            else:
                if run == runs.stop:
                    return None
                return self._recorded(self._fuzzing, "fuzz", _stream(seed), run, run + 1, limit)
        return None

    def search(
        self,
        starts: Sequence[Position],
        how: Search,
        chance: Chance,
        steps: int,
        *,
        owner: int | None = None,
    ) -> dict[str, Visits]:
        starts, seed = starts[: how.playouts], chance.bits(63)

        def grow(code: Runs, instance: Instance) -> dict[str, Visits]:
            layout = code.playing.basics.layout
            frames = [layout.write(Frame(start)) for start in starts]
            scratch = instance.heap + len(frames) * layout.frame_words
            instance.call("reserve", scratch + scratch_words(how.playouts))
            for number, frame in enumerate(frames):
                instance.write(instance.heap + number * layout.frame_words, frame)
            prepare(code, instance)
            instance[layout.random] = seed
            goal, mover = (
                NO_GOAL if how.goal is None else how.goal,
                ANYONE if owner is None else owner,
            )
            sizes = len(frames), how.playouts, min(steps, MAX_STEPS)
            instance.run("search", instance.heap, *sizes, goal, mover, scratch)
            distinct = {
                frame.tobytes(): (frame, start) for frame, start in zip(frames, starts, strict=True)
            }
            return _first_moves(code, instance, list(distinct.values()))

        try:
            return self._stepping.attempt(grow)
        except Passed:
            return self._python.search(starts, how, chance, steps, owner=owner)


def _first_moves(
    code: Runs, instance: Instance, starts: Sequence[tuple[Sequence[int], Position]]
) -> dict[str, Visits]:
    playing, found = code.playing, dict[str, Visits]()
    seen: set[int] = set()
    for frame, position in starts:
        instance.write(playing.basics.layout.origin, frame)
        end = instance.call("nodes")
        for row in read_rows(instance, playing.rules.moves, end, playing.rules.row_words):
            node = instance.read(row[MARK], REWARD + 1)
            if node[VISITS] and row[MARK] not in seen:
                seen.add(row[MARK])
                label = label_of_row(playing.plan, position, row)
                playouts, reward = found.get(label, (0, 0.0))
                found[label] = Visits(playouts + node[VISITS], reward + node[REWARD])
    return found


def _stream(seed: int) -> int:
    return Chance(seed, "wasm").bits(63)
