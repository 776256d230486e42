"""Rules, patterns and clauses as flat conjunctions.

In a flat conjunction no scan has a constructor among its arguments: `knows P (theft Q T)` becomes
`knows P D * theft Q T == D`, which can run in either direction. A call over few enough terms is
answered beforehand and becomes a scan. The clauses of any other call are flattened in their turn.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from playproof.base.budget import OutOfTime
from playproof.base.clock import check_time
from playproof.base.errors import InputError, LimitReached
from playproof.ceptre.kernel.modes import IllModed, schedule_clause
from playproof.ceptre.kernel.patterns import Pattern, Struct, Var, build_all, parts
from playproof.ceptre.kernel.program import (
    Atom,
    AtStage,
    Call,
    Every,
    Premise,
    Query,
    Rule,
    Test,
    within,
)
from playproof.ceptre.kernel.search import Search
from playproof.ceptre.kernel.terms import Compound, Facts, Term
from playproof.ceptre.plan.dense.bounds import Unsupported
from playproof.ceptre.plan.determinacy import Mode
from playproof.ceptre.plan.schema import Condition, Relation, Row, Scan, Schema, Solve, Unless

_MAX_CALLS = 1500  # to table one predicate
_MAX_PREMISES = 100


class Flat(NamedTuple):
    """A conjunction. `scans` are its facts as they were written, which a firing may consume."""

    conditions: tuple[Condition, ...]
    scans: tuple[Scan, ...]
    slots: int  # its variables, and then one for each persistence column that is open
    top: int  # the first slot that it does not use


class Made(NamedTuple):
    """A fact that a firing produces."""

    relation: Relation
    arguments: tuple[Pattern, ...]


class FlatEvery(NamedTuple):
    every: Every
    flat: Flat
    made: tuple[Made, ...]


class FlatRule(NamedTuple):
    rule: Rule
    flat: Flat
    everies: tuple[FlatEvery, ...]
    made: tuple[Made, ...]


class FlatClause(NamedTuple):
    """Input number K is in the slot -1 - K."""

    flat: Flat
    outputs: tuple[Pattern, ...]


class Flattener:
    """Flattens the parts of one schema, and collects the clauses and the terms that they use."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._top = 0
        self._tables: dict[Mode, Relation | None] = {}
        self.clauses: dict[Mode, list[FlatClause]] = {}
        self.terms: list[Term] = []

    def rule(self, rule: Rule) -> FlatRule:
        flat = self.query(rule.query)
        self._note((rule.weight,))
        everies, top = [], flat.top
        for every in rule.comprehensions:
            inner = self._flat(every.premises, top)
            everies.append(FlatEvery(every, inner, self._made(every.conclusions)))
            top = inner.top
        return FlatRule(rule, flat._replace(top=top), tuple(everies), self._made(rule.conclusions))

    def query(self, query: Query) -> Flat:
        return self._flat(query.premises, len(query.variables))

    def _made(self, conclusions: Iterable[object]) -> tuple[Made, ...]:
        atoms = [conclusion for conclusion in conclusions if isinstance(conclusion, Atom)]
        self._note(argument for atom in atoms for argument in atom.arguments)
        return tuple(Made(self._schema.relation_of(a), self._schema.columns(a)) for a in atoms)

    def _note(self, patterns: Iterable[Pattern]) -> None:
        self.terms += (part for part in parts(patterns) if isinstance(part, str | Compound))

    def _flat(self, premises: Sequence[Premise], slots: int) -> Flat:
        check_time()
        self._refuse(list(within(tuple(premises))))
        conditions, slots = self._schema.conjunction(premises, slots)
        scans = tuple(c for c in conditions if isinstance(c, Scan) and c.is_fact)
        outer, self._top = self._top, slots
        flat = tuple(self._flatten(conditions))
        top, self._top = self._top, outer
        return Flat(flat, scans, slots, top)

    def _refuse(self, premises: list[Premise]) -> None:
        clauses = self._schema.setting.clauses
        if len(premises) > _MAX_PREMISES:
            raise Unsupported(f"more than {_MAX_PREMISES} premises", premises[0].place)
        for call in premises:
            if isinstance(call, Call) and call.predicate in clauses.sensors:
                raise Unsupported(f"the sensor `{call.predicate}`", call.place)
            if isinstance(call, Call) and call.predicate in clauses.stateful:
                raise Unsupported(f"`{call.predicate}`, whose clauses look at facts", call.place)

    def _flatten(self, conditions: Iterable[Condition]) -> Iterator[Condition]:
        for condition in conditions:
            if isinstance(condition, Unless):
                yield condition._replace(conditions=tuple(self._flatten(condition.conditions)))
            elif isinstance(condition, Solve):
                yield from self._call(condition)
            elif isinstance(condition, Scan):
                yield from self._scan(condition)
            else:
                self._note(() if isinstance(condition, AtStage) else condition.arguments)
                yield condition

    def _scan(self, scan: Scan) -> Iterator[Condition]:
        self._note(scan.arguments)
        arguments, tests = list(scan.arguments), []
        for column, argument in enumerate(arguments):
            if isinstance(argument, Struct):
                arguments[column] = Var(self._top)
                tests.append(Test("==", (argument, arguments[column]), scan.place))
                self._top += 1
        yield Scan(scan.relation, tuple(arguments), scan.place, scan.mark)
        yield from tests

    def _call(self, solve: Solve) -> Iterator[Condition]:
        call = solve.call
        mode = solve.mode
        if mode not in self._tables:
            self._tables[mode] = self._table(call)
        if (table := self._tables[mode]) is not None:
            yield from self._scan(Scan(table, call.arguments, call.place))
            return
        self._note(call.arguments)
        if mode not in self.clauses:
            self.clauses[mode] = []
            self.clauses[mode] += self._clauses(call)
        yield solve

    def _table(self, call: Call) -> Relation | None:
        """A row for each proof. None if there are too many inputs, or the kernel refuses one."""
        signature = self._schema.program.signature
        kinds = signature.argument_types(call.predicate, len(call.inputs), predicate=True)
        ranges = [signature.values(kind) for kind in kinds]
        given = zip(ranges, call.inputs, strict=True)
        choices = [values if known else (None,) for values, known in given]
        finite = [values for values in choices if values is not None]
        if not kinds or len(finite) < len(kinds) or prod(map(len, finite)) > _MAX_CALLS:
            return None
        general = call._replace(arguments=tuple(map(Var, range(len(kinds)))))
        rows: list[Row] = []
        search = Search(self._schema.setting.clauses, Facts())
        try:
            for inputs in product(*finite):
                check_time()
                for match in search.matches((general,), list(inputs)):
                    if len(rows) + match.weight > 100 * _MAX_CALLS:
                        return None
                    rows += [build_all(general.arguments, match.values)] * match.weight
        except OutOfTime:
            raise
        except (InputError, LimitReached):
            return None
        return self._schema.table((call.predicate, call.inputs), call.predicate, rows, kinds)

    def _clauses(self, call: Call) -> Iterator[FlatClause]:
        for written in self._schema.program.clauses.get(call.predicate, ()):
            try:
                clause, entry, unknown = schedule_clause(written, call.inputs)
            except IllModed as fault:
                raise Unsupported(
                    f"a clause that never finds `{fault.name}`", fault.place
                ) from None
            if unknown:
                raise Unsupported("a clause that leaves an argument unknown", clause.place)
            columns = list(zip(clause.head, call.inputs, entry, strict=True))
            inputs = [(head, early) for head, given, early in columns if given]
            before: list[Premise] = []
            after: list[Premise] = []
            for number, (head, early) in enumerate(inputs):
                test = Test("==", (head, Var(-1 - number)), clause.place)
                (before if early else after).append(test)
            self._note(clause.head)
            flat = self._flat((*before, *clause.body, *after), len(clause.variables))
            yield FlatClause(flat, tuple(head for head, given, _ in columns if not given))
