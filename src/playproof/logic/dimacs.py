"""The reader of DIMACS, as it is really found."""

import re
from collections.abc import Iterable

from playproof.base.clock import check_time
from playproof.base.errors import Diagnostic
from playproof.base.source import Source
from playproof.logic.cnf import MAX_ATOM, Cnf

_WORD = re.compile(r"\S+")
_LITERAL = re.compile(r"0+|[-+]?0*[1-9][0-9]*")
_PLAIN_LINE = re.compile(r"(?:[ \t]*+(?:-?[1-9][0-9]{0,8}|0)(?![^ \t]))++[ \t]*")
_HEADER = re.compile(r"\s*p\s+cnf\s+([0-9]{1,18})\s+([0-9]{1,18})(?:\s+0)?\s*(?:c\b.*)?", re.I)
_NAME = re.compile(r"\s*c\s+var\s+([1-9][0-9]{0,8})\s+(\S.*)")
_OTHER_DIALECTS = {"a": "quantifiers (QDIMACS)", "e": "quantifiers (QDIMACS)", "x": "XOR clauses"}


def parse_dimacs(source: Source) -> Cnf:
    """Read DIMACS CNF. A comment `c var 3 rain` names an atom. Harmless faults are warnings."""
    reader = _Reader(source)
    offset = 0
    for line in source.text.partition("\x1a")[0].split("\n"):  # DOS ends files with Ctrl-Z
        check_time()
        reader.read(line, offset)
        offset += len(line) + 1
    return reader.finish()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.clauses: list[tuple[int, ...]] = []
        self.open: list[int] = []
        self.names: dict[int, str] = {}
        self.warnings: list[Diagnostic] = []
        self.header: tuple[int, int, int] | None = None  # offset, atoms, clauses
        self.last = 0  # the offset of the last line of literals
        self.ended = False

    def read(self, line: str, offset: int) -> None:
        text = line.strip()
        start = offset + len(line) - len(line.lstrip())
        if text == "%" and (self.clauses or self.open):
            self.ended = True
        elif not text or text[0] in "cC%#":
            if named := _NAME.fullmatch(line):
                self.names[int(named[1])] = named[2].strip()
        elif self.ended:
            if text != "0":
                raise self.source.error(start, "a lone `%` ended the problem, but more follows")
        elif text[0] in "pP":
            self._header(line, start)
        else:
            self.last = start
            plain = _PLAIN_LINE.fullmatch(line)
            self._add(map(int, line.split()) if plain else self._literals(line, offset))

    def _header(self, line: str, start: int) -> None:
        found, length = _HEADER.fullmatch(line), len(line.strip())
        if found is None:
            other = re.match(r"\s*p\s+(?!cnf\b)([a-z]+)", line)
            message = f"`p {other[1]}` files are not supported" if other else "malformed header"
            raise self.source.error(
                start, message, length=length, hint="write `p cnf ATOMS CLAUSES`"
            )
        if self.header is not None or self.clauses or self.open:
            message = "the header must come once, before the clauses"
            raise self.source.error(start, message, length=length)
        self.header = (start, int(found[1]), int(found[2]))

    def _literals(self, line: str, offset: int) -> Iterable[int]:
        for index, found in enumerate(_WORD.finditer(line)):
            word = found[0].replace("\u2212", "-")
            if word == "c" or word[0] in "%#":
                return
            if not _LITERAL.fullmatch(word):
                dialect = _OTHER_DIALECTS.get(word.rstrip("-0123456789")) if index == 0 else None
                problem = f"expected a literal such as 3 or -3, not `{word[:40]}`"
                message = f"{dialect} are not supported" if dialect else problem
            elif len(word) > 20 or abs(int(word)) > MAX_ATOM:
                message = f"this atom is above the limit of {MAX_ATOM}"
            else:
                yield int(word)
                continue
            raise self.source.error(offset + found.start(), message, length=len(word))

    def _add(self, literals: Iterable[int]) -> None:
        for literal in literals:
            if literal:
                self.open.append(literal)
            else:
                self.clauses.append(tuple(self.open))
                self.open.clear()

    def _warn(self, offset: int, message: str) -> None:
        self.warnings.append(self.source.diagnostic(offset, message, severity="warning"))

    def finish(self) -> Cnf:
        if self.open:
            self._warn(self.last, "the last clause has no closing 0")
            self._add([0])
        if self.header is not None:
            self._compare(*self.header)
        elif not self.clauses:
            raise self.source.error(0, "there is no `p cnf` header and no clause")
        return Cnf(tuple(self.clauses), self.names, tuple(self.warnings))

    def _compare(self, offset: int, atoms: int, count: int) -> None:
        if count and len(self.clauses) == count + 1 and not self.clauses[-1]:
            # SATLIB's end mark without its `%`. As a clause it would refute any problem.
            self._warn(self.last, "this 0 follows the last declared clause, and is ignored")
            self.clauses.pop()
        if len(self.clauses) != count:
            self._warn(
                offset, f"the header says {count} clauses, but there are {len(self.clauses)}"
            )
        top = max((abs(literal) for clause in self.clauses for literal in clause), default=0)
        if top > atoms:
            self._warn(offset, f"the header says {atoms} atoms, but atom {top} occurs")
