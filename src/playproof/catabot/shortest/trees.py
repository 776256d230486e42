"""The cheapest tree-like derivation over a few atoms, by dynamic programming.

    cost(assignment) = the price of a clause that it falsifies,
                       or 1 + cost(assignment, x) + cost(assignment, not x) for a free atom x

A partial assignment is a number in base 3, with digits 0 (free), 1 (true) and 2 (false).
"""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from playproof.play.chance import Chance
from playproof.solvers.drafts import Draft

MAX_ATOMS = 9

_Indices = NDArray[np.intp]


@cache
def _layers(count: int) -> list[tuple[_Indices, _Indices, _Indices]]:
    """By rising number of free atoms: the assignments, and their two ways to set each such atom."""
    weights = 3 ** np.arange(count, dtype=np.intp)
    free = np.arange(3**count)[:, None] // weights % 3 == 0
    layers = []
    for size in range(1, count + 1):
        rows = np.flatnonzero(free.sum(axis=1) == size)
        strides = weights[np.nonzero(free[rows])[1].reshape(-1, size)].T.copy()
        layers.append((rows, rows + strides, rows + 2 * strides))
    return layers


class Trees:
    """Derivations by cases on `atoms`, from priced clauses whose other literals count as false."""

    def __init__(
        self, derivation: Draft, atoms: Sequence[int], prices: Mapping[int, float]
    ) -> None:
        self._derivation = derivation
        self._atoms = atoms
        self._signed = frozenset(sign * atom for atom in atoms for sign in (1, -1))
        self._prices = dict(prices)
        axes = {atom: len(atoms) - 1 - index for index, atom in enumerate(atoms)}
        cube = np.full((3,) * len(atoms), np.inf)
        for number in sorted(prices, key=prices.__getitem__, reverse=True):
            where: list[int | slice] = [slice(None)] * len(atoms)
            for literal in derivation.clauses[number] & self._signed:
                where[axes[abs(literal)]] = 2 if literal > 0 else 1
            cube[tuple(where)] = prices[number]
        self._cost = cost = cube.ravel()
        for rows, true, false in _layers(len(atoms)):
            cost[rows] = np.minimum(cost[rows], (cost[true] + cost[false]).min(axis=0) + 1)

    def derive(self, chance: Chance) -> int | None:
        """Derive a clause free of the atoms, or None if there is none. Children are reused."""
        if self._cost[0] == np.inf:
            return None
        return self._derive(0, frozenset(), list(self._prices), chance)

    def _derive(self, code: int, true: frozenset[int], alive: list[int], chance: Chance) -> int:
        """A clause that this assignment falsifies. `alive` gains the children made here."""
        clauses, cost = self._derivation.clauses, self._cost
        open_ = self._signed.difference(-literal for literal in true)
        ready = [number for number in alive if clauses[number].isdisjoint(open_)]
        if ready:
            best = min(ready, key=self._prices.__getitem__)
            if self._prices[best] <= cost[code]:
                return best
        _, _, atom, weight = min(
            (cost[code + 3**index] + cost[code + 2 * 3**index], chance.unit(), atom, 3**index)
            for index, atom in enumerate(self._atoms)
            if code // 3**index % 3 == 0
        )
        literal = chance.choice((atom, -atom))
        parents = []
        for case in (literal, -literal):
            digit = 1 if case > 0 else 2
            parent = self._derive(code + weight * digit, true | {case}, alive, chance)
            if -case not in clauses[parent]:
                return parent
            parents.append(parent)
        child = self._derivation.cut(parents[1], parents[0], literal)
        self._prices[child] = 0
        alive.append(child)
        return child
