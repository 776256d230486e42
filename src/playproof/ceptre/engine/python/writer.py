"""Python source under construction. A user's text never enters it, only numbers for constants."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from playproof.ceptre.kernel.patterns import Arithmetic, Pattern, Struct, Successor, Var

# The other operations need the kernel: a product may grow too large, and a divisor may be 0.
_OPERATIONS = {
    "+": "({} + {})",
    "-": "max({} - {}, 0)",
    "minus": "({} - {})",
    "min": "min({}, {})",
    "max": "max({}, {})",
    "distance": "abs({} - {})",
}

#: A kind of function, and the number of its stage, rule, pattern, negation or relation.
Name = tuple[str, int]


class Body(NamedTuple):
    """Some source, the variables of a state that it uses, and the functions that it calls."""

    text: str
    shared: list[str]
    callees: dict[str, Name]


class Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.depth = 0
        self.constants: dict[str, object] = {}
        self._names: dict[tuple[type, object], str] = {}
        self._temporaries = 0
        self._shared: set[str] = set()
        self._callees: dict[str, Name] = {}

    def line(self, *texts: str) -> None:
        self.lines += (" " * self.depth + text for text in texts)

    def open(self, header: str) -> None:
        """Begin a block that lasts to the end of the enclosing `block`."""
        self.line(header)
        self.depth += 1

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        depth, start = self.depth, len(self.lines)
        self.open(header)
        yield
        if len(self.lines) == start + 1:
            self.line("pass")
        self.depth = depth

    def take(self) -> Body:
        """The source so far. What follows starts afresh, with the same constants."""
        body = Body("\n".join(self.lines), sorted(self._shared), self._callees)
        self.lines, self.depth, self._shared, self._callees = [], 0, set(), {}
        return body

    def shared(self, name: str) -> str:
        """The name of a variable that all functions of one state share."""
        self._shared.add(name)
        return name

    def callee(self, kind: str, number: int) -> str:
        """The name of another generated function."""
        self._callees[f"{kind}{number}"] = kind, number
        return f"{kind}{number}"

    def temporary(self) -> str:
        self._temporaries += 1
        return f"e{self._temporaries}"

    def constant(self, value: object) -> str:
        if isinstance(value, int) and value.bit_length() < 60:
            return str(value)
        name = self._names.setdefault((type(value), value), f"k{len(self._names)}")
        self.constants[name] = value
        return name

    def term(self, pattern: Pattern) -> str:
        """An expression that builds a pattern whose variables are known."""
        if isinstance(pattern, Var):
            return f"v{pattern.slot}"
        if isinstance(pattern, Struct):
            arguments = as_tuple(map(self.term, pattern.arguments))
            return f"compound({self.constant(pattern.functor)}, {arguments})"
        if isinstance(pattern, Successor):
            return f"({self.term(pattern.base)} + {self.constant(pattern.amount)})"
        if isinstance(pattern, Arithmetic):
            left, right = self.term(pattern.left), self.term(pattern.right)
            if pattern.operator in _OPERATIONS:
                return _OPERATIONS[pattern.operator].format(left, right)
            return f"calculate({self.constant(pattern)}, {left}, {right})"
        return self.constant(pattern)


def as_tuple(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}, " for item in items) + ")"


def as_key(items: Iterable[str]) -> str:
    """One item stands for itself, which saves building and hashing a tuple."""
    items = list(items)
    return items[0] if len(items) == 1 else as_tuple(items)
