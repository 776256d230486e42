"""Modes: which variables are known at each premise.

Premises run from left to right, except that a comparison, a calculation or a negation waits
until the variables that it needs are known. An argument of a call is an input if it is known by
then, and otherwise an output.
"""

from collections.abc import Iterable, Sequence

from playproof.ceptre.kernel.patterns import needed, variables
from playproof.ceptre.kernel.program import (
    Absent,
    AtStage,
    Call,
    Clause,
    Interval,
    Premise,
    Test,
    Variable,
)
from playproof.ceptre.kernel.syntax import Place


class IllModed(Exception):
    """The premise at `place` needs the variable `name`, and nothing gives it a value."""

    def __init__(self, place: Place, name: str) -> None:
        self.place, self.name = place, name


def binds(premise: Premise) -> set[int]:
    """The variables that are known once a premise has held."""
    return set() if isinstance(premise, Absent | AtStage) else variables(premise.arguments)


def schedule(
    premises: Iterable[Premise], known: set[int], names: Sequence[Variable]
) -> tuple[Premise, ...]:
    """The premises in running order. Adds what they bind to `known`."""
    order: list[Premise] = []
    waiting: list[Premise] = []
    for premise in premises:
        waiting.append(premise)
        while ready := [i for i, p in enumerate(waiting) if not _missing(p, known)]:
            order.append(_directed(waiting.pop(ready[0]), known, names))
            known |= binds(order[-1])
    if waiting:
        raise IllModed(waiting[0].place, names[min(_missing(waiting[0], known))].name)
    return tuple(order)


def _missing(premise: Premise, known: set[int]) -> set[int]:
    if isinstance(premise, Absent):
        return set(premise.shared) - known
    if isinstance(premise, AtStage):
        return set()
    if isinstance(premise, Interval):
        return (variables(premise.arguments[1:]) | needed(premise.arguments)) - known
    if isinstance(premise, Test):
        left, right = (variables((side,)) - known for side in premise.arguments)
        if premise.operator != "==" or (left and right):
            return left | right
    return needed(premise.arguments) - known


def _directed(premise: Premise, known: set[int], names: Sequence[Variable]) -> Premise:
    if isinstance(premise, Call):
        return premise._replace(inputs=tuple(variables((a,)) <= known for a in premise.arguments))
    if isinstance(premise, Absent):
        return premise._replace(premises=schedule(premise.premises, set(known), names))
    if isinstance(premise, Test) and not variables(premise.arguments[1:]) <= known:
        return premise._replace(arguments=(premise.arguments[1], premise.arguments[0]))
    return premise


def schedule_clause(
    clause: Clause, inputs: tuple[bool, ...]
) -> tuple[Clause, tuple[bool, ...], set[int]]:
    """A clause for one mode, the head arguments to match on entry, and what stays unknown."""
    entry = tuple(given and not needed((a,)) for a, given in zip(clause.head, inputs, strict=True))
    known = variables(a for a, given in zip(clause.head, entry, strict=True) if given)
    body = schedule(clause.body, known, clause.variables)
    return clause._replace(body=body), entry, variables(clause.head) - known
