"""Syntax trees, and the faults that point at them."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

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
            stack.extend(reversed(node.children[1:] if node.kind == "apply" else node.children))


class Place(NamedTuple):
    """Where something was written, kept for faults that show only during play."""

    source: Source
    at: int
    end: int

    @property
    def text(self) -> str:
        """The phrase on one line, with the parentheses that close it."""
        text = " ".join(self.source.text[self.at : self.end].split())
        unclosed = text.count("(") - text.count(")")
        return "(" * -unclosed + text + ")" * unclosed

    @property
    def line(self) -> int:
        return self.source.locate(self.at)[0]

    def error(self, message: str, hint: str = "") -> InputError:
        return self.source.error(self.at, message, length=self.end - self.at, hint=hint)

    def fault(self, code: str, **details: Any) -> InputError:
        """Like `error`, for a fault whose wording is in `playproof.ceptre.messages`."""
        return InputError(diagnose(self.source, [Fault("error", code, self, details)]))


class Fault(NamedTuple):
    """Something wrong with a text. `code` says what, and `details` fill in its message."""

    severity: Literal["error", "warning"]
    code: str
    where: Node | Place
    details: dict[str, Any]


def diagnose(source: Source, faults: Sequence[Fault]) -> list[Diagnostic]:
    """Faults in words. No verdict depends on the wording, so it is loaded only when needed."""
    from playproof.ceptre.messages import diagnostics

    return diagnostics(source, faults, MAX_ERRORS)


class Report:
    """Collects every error and warning about one source."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.faults: list[Fault] = []
        self.errors = 0
        self._names: dict[tuple[str, str], int] = {}
        #: Names whose declarations were faulty. Their uses are not reported again.
        self.faulty_names: set[str] = set()

    def place(self, node: Node) -> Place:
        return Place(self.source, node.at, node.end)

    def error(self, where: Node | Place, code: str, **details: Any) -> None:
        self.faults.append(Fault("error", code, where, details))
        self.errors += 1
        if self.errors == MAX_ERRORS:
            self.finish()

    def warn(self, where: Node | Place, code: str, **details: Any) -> None:
        self.faults.append(Fault("warning", code, where, details))

    def name_once(self, name: Node, what: str) -> None:
        """Report a name that something else of the kind `what` already has."""
        if (first := self._names.setdefault((what, name.text), name.at)) != name.at:
            self.error(name, "named twice", what=what, first=first)

    def finish(self) -> None:
        """Raise InputError if there are errors."""
        if self.errors:
            raise InputError(diagnose(self.source, self.faults))
