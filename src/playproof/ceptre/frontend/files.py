"""Finding a program: a file with all that it includes, or one of the examples."""

import json
import os
from bisect import bisect_right
from collections.abc import Callable
from typing import Literal, NamedTuple

from playproof.base.errors import Diagnostic, InputError, PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.base.stored import Field
from playproof.base.words import did_you_mean
from playproof.ceptre.frontend.web_editor import imported
from playproof.ceptre.kernel.lexer import tokenize
from playproof.ceptre.kernel.parser import Parser
from playproof.ceptre.kernel.rules import DISPLAY_OPTIONS
from playproof.ceptre.kernel.syntax import Node, Place, Report

MAX_INCLUDE_DEPTH = 50

_EXAMPLES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "examples")

_Read = Callable[[str], Source]


class _Piece(NamedTuple):
    """A stretch of an assembled text, and the offset in a file at which it begins."""

    text: str
    file: Source
    at: int


class Assembly(Source):
    """A text made of several files. Messages point into the file that a part came from."""

    def __init__(self, pieces: list[_Piece], name: str) -> None:
        super().__init__("".join(piece.text for piece in pieces), name)
        self._pieces = pieces
        self._starts = [0]
        for piece in pieces[:-1]:
            self._starts.append(self._starts[-1] + len(piece.text))

    def origin(self, offset: int) -> tuple[Source, int]:
        """The file that an offset lies in, and the offset there."""
        index = bisect_right(self._starts, offset) - 1
        piece = self._pieces[index]
        return piece.file, piece.at + offset - self._starts[index]

    def offset(self, file: Source, at: int) -> int:
        """Where an offset in one of the files lies in the whole."""
        pairs = zip(self._starts, self._pieces, strict=True)
        start, piece = [(s, p) for s, p in pairs if p.file is file and p.at <= at][-1]
        return start + min(at - piece.at, len(piece.text))

    def locate(self, offset: int) -> tuple[int, int]:
        file, at = self.origin(offset)
        return file.locate(at)

    def diagnostic(
        self,
        offset: int,
        message: str,
        *,
        length: int = 1,
        hint: str = "",
        severity: Literal["error", "warning"] = "error",
    ) -> Diagnostic:
        file, at = self.origin(offset)
        return file.diagnostic(at, message, length=length, hint=hint, severity=severity)


def example_names() -> list[str]:
    return sorted(name[:-4] for name in os.listdir(_EXAMPLES) if name.endswith(".cep"))


def example_source(name: str) -> Source:
    if name not in example_names():
        hint = did_you_mean(name, example_names()) or "`playproof examples` lists them"
        raise PlayproofError(f"there is no file or example named `{name}`; {hint}")
    return Source(Source.read(os.path.join(_EXAMPLES, f"{name}.cep")).text, f"{name}.cep")


def read_source(path: StrPath) -> Source:
    """A file with each `#include` filled in, or if a bare word names none, that example."""
    name = os.fspath(path)
    if name.replace("-", "_").isidentifier() and not os.path.isfile(name):
        return example_source(name)
    return with_includes(imported(Source.read(name)))


def with_includes(source: Source, read: _Read = Source.read) -> Source:
    """A text with each `#include` filled in. Its name is taken for the path of its file."""
    pieces = _pieces(source, read, {os.path.realpath(source.name)}, 0)
    return Assembly(pieces, source.name) if len(pieces) > 1 else source


def _pieces(source: Source, read: _Read, seen: set[str], depth: int) -> list[_Piece]:
    """A file's text, with the text of each file that is not yet `seen` in place of its name."""
    pieces, done = [], 0
    tokens = tokenize(Report(source)) if "#include" in source.text else []
    for word, name, period in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if (word.text, name.kind, period.kind) == ("#include", "string", "."):
            pieces.append(_Piece(source.text[done : word.at], source, done))
            pieces += _included(source, name, read, seen, depth)
            done = period.end
    return [*pieces, _Piece(source.text[done:], source, done)]


def _included(source: Source, name: Node, read: _Read, seen: set[str], depth: int) -> list[_Piece]:
    place = Place(source, name.at, name.end)
    path = os.path.join(os.path.dirname(source.name), json.loads(name.text))
    if not os.path.isfile(path):
        raise place.fault("no such include", path=path)
    if os.path.realpath(path) in seen:
        return []
    if depth == MAX_INCLUDE_DEPTH:
        raise place.fault("deep include", limit=MAX_INCLUDE_DEPTH)
    seen.add(os.path.realpath(path))
    pieces = _pieces(read(path), read, seen, depth + 1)
    # The line break ends a comment that the file may close with.
    return [*pieces[:-1], pieces[-1]._replace(text=pieces[-1].text + "\n")]


def same_program(problem: Field, path: StrPath) -> bool:
    """Whether a stored program is the one in this file. Comments, layout, captions and boards may
    differ, as no claim depends on them."""
    given = read_source(path)
    try:
        return _meaning(Source(problem["source"].text())) == _meaning(given)
    except InputError:
        return False


def _meaning(source: Source) -> list[tuple[str, str, int]]:
    """Each node of the syntax trees, but for those of looks: its kind, word and number of parts."""
    report = Report(source)
    stack = Parser(report, set()).items()
    report.finish()
    nodes = []
    while stack:
        node = stack.pop()
        if node.kind == "directive" and node.text in ("#board", "#tile"):
            continue
        parts = [part for part in node.children if not _is_for_looks(part)]
        if node.kind == "apply" and len(parts) == 1:  # a rule's name that has lost its options
            stack += parts
            continue
        is_mark = not node.kind[0].isalpha() or node.kind == "times"  # with several spellings
        nodes.append((node.kind, "" if is_mark else node.text, len(parts)))
        stack += parts
    return nodes


def _is_for_looks(node: Node) -> bool:
    if node.kind == "[]":
        return all(map(_is_for_looks, node.children))
    return node.kind == "option" and node.text in DISPLAY_OPTIONS
