"""The rectangle and its colours.

A tile is `row * width + column`. A colour is a small number, and a tile's candidates are a bit
set of colours. Classic minesweeper has two colours, safe and mine.
"""

from dataclasses import dataclass

from playproof.base.errors import PlayproofError
from playproof.base.words import listed

Cell = tuple[int, int]

SAFE, MINE = 0, 1
MAX_SIDE = 2000
MAX_TILES = 1_000_000

#: The colours in each set of candidates.
MEMBERS = tuple(tuple(c for c in range(4) if mask >> c & 1) for mask in range(16))
#: Whether a set of candidates still leaves a choice.
IS_OPEN = tuple(len(members) > 1 for members in MEMBERS)

_COLOUR_NAMES = ("red", "blue", "yellow", "green")


@dataclass(frozen=True)
class Rectangle:
    """A board's size and palette. Without `colours`, the game is classic minesweeper."""

    width: int
    height: int
    colours: int | None = None

    def __post_init__(self) -> None:
        if not (1 <= self.width <= MAX_SIDE and 1 <= self.height <= MAX_SIDE):
            raise PlayproofError(f"each side must be from 1 to {MAX_SIDE} tiles, not {self}")
        if self.size > MAX_TILES:
            raise PlayproofError(f"{self} is more than the limit of {MAX_TILES:,} tiles")
        if self.colours not in (None, 2, 3, 4):
            raise PlayproofError(f"there must be 2, 3 or 4 colours, not {self.colours}")

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def classic(self) -> bool:
        """Whether the game is minesweeper, and not the colour game."""
        return self.colours is None

    @property
    def size(self) -> int:
        """The number of tiles."""
        return self.width * self.height

    @property
    def palette(self) -> tuple[str, ...]:
        """The name of each colour."""
        return ("safe", "mine") if self.classic else _COLOUR_NAMES[: self.colours]

    @property
    def anything(self) -> int:
        """The candidates of a tile about which nothing is known."""
        return (1 << (self.colours or 2)) - 1

    def names(self, mask: int) -> tuple[str, ...]:
        """The names of the colours in a set of candidates."""
        return tuple(self.palette[colour] for colour in MEMBERS[mask])

    def phrase(self, mask: int) -> str:
        """Candidates as they end the sentence `it is ...`."""
        return listed(("a mine" if name == "mine" else name for name in self.names(mask)), "or")

    def counted_by(self, colour: int) -> int:
        """The colour that a clue on a tile of this colour is about."""
        return MINE if self.classic else colour

    def tile(self, cell: Cell) -> int:
        """The number of the tile at a (row, column)."""
        row, column = cell
        if not (0 <= row < self.height and 0 <= column < self.width):
            raise PlayproofError(
                f"row {row}, column {column} is off the board: rows run from 0 to "
                f"{self.height - 1} and columns from 0 to {self.width - 1}"
            )
        return row * self.width + column

    def cell(self, tile: int) -> Cell:
        """The (row, column) of a tile."""
        return divmod(tile, self.width)

    def name(self, tile: int) -> str:
        """A tile as messages write it, such as `(2,5)`."""
        return "({},{})".format(*self.cell(tile))

    def row(self, row: int) -> range:
        """The tiles of a row, from the left."""
        return range(row * self.width, (row + 1) * self.width)

    def column(self, column: int) -> range:
        """The tiles of a column, from the top."""
        return range(column, self.size, self.width)

    def around(self, tile: int) -> tuple[int, ...]:
        """The tiles that touch this one."""
        row, column = self.cell(tile)
        rows = range(max(row - 1, 0), min(row + 2, self.height))
        columns = range(max(column - 1, 0), min(column + 2, self.width))
        return tuple(r * self.width + c for r in rows for c in columns if (r, c) != (row, column))

    def ray(self, tile: int, down: int, right: int) -> tuple[int, ...]:
        """The tiles from this one to the edge, in one direction."""
        row, column = self.cell(tile)
        tiles = []
        while 0 <= row < self.height and 0 <= column < self.width:
            tiles.append(row * self.width + column)
            row, column = row + down, column + right
        return tuple(tiles)
