"""Redo another prover's inferences, which name their rules and premises but not where they apply.

The search runs on the clauses as the proof states them, through each place where a rule can apply,
until the stated conclusion comes out. Only then are moves made, by the lifter.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, combinations, permutations, product
from typing import NamedTuple

from playproof.base.budget import check_time
from playproof.catabot.first_order.lifting import Copy, Lifter
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.catabot.kernel.first_order.unification import bind, unify
from playproof.catabot.kernel.refusals import Refusal
from playproof.logic.clauses import Clause, Literal, normalized
from playproof.logic.matching import match, positions
from playproof.logic.subsumption import both_ways, is_absurd, subsumer
from playproof.logic.terms import (
    App,
    Path,
    Substitution,
    Term,
    Var,
    replace_at,
    same_symbol,
    term_at,
)
from playproof.logic.tstp import Inference

_MOST_CLAUSES = 4000  # tried on the way to one conclusion
_REWRITING = ("rw", "forward_demodulation", "backward_demodulation")
_CUTTING = ("sr", "csr", "subsumption_resolution", "forward_subsumption_resolution")
_COPYING = ("cn", "copy", "evalgc", "split_conjunct", "variable_rename", "fof_simplification")


class Proved(NamedTuple):
    """A clause as the proof states it, and a catabot of which a part of it is an instance."""

    clause: Clause
    copy: Copy

    def under(self, substitution: Substitution) -> "Proved":
        return Proved(_under(self.clause, substitution), self.copy.under(substitution))


class _Result(NamedTuple):
    """A rule's conclusion, and how to play it from a copy of the clause that it worked on."""

    clause: Clause
    play: Callable[[Lifter, Copy], Copy]


def redo(
    lifter: Lifter,
    start: Proved,
    inferences: Sequence[Inference],
    premises: Mapping[str, Proved],
    wanted: Clause,
) -> Copy | None:
    """A catabot for the wanted clause, if the inferences lead to it from the start."""
    if any(len(each.premises) > 1 for each in inferences):
        return None
    # Where the proof's Skolem terms have lost arguments, one rule may do the work of two.
    for may_skip in (False, True):
        if found := _route(start.clause, inferences, premises, wanted, may_skip):
            copy = start.copy
            for result in found:
                copy = result.play(lifter, copy)
            return copy
    return None


def _route(
    start: Clause,
    inferences: Sequence[Inference],
    premises: Mapping[str, Proved],
    wanted: Clause,
    may_skip: bool,
) -> list[_Result]:
    """A result for each inference, found depth first, that ends in a part of the wanted clause."""
    path: list[_Result] = []
    choices: list[Iterator[_Result]] = [iter([_unchanged(start)])]
    seen: set[tuple[int, Clause]] = set()
    while choices and len(seen) < _MOST_CLAUSES:
        check_time()
        done = len(choices) - 1
        result = next(choices[-1], None)
        if result is None:
            choices.pop()
            continue
        clause = tuple(each for each in dict.fromkeys(result.clause) if not is_absurd(each))
        if (key := (done, normalized(clause))) in seen:
            continue
        seen.add(key)
        path[done:] = [result]
        if done < len(inferences):
            rule, names = inferences[done]
            side = _apart(premises[names[0]], done) if names else None
            skipped = [_unchanged(clause)] if may_skip or side is None else []
            choices.append(chain(_results(rule, clause, side), skipped))
        elif (instance := subsumer(clause, wanted)) is not None:
            return [*path, _instance(clause, instance)]
    return []


def _under(clause: Sequence[Literal], substitution: Substitution) -> Clause:
    return tuple([literal.under(substitution) for literal in clause])


def _without(clause: Clause, index: int) -> Clause:
    return clause[:index] + clause[index + 1 :]


def _apart(premise: Proved, tag: int) -> Proved:
    return premise.under({name: Var(f"{name}.{tag}") for name in variables_of(premise.clause)})


def _unifier(left: Sequence[Term], right: Sequence[Term]) -> Substitution | None:
    try:
        bindings = unify(left, right)
        values = bind([Literal(True, "", tuple(map(Var, bindings)))], bindings)[0].args
    except Refusal:
        return None
    return dict(zip(bindings, values, strict=True))


def _results(rule: str, clause: Clause, side: Proved | None) -> Iterator[_Result]:
    """What a rule can give, the likeliest first."""
    if side is None:
        if rule not in (*_COPYING, "ef"):
            yield from _equality_resolvents(clause)
        if rule not in (*_COPYING, "er"):
            yield from _factors(clause)
        return
    if rule in (*_CUTTING, *_REWRITING):
        yield from _cuts(clause, side)
        if len(side.clause) == 1:
            yield from (_rewrites if rule in _REWRITING else _reflections)(clause, side)
    if rule not in (*_REWRITING, "csr"):
        yield from _resolvents(clause, side)
        yield from _paramodulants(clause, side, into_side=False)
        yield from _paramodulants(clause, side, into_side=True)


def _unchanged(clause: Clause) -> _Result:
    return _Result(clause, lambda _, copy: copy)


def _instance(clause: Clause, substitution: Substitution) -> _Result:
    kept = tuple(each for each in _under(clause, substitution) if not is_absurd(each))
    return _Result(kept, lambda lifter, copy: lifter.tidy(copy.under(substitution)))


def _equality_resolvents(clause: Clause) -> Iterator[_Result]:
    def binds_no_variable(literal: Literal) -> bool:
        return not any(isinstance(arg, Var) for arg in literal.args)

    for literal in sorted(clause, key=binds_no_variable):
        if literal.is_equation and not literal.positive:
            unifier = _unifier(literal.args[:1], literal.args[1:])
            if unifier is not None:
                yield _instance(clause, unifier)


def _factors(clause: Clause) -> Iterator[_Result]:
    for one, other in combinations(clause, 2):
        if (one.positive, one.symbol) == (other.positive, other.symbol):
            for reading in both_ways((other,)):
                if (unifier := _unifier(one.args, reading.args)) is not None:
                    yield _instance(clause, unifier)
    equations = [n for n, each in enumerate(clause) if each.is_equation and each.positive]
    for dropped, kept in permutations(equations, 2):
        for first, second in product(
            permutations(clause[dropped].args), permutations(clause[kept].args)
        ):
            if (unifier := _unifier(first[:1], second[:1])) is not None:
                yield _equality_factor(clause, dropped, (*first, second[1]), unifier)


def _equality_factor(
    clause: Clause, dropped: int, terms: tuple[Term, ...], unifier: Substitution
) -> _Result:
    shared, one, other = Literal(True, "", terms).under(unifier).args
    differ = Literal(False, clause[dropped].predicate, (one, other))
    return _Result(
        (*_under(_without(clause, dropped), unifier), differ),
        lambda lifter, copy: lifter.factor_equations(copy.under(unifier), shared, one, other),
    )


def _resolvent(
    rest: Clause, pivot: Literal, side: Proved, own: Substitution, theirs: Substitution
) -> _Result:
    return _Result(
        rest,
        lambda lifter, copy: lifter.resolve(copy.under(own), side.copy.under(theirs), pivot),
    )


def _cuts(clause: Clause, side: Proved) -> Iterator[_Result]:
    """Resolutions that only take a literal away."""
    for index, literal in enumerate(clause):
        if any(
            each.symbol == literal.symbol and each.positive != literal.positive
            for each in side.clause
        ):
            rest = _without(clause, index)
            if (instance := subsumer(side.clause, (*rest, literal.negated()))) is not None:
                yield _resolvent(rest, literal, side, {}, instance)


def _resolvents(clause: Clause, side: Proved) -> Iterator[_Result]:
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


def _rewrites(clause: Clause, side: Proved) -> Iterator[_Result]:
    (equation,) = side.clause
    if not (equation.is_equation and equation.positive):
        return
    places = _places(clause)
    for pan, pattern in enumerate(equation.args):
        for place, term in places if isinstance(pattern, App) else ():
            if (instance := match([pattern], [term], {})) is not None:
                new = equation.under(instance).args[1 - pan]
                yield _replaced(clause, [place], new, (), {}, side.copy.under(instance), False)


def _reflections(clause: Clause, side: Proved) -> Iterator[_Result]:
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


def _paramodulants(clause: Clause, side: Proved, *, into_side: bool) -> Iterator[_Result]:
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
) -> _Result:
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

    return _Result((*literals, *rest), play)
