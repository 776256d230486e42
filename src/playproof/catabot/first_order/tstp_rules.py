"""What each rule of another prover can make of a clause, and how to play each result."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations, product
from typing import NamedTuple

from playproof.catabot.first_order.lifting import Copy, Lifter
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.catabot.kernel.first_order.unification import bind, unify
from playproof.catabot.kernel.refusals import Refusal
from playproof.logic.clauses import Clause, Literal
from playproof.logic.matching import match, positions
from playproof.logic.reordering import Change, reordered
from playproof.logic.subsumption import both_ways, is_absurd, subsumer
from playproof.logic.terms import (
    App,
    Path,
    Substitution,
    Term,
    Var,
    functions,
    replace_at,
    same_symbol,
    term_at,
)

_REWRITING = ("rw", "forward_demodulation", "backward_demodulation")
MODULO_AC = "ar"
_CUTTING = ("sr", "csr", "subsumption_resolution", "forward_subsumption_resolution")
_COPYING = ("cn", "copy", "evalgc", "split_conjunct", "variable_rename", "fof_simplification")


class Proved(NamedTuple):
    """A clause as the proof states it, and a catabot of which a part of it is an instance."""

    clause: Clause
    copy: Copy

    def under(self, substitution: Substitution) -> "Proved":
        return Proved(_under(self.clause, substitution), self.copy.under(substitution))


class Result(NamedTuple):
    """A rule's conclusion, and how to play it from a copy of the clause that it worked on."""

    clause: Clause
    play: Callable[[Lifter, Copy], Copy]


def _under(clause: Sequence[Literal], substitution: Substitution) -> Clause:
    return tuple([literal.under(substitution) for literal in clause])


def _without(clause: Clause, index: int) -> Clause:
    return clause[:index] + clause[index + 1 :]


def apart(premise: Proved, tag: int) -> Proved:
    return premise.under({name: Var(f"{name}.{tag}") for name in variables_of(premise.clause)})


def _unifier(left: Sequence[Term], right: Sequence[Term]) -> Substitution | None:
    try:
        bindings = unify(left, right)
        values = bind([Literal(True, "", tuple(map(Var, bindings)))], bindings)[0].args
    except Refusal:
        return None
    return dict(zip(bindings, values, strict=True))


def results(rule: str, clause: Clause, sides: list[Proved], backwards: bool) -> Iterator[Result]:
    """What a rule can give, the likeliest first."""
    if rule == MODULO_AC:
        yield _modulo_ac(clause, sides)
        return
    if not sides:
        if rule not in (*_COPYING, "ef"):
            yield from _equality_resolvents(clause)
        if rule not in (*_COPYING, "er"):
            yield from _factors(clause)
        return
    (side,) = sides
    if rule in (*_CUTTING, *_REWRITING):
        yield from _cuts(clause, side)
        if len(side.clause) == 1 and rule in _REWRITING:
            yield from _rewrites(clause, side, backwards)
        elif len(side.clause) == 1:
            yield from _reflections(clause, side)
    if rule not in (*_REWRITING, "csr"):
        yield from _resolvents(clause, side)
        yield from _paramodulants(clause, side, into_side=False)
        yield from _paramodulants(clause, side, into_side=True)


def unchanged(clause: Clause) -> Result:
    return Result(clause, lambda _, copy: copy)


def instance_of(clause: Clause, substitution: Substitution) -> Result:
    kept = tuple(each for each in _under(clause, substitution) if not is_absurd(each))
    return Result(kept, lambda lifter, copy: lifter.tidy(copy.under(substitution)))


def _equality_resolvents(clause: Clause) -> Iterator[Result]:
    def binds_no_variable(literal: Literal) -> bool:
        return not any(isinstance(arg, Var) for arg in literal.args)

    for literal in sorted(clause, key=binds_no_variable):
        if literal.is_equation and not literal.positive:
            unifier = _unifier(literal.args[:1], literal.args[1:])
            if unifier is not None:
                yield instance_of(clause, unifier)


def _factors(clause: Clause) -> Iterator[Result]:
    for one, other in combinations(clause, 2):
        if (one.positive, one.symbol) == (other.positive, other.symbol):
            for reading in both_ways((other,)):
                if (unifier := _unifier(one.args, reading.args)) is not None:
                    yield instance_of(clause, unifier)
    equations = [n for n, each in enumerate(clause) if each.is_equation and each.positive]
    for dropped, kept in permutations(equations, 2):
        for first, second in product(
            permutations(clause[dropped].args), permutations(clause[kept].args)
        ):
            if (unifier := _unifier(first[:1], second[:1])) is not None:
                yield _equality_factor(clause, dropped, (*first, second[1]), unifier)


def _equality_factor(
    clause: Clause, dropped: int, terms: tuple[Term, ...], unifier: Substitution
) -> Result:
    shared, one, other = Literal(True, "", terms).under(unifier).args
    differ = Literal(False, clause[dropped].predicate, (one, other))
    return Result(
        (*_under(_without(clause, dropped), unifier), differ),
        lambda lifter, copy: lifter.factor_equations(copy.under(unifier), shared, one, other),
    )


def _resolvent(
    rest: Clause, pivot: Literal, side: Proved, own: Substitution, theirs: Substitution
) -> Result:
    return Result(
        rest,
        lambda lifter, copy: lifter.resolve(copy.under(own), side.copy.under(theirs), pivot),
    )


def _cuts(clause: Clause, side: Proved) -> Iterator[Result]:
    """Resolutions that only take a literal away."""
    for index, literal in enumerate(clause):
        if any(
            each.symbol == literal.symbol and each.positive != literal.positive
            for each in side.clause
        ):
            rest = _without(clause, index)
            if (instance := subsumer(side.clause, (*rest, literal.negated()))) is not None:
                yield _resolvent(rest, literal, side, {}, instance)


def _resolvents(clause: Clause, side: Proved) -> Iterator[Result]:
    for (index, one), (place, other) in product(enumerate(clause), enumerate(side.clause)):
        if one.symbol == other.symbol and one.positive != other.positive:
            for reading in both_ways((other,)):
                if (unifier := _unifier(one.args, reading.args)) is not None:
                    rest = _under(_without(clause, index) + _without(side.clause, place), unifier)
                    yield _resolvent(rest, one.under(unifier), side, unifier, unifier)


_Place = tuple[int, Path]  # a literal, and a path into its arguments


def _places(clause: Clause) -> list[tuple[_Place, App]]:
    """The terms that are no variables, inner ones first and otherwise from the left."""
    found = [
        ((index, path), term)
        for index, literal in enumerate(clause)
        for path, term in positions(literal.args)
        if isinstance(term, App)
    ]
    return sorted(found, key=lambda each: (each[0][0], (*each[0][1], float("inf"))))


def _rewrites(clause: Clause, side: Proved, backwards: bool) -> Iterator[Result]:
    """Provers write a rule's larger side first. One that only permutes variables has none."""
    (equation,) = side.clause
    if not (equation.is_equation and equation.positive):
        return
    places = _places(clause)
    left, right = equation.under(dict.fromkeys(variables_of(side.clause), Var("_"))).args
    for pan, pattern in enumerate(
        equation.args if backwards or left == right else equation.args[:1]
    ):
        for place, term in places if isinstance(pattern, App) else ():
            if (instance := match([pattern], [term], {})) is not None:
                new = equation.under(instance).args[1 - pan]
                yield _replaced(clause, [place], new, (), {}, side.copy.under(instance), False)


def _reflections(clause: Clause, side: Proved) -> Iterator[Result]:
    """An equation `s = t` makes a literal `f(s) != f(t)` false."""
    (equation,) = side.clause
    for (index, path), term in (
        _places(clause) if equation.is_equation and equation.positive else ()
    ):
        literal = clause[index]
        if literal.is_equation and not literal.positive:
            facing = term_at(literal.args, (1 - path[0], *path[1:]))
            for sides in permutations(equation.args):
                if facing and (instance := match(sides, (term, facing), {})) is not None:
                    copy = side.copy.under(instance)
                    yield _replaced(clause, [(index, path)], facing, (), {}, copy, False)


def _modulo_ac(clause: Clause, laws: list[Proved]) -> Result:
    """Take out each `s != t` whose sides are equal by associativity and commutativity."""
    units = [law for law in laws if len(law.clause) == 1 and law.clause[0].is_equation]
    symbols = {symbol.name for symbol in functions(law.clause[0].args[0] for law in units)}
    steps: list[Result] = []
    for index, literal in enumerate(clause):
        changes: list[Change] = []
        sides = {reordered(arg, symbols, (n,), changes) for n, arg in enumerate(literal.args)}
        if literal.positive or not literal.is_equation or len(sides) > 1:
            continue
        for path, old, new in changes:
            instances = (
                law.copy.under(instance)
                for law in units
                for pattern in permutations(law.clause[0].args)
                if law.clause[0].positive and (instance := match(pattern, (old, new), {}))
            )
            if (law_used := next(instances, None)) is None:
                break
            steps.append(_replaced(clause, [(index, path)], new, (), {}, law_used, False))
            clause = steps[-1].clause

    def play(lifter: Lifter, copy: Copy) -> Copy:
        for step in steps:
            copy = step.play(lifter, copy)
        return copy

    return Result(clause, play)


def _paramodulants(clause: Clause, side: Proved, *, into_side: bool) -> Iterator[Result]:
    source, target = (clause, side.clause) if into_side else (side.clause, clause)
    places = _places(target)
    for index, equation in enumerate(source):
        if not (equation.is_equation and equation.positive):
            continue
        for (pan, pattern), (place, term) in product(enumerate(equation.args), places):
            fits = isinstance(pattern, Var) or same_symbol(pattern, term)
            if not fits or (unifier := _unifier([pattern], [term])) is None:
                continue
            instance, sides = _under(target, unifier), equation.under(unifier).args
            rest, other = _under(_without(source, index), unifier), side.copy.under(unifier)
            # E replaces every occurrence of the term at once, and other provers just one.
            everywhere = [at for at, each in _places(instance) if each == sides[pan]]
            for chosen in [everywhere, [place]] if len(everywhere) > 1 else [[place]]:
                yield _replaced(instance, chosen, sides[1 - pan], rest, unifier, other, into_side)


def _replaced(
    target: Clause,
    places: list[_Place],
    new: Term,
    rest: Clause,
    unifier: Substitution,
    side: Copy,
    into_side: bool,
) -> Result:
    """The target with a new term at some places, and the `rest` of the equation's clause."""
    literals, swaps = list(target), []
    for index, path in places:
        swaps.append((literals[index], path))
        literals[index] = literals[index].with_args(replace_at(literals[index].args, path, new))

    def play(lifter: Lifter, copy: Copy) -> Copy:
        own = copy.under(unifier)
        source, changed = (own, side) if into_side else (side, own)
        for literal, path in swaps:
            changed = lifter.swap(source, changed, literal, path, new)
        return changed

    return Result((*literals, *rest), play)
