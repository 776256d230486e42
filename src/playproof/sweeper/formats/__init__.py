"""Reading and writing puzzles. A file's format is told from its contents."""

import os
import re

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath, decode, read_bytes
from playproof.base.source import Source
from playproof.base.words import listed
from playproof.sweeper.board import Board, Position, Puzzle
from playproof.sweeper.formats import exchange
from playproof.sweeper.formats.code import format_code, parse_code
from playproof.sweeper.formats.plain import format_plain, parse_plain
from playproof.sweeper.formats.table import fault, lines_of, pointing_at
from playproof.sweeper.formats.tatham import format_tatham, parse_saved_game, parse_tatham
from playproof.sweeper.formats.text import format_text, parse_text

FORMATS = ("text", "plain", "tatham", "mine", "mbf", "code")

_CODE = re.compile("sw[0-9]+-", re.IGNORECASE)
_TATHAM = re.compile("[0-9]+[xn][0-9]+[a-z0-9]*[:#]|[0-9]+:[0-9]", re.IGNORECASE)
_RAWVF = re.compile(r"""^[ \t"]*board[ \t]*:[ \t,;"]*$""", re.IGNORECASE | re.MULTILINE)


def is_inline(text: str) -> bool:
    """Whether a word is itself a board: a share code or a Mines ID."""
    return bool(_CODE.match(text) or _TATHAM.match(text))


def parse(text: str | bytes, *, name: str = "<text>") -> Puzzle:
    """The position or board in a text, or in a file's bytes. The format is told from them.

    Messages call the text `name`. The result's `warnings` say what had to be assumed.
    Raises PlayproofError if it cannot be read.
    """
    if isinstance(text, bytes):
        if name.lower().endswith((".mbf", ".abf")) or _is_mbf(text):
            return exchange.parse_mbf(text, name)
        text = decode(text, name)
    source = Source(text, name)
    line = next(lines_of(source), None)
    first = line[0].text if line else ""
    if first.rstrip(":") == "sweeper":
        return parse_text(source)
    if line and _CODE.match(first):
        words = [word for row in lines_of(source) for word in row]
        if second := next((word for word in words[1:] if _CODE.match(word.text)), None):
            hint = "give a code itself in place of the file, or all of them with $(cat FILE)"
            raise fault(source, second, "a file holds one share code", hint=hint)
        with pointing_at(source, line[0]):
            return parse_code("".join(word.text for word in words))
    if line and _TATHAM.match(first):
        return parse_tatham(source, line[0].offset)
    if first.startswith("savefile:"):
        return parse_saved_game(source)
    if exchange.is_mine_file(source):
        return exchange.parse_mine(source)
    return exchange.parse_rawvf(source) if _RAWVF.search(source.text) else parse_plain(source)


def parse_all(text: str | bytes, *, name: str) -> list[Puzzle]:
    """As `parse`, but the text may also be a list of share codes."""
    if isinstance(text, str) or _is_mbf(text):
        return [parse(text, name=name)]
    source = Source(decode(text, name), name)
    words, boards = [word for line in lines_of(source) for word in line], list[Puzzle]()
    if not (words and all(_CODE.match(word.text) for word in words)):
        return [parse(text, name=name)]
    for word in words:
        with pointing_at(source, word):
            boards.append(parse_code(word.text))
    return boards


def _is_mbf(data: bytes) -> bool:
    """Text can have the right length by chance, but then not every mine is on the board."""
    return (
        exchange.fits_mbf(data)
        and min(data[:2]) > 0
        and int.from_bytes(data[2:4]) <= data[0] * data[1]
        and max(data[4::2], default=0) < data[0]
        and max(data[5::2], default=0) < data[1]
    )


def read(path: StrPath) -> Puzzle:
    """The position or board in a file of any known format."""
    return parse(read_bytes(path), name=os.fspath(path))


def dumps(puzzle: Puzzle, *, to: str = "text") -> bytes:
    """A puzzle as the contents of a file. Raises PlayproofError if the format cannot hold it.

    `to` is text, plain, tatham, mine, mbf or code. `plain` shows a board with every tile painted,
    and `mine` shows its opening position.
    """
    if to not in FORMATS:
        raise PlayproofError(f"there is no format `{to}`; use {listed(FORMATS, 'or')}")
    if to == "text":
        return format_text(puzzle).encode()
    if to in ("plain", "mine"):
        if isinstance(puzzle, Board):
            puzzle = puzzle.position(candidates=puzzle.painted if to == "plain" else None)
        return (format_plain if to == "plain" else exchange.format_mine)(puzzle).encode()
    board = Board.from_layout(puzzle) if isinstance(puzzle, Position) else puzzle
    if to == "code":
        return f"{format_code(board)}\n".encode()
    if board != Board.classic(board.grid.width, board.grid.height, board.mines, start=board.start):
        raise PlayproofError(
            f"the {to} format holds only classic boards with every number and one start; use text"
        )
    return format_tatham(board).encode() if to == "tatham" else exchange.format_mbf(board)
