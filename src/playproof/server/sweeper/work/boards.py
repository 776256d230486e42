"""Boards as levels, and help in playing them. All but the small things run in a worker."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from playproof import sweeper
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.stored import Field, Json
from playproof.base.words import counted
from playproof.server.workers.remarks import remarks
from playproof.sweeper.board import Board
from playproof.sweeper.formats.text import format_text
from playproof.sweeper.game import State, Sweeper
from playproof.sweeper.generator.settings import obstacle
from playproof.sweeper.grid import MINE, Grid
from playproof.sweeper.review import Guess, guesses

SECONDS = 10.0

# Moves are checked in the server's own process, so a board must keep them quick.
MAX_SIDE, MAX_TILES = 50, 1500
MAX_VARIANT_SIDE = 20
_CLUES_PER_LINE = 4
_GRADING_SECONDS = 2.0


class Order(NamedTuple):
    """What kind of board is wanted."""

    width: int
    height: int
    colours: int | None
    mines: int | None
    rules: tuple[str, ...]
    tier: str

    def title(self) -> str:
        kind = f"{self.colours} colours" if self.colours else counted(self.mines or 0, "mine")
        return " · ".join(filter(None, [f"{self.width}×{self.height}", kind, self.tier]))


# From Monday, and harder towards Sunday.
_WEEK = (
    Order(7, 7, 2, None, ("count",), "basic"),
    Order(12, 12, None, 26, (), "pairs"),
    Order(7, 7, 3, None, ("symmetry",), "pairs"),
    Order(8, 8, 2, None, ("blocks", "chains"), "pairs"),
    Order(7, 7, 3, None, ("count", "dominant"), "linear"),
    Order(12, 12, None, 30, (), "lp"),
    Order(8, 8, 3, None, ("blocks", "symmetry"), "rounding"),
)


def daily_order(day: str) -> Order:
    return _WEEK[date.fromisoformat(day).weekday()]


def level_of(board: Board, title: str) -> dict[str, Json]:
    return {"name": title, "kind": "sweeper", "setup": Sweeper(board).setup() | {"title": title}}


def _check_size(grid: Grid, *, variant: bool) -> None:
    if variant:
        side, limit = (
            MAX_VARIANT_SIDE,
            f"{MAX_VARIANT_SIDE} tiles a side with colours or extra rules",
        )
    else:
        side, limit = MAX_SIDE, f"{MAX_SIDE} tiles a side and {MAX_TILES:,} in all"
    if max(grid.width, grid.height) > side or grid.size > MAX_TILES:
        raise PlayproofError(f"a {grid} board is too large to play here: the limit is {limit}")


def check_order(order: Order) -> None:
    """Refuse a board that is too large, or is known not to exist. This needs no worker."""
    width, height, colours, mines, rules, tier = order
    _check_size(Grid(width, height, colours), variant=bool(colours or rules))
    if reason := obstacle(width, height, mines=mines, colours=colours, rules=rules, tier=tier):
        raise LimitReached(reason)


def generated(order: Order) -> dict[str, Json]:
    width, height, colours, mines, rules, tier = order
    # Anyone who could guess the seed could make the same board, and read its solution.
    seed = secrets.randbits(128)
    boards = sweeper.generate(
        width, height, mines=mines, colours=colours, rules=rules, tier=tier,
        seed=seed, seconds=SECONDS,
    )  # fmt: skip
    return level_of(next(boards), order.title())


def imported(text: str) -> dict[str, Json]:
    board = sweeper.parse(text, name="board")
    if not isinstance(board, Board):
        raise PlayproofError("this is a position, not a whole board; open it in the analyser")
    grid, warnings = board.grid, remarks(board.warnings)
    extra = [clue for clue in board.clues if clue.rule.name != "number"]
    _check_size(grid, variant=not grid.classic or any(c.rule.name != "total" for c in extra))
    most = _CLUES_PER_LINE * (grid.width + grid.height)
    if sum(clue.on != "tile" for clue in extra) > most:
        raise PlayproofError(f"a {grid} board can have at most {most} clues beside it")
    if not board.given:  # a bare layout: start from an opening, if it has one
        zeros = (clue.at for clue in board.tile_clues.values() if clue.number == 0)
        if grid.classic and (first := next(zeros, None)) is not None:
            board = board.starting_at(grid.cell(first))
    tier = ""
    with suppress(LimitReached):
        tier = " or ".join(sweeper.grade(board, seconds=_GRADING_SECONDS).tiers) or "needs a guess"
    order = Order(grid.width, grid.height, grid.colours, board.solution.count(MINE), (), tier)
    level = level_of(board, order.title())
    if warnings:
        level["setup"]["warnings"] = warnings
    return level


@lru_cache(maxsize=16)
def _game(text: str) -> Sweeper:
    return Sweeper.from_setup(Field({"text": text}, "level"))


def share_code(text: str) -> str:
    return sweeper.dumps(_game(text).board, to="code").decode().strip()


@lru_cache(maxsize=16)
def _hint(text: str, state: State) -> sweeper.Hint | None:
    return sweeper.hint(_game(text), state, seconds=SECONDS)


def hint(text: str, state: State, stage: int, scored: bool) -> dict[str, Json] | None:
    game, found = _game(text), _hint(text, state)
    if found is None:
        return None
    step, deduction = found.explanation, None
    settled = [cell for cell, colours in step.left.items() if len(colours) == 1]
    if stage == 3 and settled and step.tier != "basic" and not scored:
        # What earlier steps have shown is given, so that the level is this step alone.
        known = bytes(step.known.get(tile, mask) for tile, mask in enumerate(state.painted))
        position = game.position(state).painted_as(known)
        deduction = {"text": format_text(position), "cell": settled[0]}
    return found.to_json(game.grid, stage=stage) | {"deduction": deduction}


@lru_cache(maxsize=4)
def _guesses(text: str, moves: tuple[str, ...]) -> list[Guess]:
    return guesses(_game(text), moves, seconds=SECONDS)


def review(text: str, moves: Sequence[str], back: int) -> dict[str, Json]:
    found = _guesses(text, tuple(moves))
    guess = found[-1 - back].to_json(seconds=SECONDS) if back < len(found) else None
    return {"moves": len(moves), "unforced": len(found), "guess": guess}
