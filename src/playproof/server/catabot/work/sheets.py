"""A teacher's sheet as separate exercises, so that one that cannot be read hides no other.

The reader refuses a text whole. Two ways round that are tried: a numbered list is read a line at
a time, and in any other sheet a stand-in takes the place of what stops the reader.
"""

from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from playproof.base.errors import Diagnostic, InputError, LimitReached
from playproof.base.source import Source
from playproof.catabot.protocols import AnyProblem
from playproof.logic.infix import parse_infix
from playproof.logic.infix.exercises import read_exercise
from playproof.logic.infix.labels import Line, labelled, role_of
from playproof.logic.infix.sheets import Exercise, exercises_in
from playproof.logic.infix.signs import CONNECTIVES, QUANTIFIERS, TURNSTILES, Token, is_name, scan
from playproof.logic.inputs import parse_source

MAX_EXERCISES = 100

_NAME = "sheet"
_STAND_IN = " Unread"  # an atom, in place of the rest of a line that cannot be read
_THEREFORE = (*TURNSTILES, "/")
_LOGIC = frozenset((*_THEREFORE, *CONNECTIVES, *QUANTIFIERS, "~", "=", "v"))
_MOST_FAULTS = 3 * MAX_EXERCISES


class Reading(NamedTuple):
    """One exercise: its problem, or else why it cannot be read."""

    label: str
    problem: AnyProblem | None
    faults: Sequence[Diagnostic] = ()


def read_sheet(text: str) -> list[Reading]:
    """Raises InputError only if the exercises cannot be told apart, or none can be read."""
    source = Source(text, _NAME)
    try:
        problems = parse_source(source, None, None)
    except InputError:
        readings = _as_a_list(source) or _with_stand_ins(source)
        if all(each.problem is None for each in readings):
            raise
    else:
        readings = [Reading("1" if n == _NAME else n, each) for n, each in problems.items()]
        if all(getattr(each, "notation", "") == "infix" for each in problems.values()):
            # The reader takes a line without a conclusion for premises of the next exercise.
            readings = max(readings, _as_a_list(source), key=len)
    if len(readings) > MAX_EXERCISES:
        raise LimitReached(f"this has {len(readings)} exercises; set {MAX_EXERCISES} at a time")
    return readings


def _tokens(source: Source) -> list[list[Token]]:
    """The tokens of each line, with `?` for each character that the reader refuses."""
    lines = source.text.split("\n")
    for _ in range(_MOST_FAULTS):
        try:
            return scan(Source("\n".join(lines), source.name))
        except InputError as error:
            fault = error.diagnostics[0]
            line = lines[fault.line - 1]
            lines[fault.line - 1] = f"{line[: fault.column - 1]}?{line[fault.column :]}"
    return []


def _concludes(tokens: Sequence[Token]) -> bool:
    return any(token.word in _THEREFORE for token in tokens)


def _as_a_list(source: Source) -> list[Reading]:
    """Each line alone, if the sheet is a list of numbered arguments, perhaps under a title."""
    lines = labelled(_tokens(source), source)
    items = list(dropwhile(lambda line: _is_title(line, source), lines))
    labels = {line.label for line in items if line.tokens and not line.is_heading} - {None}
    if len(labels) < len(items) or sum(_concludes(line.tokens) for line in items) < 2:
        return []
    for above, line in pairwise(items):  # numbered premises above their conclusion
        if line.tokens[0].word in _THEREFORE and not _concludes(above.tokens):
            return []
    return [_alone(line, source) for line in items]


def _is_title(line: Line, source: Source) -> bool:
    """Whether this is a bare heading or prose, and cannot be a premise of what follows."""
    if not line.tokens or (line.label is not None and not line.is_heading):
        return line.is_heading
    words, role = [token.word for token in line.tokens], role_of(line.tokens, source)
    has_logic = not _LOGIC.isdisjoint(words) or (role.length > 0 and role.kind != "goal")
    return not has_logic and any(is_name(one) and is_name(two) for one, two in pairwise(words))


def _alone(line: Line, sheet: Source) -> Reading:
    label, start, end = str(line.label), line.tokens[0].start, line.tokens[-1].end
    row, column = sheet.locate(start)
    source = Source("\n" * (row - 1) + " " * (column - 1) + sheet.text[start:end], sheet.name)
    try:
        found = parse_infix(source, f"{_NAME}, exercise {label}")
        if len(found) > 1:
            raise sheet.error(start, "this line has several exercises", hint="give each its own")
        if found[0][1].conjecture is None:
            raise sheet.error(start, "this has no conclusion", hint="write `|-` before it")
    except InputError as error:
        return Reading(label, None, error.diagnostics)
    return Reading(label, found[0][1])


def _with_stand_ins(source: Source) -> list[Reading]:
    exercises, source, faults = _told_apart(source)
    labels = [each.label for each in exercises]
    if not all(labels) or len(set(labels)) < len(labels):
        labels = [str(number) for number in range(1, len(labels) + 1)]
    readings, placed = [], set[int]()
    for label, (_, entries) in zip(labels, exercises, strict=True):
        starts = [token.start for entry in entries for token in (entry.first, *entry.tokens)]
        lines = {source.locate(start)[0] for start in starts} & faults.keys()
        placed |= lines
        try:
            if lines:
                raise InputError(faults[line] for line in sorted(lines))
            problem = read_exercise(entries, source, f"{_NAME}, exercise {label}")
            readings.append(Reading(label, problem))
        except InputError as error:
            readings.append(Reading(label, None, error.diagnostics))
    # A lost line may be a premise of any exercise, and then no verdict could be trusted.
    return readings if placed == faults.keys() else []


def _told_apart(source: Source) -> tuple[list[Exercise], Source, dict[int, Diagnostic]]:
    """The exercises, the text that they were found in, and each line's fault that hid them.

    A fault such as an open bracket stops the reader before it knows the exercises. So the line is
    cut off there, and ends in a stand-in that keeps its place in its exercise.
    """
    written, lines = source.text.split("\n"), source.text.split("\n")
    faults, cuts = dict[int, Diagnostic](), dict[int, int]()
    for _ in range(_MOST_FAULTS):
        source = Source("\n".join(lines), source.name)
        try:
            return exercises_in(source), source, faults
        except InputError as error:
            fault = error.diagnostics[0]
        line, cut = written[fault.line - 1], fault.column - 1
        if cut >= cuts.get(fault.line, len(line) + 1):
            break
        faults.setdefault(fault.line, fault)
        cuts[fault.line] = cut
        lines[fault.line - 1] = line[:cut] + _STAND_IN
        if any(map(_concludes, _tokens(Source(line[cut:])))):
            lines[fault.line - 1] += f" |-{_STAND_IN}"
    return [], source, faults
