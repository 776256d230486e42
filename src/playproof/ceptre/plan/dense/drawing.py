"""Orders for drawing one candidate at random, for a rule with too many matches to count.

Each pick then takes one of as many places as the largest group of one of its scans has held, and
the draw starts again if that place is empty or does not fit. Every match has the same odds, and the
best order is the one with the fewest candidates.
"""

from collections.abc import Mapping
from math import prod
from typing import NamedTuple

from playproof.ceptre.plan.dense.bounds import MAX_WEIGHT
from playproof.ceptre.plan.dense.ordering import Order, Orderer, Partial, Source
from playproof.ceptre.plan.dense.shapes import Shape
from playproof.ceptre.plan.dense.stores import MASK_BITS
from playproof.ceptre.plan.schema import Condition, Relation, Scan, Schema, Solve, Unless

_MAX_CANDIDATES = MAX_WEIGHT >> 20  # the groups may still grow
_PICK = 25  # the cost of a drawn pick, apart from going through its words
_DRIFT = 1.3  # how much a changing relation's largest group is expected to outgrow the samples'


class DrawOrder(NamedTuple):
    """`leads` has, for each picked slot, the scan and the column that it is drawn from."""

    order: Order  # whose cost is that of one try
    leads: dict[int, tuple[Scan, int]]
    candidates: float


class DrawOrderer(Orderer):
    """Finds both kinds of order."""

    def __init__(
        self, shapes: Mapping[Relation, Shape], recursive: set[str], schema: Schema
    ) -> None:
        super().__init__(shapes, recursive)
        self._schema = schema
        self._draws: dict[int, DrawOrder | None] = {}

    def draw_order(self, conditions: tuple[Condition, ...]) -> DrawOrder | None:
        """None if an interval gives some of the values, or a call may have many proofs."""
        if id(conditions) not in self._draws:
            self._draws[id(conditions)] = self._best(conditions)
        return self._draws[id(conditions)]

    def _best(self, conditions: tuple[Condition, ...]) -> DrawOrder | None:
        proofs = [self._schema.proofs(each) for each in conditions if isinstance(each, Solve)]
        if None in proofs:
            return None
        scans = [condition for condition in conditions if isinstance(condition, Scan)]
        start = self.close(Partial(0, (), conditions, frozenset(), 1, 1), scans)
        found = (self._greedy(start, scans, first) for first in self._leads(start) or (None,))
        best = min(filter(None, found), key=lambda each: each.candidates, default=None)
        if best is None or best.candidates > _MAX_CANDIDATES:
            return None
        return best._replace(candidates=best.candidates * prod(filter(None, proofs)))

    def _leads(self, partial: Partial) -> dict[int, tuple[float, Source]]:
        """For each slot that could be picked, its fewest choices and where it has those."""
        slots = {
            slot for c in partial.waiting if isinstance(c, Scan) for s in c.slots for slot in s
        }
        found = {}
        for slot in sorted(slots - partial.known):
            options = [(self._choices(partial, s), s) for s in self.sources(partial.waiting, slot)]
            if options:
                found[slot] = min(options, key=lambda option: option[0])
        return found

    def _choices(self, partial: Partial, source: Source) -> float:
        scan, column, _ = source
        shape = self.shapes[scan.relation]
        given = tuple(key for key in shape.keys if scan.slots[key] <= partial.known)
        largest = shape.largest(given, (column,))
        return (
            largest * _DRIFT if given and largest > 1 and scan.relation.fixed is None else largest
        )

    def _greedy(self, partial: Partial, scans: list[Scan], slot: int | None) -> DrawOrder | None:
        shapes = [self.shapes[scan.relation] for scan in scans]
        candidates = prod(s.largest(s.keys, s.values) * max(s.most_copies, 1) for s in shapes) * 1.0
        leads, cost = {}, float(len(scans))
        while partial.waiting:
            if not (options := self._leads(partial)):
                return None
            if slot is None:
                slot = min(options, key=lambda each: options[each][0])
            choices, (scan, column, _) = options[slot]
            leads[slot], candidates = (scan, column), candidates * choices
            cost += _PICK + 3 * self.shapes[scan.relation].sizes[column] / MASK_BITS
            picked = partial._replace(items=(*partial.items, slot), known=partial.known | {slot})
            partial, slot = self.close(picked, scans), None
        negations = (item for item in partial.items if isinstance(item, Unless))
        cost += sum(self.order(each.conditions, each.shared).cost for each in negations)
        return DrawOrder(Order(partial.items, cost, 1), leads, candidates)
