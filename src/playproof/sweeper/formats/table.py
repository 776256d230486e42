"""Text as rows of words, whether spaces, tabs, commas or semicolons part them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from playproof.base.clock import check_time
from playproof.base.errors import Diagnostic, InputError, PlayproofError
from playproof.base.source import Source
from playproof.base.words import counted
from playproof.sweeper.grid import MAX_TILES, Grid

_MAX_CHARACTERS = 16 * MAX_TILES
_MAX_WORDS = MAX_TILES + 100_000  # the others are headers, clues and comments
_INVISIBLE = "\u200b\ufeff\x1a"
_WORD = re.compile(rf"""[^\s,;"'“”‘’{_INVISIBLE}]+""")
_IGNORED = re.compile(r"""\s*["']?(#([\s,;"']|$|[^\W\d])|sep=.["']?\s*$)""", re.IGNORECASE)


class Word(NamedTuple):
    text: str  # in small letters
    offset: int
    field: int  # how many commas or semicolons come before it in its line


def fault(source: Source, word: Word, message: str, *, hint: str = "") -> InputError:
    return source.error(word.offset, message, length=len(word.text), hint=hint)


def warning(source: Source, word: Word, message: str, *, hint: str = "") -> Diagnostic:
    length = len(word.text)
    return source.diagnostic(word.offset, message, length=length, hint=hint, severity="warning")


@contextmanager
def pointing_at(source: Source, word: Word) -> Iterator[None]:
    """Give a place to any error that has none."""
    check_time()  # every reader passes here for each tile
    try:
        yield
    except InputError:
        raise
    except PlayproofError as error:
        raise fault(source, word, str(error)) from None


def _too_many_tiles(source: Source) -> PlayproofError:
    return PlayproofError(f"{source.name} holds more than the limit of {MAX_TILES:,} tiles")


def lines_of(source: Source, *, row_ends: str = "\n") -> Iterator[list[Word]]:
    """The words of each line that has any. A line that starts with `#` is a comment."""
    if len(source.text) > _MAX_CHARACTERS:
        raise PlayproofError(f"{source.name} has more than {_MAX_CHARACTERS:,} characters")
    if next(islice(_WORD.finditer(source.text), _MAX_WORDS, None), None):
        raise _too_many_tiles(source)
    for line in re.finditer("[^\n]+", source.text):
        if not _IGNORED.match(line[0]):
            for row in re.compile(f"[^{row_ends}]+").finditer(source.text, *line.span()):
                check_time()
                if words := _words(source.text, *row.span()):
                    yield words


def remarks_of(source: Source) -> Iterator[list[Word]]:
    """The words of each line that `lines_of` passes over."""
    lines = (line for line in re.finditer("[^\n]+", source.text) if _IGNORED.match(line[0]))
    return (_words(source.text, *line.span()) for line in lines)


def _words(text: str, start: int, end: int) -> list[Word]:
    words, field = [], 0
    for match in _WORD.finditer(text, start, end):
        field += text.count(",", start, match.start()) + text.count(";", start, match.start())
        start = match.end()
        words.append(Word(normalize("NFKC", match[0]).lower(), match.start(), field))
    return words


def characters(source: Source, lines: Sequence[Sequence[Word]]) -> list[list[Word]]:
    """Lines in which each character is a tile."""
    if sum(len(word.text) for line in lines for word in line) > MAX_TILES:
        raise _too_many_tiles(source)
    return [_characters(line) for line in lines]


def _characters(line: Sequence[Word]) -> list[Word]:
    check_time()
    return [Word(c, word.offset + i, word.field) for word in line for i, c in enumerate(word.text)]


def whole_number(source: Source, word: Word, what: str) -> int:
    found = re.fullmatch(r"\+?([0-9]{1,9})(\.0*)?", word.text)
    if not found:
        raise fault(source, word, f"{what} must be a whole number, not `{word.text[:20]}`")
    return int(found[1])


def grid_of(source: Source, rows: Sequence[Sequence[Word]], colours: int | None = None) -> Grid:
    """The grid that rows of tiles fill. They must be equally long, and leave no cell empty."""
    if not rows:
        raise source.error(len(source.text), "there is no row of tiles", hint="a row is like 2 ? x")
    margin = min(row[0].field for row in rows)
    for number, row in enumerate(rows):
        _check_filled(source, row, number, margin)
        if len(row) != len(rows[0]):
            place = row[min(len(rows[0]), len(row) - 1)]
            message = f"row {number} has {counted(len(row), 'tile')}, but row 0 has {len(rows[0])}"
            raise fault(source, place, message, hint="every row needs one entry for each column")
    with pointing_at(source, rows[0][0]):
        return Grid(len(rows[0]), len(rows), colours)


def _check_filled(source: Source, row: Sequence[Word], number: int, margin: int) -> None:
    field = margin - 1
    for column, word in enumerate(row):
        if word.field > field + 1:
            message = f"row {number}, column {column} is empty, which could mean unknown or safe"
            raise fault(source, word, message, hint="write ? for an unknown tile")
        field = word.field
