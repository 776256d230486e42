"""The legal factorings, matings and swaps of given parents."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product

from playproof.base.errors import IllegalMove
from playproof.catabot.first_order.manual import shapes_agree
from playproof.catabot.first_order.moves import Move, derive
from playproof.logic.clauses import Clause
from playproof.logic.matching import positions
from playproof.logic.terms import Var, same_symbol, variables


@lru_cache(maxsize=2**16)  # each view of a play asks again about all its earlier catabots
def options(
    verb: str, parents: tuple[Clause, ...], assisted: bool, at_tanks: bool
) -> tuple[tuple[int, ...], ...]:
    """The details of each legal move. Without `at_tanks`, no swap replaces a mere tank."""
    found = []
    for details in _candidates(verb, parents, at_tanks):
        move = Move(verb, (), details)
        try:
            derive(move, parents, ())
        except IllegalMove:
            continue
        if assisted or (verb != "factor" and shapes_agree(move, parents)):
            found.append(details)
    return tuple(found)


def _candidates(verb: str, parents: Sequence[Clause], at_tanks: bool) -> Iterator[tuple[int, ...]]:
    left, right = enumerate(parents[0]), enumerate(parents[-1])
    for (a, one), (b, other) in combinations(left, 2) if verb == "factor" else product(left, right):
        if verb != "swap":
            same_sign = one.positive == other.positive
            if one.predicate == other.predicate and same_sign == (verb == "factor"):
                yield a, b
        elif one.is_equation and one.positive:
            for (path, old), (pan, side) in product(positions(other.args), enumerate(one.args)):
                if (
                    at_tanks
                    if isinstance(old, Var)
                    else (isinstance(side, Var) or same_symbol(old, side))
                ):
                    yield a, pan, b, *path


def is_idle_swap(move: Move, parents: Sequence[Clause]) -> bool:
    """Whether a swap only wraps a stack in further bricks, or swaps a pan for itself."""
    balance, pan, block, *path = move.details
    sides = parents[0][balance].args
    old, new = sides[pan], sides[1 - pan]
    if isinstance(old, Var) and old.name in variables([new]):
        return True
    itself = move.parents[0] == move.parents[1] and (block, path) == (balance, [pan])
    return itself and set(variables([new])) <= set(variables([old]))
