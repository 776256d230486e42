"""Repairs push mines into solid blocks. Dig into them for as long as the tier still wins.

That takes thousands of trials, and a step above `pairs` costs a hundred times as much as the rest
of a play. So a round of trials leaves the surroundings of those steps alone and takes them on
trust, and then one true play decides whether the round is kept.
"""

from typing import NamedTuple

from playproof.play.chance import Chance
from playproof.sweeper.generator.minefield import Minefield, pick
from playproof.sweeper.tiers import within

# The most trials for each tile, and the most tiles replayed in all. One with pairs counts fourfold.
_TRIALS_PER_TILE, _TILES_REPLAYED, _COST_OF_PAIRS = 200, 13_000_000, 4
_ROUND = 400  # trials


def buried_by_chance(width: int, height: int, mines: int) -> float:
    """How many mines of a random layout touch no safe tile, on average."""
    size, expected = width * height, 0.0
    for rows, along in ((min(height, 2), min(height, 2)), (3, max(height - 2, 0))):
        for columns, across in ((min(width, 2), min(width, 2)), (3, max(width - 2, 0))):
            chance = 1.0
            for placed in range(min(rows * columns, size)):
                chance *= max(mines - placed, 0) / (size - placed)
            expected += along * across * chance
    return expected


def most_buried(width: int, height: int, mines: int) -> float:
    """With more mines than this out of touch of any safe tile, a board does not look random."""
    return 1.5 * buried_by_chance(width, height, mines) + max(0.02 * mines, 1)


class _HardStep(NamedTuple):
    """The tiles that it settles, those around them, and which of these must be known first."""

    settled: int
    around: int
    known: int


class Digger:
    def __init__(self, field: Minefield, chance: Chance, start: int, tier: str) -> None:
        self._field, self._chance, self._start, self._tier = field, chance, start, tier
        self._easy = [each for each in within(tier) if each in ("basic", "pairs")]

    def unbury(self, mines: int, movable: int) -> int:
        """A layout that also needs just the tier, and differs only in `movable` tiles."""
        field = self._field
        size = field.width * field.height
        allowed = most_buried(field.width, field.height, mines.bit_count())
        if self._buried(mines).bit_count() <= allowed:
            return mines
        trials = min(_TRIALS_PER_TILE * size, _TILES_REPLAYED // size)
        trials //= _COST_OF_PAIRS if "pairs" in self._easy else 1
        steps = self._hard_steps(mines) or []
        for _ in range(-(-trials // _ROUND)):
            dug = self._round(mines, movable, steps, allowed)
            if dug != mines and (found := self._hard_steps(dug)) is not None:
                mines, steps = dug, found
            if self._buried(mines).bit_count() <= allowed:
                break
        return mines

    def _buried(self, mines: int) -> int:
        return mines & ~self._field.spread(self._field.all & ~mines)

    def _round(self, mines: int, movable: int, steps: list[_HardStep], allowed: float) -> int:
        """A mine is dug out and then laid elsewhere, each as a trial of its own, as both together
        would seldom succeed. Moves that gain nothing are taken too: they make way for others."""
        field, total, trial = self._field, mines.bit_count(), mines
        for step in steps:
            movable &= ~step.around
        for number in range(_ROUND):
            field.budget.check()
            buried, digging = self._buried(trial), trial.bit_count() == total
            if digging and buried.bit_count() <= allowed:
                break
            near_block = field.spread(buried) if number % 2 else field.all
            options = movable & (trial & ~buried & near_block if digging else ~trial)
            changed = trial ^ pick(options, self._chance) if options else trial
            if not digging and self._buried(changed).bit_count() > self._buried(mines).bit_count():
                continue
            if self._seems_to_win(changed, steps):
                trial = changed
                if trial.bit_count() == total:
                    mines = trial
        return mines

    def _seems_to_win(self, mines: int, steps: list[_HardStep]) -> bool:
        """Whether play ends, and needs the tier, if these steps can still be made."""
        unknown, used = self._field.all ^ self._start, {"basic"}
        while unknown := self._field.play(mines, unknown, self._easy, used):
            ready = [each for each in steps if each.settled & unknown and not each.known & unknown]
            if not ready:
                return False
            unknown &= ~ready[0].settled
            used.add(self._tier)
        return self._tier in used

    def _hard_steps(self, mines: int) -> list[_HardStep] | None:
        """Those of a true play, or None unless the layout needs just the tier."""
        field, steps = self._field, []
        unknown, used = field.all ^ self._start, {"basic"}
        while unknown := field.play(mines, unknown, self._easy, used):
            settled = field.settled_by_solvers(mines, unknown, within(self._tier), used)
            if not settled:
                return None
            around = field.spread(field.spread(settled))
            steps.append(_HardStep(settled, around, around & ~unknown))
            unknown &= ~settled
        return steps if self._tier in used else None
