"""First-order problems from files and from text, in any of the syntaxes."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.base.words import did_you_mean, listed
from playproof.logic.infix import parse_infix
from playproof.logic.problems import Problem
from playproof.logic.prover9 import parse_prover9
from playproof.logic.tptp import Library, parse_tptp

T = TypeVar("T")

SYNTAXES = ("tptp", "infix", "prover9")

_TPTP_SUFFIXES = {".p", ".ax", ".tptp", ".tstp"}
_TPTP_START = re.compile(
    r"(?:\s++|[%#][^\n]*+)*+(?:/\*|(?:cnf|fof|tff|tcf|thf|tpi|include|input_\w+)\s*\()"
)
_PROVER9_LIST = re.compile(
    r"^[^%\n]*?\b(?:end_of_list\s*\.|formulas\s*\(\s*(?:assumptions|sos|usable|goals)\s*\)\s*\.)",
    re.M,
)
_NAMES_SHOWN = 5


def read_problem(path: StrPath, *, syntax: str | None = None) -> Problem:
    """Read a file of one problem. The syntax is one of SYNTAXES, and is detected unless given."""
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
    """The one problem of a text. Several exercises are an error."""
    problems = exercises_of(source, syntax=syntax, library=library)
    if len(problems) > 1:
        raise PlayproofError(
            f"{source.name} holds {len(problems)} exercises ({_some(problems)}), "
            "and only one problem can be taken here; give them one at a time"
        )
    return next(iter(problems.values()))


def exercises_of(
    source: Source, *, syntax: str | None = None, library: Library | None = None
) -> dict[str, Problem]:
    """The problems of a text by name. A lone one has the file's name, and several their labels."""
    syntax, file = syntax or _syntax_of(source), Path(source.name).name
    if syntax not in SYNTAXES:
        wanted = listed((f"`{each}`" for each in SYNTAXES), "or")
        raise PlayproofError(f"the syntax must be {wanted}, not `{syntax}`")
    if syntax == "tptp":
        return {file: parse_tptp(source, library=library)}
    found = (parse_prover9 if syntax == "prover9" else parse_infix)(source, file)
    if len(found) == 1:
        return {file: found[0][1]}
    labels = [label for label, _ in found]
    if not all(labels) or len(set(labels)) < len(labels):
        labels = [str(number) for number in range(1, len(found) + 1)]
    return {
        label: problem._replace(name=f"{file}, exercise {label}")
        for label, (_, problem) in zip(labels, found, strict=True)
    }


def _syntax_of(source: Source) -> str:
    if _TPTP_START.match(source.text):
        return "tptp"
    if _PROVER9_LIST.search(source.text):
        return "prover9"
    return "infix" if _TPTP_SUFFIXES.isdisjoint(Path(source.name).suffixes) else "tptp"


def pick_level(levels: Mapping[str, T], name: str | None, file: str) -> T:
    """The level or the exercise with this name, or the only one."""
    if name is not None and name in levels:
        return levels[name]
    if name is None and len(levels) == 1:
        return next(iter(levels.values()))
    if not levels:
        raise PlayproofError(f"{file} holds no level")
    is_sheet = all(isinstance(each, Problem) for each in levels.values())
    noun = "exercise" if is_sheet else "level"
    if name is None:
        message = f"{file} holds {len(levels)} {noun}s; name one with --level: {_some(levels)}"
        if is_sheet:
            message += " (in Python, pass `level`, or get them all from `read_problems`)"
        raise PlayproofError(message)
    hint = did_you_mean(name, levels) or f"it has {_some(levels)}"
    raise PlayproofError(f"{file} has no {noun} `{name}`; {hint}")


def _some(levels: Mapping[str, object]) -> str:
    names = list(levels)
    return ", ".join([*names[:_NAMES_SHOWN], "..."] if len(names) > _NAMES_SHOWN else names)
