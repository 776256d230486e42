"""A teacher's sheet as separate exercises, so that one that cannot be read hides no other."""

from collections.abc import Sequence
from typing import NamedTuple

from playproof.base.errors import Diagnostic, InputError, LimitReached
from playproof.base.source import Source
from playproof.catabot.protocols import AnyProblem
from playproof.logic.infix.exercises import read_exercise
from playproof.logic.infix.sheets import Exercise, exercises_in
from playproof.logic.infix.signs import TURNSTILES, scan
from playproof.logic.inputs import parse_source

MAX_EXERCISES = 100

_NAME = "sheet"
_STAND_IN = " Unread"  # an atom, in place of the rest of a line that cannot be read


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
        readings = [Reading("1" if n == _NAME else n, each) for n, each in problems.items()]
    except InputError:
        readings = _one_by_one(source)
        if all(each.problem is None for each in readings):
            raise
    if len(readings) > MAX_EXERCISES:
        raise LimitReached(f"this has {len(readings)} exercises; set {MAX_EXERCISES} at a time")
    return readings


def _one_by_one(source: Source) -> list[Reading]:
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
    while len(faults) <= MAX_EXERCISES:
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
        ending = f" |-{_STAND_IN}" if _has_turnstile(line[cut:]) else ""
        lines[fault.line - 1] = line[:cut] + _STAND_IN + ending
    return [], source, faults


def _has_turnstile(text: str) -> bool:
    """Faults in the text are stepped over."""
    while text:
        try:
            return any(each.word in TURNSTILES for line in scan(Source(text)) for each in line)
        except InputError as error:
            at = error.diagnostics[0].column - 1
            text = text[:at] + text[at + 1 :] if at < len(text) else ""
    return False
