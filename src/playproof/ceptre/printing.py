"""Facts, steps and boards as text for the terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby
from string import ascii_lowercase
from unicodedata import category, east_asian_width

from playproof.base.excerpts import printable
from playproof.base.stored import Json

_WIDTH = 100
_BLANK, _FILLED = "·", "░"


def show_state(facts: Iterable[str], *, new: Iterable[str] = (), most: int | None = None) -> str:
    """One paragraph for each predicate. Copies are counted, and new facts are starred."""
    counts, starred = Counter(facts), set(new)
    lines: list[str] = []
    bare = [fact for fact in counts if " " not in fact]
    others = groupby(sorted((f for f in counts if " " in f), key=predicate_of), predicate_of)
    for group in filter(None, [bare, *(list(members) for _, members in others)]):
        if most is not None and len(group) > most:
            group.sort(key=lambda fact: fact not in starred)
        shown = [times(f"*{f}" if f in starred else f, counts[f]) for f in group[:most]]
        if len(shown) < len(group):
            shown.append(f"and {len(group) - len(shown)} more")
        # No-break spaces keep each fact on one line.
        text = ", ".join(fact.replace(" ", "\u00a0") for fact in shown)
        wrapped = textwrap.wrap(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
        lines.append("  " + "\n    ".join(wrapped).replace("\u00a0", " "))
    return "\n".join(lines) or "  (no facts)"


def predicate_of(fact: str) -> str:
    return fact.lstrip("!").partition(" ")[0]


def times(text: str, count: int, gap: str = " ") -> str:
    return f"{text}{gap}×{count}" if count > 1 else text


def column_name(column: int) -> str:
    """As in a spreadsheet: a to z, then aa, ab and so on."""
    rounds, letter = divmod(column, 26)
    return (ascii_lowercase[rounds - 1] if rounds else "") + ascii_lowercase[letter]


def show_board(board: Mapping[str, Json], *, coloured: bool = False) -> str:
    """A board that `boards.draw` gave, with letters for its columns and numbers for its rows."""
    cells = {(cell["row"], cell["column"]): cell for cell in board["cells"]}
    names = [column_name(column) for column in range(board["width"])]
    width = max(map(_columns, [*names, *(_glyph(cell, coloured) for cell in cells.values())]))
    lines = ["     " + "".join(_padded(name, width) for name in names)]
    for row in range(board["height"]):
        line = f"{row + 1:>4} "
        for column in range(board["width"]):
            cell = cells.get((row, column))
            text = _padded(_glyph(cell, coloured) if cell else _BLANK, width)
            line += _painted(text, cell) if cell and coloured else text
        lines.append(line)
    return "\n".join(line.rstrip() for line in lines)


def _glyph(cell: Mapping[str, Json], coloured: bool) -> str:
    glyph = printable(cell["glyph"]).replace("\n", " ").replace("\t", " ")
    if glyph or not cell["fill"]:
        return glyph or _BLANK
    return " " if coloured else _FILLED


def _padded(text: str, width: int) -> str:
    return f" {text}{' ' * (width - _columns(text))} "


def _columns(text: str) -> int:
    """Wide scripts and emoji take two columns of a terminal, and combining marks none."""
    visible = [char for char in text if category(char) not in ("Mn", "Cf")]
    return len(visible) + sum(east_asian_width(char) in "WF" for char in visible)


def _painted(text: str, cell: Mapping[str, Json]) -> str:
    colour, fill = cell["colour"], cell["fill"]
    if fill and not colour:  # the terminal's own colour may not show against the fill
        colour = "#000000" if sum(bytes.fromhex(fill[1:])) > 384 else "#ffffff"
    for code, rgb in ((38, colour), (48, fill)):
        if rgb:
            red, green, blue = bytes.fromhex(rgb[1:])
            text = f"\x1b[{code};2;{red};{green};{blue}m{text}\x1b[0m"
    return text
