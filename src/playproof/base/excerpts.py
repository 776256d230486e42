"""Showing a user's text in a terminal: safely, and with a caret under a place."""

import re
from unicodedata import combining, east_asian_width

_SHOWN = 100  # characters of a long line on each side of the caret


def excerpt(line: str, start: int, length: int) -> str:
    before = line[max(0, start - _SHOWN) : start]
    marked = line[start : start + min(length, _SHOWN)]
    shown = (before + line[start : start + _SHOWN]).replace("\t", " ")
    caret = "^".ljust(_width(marked), "~")
    return f"{shown}\n{' ' * _width(before)}{caret}"


def printable(text: str) -> str:
    """Replace control characters, so that a user's text cannot drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def _width(text: str) -> int:
    """Terminal columns: wide scripts take two, and combining marks none."""
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text if not combining(char))
