"""A list that never changes, and grows in constant time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

T = TypeVar("T")


class Trail(Generic[T]):
    """The states of a play share one list, so a long play takes linear memory, not quadratic.

    A trail is a prefix of that list. Only a play that turns off an old path makes a copy.
    """

    __slots__ = ("_items", "_length")

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._items = list(items)
        self._length = len(self._items)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return islice(self._items, self._length)

    def __getitem__(self, index: int) -> T:
        return self._items[range(self._length)[index]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Trail) and list(self) == list(other)

    def plus(self, item: T) -> "Trail[T]":
        if len(self._items) == self._length:
            self._items.append(item)
        if self._items[self._length] is not item:
            return Trail([*self, item])
        longer: Trail[T] = Trail()
        longer._items, longer._length = self._items, self._length + 1
        return longer
