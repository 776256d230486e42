"""Classic boards by generate and repair.

Play a random layout. Where the tier is stuck, move a mine and go on. Moving a mine may spoil an
earlier step, so a layout counts only once it has been played from the start with no repair.
Random layouts seldom need the top tiers, so later attempts plant a corner that does.
"""

from itertools import count

from playproof.base.budget import Budget
from playproof.play.chance import Chance
from playproof.sweeper.board import Board
from playproof.sweeper.generator.minefield import Minefield, pick
from playproof.sweeper.generator.patterns import patterns_for
from playproof.sweeper.grid import Cell, Grid
from playproof.sweeper.tiers import within

_PASSES = 60
_TILES_BEFORE_PLANTING = 20_000  # summed over the attempts


def classic_board(
    grid: Grid, mines: int, tier: str, start: Cell | None, chance: Chance, budget: Budget
) -> Board:
    """Raises LimitReached when the time runs out."""
    field = Minefield(grid.width, grid.height, budget)
    unplanted = 0 if tier == "complete" else max(_TILES_BEFORE_PLANTING // grid.size, 1)
    for number in count():
        budget.check()
        attempt = _Attempt(field, chance)
        if number >= unplanted and (number - unplanted) % 8 < 7:
            attempt.plant(tier, mines)
        if attempt.lay(mines, start) and attempt.mend(tier):
            break
    [first] = field.cells(attempt.start)
    return Board.classic(grid.width, grid.height, field.cells(attempt.mines), start=first)


class _Attempt:
    def __init__(self, field: Minefield, chance: Chance) -> None:
        self._field = field
        self._chance = chance
        self._movable = field.all
        self._corner = 0
        self.mines = 0
        self.start = 0

    def plant(self, tier: str, mines: int) -> None:
        """Fix a pattern in a corner, inside a border of safe tiles, if one fits."""
        field = self._field
        fitting = patterns_for(tier, field.width, field.height)
        if options := [pattern for pattern in fitting if len(pattern.mines) <= mines]:
            area, planted = self._chance.choice(options).placed(
                field.width, field.height, self._chance.below(4)
            )
            self._corner, self.mines = field.bits(area), field.bits(planted)
            self._movable &= ~field.spread(self._corner)

    def lay(self, mines: int, start: Cell | None) -> bool:
        """Choose the start, keep its neighbours clear if there is room, and scatter the mines."""
        field, chance = self._field, self._chance
        anywhere = self._movable or field.all & ~self._corner
        self.start = pick(anywhere, chance) if start is None else field.bits([start])
        wanted = mines - self.mines.bit_count()
        opening = field.spread(self.start)
        self._movable &= ~(
            opening if (self._movable & ~opening).bit_count() >= wanted else self.start
        )
        if self.start & self._corner or self._movable.bit_count() < wanted:
            return False
        self.mines |= self._scatter(wanted)
        return True

    def _scatter(self, wanted: int) -> int:
        """A uniform choice of tiles: toss a coin for each, and keep or drop the heads together."""
        chosen, pool = 0, self._movable
        while wanted:
            heads = pool & self._chance.bits(pool.bit_length())
            if heads.bit_count() <= wanted:
                chosen, pool, wanted = chosen | heads, pool ^ heads, wanted - heads.bit_count()
            else:
                pool = heads
        return chosen

    def mend(self, tier: str) -> bool:
        """Repair until the tier solves the layout. True if it then needs the tier."""
        field, tiers = self._field, within(tier)
        for _ in range(_PASSES):
            used, repairs = {"basic"}, 0
            unknown = field.all ^ self.start
            while unknown := field.play(self.mines, unknown, tiers, used):
                field.budget.check()
                repairs += 1
                if repairs > field.width * field.height or not self._repair(unknown):
                    return False
            if tier not in used or not repairs:
                return tier in used
        return False

    def _repair(self, unknown: int) -> bool:
        """Swap a tile where play is stuck with one of the other kind, unseen if possible."""
        field, mines = self._field, self.mines
        near = field.spread(field.all & ~(unknown | mines))
        # With no number in reach, the unknown tiles lie behind a wall of mines.
        stuck = (unknown & near or field.spread(unknown) & ~unknown) & self._movable
        if not stuck:
            return False
        tile = pick(stuck, self._chance)
        others = self._movable & (~mines if tile & mines else mines)
        if not others:
            return False
        self.mines ^= tile | pick(others & unknown & ~near or others, self._chance)
        return True
