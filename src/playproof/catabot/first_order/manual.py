"""Unification by hand: the drops and pipes that an assisted move stands for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playproof.catabot.first_order.moves import Move, derive, facing
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.logic.clauses import Clause, normalized
from playproof.logic.terms import App, Symbol, Term, Var


class Touch(NamedTuple):
    """A drop or a pipe on the first or the second parent, and the clause that it leaves."""

    side: int
    verb: str
    details: tuple[int, ...]
    result: Clause


def shapes_agree(move: Move, parents: Sequence[Clause]) -> bool:
    """Whether the terms that a legal move unifies have their tanks in the same places."""
    return all(type(one) is type(other) for one, other in _leaves(move, parents))


def touches(move: Move, parents: Sequence[Clause], tray: Sequence[Symbol]) -> Iterator[Touch]:
    """What a manual player does before a legal mate or swap, or in place of a legal factor."""
    clauses = list(parents)
    while found := _next_touch(move, clauses, tray):
        side, touch = found
        literals = derive(touch, [clauses[side]], tray)
        merged, details = list(dict.fromkeys(literals)), list(move.details)
        for end, slot in enumerate((0, 2 if move.verb == "swap" else 1)):
            if end == side or move.verb == "factor":
                details[slot] = merged.index(literals[details[slot]])
        clauses[side], move = normalized(merged), move._replace(details=tuple(details))
        yield Touch(side, touch.verb, touch.details, clauses[side])


def _next_touch(
    move: Move, parents: Sequence[Clause], tray: Sequence[Symbol]
) -> tuple[int, Move] | None:
    for one, other in _leaves(move, parents):
        side, tank, met = (
            (0, one, other) if isinstance(one, Var) else (len(parents) - 1, other, one)
        )
        assert isinstance(tank, Var)
        names = variables_of(parents[side])
        if isinstance(met, App):
            brick = tray.index(Symbol(met.symbol, len(met.args)))
            return side, Move("drop", (), (names.index(tank.name), brick))
        if move.verb == "factor" and tank != met:
            return side, Move("pipe", (), (names.index(tank.name), names.index(met.name)))
    return None


def _leaves(move: Move, parents: Sequence[Clause]) -> Iterator[tuple[Term, Term]]:
    """The pairs of facing terms of which at least one is a variable."""
    pairs = list(zip(*facing(move, parents), strict=True))[::-1]
    while pairs:
        one, other = pairs.pop()
        if isinstance(one, App) and isinstance(other, App):
            pairs.extend(list(zip(one.args, other.args, strict=True))[::-1])
        else:
            yield one, other
