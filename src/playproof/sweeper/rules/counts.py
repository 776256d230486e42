"""The wording of counts: of a tile's neighbours, of a line, and of the whole board."""

from playproof.base.words import counted
from playproof.sweeper.clue import Clue, CountRule
from playproof.sweeper.grid import MINE, Grid
from playproof.sweeper.kernel.rules import counts


def tiles_of(count: int, colour: int, grid: Grid) -> str:
    """Such as `2 mines` or `1 red tile`."""
    mine = grid.classic and colour == MINE
    return counted(count, "mine" if mine else f"{grid.palette[colour]} tile")


def _amount(clue: Clue, grid: Grid) -> str:
    return tiles_of(clue.number or 0, clue.colour or 0, grid)


class Neighbours(counts.Neighbours, CountRule):
    def describe(self, clue: Clue, grid: Grid) -> str:
        return f"{grid.name(clue.at)} touches {_amount(clue, grid)}"

    def label(self, clue: Clue, grid: Grid) -> str:
        return str(clue.number)

    def too_many(self, clue: Clue, grid: Grid) -> str:
        room = counted(len(clue.scope), "neighbour")
        return f"the clue {clue.number} at {clue.where(grid)} is impossible: the tile has {room}"


class LineCount(counts.LineCount, CountRule):
    def describe(self, clue: Clue, grid: Grid) -> str:
        return f"{clue.where(grid)} has {_amount(clue, grid)}"

    def label(self, clue: Clue, grid: Grid) -> str:
        return _amount(clue, grid).removesuffix(" tiles").removesuffix(" tile")

    def too_many(self, clue: Clue, grid: Grid) -> str:
        room = counted(len(clue.scope), "tile")
        return f"{clue.where(grid)} has only {room}, so it cannot hold {_amount(clue, grid)}"


class Total(counts.Total, LineCount):
    """Worded like the count of a line."""


NUMBER, COUNT, TOTAL = Neighbours(), LineCount(), Total()
