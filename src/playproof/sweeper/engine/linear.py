"""The linear tier: what Ax = b fixes over the rationals, by Gauss-Jordan elimination.

There is a column for each candidate of a tile but its first, which is one minus the rest. Rows
hold whole numbers, and remember which multiples of which clues they are made of.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import gcd

from playproof.sweeper.engine.scene import Inference, Scene
from playproof.sweeper.grid import IS_OPEN, MEMBERS
from playproof.sweeper.kernel.sums import Term

_RIGHT = -1  # the column of the right side; the others are 4 * tile + colour

_Vector = dict[int, int]
#: A given equation: a count, or a clue by which two tiles agree about a colour.
_Source = tuple[int, tuple[int, int, int] | None]


class _Row:
    __slots__ = ("made_of", "values")

    def __init__(self, values: _Vector, made_of: _Vector) -> None:
        self.values = values
        self.made_of = made_of

    def cancel(self, column: int, pivot: "_Row") -> None:
        mine, theirs = pivot.values[column], -self.values[column]
        self.values = _combine(mine, self.values, theirs, pivot.values)
        self.made_of = _combine(mine, self.made_of, theirs, pivot.made_of)
        if (common := gcd(*self.made_of.values())) > 1:
            self.values = {key: value // common for key, value in self.values.items()}
            self.made_of = {key: value // common for key, value in self.made_of.items()}


def _combine(a: int, first: _Vector, b: int, second: _Vector) -> _Vector:
    result = first if a == 1 else {key: a * value for key, value in first.items()}
    for key, value in second.items():
        if total := result.get(key, 0) + b * value:
            result[key] = total
        else:
            del result[key]
    return result


class _Echelon:
    """The scene's equations in reduced row echelon form."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._sources: list[_Source] = []
        self.pivots: dict[int, _Row] = {}
        self._users: dict[int, set[int]] = defaultdict(set)  # pivots whose rows may hold a column
        self.absurd: _Row | None = None
        for source, values in sorted(self._given(), key=lambda given: len(given[1])):
            self._insert(_Row(values, {len(self._sources): 1}))
            self._sources.append(source)

    def _given(self) -> Iterator[tuple[_Source, _Vector]]:
        candidates = self._scene.candidates
        for index, colour, tiles, need in self._scene.equations:
            yield (index, None), self.vector(((tile, 1) for tile in tiles), colour, need)
        for index, clue in self._scene.others.items():
            for places in clue.rule.equal_places(clue, clue.within(candidates)):
                a, b = (clue.scope[place] for place in places)
                if IS_OPEN[candidates[a]] and candidates[a] == candidates[b]:
                    for colour in MEMBERS[candidates[a]][1:]:
                        yield (index, (a, b, colour)), self.vector([(a, 1), (b, -1)], colour, 0)

    def vector(self, weighted: Iterable[tuple[int, int]], colour: int, right: int) -> _Vector:
        values = {}
        for tile, weight in weighted:
            first, *rest = MEMBERS[self._scene.candidates[tile]]
            if colour == first:
                right -= weight
                values.update({4 * tile + other: -weight for other in rest})
            else:
                values[4 * tile + colour] = weight
        return values | {_RIGHT: right} if right else values

    def reduce(self, row: _Row) -> None:
        for column in [column for column in row.values if column in self.pivots]:
            row.cancel(column, self.pivots[column])

    def _insert(self, row: _Row) -> None:
        self._scene.budget.check()
        self.reduce(row)
        lead = max(row.values, default=None)
        if lead == _RIGHT:
            self.absurd = self.absurd or row
        elif lead is not None:
            users = [user for user in self._users.pop(lead, ()) if lead in self.pivots[user].values]
            for user in users:
                self.pivots[user].cancel(lead, row)
            for column in row.values:
                self._users[column].update(users, [lead])
            self.pivots[lead] = row

    def fixing(self, tile: int, colour: int) -> _Row | None:
        """A sum of clues that leaves only this candidate's variable, if there is one."""
        own = len(self._sources)
        row = _Row(self.vector([(tile, 1)], colour, 0), {own: 1})
        if not any(column in self.pivots for column in row.values):
            return None
        self.reduce(row)
        del row.made_of[own]
        return row if row.values.keys() <= {_RIGHT} else None

    def step(self, row: _Row) -> Inference:
        """An equation is two inequalities. This is the one that rules something out."""
        first = self._scene.summed("linear", self._terms(row, 1))
        return first if first.removed else self._scene.summed("linear", self._terms(row, -1))

    def _terms(self, row: _Row, sign: int) -> Iterator[Term]:
        weights: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
        common = gcd(*row.made_of.values())
        for source, multiple in sorted(row.made_of.items()):
            index, agreement = self._sources[source]
            times = sign * multiple // common
            if agreement is None:
                yield Term(index, times)
            else:
                a, b, colour = agreement
                weights[index] += [(a, colour, times), (b, colour, -times)]
        yield from (Term(index, weights=tuple(found)) for index, found in weights.items())


def survey(scene: Scene) -> list[Inference]:
    echelon = _Echelon(scene)
    if echelon.absurd:
        return [echelon.step(echelon.absurd)]
    rows = (echelon.fixing(group[0], c) for group, c in scene.choices() if len(group) == 1)
    return [echelon.step(row) for row in rows if row]


def prove(scene: Scene, tile: int, mask: int) -> Inference | None:
    echelon = _Echelon(scene)
    rows = (echelon.fixing(tile, colour) for colour in MEMBERS[scene.candidates[tile]])
    steps = (echelon.step(row) for row in (echelon.absurd, *rows) if row)
    return next((step for step in steps if step.rules_out(tile, mask)), None)
