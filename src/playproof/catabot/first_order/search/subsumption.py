"""Clauses that make others redundant, or that cut one literal from them."""

from collections.abc import Iterator
from typing import NamedTuple

from playproof.catabot.first_order.search.derivations import Derived
from playproof.catabot.first_order.search.index import Index
from playproof.catabot.first_order.search.nodes import (
    Bindings,
    Head,
    Node,
    make,
    match,
    negated,
    readings,
)

_MOST_TRIES = 2000  # subsumption is NP-complete, and a missed one does no harm


class Subsumption(NamedTuple):
    """`general` under the bindings lies within the other clause, but for the negation of `cut`."""

    general: Derived
    bindings: Bindings
    cut: Node | None


class _Profile:
    """A clause, arranged for use on either side of a subsumption test."""

    __slots__ = ("clause", "heads", "literals", "symbols", "targets")

    def __init__(self, clause: Derived) -> None:
        self.clause = clause
        self.literals = sorted(clause.literals, key=lambda literal: -literal.cost)
        self.heads = {literal.head for literal in clause.literals}
        self.symbols = 0
        # What a literal with each head may match: the term, its literal, and whether it cuts.
        self.targets: dict[Head, list[tuple[Node, Node, bool]]] = {}
        for cuts in (False, True):
            for literal in clause.literals:
                self.symbols |= literal.symbols
                for reading in readings(negated(literal) if cuts else literal):
                    self.targets.setdefault(reading.head, []).append((reading, literal, cuts))


def _subsumption(general: _Profile, special: _Profile) -> Subsumption | None:
    """Map the literals one to one, so that no clause subsumes its own factors."""
    count = len(general.literals)
    if count > len(special.literals) or general.symbols & ~special.symbols:
        return None
    if len(general.heads - special.heads) > 1:
        return None
    stack: list[tuple[Bindings, tuple[Node, ...], Node | None]] = [({}, (), None)]
    for _ in range(_MOST_TRIES):
        if not stack:
            break
        bindings, used, cut = stack.pop()
        if len(used) == count:
            return Subsumption(general.clause, bindings, cut)
        pattern = general.literals[len(used)]
        for term, literal, cuts in reversed(special.targets.get(pattern.head, ())):
            if literal not in used and not (cuts and cut):
                wider = bindings.copy()
                if match(pattern, term, wider):
                    stack.append((wider, (*used, literal), literal if cuts else cut))
    return None


class Subsumers:
    """The active clauses, indexed for subsumption in both directions."""

    def __init__(self) -> None:
        self._units = Index[tuple[Node, Derived]]()
        self._by_heaviest = Index[_Profile]()
        self._by_each = Index[_Profile]()
        self._verdicts: dict[Node, tuple[Derived, Bindings, bool] | int] = {}

    def add(self, clause: Derived) -> None:
        profile = _Profile(clause)
        if len(clause.literals) == 1:
            for reading in readings(clause.literals[0]):
                self._units.add(reading, (reading, clause), clause)
                self._units.add(negated(reading), (negated(reading), clause), clause)
        else:
            self._by_heaviest.add(profile.literals[0], profile, clause)
        for literal in clause.literals:
            self._by_each.add(literal, profile, clause)

    def remove(self, clause: Derived) -> None:
        for index in (self._units, self._by_heaviest, self._by_each):
            index.remove(clause)

    def by_unit(self, literal: Node) -> Subsumption | None:
        """A unit clause that makes the literal true, or false."""
        known = self._verdicts.get(literal, 0)
        if isinstance(known, int):
            for pattern, unit in self._units.generalisations(literal, since=known):
                bindings: Bindings = {}
                if match(pattern, literal, bindings):
                    known = unit, bindings, pattern.head is not unit.literals[0].head
                    break
            else:
                self._verdicts[literal] = len(self._units)
                return None
            self._verdicts[literal] = known
        unit, bindings, cuts = known
        if unit.retired:
            del self._verdicts[literal]
            return self.by_unit(literal)
        return Subsumption(unit, bindings, literal if cuts else None)

    def in_context(self, literal: Node) -> bool:
        """Whether this is `f(s) = f(t)`, at any depth, for an instance `s = t` of a unit clause."""
        if not (literal.head.is_equation and literal.head.positive):
            return False
        left, right = literal.args
        while left.head is right.head:
            pairs = zip(left.args, right.args, strict=True)
            differing = [pair for pair in pairs if pair[0] is not pair[1]]
            if len(differing) != 1:
                break
            left, right = differing[0]
            if (found := self.by_unit(make(literal.head, (left, right)))) and found.cut is None:
                return True
        return False

    def forward(self, clause: Derived) -> Subsumption | None:
        """A longer active clause that subsumes this one, or failing that, cuts it."""
        if len(clause.literals) < 2:
            return None
        special, cutting = _Profile(clause), None
        terms = (term for targets in special.targets.values() for term, _, _ in targets)
        candidates = (each for term in terms for each in self._by_heaviest.generalisations(term))
        for general in dict.fromkeys(candidates):
            if found := _subsumption(general, special):
                if found.cut is None:
                    return found
                cutting = cutting or found
        return cutting

    def backward(self, clause: Derived) -> Iterator[tuple[Derived, Subsumption]]:
        """The active clauses that this one subsumes or cuts."""
        general = _Profile(clause)
        key = general.literals[0]
        terms = (*readings(key), *readings(negated(key)))
        candidates = [each for term in terms for each in self._by_each.instances(term)]
        for special in dict.fromkeys(candidates):
            if found := _subsumption(general, special):
                yield special.clause, found
