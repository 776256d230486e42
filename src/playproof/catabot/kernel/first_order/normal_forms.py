"""Negation normal form with small quantifier scopes, and Skolemisation."""

from collections.abc import Iterable, Iterator

from playproof.base.errors import LimitReached
from playproof.logic.formulas import (
    And,
    Binary,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Quantified,
    Truth,
    chain,
    children,
    free_variables,
    map_children,
    operands,
    substitute,
)
from playproof.logic.terms import App, Var

_MAX_GROWTH = 1000  # each `iff` doubles what is inside it


def negation_normal_form(formula: Formula) -> Formula:
    """An equivalent formula of literals, `and`, `or` and quantifiers pushed inwards."""
    stack = [(formula, 1)]
    while stack:
        part, copies = stack.pop()
        if copies > _MAX_GROWTH:
            raise LimitReached("a formula nests too many equivalences to be expanded")
        stack += [(child, copies * (2 if isinstance(part, Iff) else 1)) for child in children(part)]
    return _normal(formula, True)


def _normal(formula: Formula, positive: bool) -> Formula:
    match formula:
        case Truth(value):
            return Truth(value == positive)
        case Not(body):
            return _normal(body, not positive)
        case Iff(left, right):
            forth = _join(Or, [_normal(left, False), _normal(right, positive)])
            back = _join(Or, [_normal(left, True), _normal(right, not positive)])
            return _join(And, [forth, back])
        case Implies(left, right):
            parts = [_normal(left, not positive), _normal(right, positive)]
            return _join(Or if positive else And, parts)
        case Binary():
            conjunction = isinstance(formula, And)
            parts = [_normal(p, positive) for p in operands(And if conjunction else Or, formula)]
            return _join(And if conjunction == positive else Or, parts)
        case Quantified(variable, body):
            kind = ForAll if isinstance(formula, ForAll) == positive else Exists
            return _scope(kind, variable, _normal(body, positive))
    return formula if positive else Not(formula)


def _join(kind: type[And] | type[Or], parts: Iterable[Formula]) -> Formula:
    """A conjunction or a disjunction with no truth value inside it."""
    flat = [operand for part in parts for operand in operands(kind, part)]
    if Truth(kind is Or) in flat:
        return Truth(kind is Or)
    return chain(kind, [operand for operand in flat if not isinstance(operand, Truth)])


def _scope(kind: type[Quantified], variable: str, body: Formula) -> Formula:
    """Quantify as little of the body as possible, which keeps Skolem terms small."""
    if not isinstance(body, And | Or):
        return kind(variable, body) if variable in free_variables(body) else body
    connective: type[And] | type[Or] = And if isinstance(body, And) else Or
    parts = operands(connective, body)
    inside = [variable in free_variables(part) for part in parts]
    if (kind is ForAll) == (connective is And) or sum(inside) <= 1:
        return _join(connective, [_scope(kind, variable, part) for part in parts])
    bound = chain(connective, [part for part, has in zip(parts, inside, strict=True) if has])
    rest = [part for part, has in zip(parts, inside, strict=True) if not has]
    rest.insert(inside.index(True), kind(variable, bound))
    return chain(connective, rest)


def skolemize(formula: Formula, symbols: Iterator[str]) -> Formula:
    """Give each `exists` that lies under nothing but `and`, `or` and `forall` the next symbol.

    If the symbols are new and differ, any model of the formula extends to one of the result.
    """
    while isinstance(formula, Exists) and (symbol := next(symbols, None)) is not None:
        witness = App(symbol, tuple(map(Var, free_variables(formula))))
        formula = substitute(formula.body, {formula.variable: witness})
    if isinstance(formula, And | Or | ForAll):
        return map_children(formula, lambda part: skolemize(part, symbols))
    return formula


def conjuncts(formula: Formula) -> list[Formula]:
    """Consequences of a formula, in which free variables stand for anything."""
    found, stack = [], [formula]
    while stack:
        part = stack.pop()
        if isinstance(part, And | ForAll):
            stack.extend(reversed(children(part)))
        else:
            found.append(part)
    return found
