"""Syntax trees, and the messages that point at them."""

from collections.abc import Iterator
from typing import NamedTuple

from playproof.base.errors import Diagnostic, InputError
from playproof.base.source import Source

MAX_ERRORS = 100


class Node(NamedTuple):
    """A token, or a phrase that covers the offsets from `at` up to `end`.

    The kind of an operator or a mark is its ASCII spelling. Other kinds are words: `name`,
    `number`, `string`, `directive`, `apply`, `range`, `times`, and those of blocks.
    """

    kind: str
    text: str
    at: int
    end: int
    children: tuple["Node", ...] = ()

    @property
    def is_variable(self) -> bool:
        return self.kind == "_" or (self.kind == "name" and self.text[0].isupper())

    def split(self) -> tuple["Node", tuple["Node", ...]]:
        """The head and the arguments. Anything but an application is a head alone."""
        return (self.children[0], self.children[1:]) if self.kind == "apply" else (self, ())

    def flatten(self, operator: str) -> Iterator["Node"]:
        """The operands of an associative operator, from left to right."""
        stack = [self]
        while stack:
            node = stack.pop()
            if node.kind == operator:
                stack.extend(reversed(node.children))
            else:
                yield node

    def variables(self) -> Iterator["Node"]:
        """The variables of a term, from left to right."""
        stack = [self]
        while stack:
            node = stack.pop()
            if node.is_variable:
                yield node
            stack.extend(reversed(node.children[node.kind == "apply" :]))


class Place(NamedTuple):
    """Where something was written, kept for faults that show only during play."""

    source: Source
    at: int
    end: int

    @property
    def text(self) -> str:
        """The phrase on one line, with the parentheses that close it."""
        text = " ".join(self.source.text[self.at : self.end].split())
        return (
            "(" * (text.count(")") - text.count("("))
            + text
            + ")" * (text.count("(") - text.count(")"))
        )

    @property
    def line(self) -> int:
        return self.source.locate(self.at)[0]

    def error(self, message: str, hint: str = "") -> InputError:
        return self.source.error(self.at, message, length=self.end - self.at, hint=hint)


class Report:
    """Collects every error and warning about one source."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.errors = 0
        #: Names whose declarations were faulty. Their uses are not reported again.
        self.spoilt: set[str] = set()
        self._found: dict[tuple[int, str], Diagnostic] = {}

    def place(self, node: Node) -> Place:
        return Place(self.source, node.at, node.end)

    def error(self, where: Node | Place, message: str, hint: str = "") -> None:
        self.errors += 1
        if self.errors == MAX_ERRORS:
            hint = f"checking stopped here, after {MAX_ERRORS} errors"
        self._found[where.at, message] = self.source.diagnostic(
            where.at, message, length=where.end - where.at, hint=hint
        )
        if self.errors == MAX_ERRORS:
            self.finish()

    def warn(self, where: Node | Place, message: str, hint: str = "") -> None:
        self._found[where.at, message] = self.source.diagnostic(
            where.at, message, length=where.end - where.at, hint=hint, severity="warning"
        )

    def finish(self) -> tuple[Diagnostic, ...]:
        """The warnings. If there are errors, raises InputError with those first."""
        found = sorted(self._found.values(), key=lambda d: (d.severity, d.line, d.column))
        if self.errors:
            raise InputError(found)
        return tuple(found)
