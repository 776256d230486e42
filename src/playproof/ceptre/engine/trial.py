"""A short trial on the Python engine, from which a dense plan takes its guesses.

It uses a fixed seed and counts work, not time, so the same program always gives the same trial.
"""

from typing import NamedTuple

from playproof.base.budget import OutOfTime
from playproof.base.errors import PlayproofError
from playproof.ceptre.engine.python.engine import PythonEngine
from playproof.ceptre.kernel.position import Position
from playproof.play.chance import Chance

_STEPS = 1000  # in all
_RUN = 400  # steps of one run
_FACTS = 12_000  # in all samples
_SAMPLES = 400
_MAX_WORK = 30_000  # in draws


class Trial(NamedTuple):
    """`length` is the mean number of steps of a run. One that did not end counts as the limit."""

    samples: list[Position]
    length: float
    work: float  # the Python engine's for one step, in draws


def try_out(engine: PythonEngine, steps: int, runs: int = 60) -> Trial:
    """Play a few runs of at most so many steps, and keep some of their states."""
    samples: list[Position] = []
    lengths: list[int] = []  # of the runs that ended
    made = work = 0
    gap, limit = _gap(len(engine.task.setting.trace.facts)), min(steps, _RUN)
    for run in range(runs):
        chance = _Counted(run)
        machine, pause, stop = engine.machine(chance), run % gap, "limit"
        try:
            while stop == "limit" and machine.steps < limit:
                if work + machine.work + chance.draws > _MAX_WORK:
                    break
                pause = min(pause + gap, limit)
                stop = machine.play(pause)
                samples.append(machine.position())
                gap = _gap(sum(1 for _ in samples[-1].facts))
        except OutOfTime:
            raise
        except PlayproofError:
            break  # a real run will meet the same error, if it goes the same way
        if stop != "limit" or machine.steps == limit:
            lengths.append(steps if stop == "limit" else machine.steps)
        made, work = made + machine.steps, work + machine.work + chance.draws
        machine.close()
        if made >= _STEPS or work > _MAX_WORK:
            break
    return Trial(samples, sum(lengths) / len(lengths) if lengths else steps, work / max(made, 1))


def _gap(facts: int) -> int:
    """The steps between two samples. It is odd, so that they do not all fall on one turn."""
    return max(_STEPS // _SAMPLES, _STEPS * facts // _FACTS) | 1


class _Counted(Chance):
    def __init__(self, run: int) -> None:
        super().__init__(0, "trial", run)
        self.draws = 0
        bits = self.bits

        def counted(width: int, /) -> int:
            self.draws += 1
            return bits(width)

        self.bits = counted
