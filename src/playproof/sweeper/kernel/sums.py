"""Weighted sums of clues: the evidence of every tier below complete.

Let x[tile, colour] be 1 if the tile has the colour. A count is an equation over x, and may be
multiplied by any whole number. Any other clue, given weights w, yields w.x <= the most that any
of its solutions weighs. Add these up. Each tile contributes at least its lightest candidate, so
a candidate that would push the left side past the right is impossible. This is Farkas' lemma
with the bounds 0 <= x <= 1 folded in, and it needs whole numbers only.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playproof.sweeper.kernel.constraint import Constraint
from playproof.sweeper.kernel.grid import MEMBERS


class Term(NamedTuple):
    """A count taken `times` times, or any clue with (tile, colour, weight) triples."""

    clue: int
    times: int = 0
    weights: tuple[tuple[int, int, int], ...] = ()


class Inequality:
    """A sum of terms: the weights of all tiles' colours add up to at most `bound`."""

    def __init__(self, terms: Iterable[tuple[Constraint, Term]], candidates: Sequence[int]) -> None:
        self._candidates = candidates
        self.weights: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
        self.bound = 0
        for clue, term in terms:
            if term.times:
                self._add_count(clue, term.times)
            else:
                self._add_hull(clue, term.weights)
        #: How far the lightest colouring stays below the bound. Negative is a contradiction.
        self.slack = self.bound - sum(map(self.lightest, self.weights))

    def _add_count(self, clue: Constraint, times: int) -> None:
        for tile in clue.scope:
            self.weights[tile][clue.colour or 0] += times
        self.bound += times * (clue.number or 0)

    def _add_hull(self, clue: Constraint, weights: Iterable[tuple[int, int, int]]) -> None:
        places = {tile: place for place, tile in enumerate(clue.scope)}
        by_place: dict[tuple[int, int], int] = defaultdict(int)
        for tile, colour, weight in weights:
            by_place[places[tile], colour] += weight
            self.weights[tile][colour] += weight
        most = clue.diagram(self._candidates).heaviest(by_place)
        if most is None:  # a clue with no solution makes every bound true
            most = -1 - sum(map(abs, by_place.values()))
        self.bound += most

    def lightest(self, tile: int) -> int:
        return min(self.weights[tile][colour] for colour in MEMBERS[self._candidates[tile]])

    def rules_out(self, tile: int) -> int:
        """The candidates of a tile that no solution can use."""
        mask = self._candidates[tile]
        if tile not in self.weights:
            return mask if self.slack < 0 else 0
        most = self.lightest(tile) + self.slack
        return sum(1 << colour for colour in MEMBERS[mask] if self.weights[tile][colour] > most)
