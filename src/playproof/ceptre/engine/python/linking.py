"""Generated functions, compiled once for a plan and bound to each state's variables.

A state is a set of closure cells, which are the fastest variables that functions can share. Were
the functions all written inside one, Python would take the square of their number to compile them,
and would compile and bind the many that a play never calls.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import islice
from types import CellType, CodeType, FunctionType
from typing import Any

from playproof.ceptre.engine.python.codegen import Generator
from playproof.ceptre.engine.python.writer import Name

_FILE = "<compiled rules>"


class Code(dict[Name, tuple[CodeType, Mapping[str, Name]]]):
    """A plan's functions, each with those that it calls. `resolve` gives a constant's object."""

    def __init__(
        self, generator: Generator, names: dict[str, Any], resolve: Callable[[object], object]
    ) -> None:
        self.names = names
        self._generator = generator
        self._resolve = resolve
        self._resolved = 0
        exec(compile(generator.preamble(), _FILE, "exec"), names)

    def __missing__(self, name: Name) -> tuple[CodeType, Mapping[str, Name]]:
        source, callees = self._generator.function(name)
        constants = self._generator.constants
        for key in islice(reversed(constants), len(constants) - self._resolved):
            self.names[key] = self._resolve(constants[key])
        self._resolved = len(constants)
        self[name] = _inner(_inner(compile(source, _FILE, "exec"))), callees
        return self[name]


def _inner(code: CodeType) -> CodeType:
    return next(constant for constant in code.co_consts if isinstance(constant, CodeType))


class Functions(dict[Name, Callable[..., Any]]):
    """One state's functions. Loading another state spares the work of binding them again."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self._cells: dict[str, CellType] = defaultdict(CellType)

    def load(self, rows: object, **given: object) -> None:
        """`given` are the variables that generated code takes from its machine."""
        for name, value in given.items():
            self._cells[name].cell_contents = value
        self["load", 0](rows)

    def __missing__(self, name: Name) -> Callable[..., Any]:
        (code, callees), cells = self.code[name], self._cells
        for word, callee in callees.items():
            cells[word].cell_contents = self[callee]
        closure = tuple(map(cells.__getitem__, code.co_freevars))
        function = self[name] = FunctionType(code, self.code.names, None, None, closure)
        return function
