"""The axioms of equality, and the resolutions with them that a paramodulation stands for."""

from collections.abc import Iterable, Sequence

from playproof.base.clock import check_time
from playproof.catabot.kernel.first_order.inferences import resolve
from playproof.logic.clauses import Clause, Literal, arguments, normalized
from playproof.logic.formulas import EQUALS
from playproof.logic.terms import App, Symbol, Term, Var, functions, term_at

_X, _Y = Var("X"), Var("Y")


def equation(left: Term, right: Term) -> Literal:
    return Literal(True, EQUALS, (left, right))


def _differing_at(arity: int, place: int) -> list[tuple[Term, ...]]:
    return [tuple(v if i == place else Var(f"A{i}") for i in range(arity)) for v in (_X, _Y)]


def function_congruence(symbol: Symbol, place: int) -> Clause:
    """X != Y | f(..X..) = f(..Y..)"""
    before, after = (App(symbol.name, args) for args in _differing_at(symbol.arity, place))
    return normalized([equation(_X, _Y).negated(), equation(before, after)])


def predicate_congruence(symbol: Symbol, place: int) -> Clause:
    """X != Y | ~p(..X..) | p(..Y..)"""
    before, after = (Literal(True, symbol.name, a) for a in _differing_at(symbol.arity, place))
    return normalized([equation(_X, _Y).negated(), before.negated(), after])


REFLEXIVITY: Clause = (equation(_X, _X),)
SYMMETRY: Clause = (equation(_X, _Y).negated(), equation(_Y, _X))
TRANSITIVITY = predicate_congruence(Symbol(EQUALS, 2), 1)


def equality_axioms(clauses: Iterable[Clause]) -> dict[Clause, str]:
    """The axioms for the symbols of these clauses, with their names. None without equations."""
    literals = [literal for clause in clauses for literal in clause]
    if not any(literal.is_equation for literal in literals):
        return {}
    axioms = {REFLEXIVITY: "reflexivity", SYMMETRY: "symmetry", TRANSITIVITY: "transitivity"}
    for congruence, symbols in (
        (predicate_congruence, list(dict.fromkeys(literal.symbol for literal in literals))),
        (function_congruence, functions(arguments(literals))),
    ):
        for symbol in symbols:
            check_time()
            for place in range(symbol.arity):
                axioms.setdefault(congruence(symbol, place), "congruence")
    return axioms


def by_axioms(premises: Sequence[Clause], numbers: Sequence[int]) -> Clause:
    """The conclusion of a valid paramodulation, by resolution with the axioms of equality alone."""
    (source, target), (used, side, literal, *path) = premises, numbers
    changed = target[literal]
    # From s = t, congruence leads from p(s) to p(t), but from ~p(t) to ~p(s).
    axioms = [SYMMETRY] if (side == 1) == changed.positive else []
    for depth in range(len(path) - 1, 0, -1):
        outer = term_at(changed.args, tuple(path[:depth]))
        assert isinstance(outer, App)
        axioms.append(function_congruence(Symbol(outer.symbol, len(outer.args)), path[depth]))
    axioms.append(predicate_congruence(changed.symbol, path[0]))
    line = [*source[:used], *source[used + 1 :], source[used]]
    for axiom in axioms:
        line = resolve(line, axiom, len(line) - 1, 0)
    resolvent = resolve(target, line, literal, len(line) - (2 if changed.positive else 1))
    resolvent.insert(literal, resolvent.pop())
    return normalized(resolvent)
