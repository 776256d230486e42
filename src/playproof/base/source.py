"""Source text, and messages that point into it."""

import os
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Literal, Self

from playproof.base.errors import Diagnostic, InputError
from playproof.base.files import StrPath, decode, read_bytes


class Source:
    """A named text with plain line ends and spaces. Positions are offsets into `text`."""

    def __init__(self, text: str, name: str = "<text>") -> None:
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.text = text.replace("\u00a0", " ").replace("\u202f", " ")
        self.name = name

    @classmethod
    def read(cls, path: StrPath) -> Self:
        name = os.fspath(path)
        return cls(decode(read_bytes(name), name), name)

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")  # diagnostics share these, as one line can be a whole file

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._lines)]

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        offset = min(offset, len(self.text))
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def diagnostic(
        self,
        offset: int,
        message: str,
        *,
        length: int = 1,
        hint: str = "",
        severity: Literal["error", "warning"] = "error",
    ) -> Diagnostic:
        line, column = self.locate(offset)
        text = self._lines[line - 1]
        return Diagnostic(severity, message, self.name, line, column, length, text, hint)

    def error(self, offset: int, message: str, *, length: int = 1, hint: str = "") -> InputError:
        """An exception to raise for one fault."""
        return InputError([self.diagnostic(offset, message, length=length, hint=hint)])
