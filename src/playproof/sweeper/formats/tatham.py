"""Mines in Simon Tatham's puzzle collection: game IDs, `WxH:X,Y,mHEX`, and saved games."""

import re
from dataclasses import replace
from hashlib import sha1
from math import ceil

from playproof.base.errors import InputError
from playproof.base.source import Source
from playproof.sweeper.board import Board
from playproof.sweeper.formats.table import Word, pointing_at, warning
from playproof.sweeper.grid import Grid

_SIZE = re.compile(r"""["']?([0-9]{1,6})(?:x([0-9]{1,6}))?[a-z0-9]*""", re.IGNORECASE)
_LAYOUT = re.compile(
    r"(?:([0-9]{1,6})[,;\t]([0-9]{1,6})[,;\t])?([mu]?)([0-9a-f]*+)(?!r)", re.IGNORECASE
)
_PADDING = re.compile(r"""[\s,;"']*""")
_SAVED_LINE = re.compile(r"^\s*([A-Z]+)\s*:[0-9]+:(.*?)\s*$", re.IGNORECASE | re.MULTILINE)


def parse_tatham(source: Source, start: int) -> Board:
    """A game ID. One number in place of `WxH` is the side of a square."""
    size = _SIZE.match(source.text, start)
    if not size or not source.text.startswith(":", size.end()):
        raise _no_layout(source, start)
    return _board(source, size, size.end() + 1, len(source.text))


def parse_saved_game(source: Source) -> Board:
    """The layout and first click in a file from Game > Save, whose lines are `KEY:LENGTH:VALUE`."""
    lines = list(_SAVED_LINE.finditer(source.text))
    fields = {line[1].upper(): line for line in lines}
    if missing := [key for key in ("GAME", "CPARAMS", "DESC") if key not in fields]:
        raise source.error(0, f"this saved game has no `{missing[0]}` line")
    game, parameters, description = fields["GAME"], fields["CPARAMS"], fields["DESC"]
    if game[2].lower() != "mines":
        raise source.error(game.start(2), "this is a saved game of another puzzle, not of Mines")
    size = _SIZE.match(source.text, parameters.start(2))
    if not size:
        raise source.error(parameters.start(2), "expected a size, such as 9x9n10")
    board = _board(source, size, *description.span(2))
    moves = [line for line in lines if line[1].upper() == "MOVE"]
    if len(moves) < 2:
        return board
    message = "only the layout and the first click are read, not the later moves"
    hint = "for the position that they reach, save what Game > Copy gives"
    later = Word(moves[1][1], moves[1].start(1), 0)
    return replace(board, warnings=(warning(source, later, message, hint=hint),))


def _no_layout(source: Source, offset: int) -> InputError:
    message = "this Mines ID holds a random seed or no layout"
    return source.error(offset, message, hint="make the first click, then copy Game > Specific")


def _board(source: Source, size: re.Match[str], start: int, end: int) -> Board:
    """The board whose first click and layout fill the text from `start` to `end`."""
    found = _LAYOUT.match(source.text, start, end)
    if not found:
        raise _no_layout(source, size.start())
    x, y, masked, digits = found.groups()
    rest = source.text[found.end() : end]
    if not _PADDING.fullmatch(rest):
        more = "\n" in rest.rstrip()
        message = "a file holds one Mines ID" if more else "a Mines layout is hexadecimal digits"
        raise source.error(end - len(rest.lstrip()), message)
    with pointing_at(source, Word(digits, found.start(4), 0)):
        grid = Grid(int(size[1]), int(size[2] or size[1]))
        if len(digits) != (wanted := ceil(grid.size / 4)):
            message = f"a {grid} layout has {wanted} hexadecimal digits, not {len(digits)}"
            raise source.error(found.start(4), message, length=len(digits))
        data = bytes.fromhex(digits + "0" * (len(digits) % 2))
        if masked.lower() == "m":
            data = _masked(data, grid.size, undo=True)
        mines = [grid.cell(t) for t in range(grid.size) if data[t // 8] & (128 >> t % 8)]
        click = (int(y), int(x)) if x else None
        return Board.classic(grid.width, grid.height, mines, start=click)


def format_tatham(board: Board) -> str:
    grid = board.grid
    bits = "".join(map(str, board.solution)) + "0" * (-grid.size % 8)
    data = _masked(int(bits, 2).to_bytes(len(bits) // 8), grid.size, undo=False)
    click = f"{board.start[1]},{board.start[0]}," if board.start else ""
    return f"{grid}:{click}m{data.hex()[: ceil(grid.size / 4)]}\n"


def _masked(data: bytes, bits: int, *, undo: bool) -> bytes:
    """Two Feistel rounds that keep a player from reading the layout off the ID."""
    halves = [bytearray(data[: len(data) // 2]), bytearray(data[len(data) // 2 :])]
    for side in (1, 0) if undo else (0, 1):
        half, key = halves[side], halves[1 - side]
        blocks = (sha1(key + b"%d" % n, usedforsecurity=False) for n in range(len(half) // 20 + 1))
        stream = b"".join(block.digest() for block in blocks)
        half[:] = (a ^ b for a, b in zip(half, stream, strict=False))
        halves[1][-1] &= 0xFF << -bits % 8
    return bytes(halves[0] + halves[1])
