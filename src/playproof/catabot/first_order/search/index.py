"""A path index. Sets of entries are the bits of an integer, so a query is a few `and`s."""

from typing import Generic, TypeVar

from playproof.catabot.first_order.search.nodes import VARIABLE, Head, Node

T = TypeVar("T")


class _Place:
    """One path into terms: the entries with a variable there, and those with each head."""

    __slots__ = ("branches", "variables")

    def __init__(self) -> None:
        self.variables = 0
        self.branches: dict[Head, _Branch] = {}


class _Branch:
    __slots__ = ("entries", "places")

    def __init__(self, arity: int) -> None:
        self.entries = 0
        self.places = [_Place() for _ in range(arity)]


class Index(Generic[T]):
    """Finds candidates, oldest first. It does not tell variables apart, so they need a check."""

    def __init__(self) -> None:
        self._root = _Place()
        self._values: list[T] = []
        self._alive = 0
        self._owned: dict[object, int] = {}

    def __len__(self) -> int:
        """How many entries were ever added."""
        return len(self._values)

    def add(self, term: Node, value: T, owner: object) -> None:
        bit = 1 << len(self._values)
        self._values.append(value)
        self._alive |= bit
        self._owned[owner] = self._owned.get(owner, 0) | bit
        stack = [(self._root, term)]
        while stack:
            place, term = stack.pop()
            if term.head is VARIABLE:
                place.variables |= bit
                continue
            branch = place.branches.get(term.head)
            if branch is None:
                branch = place.branches[term.head] = _Branch(len(term.args))
            branch.entries |= bit
            stack += zip(branch.places, term.args, strict=True)

    def remove(self, owner: object) -> None:
        self._alive &= ~self._owned.pop(owner, 0)

    def generalisations(self, term: Node, *, since: int = 0) -> list[T]:
        among = self._alive >> since << since if since else self._alive
        found = _generalisations(self._root, term, among)
        return self._listed(found) if found else []

    def instances(self, term: Node) -> list[T]:
        return self._listed(_instances(self._root, term, self._alive))

    def unifiable(self, term: Node) -> list[T]:
        return self._listed(_unifiable(self._root, term, self._alive))

    def _listed(self, entries: int) -> list[T]:
        found = []
        while entries:
            top = entries.bit_length() - 1
            found.append(self._values[top])
            entries ^= 1 << top
        return found[::-1]


def _generalisations(place: _Place, term: Node, among: int) -> int:
    branch = place.branches.get(term.head)
    found = branch.entries & among if branch else 0
    if branch and found:
        for inner, arg in zip(branch.places, term.args):  # noqa: B905 - one head has one arity
            found = _generalisations(inner, arg, found) if inner.branches else found
            if not found:
                break
    return found | place.variables & among


def _unifiable(place: _Place, term: Node, among: int) -> int:
    if term.head is VARIABLE:
        return among
    branch = place.branches.get(term.head)
    found = branch.entries & among if branch else 0
    if branch:
        for inner, arg in zip(branch.places, term.args):  # noqa: B905
            found = found and _unifiable(inner, arg, found)
    return found | place.variables & among


def _instances(place: _Place, term: Node, among: int) -> int:
    if term.head is VARIABLE:
        return among
    branch = place.branches.get(term.head)
    found = branch.entries & among if branch else 0
    if branch:
        for inner, arg in zip(branch.places, term.args):  # noqa: B905
            found = found and _instances(inner, arg, found)
    return found
