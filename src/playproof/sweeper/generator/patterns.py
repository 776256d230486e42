"""Corners that need a tier even when the whole rest of the board is known.

So a board that holds one cannot be solved below that tier. `annealing` finds them.
"""

from functools import cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from playproof.sweeper.grid import Cell


class Pattern(NamedTuple):
    """Mines in a rectangle at the top left."""

    height: int
    width: int
    mines: frozenset[Cell]

    @classmethod
    def around(cls, mines: frozenset[Cell]) -> "Pattern":
        return cls(1 + max(r for r, _ in mines), 1 + max(c for _, c in mines), mines)

    @classmethod
    def parse(cls, picture: str) -> "Pattern":
        rows = enumerate(picture.split("/"))
        return cls.around(
            frozenset((r, c) for r, row in rows for c, s in enumerate(row) if s == "x")
        )

    def __str__(self) -> str:
        rows = (((r, c) for c in range(self.width)) for r in range(self.height))
        return "/".join("".join(".x"[cell in self.mines] for cell in row) for row in rows)

    def transposed(self) -> "Pattern":
        return Pattern(self.width, self.height, frozenset((c, r) for r, c in self.mines))

    def placed(self, width: int, height: int, corner: int) -> tuple[list[Cell], list[Cell]]:
        """Its tiles and its mines, mirrored into one of a board's four corners."""
        mirrored = {
            (r, c): (height - 1 - r if corner & 1 else r, width - 1 - c if corner & 2 else c)
            for r, c in product(range(self.height), range(self.width))
        }
        return list(mirrored.values()), [mirrored[cell] for cell in self.mines]


def pictures(kind: str) -> list[str]:
    """The stored corners of a tier, or the knots. A slash ends each row."""
    lines = files(__package__).joinpath("patterns.txt").read_text("ascii").splitlines()
    return [line.split()[1] for line in lines if line.startswith(f"{kind} ")]


@cache
def patterns_for(tier: str, width: int, height: int) -> list[Pattern]:
    """Those that leave room for a border."""
    stored = map(Pattern.parse, pictures(tier))
    turned = (each for pattern in stored for each in (pattern, pattern.transposed()))
    return [pattern for pattern in turned if pattern.height < height and pattern.width < width]
