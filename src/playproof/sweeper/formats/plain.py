"""The plain classic format: a digit, `x` for a mine, `.` for safe, `?` or a letter for unknown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from playproof.base.clock import check_time
from playproof.base.errors import Diagnostic, PlayproofError
from playproof.base.source import Source
from playproof.sweeper.board import Position, mine_total
from playproof.sweeper.clue import Clue
from playproof.sweeper.formats.table import (
    Word,
    characters,
    fault,
    grid_of,
    lines_of,
    pointing_at,
    remarks_of,
    warning,
    whole_number,
)
from playproof.sweeper.grid import MINE, SAFE, Grid
from playproof.sweeper.rules.counts import NUMBER, TOTAL

_UNKNOWN = 1 << SAFE | 1 << MINE
_SIGNS = {"x": 1 << MINE, "*": 1 << MINE, ".": 1 << SAFE, "?": _UNKNOWN, "□": _UNKNOWN}
_COPIED = {"-": "0", "!": "?"}  # a lost game shows `!` on mines and on wrong flags alike
_MISTAKEN = {"f": "flag", "m": "mine", "b": "bomb"}
_TOTAL = re.compile("(?:total )?mines ?[:= ] ?([0-9]{1,9})|([0-9]{1,9}) mines?")
_HINT = "a tile is a digit, x for a mine, . for safe, or ? or a letter for unknown"


def parse_plain(source: Source) -> Position:
    lines = list(lines_of(source, row_ends="/"))
    totals = [(line[0], found) for line in lines if (found := _total_in(line)) is not None]
    rows = [line for line in lines if _total_in(line) is None]
    if all(len(row) == 1 for row in rows):
        rows = characters(source, rows)
    if _copied_from_mines(rows):
        rows = [[w._replace(text=_COPIED.get(w.text, w.text)) for w in row] for row in rows]
    _check_signs(source, rows)
    grid = grid_of(source, rows)
    for remark in remarks_of(source):
        if len(remark) == grid.width > 1 and all(len(word.text) == 1 for word in remark):
            message = "this line could be a comment, or a row that starts with a covered tile"
            raise fault(source, remark[0], message, hint=f"{_HINT}; a comment needs a word")
    words = [word for row in rows for word in row]
    candidates = bytes(_UNKNOWN if _is_letter(w) else _SIGNS.get(w.text, 1 << SAFE) for w in words)
    clues = numbers_in(source, grid, words)
    if len(totals) > 1:
        raise fault(source, totals[1][0], "the mine total is given twice")
    for word, mines in totals:
        with pointing_at(source, word):
            clues.append(mine_total(grid, mines))
    warnings = tuple(_doubtful_letters(source, words))
    return Position(grid, candidates, tuple(clues), letters=_letters(words), warnings=warnings)


def _total_in(line: Sequence[Word]) -> int | None:
    """The number in a line such as `mines 10`, `Mines: 10` or `10 mines`."""
    found = _TOTAL.fullmatch(" ".join(word.text for word in line[:5]))
    return int(found[1] or found[2]) if found else None


def _copied_from_mines(rows: Sequence[Sequence[Word]]) -> bool:
    """Whether `-` is a 0, as in the Copy of Tatham's Mines. Other people mean a covered tile.

    A 0 opens all around it, so it touches no covered tile and no flag.
    """
    signs = {word.text for row in rows for word in row}
    if "-" not in signs or signs.isdisjoint("?*") or not signs <= set("-12345678?*!"):
        return False
    for r, row in enumerate(rows):
        check_time()
        for c in (c for c, word in enumerate(row) if word.text == "-"):
            near = (
                w for other in rows[max(r - 1, 0) : r + 2] for w in other[max(c - 1, 0) : c + 2]
            )
            if any(word.text in "?*!" for word in near):
                return False
    return True


def _check_signs(source: Source, rows: Sequence[Sequence[Word]]) -> None:
    for number, row in enumerate(rows):
        check_time()
        for column, word in enumerate(row):
            if not (word.text in _SIGNS or _is_letter(word) or word.text[0].isdigit()):
                message = f"`{word.text[:20]}` at row {number}, column {column} is not a tile"
                raise fault(source, word, message, hint=_HINT)


def _doubtful_letters(source: Source, words: Sequence[Word]) -> Iterator[Diagnostic]:
    """A letter that may be meant as a mine. Among letters that each name one tile, it is not."""
    uses = Counter(word.text for word in words if _is_letter(word))
    if "a" in uses and max(uses.values()) == 1:
        return
    for letter, meaning in _MISTAKEN.items():
        if letter in uses:
            word = next(word for word in words if word.text == letter)
            message = f"`{letter.upper()}` is read as an unknown tile, not as a {meaning}"
            yield warning(source, word, message, hint="write x for a flag or a known mine")


def numbers_in(source: Source, grid: Grid, words: Sequence[Word]) -> list[Clue]:
    """A clue for each tile that is written as a number."""
    clues = []
    for tile, word in enumerate(words):
        if word.text[0].isdigit():
            number = whole_number(source, word, f"the clue at {grid.name(tile)}")
            with pointing_at(source, word):
                clues.append(NUMBER.clue(grid, "tile", tile, colour=MINE, number=number))
    return clues


def _is_letter(word: Word) -> bool:
    return len(word.text) == 1 and word.text.isalpha() and word.text != "x"


def _letters(words: Sequence[Word]) -> dict[int, str]:
    """The letters that name just one tile."""
    uses = Counter(word.text for word in words)
    return {t: w.text.upper() for t, w in enumerate(words) if _is_letter(w) and uses[w.text] == 1}


def classic_tiles(position: Position, name: str) -> list[list[str]]:
    """Rows of the plain format's signs, for a position that the named format can hold."""
    grid = position.grid
    if not grid.classic or any(clue.rule not in (NUMBER, TOTAL) for clue in position.clues):
        raise PlayproofError(f"the {name} format holds no colours or extra rules; use text")
    signs = [" .x?"[mask] for mask in position.candidates]
    for clue in position.clues:
        if clue.rule == NUMBER:
            signs[clue.at] = str(clue.number)
    return [[signs[tile] for tile in grid.row(row)] for row in range(grid.height)]


def format_plain(position: Position) -> str:
    return "".join(" ".join(row) + "\n" for row in classic_tiles(position, "plain"))
