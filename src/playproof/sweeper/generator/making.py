"""What a maker asks for, and the boards that answer it."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.words import counted, listed
from playproof.batch.workers import Workers
from playproof.play.chance import Chance, fresh_seed
from playproof.sweeper.board import Board
from playproof.sweeper.clue import Rule
from playproof.sweeper.generator.classic import classic_board
from playproof.sweeper.generator.variants import variant_board
from playproof.sweeper.grid import Cell, Grid
from playproof.sweeper.rules import extra_rules, rule_named
from playproof.sweeper.tiers import within

SECONDS = 30.0


class Settings(NamedTuple):
    grid: Grid
    mines: int
    rules: tuple[Rule, ...]
    tier: str
    start: Cell | None
    paper: bool
    seconds: float | None

    @property
    def one_click(self) -> bool:
        return self.grid.classic and not (self.rules or self.paper)

    def check(self) -> None:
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

    def __str__(self) -> str:
        grid = self.grid
        kind = counted(self.mines, "mine") if grid.classic else f"{grid.colours} colours"
        return f"{grid} board with {listed([kind, *(rule.name for rule in self.rules)])}"


def _make(settings: Settings, seed: int, number: int) -> Board:
    grid, mines, rules, tier, start, paper, seconds = settings
    chance, budget = Chance(seed, "sweeper", number), Budget(seconds)
    try:
        if settings.one_click:
            return classic_board(grid, mines, tier, start, chance, budget)
        return variant_board(grid, mines, rules, tier, paper, chance, budget)
    except LimitReached as error:
        message = f"no {settings} that needs exactly the {tier} tier was found: {error}"
        if settings.one_click and tier == "complete":
            message += "; this tier takes 14 mines or more, on a board of about 9x9 or more"
        raise LimitReached(message) from None


def generate(
    width: int,
    height: int,
    *,
    mines: int | None = None,
    colours: int | None = None,
    rules: Iterable[str] = (),
    tier: str = "basic",
    start: Cell | None = None,
    paper: bool = False,
    seed: int | None = None,
    count: int = 1,
    seconds: float | None = SECONDS,
    jobs: int = 1,
    cluster: str | None = None,
) -> Iterator[Board]:
    """Boards that the tier solves without a guess, and that no tier below it solves.

    Give `mines` for a classic board, or `colours`. A seed gives the same boards whether
    they are made by `jobs` processes or by the workers of the Dask scheduler at `cluster`.
    With `paper`, no covered tile has a clue, so a printed board is all that a player needs.
    Raises LimitReached if one board takes more than `seconds`.
    """
    if (mines is None) == (colours is None):
        raise PlayproofError("give a number of mines for a classic board, or of colours; not both")
    chosen = tuple(dict.fromkeys(map(rule_named, rules)))
    settings = Settings(
        Grid(width, height, colours), mines or 0, chosen, tier, start, paper, seconds
    )
    settings.check()
    work = partial(_make, settings, fresh_seed() if seed is None else seed)
    return Workers(jobs, cluster).map(work, range(count))
