"""What a maker asks for, and the requests that are known to be hopeless. It loads no solver."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from playproof.base.errors import PlayproofError
from playproof.base.words import counted, listed
from playproof.sweeper.clue import Rule
from playproof.sweeper.generator.patterns import corners_for, knots_for
from playproof.sweeper.grid import Cell, Grid
from playproof.sweeper.rules import extra_rules, rule_named
from playproof.sweeper.tiers import POINTS, within

_DIFFICULTY_MARGIN = 0.15  # on each side of a single number


class Aim(NamedTuple):
    """What one attempt at a board tries for."""

    own: int  # steps that need the board's own tier
    steps: int  # steps above basic, of any tier
    beyond_pairs: bool  # at `linear`: a step that `pairs` cannot replace
    insist: bool  # whether fewer steps are a failure
    gifts: int = 0  # tiles that start painted though they need not, to make the board easier


class Settings(NamedTuple):
    grid: Grid
    mines: int
    rules: tuple[Rule, ...]
    tier: str
    start: Cell | None
    paper: bool
    hard_steps: int | None
    difficulty: tuple[int, int] | None

    @classmethod
    def of(
        cls,
        width: int,
        height: int,
        *,
        mines: int | None = None,
        colours: int | None = None,
        rules: Iterable[str] = (),
        tier: str = "basic",
        start: Cell | None = None,
        paper: bool = False,
        hard_steps: int | None = None,
        difficulty: int | tuple[int, int] | None = None,
    ) -> Self:
        """The arguments are those of `generate`. Raises PlayproofError if they make no sense."""
        if (mines is None) == (colours is None):
            raise PlayproofError(
                "give a number of mines for a classic board, or of colours; not both"
            )
        if isinstance(difficulty, int):
            margin = max(round(difficulty * _DIFFICULTY_MARGIN), 1)
            difficulty = difficulty - margin, difficulty + margin
        grid, chosen = Grid(width, height, colours), tuple(dict.fromkeys(map(rule_named, rules)))
        settings = cls(grid, mines or 0, chosen, tier, start, paper, hard_steps, difficulty)
        settings._check()
        return settings

    @property
    def one_click(self) -> bool:
        """Whether the board is plain minesweeper, which shows every number."""
        return self.grid.classic and not (self.rules or self.paper)

    def _check(self) -> None:
        grid = self.grid
        within(self.tier)
        if grid.classic and not 0 <= self.mines < grid.size:
            raise PlayproofError(
                f"a {grid} board has room for 0 to {grid.size - 1} mines beside its start, "
                f"not {self.mines}"
            )
        if built_in := [rule.name for rule in self.rules if rule.name not in extra_rules()]:
            raise PlayproofError(
                f"`{built_in[0]}` is not an extra rule; use {listed(extra_rules(), 'or')}"
            )
        if self.start is not None:
            if not self.one_click:
                raise PlayproofError(
                    "a board with colours, extra rules or for paper has no one start"
                )
            grid.tile(self.start)
        if self.hard_steps is not None and self.hard_steps < 0:
            raise PlayproofError(f"hard steps cannot be negative, as {self.hard_steps} is")
        if self.hard_steps and self.tier == "basic":
            raise PlayproofError("a basic board has no hard step; ask for pairs or a higher tier")
        if self.difficulty and not max(self.difficulty[0], 0) <= self.difficulty[1]:
            raise PlayproofError(
                "difficulty runs from low to high, not {} to {}".format(*self.difficulty)
            )

    def __str__(self) -> str:
        grid = self.grid
        kind = counted(self.mines, "mine") if grid.classic else f"{grid.colours} colours"
        text = f"{grid} board with {listed([kind, *(rule.name for rule in self.rules)])}"
        wishes = [f"needs exactly the {self.tier} tier"]
        if self.hard_steps:
            wishes.append(f"has {counted(self.hard_steps, 'hard step')}")
        if self.difficulty:
            wishes.append("scores {} to {}".format(*self.difficulty))
        return f"{text} that {listed(wishes)}"

    def obstacle(self) -> str | None:
        """Why the generator cannot make this board and what to relax, if that is known at once."""
        grid, tier = self.grid, self.tier
        if grid.classic and self.mines == 0 and (tier != "basic" or self.rules):
            return "with no mines, the total alone solves it; ask for some mines"
        if self.one_click and tier != "basic" and self.mines == grid.size - 1:
            return "the first click alone solves it; ask for fewer mines"
        steps = max(self.hard_steps or 0, 0 if tier == "basic" else 1)
        if steps > (grid.size - 1) * (len(grid.palette) - 1):
            return "it has too few tiles; ask for a larger board or fewer hard steps"
        if self.difficulty and steps:
            least = POINTS[tier] + 1 + (steps - 1) * (POINTS["pairs"] + 1)
            if self.difficulty[1] < least:
                return f"it would score {least} or more; raise the difficulty, or lower the tier"
        if (
            self.one_click
            and tier in ("rounding", "complete")
            and min(grid.width, grid.height) == 1
        ):
            return "the lp tier solves any single line; ask for a wider board or a lower tier"
        return self._no_room_for_cases() if tier == "complete" else None

    def _no_room_for_cases(self) -> str | None:
        """Only a planted pattern reaches `complete`, so one must fit."""
        grid = self.grid
        if not self.one_click:
            if knots_for("complete", grid.width, grid.height):
                return None
            return "no pattern that needs it fits; ask for 6x6 or more, or a lower tier"
        corners = [c for family in corners_for("complete", grid.width, grid.height) for c in family]
        if not corners:
            return (
                "no pattern that needs it fits; ask for 9x9 and 14 mines or more, or a lower tier"
            )
        fewest = min(len(corner.mines) for corner in corners)
        most = max(len(corner.mines) + grid.size - corner.bordered for corner in corners)
        if not fewest <= self.mines <= most:
            return f"on {grid} that tier takes {fewest} to {most} mines; change them, or the tier"
        return None


def obstacle(
    width: int,
    height: int,
    *,
    mines: int | None = None,
    colours: int | None = None,
    rules: Iterable[str] = (),
    tier: str = "basic",
    paper: bool = False,
    hard_steps: int | None = None,
    difficulty: int | tuple[int, int] | None = None,
) -> str | None:
    """Why `generate` would fail at once and what to relax, or None if it would search."""
    settings = Settings.of(
        width, height, mines=mines, colours=colours, rules=rules, tier=tier, paper=paper,
        hard_steps=hard_steps, difficulty=difficulty,
    )  # fmt: skip
    reason = settings.obstacle()
    return reason and f"no {settings} can be made: {reason}"
