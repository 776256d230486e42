"""What a firing changes, and which rules must then be counted again."""

from collections.abc import Iterable, Sequence
from typing import Literal

from playproof.ceptre.kernel.patterns import Pattern, variables
from playproof.ceptre.kernel.program import AtStage
from playproof.ceptre.kernel.terms import Compound
from playproof.ceptre.plan.dense.expressions import Scope
from playproof.ceptre.plan.dense.flattening import Flat, FlatEvery, FlatRule
from playproof.ceptre.plan.dense.lowering import Lowerer
from playproof.ceptre.plan.dense.steps import (
    Alphabetical,
    Change,
    Expression,
    Repeat,
    RulePlan,
    Slot,
)
from playproof.ceptre.plan.dense.stores import Store
from playproof.ceptre.plan.schema import Conjunction, Relation, Scan, nested

CHANCE = -1
_LOOKUP = 20  # the cost of looking a total up
_DECIDING_BITS = 20

_Fact = tuple[Relation, tuple[Pattern, ...]]


def plan_rule(lowerer: Lowerer, scope: Scope, flat: FlatRule) -> RulePlan:
    rule, setting = flat.rule, lowerer.schema.setting
    join = lowerer.join(scope, flat.flat.conditions, rule.weight)
    slots = tuple(slot for slot in sorted(scope.known) if slot < flat.flat.slots)
    owner: Expression = CHANCE
    if rule.by is not None:
        owner = scope.value(rule.by)
    elif not rule.link and rule.stage in setting.interactive:
        owner = 0
    taken, made = _net(flat)
    additions = []
    for fact in list(made):
        twin = None if flat.everies else _same_cell(lowerer, fact, taken)
        if twin is not None:
            taken.remove(twin)
        additions.append(_change(lowerer, scope, "add" if twin is None else "update", fact))
    removals = tuple(_change(lowerer, scope, "remove", fact) for fact in taken)
    repeats = tuple(
        _repeat(lowerer, scope, flat, every, frozenset(slots)) for every in flat.everies
    )
    conjunction = Conjunction(flat.flat.scans, flat.flat.slots)
    plan = RulePlan(rule, conjunction, join, slots, owner, removals, repeats, tuple(additions))
    if join.cost > _LOOKUP and not join.heavy:
        plan.deciders = _deciders(lowerer, flat.flat)
    return plan


def _deciders(lowerer: Lowerer, flat: Flat) -> tuple[Store, ...]:
    read = (c.relation for c, _ in nested(flat.conditions) if isinstance(c, Scan))
    stores = tuple(dict.fromkeys(lowerer.stores[r] for r in read if r.fixed is None))
    plain = all(store.is_set and not store.values for store in stores)
    return stores if plain and sum(s.cells(s.keys) for s in stores) <= _DECIDING_BITS else ()


def _consumed(flat: Flat) -> list[_Fact]:
    return [(scan.relation, scan.arguments) for scan in flat.scans if scan.consumed]


def _net(rule: FlatRule) -> tuple[list[_Fact], list[_Fact]]:
    """The facts taken and those made, but for any that is only put back."""
    taken = _consumed(rule.flat)
    made: list[_Fact] = []
    for fact in rule.made:
        # An `every` must not see a fact that was consumed, even if it is made again.
        if fact in taken and not rule.everies:
            taken.remove(fact)
        else:
            made.append(fact)
    return taken, made


def _same_cell(lowerer: Lowerer, made: _Fact, taken: Sequence[_Fact]) -> _Fact | None:
    """A consumed fact whose row the new one can simply overwrite."""
    store = lowerer.stores[made[0]]
    if not store.values or not store.is_set or store.is_listed or made[0].mixed:
        return None
    alike = (fact for fact in taken if fact[0] is made[0])
    return next((f for f in alike if all(f[1][k] == made[1][k] for k in store.keys)), None)


def _change(
    lowerer: Lowerer, scope: Scope, action: Literal["add", "remove", "update"], fact: _Fact
) -> Change:
    store = lowerer.stores[fact[0]]
    codes = [scope.value(pattern) for pattern in fact[1]]
    key = []
    for column in store.keys:
        held, code = store.columns[column], codes[column]
        if action == "add" and held.bound:
            code = scope.checked(code, held.bound)
        key.append(scope.operate("-", code, held.low))
    kept = codes[-1] if action == "remove" and fact[0].mixed else 0
    return Change(action, store, tuple(key), tuple(codes[column] for column in store.values), kept)


def _repeat(
    lowerer: Lowerer, outer: Scope, rule: FlatRule, every: FlatEvery, known: frozenset[int]
) -> Repeat:
    scope, flat = outer.inner(), every.flat
    join = lowerer.join(scope, flat.conditions, 1, known)
    slots = tuple(slot for slot in sorted(scope.known.keys() - outer.known) if slot < flat.slots)
    consumed = _consumed(flat)
    claimed = tuple(scan for scan in flat.scans if scan.claimed and consumed)
    order: list[Expression] = []
    if _compete(flat, slots):
        kinds = rule.rule.query.variables
        order += (Alphabetical(Slot(s), kinds[s].type) for s in every.every.local if s in slots)
        for key in order:
            if isinstance(key, Alphabetical) and not scope.encoding.is_number(key.kind):
                scope.encoding.alphabetical(key.kind)  # it may refuse
        # A persistent fact is written with `!`, which comes before any letter.
        order += (scope.operate("-", 0, Slot(slot)) for slot in slots if slot >= len(kinds))
    return Repeat(
        join,
        slots,
        tuple(order),
        lowerer.join(scope.inner(), claimed, None, known | frozenset(slots)),
        tuple(_change(lowerer, scope, "remove", fact) for fact in consumed),
        tuple(_change(lowerer, scope, "add", made) for made in every.made),
    )


def _compete(flat: Flat, slots: Iterable[int]) -> bool:
    """Whether one match of an `every` could consume a fact that a different one needs."""
    consumed = [scan for scan in flat.scans if scan.consumed]
    if len(consumed) != 1:
        return bool(consumed)
    alone = sum(scan.relation is consumed[0].relation for scan in flat.scans) == 1
    return not (alone and set(slots) <= variables(consumed[0].arguments))


class Watchers:
    """Some conjunctions, by number, and what each of them looks at."""

    def __init__(self, flats: Sequence[Flat]) -> None:
        #: With each scan, whether it lies under an odd number of negations.
        self._scans: dict[Relation, list[tuple[int, Scan, bool]]] = {}
        self._stages: list[tuple[int, AtStage]] = []
        for number, flat in enumerate(flats):
            for condition, negations in nested(flat.conditions):
                if isinstance(condition, AtStage):
                    self._stages.append((number, condition))
                elif isinstance(condition, Scan):
                    entry = number, condition, negations % 2 == 1
                    self._scans.setdefault(condition.relation, []).append(entry)

    def disturb(self, rule: FlatRule, plan: RulePlan) -> None:
        """Fill in which of them may gain matches when the rule fires, or lose some."""
        taken, made = _net(rule)
        for every in rule.everies:
            taken += _consumed(every.flat)
            made += every.made
        plan.gains.update(n for n, stage in self._stages if stage.name is None or rule.rule.link)
        for facts, removed in ((taken, True), (made, False)):
            for fact in facts:
                for number, scan, negated in self._scans.get(fact[0], ()):
                    if _may_match(scan, fact):
                        (plan.gains if removed == negated else plan.losses).add(number)
        plan.losses -= plan.gains


def _may_match(scan: Scan, fact: _Fact) -> bool:
    pairs = zip(scan.arguments, fact[1], strict=True)
    ground = str | int | Compound
    return not any(isinstance(a, ground) and isinstance(b, ground) and a != b for a, b in pairs)
