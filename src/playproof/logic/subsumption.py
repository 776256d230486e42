"""Whether one clause says at least as much as another. Equations are read both ways."""

from playproof.logic.clauses import Clause, Literal
from playproof.logic.matching import match
from playproof.logic.terms import Substitution

_MOST_MATCHES = 20_000  # tried in one test


def subsumer(general: Clause, clause: Clause) -> Substitution | None:
    """What turns each literal of `general` into one of the clause, or into a false `t != t`."""
    literals = [each for each in general if not is_absurd(each)]
    readings = both_ways(clause)
    options = [
        [
            each.args
            for each in readings
            if each.symbol == wanted.symbol and each.positive == wanted.positive
        ]
        for wanted in literals
    ]
    order = sorted(range(len(literals)), key=lambda index: len(options[index]))
    stack: list[tuple[int, Substitution]] = [(0, {})]
    for _ in range(_MOST_MATCHES):
        if not stack:
            break
        done, bound = stack.pop()
        if done == len(order):
            return bound
        for args in reversed(options[order[done]]):
            if (found := match(literals[order[done]].args, args, bound)) is not None:
                stack.append((done + 1, found))
    return None


def is_absurd(literal: Literal) -> bool:
    return literal.is_equation and not literal.positive and literal.args[0] == literal.args[1]


def both_ways(clause: Clause) -> list[Literal]:
    """The literals, and each equation turned round as well."""
    turned = (each.with_args(each.args[::-1]) for each in clause if each.is_equation)
    return list(dict.fromkeys([*clause, *turned]))
