"""The rules of inference on clauses. Each raises Refusal where it does not apply.

`instantiate`, `identify` and `factor` give an instance of their premise. `resolve` and
`paramodulate` apply a most general unifier to premises that share no variable.
Literals and variables are given by number. Conclusions are neither merged nor renamed.
"""

from collections.abc import Sequence

from playproof.catabot.kernel.first_order.conditions import Fault, pick
from playproof.catabot.kernel.first_order.unification import bind, unify
from playproof.catabot.kernel.refusals import Refusal
from playproof.logic.clauses import Literal, arguments
from playproof.logic.terms import App, Path, Symbol, Var, replace_at, term_at, variables

Literals = Sequence[Literal]


def variables_of(clause: Literals) -> list[str]:
    """The variables of a clause, numbered in order of first occurrence."""
    return variables(arguments(clause))


def instantiate(clause: Literals, variable: int, function: Symbol) -> list[Literal]:
    """Put f(y1, ..., yk), with new variables, for a variable."""
    name = pick(variables_of(clause), variable, Fault.NO_VARIABLE)
    args = tuple(Var(f"{name}.{place}") for place in range(function.arity))
    return bind(clause, {name: App(function.name, args)})


def identify(clause: Literals, variable: int, other: int) -> list[Literal]:
    """Put one variable for another."""
    kept, lost = (pick(variables_of(clause), n, Fault.NO_VARIABLE) for n in (variable, other))
    if kept == lost:
        raise Refusal(Fault.SAME_VARIABLE)
    return bind(clause, {lost: Var(kept)})


def factor(clause: Literals, literal: int, other: int) -> list[Literal]:
    """Unify two literals of a clause."""
    one, two = pick(clause, literal, Fault.NO_LITERAL), pick(clause, other, Fault.NO_LITERAL)
    if literal == other:
        raise Refusal(Fault.SAME_LITERAL)
    if (one.symbol, one.positive) != (two.symbol, two.positive):
        raise Refusal(Fault.UNLIKE_LITERALS)
    return bind(clause, unify(one.args, two.args))


def resolve(left: Literals, right: Literals, literal: int, other: int) -> list[Literal]:
    """From C | A and D | ~B, where A and B unify, to C | D."""
    one, two = pick(left, literal, Fault.NO_LITERAL), pick(right, other, Fault.NO_LITERAL)
    if one.symbol != two.symbol:
        raise Refusal(Fault.OTHER_PREDICATE)
    if one.positive == two.positive:
        raise Refusal(Fault.SAME_SIGN)
    first, second = apart(left, right)
    bindings = unify(first.pop(literal).args, second.pop(other).args)
    return bind(first + second, bindings)


def paramodulate(
    source: Literals, target: Literals, equation: int, side: int, literal: int, path: Path
) -> list[Literal]:
    """From C | s = t and D[u], where s and u unify, to D[t] | C. `side` says which side is s."""
    used = pick(source, equation, Fault.NO_LITERAL)
    if not (used.is_equation and used.positive):
        raise Refusal(Fault.NO_EQUATION)
    pick(used.args, side, Fault.NO_SIDE)
    pick(target, literal, Fault.NO_LITERAL)
    first, second = apart(source, target)
    sides, changed = first.pop(equation).args, second[literal]
    old = term_at(changed.args, path)
    if old is None:
        raise Refusal(Fault.NO_TERM)
    second[literal] = changed.with_args(replace_at(changed.args, path, sides[1 - side]))
    return bind(second + first, unify([sides[side]], [old]))


def apart(left: Literals, right: Literals) -> tuple[list[Literal], list[Literal]]:
    """The clauses, renamed to share no variable."""

    def tagged(clause: Literals, tag: str) -> list[Literal]:
        names = {name: Var(f"{tag}{number}") for number, name in enumerate(variables_of(clause))}
        return [literal.under(names) for literal in clause]

    return tagged(left, "l"), tagged(right, "r")


def conclusion(
    rule: str, premises: Sequence[Literals], numbers: Sequence[int], functions: Sequence[Symbol]
) -> list[Literal]:
    """Apply the named rule. `numbers` are its further arguments, in order."""
    first, second, *rest = numbers
    match rule:
        case "instantiate":
            return instantiate(premises[0], first, pick(functions, second, Fault.NO_FUNCTION))
        case "identify":
            return identify(premises[0], first, second)
        case "factor":
            return factor(premises[0], first, second)
        case "resolve":
            return resolve(premises[0], premises[1], first, second)
    return paramodulate(premises[0], premises[1], first, second, rest[0], tuple(rest[1:]))
