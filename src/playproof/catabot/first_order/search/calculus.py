"""The generating rules of the superposition calculus (Bachmair and Ganzinger).

Active clauses use the even variables, and the given clause is renamed to the odd ones.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from playproof.catabot.first_order.search.derivations import (
    Derived,
    EqualityFactoring,
    Instance,
    Resolution,
    Superposition,
)
from playproof.catabot.first_order.search.index import Index
from playproof.catabot.first_order.search.nodes import (
    Bindings,
    Literals,
    Node,
    make,
    negated,
    places,
    readings,
    replaced,
    substitute,
    unify,
)
from playproof.catabot.first_order.search.ordering import greater
from playproof.logic.terms import Path

Child = tuple[Derived, Derived]  # a new clause, and the active clause that the given one met


class _Site(NamedTuple):
    """A term in a literal of a clause. The path of an equation's side has length 1."""

    clause: Derived
    literal: Node
    path: Path
    term: Node


class Calculus:
    """The eligible literals of the active clauses, and all inferences with a given clause."""

    def __init__(self, eligible: Callable[[Literals], Literals], *, equality: bool) -> None:
        self._eligible = eligible
        self._equality = equality  # whether there is any positive equation
        self._literals = Index[tuple[Derived, Node]]()
        self._units = Index[tuple[Derived, Node]]()
        self._sources = Index[_Site]()
        self._targets = Index[_Site]()

    def add(self, clause: Derived) -> None:
        for literal in self._eligible(clause.literals):
            self._literals.add(literal, (clause, literal), clause)
            if len(clause.literals) == 1:
                self._units.add(literal, (clause, literal), clause)
            for site in _sources(clause, literal):
                self._sources.add(site.term, site, clause)
            for site in _targets(clause, literal) if self._equality else ():
                self._targets.add(site.term, site, clause)

    def remove(self, clause: Derived) -> None:
        for index in (self._literals, self._units, self._sources, self._targets):
            index.remove(clause)

    def children(self, clause: Derived) -> Iterator[Child]:
        given = clause.renamed(1)
        for literal in self._eligible(given.literals):
            yield from ((child, clause) for child in _factors(given, literal))
            yield from self._resolvents(given, literal, self._literals)
            if self._equality:
                yield from self._superpositions(given, literal)

    def conflict(self, unit: Derived) -> Derived | None:
        """The empty clause, if an active unit clause contradicts this one."""
        if not self._units.unifiable(negated(unit.literals[0])):
            return None
        given = unit.renamed(1)
        children = self._resolvents(given, given.literals[0], self._units)
        return next((child for child, _ in children), None)

    def _resolvents(
        self, given: Derived, literal: Node, among: Index[tuple[Derived, Node]]
    ) -> Iterator[Child]:
        # Between equations this is a short cut for a superposition and an equality resolution.
        for wanted in readings(negated(literal)):
            for other, partner in among.unifiable(wanted):
                bindings = unify(wanted, partner)
                if bindings is not None:
                    rest = (*_rest(given, literal, bindings), *_rest(other, partner, bindings))
                    reason = Resolution(given, other, bindings, literal)
                    steps = given.steps + other.steps + 1
                    yield Derived(rest, reason, steps, given.goal | other.goal), other

    def _superpositions(self, given: Derived, literal: Node) -> Iterator[Child]:
        for source in _sources(given, literal):
            for target in self._targets.unifiable(source.term):
                if child := _superposition(source, target):
                    yield child, target.clause
        for target in _targets(given, literal):
            for source in self._sources.unifiable(target.term):
                if child := _superposition(source, target):
                    yield child, source.clause


def _large_sides(equation: Node) -> list[int]:
    return [side for side in (0, 1) if not greater(equation.args[1 - side], equation.args[side])]


def _sources(clause: Derived, literal: Node) -> list[_Site]:
    if not (literal.head.is_equation and literal.head.positive):
        return []
    return [_Site(clause, literal, (side,), literal.args[side]) for side in _large_sides(literal)]


def _targets(clause: Derived, literal: Node) -> Iterator[_Site]:
    for side in _large_sides(literal) if literal.head.is_equation else range(len(literal.args)):
        for path, term in places(literal.args[side], (side,)):
            yield _Site(clause, literal, path, term)


def _rest(clause: Derived, literal: Node | None, bindings: Bindings) -> list[Node]:
    return [substitute(each, bindings) for each in clause.literals if each is not literal]


def _superposition(source: _Site, target: _Site) -> Derived | None:
    bindings = unify(source.term, target.term)
    if bindings is None:
        return None
    side = source.literal.args[1 - source.path[0]]
    old, new = substitute(source.term, bindings), substitute(side, bindings)
    if old is new or greater(new, old):
        return None
    literal, place = substitute(target.literal, bindings), target.path[0]
    if literal.head.is_equation and greater(literal.args[1 - place], literal.args[place]):
        return None
    one, other = source.clause, target.clause
    literals = (
        replaced(literal, target.path, new),
        *_rest(other, target.literal, bindings),
        *_rest(one, source.literal, bindings),
    )
    reason = Superposition(one, other, bindings, new, literal, target.path)
    return Derived(literals, reason, one.steps + other.steps + 1, one.goal | other.goal)


def _factors(given: Derived, literal: Node) -> Iterator[Derived]:
    """Factoring, equality resolution and equality factoring."""
    head, steps = literal.head, given.steps + 1
    others = [each for each in given.literals if each.head is head and each is not literal]
    partners = [reading for other in others for reading in readings(other)]
    pairs = [(literal, partner) for partner in partners if head.positive]
    if head.is_equation and not head.positive:
        pairs.append((literal.args[0], literal.args[1]))
    for pair in pairs:
        if (bindings := unify(*pair)) is not None:
            rest = tuple(_rest(given, literal, bindings))
            yield Derived(rest, Instance(given, bindings), steps, given.goal)
    for source in _sources(given, literal):
        for partner in partners:
            if (bindings := unify(source.term, partner.args[0])) is not None:
                sides = source.term, literal.args[1 - source.path[0]], partner.args[1]
                s, t, u = (substitute(side, bindings) for side in sides)
                if t is not u and not greater(t, s):
                    rest = (make(head.opposite, (t, u)), *_rest(given, literal, bindings))
                    reason = EqualityFactoring(given, bindings, (s, t, u))
                    yield Derived(rest, reason, steps + 1, given.goal)
