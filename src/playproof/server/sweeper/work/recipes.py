"""What kind of board is wanted, and whether the server will try to make it. No solver is loaded."""

from datetime import date
from typing import NamedTuple, Self

from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.stored import Json
from playproof.base.words import counted
from playproof.sweeper.generator.settings import obstacle
from playproof.sweeper.grid import Grid

# Moves are checked in the server's own process, so a board must keep them quick.
MAX_SIDE, MAX_TILES = 50, 1500
MAX_VARIANT_SIDE = 20

_VERSION = 1


class Recipe(NamedTuple):
    """The fields are arguments of `sweeper.generate`."""

    width: int
    height: int
    colours: int | None
    mines: int | None
    rules: tuple[str, ...]
    tier: str
    hard_steps: int | None = None
    difficulty: int | None = None

    def title(self) -> str:
        """Such as `9×9 · 10 mines · basic`."""
        kind = f"{self.colours} colours" if self.colours else counted(self.mines or 0, "mine")
        parts = [f"{self.width}×{self.height}", kind, self.tier]
        if self.hard_steps:
            parts.append(counted(self.hard_steps, "hard step"))
        if self.difficulty:
            parts.append(f"difficulty about {self.difficulty}")
        return " · ".join(filter(None, parts))

    def check(self) -> None:
        """Refuse a board that is too large, or is known not to exist. This needs no worker."""
        grid = Grid(self.width, self.height, self.colours)
        check_size(grid, variant=bool(self.colours or self.rules))
        if reason := obstacle(**self._asdict()):
            raise LimitReached(reason)

    def to_json(self) -> dict[str, Json]:
        """The recipe as the database keeps it."""
        return {"version": _VERSION, **self._asdict()}

    @classmethod
    def from_json(cls, stored: dict[str, Json]) -> Self:
        """The recipe that `to_json` wrote."""
        if stored["version"] != _VERSION:
            raise PlayproofError("a newer Playproof stored this daily recipe; upgrade to use it")
        fields = {name: stored[name] for name in cls._fields}
        return cls(**fields)._replace(rules=tuple(stored["rules"]))


#: The daily boards, unless the owner sets others: from Monday, and harder towards Sunday.
WEEK = (
    Recipe(7, 7, 2, None, ("count",), "basic"),
    Recipe(12, 12, None, 26, (), "pairs"),
    Recipe(7, 7, 3, None, ("symmetry",), "pairs"),
    Recipe(8, 8, 2, None, ("blocks", "chains"), "pairs"),
    Recipe(7, 7, 3, None, ("count", "dominant"), "linear"),
    Recipe(12, 12, None, 30, (), "lp"),
    Recipe(8, 8, 3, None, ("blocks", "symmetry"), "rounding"),
)


def weekday_of(day: str) -> int:
    """From 0 for Monday, for a date such as `2001-01-01`."""
    return date.fromisoformat(day).weekday()


def check_size(grid: Grid, *, variant: bool) -> None:
    """Refuse a board that is too large to play. A variant has colours or extra rules."""
    if variant:
        side = MAX_VARIANT_SIDE
        limit = f"{side} tiles a side with colours or extra rules"
    else:
        side = MAX_SIDE
        limit = f"{side} tiles a side and {MAX_TILES:,} in all"
    if max(grid.width, grid.height) > side or grid.size > MAX_TILES:
        raise PlayproofError(f"a {grid} board is too large to play here: the limit is {limit}")
