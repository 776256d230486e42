"""Counts: of a tile's neighbours, of a line, and of the whole board."""

from playproof.base.words import counted
from playproof.sweeper.kernel.clue import Clue, CountRule
from playproof.sweeper.kernel.grid import MINE, Grid


def tiles_of(count: int, colour: int, grid: Grid) -> str:
    """Such as `2 mines` or `1 red tile`."""
    mine = grid.classic and colour == MINE
    return counted(count, "mine" if mine else f"{grid.palette[colour]} tile")


def _amount(clue: Clue, grid: Grid) -> str:
    return tiles_of(clue.number or 0, clue.colour or 0, grid)


class Neighbours(CountRule):
    """A number counts the touching mines, or the touching tiles of its own colour."""

    name = "number"
    on = "tile"

    def describe(self, clue: Clue, grid: Grid) -> str:
        return f"{grid.name(clue.at)} touches {_amount(clue, grid)}"

    def label(self, clue: Clue, grid: Grid) -> str:
        return str(clue.number)

    def too_many(self, clue: Clue, grid: Grid) -> str:
        room = counted(len(clue.scope), "neighbour")
        return f"the clue {clue.number} at {clue.where(grid)} is impossible: the tile has {room}"


class LineCount(CountRule):
    """A row or column has exactly this many tiles of a colour."""

    name = "count"

    def describe(self, clue: Clue, grid: Grid) -> str:
        return f"{clue.where(grid)} has {_amount(clue, grid)}"

    def label(self, clue: Clue, grid: Grid) -> str:
        return _amount(clue, grid).removesuffix(" tiles").removesuffix(" tile")

    def too_many(self, clue: Clue, grid: Grid) -> str:
        room = counted(len(clue.scope), "tile")
        return f"{clue.where(grid)} has only {room}, so it cannot hold {_amount(clue, grid)}"


class Total(LineCount):
    """The board has exactly this many tiles of a colour."""

    name = "total"
    on = "board"


NUMBER, COUNT, TOTAL = Neighbours(), LineCount(), Total()
