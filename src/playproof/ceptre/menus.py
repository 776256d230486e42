"""A view's moves in the terminal: listing them, and finding the one that a typed line means."""

from collections import Counter
from collections.abc import Mapping, Sequence

from playproof.base.errors import IllegalMove
from playproof.base.excerpts import printable
from playproof.base.stored import Json
from playproof.ceptre.frontend.appearance import DIRECTIONS
from playproof.ceptre.kernel.position import QUIESCE
from playproof.ceptre.printing import column_name, times

_LISTED = 40  # moves listed unasked
_KEYS = {
    **DIRECTIONS,
    "w": "up",
    "a": "left",
    "s": "down",
    "d": "right",
    "\x1b[a": "up",
    "\x1b[b": "down",
    "\x1b[c": "right",
    "\x1b[d": "left",  # the arrow keys
}

Move = Mapping[str, Json]


class TextMenu:
    """`moves` are those of a view. Where the stage may be ended, `(quiesce)` has the number 0."""

    def __init__(self, moves: Sequence[Move], *, may_quiesce: bool) -> None:
        self._moves = moves
        self._may_quiesce = may_quiesce
        self._alike = Counter(map(caption_with_cells, moves))

    def show(self, words: str | None = None) -> str:
        """The first moves, or all those that have these words."""
        wanted = set((words or "").lower().split())
        shown = [
            (number, move)
            for number, move in enumerate(self._moves, 1)
            if wanted <= set(f"{move['label']} {move['caption']}".lower().split())
        ]
        most = _LISTED if words is None else len(shown)
        lines = [f"{0:>4}: {QUIESCE}"] if self._may_quiesce and words is None else []
        lines += (f"{number:>4}: {self._entry(move)}" for number, move in shown[:most])
        if len(shown) > most:
            rules = ", ".join(dict.fromkeys(move["label"].split()[0] for _, move in shown))
            lines.append(f"      and {len(shown) - most} more: `moves WORD` lists any of {rules}")
        return printable("\n".join(lines) or f"No move has `{words}`.")

    def _entry(self, move: Move) -> str:
        text = caption_with_cells(move)
        if self._alike[text] > 1:
            text += f"  ({move['label']})"
        return times(text, move["weight"], "  ")

    def find(self, line: str) -> str | None:
        """The label that a line means, or None if it looks like no move at all."""
        line = " ".join(line.split())
        labels: list[str] = [move["label"] for move in self._moves]
        if line.isascii() and line.isdigit():
            first = 0 if self._may_quiesce else 1
            if len(line) > 9 or not first <= int(line) <= len(labels):
                raise IllegalMove(f"Choose a number from {first} to {len(labels)}")
            return [QUIESCE, *labels][int(line)]
        if line in labels:
            return line
        if self._may_quiesce and line in (QUIESCE, "quiesce"):
            return QUIESCE
        typed = line.lower()
        steered = any("direction" in move for move in self._moves)
        shortcut = _KEYS.get(typed, typed) if steered else typed
        close = [m["label"] for m in self._moves if _shortcut(m) == shortcut] or [
            m["label"] for m in self._moves if m["caption"].lower() == typed
        ]
        if not close and steered and typed in _KEYS:
            raise IllegalMove(f"No move goes {_KEYS[typed]}")
        close = (
            close
            or [label for label in labels if label.startswith(f"{line} ")]
            or [label for label in labels if label.startswith(line)]
            or [m["label"] for m in self._moves if m["caption"].lower().startswith(typed)]
        )
        if len(close) > 1:
            examples = printable(f"`{close[0]}` and `{close[1]}`")
            raise IllegalMove(f"{len(close)} moves begin so, such as {examples}")
        return close[0] if close else None


def caption_with_cells(move: Move) -> str:
    cells = "" if "direction" in move else _shortcut(move)
    return f"{move['caption']}  [{cells}]" if cells else str(move["caption"])


def _shortcut(move: Move) -> str:
    """What to type for a move that names a direction or cells, such as `up`, `c` or `a1 b2`."""
    if "direction" in move:
        return str(move["direction"])
    cells = (_cell(move.get(f"{end}column"), move.get(f"{end}row")) for end in ("from_", ""))
    return " ".join(filter(None, cells))


def _cell(column: int | None, row: int | None) -> str:
    if column is None:
        return "" if row is None else f"row {row + 1}"
    if not 0 <= column < 26 * 27:
        return ""
    return column_name(column) if row is None else f"{column_name(column)}{row + 1}"
