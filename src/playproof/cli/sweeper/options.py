"""Options and arguments that the sweeper's commands share."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, TypeVar, cast

import click

from playproof import sweeper
from playproof.base.budget import Budget
from playproof.base.files import MAX_BYTES, read_bytes
from playproof.cli.common import note
from playproof.sweeper.grid import IS_OPEN, MINE, Cell
from playproof.sweeper.tiers import TIERS

if TYPE_CHECKING:
    from playproof.sweeper.board import Board, Position, Puzzle

F = TypeVar("F", bound=Callable[..., object])

RULES_LOADED = "sweeper.rules_loaded"  # a key of the context's `meta`


class Pair(click.ParamType):  # type: ignore[type-arg]
    """Two whole numbers, as in 30x16 or 4,7."""

    def __init__(self, name: str, example: str) -> None:
        self.name = name
        self._example = example

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> Cell:
        found = re.fullmatch(r"\(?\s*([0-9]{1,9})\s*[x×,]\s*([0-9]{1,9})\s*\)?", str(value).lower())
        if not found:
            self.fail(f"expected {self.name}, such as {self._example}, not {value}", param, ctx)
        return int(found[1]), int(found[2])


CELL, SIZE = Pair("R,C", "4,7"), Pair("WxH", "30x16")

board_argument = click.argument("file", metavar="BOARD")
mines_option = click.option(
    "--mines", type=click.IntRange(min=0), help="The mine total, known mines included."
)
start_option = click.option("--start", type=CELL, help="The first click on a whole classic board.")


def tier_option(default: str, purpose: str) -> Callable[[F], F]:
    choice = click.Choice(TIERS, case_sensitive=False)
    return click.option("--tier", type=choice, default=default, show_default=True, help=purpose)


def seconds_option(default: float, purpose: str = "Give up after this long.") -> Callable[[F], F]:
    kind = click.FloatRange(min=0, min_open=True)
    return click.option("--seconds", type=kind, default=default, show_default=True, help=purpose)


def timed(default: float) -> Callable[[F], F]:
    """`--seconds`, as one budget for the whole command, from reading to drawing."""

    def decorate(command: F) -> F:
        @wraps(command)
        def within_budget(*, seconds: float, **arguments: object) -> object:
            with Budget(seconds):
                return command(**arguments)

        return cast(F, seconds_option(default)(within_budget))

    return decorate


def _load_rules(context: click.Context, _: click.Parameter, files: tuple[str, ...]) -> None:
    for file in files:
        sweeper.load_rules(file)
        context.meta[RULES_LOADED] = True


load_option = click.option(
    "--load",
    metavar="FILE.py",
    multiple=True,
    expose_value=False,
    callback=_load_rules,
    help="Run a Python file that defines rules of your own.",
)


def _contents(file: str) -> tuple[str | bytes, str]:
    """What a BOARD argument holds, and its name for messages."""
    from playproof.sweeper.formats import is_inline

    if file == "-":
        return sys.stdin.buffer.read(MAX_BYTES + 1), "<stdin>"
    if is_inline(file) and not os.path.exists(file):
        return file, "<argument>"
    return read_bytes(file), file


def load(file: str) -> "Puzzle":
    """The puzzle in a BOARD argument. Its reader's warnings are shown."""
    contents, name = _contents(file)
    return _warned(sweeper.parse(contents, name=name))


def load_boards(files: Iterable[str]) -> list["Board"]:
    """Whole boards. A file may list several share codes, as `generate --out` writes them."""
    from playproof.sweeper.formats import parse_all

    each = (parse_all(contents, name=name) for contents, name in map(_contents, files))
    return [as_board(_warned(puzzle), None) for puzzles in each for puzzle in puzzles]


def _warned(puzzle: "Puzzle") -> "Puzzle":
    for warning in puzzle.warnings:
        note(warning.render())
    return puzzle


def is_whole(puzzle: "Puzzle") -> bool:
    return isinstance(puzzle, sweeper.Board) or not any(IS_OPEN[m] for m in set(puzzle.candidates))


def as_board(puzzle: "Puzzle", start: Cell | None) -> "Board":
    """A whole board. If it has no start, and none is asked for, that is its first 0."""
    board = puzzle if isinstance(puzzle, sweeper.Board) else sweeper.Board.from_layout(puzzle)
    if start is None and not board.given and board.grid.classic:
        zeros = (clue.at for clue in board.tile_clues.values() if clue.number == 0)
        safe = (tile for tile, colour in enumerate(board.solution) if colour != MINE)
        first = next(zeros, next(safe, None))
        start = None if first is None else board.grid.cell(first)
    return board if start is None else board.starting_at(start)


def load_position(file: str, mines: int | None, start: Cell | None) -> "Position":
    """What a player sees in the file: of a whole board, its opening."""
    puzzle = load(file)
    if start is not None or isinstance(puzzle, sweeper.Board):
        puzzle = as_board(puzzle, start).position()
    return with_total(puzzle, mines)


def with_total(position: "Position", mines: int | None) -> "Position":
    return position if mines is None else position.with_mines(mines)


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def show(puzzle: "Puzzle", step: "sweeper.Explanation | None" = None) -> None:
    """Print a board, in colour on a terminal."""
    print(sweeper.to_text(puzzle, step=step, ansi=wants_colour()))
