"""Ground terms, facts, and multisets of facts.

A constant is its name, a string is its quoted text, and a natural number is an integer. Compound
terms are hash-consed, so comparing or hashing one never walks it, however deep it is.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Self
from weakref import WeakValueDictionary


class Compound:
    """A constructor with arguments. Make one with `compound`."""

    __slots__ = ("__weakref__", "arguments", "functor")

    functor: str
    arguments: "tuple[Term, ...]"


Term = str | int | Compound

# Weak, so that a long play forgets the terms that it has left behind.
_compounds: WeakValueDictionary[tuple[str, tuple[Term, ...]], Compound] = WeakValueDictionary()


def compound(functor: str, arguments: tuple[Term, ...]) -> Compound:
    term = _compounds.get((functor, arguments))
    if term is None:
        term = _compounds[functor, arguments] = Compound()
        term.functor, term.arguments = functor, arguments
    return term


class Fact(NamedTuple):
    predicate: str
    arguments: tuple[Term, ...] = ()
    persistent: bool = False


_NOTHING: Mapping[Fact, int] = {}


class Facts:
    """A multiset of facts, grouped by predicate."""

    __slots__ = ("_relations",)

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._relations: dict[str, dict[Fact, int]] = {}
        self.change((), facts)

    @classmethod
    def counted(cls, counts: Iterable[tuple[Fact, int]]) -> Self:
        facts = cls()
        for fact, count in counts:
            facts.add(fact, count)
        return facts

    def __iter__(self) -> Iterator[tuple[Fact, int]]:
        for relation in self._relations.values():
            yield from relation.items()

    def of(self, predicate: str) -> Mapping[Fact, int]:
        return self._relations.get(predicate, _NOTHING)

    def count(self, fact: Fact) -> int:
        return self._relations.get(fact.predicate, _NOTHING).get(fact, 0)

    def add(self, fact: Fact, copies: int = 1) -> None:
        """Add copies, or with a negative number take away copies that are there."""
        relation = self._relations.get(fact.predicate)
        if relation is None:
            relation = self._relations[fact.predicate] = {}
        total = relation[fact] = relation.get(fact, 0) + copies
        if not total:
            del relation[fact]

    def change(self, removed: Iterable[Fact], added: Iterable[Fact]) -> None:
        for fact in removed:
            self.add(fact, -1)
        for fact in added:
            self.add(fact)

    def copy(self) -> Self:
        twin = type(self)()
        twin._relations = {name: dict(facts) for name, facts in self._relations.items()}
        return twin
