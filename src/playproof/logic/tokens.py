"""A cursor over the tokens of a text, for the recursive-descent formula readers."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from playproof.base.errors import InputError
from playproof.base.source import Source
from playproof.logic.formulas import Formula
from playproof.logic.matching import depth_of
from playproof.logic.terms import MAX_DEPTH

T = TypeVar("T")

MAX_CHARACTERS = 64 * 2**20
END = ""


def check_length(source: Source) -> None:
    if len(source.text) > MAX_CHARACTERS:
        raise source.error(0, f"this is longer than the limit of {MAX_CHARACTERS >> 20} MiB")


class Tokens:
    """The pattern skips blanks and captures one token, which is empty at the end of the text."""

    def __init__(self, source: Source, pattern: re.Pattern[str]) -> None:
        check_length(source)
        self.source = source
        self._pattern = pattern
        self.words: list[str] = [*pattern.findall(source.text), END]
        self.at = 0

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        # Only messages need positions, and finding them takes as long as finding the tokens.
        return [found.span(1) for found in self._pattern.finditer(self.source.text)]

    def span(self, index: int) -> tuple[int, int]:
        """Where a token lies. The end of the text is shown just after the last token."""
        start, end = self._spans[min(index, len(self._spans) - 1)]
        if start == end:
            start = len(self.source.text[:start].rstrip())
            return start, start
        return start, end

    def peek(self, ahead: int = 0) -> str:
        index = self.at + ahead
        return self.words[index] if index < len(self.words) else END

    def take(self) -> str:
        word = self.words[self.at]
        self.at += word != END
        return word

    def accept(self, word: str) -> bool:
        found = self.words[self.at] == word
        self.at += found
        return found

    def expect(self, word: str, *, hint: str = "") -> None:
        if not self.accept(word):
            raise self.unexpected(f"`{word}`", hint=hint)

    def separated(self, item: Callable[[], T], closer: str) -> list[T]:
        """One or more items with commas between them, and the bracket that closes them."""
        items = [item()]
        while self.accept(","):
            items.append(item())
        if not self.accept(closer):
            raise self.unexpected(f"`,` or `{closer}`")
        return items

    def error(self, message: str, *, at: int | None = None, hint: str = "") -> InputError:
        start, end = self.span(self.at if at is None else at)
        return self.source.error(start, message, length=max(1, end - start), hint=hint)

    def unexpected(self, wanted: str, *, hint: str = "") -> InputError:
        word = self.peek()
        found = {END: "the end of the text", "\n": "the end of the line"}.get(word)
        return self.error(f"expected {wanted}, found {found or f'`{word[:40]}`'}", hint=hint)

    def too_deep(self, at: int | None = None) -> InputError:
        return self.error(f"this nests deeper than the limit of {MAX_DEPTH}", at=at)

    def shallow(self, formula: Formula, start: int) -> Formula:
        """The formula just read from the token `start` on, unless it nests too deeply."""
        if self.at - start > MAX_DEPTH // 2 and depth_of(formula) > MAX_DEPTH:
            raise self.too_deep(start)
        return formula
