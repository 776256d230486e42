"""TPTP problems in CNF and FOF, with their includes."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.logic.formulas import functions_of
from playproof.logic.problems import Names, Problem, Statement
from playproof.logic.terms import App
from playproof.logic.tptp_syntax import MAX_DISTINCT, Annotated, Include, TptpParser, all_different

MAX_INCLUDE_DEPTH = 32

_DISTINCT = "distinct_objects"


class Library(NamedTuple):
    """The folders in which included files are sought, in order."""

    folders: tuple[Path, ...]
    confined: bool

    @classmethod
    def around(cls, problem: StrPath) -> "Library":
        """For one's own files: the problem's folder, $TPTP, the folders above, the current one."""
        own, *above = Path(problem).absolute().parents
        named = [Path(root)] if (root := os.environ.get("TPTP")) else []
        return cls((own, *named, *above, Path()), confined=False)

    @classmethod
    def confined_to(cls, folder: StrPath) -> "Library":
        """For other people's text: no path or link leads out of this folder."""
        return cls((Path(os.path.realpath(folder)),), confined=True)

    def find(self, file: str, beside: Path | None) -> Path | None:
        if "\0" in file:
            return None
        for folder in (beside, *self.folders) if beside else self.folders:
            path = Path(os.path.realpath(folder / file.replace("\\", "/")))
            allowed = not self.confined or path.is_relative_to(self.folders[0])
            if allowed and os.path.isfile(path):
                return path
        return None


def parse_tptp(source: Source, *, library: Library | None = None) -> Problem:
    """Read a problem. Without a library, no file is opened and `include` is an error."""
    reader, names = _Reader(library), Names()
    entries = reader.entries(source, ())
    statements = [Statement(names.like(each.name), each.role, each.formula) for each in entries]
    if not statements:
        raise source.error(0, "there is no formula in this problem")
    if len(reader.objects) > 1:
        differ = all_different([App(name) for name in reader.objects])
        statements.append(Statement(names.like(_DISTINCT), "axiom", differ))
    return Problem(Path(source.name).name, tuple(statements))


def states_distinct_objects(statement: Statement) -> bool:
    """Whether this is the axiom that the reader adds, which no file holds."""
    names = [name for name, _ in functions_of(statement.formula)]
    if not (statement.name.startswith(_DISTINCT) and all(name[:1] == '"' for name in names)):
        return False
    return statement.formula == all_different([App(name) for name in names])


class _Reader:
    def __init__(self, library: Library | None) -> None:
        self.objects: dict[str, None] = {}
        self._library = library
        self._files: dict[Path, list[Annotated]] = {}

    def entries(self, source: Source, within: tuple[Path, ...]) -> list[Annotated]:
        """A file's formulas. One that arrives through several includes counts once."""
        parser, found = TptpParser(source), dict[int, Annotated]()
        for entry in parser.entries():
            new = self._include(parser, entry, within) if isinstance(entry, Include) else [entry]
            found.update((id(each), each) for each in new)
        for name, at in parser.distinct_objects.items():
            self.objects[name] = None
            if len(self.objects) > MAX_DISTINCT:
                raise parser.error(f"more than {MAX_DISTINCT} distinct objects", at=at)
        return list(found.values())

    def _include(
        self, parser: TptpParser, include: Include, within: tuple[Path, ...]
    ) -> Iterator[Annotated]:
        path = self._locate(parser, include, within)
        if path not in self._files:
            self._files[path] = self.entries(Source.read(path), (*within, path))
        entries, wanted = self._files[path], include.selection
        if wanted and (absent := wanted - {entry.name for entry in entries}):
            raise parser.error(f"{include.file} has no formula `{min(absent)}`", at=include.at)
        return (entry for entry in entries if wanted is None or entry.name in wanted)

    def _locate(self, parser: TptpParser, include: Include, within: tuple[Path, ...]) -> Path:
        if self._library is None:
            hint = "put the included formulas into the text itself"
            raise parser.error("`include` is not allowed here", at=include.at, hint=hint)
        path = self._library.find(include.file, within[-1].parent if within else None)
        if path is None:
            hint = "set the environment variable TPTP to the folder that holds `Axioms`"
            message = f"cannot find the included file {include.file}"
            raise parser.error(message, at=include.at, hint="" if self._library.confined else hint)
        if path in within:
            raise parser.error(f"{include.file} includes itself", at=include.at)
        if len(within) >= MAX_INCLUDE_DEPTH:
            message = f"includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}"
            raise parser.error(message, at=include.at)
        return path
