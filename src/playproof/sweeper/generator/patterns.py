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

    @property
    def bordered(self) -> int:
        """How many tiles it takes, with its safe border."""
        return (self.height + 1) * (self.width + 1)

    def transposed(self) -> "Pattern":
        return Pattern(self.width, self.height, frozenset((c, r) for r, c in self.mines))

    def placed(self, width: int, height: int, corner: int) -> tuple[list[Cell], list[Cell]]:
        """Its tiles and its mines, mirrored into one of a board's four corners."""
        mirrored = {
            (r, c): (height - 1 - r if corner & 1 else r, width - 1 - c if corner & 2 else c)
            for r, c in product(range(self.height), range(self.width))
        }
        return list(mirrored.values()), [mirrored[cell] for cell in self.mines]


def pictures(kind: str) -> list[list[str]]:
    """The stored corners of a tier, or its knots, by family. A slash ends each row.

    The key clues of one family are arranged alike, so a generator first picks a family.
    """
    lines = files(__package__).joinpath("patterns.txt").read_text("ascii").splitlines()
    return [line.split()[1:] for line in lines if line.startswith(f"{kind} ")]


@cache
def corners_for(tier: str, width: int, height: int, *, local: bool = False) -> list[list[Pattern]]:
    """The families of corners that leave room for a border.

    A `local` corner is solved without the mine total, so that several can share a board.
    """
    families = []
    for family in pictures(f"{tier}-local") + ([] if local else pictures(tier)):
        stored = map(Pattern.parse, family)
        turned = (each for pattern in stored for each in (pattern, pattern.transposed()))
        families.append([each for each in turned if each.height < height and each.width < width])
    return [family for family in families if family]


@cache
def knots_for(tier: str, width: int, height: int) -> list[list[list[str]]]:
    """The families of knots that fit, each knot as its rows."""
    families = []
    for family in pictures(f"{tier}-knot"):
        upright = [picture.split("/") for picture in family]
        turned = [["".join(column) for column in zip(*rows, strict=True)] for rows in upright]
        families.append([k for k in upright + turned if len(k) <= height and len(k[0]) <= width])
    return [family for family in families if family]
