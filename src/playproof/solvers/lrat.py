"""LRAT and DRUP, to and from resolution steps. In these files clauses count from 1."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playproof.base.errors import InvalidCertificate
from playproof.base.source import Source
from playproof.proof.resolution import Clause, Derivation, Step, in_order, is_tautology, resolve
from playproof.solvers.rup import UnprovedLemma, analyse, follow, rebuild

_WORD = re.compile(r"\S+")
_NUMBER = re.compile(r"-?[0-9]{1,18}")


def write_lrat(derivation: Derivation) -> str:
    """One line per step: `id literals 0 parent parent 0`."""
    lines = []
    for number, (left, right, _) in enumerate(derivation.steps, derivation.inputs):
        literals = in_order(derivation.clauses[number])
        lines.append(" ".join(map(str, (number + 1, *literals, 0, left + 1, right + 1, 0))) + "\n")
    return "".join(lines)


class _Line(NamedTuple):
    offset: int
    numbers: list[int]


def read_proof(inputs: Sequence[Iterable[int]], source: Source) -> Derivation:
    """The refutation in an LRAT or DRUP text. An LRAT line that is one mating stays that mating.

    Raises InputError for a malformed text, and InvalidCertificate for a wrong proof.
    """
    lines = list(_lines(source))
    if lines and lines[0].numbers.count(0) == 1:
        return _read_drup(inputs, lines, source)
    reader = _LratReader(Derivation(inputs), source)
    for line in lines:
        reader.read(line)
    if frozenset() not in reader.derivation.clauses:
        raise InvalidCertificate(f"{source.name} never reaches the empty clause")
    return reader.derivation


def _lines(source: Source) -> Iterator[_Line]:
    """The lines that add a clause. Deletions only save a checker's memory, and are skipped."""
    offset = 0
    for text in source.text.split("\n"):
        words = list(_WORD.finditer(text))
        if words and words[0][0] != "c" and "d" not in (word[0] for word in words[:2]):
            for word in words:
                if not _NUMBER.fullmatch(word[0]):
                    message = f"expected a number, not `{word[0][:40]}`"
                    raise source.error(offset + word.start(), message, length=len(word[0]))
            if int(words[-1][0]) != 0:
                raise source.error(offset + words[-1].end(), "the line must end in 0")
            yield _Line(offset + words[0].start(), [int(word[0]) for word in words])
        offset += len(text) + 1


def _wrong(source: Source, offset: int, problem: str) -> InvalidCertificate:
    return InvalidCertificate(f"{source.name}:{source.locate(offset)[0]}: {problem}")


def _read_drup(inputs: Sequence[Iterable[int]], lines: list[_Line], source: Source) -> Derivation:
    for line in lines:
        if line.numbers.count(0) != 1:
            raise source.error(line.offset, "the first line is DRUP, but this one has a second 0")
    try:
        return Derivation(inputs, rebuild(inputs, [line.numbers[:-1] for line in lines]))
    except UnprovedLemma as error:
        if error.index == len(lines):
            raise InvalidCertificate(f"{source.name} never reaches the empty clause") from None
        problem = "this clause does not follow by unit propagation"
        raise _wrong(source, lines[error.index].offset, problem) from None


class _LratReader:
    def __init__(self, derivation: Derivation, source: Source) -> None:
        self.derivation = derivation
        self.source = source
        # None stands for a tautology that no step made. It is true, and never propagates.
        self.places: dict[int, int | None] = {n + 1: n for n in range(derivation.inputs)}

    def read(self, line: _Line) -> None:
        name, *rest = line.numbers
        if name < 1 or rest.count(0) != 2:
            raise self.source.error(line.offset, "an LRAT line is `id literals 0 parents 0`")
        if name in self.places:
            raise _wrong(self.source, line.offset, f"clause {name} exists already")
        middle = rest.index(0)
        claim, hints = frozenset(rest[:middle]), rest[middle + 1 : -1]
        for hint in hints:
            if hint < 0:
                raise self.source.error(line.offset, "RAT steps are not resolution steps")
            if hint not in self.places:
                raise _wrong(self.source, line.offset, f"clause {hint} does not exist yet")
        parents = [place for hint in hints if (place := self.places[hint]) is not None]
        place = self._mating(claim, parents)
        if place is None and not is_tautology(claim):
            place = self._chain(claim, parents)
            if place is None:
                raise _wrong(
                    self.source, line.offset, f"clause {name} does not follow from its parents"
                )
        self.places[name] = place

    def _mating(self, claim: Clause, parents: list[int]) -> int | None:
        if len(parents) == len(set(parents)) == 2:
            left, right = (self.derivation.clauses[parent] for parent in parents)
            for pivot in left:
                if -pivot in right and resolve(left, right, pivot) == claim:
                    return self.derivation.add(Step(parents[0], parents[1], pivot))
        return None

    def _chain(self, claim: Clause, parents: list[int]) -> int | None:
        false, reasons = set(claim), dict[int, int]()
        for parent in parents:
            left = self.derivation.clauses[parent] - false
            if not left:
                return follow(
                    self.derivation, analyse(self.derivation.clauses, parent, reasons), int
                )
            if len(left) == 1 and -(literal := min(left)) not in false:
                false.add(-literal)
                reasons[literal] = parent
        return None
