"""The lp and rounding tiers, and complete deduction as an integer program.

A column counts the tiles of a group of twins that have a colour. A clue that is not a count
adds a unit flow through its diagram, which projects to the convex hull of its solutions.
A candidate falls at lp if its column's maximum is 0, and at rounding if that is below 1.

The solver only suggests multipliers. What they rule out is worked out in whole numbers.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import gcd, lcm

from playproof.base.errors import LimitReached
from playproof.solvers.lp import Program, Row
from playproof.sweeper.engine import complete
from playproof.sweeper.engine.scene import Inference, Scene, masks_of
from playproof.sweeper.grid import MEMBERS
from playproof.sweeper.kernel.diagram import ROOT
from playproof.sweeper.kernel.sums import Term

_TOLERANCE = 1e-6
#: A column whose maximum stays below this is ruled out.
_THRESHOLD = {"lp": _TOLERANCE, "rounding": 1 - _TOLERANCE}
_NEAT_DENOMINATOR = 1000
_FINE_SCALE = 10**12


class _Polytope:
    def __init__(self, scene: Scene, *, integral: bool = False) -> None:
        self._scene = scene
        self.choices = scene.choices()
        self.column = {(group[0], colour): n for n, (group, colour) in enumerate(self.choices)}
        self._width = len(self.choices)
        self._rows: list[Row] = []
        #: For each row that ties a flow to a column: its number, clue, tile and colour.
        self._links: list[tuple[int, int, int, int]] = []
        for _, colour, tiles, need in scene.equations:
            columns = (self.column.get((tile, colour)) for tile in tiles)
            self._rows.append(({column: 1 for column in columns if column is not None}, need))
        for group in scene.twins:
            colours = MEMBERS[scene.candidates[group[0]]]
            self._rows.append(({self.column[group[0], c]: 1 for c in colours}, len(group)))
        for index in scene.others:
            self._add_flow(index)
        whole = len(self.choices) if integral else 0
        self.program = Program(self._width, self._rows, integers=whole)

    def _add_flow(self, index: int) -> None:
        clue = self._scene.clues[index]
        edges, sink = clue.diagram(self._scene.candidates)
        balance: dict[int, dict[int, int]] = defaultdict(dict, {ROOT: {}})
        using: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        for column, (source, target, place, colour) in enumerate(edges, self._width):
            balance[source][column] = 1
            balance[target][column] = -1
            using[clue.scope[place], colour][column] = -1
        self._width += len(edges)
        self._rows += [(flow, int(node == ROOT)) for node, flow in balance.items() if node != sink]
        for tile in self._scene.tiles_of[index]:
            for colour in MEMBERS[self._scene.candidates[tile]]:
                self._links.append((len(self._rows), index, tile, colour))
                self._rows.append((using[tile, colour] | {self.column[tile, colour]: 1}, 0))

    def step(self, tier: str, multipliers: Sequence[float], column: int | None) -> Inference:
        """The exact form of a dual solution, which must rule out the column."""
        counts = len(self._scene.equations)
        used = [*multipliers[:counts], *(multipliers[row] for row, *_ in self._links)]
        for whole in _whole_numbers(used):
            step = self._scene.summed(tier, self._terms(whole[:counts], whole[counts:]))
            group, colour = self.choices[column or 0]
            if step.removed if column is None else step.rules_out(group[0], 1 << colour):
                return step
            if any(mask == self._scene.candidates[t] for t, mask in step.removed.items()):
                return step
        raise LimitReached("the LP solver's answer is too inexact to be confirmed")

    def _terms(self, multiples: list[int], weights: list[int]) -> Iterator[Term]:
        for equation, times in zip(self._scene.equations, multiples, strict=True):
            if times:
                yield Term(equation.clue, times)
        by_clue = defaultdict(list)
        for (_, index, tile, colour), weight in zip(self._links, weights, strict=True):
            if weight:
                by_clue[index].append((tile, colour, weight))
        yield from (Term(index, weights=tuple(found)) for index, found in by_clue.items())

    def short_of(self, tier: str, columns: list[int]) -> Iterator[Inference]:
        """A step for each of these columns that cannot reach the tier's threshold."""
        threshold, waiting = _THRESHOLD[tier], columns
        while waiting:
            # At lp, one maximum of 0 speaks for all the columns, and any other clears some.
            best = self.program.maximise(
                waiting if tier == "lp" else waiting[:1], self._scene.budget
            )
            if best is None:
                yield self.step(tier, self.program.ray(), None)
                return
            left = [column for column in waiting if best.point[column] < threshold]
            if left == waiting or (tier != "lp" and left[:1] == waiting[:1]):
                step = self.step(tier, self.program.duals(), waiting[0])
                yield step
                left = [column for column in left[1:] if not self._covers(step, column)]
            waiting = left

    def _covers(self, step: Inference, column: int) -> bool:
        group, colour = self.choices[column]
        return step.rules_out(group[0], 1 << colour)


def _whole_numbers(values: list[float]) -> Iterator[list[int]]:
    """Integers in nearly the same ratios: small ones if there are any, then very close ones."""
    largest = max(map(abs, values), default=0) or 1
    ratios = {v: Fraction(v / largest).limit_denominator(_NEAT_DENOMINATOR) for v in set(values)}
    for scale in (lcm(*(ratio.denominator for ratio in ratios.values())), _FINE_SCALE):
        if scale <= _FINE_SCALE:
            whole = [round(value / largest * scale) for value in values]
            common = gcd(*whole) or 1
            yield [value // common for value in whole]


def survey(tier: str, scene: Scene) -> list[Inference]:
    # A candidate that a real solution uses needs no linear program, and most have one.
    suspects = complete.suspects(scene)
    if not suspects:
        return []
    polytope = _Polytope(scene)
    columns = [n for (tile, c), n in polytope.column.items() if suspects.get(tile, 0) >> c & 1]
    return list(polytope.short_of(tier, columns))


def prove(tier: str, scene: Scene, tile: int, mask: int) -> Inference | None:
    """`mask` is one colour."""
    group = next((group for group in scene.twins if tile in group), None)
    if group is None:
        return None
    polytope = _Polytope(scene)
    step = next(polytope.short_of(tier, [polytope.column[group[0], MEMBERS[mask][0]]]), None)
    return step if step and step.rules_out(tile, mask) else None


def survey_integers(scene: Scene) -> list[Inference]:
    """The complete tier by 0-1 programming: ask for unseen candidates until none can be had."""
    polytope = _Polytope(scene, integral=True)
    unseen = list(range(len(polytope.choices)))
    while unseen:
        best = polytope.program.maximise(unseen, scene.budget)
        if best is None:
            return [scene.contradiction("complete", scene.clues)]
        if best.value < 0.5:
            removed = masks_of(polytope.choices[column] for column in unseen)
            return [Inference("complete", removed, tuple(scene.clues))]
        unseen = [column for column in unseen if best.point[column] < 0.5]
    return []
