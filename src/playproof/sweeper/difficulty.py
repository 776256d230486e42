"""A difficulty score, from the path of a player who always takes an easiest, shortest step.

A hard step scores its tier's points and one for each clue that it uses. That is doubled if only
one tile could be narrowed at that moment, and falls towards single as the ways forward grow.
Basic steps come in waves, and a wave scores by how few clues it has.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.engine.scene import Inference
from playproof.sweeper.engine.shorten import shortest
from playproof.sweeper.tiers import POINTS

_WAVE_POINTS = 2


class Stage(NamedTuple):
    """One hard step, or a wave of basic steps that are all open at once."""

    wave: list[Inference]
    #: The ways forward: the clues in the wave, or the tiles that the step's tier could narrow.
    ways: int

    @property
    def step(self) -> Inference:
        return self.wave[0]

    @property
    def points(self) -> float:
        if self.step.tier == "basic":
            return _WAVE_POINTS / self.ways
        return (POINTS[self.step.tier] + len(self.step.clues)) * (1 + 1 / self.ways)


def stages(reasoner: Reasoner, tiers: Sequence[str]) -> Iterator[Stage]:
    """The solving path. Each stage is reported just before the reasoner takes it."""
    while not reasoner.contradictory:
        if taken := reasoner.basic_wave():
            yield Stage(taken, len(taken))
        elif steps := reasoner.next_steps(tiers):
            taken = [shortest(reasoner.scene(), steps)]
            yield Stage(taken, len({tile for step in steps for tile in step.removed}))
        else:
            return
        for step in taken:
            reasoner.remove(step.removed)


def score(path: Iterable[Stage]) -> int:
    return round(sum(stage.points for stage in path))
