"""Shared terms. Equal terms are one object, so `is` compares them and a cache serves them all.

A literal is a term too: its head is a predicate with a sign.
"""

from collections.abc import Iterator
from typing import Any

from playproof.logic.terms import Path

MAX_SIZE = 5000  # symbols in a clause that the search keeps
FIELD = 16  # bits for each variable in `Node.counts`
_FULL_FIELD = 2**FIELD - 1


class TooLarge(Exception):
    """A unifier would bind a variable to a term of more than MAX_SIZE symbols."""


class Head:
    """A function symbol or a signed predicate, and the table of the terms that start with it."""

    __slots__ = ("bit", "cost", "is_equation", "name", "opposite", "positive", "rank", "table")

    def __init__(self, name: str, rank: int, cost: int, bit: int) -> None:
        self.name = name
        self.rank = rank  #: its place in the precedence
        self.cost = cost  #: what it adds to the weight by which clauses are picked
        self.bit = bit
        self.positive = True
        self.is_equation = False
        self.opposite = self
        self.table: dict[tuple[Node, ...], Node] = {}


VARIABLE = Head("", -1, 2, 0)


class Node:
    """`counts` packs how often each variable occurs, so it is 0 for a ground term."""

    __slots__ = ("args", "checked", "cost", "counts", "head", "link", "size", "symbols")

    def __init__(self, head: Head, args: tuple["Node", ...]) -> None:
        size, counts, cost, symbols = 1, 0, head.cost, head.bit
        for arg in args:
            size += arg.size
            counts += arg.counts
            cost += arg.cost
            symbols |= arg.symbols
        self.head = head
        self.args = args
        self.size: int = size
        self.counts: int = counts
        self.cost: int = cost
        self.symbols: int = symbols
        self.link: Any = None  #: how it rewrites at the top: a `rewriting.Link`, which holds Nodes
        self.checked = 0  #: this many rewrite rules are known not to apply anywhere in it
        head.table[args] = self


Bindings = dict[Node, Node]
Literals = tuple[Node, ...]

_VARIABLES: dict[int, Node] = {}


def variable(number: int) -> Node:
    found = _VARIABLES.get(number)
    if found is None:
        found = Node(VARIABLE, ())
        found.counts = 1 << FIELD * number
        found = _VARIABLES.setdefault(number, found)
    return found


def make(head: Head, args: tuple[Node, ...]) -> Node:
    return head.table.get(args) or Node(head, args)


def negated(literal: Node) -> Node:
    return make(literal.head.opposite, literal.args)


def readings(literal: Node) -> Literals:
    """The literal, and an equation the other way round too."""
    if literal.head.is_equation:
        return literal, make(literal.head, literal.args[::-1])
    return (literal,)


def substitute(term: Node, bindings: Bindings) -> Node:
    if not term.args:
        return bindings.get(term, term)
    args = tuple([substitute(arg, bindings) if arg.counts else arg for arg in term.args])
    return term.head.table.get(args) or Node(term.head, args)


def renaming(literals: Literals, bank: int) -> Bindings:
    """Number the variables as they appear. The even bank, 0, shares none with the odd bank, 1."""
    found: Bindings = {}
    stack = list(literals[::-1])
    while stack:
        term = stack.pop()
        if term.counts:
            if term.args:
                stack += term.args[::-1]
            elif term not in found:
                found[term] = variable(2 * len(found) + bank)
    return found


def match(pattern: Node, term: Node, bindings: Bindings) -> bool:
    """Extend the bindings so that they turn the pattern into the term. Failure spoils them."""
    if pattern.head is VARIABLE:
        return bindings.setdefault(pattern, term) is term
    if pattern.head is not term.head or pattern.size > term.size:
        return False
    for inner, other in zip(pattern.args, term.args):  # noqa: B905 - one head has one arity
        if inner.head is VARIABLE:
            if bindings.setdefault(inner, other) is not other:
                return False
        elif not (match(inner, other, bindings) if inner.counts else inner is other):
            return False
    return True


def unify(left: Node, right: Node) -> Bindings | None:
    """A most general unifier, in which no bound term holds a bound variable."""
    bindings: Bindings = {}
    bound = 0  # the fields of the bound variables
    pairs = [(left, right)]
    while pairs:
        one, other = pairs.pop()
        one, other = bindings.get(one, one), bindings.get(other, other)
        if one is other:
            continue
        if one.head is not VARIABLE:
            if other.head is not VARIABLE:
                if one.head is not other.head:
                    return None
                pairs += zip(one.args, other.args)  # noqa: B905
                continue
            one, other = other, one
        if other.counts & bound:
            other = substitute(other, bindings)
        field = one.counts * _FULL_FIELD
        if other.counts & field:  # the occurs check
            return None
        for name, value in bindings.items():
            if value.counts & field:
                bindings[name] = _bounded(substitute(value, {one: other}))
        bindings[one] = _bounded(other)
        bound |= field
    return bindings


def _bounded(term: Node) -> Node:
    if term.size > MAX_SIZE:
        raise TooLarge
    return term


def places(term: Node, path: Path) -> Iterator[tuple[Path, Node]]:
    """The term and the terms inside it, but for variables, each with its path."""
    stack = [(path, term)]
    while stack:
        path, term = stack.pop()
        if term.head is not VARIABLE:
            yield path, term
            stack += [((*path, place), arg) for place, arg in enumerate(term.args)]


def replaced(term: Node, path: Path, new: Node) -> Node:
    if not path:
        return new
    args = list(term.args)
    args[path[0]] = replaced(args[path[0]], path[1:], new)
    return make(term.head, tuple(args))


def height(terms: Literals) -> int:
    level, levels = set(terms), 0
    while level:
        level = {arg for term in level for arg in term.args}
        levels += 1
    return levels
