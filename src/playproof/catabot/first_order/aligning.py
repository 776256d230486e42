"""Say which of our symbols stand for those that another prover made up.

Each prover invents its own Skolem functions, and may give them more arguments than we do, or in
another order. A glossary turns the other's terms into ours. Such a translation keeps each inference
valid. So it is enough if each clause that the proof starts from follows from one of ours.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.logic.clauses import Clause, Literal
from playproof.logic.subsumption import both_ways, is_absurd
from playproof.logic.terms import App, Symbol, Term, Var, functions

_MOST_TRIES = 100_000  # for one group of clauses that share invented symbols


class Meaning(NamedTuple):
    """Our symbol, and for each of its arguments the place that it has in the other's."""

    name: str
    places: tuple[int, ...]


Glossary = Mapping[Symbol, Meaning]


def translated_term(term: Term, glossary: Glossary) -> Term:
    if isinstance(term, Var):
        return term
    args = [translated_term(arg, glossary) for arg in term.args]
    name, places = glossary.get(Symbol(term.symbol, len(args)), (term.symbol, range(len(args))))
    return App(name, tuple([args[place] for place in places]))


def translated(clause: Clause, glossary: Glossary) -> Clause:
    literals = []
    for literal in clause:
        atom = translated_term(_as_term(literal), glossary)
        assert isinstance(atom, App)
        literals.append(Literal(literal.positive, atom.symbol, atom.args))
    return tuple(literals)


def invented(clause: Clause, fixed: Container[str]) -> set[Symbol]:
    return {each for each in functions(map(_as_term, clause)) if each.name not in fixed}


def groups(clauses: Mapping[str, Clause], fixed: Container[str]) -> list[list[str]]:
    """The names of the clauses, in groups that share no invented symbol."""
    found: list[tuple[set[Symbol], list[str]]] = []
    for name, clause in clauses.items():
        symbols, names = invented(clause, fixed), [name]
        for group in [each for each in found if symbols & each[0]] if symbols else ():
            found.remove(group)
            symbols, names = symbols | group[0], group[1] + names
        found.append((symbols, names))
    return [names for _, names in found]


def align(
    theirs: Sequence[Clause], ours: Sequence[Sequence[Clause]], fixed: Container[str]
) -> tuple[Glossary, list[int]] | None:
    """A glossary under which each of their clauses is subsumed by one of its candidates in `ours`.

    Gives the candidates' numbers too. The names in `fixed` mean the same to both provers.
    """
    order = sorted(range(len(theirs)), key=lambda index: -len(theirs[index]))
    matcher, chosen = _Matcher(fixed), [0] * len(theirs)

    def ways(index: int, glossary: Glossary) -> Iterator[Glossary]:
        seen = []
        for number, candidate in enumerate(ours[index]):
            chosen[index] = number
            for extended in matcher.subsumptions(candidate, theirs[index], glossary):
                if extended not in seen:
                    seen.append(extended)
                    yield extended
                if len(extended) == len(glossary):  # no other way can leave more open
                    return

    stack: list[Iterator[Glossary]] = [iter([{}])]
    while stack:
        check_time()
        glossary = next(stack[-1], None)
        if glossary is None:
            stack.pop()
        elif len(stack) > len(order):
            return glossary, chosen
        else:
            stack.append(ways(order[len(stack) - 1], glossary))
    return None


def _as_term(literal: Literal) -> App:
    return App(literal.predicate, literal.args)


class _Partial(NamedTuple):
    """A match under way."""

    pairs: tuple[tuple[Term, Term], ...]  #: our term and theirs, still to be matched
    literals: Clause  #: ours, still to be placed
    postponed: tuple[tuple[App, App], ...]  #: pairs of invented symbols, once more is bound
    bound: dict[str, Term]
    glossary: Glossary


class _Matcher:
    def __init__(self, fixed: Container[str]) -> None:
        self._fixed = fixed
        self._tries = 0

    def subsumptions(self, ours: Clause, theirs: Clause, glossary: Glossary) -> Iterator[Glossary]:
        readings = both_ways(theirs)
        literals = tuple(each for each in ours if not is_absurd(each))
        stack = [iter([_Partial((), literals, (), {}, glossary)])]
        while stack and self._tries < _MOST_TRIES:
            self._tries += 1
            partial = next(stack[-1], None)
            if partial is None:
                stack.pop()
            elif (partial := self._matched(partial)) is None:
                continue
            elif partial.literals:
                stack.append(_placings(partial, readings))
            elif partial.postponed:
                stack.append(_meanings(partial))
            else:
                yield partial.glossary

    def _matched(self, partial: _Partial) -> _Partial | None:
        """Match the pairs that leave no choice."""
        pairs, postponed, bound = list(partial.pairs), list(partial.postponed), dict(partial.bound)
        while pairs:
            ours, theirs = pairs.pop()
            if isinstance(ours, Var):
                if bound.setdefault(ours.name, theirs) != theirs:
                    return None
            elif isinstance(theirs, Var):
                return None
            elif ours.symbol in self._fixed or theirs.symbol in self._fixed:
                if (ours.symbol, len(ours.args)) != (theirs.symbol, len(theirs.args)):
                    return None
                pairs += zip(ours.args, theirs.args, strict=True)
            elif meaning := partial.glossary.get(Symbol(theirs.symbol, len(theirs.args))):
                if (meaning.name, len(meaning.places)) != (ours.symbol, len(ours.args)):
                    return None
                pairs += zip(ours.args, (theirs.args[n] for n in meaning.places), strict=True)
            else:
                postponed.append((ours, theirs))
        return partial._replace(pairs=(), postponed=tuple(postponed), bound=bound)


def _placings(partial: _Partial, readings: list[Literal]) -> Iterator[_Partial]:
    first = partial.literals[0]
    for reading in readings:
        if reading.positive == first.positive:
            pair = _as_term(first), _as_term(reading)
            yield partial._replace(pairs=(pair,), literals=partial.literals[1:])


def _meanings(partial: _Partial) -> Iterator[_Partial]:
    """Each way to take the first postponed symbol of theirs for ours."""
    ours, theirs = partial.postponed[0]
    options = [
        [
            place
            for place, term in enumerate(theirs.args)
            if not isinstance(arg, Var) or partial.bound.get(arg.name, term) == term
        ]
        for arg in ours.args
    ]
    for places in _distinct_choices(options):
        entry = {Symbol(theirs.symbol, len(theirs.args)): Meaning(ours.symbol, places)}
        glossary = {**partial.glossary, **entry}
        yield partial._replace(pairs=partial.postponed, postponed=(), glossary=glossary)


def _distinct_choices(options: list[list[int]]) -> Iterator[tuple[int, ...]]:
    if not options:
        yield ()
    elif all(options):
        for first in options[0]:
            check_time()
            rest = [[place for place in each if place != first] for each in options[1:]]
            yield from ((first, *others) for others in _distinct_choices(rest))
