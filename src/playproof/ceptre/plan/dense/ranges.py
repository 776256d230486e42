"""Interval analysis: a range for each column of numbers that holds in every reachable state.

The ranges are a fixed point over the rules. An end that keeps moving is widened to infinity, and
then narrowed again by the rules' own comparisons (Cousot and Cousot).
"""

from collections.abc import Iterable, Sequence
from math import inf

from playproof.base.clock import check_time
from playproof.ceptre.kernel.patterns import Arithmetic, Pattern, Successor, Var
from playproof.ceptre.kernel.program import Interval, Test
from playproof.ceptre.plan.dense.flattening import FlatRule, Made
from playproof.ceptre.plan.schema import Condition, Relation, Row, Scan

#: The least and the greatest value. An end is a whole number or infinite.
Range = tuple[float, float]
Ranges = dict[tuple[Relation, int], Range]

ANY: Range = (-inf, inf)
_ROUNDS = 5  # before an end that still moves is given up


def calculate(operator: str, a: Range, b: Range) -> Range:
    """The range of one of the kernel's operations."""
    difference = a[0] - b[1], a[1] - b[0]
    match operator:
        case "+":
            return a[0] + b[0], a[1] + b[1]
        case "minus":
            return difference
        case "-":
            return max(difference[0], 0), max(difference[1], 0)
        case "distance":
            return 0, max(-difference[0], difference[1])
        case "min":
            return min(a[0], b[0]), min(a[1], b[1])
        case "max":
            return max(a[0], b[0]), max(a[1], b[1])
        case "times":
            products = [x * y if x and y else 0 for x in a for y in b]
            return min(products), max(products)
        case "mod" if b[0] > 0:
            return 0, b[1] - 1
        case "/" | "mod" if a[0] >= 0 and b[0] >= 0:
            return 0, a[1]
    largest = max(-a[0], a[1], -b[0], b[1])
    return -largest, largest


def linear(pattern: Pattern) -> tuple[int, int] | None:
    """A slot and a number, if the pattern is that variable plus that number."""
    if isinstance(pattern, Var):
        return pattern.slot, 0
    if isinstance(pattern, Successor):
        base, amount = pattern.base, pattern.amount
    elif isinstance(pattern, Arithmetic) and isinstance(pattern.right, int):
        if pattern.operator not in ("+", "minus"):
            return None
        base, amount = pattern.left, pattern.right if pattern.operator == "+" else -pattern.right
    else:
        return None
    inner = linear(base)
    return inner and (inner[0], inner[1] + amount)


def prove_ranges(
    rules: Sequence[FlatRule], start: Iterable[tuple[Relation, Row]], numeric: Ranges
) -> Ranges:
    """`numeric` has the range of each numeric column's type. An empty column gets none."""
    first: Ranges = {}
    for relation, row in start:
        for place, term in enumerate(row):
            if isinstance(term, int):
                _include(first, (relation, place), (term, term))
    ranges, rounds = first, 0
    while (larger := _produce(rules, ranges, ranges, numeric)) != ranges:
        if (rounds := rounds + 1) > _ROUNDS:
            for column, (low, high) in ranges.items():
                moved, most = larger[column], numeric[column]
                larger[column] = (
                    most[0] if moved[0] < low else low,
                    most[1] if moved[1] > high else high,
                )
        ranges = larger
    for _ in range(2 if rounds > _ROUNDS else 0):
        ranges = _produce(rules, ranges, first, numeric)
    return ranges


def _include(ranges: Ranges, column: tuple[Relation, int], more: Range) -> None:
    low, high = ranges.get(column, more)
    ranges[column] = min(low, more[0]), max(high, more[1])


def _produce(rules: Sequence[FlatRule], ranges: Ranges, base: Ranges, numeric: Ranges) -> Ranges:
    """`base`, with all that the rules can produce from facts within `ranges`."""
    check_time()
    found = dict(base)
    for rule in rules:
        parts: list[tuple[Sequence[Condition], Sequence[Made]]] = [((), rule.made)]
        parts += ((every.flat.conditions, every.made) for every in rule.everies)
        for conditions, made in parts:
            columns = [
                ((fact.relation, column), pattern)
                for fact in made
                for column, pattern in enumerate(fact.arguments)
                if (fact.relation, column) in numeric
            ]
            known = _Variables(ranges, numeric)
            if columns and known.assume((*rule.flat.conditions, *conditions)):
                for column, pattern in columns:
                    low, high = known.of(pattern)
                    least = numeric[column][0]
                    _include(found, column, (max(low, least), max(high, least)))
    return found


class _Variables:
    """The ranges of the variables of one rule."""

    def __init__(self, columns: Ranges, numeric: Ranges) -> None:
        self._columns, self._numeric = columns, numeric
        self._ranges: dict[int, Range] = {}
        self._possible = True

    def assume(self, conditions: Sequence[Condition]) -> bool:
        """Narrow the ranges to where the conditions hold. False if they cannot."""
        for condition in sorted(conditions, key=lambda each: not isinstance(each, Scan)):
            if isinstance(condition, Scan):
                for column, pattern in enumerate(condition.arguments):
                    if (condition.relation, column) in self._numeric:
                        held = self._columns.get((condition.relation, column))
                        if held is None:
                            return False
                        self._narrow(pattern, held)
            elif isinstance(condition, Interval):
                number, low, high = condition.arguments
                self._narrow(number, (self.of(low)[0], self.of(high)[1]))
            elif isinstance(condition, Test):
                self._compare(condition.operator, *condition.arguments)
            if not self._possible:
                return False
        return True

    def _compare(self, operator: str, left: Pattern, right: Pattern) -> None:
        if operator in (">", ">="):
            operator, left, right = operator.replace(">", "<"), right, left
        a, b = self.of(left), self.of(right)
        if operator == "==":
            self._narrow(left, b)
            self._narrow(right, a)
        elif operator != "<>":
            gap = int(operator == "<")
            self._narrow(left, (-inf, b[1] - gap))
            self._narrow(right, (a[0] + gap, inf))

    def _narrow(self, pattern: Pattern, to: Range) -> None:
        if form := linear(pattern):
            slot, amount = form
            low, high = self._ranges.get(slot, ANY)
            least = 0 if isinstance(pattern, Successor) and isinstance(pattern.base, Var) else -inf
            low, high = max(low, to[0] - amount, least), min(high, to[1] - amount)
            if low <= high:
                self._ranges[slot] = low, high
            else:
                self._possible = False

    def of(self, pattern: Pattern) -> Range:
        if isinstance(pattern, Var):
            return self._ranges.get(pattern.slot, ANY)
        if isinstance(pattern, Successor):
            return _tame(calculate("+", self.of(pattern.base), self.of(pattern.amount)))
        if isinstance(pattern, Arithmetic):
            return _tame(calculate(pattern.operator, self.of(pattern.left), self.of(pattern.right)))
        return _tame((pattern, pattern)) if isinstance(pattern, int) else ANY


def _tame(found: Range) -> Range:
    """Give up ends that are too large for a word, before they become too large for a float."""
    low, high = found
    return (low if abs(low) < 1 << 64 else -inf), (high if abs(high) < 1 << 64 else inf)
