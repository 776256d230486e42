"""The three rules of inference. Each removes candidates that no solution uses.

Arc consistency: no solution of one clue gives the tile that colour.
Farkas' lemma:   a weighted sum of clues leaves no room for it.
Resolution:      some clues, with the tile in that colour, are refuted as clauses.
"""

from playproof.base.errors import InvalidCertificate
from playproof.base.stored import Field
from playproof.proof.resolution import Derivation, Resolution
from playproof.sweeper.kernel.cnf import encode
from playproof.sweeper.kernel.constraint import Constraint, Count
from playproof.sweeper.kernel.grid import MEMBERS, Rectangle
from playproof.sweeper.kernel.problem import Problem
from playproof.sweeper.kernel.sums import Inequality, Term

#: For each of some tiles, a set of colours.
Masks = dict[int, int]


def tile_at(grid: Rectangle, row: Field, column: Field) -> int:
    if not (0 <= row.integer() < grid.height and 0 <= column.integer() < grid.width):
        raise InvalidCertificate(f"({row.value},{column.value}) is off the board")
    return grid.tile((row.integer(), column.integer()))


class Replay:
    """The candidates that are left after the steps checked so far."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._grid = problem.grid
        self.candidates = bytearray(problem.candidates)

    def take(self, step: Field) -> bool:
        """Check a step and apply it. False if it leaves a tile with no candidate."""
        removed: Masks = {}
        for item in step["remove"].items():
            row, column, colour = item.items(3)
            tile = tile_at(self._grid, row, column)
            removed[tile] = removed.get(tile, 0) | 1 << self._colour(colour)
        if terms := step.get("sum"):
            justified = self._farkas(terms, removed)
        elif index := step.get("clue"):
            justified = self._arc_consistency(self._clue(index))
        else:
            justified = self._resolution(step, removed)
        for tile, mask in removed.items():
            if extra := mask & self.candidates[tile] & ~justified.get(tile, 0):
                what = f"{self._grid.palette[MEMBERS[extra][0]]} at {self._grid.name(tile)}"
                raise InvalidCertificate(f"its evidence does not rule out {what}")
            self.candidates[tile] &= ~mask
        return all(self.candidates[tile] for tile in removed)

    def _arc_consistency(self, clue: Constraint) -> Masks:
        supported = clue.diagram(self.candidates).supported(len(clue.scope))
        return {tile: ~mask for tile, mask in zip(clue.scope, supported, strict=True)}

    def _farkas(self, terms: Field, removed: Masks) -> Masks:
        total = Inequality(map(self._term, terms.items()), self.candidates)
        return {tile: total.rules_out(tile) for tile in removed}

    def _resolution(self, step: Field, removed: Masks) -> Masks:
        if len(removed) != 1:
            raise InvalidCertificate("a refutation must concern exactly one tile")
        [(tile, mask)] = removed.items()
        named = step["clues"].items()
        if len({index.integer() for index in named}) < len(named):  # each may be 2,000,000 clauses
            raise InvalidCertificate("its refutation names a clue twice")
        cnf = encode(map(self._clue, named), self.candidates, tile, mask)
        cuts = (
            Resolution(*(n.integer() for n in cut.items(3))) for cut in step["resolution"].items()
        )
        try:
            Derivation(cnf.clauses, cuts).root()
        except InvalidCertificate as error:
            raise InvalidCertificate(f"in its refutation, {error}") from None
        return removed

    def _colour(self, name: Field) -> int:
        if name.text() not in self._grid.palette:
            raise InvalidCertificate(f"{name.text()[:20]!r} is not a colour of this board")
        return self._grid.palette.index(name.text())

    def _clue(self, index: Field) -> Constraint:
        if not 0 <= index.integer() < len(self._problem.clues):
            raise InvalidCertificate(f"there is no clue {index.value}")
        clue = self._problem.visible(index.integer(), self.candidates)
        if clue is None:
            raise InvalidCertificate(f"clue {index.value} is still covered")
        return clue

    def _term(self, term: Field) -> tuple[Constraint, Term]:
        clue, index = self._clue(term["clue"]), term["clue"].integer()
        if times := term.get("times"):
            if not isinstance(clue.rule, Count):
                raise InvalidCertificate(f"clue {index} is not a count, so cannot be multiplied")
            return clue, Term(index, times.integer())
        weights = []
        for item in term["weights"].items():
            row, column, colour, weight = item.items(4)
            tile = tile_at(self._grid, row, column)
            if tile not in clue.scope:
                raise InvalidCertificate(f"clue {index} says nothing of {self._grid.name(tile)}")
            weights.append((tile, self._colour(colour), weight.integer()))
        return clue, Term(index, weights=tuple(weights))
