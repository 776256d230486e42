"""Problems as people write them: on a blackboard, in textbooks, in LaTeX and for Carnap.

The passes are `signs` (tokens), `labels`, `prefixes` (quantifiers), `sheets` (entries and
exercises), `grammar` with `precedence` and `words`, and `exercises` (the checks).
"""

from collections.abc import Iterable

from playproof.base.errors import Diagnostic, InputError
from playproof.base.source import Source
from playproof.logic.formulas import Formula
from playproof.logic.infix.exercises import read_exercise
from playproof.logic.infix.sheets import exercises_in
from playproof.logic.problems import Problem

_MOST_FAULTS = 20


def parse_infix(source: Source, name: str) -> list[tuple[str, Problem]]:
    """Each exercise of a text, with its label. An error lists each exercise's first fault."""
    problems, faults = [], list[Diagnostic]()
    for label, entries in exercises_in(source):
        try:
            problems.append((label, read_exercise(entries, source, name)))
        except InputError as error:
            faults += error.diagnostics
    if faults:
        raise InputError(faults[:_MOST_FAULTS])
    if not problems:
        raise source.error(0, "there is no formula in this problem")
    return problems


def parse_formula(text: str, *, variables: Iterable[str] = ()) -> Formula:
    """Read one formula. The names in `variables` are free variables in it."""
    source = Source(text.strip(), "<formula>")
    entries = [entry for exercise in exercises_in(source) for entry in exercise.entries]
    if len(entries) != 1:
        raise source.error(0, "expected one formula")
    goal = entries[0]._replace(role=entries[0].role._replace(kind="goal"))
    return read_exercise([goal], source, "", variables=variables).statements[0].formula
