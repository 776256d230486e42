"""DRUP and DRAT as SAT solvers write them, in text or binary. A RAT step is refused by name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import InputError, InvalidCertificate, PlayproofError
from playproof.base.source import Source
from playproof.solvers.drafts import Draft, is_tautology
from playproof.solvers.rup import Premises, UnprovedLemma, rebuild

_WORD = re.compile(r"\S+")
_NUMBER = re.compile(r"-?[0-9]{1,18}")
# Comments, PicoSAT's `%RUPD32` header, and the status lines of a solver's standard output.
_REMARK = re.compile(r"\s*(?:\Z|%|c(?!\S)|s\s+UNSAT|o\s+proof)")
_RECORD = re.compile(rb"([ad])((?:[\x80-\xff]{0,8}[\x01-\x7f])*+)\0")
_LITERAL = re.compile(rb"[\x80-\xff]*[\x01-\x7f]")


class Line(NamedTuple):
    offset: int
    numbers: list[int]
    deletes: bool


def binary_drat(data: bytes, name: str) -> Source | None:
    """The text form of binary DRAT, with a line for each record. None if the data is not that."""
    if data[:1] not in (b"a", b"d") or b"\0" not in data or data.startswith(b"d\0"):
        return None
    lines, offset = [], 0
    while offset < len(data):
        check_time()
        record = _RECORD.match(data, offset)
        if record is None:
            raise PlayproofError(
                f"{name} starts as binary DRAT, but is cut off or damaged at byte {offset}; "
                "if it is binary LRAT, have the solver write text"
            )
        literals = [str(_literal(code)) for code in _LITERAL.findall(record[2])]
        lines.append(" ".join(["d", *literals, "0"] if record[1] == b"d" else [*literals, "0"]))
        offset = record.end()
    return Source("\n".join(lines), name)


def _literal(code: bytes) -> int:
    """Seven bits a byte, lowest first, hold twice the atom, plus one if it is negated."""
    number = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(code))
    return -(number >> 1) if number & 1 else number >> 1


def proof_lines(source: Source) -> Iterator[Line]:
    """The lines of a DRUP or LRAT text that add or delete clauses."""
    offset = 0
    for text in source.text.split("\n"):
        check_time()
        if not _REMARK.match(text):
            yield _line(text, offset, source)
        offset += len(text) + 1


def _line(text: str, offset: int, source: Source) -> Line:
    words = list(_WORD.finditer(text))
    start = offset + words[0].start()
    if "d" in (word[0] for word in words[:2]):  # no answer rests on a deletion, so any will do
        return Line(start, [int(word[0]) for word in words if _NUMBER.fullmatch(word[0])], True)
    for word in words:
        if not _NUMBER.fullmatch(word[0]):
            message = f"expected a number, not `{word[0][:40]}`"
            raise source.error(offset + word.start(), message, length=len(word[0]))
    if int(words[-1][0]) != 0:
        raise source.error(offset + words[-1].end(), "the line must end in 0")
    return Line(start, [int(word[0]) for word in words], False)


def wrong(source: Source, offset: int, fault: str) -> InvalidCertificate:
    return InvalidCertificate(f"{source.name}:{source.locate(offset)[0]}: {fault}")


def rat_error(source: Source, offset: int) -> InputError:
    return source.error(
        offset,
        "this is a RAT step, which is no resolution, so the proof cannot be played",
        hint="have the solver write plain DRUP (CaDiCaL: --plain), or use `catabot solve`",
    )


def read_drup(inputs: Sequence[Iterable[int]], lines: list[Line], source: Source) -> Draft:
    additions = [line for line in lines if not line.deletes]
    for line in additions:
        if line.numbers.count(0) != 1:
            raise source.error(line.offset, "the first line is DRUP, but this one has a second 0")
    try:
        return Draft(inputs, rebuild(inputs, [line.numbers[:-1] for line in additions]))
    except UnprovedLemma as error:
        if error.index == len(additions):
            raise InvalidCertificate(f"{source.name} never reaches the empty clause") from None
        line = additions[error.index]
        if _is_rat(line.numbers[:-1], inputs, lines[: lines.index(line)]):
            raise rat_error(source, line.offset) from None
        fault = "this clause does not follow by unit propagation"
        raise wrong(source, line.offset, fault) from None


def _is_rat(lemma: list[int], inputs: Sequence[Iterable[int]], earlier: list[Line]) -> bool:
    """Whether, on some literal, each of the lemma's resolvents follows by unit propagation."""
    copies = Counter(map(frozenset, inputs))
    for line in earlier:
        clause = frozenset(line.numbers) - {0}
        if not line.deletes:
            copies[clause] += 1
        elif len(clause) > 1 and copies[clause]:  # like drat-trim, keep the units
            copies[clause] -= 1
    clauses = list(+copies)
    premises = Premises(clauses, range(len(clauses)))

    def follows(pivot: int, other: int) -> bool:
        resolvent = {*lemma, *(clauses[other] - {-pivot})}
        return is_tautology(resolvent) or premises.chain(resolvent) is not None

    return any(all(follows(pivot, n) for n in premises.holding[-pivot]) for pivot in lemma)
