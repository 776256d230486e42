"""Pages to print: a plain sheet of boards, and a book with rules and worked solutions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from inspect import getdoc
from typing import NamedTuple

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError
from playproof.base.excerpts import printable
from playproof.sweeper.board import Board, Position
from playproof.sweeper.clue import CountRule, Rule
from playproof.sweeper.difficulty import stages
from playproof.sweeper.drawing.picture import Picture, Tile
from playproof.sweeper.drawing.svg import picture_svg, tile_svg
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.engine.scene import Inference
from playproof.sweeper.explain.explanation import Explanation, capitalised
from playproof.sweeper.explain.names import Names
from playproof.sweeper.explain.steps import explain
from playproof.sweeper.grading import grade
from playproof.sweeper.grid import MINE, SAFE, Grid
from playproof.sweeper.lessons import LESSONS, TIER_LESSONS
from playproof.sweeper.rules import BUILT_IN, extra_rules
from playproof.sweeper.tiers import TIERS, within

_TEMPLATES = Environment(loader=PackageLoader(__package__, "."), autoescape=True)


@dataclass(frozen=True)
class _PrintedGrid(Grid):
    """Readers of a book count from 1, and `r2c5` cannot be mistaken for a tile's letter."""

    origin = 1

    def name(self, tile: int) -> str:
        row, column = self.cell(tile)
        return f"r{row + 1}c{column + 1}"


class _HardStep(NamedTuple):
    picture: Markup
    explanation: Explanation
    relies_on: str


class _Page(NamedTuple):
    difficulty: int
    tier: str
    puzzle: Markup
    solution: Markup
    #: Hard steps, and between them the runs of basic steps, each as its clue and its result.
    path: list[_HardStep | list[tuple[str, str]]]
    hides_clues: bool
    palette: str
    is_wide: bool  # too wide to share a row of the page


def _printed(grid: Grid) -> Grid:
    return _PrintedGrid(grid.width, grid.height, grid.colours)


def _drawn(position: Position, step: Explanation | None = None) -> Markup:
    picture = Picture.of(position, step, None)._replace(grid=_printed(position.grid), caption="")
    return Markup(picture_svg(picture, for_pencil=True))


def _solved(board: Board) -> Markup:
    return _drawn(board.position(candidates=board.painted))


def _hides_clues(board: Board) -> bool:
    return len(board.clues) > len(board.position().clues)


def to_sheet(boards: Sequence[Board], *, title: str = "Sweeper") -> str:
    """An HTML page to print: the boards in the order given, and on a new page their solutions."""
    return _TEMPLATES.get_template("sheet.html").render(
        title=printable(title),
        puzzles=[_drawn(board.position()) for board in boards],
        solutions=[_solved(board) for board in boards],
        hides_clues=any(map(_hides_clues, boards)),
    )


def to_book(
    boards: Sequence[Board], *, title: str = "Sweeper", seconds: float | None = None
) -> str:
    """An HTML book to print: rules, a legend, the boards from easy to hard, and worked solutions.

    Raises PlayproofError if a board needs a guess, and LimitReached after `seconds`.
    """
    with Budget(seconds) as budget:
        pages = [_page(number, board, budget) for number, board in enumerate(boards, 1)]
    pages.sort(key=lambda page: page.difficulty)
    used = {page.tier for page in pages}
    return _TEMPLATES.get_template("book.html").render(
        title=printable(title),
        pages=pages,
        classic=any(board.grid.classic for board in boards),
        coloured=any(not board.grid.classic for board in boards),
        rules=list(_rules(boards)),
        legend=list(_legend(boards)),
        tiers=[(tier, TIER_LESSONS[tier].rule) for tier in TIERS if tier in used],
    )


def _page(number: int, board: Board, budget: Budget) -> _Page:
    found = grade(board)
    if found.difficulty is None:
        raise PlayproofError(f"board {number} needs a guess, so it has no worked solution")
    grid, tier = _printed(board.grid), found.tiers[0]
    reasoner, names = Reasoner(board, budget), Names(grid, {})
    path: list[_HardStep | list[tuple[str, str]]] = []
    run: list[tuple[str, str]] = []
    for stage in stages(reasoner, within(tier)):
        if stage.step.tier == "basic":
            if not run:
                path.append(run)
            run += _basic_notes(stage.wave, board, bytearray(reasoner.candidates), names)
            continue
        step, run = explain(stage.step, reasoner, grid=grid), []
        picture = _drawn(board.position(candidates=bytes(reasoner.candidates)), step)
        known, marker, _ = step.text.partition("; ")
        path.append(
            _HardStep(picture, step, capitalised(known) if step.exclusions and marker else "")
        )
    puzzle = _drawn(board.position())
    palette = "" if grid.classic else ", ".join(grid.palette)
    return _Page(
        found.difficulty,
        tier,
        puzzle,
        _solved(board),
        path,
        _hides_clues(board),
        palette,
        grid.width > 9,
    )


def _basic_notes(
    wave: Sequence[Inference], board: Board, known: bytearray, names: Names
) -> Iterator[tuple[str, str]]:
    """Where each clue of a wave stands, and what it adds to those before it."""
    for step in wave:
        left = {t: known[t] & ~mask for t, mask in step.removed.items() if known[t] & mask}
        if left:
            clue = board.clues[step.clues[0]]
            place = names.grid.name(clue.at) if clue.on == "tile" else clue.where(names.grid)
            is_total = clue.on == "board" and isinstance(clue.rule, CountRule)
            yield "the total" if is_total else place, names.verdicts(known, left)
            for tile, mask in left.items():
                known[tile] = mask


def _rules(boards: Sequence[Board]) -> Iterator[tuple[str, str, str]]:
    """The title and wording of each extra rule in use, and one of its clues as it is printed."""
    seen: set[Rule] = set()
    for board in boards:
        for clue in board.clues:
            if clue.rule.name in extra_rules() and clue.rule not in seen:
                seen.add(rule := clue.rule)
                label = rule.label(clue, board.grid)
                if rule in BUILT_IN and rule.name in LESSONS:
                    yield LESSONS[rule.name].title, LESSONS[rule.name].rule, label
                else:
                    own = getdoc(type(rule)) if type(rule).__doc__ else None
                    example = capitalised(rule.describe(clue, _printed(board.grid)))
                    yield rule.name.title(), own or f"For example: {example}.", label


def _legend(boards: Sequence[Board]) -> Iterator[tuple[Markup, str]]:
    def sample(grid: Grid, colour: int | None, label: str = "", *excluded: int) -> Markup:
        return Markup(tile_svg(Tile(colour, label, excluded, False, False, False), grid))

    classic = Grid(1, 1)
    yield sample(classic, None), "a tile to be worked out"
    if any(board.grid.classic for board in boards):
        yield sample(classic, SAFE), "a safe tile"
        yield sample(classic, SAFE, "2"), "a safe tile that touches 2 mines"
        yield sample(classic, MINE), "a mine"
    if colours := max((board.grid.colours or 0 for board in boards), default=0):
        grid = Grid(1, 1, colours)
        yield from ((sample(grid, colour), name) for colour, name in enumerate(grid.palette))
        yield sample(grid, 0, "2"), "red, and touches 2 other red tiles"
        if colours > 2:
            yield sample(grid, None, "", 1), "in a solution: known not to be blue"
