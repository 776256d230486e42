"""An ordered conjunction to the steps of a join."""

from collections.abc import Mapping, Sequence

from playproof.ceptre.kernel.patterns import Pattern
from playproof.ceptre.kernel.program import AtStage, Interval, Test
from playproof.ceptre.plan.dense.bounds import MAX_NUMBER
from playproof.ceptre.plan.dense.drawing import DrawOrderer
from playproof.ceptre.plan.dense.expressions import Scope
from playproof.ceptre.plan.dense.ordering import Order, Plane
from playproof.ceptre.plan.dense.picking import Leads, Picker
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
    Operation,
    Pick,
    Prove,
    Slot,
    Span,
    Step,
    Without,
)
from playproof.ceptre.plan.dense.stores import Store
from playproof.ceptre.plan.schema import Condition, Relation, Scan, Schema, Solve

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
        order = self.orderer.order(conditions, known)
        return _Lowering(self, scope, conditions, weight, None).run(order)

    def draw(self, scope: Scope, conditions: tuple[Condition, ...], weight: int) -> Draw | None:
        """None if the conditions cannot be drawn."""
        if (found := self.orderer.draw_order(conditions)) is None:
            return None
        join = _Lowering(self, scope, conditions, None, found.leads).run(found.order)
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
        conditions: Sequence[Condition],
        weight: Pattern | None,
        leads: Leads | None,
    ) -> None:
        self._lowerer, self._scope = lowerer, scope
        self._picker = Picker(scope, lowerer.stores, conditions, leads)
        self._is_draw = leads is not None
        self._weighs, self._factor = weight is not None, weight
        self._weight: Expression = 1

    def run(self, order: Order) -> Join:
        scope = self._scope
        for item in order.items:
            self._weigh_rule()
            if isinstance(item, int):
                self._picker.pick(item)
            elif isinstance(item, Plane):
                self._picker.pick_plane(item)
            elif self._picker.take(item):
                self._check(item)
        self._weigh_rule()
        steps, scope.steps = tuple(scope.steps), []
        split = self._tail(steps)
        heavy = scope.range(self._weight)[1] > _LIGHT
        return Join(steps[:split], steps[split:], self._weight, heavy, order.cost, order.matches)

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
        most = self._lowerer.schema.proofs(solve) if self._is_draw else None
        scope.steps.append(Prove(solve.mode, inputs, tuple(outputs), proofs, most))
        for slot, pattern in outputs.items():
            scope.match(pattern, Slot(slot))
        self._weigh(Slot(proofs))

    def _look_up(self, scan: Scan) -> None:
        scope, store = self._scope, self._lowerer.stores[scan.relation]
        rivals = [
            other for other in self._picker.rivals(scan) if (scan, other) not in self._picker.apart
        ]
        drawn = self._is_draw
        store.is_drawn |= drawn
        counts = not store.is_set and (self._weighs or drawn or bool(rivals))
        if counts or store.values or scan not in self._picker.found:
            key = tuple(self._picker.key(scan, column) for column in store.keys)
            values = tuple(scope.fresh(*store.columns[column][:2]) for column in store.values)
            slot = scope.fresh(1, store.copies.high) if counts else None
            scope.steps.append(Lookup(store, key, values, slot, scan in self._picker.found))
            for column, value in zip(store.values, values, strict=True):
                scope.match(scan.arguments[column], Slot(value))
            copies: Expression = 1 if slot is None else Slot(slot)
        else:
            copies = 1
        for other in rivals:
            copies = scope.operate(
                "-", copies, self._picker.same(scan, other, range(len(scan.arguments)))
            )
        copies = scope.let(copies)
        scope.require("<", 0, copies)
        if not store.is_set and drawn:
            scope.steps.append(Copy(store, copies))
        elif not store.is_set:
            self._weigh(copies)
        if scan.claimed:
            self._picker.claims.append(scan)


def _may_fail(value: Expression) -> bool:
    if isinstance(value, Operation):
        return value.operator == "times" or _may_fail(value.left) or _may_fail(value.right)
    return isinstance(value, Checked)
