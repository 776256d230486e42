"""The errors that users see. Each carries the exit status that the commands give for it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple
from unicodedata import combining, east_asian_width

_EXCERPT = 100  # characters of a long line shown on each side of the caret


class PlayproofError(Exception):
    """The root of all errors that Playproof raises on purpose. Alone, it means bad usage."""

    status = 2

    def render(self) -> str:
        return f"error: {self}"


class Diagnostic(NamedTuple):
    """A message about one place in a text. Lines and columns count from 1."""

    severity: Literal["error", "warning"]
    message: str
    file: str
    line: int
    column: int
    length: int
    text: str  # the whole line
    hint: str = ""

    def render(self) -> str:
        start = self.column - 1
        before = self.text[max(0, start - _EXCERPT) : start]
        marked = self.text[start : start + min(self.length, _EXCERPT)]
        shown = printable((before + self.text[start : start + _EXCERPT]).replace("\t", " "))
        lines = [
            f"{self.file}:{self.line}:{self.column}: {self.severity}: {printable(self.message)}",
            shown,
            " " * _width(before) + "^" + "~" * (_width(marked) - 1),
        ]
        return "\n".join([*lines, f"hint: {printable(self.hint)}"] if self.hint else lines)


class InputError(PlayproofError):
    """A text is malformed. `diagnostics` says where and why, in order of position."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(diagnostic.render() for diagnostic in self.diagnostics)

    def render(self) -> str:
        return str(self)


class IllegalMove(PlayproofError):
    """A move is not allowed in this state. The message says why; nothing has changed."""


class InvalidCertificate(PlayproofError):
    """A certificate is readable but does not support its claim. The message names the step."""

    status = 1


class LimitReached(PlayproofError):
    """The answer is unknown because a budget ran out. The message names the budget."""

    status = 3


def printable(text: str) -> str:
    """Replace control characters, so that a user's text cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join("\ufffd" if _is_control(char) else char for char in text)


def _is_control(char: str) -> bool:
    return char not in "\n\t" and (char < " " or "\x7f" <= char <= "\x9f" or _is_surrogate(char))


def _is_surrogate(char: str) -> bool:
    return "\ud800" <= char <= "\udfff"


def _width(text: str) -> int:
    """Terminal columns: wide scripts take two, and combining marks none."""
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
