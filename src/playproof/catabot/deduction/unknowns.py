"""Stacks that the search has not chosen yet, and unification, which chooses them.

The search's own new bricks are numbered by depth: `!2` belongs to the second room with a brick on
the way in. The unknown `?2.7` arose inside two such rooms, and so may hold only `!1` and `!2`.
"""

from collections.abc import Mapping

from playproof.logic.formulas import Atom, Binary, Formula, Quantified, substitute
from playproof.logic.terms import App, Term, Var, instantiate, same_symbol, subterms

Bindings = Mapping[str, Term]  # no bound unknown occurs in any of the values

_BRICK = "#!"  # no problem has a symbol that starts with `#`
_OUT_OF_REACH = 10**6


def unknown(depth: int, number: int) -> Var:
    return Var(f"?{depth}.{number}")


def brick(depth: int) -> App:
    return App(f"{_BRICK}{depth}")


def is_brick(term: Term) -> bool:
    return isinstance(term, App) and term.symbol.startswith(_BRICK)


def depth_of(term: Term) -> int:
    if isinstance(term, Var):
        return int(term.name[1:].partition(".")[0])
    return int(term.symbol.removeprefix(_BRICK)) if is_brick(term) else 0


def unify_terms(one: Term, other: Term, bindings: Bindings) -> Bindings | None:
    pairs = [(one, other)]
    while pairs:
        one, other = (instantiate(term, bindings) for term in pairs.pop())
        if one == other:
            continue
        if isinstance(other, Var) and (isinstance(one, App) or _age(one) < _age(other)):
            one, other = other, one
        if isinstance(one, Var):
            if (bound := _bind(one, other, bindings)) is None:
                return None
            bindings = bound
        elif isinstance(other, App) and same_symbol(one, other):
            pairs += zip(one.args, other.args, strict=True)
        else:
            return None
    return bindings


def _age(variable: Var) -> list[int]:
    return [int(part) for part in variable.name[1:].split(".")]


def _bind(variable: Var, term: Term, bindings: Bindings) -> Bindings | None:
    """Unknowns within the term can from now on hold only what the variable can."""
    depth, new = depth_of(variable), dict[str, Term]()
    for part in subterms([term]):
        if part == variable or (isinstance(part, App) and depth_of(part) > depth):
            return None
        if isinstance(part, Var) and depth_of(part) > depth:
            new[part.name] = unknown(depth, _age(part)[1])
    new[variable.name] = instantiate(term, new)
    return {name: instantiate(value, new) for name, value in bindings.items()} | new


def unify(one: Formula, other: Formula, bindings: Bindings, frames: int = 0) -> Bindings | None:
    """Make two bodies equal up to the names of their networks."""
    found: Bindings | None = bindings
    if type(one) is not type(other):
        return None
    if isinstance(one, Atom) and isinstance(other, Atom):
        return unify_terms(App(one.predicate, one.args), App(other.predicate, other.args), bindings)
    if isinstance(one, Binary) and isinstance(other, Binary):
        found = unify(one.left, other.left, bindings, frames)
        return None if found is None else unify(one.right, other.right, found, frames)
    if isinstance(one, Quantified) and isinstance(other, Quantified):
        rigid = brick(_OUT_OF_REACH + frames)
        first, second = (substitute(each.body, {each.variable: rigid}) for each in (one, other))
        return unify(first, second, bindings, frames + 1)
    return found
