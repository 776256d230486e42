"""The errors that users see. Each carries the exit status that the commands give for it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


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
        from playproof.base.excerpts import excerpt, printable

        heading = f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message}"
        lines = [heading, excerpt(self.text, self.column - 1, self.length)]
        return printable("\n".join([*lines, f"hint: {self.hint}"] if self.hint else lines))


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
