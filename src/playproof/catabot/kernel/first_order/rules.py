"""What each move makes of its parents.

Drop, pipe and factor give an instance of a clause. Mate is binary resolution and swap is
paramodulation, both with a most general unifier on parents that share no variable.
The literals that these functions return are neither merged nor renamed.
"""

from collections.abc import Sequence
from typing import TypeVar

from playproof.base.errors import IllegalMove
from playproof.catabot.kernel.first_order.moves import Move
from playproof.catabot.kernel.first_order.unification import bind, unify
from playproof.logic.clauses import Literal, arguments
from playproof.logic.terms import App, Path, Symbol, Term, Var, replace_at, term_at, variables

T = TypeVar("T")
Literals = Sequence[Literal]


def pick(items: Sequence[T], number: int, noun: str) -> T:
    if not 0 <= number < len(items):
        known = f"they are numbered 0 to {len(items) - 1}" if items else "there are none"
        raise IllegalMove(f"there is no {noun} {number}: {known}")
    return items[number]


def tanks(clause: Literals) -> list[str]:
    """The variables of a clause, by the numbers that moves give them."""
    return variables(arguments(clause))


def drop(clause: Literals, tank: int, brick: Symbol) -> list[Literal]:
    name = pick(tanks(clause), tank, "tank")
    studs = tuple(Var(f"{name}.{stud}") for stud in range(brick.arity))
    return bind(clause, {name: App(brick.name, studs)})


def pipe(clause: Literals, tank: int, other: int) -> list[Literal]:
    one, two = (pick(tanks(clause), number, "tank") for number in (tank, other))
    if one == two:
        raise IllegalMove("a pipe joins two different tanks")
    return bind(clause, {two: Var(one)})


def factor(clause: Literals, block: int, other: int) -> list[Literal]:
    one, two = pick(clause, block, "block"), pick(clause, other, "block")
    if block == other:
        raise IllegalMove("it takes two different blocks to factor")
    if (one.symbol, one.positive) != (two.symbol, two.positive):
        raise IllegalMove("only blocks with the same look and the same tips can become one")
    return bind(clause, unify(one.args, two.args))


def mate(left: Literals, right: Literals, block: int, other: int) -> list[Literal]:
    """What remains of the left parent, then what remains of the right."""
    one, two = pick(left, block, "block"), pick(right, other, "block")
    if one.symbol != two.symbol:
        raise IllegalMove("these blocks do not have the same look")
    if one.positive == two.positive:
        raise IllegalMove("these blocks have the same tips: a plug needs a socket")
    first, second = apart(left, right)
    bindings = unify(first.pop(block).args, second.pop(other).args)
    return bind(first + second, bindings)


def swap(
    source: Literals, target: Literals, balance: int, pan: int, block: int, path: Path
) -> list[Literal]:
    """The target with one term replaced by its equal, then what remains of the source."""
    equation = pick(source, balance, "block")
    if not (equation.is_equation and equation.positive):
        raise IllegalMove("a swap needs a balance block with plugs")
    pick(equation.args, pan, "pan")
    pick(target, block, "block")
    first, second = apart(source, target)
    sides, changed = first.pop(balance).args, second[block]
    old = term_at(changed.args, path)
    if old is None:
        raise IllegalMove("there is no stack in that place")
    second[block] = changed.with_args(replace_at(changed.args, path, sides[1 - pan]))
    return bind(second + first, unify([sides[pan]], [old]))


def apart(left: Literals, right: Literals) -> tuple[list[Literal], list[Literal]]:
    """The clauses, renamed to share no variable."""

    def tagged(clause: Literals, tag: str) -> list[Literal]:
        names = {name: Var(f"{tag}{number}") for number, name in enumerate(tanks(clause))}
        return [literal.under(names) for literal in clause]

    return tagged(left, "l"), tagged(right, "r")


def derive(move: Move, parents: Sequence[Literals], tray: Sequence[Symbol]) -> list[Literal]:
    """The child of a move with all its details. Raises IllegalMove, saying why."""
    first, second, *rest = move.details
    match move.verb:
        case "drop":
            return drop(parents[0], first, pick(tray, second, "brick"))
        case "pipe":
            return pipe(parents[0], first, second)
        case "factor":
            return factor(parents[0], first, second)
        case "mate":
            return mate(parents[0], parents[1], first, second)
    return swap(parents[0], parents[1], first, second, rest[0], tuple(rest[1:]))


def facing(move: Move, parents: Sequence[Literals]) -> tuple[Sequence[Term], Sequence[Term]]:
    """The terms that a legal factor, mate or swap unifies."""
    first, second, *rest = move.details
    if move.verb != "swap":
        return parents[0][first].args, parents[-1][second].args
    old = term_at(parents[1][rest[0]].args, tuple(rest[1:]))
    assert old is not None
    return [parents[0][first].args[second]], [old]
