"""A byte for each tile, in a tree that shares all but the changed paths with its copies.

A play keeps every state for undo, so a move must not copy the whole board.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

_BITS = 5
_FAN = 1 << _BITS

#: Bytes at the bottom, and above that a tuple of nodes.
_Node = Any


@dataclass(frozen=True, slots=True)
class Tiles(Sequence[int]):
    """It never changes. Reading or changing one tile costs the logarithm of their number."""

    _root: _Node
    _shift: int  # the bits of a tile's number below those that pick a child of the root
    _size: int

    @classmethod
    def of(cls, values: bytes) -> Self:
        level: _Node = values
        shift = 0
        while len(level) > _FAN:
            level = tuple(level[start : start + _FAN] for start in range(0, len(level), _FAN))
            shift += _BITS
        return cls(level, shift, len(values))

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, tile: Any) -> Any:
        if not 0 <= tile < self._size:
            raise IndexError(tile)
        node = self._root
        for shift in range(self._shift, -1, -_BITS):
            node = node[tile >> shift & _FAN - 1]
        return node

    def __bytes__(self) -> bytes:
        level = [self._root]
        for _ in range(0, self._shift, _BITS):
            level = [child for node in level for child in node]
        return b"".join(level)

    def __iter__(self) -> Iterator[int]:
        return iter(bytes(self))

    def changed(self, values: Mapping[int, int]) -> Self:
        """A copy with new values on some tiles."""
        if not values:
            return self
        return type(self)(_changed(self._root, self._shift, values), self._shift, self._size)


def _changed(node: _Node, shift: int, values: Mapping[int, int]) -> _Node:
    by_child: dict[int, dict[int, int]] = defaultdict(dict)
    for tile, value in values.items():
        by_child[tile >> shift & _FAN - 1][tile] = value
    children = list(node)
    for place, below in by_child.items():
        children[place] = (
            _changed(node[place], shift - _BITS, below) if shift else below.popitem()[1]
        )
    return type(node)(children)
