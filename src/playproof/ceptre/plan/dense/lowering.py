"""An ordered conjunction to the steps of a join.

A pick takes over every condition that a mask can express: a scan, the absence of one fact, a
difference from a known value, and the rule that two premises may not share one copy of a fact.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from playproof.ceptre.kernel.patterns import Pattern, Successor, Var, parts
from playproof.ceptre.kernel.program import AtStage, Interval, Test
from playproof.ceptre.plan.dense.bounds import MAX_NUMBER
from playproof.ceptre.plan.dense.drawing import DrawOrderer
from playproof.ceptre.plan.dense.expressions import Scope
from playproof.ceptre.plan.dense.ordering import Order, Plane, Source
from playproof.ceptre.plan.dense.ranges import linear
from playproof.ceptre.plan.dense.steps import (
    Checked,
    Copy,
    Draw,
    Expression,
    Guard,
    InStage,
    Join,
    Let,
    Lookup,
    Mask,
    Operation,
    Pick,
    Prove,
    Slot,
    Span,
    Step,
    Without,
)
from playproof.ceptre.plan.dense.stores import MASK_BITS, Column, Store
from playproof.ceptre.plan.schema import Condition, Relation, Scan, Schema, Solve, Unless

_LIGHT = 1 << 16  # no join has enough matches for a sum of such weights to overflow
_MAX_SPAN = 999_999  # the kernel refuses more, so a longer interval is left to it


class Lowerer:
    """What all joins of one plan share."""

    def __init__(
        self, schema: Schema, stores: Mapping[Relation, Store], orderer: DrawOrderer
    ) -> None:
        self.schema, self.stores, self.orderer = schema, stores, orderer

    def join(
        self,
        scope: Scope,
        conditions: tuple[Condition, ...],
        weight: Pattern | None,
        known: frozenset[int] = frozenset(),
    ) -> Join:
        """With no `weight`, the join only says which matches exist. The scope gains its slots."""
        return _Lowering(self, scope, weight, None).run(
            conditions, self.orderer.order(conditions, known)
        )

    def draw(self, scope: Scope, conditions: tuple[Condition, ...], weight: int) -> Draw | None:
        """None if the conditions cannot be drawn."""
        if (found := self.orderer.draw_order(conditions)) is None:
            return None
        join = _Lowering(self, scope, None, found.leads).run(conditions, found.order)
        return Draw(join.steps + join.tail, weight, join.cost, found.candidates)

    def type_range(self, scope: Scope, kind: str) -> tuple[int, int]:
        """The codes that a term of a type may have."""
        number = self.schema.program.signature.numbers.get(kind)
        if number is None:
            return 0, scope.encoding.size(kind) - 1
        return -MAX_NUMBER if number.signed else 0, MAX_NUMBER


class _Lowering:
    def __init__(
        self,
        lowerer: Lowerer,
        scope: Scope,
        weight: Pattern | None,
        leads: Mapping[int, tuple[Scan, int]] | None,
    ) -> None:
        self._lowerer, self._scope = lowerer, scope
        self._leads = leads  # if this is a draw
        self._weighs, self._factor = weight is not None, weight
        self._weight: Expression = 1
        self._waiting: list[Condition] = []
        self._claims: list[Scan] = []
        #: Scans whose cell a pick has found, and pairs that a pick has kept apart.
        self._found: set[Scan] = set()
        self._apart: set[tuple[Scan, Scan]] = set()
        #: The columns that a pick has shown to lie within their range.
        self._inside: set[tuple[Scan, int]] = set()

    def run(self, conditions: tuple[Condition, ...], order: Order) -> Join:
        scope = self._scope
        self._waiting = list(conditions)
        for item in order.items:
            self._weigh_rule()
            if isinstance(item, int):
                self._pick(item)
            elif isinstance(item, Plane):
                self._pick_plane(item)
            elif self._take(item):
                self._check(item)
        self._weigh_rule()
        steps, scope.steps = tuple(scope.steps), []
        split = self._tail(steps)
        heavy = scope.range(self._weight)[1] > _LIGHT
        return Join(steps[:split], steps[split:], self._weight, heavy, order.cost, order.matches)

    def _take(self, condition: Condition) -> bool:
        """False if a pick has already seen to the condition."""
        before = len(self._waiting)
        self._waiting = [other for other in self._waiting if other is not condition]
        return len(self._waiting) < before

    def _tail(self, steps: Sequence[Step]) -> int:
        for place in reversed(range(len(steps))):
            step = steps[place]
            if isinstance(step, Pick):
                return place
            if isinstance(step, Let):
                if Slot(step.slot) == self._weight or _may_fail(step.value):
                    break
            elif (
                not (isinstance(step, Lookup) and step.certain and step.copies is None)
                or step.store.is_listed
            ):
                break
        return len(steps)

    def _weigh_rule(self) -> None:
        scope = self._scope
        if self._factor is not None and scope.knows(self._factor):
            factor, self._factor = scope.let(scope.value(self._factor)), None
            scope.require("<", 0, factor)
            self._weigh(factor)

    def _weigh(self, factor: Expression) -> None:
        scope = self._scope
        if self._weighs and factor != 1:
            product = scope.checked(
                scope.operate("times", self._weight, factor), scope.bounds.weight
            )
            if isinstance(product, int):
                self._weight = product
            else:
                # A slot of its own, so that `_tail` sees where the weight last changes.
                self._weight = Slot(scope.fresh(*scope.range(product)))
                scope.steps.append(Let(self._weight.number, product))

    def _check(self, condition: Condition) -> None:
        scope = self._scope
        if isinstance(condition, Scan):
            self._look_up(condition)
        elif isinstance(condition, Test):
            self._compare(condition)
        elif isinstance(condition, Interval):
            self._interval(condition)
        elif isinstance(condition, Solve):
            self._prove(condition)
        elif isinstance(condition, AtStage):
            stages = self._lowerer.schema.stages
            if condition.name is None or condition.name in stages:
                scope.steps.append(InStage(stages.get(condition.name or "")))
            else:
                scope.steps.append(Guard(0))
        else:
            join = self._lowerer.join(scope.inner(), condition.conditions, None, condition.shared)
            scope.steps.append(Without(join))

    def _compare(self, test: Test) -> None:
        scope, (left, right) = self._scope, test.arguments
        if test.operator == "==" and not (scope.knows(left) and scope.knows(right)):
            unknown, known = (right, left) if scope.knows(left) else (left, right)
            scope.match(unknown, scope.value(known))
            return
        a, b = scope.value(left), scope.value(right)
        match test.operator:
            case ">":
                scope.require("<", b, a)
            case ">=":
                scope.require("<=", b, a)
            case "==" | "<>" | "<" | "<=" as operator:
                scope.require(operator, a, b)

    def _interval(self, interval: Interval) -> None:
        scope, (number, first, last) = self._scope, interval.arguments
        low, high = scope.let(scope.value(first)), scope.let(scope.value(last))
        scope.require("<=", low, high)
        if scope.knows(number):
            value = scope.let(scope.value(number))
            scope.require("<=", low, value)
            scope.require("<=", value, high)
            return
        bound = scope.bounds.fixed("the length of an interval", 0, _MAX_SPAN)
        scope.let(scope.checked(scope.operate("max", scope.operate("-", high, low), 0), bound))
        least, most = scope.range(low)[0], scope.range(high)[1]
        slot = scope.fresh(least, max(least, most))
        scope.steps.append(Span(slot, low, high))
        scope.match(number, Slot(slot))

    def _prove(self, solve: Solve) -> None:
        scope, call = self._scope, solve.call
        signature = self._lowerer.schema.program.signature
        kinds = signature.argument_types(call.predicate, len(call.inputs), predicate=True)
        columns = list(zip(call.arguments, call.inputs, kinds, strict=True))
        inputs = tuple(scope.value(pattern) for pattern, given, _ in columns if given)
        outputs = {
            scope.fresh(*self._lowerer.type_range(scope, kind)): pattern
            for pattern, given, kind in columns
            if not given
        }
        proofs = scope.fresh(1, scope.bounds.weight.high)
        most = None if self._leads is None else self._lowerer.schema.proofs(solve)
        scope.steps.append(Prove(solve.mode, inputs, tuple(outputs), proofs, most))
        for slot, pattern in outputs.items():
            scope.match(pattern, Slot(slot))
        self._weigh(Slot(proofs))

    def _key(self, scan: Scan, column: int) -> Expression:
        """A known key, counted from 0. A code outside the column's range fails."""
        scope, held = self._scope, self._column(scan, column)
        value = scope.value(scan.arguments[column])
        if held.bound and (scan, column) not in self._inside:
            value = scope.let(value)
            scope.require("<=", held.low, value)
            scope.require("<=", value, held.high)
            self._inside.add((scan, column))
        return scope.operate("-", value, held.low)

    def _rivals(self, scan: Scan) -> list[Scan]:
        """The earlier scans that may have taken the copy that this one wants."""
        same = (other for other in self._claims if other.relation is scan.relation)
        return [other for other in same if scan.claimed and not _differ(scan, other)]

    def _same(self, scan: Scan, other: Scan, columns: Sequence[int]) -> Expression:
        scope = self._scope
        test: Expression = 1
        for column in columns:
            pair = (scope.value(each.arguments[column]) for each in (scan, other))
            test = scope.operate("and", test, scope.operate("==", *pair))
        return test

    def _look_up(self, scan: Scan) -> None:
        scope, store = self._scope, self._lowerer.stores[scan.relation]
        rivals = [other for other in self._rivals(scan) if (scan, other) not in self._apart]
        drawn = self._leads is not None
        store.is_drawn |= drawn
        counts = not store.is_set and (self._weighs or drawn or bool(rivals))
        if counts or store.values or scan not in self._found:
            key = tuple(self._key(scan, column) for column in store.keys)
            values = tuple(scope.fresh(*store.columns[column][:2]) for column in store.values)
            slot = scope.fresh(1, store.copies.high) if counts else None
            scope.steps.append(Lookup(store, key, values, slot, scan in self._found))
            for column, value in zip(store.values, values, strict=True):
                scope.match(scan.arguments[column], Slot(value))
            copies: Expression = 1 if slot is None else Slot(slot)
        else:
            copies = 1
        for other in rivals:
            copies = scope.operate("-", copies, self._same(scan, other, range(len(scan.arguments))))
        copies = scope.let(copies)
        scope.require("<", 0, copies)
        if not store.is_set and drawn:
            scope.steps.append(Copy(store, copies))
        elif not store.is_set:
            self._weigh(copies)
        if scan.claimed:
            self._claims.append(scan)

    def _extent(self, sources: Sequence[Source]) -> tuple[int, int]:
        """The least and the greatest value that fits into all these columns."""
        held = [(self._column(scan, column), amount) for scan, column, amount in sources]
        low = max(column.low - amount for column, amount in held)
        high = min(column.high - amount for column, amount in held)
        # `N + 1` matches only where N is a natural number.
        natural = any(isinstance(scan.arguments[column], Successor) for scan, column, _ in sources)
        return max(low, 0) if natural else low, high

    def _column(self, scan: Scan, column: int) -> Column:
        return self._lowerer.stores[scan.relation].columns[column]

    def _mask(self, scan: Scan, columns: tuple[int, ...], shift: int) -> Mask:
        store = self._lowerer.stores[scan.relation]
        given = tuple(key for key in store.keys if scan.slots[key] <= self._scope.known.keys())
        keys = tuple(self._key(scan, key) for key in given)
        self._inside.update((scan, column) for column in columns)
        if len(given) + len(columns) == len(store.keys):
            self._found.add(scan)
        return Mask(store, store.index(given, *columns), keys, shift)

    def _pick_plane(self, plane: Plane) -> None:
        scope = self._scope
        rows, columns = (self._lowerer.orderer.sources(self._waiting, slot) for slot in plane)
        (top, bottom), (left, right) = self._extent(rows), self._extent(columns)
        width, *others = {self._column(scan, column).size for scan, column, _ in columns}
        if others or bottom < top or right < left:
            # A bound has widened. Two picks go through the same values in the same order.
            self._pick(plane.major)
            self._pick(plane.minor)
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

    def _pick(self, slot: int) -> None:
        scope, sources = self._scope, self._lowerer.orderer.sources(self._waiting, slot)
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
                for other in self._rivals(scan):
                    bit = scope.operate("-", scope.value(other.arguments[column]), low + amount)
                    exclusions.append((self._same(scan, other, mask.index.given), bit))
                    self._apart.add((scan, other))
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
                    if _is_slot(this, slot) and self._scope.knows(other) and self._take(test):
                        values.append(self._scope.let(self._scope.value(other)))
        return values

    def _absences(self, slot: int, low: int, high: int) -> tuple[Mask, ...]:
        """Take over the negations of one fact that have the slot as a key."""
        masks = []
        for negation in self._waiting:
            if isinstance(negation, Unless) and (mask := self._absence(negation, slot, low, high)):
                masks.append(mask)
                self._take(negation)
        return tuple(masks)

    def _absence(self, negation: Unless, slot: int, low: int, high: int) -> Mask | None:
        scope, scan = self._scope, negation.conditions[0]
        if len(negation.conditions) > 1 or not isinstance(scan, Scan):
            return None
        store = self._lowerer.stores[scan.relation]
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


def _may_fail(value: Expression) -> bool:
    if isinstance(value, Operation):
        return value.operator == "times" or _may_fail(value.left) or _may_fail(value.right)
    return isinstance(value, Checked)
