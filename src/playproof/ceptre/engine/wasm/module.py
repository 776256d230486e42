"""A WebAssembly module under construction: its functions, and the plan of its memory."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from playproof.ceptre.engine.wasm.text import Array, Function, Value, Word, text

PAGE_WORDS = 8192
_GAP = bytes(16)


class Module:
    """Functions, each written when it is first called, and the plan of one memory."""

    def __init__(self) -> None:
        self._names: dict[object, str] = {}
        self._sources: list[str] = []
        self._exports: list[str] = []
        #: The first word that has no use yet, and what memory holds at the start.
        self.top = 1
        self.contents: dict[int, array[int]] = {}

    def allocate(self, items: int, size: int = 8) -> Array:
        start = self.top
        self.top += -(-items * size // 8)
        return Array(start, size)

    def cell(self) -> Array:
        return self.allocate(1)

    def table(self, words: Iterable[int]) -> Array:
        """An array that begins with these contents."""
        contents = array("q", words)
        self.contents[self.top] = contents
        return self.allocate(len(contents))

    def function(
        self, key: object, title: str, arity: int, write: Callable[[Function], None]
    ) -> str:
        """The name of the function with this key, which `write` fills in the first time."""
        if key not in self._names:
            name = self._names[key] = f"${title}.{len(self._names)}"
            function = Function(arity)
            write(function)
            self._sources.append(function.source(name))
        return self._names[key]

    def export(self, name: str, arity: int, body: Callable[..., Word]) -> None:
        """Let the host call `body`, which is given the parameters."""
        self.define(name, arity, lambda f: f.give(body(*f.parameters)))

    def define(self, name: str, arity: int, write: Callable[[Function], None]) -> None:
        """Let the host call a function that `write` fills in."""
        inner = self.function(name, name, arity, write)
        self._exports.append(f'(export "{name}" (func {inner}))')

    def source(self, contents: Mapping[int, "array[int]"]) -> str:
        """The whole text. Memory begins with `contents`."""
        lines = [f'(module (memory (export "memory") {self.top // PAGE_WORDS + 1})']
        for start, words in contents.items():
            for offset, data in _stretches(words.tobytes()):
                escaped = "\\" + data.hex("\\")
                lines.append(f'(data (i32.const {8 * start + offset}) "{escaped}")')
        return "\n".join((*lines, *self._sources, *self._exports, ")"))


def _stretches(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The parts that lie between long runs of zeros, each with its offset."""
    offset = 0
    for part in data.split(_GAP):
        if trimmed := part.lstrip(b"\0"):
            yield offset + len(part) - len(trimmed), trimmed.rstrip(b"\0")
        offset += len(part) + len(_GAP)


class _HasModule(Protocol):
    @property
    def module(self) -> Module: ...


_Part = TypeVar("_Part", bound=_HasModule)
_Rest = ParamSpec("_Rest")


def routine(
    write: Callable[Concatenate[_Part, Function, _Rest], None],
) -> Callable[Concatenate[_Part, _Rest], Value]:
    """Make a method that writes a function's body into one that gives a call of that function.

    Positional arguments are words that are passed when it runs. Keyword arguments are fixed now,
    and each choice of them gets a function of its own.
    """

    @wraps(write)
    def call(part: _Part, /, *words: _Rest.args, **fixed: _Rest.kwargs) -> Value:
        body: Callable[..., None] = write
        key = (id(part), write, *fixed.items())
        name = part.module.function(
            key, write.__name__, len(words), lambda f: body(part, f, *f.parameters, **fixed)
        )
        arguments = [text(word) for word in words if isinstance(word, Value | int)]
        return Value(f"(call {' '.join((name, *arguments))})")

    return call
