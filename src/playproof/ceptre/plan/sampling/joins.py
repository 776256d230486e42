"""Join order, chosen from the sizes of a state's relations.

The engine draws a candidate by picking one row at each scan, from at most as many as the largest
group of that index holds, and draws again if the rows do not fit together. The number of matches
is fixed, so the best order is the one with the fewest candidates.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.ceptre.kernel.patterns import needed, variables
from playproof.ceptre.kernel.program import AtStage, Interval, Test
from playproof.ceptre.kernel.terms import Compound
from playproof.ceptre.plan.sampling.scope import SamplingSchema
from playproof.ceptre.plan.schema import Condition, Relation, Row, Scan, Solve, Unless

_PILE = 6  # equal copies
_EVIDENCE = 3  # rows that must differ before a key is taken to be unique
_UNKNOWN = 4  # rows expected of a call or an interval
_MAX_ROOTS = 8  # first scans to try for one rule


class JoinStep(NamedTuple):
    """A condition in its place. `key` are the columns of a scan that are known by then."""

    position: int  # of the condition in its conjunction
    key: tuple[int, ...] = ()
    inner: "tuple[JoinStep, ...]" = ()  # the join of a negation
    unique: bool = False  # no two rows had the same key, so groups are likely to stay tiny


Join = tuple[JoinStep, ...]


class Plan(NamedTuple):
    """A join for each compiled rule and pattern of a schema. Equal plans share their code."""

    rules: tuple[Join | None, ...]
    patterns: tuple[Join | None, ...]
    #: Relations that hold many equal copies. Listing counts those, and does not go through them.
    piled: frozenset[int]


def make_plan(schema: SamplingSchema, rows: Mapping[int, Sequence[Row]]) -> Plan:
    """`rows` are those of the relations that change, by number."""
    planner = _Planner(schema, rows)
    return Plan(
        tuple(c and planner.join(c.conditions, set()) for c in schema.rules),
        tuple(c and planner.join(c.conditions, set()) for c in schema.patterns),
        piled(schema, rows),
    )


def piled(schema: SamplingSchema, rows: Mapping[int, Sequence[Row]]) -> frozenset[int]:
    return frozenset(r.id for r in schema.all_relations() if r.scanned and _is_piled(r, rows))


def _is_piled(relation: Relation, rows: Mapping[int, Sequence[Row]]) -> bool:
    held = rows.get(relation.id, ()) if relation.fixed is None else relation.fixed
    return bool(relation.width) and max(Counter(held).values(), default=0) >= _PILE


def is_free(scan: Scan, key: tuple[int, ...]) -> bool:
    """Whether a scan's key has no variables, so that its exact size is known before drawing."""
    return not any(scan.slots[column] for column in key)


def bound_by(condition: Condition) -> set[int]:
    if isinstance(condition, Unless | AtStage):
        return set()
    return variables((condition.call if isinstance(condition, Solve) else condition).arguments)


class _Planner:
    def __init__(self, schema: SamplingSchema, rows: Mapping[int, Sequence[Row]]) -> None:
        self._schema = schema
        self._rows = rows
        self._groups: dict[tuple[int, tuple[int, ...]], Counter[object]] = {}

    def join(self, conditions: Sequence[Condition], known: set[int]) -> Join:
        check_time()
        ready = [i for i, c in enumerate(conditions) if isinstance(c, Scan) and _ready(c, known)]
        ready.sort(key=lambda i: self._size(conditions[i], known))
        tried = [self._greedy(conditions, known, first) for first in (*ready[:_MAX_ROOTS], None)]
        steps = min(tried, key=itemgetter(0))[1]
        known = set(known)
        for index, step in enumerate(steps):
            condition = conditions[step.position]
            if isinstance(condition, Unless):
                steps[index] = step._replace(inner=self.join(condition.conditions, known))
            elif isinstance(condition, Scan) and step.key and condition.relation.fixed is None:
                groups = self._group(condition.relation, step.key)
                steps[index] = step._replace(unique=groups.total() == len(groups) >= _EVIDENCE)
            known |= bound_by(condition)
        return tuple(steps)

    def _greedy(
        self, conditions: Sequence[Condition], known: set[int], first: int | None
    ) -> tuple[tuple[float, float], list[JoinStep]]:
        """An order, with its number of candidates and the work of listing them."""
        known, waiting = set(known), list(range(len(conditions)))
        steps: list[JoinStep] = []
        candidates, work = 1.0, 0.0
        while waiting:
            # A call may rely on the premises before it to end, so it never overtakes one.
            ready = [
                i
                for i in waiting
                if (
                    i == waiting[0]
                    if isinstance(conditions[i], Solve)
                    else _ready(conditions[i], known)
                )
            ]
            chosen = min(ready, key=lambda i: self._size(conditions[i], known))
            if first is not None and isinstance(conditions[chosen], Scan):
                chosen, first = first, None
            condition = conditions[chosen]
            steps.append(JoinStep(chosen, _key(condition, known)))
            candidates *= self._size(condition, known) or 1
            work += candidates
            known |= bound_by(condition)
            waiting.remove(chosen)
        return (candidates, work), steps

    def _size(self, condition: Condition, known: set[int]) -> float:
        """How many rows a step chooses among. Tests have 0, so that they come early."""
        if isinstance(condition, Solve):
            return self._schema.proofs(condition) or _UNKNOWN
        if isinstance(condition, Interval):
            return 0 if _key(condition, known) else _UNKNOWN
        if not isinstance(condition, Scan) or not condition.relation.width:
            return 0
        key, relation = _key(condition, known), condition.relation
        groups = self._group(relation, key)
        if is_free(condition, key):
            constants = [a for a in condition.arguments if isinstance(a, str | int | Compound)]
            size = groups[constants[0] if len(key) == 1 else tuple(constants)]
        else:
            size = max(groups.values(), default=0)
        # The less of a changing relation is known, the more its groups can grow.
        room = 0 if relation.fixed is not None else 0.5 * (1 - len(key) / relation.width)
        return max(size, 1) + room

    def _group(self, relation: Relation, key: tuple[int, ...]) -> Counter[object]:
        if (relation.id, key) not in self._groups:
            rows = self._rows.get(relation.id, ()) if relation.fixed is None else relation.fixed
            keys: Iterable[object] = map(itemgetter(*key), rows) if key else [()] * len(rows)
            self._groups[relation.id, key] = Counter(keys)
        return self._groups[relation.id, key]


def _key(condition: Condition, known: set[int]) -> tuple[int, ...]:
    if isinstance(condition, Interval):
        return (0,) if variables(condition.arguments) <= known else ()
    if not isinstance(condition, Scan):
        return ()
    return tuple([column for column, slots in enumerate(condition.slots) if slots <= known])


def _ready(condition: Condition, known: set[int]) -> bool:
    if isinstance(condition, Unless):
        return condition.shared <= known
    if isinstance(condition, Scan):
        return condition.needs <= known
    if isinstance(condition, Interval):
        return variables(condition.arguments[1:]) | needed(condition.arguments) <= known
    if isinstance(condition, Test):
        sides = [variables((side,)) <= known for side in condition.arguments]
        enough = any(sides) if condition.operator == "==" else all(sides)
        return enough and needed(condition.arguments) <= known
    return True
