"""A search for a proof by counts in one net.

For a box of bad markings, Farkas' lemma gives a linear invariant that excludes it exactly if the
state equation has no rational solution there. Where it has one, the search goes backwards to the
boxes that lead into it. Without negations this decides coverability, given time.
"""

from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import inf, lcm
from typing import Any, NamedTuple

from playproof.base.clock import check_time
from playproof.ceptre.kernel.boxes import Box, Counts, Inequality, holds_marking, includes
from playproof.ceptre.kernel.net import Net
from playproof.ceptre.kernel.program import Query, Rule
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.terms import Fact

_SLICE = 0.25  # seconds that HiGHS runs before Python can notice Ctrl-C or the end of the budget


class Obstacle(NamedTuple):
    """Why a net gave no proof.

    If the net `reaches` the pattern, it does so by these rules. Otherwise the search was cut short,
    and they are the rules that it had come to.
    """

    reaches: bool
    rules: list[Rule]


class Coverer:
    """Searches one net, for any number of patterns."""

    def __init__(self, net: Net) -> None:
        self.net = net
        self._columns = {place: column for column, place in enumerate(net.places)}

    def prove(self, pattern: Query, most_boxes: int) -> Counts | Obstacle:
        """Gives up if the way back from one of the pattern's boxes needs over `most_boxes`."""
        inequalities: list[Inequality] = []
        boxes: list[Box] = []
        targets = self.net.boxes(pattern)
        if any(holds_marking(target, self.net.start) for target in targets):
            return Obstacle(True, [])
        for target in targets:
            # Each box comes with the rules that lead from it to the target.
            waiting: deque[tuple[Box, dict[int, Rule]]] = deque([(target, {})])
            met: dict[int, Rule] = {}
            added = 0
            while waiting:
                check_time()
                box, rules = waiting.popleft()
                if Counts(inequalities, boxes).rules_out(box):
                    continue
                if inequality := self._separate(box):
                    inequalities.append(inequality)
                    continue
                met.update(rules)
                if (added := added + 1) > most_boxes:
                    return Obstacle(False, list(met.values()))
                boxes = [*(other for other in boxes if not includes(box, other)), box]
                for transition, before in self.net.transitions.into(box):
                    longer = {**rules, transition.rule.id: transition.rule}
                    if holds_marking(before, self.net.start):
                        return Obstacle(True, list(longer.values()))
                    waiting.append((before, longer))
        return Counts(inequalities, boxes)

    @cached_property
    def _program(self) -> Any:
        """Weights that no transition raises, as small as can be.

        Each is the difference of two columns, so that its size is linear. The second column is shut
        unless a box has a `most` for the place. The last row says that the box's sum is too high.
        """
        import highspy

        size = len(self._columns)
        changes = {frozenset(t.change.items()): t.change for t in self.net.transitions.all}
        rows = [*changes.values(), self.net.start]
        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = 2 * size, len(rows)
        model.col_cost_, model.col_lower_ = [1.0] * (2 * size), [0.0] * (2 * size)
        model.col_upper_ = [inf] * size + [0.0] * size
        model.row_lower_, model.row_upper_ = [-inf] * len(rows), [0.0] * len(changes) + [-1.0]
        matrix = model.a_matrix_
        matrix.format_ = highspy.MatrixFormat.kRowwise
        matrix.start_ = [0, *accumulate(2 * len(row) for row in rows)]
        matrix.index_ = [self._columns[p] + half for row in rows for p in row for half in (0, size)]
        matrix.value_ = [sign * n for row in rows for n in row.values() for sign in (1.0, -1.0)]
        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("presolve", "off")  # it would throw away the basis between boxes
        highs.passModel(model)
        return highs

    def _solve(self, box: Box) -> Sequence[float] | None:
        """The columns of the smallest weights that exclude a box, if there are any."""
        from highspy import HighsModelStatus

        highs, size, start = self._program, len(self._columns), self.net.start
        row = highs.getNumRow() - 1

        def aim(at: Box) -> None:
            for place in box.least:
                highs.changeCoeff(row, self._columns[place], start[place] - at.least.get(place, 0))
            for place in box.most:
                column = size + self._columns[place]
                highs.changeCoeff(row, column, at.most.get(place, 0) - start[place])
                highs.changeColBounds(column, 0, inf if place in at.most else 0)

        aim(box)
        try:
            status = HighsModelStatus.kTimeLimit
            while status == HighsModelStatus.kTimeLimit:
                check_time()
                highs.setOptionValue("time_limit", highs.getRunTime() + _SLICE)
                highs.run()
                status = highs.getModelStatus()
            return highs.getSolution().col_value if status == HighsModelStatus.kOptimal else None
        finally:
            aim(Box({}, {}))

    def _separate(self, box: Box) -> Inequality | None:
        """A linear invariant that excludes the box, if there is one."""
        # The plain sum of the box's places often does, and then the solver need not be loaded.
        if plain := self._checked(dict.fromkeys(box.least, 1), box):
            return plain
        if (columns := self._solve(box)) is None:
            return None
        # The solver works in floating point, so its answer is rounded and then checked.
        size = len(self._columns)
        found = {place: columns[n] - columns[size + n] for place, n in self._columns.items()}
        found = {place: weight for place, weight in found.items() if abs(weight) > 1e-9}
        unit = min(map(abs, found.values()), default=1)
        ratios = {
            p: Fraction(weight / unit).limit_denominator(10_000) for p, weight in found.items()
        }
        scale = lcm(*(ratio.denominator for ratio in ratios.values()))
        return self._checked({place: int(ratio * scale) for place, ratio in ratios.items()}, box)

    def _checked(self, weights: dict[Fact, int], box: Box) -> Inequality | None:
        inequality = Inequality(weights, Inequality(weights, 0).of(self.net.start))
        works = inequality.excludes(box) and self.net.transitions.raising(inequality) is None
        return inequality if works else None


def show_inequality(inequality: Inequality, signature: Signature) -> str:
    """As in `[turn ash] + [waiting ash] <= 1`, where brackets count facts."""
    weights = {f"[{signature.show_fact(place)}]": n for place, n in inequality.weights.items()}
    return show_comparison(weights, "<=", inequality.bound)


def show_comparison(weights: dict[str, int], operator: str, bound: int) -> str:
    """A weighted sum compared with a bound, with what is negative moved to the other side."""

    def side(sign: int) -> str:
        positive = {name: weight * sign for name, weight in weights.items() if weight * sign > 0}
        terms = [name if weight == 1 else f"{weight} {name}" for name, weight in positive.items()]
        if -bound * sign > 0:
            terms.append(str(-bound * sign))
        return " + ".join(terms) or "0"

    return f"{side(1)} {operator} {side(-1)}"
