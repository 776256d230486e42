"""The grid as programs use it: the checker's rectangle, with shortcuts for solvers and readers."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from playproof.base.errors import PlayproofError
from playproof.base.words import listed
from playproof.sweeper.kernel.grid import (
    IS_OPEN,
    MAX_SIDE,
    MAX_TILES,
    MEMBERS,
    MINE,
    SAFE,
    Cell,
    Rectangle,
)

__all__ = ["IS_OPEN", "MAX_SIDE", "MAX_TILES", "MEMBERS", "MINE", "SAFE", "Cell", "Grid"]


@dataclass(frozen=True)
class Grid(Rectangle):
    """A board's `width`, `height` and number of `colours`, which is None for minesweeper.

    A cell is a (row, column) pair, and a tile is its number, `row * width + column`. A tile's
    candidates are the colours that it may still have, held as a set of bits.
    """

    #: The number that people are shown for the first row and the first column.
    origin: ClassVar[int] = 0

    def colour(self, word: str) -> int:
        """The colour with this name or initial."""
        for colour, name in enumerate(self.palette):
            if word.lower() in (name, name[0], name + "s"):
                return colour
        raise PlayproofError(f"`{word}` is not a colour here; use {listed(self.palette, 'or')}")

    def around(self, tile: int) -> tuple[int, ...]:
        """The tiles that touch this one."""
        row, column = divmod(tile, self.width)
        if 0 < row < self.height - 1 and 0 < column < self.width - 1:
            up, down = tile - self.width, tile + self.width
            return (up - 1, up, up + 1, tile - 1, tile + 1, down - 1, down, down + 1)
        return super().around(tile)

    def neighbourhoods(self) -> tuple[tuple[int, ...], ...]:
        """`around` for every tile."""
        return _neighbourhoods(self)

    def neighbour_sums(self, values: bytes) -> bytes:
        """For every tile, the sum of the values around it. No value may be above 28.

        The whole board is one integer with a byte for each tile, so a shift moves every tile.
        """
        own, row = int.from_bytes(values, "little"), 8 * self.width
        inner = int.from_bytes((b"\xff" * (self.width - 1) + b"\0") * self.height, "little")
        across = own + ((own & inner) << 8) + (own >> 8 & inner)
        sums = across + (across << row) + (across >> row) - own
        return sums.to_bytes(self.size + self.width, "little")[: self.size]


@lru_cache(maxsize=2)
def _neighbourhoods(grid: Grid) -> tuple[tuple[int, ...], ...]:
    return tuple(map(grid.around, range(grid.size)))
