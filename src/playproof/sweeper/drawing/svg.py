"""A position as SVG. Each colour has a shape too, for grey print."""

import textwrap
from collections.abc import Iterable, Iterator
from html import escape

from playproof.base.clock import check_time
from playproof.base.excerpts import printable
from playproof.sweeper.board import Puzzle
from playproof.sweeper.deductions import visible
from playproof.sweeper.drawing.picture import Note, Picture, Tile
from playproof.sweeper.explain.explanation import Explanation
from playproof.sweeper.grid import MINE, SAFE, Grid

_TILE, _EDGE, _LINE = 36, 24, 18  # a tile, the margin for coordinates, a line of text
_CHARACTER = 7  # roughly, at the size of notes
_FILLS = ("#f2a09b", "#9cc3f0", "#f8e08a", "#9fd8a8")
_INKS = ("#8f1d14", "#143f7a", "#6b5200", "#14562a")
_SHAPES = (
    "M0-4A4 4 0 1 0 0 4A4 4 0 1 0 0-4",
    "M-3.5-3.5h7v7h-7z",
    "M0-4 4.5 4h-9z",
    "M0-5 4 0 0 5-4 0z",
)
_GREY, _WHITE, _INK, _FAINT = "#cfd6de", "#ffffff", "#1d2630", "#66717d"
_USED, _SETTLED = "#7a2fc2", "#c2410c"


def _text(x: float, y: float, text: str, size: int = 12, fill: str = _INK, more: str = "") -> str:
    look = f'font-size="{size}" fill="{fill}" {more}'.strip()
    return f'<text x="{x:g}" y="{y:g}" {look}>{escape(printable(text))}</text>'


def _centred(x: float, y: float, text: str, size: int, fill: str = _INK) -> str:
    return _text(x, y + size * 0.36, text, size, fill, 'text-anchor="middle"')


def _shape(x: float, y: float, colour: int) -> str:
    return (
        f'<path transform="translate({x:g} {y:g})" d="{_SHAPES[colour]}" fill="{_INKS[colour]}"/>'
    )


def _box(x: float, y: float, side: float, look: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{side}" height="{side}" rx="3" {look}/>'


def _frame(tile: Tile) -> str | None:
    if tile.settled:
        return f'stroke="{_SETTLED}" stroke-width="3" stroke-dasharray="5 2"'
    if tile.used:
        return f'stroke="{_USED}" stroke-width="3"'
    return f'stroke="{_USED}" stroke-width="2" stroke-dasharray="2 2"' if tile.cited else None


def _tile(tile: Tile, x: int, y: int, grid: Grid, for_pencil: bool) -> Iterator[str]:
    middle = x + _TILE / 2, y + _TILE / 2
    covered, opened = (_WHITE, _GREY) if for_pencil else (_GREY, _WHITE)
    fills = (opened, opened) if grid.classic else _FILLS
    fill = covered if tile.colour is None else fills[tile.colour]
    yield _box(x + 0.5, y + 0.5, _TILE - 1, f'fill="{fill}" stroke="#9aa5b1"')
    if grid.classic and tile.colour == MINE:
        yield f'<circle cx="{middle[0]:g}" cy="{middle[1]:g}" r="9" fill="{_INK}"/>'
    elif grid.classic and tile.excluded == (SAFE,):
        yield f'<path d="M{x + 13} {y + 28}v-20l13 6-11 6v8z" fill="{_INKS[0]}"/>'
    elif not grid.classic and tile.colour is not None:
        yield _shape(x + 7, y + 7, tile.colour)
    for colour in () if grid.classic else tile.excluded:
        left, top = x + 8 + 20 * (colour % 2), y + 28 - 20 * (colour // 2)  # a corner each
        yield _shape(left, top, colour)
        yield f'<path d="M{left - 5} {top + 5}l10-10" stroke="{_INK}"/>'
    if tile.label:
        yield _centred(*middle, tile.label, 18)
    if frame := _frame(tile):
        yield _box(x + 2, y + 2, _TILE - 4, f'fill="none" {frame}')


def _note(x: float, y: float, notes: list[Note], *, turned: bool = False) -> str:
    used = any(note.used for note in notes)
    more = ['font-weight="bold"'] if used else []
    if turned:
        more.append(f'transform="rotate(90 {x:g} {y:g})"')
    return _text(x, y, _joined(notes), 12, _USED if used else _INK, " ".join(more))


def _joined(notes: list[Note]) -> str:
    return ", ".join(note.text for note in notes)


def to_svg(puzzle: Puzzle, *, step: Explanation | None = None, marks: bytes | None = None) -> str:
    """What a player sees, as an SVG picture.

    The clues of a `step` get a solid frame, the earlier conclusions that it uses a dotted one, and
    its result a dashed one. `marks` is the player's, as `State.marks` gives them.
    """
    return picture_svg(Picture.of(visible(puzzle), step, marks), for_pencil=False)


def picture_svg(picture: Picture, *, for_pencil: bool) -> str:
    """`for_pencil` leaves the covered tiles white, to be written on."""
    grid, tiles, notes, caption = picture
    right, bottom = _EDGE + grid.width * _TILE, _EDGE + grid.height * _TILE
    parts = []
    for column in range(grid.width):
        label = str(column + grid.origin)
        parts.append(_centred(_EDGE + (column + 0.5) * _TILE, 14, label, 11, _FAINT))
    for row in range(grid.height):
        check_time()
        parts.append(_centred(12, _EDGE + (row + 0.5) * _TILE, str(row + grid.origin), 11, _FAINT))
        for column, tile in enumerate(grid.row(row)):
            x, y = _EDGE + column * _TILE, _EDGE + row * _TILE
            parts += _tile(tiles[tile], x, y, grid, for_pencil)
    room = {"row": 0, "column": 0, "board": 0}
    for (on, at), found in notes.items():
        room[on] = max(room[on], _CHARACTER * len(_joined(found)) + 6)
        middle = _EDGE + (at + 0.5) * _TILE
        if on == "row":
            parts.append(_note(right + 6, middle + 4, found))
        elif on == "column":
            parts.append(_note(middle - 4, bottom + 6, found, turned=True))
    width = max(right + room["row"] + 8, 320 if caption else _EDGE + room["board"] + 50)
    height = bottom + room["column"]
    if total := notes.get(("board", 0)):
        height += _LINE
        parts.append(
            _note(_EDGE, height, [note._replace(text=f"{note.text} in all") for note in total])
        )
    for line in textwrap.wrap(caption, (width - _EDGE) // _CHARACTER):
        height += _LINE
        parts.append(_text(_EDGE, height, line))
    return _svg(width, height + 10, f"{grid} sweeper board", parts)


def tile_svg(tile: Tile, grid: Grid) -> str:
    """One tile as it is printed, for a legend."""
    return _svg(_TILE, _TILE, "a tile", _tile(tile, 0, 0, grid, True))


def _svg(width: int, height: int, title: str, parts: Iterable[str]) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif" role="img">',
            f"<title>{title}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
