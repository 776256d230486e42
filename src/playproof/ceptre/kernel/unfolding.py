"""Printing the terms whose text has no bound: compound terms, and unary or very long numbers."""

from collections.abc import Callable
from decimal import Decimal

from playproof.base.errors import LimitReached
from playproof.ceptre.kernel.terms import Compound, Term

MAX_PRINTED = 50_000_000  # characters of one term; sharing lets a term double at each step


def show_compound(
    term: Compound,
    show_leaf: Callable[[Term, str], str],
    argument_types: Callable[[str, int], tuple[str, ...]],
) -> str:
    pieces: list[str] = []
    size = 0
    stack: list[tuple[Term, str]] = [(term, "")]
    while stack:
        part, kind = stack.pop()
        if isinstance(part, Compound):
            piece = "(" + part.functor
            stack.append((")", ""))
            kinds = argument_types(part.functor, len(part.arguments))
            for pair in zip(reversed(part.arguments), reversed(kinds), strict=True):
                stack += (pair, (" ", ""))
        else:
            piece = show_leaf(part, kind)
        pieces.append(piece)
        size += len(piece)
        _check_size(size)
    return "".join(pieces)


def show_number(value: int, zero: str | None, successor: str | None) -> str:
    """In unary if there is a successor to do it with, and otherwise in digits."""
    if successor is None:
        return str(Decimal(value))  # `str` alone refuses very long numbers
    _check_size(4 * value)
    return f"({successor} " * value + f"{zero}" + ")" * value


def _check_size(characters: int) -> None:
    if characters > MAX_PRINTED:
        raise LimitReached(f"a term has grown to more than {MAX_PRINTED:,} characters")
