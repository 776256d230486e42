"""Weighing a frontier's layouts by their number of mines, for exact probabilities.

A polynomial in the count of mines is one integer, with a field for each coefficient.
"""

from math import comb
from operator import mul
from typing import NamedTuple

#: A state, the mines put in the group, and the state after that.
_Move = tuple[int, int, int]

_WAYS = [[comb(size, mines) for mines in range(size + 1)] for size in range(9)]


class Layer(NamedTuple):
    tiles: list[int]
    moves: list[_Move]
    before: dict[int, int]  # for each state, the set of mine counts that reach it


class Component(NamedTuple):
    layers: list[Layer]
    start: int
    end: int


class Tally:
    """A component's layouts by their count of mines, from `fewest` up; or all in one."""

    def __init__(self, component: Component, *, by_mines: bool) -> None:
        self._component = component
        self._bits = sum([len(layer.tiles) for layer in component.layers]) + 4
        self._shift = shift = self._bits if by_mines else 0
        self._forward = [{component.start: 1}]
        for tiles, moves, _ in component.layers:
            ways, before = _WAYS[len(tiles)], self._forward[-1]
            reached: dict[int, int] = {}
            for state, mines, after in moves:
                term = before[state] * ways[mines] << shift * mines
                reached[after] = reached.get(after, 0) + term
            self._forward.append(reached)
        packed = self._forward.pop()[component.end]
        self.fewest = ((packed & -packed).bit_length() - 1) // self._bits
        self._fields = range(self.fewest * self._bits, packed.bit_length(), self._bits)
        self.layouts = self._unpack(packed)

    def _unpack(self, packed: int) -> list[int]:
        mask = (1 << self._bits) - 1
        return [packed >> field & mask for field in self._fields]

    def mine_weights(self, weights: list[int]) -> list[tuple[list[int], int]]:
        """For each group, its mines summed over all layouts, each with its count's weight."""
        found, later, shift = [], {self._component.end: 1}, self._shift
        layers = zip(reversed(self._component.layers), reversed(self._forward), strict=True)
        for (tiles, moves, _), before in layers:
            ways, packed = _WAYS[len(tiles)], 0
            earlier: dict[int, int] = {}
            for state, mines, after in moves:
                if after in later:
                    term = later[after] * ways[mines] << shift * mines
                    earlier[state] = earlier.get(state, 0) + term
                    if mines:
                        packed += before[state] * mines * term
            found.append((tiles, sum(map(mul, self._unpack(packed), weights))))
            later = earlier
        return found


def convolve(first: list[int], second: list[int]) -> list[int]:
    product = [0] * (len(first) + len(second) - 1)
    for i, a in enumerate(second):
        for j, b in enumerate(first, i):
            product[j] += a * b
    return product


def binomial_ratios(size: int, counts: range) -> list[int]:
    """Numbers in proportion to C(size, count) for falling counts, and far smaller."""
    low, high = max(counts[-1], 0), min(counts[0], size)
    weight, weights = 1, {}
    for count in range(low + 1, high + 1):
        weight *= count
    for count in range(low, high + 1):
        weights[count] = weight
        weight = weight * (size - count) // (count + 1)
    return [weights.get(count, 0) for count in counts]
