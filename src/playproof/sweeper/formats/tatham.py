"""Game IDs of Mines in Simon Tatham's puzzle collection: `WxH:X,Y,mHEX`."""

import re
from hashlib import sha1

from playproof.base.source import Source
from playproof.sweeper.board import Board
from playproof.sweeper.formats.table import Word, pointing_at
from playproof.sweeper.grid import Grid

_ID = re.compile(
    r"""["']?([0-9]{1,6})x([0-9]{1,6})[a-z0-9]*:(?:([0-9]{1,6})[,;\t]([0-9]{1,6})[,;\t])?"""
    r"""([mu]?)([0-9a-f]*)[\s,;"']*""",
    re.IGNORECASE,
)


def parse_tatham(source: Source, start: int) -> Board:
    found = _ID.match(source.text, start)
    if not found or source.text[found.end(6) :][:1] in ("r", "R"):
        message = "this Mines ID holds a random seed or no layout"
        raise source.error(start, message, hint="make the first click, then copy Game > Specific")
    width, height, x, y, masked, digits = found.groups()
    if found.end() < len(source.text):
        more = "\n" in source.text[found.end(6) : found.end()]
        message = "a file holds one Mines ID" if more else "a Mines layout is hexadecimal digits"
        raise source.error(found.end(), message)
    with pointing_at(source, Word(digits, found.start(6), 0)):
        grid = Grid(int(width), int(height))
        if len(digits) != (wanted := -(-grid.size // 4)):
            message = f"a {grid} layout has {wanted} hexadecimal digits, not {len(digits)}"
            raise source.error(found.start(6), message, length=len(digits))
        data = bytes.fromhex(digits + "0" * (len(digits) % 2))
        if masked.lower() == "m":
            data = _masked(data, grid.size, undo=True)
        mines = [grid.cell(t) for t in range(grid.size) if data[t // 8] << t % 8 & 128]
        click = (int(y), int(x)) if x else None
        return Board.classic(grid.width, grid.height, mines, start=click)


def format_tatham(board: Board) -> str:
    grid = board.grid
    bits = "".join(map(str, board.solution)) + "0" * (-grid.size % 8)
    data = _masked(int(bits, 2).to_bytes(len(bits) // 8), grid.size, undo=False)
    click = f"{board.start[1]},{board.start[0]}," if board.start else ""
    return f"{grid}:{click}m{data.hex()[: -(-grid.size // 4)]}\n"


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
