"""Values by id, of which the least recently used are dropped when all weigh too much."""

from collections import OrderedDict
from typing import Generic, TypeVar

T = TypeVar("T")


class Cache(Generic[T]):
    """Nothing counts as lighter than `least`, which bounds the number of values too."""

    def __init__(self, capacity: int, least: int) -> None:
        self._room = capacity
        self._least = least
        self._entries: OrderedDict[int, tuple[T, int]] = OrderedDict()

    def get(self, key: int) -> T | None:
        entry = self._entries.get(key)
        return None if entry is None else entry[0]

    def put(self, key: int, value: T, weight: int = 0) -> None:
        self.drop(key)
        weight = max(weight, self._least)
        self._entries[key] = value, weight
        self._room -= weight
        while self._room < 0 and len(self._entries) > 1:
            self.drop(next(iter(self._entries)))

    def drop(self, key: int) -> None:
        if entry := self._entries.pop(key, None):
            self._room += entry[1]
