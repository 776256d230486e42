"""Figures in columns, for a terminal."""

from collections.abc import Sequence


def show_table(rows: Sequence[Sequence[str]]) -> str:
    """Each cell is padded to the width of its column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
