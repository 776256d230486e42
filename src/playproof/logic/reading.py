"""First-order problems from files and from text, in either syntax."""

import re
from pathlib import Path

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.logic.infix import parse_infix
from playproof.logic.problems import Problem
from playproof.logic.tptp import Library, parse_tptp

_TPTP_SUFFIXES = {".p", ".ax", ".tptp", ".tstp"}
_TPTP_START = re.compile(
    r"(?:\s++|[%#][^\n]*+)*+(?:/\*|(?:cnf|fof|tff|tcf|thf|tpi|include|input_\w+)\s*\()"
)


def read_problem(path: StrPath, *, syntax: str | None = None) -> Problem:
    """Read a file in the syntax `tptp` or `infix`, which is detected unless it is given."""
    return problem_in(Source.read(path), syntax=syntax, library=Library.around(path))


def parse_problem(
    text: str, *, syntax: str | None = None, name: str = "<text>", includes: StrPath | None = None
) -> Problem:
    """Read text that anyone may have written. It can include only files inside `includes`."""
    library = None if includes is None else Library.confined_to(includes)
    return problem_in(Source(text, name), syntax=syntax, library=library)


def problem_in(
    source: Source, *, syntax: str | None = None, library: Library | None = None
) -> Problem:
    if syntax is None:
        named = not _TPTP_SUFFIXES.isdisjoint(Path(source.name).suffixes)
        syntax = "tptp" if named or _TPTP_START.match(source.text) else "infix"
    if syntax not in ("tptp", "infix"):
        raise PlayproofError(f"the syntax must be `tptp` or `infix`, not `{syntax}`")
    return parse_tptp(source, library=library) if syntax == "tptp" else parse_infix(source)
