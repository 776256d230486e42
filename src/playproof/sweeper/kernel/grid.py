"""The rectangle and its colours.

A tile is `row * width + column`. A colour is a small number, and a tile's candidates are a bit
set of colours. Classic minesweeper has two colours, safe and mine.
"""

from dataclasses import dataclass
from functools import lru_cache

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
class Grid:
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
        return self.colours is None

    @property
    def size(self) -> int:
        return self.width * self.height

    @property
    def palette(self) -> tuple[str, ...]:
        return ("safe", "mine") if self.classic else _COLOUR_NAMES[: self.colours]

    @property
    def anything(self) -> int:
        """The candidates of a tile about which nothing is known."""
        return (1 << (self.colours or 2)) - 1

    def colour(self, word: str) -> int:
        """The colour with this name or initial."""
        for colour, name in enumerate(self.palette):
            if word.lower() in (name, name[0], name + "s"):
                return colour
        raise PlayproofError(f"`{word}` is not a colour here; use {listed(self.palette, 'or')}")

    def names(self, mask: int) -> tuple[str, ...]:
        return tuple(self.palette[colour] for colour in MEMBERS[mask])

    def phrase(self, mask: int) -> str:
        """Candidates as they end the sentence `it is ...`."""
        return listed(("a mine" if name == "mine" else name for name in self.names(mask)), "or")

    def counted_by(self, colour: int) -> int:
        """The colour that a clue on a tile of this colour is about."""
        return MINE if self.classic else colour

    def tile(self, cell: Cell) -> int:
        row, column = cell
        if not (0 <= row < self.height and 0 <= column < self.width):
            raise PlayproofError(
                f"row {row}, column {column} is off the board: rows run from 0 to "
                f"{self.height - 1} and columns from 0 to {self.width - 1}"
            )
        return row * self.width + column

    def cell(self, tile: int) -> Cell:
        return divmod(tile, self.width)

    def name(self, tile: int) -> str:
        return "({},{})".format(*self.cell(tile))

    def row(self, row: int) -> range:
        return range(row * self.width, (row + 1) * self.width)

    def column(self, column: int) -> range:
        return range(column, self.size, self.width)

    def around(self, tile: int) -> tuple[int, ...]:
        """The tiles that touch this one."""
        width = self.width
        row, column = divmod(tile, width)
        if 0 < row < self.height - 1 and 0 < column < width - 1:
            up, down = tile - width, tile + width
            return (up - 1, up, up + 1, tile - 1, tile + 1, down - 1, down, down + 1)
        rows = range(max(row - 1, 0), min(row + 2, self.height))
        columns = range(max(column - 1, 0), min(column + 2, width))
        return tuple([r * width + c for r in rows for c in columns if r != row or c != column])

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

    def ray(self, tile: int, down: int, right: int) -> tuple[int, ...]:
        """The tiles from this one to the edge, in one direction."""
        row, column = self.cell(tile)
        tiles = []
        while 0 <= row < self.height and 0 <= column < self.width:
            tiles.append(row * self.width + column)
            row, column = row + down, column + right
        return tuple(tiles)


@lru_cache(maxsize=2)
def _neighbourhoods(grid: Grid) -> tuple[tuple[int, ...], ...]:
    return tuple(map(grid.around, range(grid.size)))
