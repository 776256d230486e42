"""Rules as conjunctions over stored relations. Nothing here depends on the state of a play.

A relation holds one row for each copy of a fact. If its facts can be linear or persistent, a last
column says which. Calls to a plain list of ground clauses, and ranges over a type or between two
numerals, become relations too, so that they can be joined in any order.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playproof.ceptre.kernel.moves import weight_of
from playproof.ceptre.kernel.parts import all_conclusions, all_premises
from playproof.ceptre.kernel.patterns import Pattern, Values, Var, build_all, needed, variables
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import (
    Absent,
    Atom,
    AtStage,
    Call,
    Interval,
    Premise,
    Query,
    Range,
    Rule,
    Test,
    within,
)
from playproof.ceptre.kernel.search import Match, Use
from playproof.ceptre.kernel.syntax import Place
from playproof.ceptre.kernel.terms import Compound, Fact, Term
from playproof.ceptre.plan.determinacy import Mode, proof_bound

#: The types of two kinds of column that no program declares.
PERSISTENCE, NUMERAL = "(persistence)", "(numeral)"
_MAX_TABLED = 256  # numbers of an interval

Row = tuple[Term, ...]


class Relation:
    """The facts of one predicate, or a table. An empty type stands for one that is undeclared."""

    def __init__(self, number: int, name: str, types: tuple[str, ...]) -> None:
        self.id = number
        self.name = name
        self.types = types
        self.arity = len(types)
        self.linear = False
        self.persistent = False
        #: The rows, if no play can change them.
        self.fixed: list[Row] | None = None
        #: Whether the Python engine's code looks at it, and whether its interpreter does.
        self.scanned = False
        self.mirrored = False

    @property
    def mixed(self) -> bool:
        return self.linear and self.persistent

    @property
    def width(self) -> int:
        return self.arity + self.mixed

    @property
    def column_types(self) -> tuple[str, ...]:
        return (*self.types, PERSISTENCE) if self.mixed else self.types

    def row(self, fact: Fact) -> Row:
        return (*fact.arguments, int(fact.persistent)) if self.mixed else fact.arguments

    def fact(self, row: Sequence[Term]) -> Fact:
        persistent = bool(row[self.arity]) if self.mixed else self.persistent
        return Fact(self.name, tuple(row[: self.arity]), persistent)


class Scan:
    """One row of a relation. With no `mark` it stands for a clause or a range, and not a fact."""

    def __init__(
        self,
        relation: Relation,
        arguments: tuple[Pattern, ...],
        place: Place,
        mark: str | None = None,
    ) -> None:
        self.relation = relation
        self.arguments = arguments
        self.place = place
        self.mark = mark
        self.is_fact = mark is not None
        #: Claimed scans take different rows.
        self.claimed = mark in ("", "$")
        #: Unless the row turns out to be persistent.
        self.consumed = relation.linear and mark == ""
        #: The variables of each argument, and those that must be known before the scan.
        self.slots = [variables((argument,)) for argument in arguments]
        self.needs = needed(arguments)


class Solve(NamedTuple):
    """A call that ignores the state."""

    call: Call

    @property
    def mode(self) -> Mode:
        return self.call.predicate, self.call.inputs


class Unless(NamedTuple):
    conditions: "tuple[Condition, ...]"
    shared: frozenset[int]
    place: Place


Condition = Scan | Solve | Test | Interval | Unless | AtStage


class Conjunction(NamedTuple):
    conditions: tuple[Condition, ...]
    slots: int  # the query's variables, and then one for each persistence column that is open

    def match(self, rule: Rule, weight: int, values: Values) -> Match:
        """The kernel's form of a rule's match, whose weight leaves out the rule's own."""
        uses = []
        for scan in self.conditions:
            if isinstance(scan, Scan) and scan.is_fact:
                fact = scan.relation.fact(build_all(scan.arguments, values))
                uses.append(Use(fact, scan.consumed and not fact.persistent, scan.claimed))
        named = values[: len(rule.query.variables)]
        if rule.weight != 1:
            weight //= weight_of(rule, Match(named))
        return Match(named, weight, tuple(uses))


class Schema:
    """The relations that a setting's `rules` and some patterns need."""

    def __init__(self, setting: Setting, queries: Sequence[Query], rules: Sequence[Rule]) -> None:
        self.setting = setting
        self.program = setting.program
        self.stages = {name: number for number, name in enumerate(setting.tiers)}
        self.relations: dict[tuple[str, int], Relation] = {}
        self.queries = tuple(queries)
        self._tables: dict[object, Relation] = {}
        self._proofs: dict[Mode, int | None] = {}
        self._slots = 0
        self._classify(rules)

    def relation(self, predicate: str, arity: int) -> Relation:
        if (predicate, arity) not in self.relations:
            kinds = self.program.signature.argument_types(predicate, arity, predicate=True)
            number = len(self.relations) + len(self._tables)
            self.relations[predicate, arity] = Relation(number, predicate, kinds)
        return self.relations[predicate, arity]

    def relation_of(self, fact: Fact | Atom) -> Relation:
        return self.relation(fact.predicate, len(fact.arguments))

    def table(self, key: object, name: str, rows: list[Row], types: tuple[str, ...]) -> Relation:
        """The table with this key. Only the first request for it gives its rows."""
        if key not in self._tables:
            self._tables[key] = Relation(len(self.relations) + len(self._tables), name, types)
            self._tables[key].fixed = rows
        return self._tables[key]

    def all_relations(self) -> list[Relation]:
        return sorted((*self.relations.values(), *self._tables.values()), key=lambda r: r.id)

    def proofs(self, solve: Solve) -> int | None:
        """The most proofs that a call can have, if that is known."""
        if solve.mode not in self._proofs:
            self._proofs[solve.mode] = proof_bound(self.program, solve.mode)
        return self._proofs[solve.mode]

    def columns(self, made: Atom) -> tuple[Pattern, ...]:
        """The row that a conclusion adds."""
        mixed = self.relation_of(made).mixed
        return (*made.arguments, int(made.mark == "!")) if mixed else made.arguments

    def _classify(self, rules: Sequence[Rule]) -> None:
        """Find which relations can hold what, and which never change."""
        clauses = (clause for group in self.program.clauses.values() for clause in group)
        premises = [premise for rule in rules for premise in all_premises(rule)]
        premises += [premise for query in self.queries for premise in within(query.premises)]
        premises += [goal for clause in clauses for goal in within(clause.body)]
        for premise in premises:
            if isinstance(premise, Atom):
                self.relation_of(premise).persistent |= premise.mark == "!"
        changing = set(self.setting.clauses.sensors)
        for rule in rules:
            changing |= self.changes(rule)
            for made in all_conclusions(rule):
                if isinstance(made, Atom):
                    _may_hold(self.relation_of(made), persistent=made.mark == "!")
        for fact in self.setting.trace.facts:
            _may_hold(self.relation_of(fact), persistent=fact.persistent)
        for relation in self.relations.values():
            if relation.name not in changing and relation.width:
                relation.fixed = []
        for fact in self.setting.trace.facts:
            relation = self.relation_of(fact)
            if relation.fixed is not None:
                relation.fixed.append(relation.row(fact))

    def atoms(self, premises: Iterable[Premise]) -> Iterator[Atom]:
        """The facts that premises look at, directly or through clauses."""
        waiting, seen = list(premises), set()
        for premise in waiting:
            if isinstance(premise, Atom):
                yield premise
            elif isinstance(premise, Call) and premise.predicate not in seen:
                seen.add(premise.predicate)
                if premise.predicate in self.setting.clauses.sensors:
                    yield Atom(premise.predicate, premise.arguments, "", premise.place)
                for clause in self.program.clauses.get(premise.predicate, ()):
                    waiting += within(clause.body)

    def reads(self, query: Query) -> set[str]:
        """The predicates that a pattern depends on."""
        return {atom.predicate for atom in self.atoms(within(query.premises))}

    def changes(self, rule: Rule) -> set[str]:
        """The predicates that a rule may consume or produce."""
        made = {c.predicate for c in all_conclusions(rule) if isinstance(c, Atom)}
        # What is only looked for under a negation is never consumed.
        positive = [*rule.query.premises, *(p for e in rule.comprehensions for p in e.premises)]
        return made | {atom.predicate for atom in self.atoms(positive) if not atom.mark}

    def conjunction(self, premises: Sequence[Premise], slots: int) -> Conjunction:
        """The premises, whose calls must ignore the state. They use the first `slots` already."""
        self._slots = slots
        return Conjunction(self._conditions(premises), self._slots)

    def _conditions(self, premises: Sequence[Premise]) -> tuple[Condition, ...]:
        return tuple(map(self._condition, premises))

    def _condition(self, premise: Premise) -> Condition:
        if isinstance(premise, Atom):
            return self._scan(premise)
        if isinstance(premise, Call):
            return self._call(premise)
        if isinstance(premise, Range):
            return self._range(premise)
        if isinstance(premise, Interval):
            return self._interval(premise)
        if isinstance(premise, Absent):
            return Unless(self._conditions(premise.premises), premise.shared, premise.place)
        return premise

    def _scan(self, atom: Atom) -> Scan:
        relation, arguments = self.relation_of(atom), atom.arguments
        if relation.mixed and atom.mark == "!":
            arguments = (*arguments, 1)
        elif relation.mixed:
            arguments = (*arguments, Var(self._slots))
            self._slots += 1
        return Scan(relation, arguments, atom.place, atom.mark)

    def _range(self, premise: Range) -> Scan:
        kind = NUMERAL  # any type will do for a range without values
        if premise.values:
            first = premise.values[0]
            name = first.functor if isinstance(first, Compound) else str(first)
            kind = self.program.signature.constructors[name].result
        table = self.table(premise.values, kind, [(value,) for value in premise.values], (kind,))
        return Scan(table, premise.arguments, premise.place)

    def _interval(self, premise: Interval) -> Scan | Interval:
        number, low, high = premise.arguments
        if not (isinstance(low, int) and isinstance(high, int) and high - low < _MAX_TABLED):
            return premise
        rows: list[Row] = [(value,) for value in range(low, high + 1)]
        return Scan(self.table((low, high), "interval", rows, (NUMERAL,)), (number,), premise.place)

    def _call(self, call: Call) -> Condition:
        clauses = self.program.clauses.get(call.predicate, ())
        heads = [clause.head for clause in clauses]
        if call.arguments and not any(clause.body for clause in clauses):
            rows = [tuple(t for t in head if isinstance(t, str | int | Compound)) for head in heads]
            if rows == heads:
                arity = len(call.arguments)
                kinds = self.program.signature.argument_types(call.predicate, arity, predicate=True)
                table = self.table(call.predicate, call.predicate, rows, kinds)
                return Scan(table, call.arguments, call.place)
            # `equal X X.` is how programs for the reference spell equality.
            if len(heads) == 1 and len(call.arguments) == 2 and any(call.inputs):
                left, right = heads[0]
                if isinstance(left, Var) and left == right:
                    return Test("==", (call.arguments[0], call.arguments[1]), call.place)
        return Solve(call)


def _may_hold(relation: Relation, *, persistent: bool) -> None:
    relation.persistent |= persistent
    relation.linear |= not persistent


def nested(conditions: Iterable[Condition], depth: int = 0) -> Iterator[tuple[Condition, int]]:
    """The conditions and all those under their negations, with the number of negations above."""
    for condition in conditions:
        yield condition, depth
        if isinstance(condition, Unless):
            yield from nested(condition.conditions, depth + 1)
