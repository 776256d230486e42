"""Terms with variables: matching them against ground terms, and building ground terms."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from playproof.ceptre.kernel.syntax import Place
from playproof.ceptre.kernel.terms import Compound, Term, compound

MAX_BITS = 1_000_000  # of a product; squaring at each step would soon fill the memory


class Var(NamedTuple):
    slot: int


class Struct(NamedTuple):
    functor: str
    arguments: "tuple[Pattern, ...]"


class Successor(NamedTuple):
    """`base + amount` in the naturals. As a pattern it matches every number from `amount` up."""

    base: "Pattern"
    amount: int
    functor: str | None


class Arithmetic(NamedTuple):
    """A calculation. It cannot be run backwards, so its variables must be known."""

    operator: str
    left: "Pattern"
    right: "Pattern"
    place: Place


Pattern = Term | Var | Struct | Successor | Arithmetic
#: A value for each variable, or None while it is unknown.
Values = list[Term | None]

# These are total, so that no order of evaluation fails where another would not.
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": lambda a, b: max(a - b, 0),  # of naturals
    "minus": operator.sub,  # of signed numbers
    "times": operator.mul,
    "/": lambda a, b: a // b if b else 0,
    "mod": lambda a, b: a % b if b else a,
    "min": min,
    "max": max,
    "distance": lambda a, b: abs(a - b),
}


def parts(patterns: Iterable[Pattern]) -> Iterator[Pattern]:
    """The patterns and all patterns inside them."""
    for pattern in patterns:
        yield pattern
        if isinstance(pattern, Struct):
            yield from parts(pattern.arguments)
        elif isinstance(pattern, Successor):
            yield from parts((pattern.base,))
        elif isinstance(pattern, Arithmetic):
            yield from parts((pattern.left, pattern.right))


def variables(patterns: Iterable[Pattern]) -> set[int]:
    return {part.slot for part in parts(patterns) if isinstance(part, Var)}


def needed(patterns: Iterable[Pattern]) -> set[int]:
    """The variables that must be known before these patterns can be matched."""
    return variables(part for part in parts(patterns) if isinstance(part, Arithmetic))


def match(pattern: Pattern, term: Term, values: Values) -> bool:
    """Whether the term fits. Binds variables as it goes, also when it then fails."""
    if isinstance(pattern, Var):
        known = values[pattern.slot]
        if known is None:
            values[pattern.slot] = term
        return known is None or known == term
    if isinstance(pattern, Struct):
        return (
            isinstance(term, Compound)
            and term.functor == pattern.functor
            and match_all(pattern.arguments, term.arguments, values)
        )
    if isinstance(pattern, Successor):
        amount = pattern.amount
        while amount and isinstance(term, Compound) and term.functor == pattern.functor:
            term, amount = term.arguments[0], amount - 1
        if isinstance(term, int):
            return term >= amount and match(pattern.base, term - amount, values)
        return not amount and match(pattern.base, term, values)
    return build(pattern, values) == term


def match_all(patterns: tuple[Pattern, ...], terms: tuple[Term, ...], values: Values) -> bool:
    if len(patterns) != len(terms):
        return False
    for pattern, term in zip(patterns, terms):  # noqa: B905, SIM110 - the innermost loop
        if not match(pattern, term, values):
            return False
    return True


def build(pattern: Pattern, values: Values) -> Term:
    """The term that a pattern stands for. Its variables must be known."""
    if isinstance(pattern, Var):
        value = values[pattern.slot]
        assert value is not None
        return value
    if isinstance(pattern, Struct):
        return compound(pattern.functor, build_all(pattern.arguments, values))
    if isinstance(pattern, Successor):
        term = build(pattern.base, values)
        if isinstance(term, int):
            return term + pattern.amount
        for _ in range(pattern.amount):
            term = compound(pattern.functor or "", (term,))
        return term
    if isinstance(pattern, Arithmetic):
        return calculate(pattern, build(pattern.left, values), build(pattern.right, values))
    return pattern


def build_all(patterns: tuple[Pattern, ...], values: Values) -> tuple[Term, ...]:
    return tuple([build(pattern, values) for pattern in patterns])


def calculate(calculation: Arithmetic, left: Term, right: Term) -> int:
    place = calculation.place
    result = OPERATIONS[calculation.operator](number(left, place), number(right, place))
    if result.bit_length() > MAX_BITS:
        raise place.fault("huge number", limit=MAX_BITS)
    return result


def number(term: Term, place: Place) -> int:
    if not isinstance(term, int):
        raise place.fault("not a number", term=term)
    return term
