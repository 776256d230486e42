"""Whole runs, played through the `Machine` protocol. The Python engine has no other way, and the
WebAssembly engine uses this one where a side's chooser is a Python function."""

from collections.abc import Sequence
from itertools import count

from playproof.base.clock import check_time
from playproof.ceptre.engine.interface import Engine, Machine, Result, Stop, Tally, sample_step
from playproof.ceptre.engine.treesearch import payoffs_at_end
from playproof.ceptre.engine.turns import Sides, reach_turn
from playproof.play.chance import Chance

#: By turns, a fuzzed run's player never ends a stage, or does so once in so many moves.
QUIESCE_ODDS = (0, 50, 4)


class Runs:
    """Adds runs to a tally."""

    def __init__(self, engine: Engine, steps: int, tally: Tally) -> None:
        self._task, self._steps, self._tally = engine.task, steps, tally
        self._sides = Sides(engine.task)
        self._sides.turns, self._sides.unrestricted = tally.turns, tally.unrestricted

    def play(
        self,
        machine: Machine,
        chance: Chance,
        run: int,
        sample: int = 0,
        values: Sequence[int] = (),
    ) -> None:
        """Play a run to its end. One that has begun has its next sample and its last measures."""
        task, tally = self._task, self._tally
        if task.measures:
            stop, measures = self._measured(machine, chance, sample, values)
        else:
            stop, measures = self._sides.play(machine, chance, self._steps, self._steps), ()
        matches = tuple([machine.holds(number) for number in range(len(task.patterns))])
        payoffs = payoffs_at_end(machine, stop)
        tally.results[Result(machine.steps, stop, matches, payoffs, tuple(measures))] += 1
        for rule, times in enumerate(machine.fired):
            if times:
                tally.firings[rule] += times
                tally.coverage[rule] += 1
        if stop == "violated" and (tally.first_violation is None or run < tally.first_violation):
            tally.first_violation = run

    def _measured(
        self, machine: Machine, chance: Chance, first: int, last: Sequence[int]
    ) -> tuple[Stop, Sequence[int]]:
        values = list(last) or [0] * len(self._task.measures)
        for sample in count(first):
            pause = min(sample_step(sample), self._steps)
            stop = self._sides.play(machine, chance, pause, self._steps)
            for number, before in enumerate(values):
                values[number] = machine.measure(number)
                self._tally.changes[number, sample] += values[number] - before
            if stop != "limit" or machine.steps == self._steps:
                break
        return stop, values


def tally_runs(engine: Engine, seed: int, runs: range, steps: int) -> Tally:
    """See `Engine.tally`."""
    tally = Tally()
    player = Runs(engine, steps, tally)
    for run in runs:
        check_time()
        chance = Chance(seed, run)
        machine = engine.machine(chance)
        player.play(machine, chance, run)
        machine.close()
    return tally


def moves_of_run(recorder: Engine, seed: int, run: int, steps: int) -> list[str]:
    """See `Engine.moves_of`. The engine's task must ask for a record."""
    chance = Chance(seed, run)
    machine = recorder.machine(chance)
    Runs(recorder, steps, Tally()).play(machine, chance, run)
    return [move for move, _ in machine.replay()[1]]


def find_violation(recorder: Engine, seed: int, runs: range, steps: int) -> list[str] | None:
    """See `Engine.find_violation`. The engine's task must ask for a record."""
    setting = recorder.task.setting
    for run in runs:
        check_time()
        chance, odds = Chance(seed, run), QUIESCE_ODDS[run % len(QUIESCE_ODDS)]
        machine = recorder.machine(chance)
        stages = setting.interactive if odds else frozenset()
        while (stop := reach_turn(machine, steps, stages)) == "stage":
            if not chance.below(odds):
                machine.quiesce()
            machine.play(machine.steps + 1)
        if stop == "violated":
            return [move for move, _ in machine.replay()[1]]
        machine.close()
    return None
