"""Demodulation: rewriting with unit equations, always towards smaller terms.

A term remembers which rule rewrote it at the top, and when. Normal forms therefore cost little to
find again, and the steps that led to one can be listed long afterwards.
"""

import sys
from collections.abc import Generator
from typing import NamedTuple

from playproof.catabot.first_order.search.derivations import Derived
from playproof.catabot.first_order.search.index import Index
from playproof.catabot.first_order.search.nodes import (
    VARIABLE,
    Bindings,
    Node,
    make,
    match,
    renaming,
    substitute,
)
from playproof.catabot.first_order.search.ordering import greater
from playproof.logic.terms import Path


class Rule:
    __slots__ = ("ended", "equation", "left", "oriented", "right")

    def __init__(self, equation: Derived, left: Node, right: Node) -> None:
        self.equation = equation
        self.left = left
        self.right = right
        self.oriented = greater(left, right)  #: if not, each use must be checked
        self.ended = sys.maxsize  #: the time of its removal


class Link(NamedTuple):
    rule: Rule
    result: Node
    time: int
    earlier: "Link | None"  #: through a rule that has since been removed


def rules_of(equation: Derived) -> list[Rule]:
    sides = equation.literals[0].args
    return [
        Rule(equation, left, right)
        for left, right in (sides, sides[::-1])
        if left.head is not VARIABLE
        and not greater(right, left)
        and renaming((right,), 0).keys() <= renaming((left,), 0).keys()
    ]


def rewritten(rule: Rule, term: Node) -> Node | None:
    bindings: Bindings = {}
    if not match(rule.left, term, bindings):
        return None
    result = substitute(rule.right, bindings)
    return result if rule.oriented or greater(term, result) else None


class Rewriter:
    """Its `time` moves on whenever a rule comes or goes."""

    def __init__(self) -> None:
        self._index = Index[Rule]()
        self._rules: dict[Derived, list[Rule]] = {}
        self._count = 0
        self.time = 0

    def add(self, rule: Rule) -> None:
        self._index.add(rule.left, rule, rule.equation)
        self._rules.setdefault(rule.equation, []).append(rule)
        self._count += 1
        self.time += 1

    def remove(self, equation: Derived) -> None:
        self._index.remove(equation)
        for rule in self._rules.pop(equation, ()):
            self.time += 1
            rule.ended = self.time

    def normal_literal(self, literal: Node) -> Node:
        return make(literal.head, tuple([self._normal(arg) for arg in literal.args]))

    def _normal(self, term: Node) -> Node:
        while term.checked != self._count and term.head is not VARIABLE:
            link = term.link
            if link is None or link.rule.ended <= self.time:
                args = tuple([self._normal(arg) for arg in term.args])
                if args != term.args:
                    term = make(term.head, args)
                    continue
                link = self._link(term)
                if link is None:
                    term.checked = self._count
                    break
                term.link = link
            term = link.result
        return term

    def _link(self, term: Node) -> Link | None:
        for rule in self._index.generalisations(term, since=term.checked):
            if result := rewritten(rule, term):
                return Link(rule, result, self.time, term.link)
        return None


def history(term: Node, path: Path, time: int) -> Generator[tuple[Path, Node, Link], None, Node]:
    """The steps that normalised a term at that time. Returns the normal form."""
    while True:
        link = term.link
        while link and link.time > time:
            link = link.earlier
        if link and time < link.rule.ended:
            yield path, term, link
            term = link.result
            continue
        args = []
        for place, arg in enumerate(term.args):
            args.append((yield from history(arg, (*path, place), time)))
        if tuple(args) == term.args:
            return term
        term = make(term.head, tuple(args))
