"""Clauses, each with enough of its history to turn it into moves of the game."""

from typing import NamedTuple

from playproof.catabot.first_order.search.nodes import (
    Bindings,
    Literals,
    Node,
    renaming,
    substitute,
)
from playproof.logic.terms import Path


class Start(NamedTuple):
    """A catabot that is already there."""

    number: int


class Instance(NamedTuple):
    """A renaming, a factoring or an equality resolution: the premise under the bindings."""

    premise: "Derived"
    bindings: Bindings


class Resolution(NamedTuple):
    """`pivot` is a literal of `left`, and its negation one of `right`, under the bindings."""

    left: "Derived"
    right: "Derived"
    bindings: Bindings
    pivot: Node


class Cut(NamedTuple):
    """Subsumption resolution: like Resolution, but the bindings apply to `left` alone."""

    left: "Derived"
    right: "Derived"
    bindings: Bindings
    removed: Node


class Superposition(NamedTuple):
    source: "Derived"
    target: "Derived"
    bindings: Bindings
    new: Node  #: the side of the source's equation that is put in
    literal: Node
    path: Path


class EqualityFactoring(NamedTuple):
    """From s = t | s = u to t != u | s = u."""

    premise: "Derived"
    bindings: Bindings
    terms: tuple[Node, Node, Node]  #: s, t and u


class Rewriting(NamedTuple):
    """The normal form under the rewrite rules of that time."""

    premise: "Derived"
    time: int


Reason = Start | Instance | Resolution | Cut | Superposition | EqualityFactoring | Rewriting


class Derived:
    __slots__ = ("goal", "literals", "reason", "retired", "steps")

    def __init__(self, literals: Literals, reason: Reason, steps: int, goal: int) -> None:
        self.literals = literals
        self.reason = reason
        self.steps = steps  #: the size of its derivation as a tree
        self.goal = goal  #: a bit for the conjecture, and one for each hint, that it descends from
        self.retired = False  #: whether a later clause has made it redundant

    def renamed(self, bank: int) -> "Derived":
        names = renaming(self.literals, bank)
        if all(old is new for old, new in names.items()):
            return self
        literals = tuple([substitute(literal, names) for literal in self.literals])
        return Derived(literals, Instance(self, names), self.steps, self.goal)
