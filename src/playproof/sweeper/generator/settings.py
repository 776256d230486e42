"""What a maker asks for, and the requests that are known to be hopeless. It loads no solver."""

from collections.abc import Iterable

from playproof.sweeper.generator.patterns import patterns_for
from playproof.sweeper.grid import Grid


def obstacle(
    width: int,
    height: int,
    *,
    mines: int | None = None,
    colours: int | None = None,
    rules: Iterable[str] = (),
    tier: str = "basic",
) -> str | None:
    """Why no such board can be made and what to relax, or None if it is worth a search."""
    grid = Grid(width, height, colours)
    if tier != "basic" and mines in (0, grid.size - 1):
        return "the mine total alone settles this board; change the mines, or ask for basic"
    if tier == "complete" and mines and not rules:
        fitting = patterns_for(tier, width, height)
        if not any(len(pattern.mines) <= mines for pattern in fitting):
            return "the complete tier needs about 9x9 and 14 mines; ask for more, or a lower tier"
    return None
