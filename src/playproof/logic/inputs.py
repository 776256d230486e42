"""Problems from files and from text, in any of the formats that Playproof reads."""

import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from playproof.base.clock import check_time
from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.base.stored import Field, parse_json
from playproof.logic.cnf import MAX_ATOM, Cnf
from playproof.logic.dimacs import parse_dimacs
from playproof.logic.problems import Problem
from playproof.logic.reading import exercises_of
from playproof.logic.reading import pick_level as pick_level
from playproof.logic.tptp import Library

FORMATS = ("dimacs", "tptp", "infix", "prover9", "json")

_SUFFIXES = {".cnf": "dimacs", ".dimacs": "dimacs", ".json": "json"}
_JSON_START = re.compile(
    r'\s*(?:\{\s*(?:"|\}?\s*\Z|[\'\w]+\s*:)|\[\s*(?:\{\s*["}]|\[\s*[-\d\]]|"))'
)
_TPTP_LINE = re.compile(r"^[ \t]*(?:cnf|fof|tff|thf|include)\s*\(", re.M)
_DIMACS_LINE = re.compile(r"^[ \t]*(?:p[ \t]+w?cnf\b|(?:-?[0-9]+[ \t]+)+0[ \t]*$)", re.M | re.I)
_LITERAL = re.compile(r"\s*([-−–]?)\s*([1-9][0-9]{0,9})\s*")


class ReadingWarning(UserWarning):
    """A reader found something doubtful. The problem's `warnings` hold the same, as data."""


def read_problem(
    path: StrPath, *, format: str | None = None, level: str | None = None
) -> Cnf | Problem:
    """Read one problem from a file.

    `format` is "dimacs", "tptp", "infix", "prover9" or "json", and is detected unless it is given.
    If the file holds several exercises or levels, `level` must name one.
    """
    problem = pick_level(problems_in(path, format=format), level, str(path))
    _warn([problem])
    return problem


def parse_problem(
    text: str, *, format: str | None = None, level: str | None = None, name: str = "<text>"
) -> Cnf | Problem:
    """Read one problem from text, as `read_problem` does from a file. Messages call it `name`.

    The text cannot include files, so it may come from anyone.
    """
    problem = pick_level(parse_source(Source(text, name), format, None), level, name)
    _warn([problem])
    return problem


def read_problems(path: StrPath, *, format: str | None = None) -> dict[str, Cnf | Problem]:
    """Read every exercise or level of a file, in order, each under its name.

    The names are the exercises' own labels, or else "1", "2" and so on. A file with one problem
    gives it under the file's name. `format` is as for `read_problem`.
    """
    problems = problems_in(path, format=format)
    _warn(problems.values())
    return problems


def parse_problems(
    text: str, *, format: str | None = None, name: str = "<text>"
) -> dict[str, Cnf | Problem]:
    """Read every exercise or level of a text, as `read_problems` does of a file called `name`."""
    problems = parse_source(Source(text, name), format, None)
    _warn(problems.values())
    return problems


def _warn(problems: Iterable[Cnf | Problem]) -> None:
    for warning in dict.fromkeys(each for problem in problems for each in problem.warnings):
        warnings.warn(warning.render(), ReadingWarning, stacklevel=3)


def problems_in(path: StrPath, *, format: str | None = None) -> dict[str, Cnf | Problem]:
    """As `read_problems`, for a caller that shows the problems' warnings itself."""
    return parse_source(Source.read(path), format, path)


def parse_source(
    source: Source, format: str | None, path: StrPath | None
) -> dict[str, Cnf | Problem]:
    """The problems in a text, by name. Without a `path` to look around, nothing is included."""
    if format is not None and format not in FORMATS:
        raise PlayproofError(f"the format must be one of {', '.join(FORMATS)}, not `{format}`")
    format = format or _detect(source)
    if format == "dimacs":
        return {Path(source.name).name: parse_dimacs(source)}
    if format == "json":
        return dict(_json_levels(parse_json(source.text, source.name)))
    library = None if path is None else Library.around(path)
    return dict(exercises_of(source, syntax=format, library=library))


def _detect(source: Source) -> str | None:
    """None means a syntax for formulas, which their own reader tells apart."""
    if _JSON_START.match(source.text):
        return "json"
    if _TPTP_LINE.search(source.text):
        return None
    if _DIMACS_LINE.search(source.text):
        return "dimacs"
    suffixes = [suffix.lower() for suffix in Path(source.name).suffixes]
    return next((_SUFFIXES[suffix] for suffix in suffixes if suffix in _SUFFIXES), None)


def _json_levels(document: Field) -> Iterator[tuple[str, Cnf]]:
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
    check_time()
    words = map(str, field.integers()) if isinstance(field.value, list) else field.text().split("|")
    literals = []
    for word in words:
        found = _LITERAL.fullmatch(word)
        if found is None or int(found[2]) > MAX_ATOM:
            raise field.error(f"holds `{word.strip()[:40]}`; write a catabot like `1 | -2`")
        literals.append(-int(found[2]) if found[1] else int(found[2]))
    return tuple(literals)
