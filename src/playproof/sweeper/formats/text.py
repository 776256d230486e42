"""Our own format, which holds every variant.

    sweeper 1
    colours 3
    position
    r2  ?   ~b
    b>e ?   y
    row 0: count red 2

`colours N` is `classic` for minesweeper. After `board` in place of `position`, every tile is
written as it would be once painted, and `!` marks those that start painted.
"""

import re
from collections.abc import Sequence

from playproof.base.errors import PlayproofError
from playproof.base.source import Source
from playproof.sweeper.board import Board, FalseClue, Position, Puzzle, mine_total
from playproof.sweeper.clue import PLACES, Clue, Place
from playproof.sweeper.formats.table import (
    Word,
    fault,
    grid_of,
    lines_of,
    pointing_at,
    whole_number,
)
from playproof.sweeper.grid import IS_OPEN, MEMBERS, MINE, SAFE, Grid
from playproof.sweeper.kernel.rules.symmetry import DIRECTIONS
from playproof.sweeper.rules import rule_named
from playproof.sweeper.rules.counts import NUMBER, TOTAL
from playproof.sweeper.rules.symmetry import SYMMETRY

VERSION = 1

_PAINTED = re.compile(r"([rbyg.x]?)(?:([0-9]{1,3}|n)|>([nsew]{1,2}))?(!?)")
_CLUE_LINES = (*PLACES, "mines")
_HINT = "tiles look like ?, ~r (not red), r, r2 or r>ne; classic ones like ?, x, ., 2 or .>ne"


def _bare(line: Sequence[Word]) -> list[Word]:
    """A line that is not a row of tiles, where colons are only for the eye."""
    return [word._replace(text=word.text.rstrip(":")) for word in line if word.text != ":"]


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._colours: int | None = None
        self._kind = ""
        self._rows: list[list[Word]] = []
        self._clue_lines: list[list[Word]] = []
        self._sort_lines()
        self._grid = grid_of(source, self._rows, self._colours)
        self._words = [word for row in self._rows for word in row]
        self._clues: list[tuple[Clue, Word]] = []
        self._given: set[int] = set()
        self._uncounted: list[int] = []

    def _sort_lines(self) -> None:
        lines = lines_of(self._source)
        self._check_version(_bare(next(lines, [])))
        for line in lines:
            first, *rest = _bare(line) or line
            if not self._kind and first.text in ("position", "board") and not rest:
                self._kind = first.text
            elif first.text in _CLUE_LINES:
                self._clue_lines.append([first, *rest])
            elif self._kind:
                self._rows.append(line)
            elif first.text in ("colours", "colors") and len(rest) == 1:
                with pointing_at(self._source, rest[0]):
                    self._colours = Grid(1, 1, self._number(rest[0], "colours")).colours
            elif first.text != "classic" or rest:
                message = "expected `classic`, `colours N`, `mines N`, `position` or `board`"
                raise fault(self._source, first, message)

    def _check_version(self, line: list[Word]) -> None:
        if len(line) != 2 or line[0].text != "sweeper":
            offset = line[0].offset if line else 0
            raise self._source.error(offset, f"the first line must be `sweeper {VERSION}`")
        if not 1 <= (version := self._number(line[1], "the version")) <= VERSION:
            message = f"this is format version {version}, and this Playproof reads up to {VERSION}"
            raise fault(self._source, line[1], message)

    def _number(self, word: Word, what: str) -> int:
        return whole_number(self._source, word, what)

    def puzzle(self) -> Puzzle:
        candidates = bytearray()
        for tile, word in enumerate(self._words):
            with pointing_at(self._source, word):
                candidates.append(self._tile(tile, word))
        for line in self._clue_lines:
            with pointing_at(self._source, line[0]):
                self._clues.append((self._clue(line), line[0]))
        try:
            return self._assemble(bytes(candidates))
        except FalseClue as error:
            word = next(word for clue, word in reversed(self._clues) if clue == error.clue)
            raise fault(self._source, word, str(error)) from None

    def _assemble(self, candidates: bytes) -> Puzzle:
        grid = self._grid
        if self._kind == "position":
            return Position(grid, candidates, tuple(clue for clue, _ in self._clues))
        solution = bytes(MEMBERS[mask][0] for mask in candidates)
        for tile in self._uncounted:
            clue = NUMBER.read_off(grid, solution, "tile", tile, grid.counted_by(solution[tile]))
            self._clues.append((clue, self._words[tile]))
        clues = tuple(clue for clue, _ in self._clues)
        return Board(grid, solution, clues, frozenset(self._given))

    def _tile(self, tile: int, word: Word) -> int:
        """A tile's candidates. Its clue is noted on the way."""
        grid = self._grid
        if word.text == "?" or word.text.startswith("~"):
            return self._covered(tile, word)
        found = _PAINTED.fullmatch(word.text)
        signs = ("", ".", "x") if grid.classic else [name[0] for name in grid.palette]
        if not found or found[1] not in signs or word.text == "!":
            row, column = grid.cell(tile)
            message = f"`{word.text[:20]}` at row {row}, column {column} is not a tile of this game"
            raise fault(self._source, word, message, hint=_HINT)
        sign, number, direction, given = found.groups()
        colour = (MINE if sign == "x" else SAFE) if grid.classic else grid.colour(sign)
        if (given or number == "n") and self._kind == "position":
            raise PlayproofError("`!` and `n` belong in a `board`, not in a `position`")
        if given:
            self._given.add(tile)
        if number == "n":
            self._uncounted.append(tile)
        elif number:
            counts = grid.counted_by(colour)
            clue = NUMBER.clue(grid, "tile", tile, colour=counts, number=int(number))
            self._clues.append((clue, word))
        elif direction:
            if direction not in DIRECTIONS:
                raise PlayproofError(f"an arrow points {', '.join(DIRECTIONS)}, not {direction}")
            clue = SYMMETRY.clue(grid, "tile", tile, number=DIRECTIONS.index(direction))
            self._clues.append((clue, word))
        return 1 << colour

    def _covered(self, tile: int, word: Word) -> int:
        if self._kind == "board":
            raise PlayproofError(f"a `board` gives every colour, but not {self._grid.name(tile)}'s")
        mask = self._grid.anything
        for initial in word.text[1:]:
            mask &= ~(1 << self._grid.colour(initial))
        if not IS_OPEN[mask]:
            raise PlayproofError(
                f"the marks at {self._grid.name(tile)} must leave two colours or more; "
                "write a tile whose colour is known as painted"
            )
        return mask

    def _clue(self, line: list[Word]) -> Clue:
        first, *rest = line
        if first.text == "mines":
            if len(rest) != 1 or not self._grid.classic:
                raise PlayproofError("`mines` takes one number, and only on a classic board")
            return mine_total(self._grid, self._number(rest[0], "the mine total"))
        on: Place = PLACES[_CLUE_LINES.index(first.text)]
        count = {"tile": 2, "board": 0}.get(on, 1)
        if len(rest) <= count:
            raise PlayproofError("a clue needs a place and a rule, as in `row 0: count red 2`")
        place = [self._number(word, "a row or column") for word in rest[:count]]
        at = place[0] if place else 0
        if on == "tile":
            at = self._grid.tile((place[0], place[1]))
        name, *values = rest[count:]
        with pointing_at(self._source, name):
            rule = rule_named(name.text)
        colour = number = None
        for word in values:
            with pointing_at(self._source, word):
                if colour is None and word.text.isalpha():
                    colour = self._grid.colour(word.text)
                elif number is None:
                    number = self._number(word, "a clue")
                else:
                    raise PlayproofError("a clue has one colour and one number at most")
        if rule in (NUMBER, SYMMETRY):
            raise PlayproofError("numbers and arrows are written on their tiles")
        return rule.clue(self._grid, on, at, colour=colour, number=number)


def parse_text(source: Source) -> Puzzle:
    return _Reader(source).puzzle()


def format_text(puzzle: Puzzle) -> str:
    grid = puzzle.grid
    whole = isinstance(puzzle, Board)
    candidates = puzzle.painted if isinstance(puzzle, Board) else puzzle.candidates
    tiles = [_sign(grid, mask) for mask in candidates]
    clue_lines = []
    for clue in puzzle.clues:
        if clue.rule == NUMBER:
            tiles[clue.at] = f"{tiles[clue.at].strip('.')}{clue.number}"
        elif clue.rule == SYMMETRY:
            tiles[clue.at] += f">{DIRECTIONS[clue.number or 0]}"
        else:
            clue_lines.append(_clue_line(grid, clue))
    for tile in puzzle.given if isinstance(puzzle, Board) else ():
        tiles[tile] += "!"
    width = max(map(len, tiles))
    rows = [" ".join(tiles[t].ljust(width) for t in grid.row(r)) for r in range(grid.height)]
    palette = "classic" if grid.classic else f"colours {grid.colours}"
    lines = [f"sweeper {VERSION}", palette, "board" if whole else "position", *rows, *clue_lines]
    return "".join(line.rstrip() + "\n" for line in lines)


def _sign(grid: Grid, mask: int) -> str:
    initials = ".x" if grid.classic else [name[0] for name in grid.palette]
    if not IS_OPEN[mask]:
        return initials[MEMBERS[mask][0]]
    excluded = "".join(initials[colour] for colour in MEMBERS[grid.anything & ~mask])
    return f"~{excluded}" if excluded else "?"


def _clue_line(grid: Grid, clue: Clue) -> str:
    if grid.classic and clue.rule == TOTAL and clue.colour == MINE:
        return f"mines {clue.number}"
    place = {"tile": "tile {} {}".format(*grid.cell(clue.at)), "board": "board"}
    colour = None if clue.colour is None else grid.palette[clue.colour]
    values = [str(value) for value in (clue.rule.name, colour, clue.number) if value is not None]
    return f"{place.get(clue.on, f'{clue.on} {clue.at}')}: {' '.join(values)}"
