"""The order of a join: which variable to pick next, and when each condition can be checked.

A join binds one variable at a time, to the codes that all scans allow (Ngo, Ré and Rudra's generic
join). Each condition is checked as soon as its variables are known. The order of the variables is
found by beam search on the number of partial matches that the sampled states lead one to expect.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from math import inf
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.ceptre.kernel.patterns import Var, needed, variables
from playproof.ceptre.kernel.program import AtStage, Interval, Test
from playproof.ceptre.plan.dense.bounds import Unsupported
from playproof.ceptre.plan.dense.ranges import linear
from playproof.ceptre.plan.dense.shapes import Shape
from playproof.ceptre.plan.dense.stores import MASK_BITS
from playproof.ceptre.plan.schema import Condition, Relation, Scan, Solve, Unless

_BEAM = 5
_PASSING = 0.7  # the share of partial matches that is expected to pass a test
_SPAN = 6  # numbers that an interval is expected to have
_PROOF = 6  # the cost of a call, where a pick's is 3

_MAX_PLANE = 8 * MASK_BITS

Slots = frozenset[int]
#: A scan, a key column that holds a slot plus a number, and that number.
Source = tuple[Scan, int, int]


class Plane(NamedTuple):
    """Two slots that are picked at once, as from a bitboard. All their scans have both."""

    major: int
    minor: int


Item = Condition | int | Plane


class Order(NamedTuple):
    """Conditions, and between them the slots to pick. `cost` is in simple operations."""

    items: tuple[Item, ...]
    cost: float
    matches: float  # expected


class Partial(NamedTuple):
    """The beginning of an order."""

    cost: float
    items: tuple[Item, ...]
    waiting: tuple[Condition, ...]
    known: Slots
    choices: float  # all that the picks could be, times the share that passes the tests
    matches: float


def find_sources(
    conditions: Sequence[Condition], slot: int, keys: Callable[[Relation], Sequence[int]]
) -> list[Source]:
    """The scans that have the slot in one of their relation's keys."""
    return [
        (scan, column, form[1])
        for scan in conditions
        if isinstance(scan, Scan)
        for column in keys(scan.relation)
        if slot in scan.slots[column] and (form := linear(scan.arguments[column]))
    ]


class Orderer:
    """Each order is found once. `recursive` are the predicates whose calls might not end."""

    def __init__(self, shapes: Mapping[Relation, Shape], recursive: set[str]) -> None:
        self.shapes, self._recursive = shapes, recursive
        self._orders: dict[tuple[tuple[int, ...], Slots], Order] = {}
        self._needs: dict[int, tuple[Condition, list[Slots], Slots]] = {}

    def order(self, conditions: tuple[Condition, ...], known: Slots) -> Order:
        # An order holds the very conditions that it was given, so equal ones cannot share it.
        key = (tuple(map(id, conditions)), known)
        if key not in self._orders:
            self._orders[key] = self._search(conditions, known)
        return self._orders[key]

    def sources(self, waiting: Sequence[Condition], slot: int) -> list[Source]:
        return find_sources(waiting, slot, lambda relation: self.shapes[relation].keys)

    def _search(self, conditions: tuple[Condition, ...], known: Slots) -> Order:
        scans = [condition for condition in conditions if isinstance(condition, Scan)]
        layer = [self.close(Partial(0, (), conditions, known, 1, 1), scans)]
        done = [partial for partial in layer if not partial.waiting]
        while layer:
            best: dict[Slots, Partial] = {}
            for partial in layer:
                for longer in self._extensions(partial, scans):
                    if longer.known not in best or longer.cost < best[longer.known].cost:
                        best[longer.known] = longer
            done += (partial for partial in best.values() if not partial.waiting)
            least = min((partial.cost for partial in done), default=inf)
            hopeful = (each for each in best.values() if each.waiting and each.cost < least)
            layer = sorted(hopeful, key=lambda each: each.cost + 6 * each.matches)[:_BEAM]
        if not done:
            place = next((c.place for c in conditions if not isinstance(c, Solve)), None)
            raise Unsupported("premises that can be joined in no order", place)
        cheapest = min(done, key=lambda partial: partial.cost)
        return Order(cheapest.items, cheapest.cost, cheapest.matches)

    def _extensions(self, partial: Partial, scans: list[Scan]) -> list[Partial]:
        found = []
        unknown = {
            slot for c in partial.waiting if isinstance(c, Scan) for slot in self._slots(c)[1]
        }
        sources_of = {
            slot: self.sources(partial.waiting, slot) for slot in sorted(unknown - partial.known)
        }
        for slot, sources in sources_of.items():
            if sources:
                size = min(self.shapes[scan.relation].sizes[column] for scan, column, _ in sources)
                work = partial.matches * (3 + len(sources)) * (1 + size // MASK_BITS)
                picked = partial._replace(items=(*partial.items, slot), cost=partial.cost + work)
                found.append(self._loop(picked, frozenset((slot,)), size, scans))
        found += self._planes(partial, sources_of, scans)
        for interval in partial.waiting:
            if isinstance(interval, Interval):
                number, *ends = interval.arguments
                if variables(ends) | needed((number,)) <= partial.known:
                    rest = tuple(other for other in partial.waiting if other is not interval)
                    spanned = partial._replace(items=(*partial.items, interval), waiting=rest)
                    found.append(self._loop(spanned, self._slots(interval)[1], _SPAN, scans))
        return found

    def _planes(
        self, partial: Partial, sources_of: dict[int, list[Source]], scans: list[Scan]
    ) -> Iterator[Partial]:
        for major, minor in combinations(sources_of, 2):
            rows, columns = sources_of[major], sources_of[minor]
            if not rows or [each[0] for each in rows] != [each[0] for each in columns]:
                continue
            widths = {self.shapes[scan.relation].sizes[column] for scan, column, _ in columns}
            heights = [self.shapes[scan.relation].sizes[column] for scan, column, _ in rows]
            size = max(widths) * max(heights)
            if (
                len(widths) == 1
                and size <= _MAX_PLANE
                and len({each[0] for each in rows}) == len(rows)
            ):
                work = partial.matches * (3 + len(rows)) * (1 + size // MASK_BITS)
                items = (*partial.items, Plane(major, minor))
                picked = partial._replace(items=items, cost=partial.cost + work)
                yield self._loop(picked, frozenset((major, minor)), size, scans)

    def _loop(self, partial: Partial, slots: Slots, size: int, scans: list[Scan]) -> Partial:
        known, choices = partial.known | slots, partial.choices * size
        matches = self._expected(choices, known, scans)
        entered = partial._replace(known=known, choices=choices, matches=matches)
        closed = self.close(entered, scans)
        rest = closed.items[len(partial.items) :]
        if not closed.waiting and all(self._is_plain(item, slots) for item in rest):
            return closed._replace(cost=partial.cost)  # the last pick is only counted
        return closed._replace(cost=closed.cost + 4 * matches)

    def _is_plain(self, item: Item, picked: Slots) -> bool:
        """Whether the masks of a pick can see to a condition."""
        if isinstance(item, Scan):
            shape = self.shapes[item.relation]
            found = any(item.slots[key] & picked for key in shape.keys)
            free = all(isinstance(item.arguments[column], Var) for column in shape.values)
            return found and free and shape.copies.high == shape.rows.high == 1
        if isinstance(item, Unless):
            return len(item.conditions) == 1
        return isinstance(item, Test) and item.operator == "<>"

    def _expected(self, choices: float, known: Slots, scans: list[Scan]) -> float:
        """Scans that see only some keys of one relation tend to agree, so each counts for less."""
        seen: dict[tuple[Relation, tuple[int, ...]], float] = {}
        for scan in scans:
            shape = self.shapes[scan.relation]
            given = tuple([key for key in shape.keys if scan.slots[key] <= known])
            if len(given) == len(shape.keys):
                choices *= shape.share(given + shape.values)
            elif given:
                power = seen[scan.relation, given] = seen.get((scan.relation, given), 2) / 2
                choices *= shape.share(given) ** power
        return choices

    def close(self, partial: Partial, scans: list[Scan]) -> Partial:
        """Check all that can be checked, the cheapest first."""
        check_time()
        cost, items, waiting, known, choices, matches = partial
        while ready := [c for c in waiting if self._is_ready(c, known, waiting)]:
            condition = min(ready, key=_rank)
            waiting = tuple([other for other in waiting if other is not condition])
            items += (condition,)
            binds = self._slots(condition)[1]
            if isinstance(condition, Unless):
                cost += matches * self.order(condition.conditions, condition.shared).cost
            else:
                cost += matches * (_PROOF if isinstance(condition, Solve) else 1)
            if isinstance(condition, Scan):
                choices /= self._values_compared(condition, known)
            elif binds <= known:
                choices *= _PASSING
            known |= binds
            matches = self._expected(choices, known, scans)
        return Partial(cost, items, waiting, known, choices, matches)

    def _values_compared(self, scan: Scan, known: Slots) -> int:
        """How many different values a lookup may find, where it wants one that is known."""
        shape = self.shapes[scan.relation]
        return shape.largest((), tuple(c for c in shape.values if scan.slots[c] <= known))

    def _is_ready(self, condition: Condition, known: Slots, waiting: Sequence[Condition]) -> bool:
        # A recursive call may rely on the premises before it to end, so it never overtakes one.
        if isinstance(condition, Solve) and condition.call.predicate in self._recursive:
            return condition is waiting[0]
        return any(needs <= known for needs in self._slots(condition)[0])

    def _slots(self, condition: Condition) -> tuple[list[Slots], Slots]:
        """The sets of slots of which one must be known first, and the slots known afterwards."""
        if id(condition) not in self._needs:
            needs, binds = self._find_slots(condition)
            self._needs[id(condition)] = condition, [*map(frozenset, needs)], frozenset(binds)
        return self._needs[id(condition)][1:]

    def _find_slots(self, condition: Condition) -> tuple[list[set[int]], set[int]]:
        if isinstance(condition, AtStage):
            return [set()], set()
        if isinstance(condition, Unless):
            return [set(condition.shared)], set()
        arguments = (condition.call if isinstance(condition, Solve) else condition).arguments
        everything, calculated = variables(arguments), needed(arguments)
        if isinstance(condition, Scan):
            keys = self.shapes[condition.relation].keys
            return [calculated | variables(arguments[key] for key in keys)], everything
        if isinstance(condition, Solve):
            inputs = (a for a, given in zip(arguments, condition.call.inputs, strict=True) if given)
            return [calculated | variables(inputs)], everything
        if isinstance(condition, Test) and condition.operator == "==":
            return [calculated | variables((side,)) for side in arguments], everything
        return [everything], everything


def _rank(condition: Condition) -> int:
    if isinstance(condition, Solve):
        return 3
    if isinstance(condition, Unless):
        return 2
    return 1 if isinstance(condition, Scan) else 0
