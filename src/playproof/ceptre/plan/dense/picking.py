"""Picks, and the conditions that their masks take over.

A mask can express a scan, the absence of one fact, a difference from a known value, and the rule
that two premises may not share one copy of a fact.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from playproof.ceptre.kernel.patterns import Pattern, Successor, Var, parts
from playproof.ceptre.kernel.program import Test
from playproof.ceptre.plan.dense.expressions import Scope
from playproof.ceptre.plan.dense.ordering import Plane, Source, find_sources
from playproof.ceptre.plan.dense.ranges import linear
from playproof.ceptre.plan.dense.steps import (
    Expression,
    Guard,
    Let,
    Mask,
    Pick,
    Slot,
)
from playproof.ceptre.plan.dense.stores import MASK_BITS, Column, Store
from playproof.ceptre.plan.schema import Condition, Relation, Scan, Unless

#: For each slot of a draw, the scan and the column that it is drawn from.
Leads = Mapping[int, tuple[Scan, int]]


class Picker:
    """Adds the picks of one join to its scope, and remembers what they have established."""

    def __init__(
        self,
        scope: Scope,
        stores: Mapping[Relation, Store],
        conditions: Sequence[Condition],
        leads: Leads | None,
    ) -> None:
        self._scope, self._stores, self._leads = scope, stores, leads
        self._waiting = list(conditions)
        #: The scans that have taken a copy, those whose cell a pick has found, and the pairs that
        #: a pick has kept apart.
        self.claims: list[Scan] = []
        self.found: set[Scan] = set()
        self.apart: set[tuple[Scan, Scan]] = set()
        self._inside: set[tuple[Scan, int]] = set()  # columns known to lie within their range

    def _sources(self, slot: int) -> list[Source]:
        return find_sources(self._waiting, slot, lambda relation: self._stores[relation].keys)

    def take(self, condition: Condition) -> bool:
        """False if a pick has already seen to the condition."""
        before = len(self._waiting)
        self._waiting = [other for other in self._waiting if other is not condition]
        return len(self._waiting) < before

    def key(self, scan: Scan, column: int) -> Expression:
        """A known key, counted from 0. A code outside the column's range fails."""
        scope, held = self._scope, self._column(scan, column)
        value = scope.value(scan.arguments[column])
        if held.bound and (scan, column) not in self._inside:
            value = scope.let(value)
            scope.require("<=", held.low, value)
            scope.require("<=", value, held.high)
            self._inside.add((scan, column))
        return scope.operate("-", value, held.low)

    def rivals(self, scan: Scan) -> list[Scan]:
        """The earlier scans that may have taken the copy that this one wants."""
        same = (other for other in self.claims if other.relation is scan.relation)
        return [other for other in same if scan.claimed and not _differ(scan, other)]

    def same(self, scan: Scan, other: Scan, columns: Sequence[int]) -> Expression:
        """A test of whether two scans agree in these columns."""
        scope = self._scope
        test: Expression = 1
        for column in columns:
            pair = (scope.value(each.arguments[column]) for each in (scan, other))
            test = scope.operate("and", test, scope.operate("==", *pair))
        return test

    def _extent(self, sources: Sequence[Source]) -> tuple[int, int]:
        """The least and the greatest value that fits into all these columns."""
        held = [(self._column(scan, column), amount) for scan, column, amount in sources]
        low = max(column.low - amount for column, amount in held)
        high = min(column.high - amount for column, amount in held)
        # `N + 1` matches only where N is a natural number.
        natural = any(isinstance(scan.arguments[column], Successor) for scan, column, _ in sources)
        return max(low, 0) if natural else low, high

    def _column(self, scan: Scan, column: int) -> Column:
        return self._stores[scan.relation].columns[column]

    def _mask(self, scan: Scan, columns: tuple[int, ...], shift: int) -> Mask:
        store = self._stores[scan.relation]
        given = tuple(key for key in store.keys if scan.slots[key] <= self._scope.known.keys())
        keys = tuple(self.key(scan, key) for key in given)
        self._inside.update((scan, column) for column in columns)
        if len(given) + len(columns) == len(store.keys):
            self.found.add(scan)
        return Mask(store, store.index(given, *columns), keys, shift)

    def pick_plane(self, plane: Plane) -> None:
        """Add one pick of two slots."""
        scope = self._scope
        rows, columns = (self._sources(slot) for slot in plane)
        (top, bottom), (left, right) = self._extent(rows), self._extent(columns)
        width, *others = {self._column(scan, column).size for scan, column, _ in columns}
        if others or bottom < top or right < left:
            # A bound has widened. Two picks go through the same values in the same order.
            self.pick(plane.major)
            self.pick(plane.minor)
            return
        masks = []
        for (scan, row, down), (_, column, across) in zip(rows, columns, strict=True):
            shift = (top + down - self._column(scan, row).low) * width
            shift += left + across - self._column(scan, column).low
            masks.append(self._mask(scan, (row, column), shift))
        line = (1 << right - left + 1) - 1
        window = sum(line << row * width for row in range(bottom - top + 1))
        square = scope.fresh(0, window.bit_length() - 1)
        scope.steps.append(Pick(square, 0, window.bit_length(), tuple(masks), (), (), window))
        row_number = scope.operate("quotient", Slot(square), width)
        column_number = scope.operate("remainder", Slot(square), width)
        scope.steps.append(Let(plane.major, scope.operate("+", row_number, top)))
        scope.steps.append(Let(plane.minor, scope.operate("+", column_number, left)))
        scope.known[plane.major], scope.known[plane.minor] = (top, bottom), (left, right)

    def pick(self, slot: int) -> None:
        """Add a pick of one slot."""
        scope, sources = self._scope, self._sources(slot)
        low, high = self._extent(sources)
        if high < low:
            scope.steps.append(Guard(0))
            high = low
        lead = self._leads[slot] if self._leads else None
        sources.sort(key=lambda source: source[:2] != lead)
        masks, exclusions = [], []
        for scan, column, amount in sources:
            mask = self._mask(scan, (column,), low + amount - self._column(scan, column).low)
            masks.append(mask)
            if mask.store.is_bits and mask.store.is_full(mask.index):
                for other in self.rivals(scan):
                    bit = scope.operate("-", scope.value(other.arguments[column]), low + amount)
                    exclusions.append((self.same(scan, other, mask.index.given), bit))
                    self.apart.add((scan, other))
        if lead:
            masks[0].store.leads.add(masks[0].index)
        exclusions += ((1, scope.operate("-", value, low)) for value in self._different(slot))
        without = self._absences(slot, low, high)
        size = high - low + 1
        kept = tuple(self._within_word(test, bit, size) for test, bit in exclusions)
        scope.steps.append(Pick(slot, low, size, tuple(masks), without, kept))
        scope.known[slot] = low, high

    def _within_word(
        self, test: Expression, bit: Expression, size: int
    ) -> tuple[Expression, Expression]:
        """A shift wraps around, so a bit that lies outside the mask must fail the test."""
        operate, width = self._scope.operate, -(-size // MASK_BITS) * MASK_BITS
        inside = operate("and", operate("<=", 0, bit), operate("<", bit, width))
        return operate("and", test, inside), bit

    def _different(self, slot: int) -> list[Expression]:
        """Take over the tests that the slot differs from something known."""
        values = []
        for test in self._waiting:
            if isinstance(test, Test) and test.operator == "<>":
                for this, other in (test.arguments, test.arguments[::-1]):
                    if _is_slot(this, slot) and self._scope.knows(other) and self.take(test):
                        values.append(self._scope.let(self._scope.value(other)))
        return values

    def _absences(self, slot: int, low: int, high: int) -> tuple[Mask, ...]:
        """Take over the negations of one fact that have the slot as a key."""
        masks = []
        for negation in self._waiting:
            if isinstance(negation, Unless) and (mask := self._absence(negation, slot, low, high)):
                masks.append(mask)
                self.take(negation)
        return tuple(masks)

    def _absence(self, negation: Unless, slot: int, low: int, high: int) -> Mask | None:
        scope, scan = self._scope, negation.conditions[0]
        if len(negation.conditions) > 1 or not isinstance(scan, Scan):
            return None
        store = self._stores[scan.relation]
        mentions = Counter(part.slot for part in parts(scan.arguments) if isinstance(part, Var))
        given: dict[int, Expression] = {}
        target = None
        for column, pattern in enumerate(scan.arguments):
            held = store.columns[column]
            if isinstance(pattern, Var) and pattern.slot not in negation.shared:
                if mentions[pattern.slot] > 1:
                    return None
            elif column not in store.keys:
                return None
            elif (
                _is_slot(pattern, slot) and target is None and held.low <= low <= high <= held.high
            ):
                target = column
            elif scope.knows(pattern) and scan.slots[column] <= negation.shared:
                value = scope.value(pattern)
                least, most = scope.range(value)
                if least < held.low or most > held.high:
                    return None
                given[column] = scope.operate("-", value, held.low)
            else:
                return None
        if target is None:
            return None
        index = store.index(tuple(given), target)
        return Mask(store, index, tuple(given.values()), low - store.columns[target].low)


def _is_slot(pattern: Pattern, slot: int) -> bool:
    return isinstance(pattern, Var) and pattern.slot == slot


def _differ(one: Scan, other: Scan) -> bool:
    """Whether two scans can never want the same fact."""
    for a, b in zip(one.arguments, other.arguments, strict=True):
        first, second = linear(a), linear(b)
        if first and second and first[0] == second[0] and first[1] != second[1]:
            return True
    return False
