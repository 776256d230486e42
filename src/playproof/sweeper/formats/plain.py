"""The plain classic format: a digit, `x` for a mine, `.` for safe, `?` or a letter for unknown."""

from collections import Counter
from collections.abc import Sequence

from playproof.base.errors import PlayproofError
from playproof.base.source import Source
from playproof.sweeper.board import Position
from playproof.sweeper.clue import Clue
from playproof.sweeper.formats.table import (
    Word,
    characters,
    fault,
    grid_of,
    lines_of,
    pointing_at,
    remarks_of,
    whole_number,
)
from playproof.sweeper.grid import MINE, SAFE, Grid
from playproof.sweeper.rules.counts import NUMBER, TOTAL

_UNKNOWN = 1 << SAFE | 1 << MINE
_SIGNS = {"x": 1 << MINE, "*": 1 << MINE, ".": 1 << SAFE, "?": _UNKNOWN, "□": _UNKNOWN}
_HINT = "a tile is a digit, x for a mine, . for safe, or ? or a letter for unknown"


def parse_plain(source: Source) -> Position:
    rows = list(lines_of(source, row_ends="/"))
    if all(len(row) == 1 for row in rows) and any(not row[0].text.isalnum() for row in rows):
        rows = characters(source, rows)
    for number, row in enumerate(rows):
        for column, word in enumerate(row):
            if not (word.text in _SIGNS or _is_letter(word) or word.text[0].isdigit()):
                message = f"`{word.text[:20]}` at row {number}, column {column} is not a tile"
                raise fault(source, word, message, hint=_HINT)
    grid = grid_of(source, rows)
    for remark in remarks_of(source):
        if len(remark) == grid.width > 1 and all(len(word.text) == 1 for word in remark):
            message = "this line could be a comment, or a row that starts with a covered tile"
            raise fault(source, remark[0], message, hint=f"{_HINT}; a comment needs a word")
    words = [word for row in rows for word in row]
    candidates = bytes(_UNKNOWN if _is_letter(w) else _SIGNS.get(w.text, 1 << SAFE) for w in words)
    clues = numbers_in(source, grid, words)
    return Position(grid, candidates, tuple(clues), letters=_letters(words))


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
