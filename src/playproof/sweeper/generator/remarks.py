"""Where a generated board falls short of the ideal, so that its maker is told."""

from collections.abc import Iterator

from playproof.base.budget import Budget
from playproof.sweeper.board import Board
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.generator.digging import buried_by_chance, most_buried
from playproof.sweeper.grading import grade
from playproof.sweeper.grid import MINE


def buried_mines(board: Board) -> int:
    """How many mines of a classic board touch no safe tile."""
    safe_around = board.grid.neighbour_sums(bytes(colour != MINE for colour in board.solution))
    return sum(c == MINE and not safe for c, safe in zip(board.solution, safe_around, strict=True))


def remarks_on(board: Board, tier: str, hard_steps: int | None) -> Iterator[str]:
    """`tier` and `hard_steps` are what was asked for."""
    width, height, mines = board.grid.width, board.grid.height, len(board.mines)
    if (
        mines
        and board.start
        and (buried := buried_mines(board)) > most_buried(width, height, mines)
    ):
        yield (
            f"{buried / mines:.0%} of its mines touch no safe tile, against "
            f"{buried_by_chance(width, height, mines) / mines:.0%} by chance; no layout "
            "with fewer was found that avoids a guess, and fewer mines would help"
        )
    if tier == "linear" and Reasoner(board, Budget(None)).run(("basic", "pairs")).finished:
        yield "the pairs tier solves it too, as no board was found that it cannot; try a larger one"
    if hard_steps and hard_steps > 1 and tier not in ("pairs", "linear"):
        own = sum(step.tier == tier for step in grade(board).steps[tier])
        if own < hard_steps:
            yield f"only {own} of its hard steps need {tier} itself; a larger board may hold more"
