"""Problems from files and from text, in any of the formats that catabots read."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source, did_you_mean
from playproof.base.stored import Field, parse_json
from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.logic.cnf import MAX_ATOM, Cnf
from playproof.logic.dimacs import parse_dimacs
from playproof.logic.problems import Problem

T = TypeVar("T")

Read = Cnf | Problem

FORMATS = ("dimacs", "tptp", "infix", "json")

_SUFFIXES = {".cnf": "dimacs", ".dimacs": "dimacs", ".json": "json"}
_JSON_START = re.compile(r'\s*(?:\{|\[\s*[{\["])')
_TPTP_LINE = re.compile(r"^[ \t]*(?:cnf|fof|tff|thf|include)\s*\(", re.M)
_DIMACS_LINE = re.compile(r"^[ \t]*(?:p[ \t]+w?cnf\b|(?:-?[0-9]+[ \t]+)+0[ \t]*$)", re.M | re.I)
_LITERAL = re.compile(r"\s*([-−–]?)\s*([1-9][0-9]{0,9})\s*")
_NAMES_SHOWN = 5


def read_problem(path: StrPath, *, format: str | None = None, level: str | None = None) -> Read:
    """Read a file, whose format is detected unless given. `level` picks one of several in it."""
    return pick_level(problems_in(path, format=format), level, str(path))


def parse_problem(
    text: str, *, format: str | None = None, level: str | None = None, name: str = "<text>"
) -> Read:
    """Read text that anyone may have written. It cannot include files."""
    return pick_level(parse_source(Source(text, name), format, None), level, name)


def problems_in(path: StrPath, *, format: str | None = None) -> dict[str, Read]:
    return parse_source(Source.read(path), format, path)


def parse_source(source: Source, format: str | None, path: StrPath | None) -> dict[str, Read]:
    """The problems in a text, by name. Without a `path` to look around, nothing is included."""
    if format is not None and format not in FORMATS:
        raise PlayproofError(f"the format must be one of {', '.join(FORMATS)}, not `{format}`")
    format, name = format or _detect(source), Path(source.name).name
    if format == "dimacs":
        return {name: parse_dimacs(source)}
    if format == "json":
        return dict(_json_levels(parse_json(source.text, source.name)))
    from playproof.logic.reading import problem_in
    from playproof.logic.tptp import Library

    library = None if path is None else Library.around(path)
    return {name: problem_in(source, syntax=format, library=library)}


def _detect(source: Source) -> str | None:
    """None means TPTP or infix, which their own reader tells apart."""
    if _JSON_START.match(source.text):
        return "json"
    if _TPTP_LINE.search(source.text):
        return None
    if _DIMACS_LINE.search(source.text):
        return "dimacs"
    suffixes = [suffix.lower() for suffix in Path(source.name).suffixes]
    return next((_SUFFIXES[suffix] for suffix in suffixes if suffix in _SUFFIXES), None)


def _json_levels(document: Field) -> Iterator[tuple[str, Read]]:
    """The original game's `{"name": ["1 | -2", ...]}`, or a list of `{name, clauses}`."""
    if isinstance(document.value, list):
        names = set()
        for item in document.items():
            if (name := item["name"].text()) in names:
                raise item["name"].error("is also the name of an earlier level")
            names.add(name)
            yield name, _json_level(item["clauses"])
    elif isinstance(kind := (document.get("format") or document).value, str):
        raise PlayproofError(f"{document.place.removesuffix('#')} is a {kind} file, not a problem")
    else:
        yield from ((name, _json_level(field)) for name, field in document.members().items())


def _json_level(field: Field) -> Cnf:
    return Cnf(tuple(map(_json_clause, field.items())))


def _json_clause(field: Field) -> tuple[int, ...]:
    words = map(str, field.integers()) if isinstance(field.value, list) else field.text().split("|")
    literals = []
    for word in words:
        found = _LITERAL.fullmatch(word)
        if found is None or int(found[2]) > MAX_ATOM:
            raise field.error(f"holds `{word.strip()[:40]}`; write a catabot like `1 | -2`")
        literals.append(-int(found[2]) if found[1] else int(found[2]))
    return tuple(literals)


def pick_level(levels: Mapping[str, T], name: str | None, file: str) -> T:
    """The named level, or the only one."""
    if name is not None and name in levels:
        return levels[name]
    if name is None and len(levels) == 1:
        return next(iter(levels.values()))
    if not levels:
        raise PlayproofError(f"{file} holds no level")
    some = ", ".join(list(levels)[:_NAMES_SHOWN]) + ", ..." * (len(levels) > _NAMES_SHOWN)
    if name is None:
        raise PlayproofError(f"{file} holds {len(levels)} levels; name one with --level: {some}")
    hint = did_you_mean(name, levels) or f"it has {some}"
    raise PlayproofError(f"{file} has no level `{name}`; {hint}")


AnyProblem = Read | Sequent  # FORWARD
