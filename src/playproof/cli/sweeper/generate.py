"""`playproof sweeper generate`."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from playproof import sweeper
from playproof.base.stored import Json
from playproof.base.words import listed
from playproof.base.writing import check_writable, write_file
from playproof.batch.workers import core_count
from playproof.cli.common import (
    UNKNOWN,
    cluster_option,
    finish,
    gathered,
    jobs_option,
    json_option,
    note,
    seed_option,
)
from playproof.cli.sweeper import options
from playproof.play.chance import fresh_seed
from playproof.sweeper.grid import Cell
from playproof.sweeper.kernel.rules import BUILT_IN
from playproof.sweeper.kernel.rules.counts import Neighbours, Total

if TYPE_CHECKING:
    from playproof.sweeper import Board

_EXTRA_RULES = [rule.name for rule in BUILT_IN if rule not in (Neighbours, Total)]
_DEFAULT_SIZE = (9, 9)
_DEFAULT_DENSITY = 0.16


class Difficulty(click.ParamType):  # type: ignore[type-arg]
    """A score, as in 40, or a range of them, as in 30-50."""

    name = "N or LOW-HIGH"

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> int | tuple[int, int]:
        found = re.fullmatch(r"([0-9]{1,6})(?:\s*(?:-|–|\.\.)\s*([0-9]{1,6}))?", str(value).strip())
        if not found:
            self.fail(f"expected a score such as 40, or 30-50, not {value}", param, ctx)
        return (int(found[1]), int(found[2])) if found[2] else int(found[1])


def settings_options(command: options.F) -> options.F:
    """The options that describe a new board."""
    decorators: list[Callable[[options.F], options.F]] = [
        click.option(
            "--size", type=options.SIZE, metavar="WxH", help="Width and height. [default: 9x9]"
        ),
        click.option(
            "--mines", type=click.IntRange(min=0), help="For a classic board. [default: 16%]"
        ),
        click.option(
            "--colours", "--colors", type=click.IntRange(2, 4), help="For the colour game."
        ),
        click.option(
            "--rule",
            "rules",
            multiple=True,
            metavar="NAME",
            help=f"An extra rule: {listed(_EXTRA_RULES, 'or')}. May be repeated.",
        ),
        options.tier_option("basic", "The logic that the board needs: no more and no less."),
        options.load_option,
        click.option(
            "--hard-steps",
            type=click.IntRange(min=0),
            metavar="N",
            help="At least this many steps above basic, all of the tier itself if that can be.",
        ),
        click.option(
            "--difficulty",
            type=Difficulty(),
            metavar="N|LOW-HIGH",
            help="The score that `grade` should give: within 15% of N, or in a range.",
        ),
        options.start_option,
        click.option("--paper", is_flag=True, help="Hide no clue under a tile, for printing."),
        seed_option,
        options.seconds_option(30, "Give up on a board after this long."),
    ]
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


def library_settings(
    size: Cell | None, mines: int | None, colours: int | None, rules: tuple[str, ...], **rest: Any
) -> dict[str, Any]:
    """The arguments of `sweeper.generate` for these options."""
    width, height = size or _DEFAULT_SIZE
    if mines is None and colours is None:
        mines = round(width * height * _DEFAULT_DENSITY)
    names = [name.strip() for given in rules for name in given.split(",")]
    return {
        "width": width,
        "height": height,
        "mines": mines,
        "colours": colours,
        "rules": names,
        **rest,
    }


def code_of(board: "Board") -> str:
    return sweeper.dumps(board, to="code").decode().strip()


@click.command()
@settings_options
@click.option("--count", type=click.IntRange(min=1), default=1, help="How many boards.")
@click.option("--out", metavar="OUT", help="Write the board, or for several their share codes.")
@click.option("--sheet", metavar="OUT", help="Write an HTML sheet to print, with solutions.")
@click.option("--book", metavar="OUT", help="Write an HTML book, with rules and worked solutions.")
@jobs_option
@cluster_option
@json_option
def generate(
    count: int,
    out: str | None,
    sheet: str | None,
    book: str | None,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Make boards that need exactly one tier, and never a guess.

    \b
    Example:
      playproof sweeper generate --size 30x16 --mines 99 --tier pairs
      playproof sweeper generate --size 8x8 --colours 3 --paper --count 6 --book six.html
    """
    check_writable(out, sheet, book)
    seed = settings["seed"] = fresh_seed() if settings["seed"] is None else settings["seed"]
    jobs = jobs or core_count()
    if click.get_current_context().meta.get(options.RULES_LOADED):
        if cluster:
            raise click.UsageError("a cluster's workers cannot run the rules of --load")
        jobs = 1  # the rules exist only in this process
    coming = sweeper.generate(
        **library_settings(**settings), count=count, jobs=jobs, cluster=cluster
    )
    made, failure = gathered("Generating", count, ((board, _entry(board)) for board in coming))
    boards, entries = [board for board, _ in made], [entry for _, entry in made]
    codes = "\n".join(entry["code"] for entry in entries)
    remarks = _remarks(boards, settings["tier"], settings["hard_steps"])
    for remark in remarks:
        note(f"note: {remark}")
    result = {
        "seed": seed,
        "tier": settings["tier"],
        "boards": entries,
        "notes": remarks,
        **failure,
    }
    if failure:
        finish(as_json, result, codes, UNKNOWN)
    if out:
        write_file(out, sweeper.dumps(boards[0]) if count == 1 else codes + "\n")
    if sheet:
        write_file(sheet, sweeper.to_sheet(boards, title=f"Sweeper, {settings['tier']} tier"))
    if book:
        write_file(book, sweeper.to_book(boards))
    for board, entry in made:
        if not (as_json or out or sheet or book):
            options.show(board)
            print(f"{entry['code']}\n")
    finish(as_json, result, f"Seed {seed}. Play a board with `playproof sweeper play CODE`.")


def _remarks(boards: list["Board"], tier: str, hard_steps: int | None) -> list[str]:
    from playproof.sweeper.generator.remarks import remarks_on

    numbered = enumerate(boards, 1)
    return [f"board {n}: {text}" for n, b in numbered for text in remarks_on(b, tier, hard_steps)]


def _entry(board: "Board") -> dict[str, Json]:
    grid = board.grid
    entry: dict[str, Json] = {"start": board.start, "code": code_of(board)}
    entry["given"] = [grid.cell(tile) for tile in sorted(board.given)]
    if grid.classic:
        return {"mines": board.mines, **entry}
    rows = (grid.row(row) for row in range(grid.height))
    return {"colours": [[grid.palette[board.solution[t]] for t in row] for row in rows], **entry}
