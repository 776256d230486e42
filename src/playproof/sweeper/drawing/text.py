"""A position in the terminal. Letters and brackets say all that colour does."""

from playproof.sweeper.board import Puzzle
from playproof.sweeper.deductions import visible
from playproof.sweeper.drawing.picture import Note, Picture, Tile
from playproof.sweeper.explain.explanation import Explanation
from playproof.sweeper.grid import MINE, SAFE, Grid

_ANSI_COLOURS = ("97;41", "97;44", "30;103", "30;42")
_ANSI_MINE, _ANSI_COVERED, _ANSI_SETTLED, _ANSI_USED = "1;31", "2", "1;7", "1;4"


def to_text(
    puzzle: Puzzle,
    *,
    step: Explanation | None = None,
    marks: bytes | None = None,
    ansi: bool = False,
) -> str:
    """What a player sees, as lines for a terminal. With `ansi`, they are in colour.

    The clues of a `step` stand in (round) brackets, the earlier conclusions that it uses in
    {curly}, and its result in [square]. `marks` is the player's, as `State.marks` gives them.
    """
    grid, tiles, notes, _ = Picture.of(visible(puzzle), step, marks)
    signs = [_sign(tile, grid) for tile in tiles]
    width = max(len(str(grid.width - 1)), *map(len, signs))
    margin = len(str(grid.height - 1))
    lines = [" " * (margin + 1) + "".join(f" {c:<{width}} " for c in range(grid.width))]
    for row in range(grid.height):
        cells = "".join(_cell(tiles[t], signs[t], width, grid, ansi) for t in grid.row(row))
        lines.append(f"{row:>{margin}} {cells} {_notes(notes.get(('row', row), []))}")
    for (on, at), found in notes.items():
        if on != "row":
            lines.append(f"{'in all' if on == 'board' else f'column {at}'}: {_notes(found)}")
    return "\n".join(line.rstrip() for line in lines)


def _sign(tile: Tile, grid: Grid) -> str:
    if tile.colour is not None:
        if grid.classic:
            return "x" if tile.colour == MINE else tile.label or "."
        return grid.palette[tile.colour][0] + tile.label
    if grid.classic and tile.excluded:
        return tile.label or ("!" if tile.excluded == (SAFE,) else "~x")
    marks = "".join(grid.palette[colour][0] for colour in tile.excluded)
    return f"{tile.label}~{marks}" if marks else tile.label or "?"


def _cell(tile: Tile, sign: str, width: int, grid: Grid, ansi: bool) -> str:
    before, after = _brackets(tile)
    text = f"{before}{sign}{after}".ljust(width + 2)
    styles = [_ANSI_USED] if tile.used or tile.cited else []
    if tile.settled:
        styles.append(_ANSI_SETTLED)
    if tile.colour is None:
        if not (tile.label or tile.settled or tile.excluded):
            styles.append(_ANSI_COVERED)
    elif not grid.classic:
        styles.append(_ANSI_COLOURS[tile.colour])
    elif tile.colour == MINE:
        styles.append(_ANSI_MINE)
    return f"\x1b[{';'.join(styles)}m{text}\x1b[0m" if ansi and styles else text


def _brackets(tile: Tile) -> tuple[str, str]:
    if tile.settled:
        return "[", "]"
    if tile.used:
        return "(", ")"
    return ("{", "}") if tile.cited else (" ", " ")


def _notes(notes: list[Note]) -> str:
    return ", ".join(f"({note.text})" if note.used else note.text for note in notes)
