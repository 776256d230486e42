"""The side conditions of the first-order rules, each as what is wrong when it fails."""

from collections.abc import Sequence
from enum import Enum
from typing import TypeVar

from playproof.catabot.kernel.refusals import Refusal

T = TypeVar("T")


class Fault(Enum):
    NO_CLAUSE = "there is no clause {}: {}"
    NO_LITERAL = "there is no literal {}: {}"
    NO_VARIABLE = "there is no variable {}: {}"
    NO_FUNCTION = "there is no function symbol {}: {}"
    NO_SIDE = "there is no side {}: {}"
    NO_TERM = "there is no term at that position"
    SAME_VARIABLE = "it takes two different variables"
    SAME_LITERAL = "it takes two different literals"
    UNLIKE_LITERALS = "the literals differ in their predicate or their sign"
    OTHER_PREDICATE = "the literals have different predicates"
    SAME_SIGN = "the literals have the same sign"
    NO_EQUATION = "the literal is not a positive equation"
    CLASH = "the terms do not unify: their function symbols clash"
    OCCURS = "the terms do not unify: a variable would occur in its own value"
    TOO_LARGE = "the clause would pass the limit of {} symbols, or of {} levels"


def pick(items: Sequence[T], number: int, fault: Fault) -> T:
    """The item with this number, counted from 0."""
    if not 0 <= number < len(items):
        known = f"they are numbered 0 to {len(items) - 1}" if items else "there are none"
        raise Refusal(fault, number, known)
    return items[number]
