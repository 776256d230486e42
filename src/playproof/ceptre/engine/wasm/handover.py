"""Passing a play from the module to the Python engine, at the step where it passed a bound."""

from collections.abc import Callable
from typing import NamedTuple

from playproof.ceptre.engine.interface import Machine
from playproof.ceptre.engine.python.engine import PythonEngine
from playproof.ceptre.engine.replay import Replay
from playproof.ceptre.engine.wasm.host import Instance, Paused
from playproof.ceptre.engine.wasm.layout import Frame
from playproof.ceptre.engine.wasm.matches import follow, label_of_row, read_rows
from playproof.ceptre.engine.wasm.runs import Runs
from playproof.ceptre.kernel.labels import find_move
from playproof.ceptre.plan.dense.bounds import Passed
from playproof.play.chance import Chance

MAX_STEPS = 1 << 61  # of a run inside the module


class Handover(NamedTuple):
    """The last whole frame, and the move that had been drawn there, if one had."""

    frame: Frame
    label: str | None = None

    def resume(self, engine: PythonEngine, chance: Chance, replay: Replay | None) -> Machine:
        """`replay` is the play up to the frame, if the engine records."""
        position, steps, fired = self.frame
        machine = engine.machine(chance, engine.prepare(position))
        machine.resume(steps, fired, replay)
        if self.label is not None:
            machine.apply(find_move(position, self.label))
        return machine


def prepare(code: Runs, instance: Instance, *, log: bool = False) -> None:
    """Forget all that earlier work, or a trap in the middle of it, has left."""
    instance.clear(code.totals)
    instance[code.playing.recording] = log
    instance[code.playing.log] = instance.heap if log else 0
    instance[code.playing.pause] = instance[code.turns.looking] = 0


def current_frame(code: Runs, instance: Instance) -> Frame:
    layout = code.playing.basics.layout
    start = code.turns.root.start if instance[code.turns.looking] else layout.origin
    return layout.read(instance.read(start, layout.frame_words))


def hand_over(
    code: Runs, instance: Instance, work: Callable[[], object], replay: Replay | None
) -> Handover:
    """The work has just passed a bound, perhaps halfway through a firing. Do it again, but pause
    before that step changes anything. Its moves until then are added to `replay`."""
    playing, layout = code.playing, code.playing.basics.layout
    frame = code.turns.root.start if instance[code.turns.looking] else layout.origin
    (steps,) = instance.read(frame + layout.steps.start - layout.origin, 1)
    prepare(code, instance, log=replay is not None)
    instance[playing.recording], instance[playing.pause] = 1, steps + 1
    drawn = None
    try:
        work()
    except Paused:
        drawn = instance.read(playing.last.start, playing.rules.row_words)
    except Passed:
        pass  # between two steps, so the frame is whole
    if replay is not None:
        width = playing.rules.row_words
        follow(
            playing.plan, replay, read_rows(instance, instance.heap, instance[playing.log], width)
        )
    whole = current_frame(code, instance)
    return Handover(whole, (drawn and label_of_row(playing.plan, whole.position, drawn)) or None)
