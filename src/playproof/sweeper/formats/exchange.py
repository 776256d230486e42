"""Files of other minesweeper programs: `.mine` positions, MBF layouts and RAWVF replays."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from playproof.base.errors import PlayproofError
from playproof.base.source import Source
from playproof.base.words import counted
from playproof.sweeper.board import Board, Position, mine_total
from playproof.sweeper.formats.plain import classic_tiles, numbers_in
from playproof.sweeper.formats.table import (
    Word,
    characters,
    fault,
    grid_of,
    lines_of,
    pointing_at,
    warning,
    whole_number,
)
from playproof.sweeper.grid import MINE, SAFE, Cell, Grid

_MINE_HEADER = re.compile("([0-9]{1,6})x([0-9]{1,6})x([0-9]{1,9})")

_MINE_SIGNS = {"f": 1 << MINE, "m": 1 << MINE, "h": 3, "?": 3} | dict.fromkeys(
    "0123456789", 1 << SAFE
)
_GAP = r"""[ \t,;"]"""
_PAIR = rf"([0-9]{{1,6}}){_GAP}++([0-9]{{1,6}})"
_RELEASE = re.compile(
    rf"^{_GAP}*+-?[0-9]++(?:[.,][0-9]++)?{_GAP}++lr{_GAP}++(?:{_PAIR}{_GAP}*+)?(?:\({_PAIR}\))?",
    re.IGNORECASE | re.MULTILINE,
)


def _tiles(
    source: Source, header: Word, rows: Sequence[list[Word]], size: Cell, signs: str
) -> tuple[Grid, list[Word]]:
    """The tiles of rows that must have the stated width and height, and only these signs."""
    grid = grid_of(source, rows)
    if (grid.width, grid.height) != size:
        raise fault(source, header, f"the header says {size[0]}x{size[1]}, but the rows are {grid}")
    words = [word for row in rows for word in row]
    for tile, word in enumerate(words):
        if word.text not in signs:
            row, column = grid.cell(tile)
            message = f"`{word.text}` at row {row}, column {column} is not one of {signs.upper()}"
            raise fault(source, word, message)
    return grid, words


def is_mine_file(source: Source) -> bool:
    """A row of a compact plain grid, such as `1x2x1`, can look like the header `WxHxM`."""
    lines = lines_of(source)
    first = next(lines, None)
    header = _MINE_HEADER.fullmatch(first[0].text) if first else None
    if not header:
        return False
    rows = ["".join(word.text for word in line) for line in lines]
    if len(rows) == int(header[2]) and all(len(row) == int(header[1]) for row in rows):
        return True
    return not all(len(row) == len(header[0]) and "h" not in row for row in rows)


def parse_mine(source: Source) -> Position:
    """Flags are trusted, as JSMinesweeper's analyser trusts them. Other letters are covered."""
    [header, *_], *lines = lines_of(source)
    width, height, mines = map(int, header.text.split("x"))
    rows = characters(source, lines)
    others = {word.text: word for row in rows for word in row if _is_other_sign(word)}
    grid, words = _tiles(source, header, rows, (width, height), "".join([*_MINE_SIGNS, *others]))
    with pointing_at(source, header):
        total = mine_total(grid, mines)
    candidates = bytes(_MINE_SIGNS.get(word.text, grid.anything) for word in words)
    warnings = tuple(
        warning(source, word, f"`{sign.upper()}` is read as a covered tile", hint="F is a flag")
        for sign, word in others.items()
    )
    return Position(grid, candidates, (*numbers_in(source, grid, words), total), warnings=warnings)


def _is_other_sign(word: Word) -> bool:
    return word.text.isalpha() and word.text not in _MINE_SIGNS


def format_mine(position: Position) -> str:
    rows = ["".join(row) for row in classic_tiles(position, "mine")]
    if position.mines is None:
        raise PlayproofError("the mine format needs a mine total; give --mines")
    if any("." in row for row in rows):
        raise PlayproofError("the mine format has no sign for a safe tile without a number")
    body = "\n".join(rows).replace("x", "F").replace("?", "H")
    return f"{position.grid}x{position.mines}\n{body}\n"


def fits_mbf(data: bytes) -> bool:
    """Whether the length is the one that an MBF header announces."""
    return len(data) >= 4 and len(data) == 4 + 2 * int.from_bytes(data[2:4])


def parse_mbf(data: bytes, name: str) -> Board:
    if not fits_mbf(data):
        raise PlayproofError(
            f"{name}: MBF has 4 bytes and then 2 for each of its "
            f"{counted(int.from_bytes(data[2:4]), 'mine')}, but this file has {len(data)}"
        )
    mines: set[Cell] = set()
    try:
        for cell in zip(data[5::2], data[4::2], strict=True):
            if cell in mines:
                raise PlayproofError("the mine at row {}, column {} is listed twice".format(*cell))
            mines.add(cell)
        return Board.classic(data[0], data[1], mines)
    except PlayproofError as error:
        raise PlayproofError(f"{name}: {error}") from None


def format_mbf(board: Board) -> bytes:
    grid, mines = board.grid, board.mines
    if max(grid.width, grid.height) > 255:
        raise PlayproofError(f"MBF holds boards up to 255x255, not {grid}")
    places = bytes(value for row, column in mines for value in (column, row))
    return bytes([grid.width, grid.height]) + len(mines).to_bytes(2) + places


def parse_rawvf(source: Source) -> Board:
    """The layout of a replay. Its start is the first safe tile that was clicked."""
    lines = lines_of(source)
    values = _rawvf_header(lines)
    if missing := [key for key in ("width", "height") if key not in values]:
        raise source.error(0, f"this replay has no `{missing[0].title()}:` line")
    numbers = {key: whole_number(source, word, key) for key, word in values.items()}
    rows = characters(source, list(islice(lines, numbers["height"])))
    size = numbers["width"], numbers["height"]
    grid, words = _tiles(source, values["width"], rows, size, "*0")
    mines = {grid.cell(tile) for tile, word in enumerate(words) if word.text == "*"}
    if numbers.get("mines", len(mines)) != len(mines):
        message = f"the header says {numbers['mines']} mines, but the board has {len(mines)}"
        raise fault(source, values["mines"], message)
    clicks = _clicks(source.text, words[-1].offset, numbers.get("squaresize") or 16)
    inside = ((r, c) for r, c in clicks if 0 <= r < grid.height and 0 <= c < grid.width)
    start = next((cell for cell in inside if cell not in mines), None)
    return Board.classic(*size, mines, start=start)


def _rawvf_header(lines: Iterator[list[Word]]) -> dict[str, Word]:
    values = {}
    for line in lines:
        key, _, joined = line[0].text.partition(":")
        if key == "board":
            break
        if key in ("width", "height", "mines", "squaresize"):
            values[key] = line[0]._replace(text=joined) if joined else line[-1]
    return values


def _clicks(text: str, offset: int, pixels: int) -> Iterator[Cell]:
    for event in _RELEASE.finditer(text, offset):
        column, row, x, y = event.groups()
        if column:
            yield int(row) - 1, int(column) - 1
        elif x:
            yield int(y) // pixels, int(x) // pixels
