"""Most general unifiers, by Robinson's rules: delete, decompose, clash, occurs check and bind."""

from collections.abc import Iterable

from playproof.catabot.kernel.first_order.conditions import Fault
from playproof.catabot.kernel.refusals import Refusal
from playproof.logic.clauses import Literal
from playproof.logic.terms import MAX_DEPTH, App, Term, Var, same_symbol

MAX_SIZE = 20_000  # symbols in one clause

Bindings = dict[str, Term]  # a bound term may hold variables that are themselves bound


def unify(left: Iterable[Term], right: Iterable[Term]) -> Bindings:
    """Bindings that make the terms pairwise equal. Raises Refusal if there are none."""
    bindings: Bindings = {}
    pairs = list(zip(left, right, strict=True))
    met: set[tuple[int, int]] = set()  # shared subterms would otherwise cost exponential time
    while pairs:
        one, other = (_follow(term, bindings) for term in pairs.pop())
        if isinstance(other, Var):
            one, other = other, one
        if isinstance(one, Var):
            if one != other:
                if _occurs(one, other, bindings):
                    raise Refusal(Fault.OCCURS)
                bindings[one.name] = other
        elif not same_symbol(one, other):
            raise Refusal(Fault.CLASH)
        elif (id(one), id(other)) not in met:
            assert isinstance(other, App)
            met.add((id(one), id(other)))
            pairs.extend(zip(one.args, other.args, strict=True))
    return bindings


def _follow(term: Term, bindings: Bindings) -> Term:
    while isinstance(term, Var) and term.name in bindings:
        term = bindings[term.name]
    return term


def _occurs(variable: Var, term: Term, bindings: Bindings) -> bool:
    stack, seen = [term], set()
    while stack:
        part = _follow(stack.pop(), bindings)
        if part == variable:
            return True
        if isinstance(part, App) and id(part) not in seen:
            seen.add(id(part))
            stack.extend(part.args)
    return False


def bind(literals: Iterable[Literal], bindings: Bindings) -> list[Literal]:
    """The literals under the bindings. Raises Refusal rather than build a huge clause."""
    size = 0

    def build(term: Term, depth: int) -> Term:
        nonlocal size
        size += 1
        if size > MAX_SIZE or depth > MAX_DEPTH:
            raise Refusal(Fault.TOO_LARGE, MAX_SIZE, MAX_DEPTH)
        term = _follow(term, bindings)
        if isinstance(term, Var):
            return term
        return App(term.symbol, tuple([build(arg, depth + 1) for arg in term.args]))

    return [literal.with_args([build(arg, 1) for arg in literal.args]) for literal in literals]
