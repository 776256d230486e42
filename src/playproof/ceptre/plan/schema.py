"""Rules as conjunctions over stored relations. Nothing here depends on the state of a play.

A relation holds one row for each copy of a fact. If its facts can be linear or persistent, a last
column says which. Calls to a plain list of ground clauses, and ranges over a type, become
relations too, so that they can be joined in any order.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from playproof.ceptre.kernel.patterns import Pattern, Var, needed, parts, variables
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import (
    Absent,
    Atom,
    AtStage,
    Call,
    Premise,
    Query,
    Range,
    Rule,
    Test,
    all_conclusions,
    all_premises,
    within,
)
from playproof.ceptre.kernel.terms import Compound, Fact, Term
from playproof.ceptre.plan.determinacy import Mode, proof_bound

# Python nests at most 20 loops and 200 parentheses.
_MAX_LOOPS = 18
_MAX_PARTS = 40
_MAX_PREMISES = 100  # planning takes their cube

Row = tuple[Term, ...]


class Relation:
    def __init__(self, number: int, name: str, arity: int) -> None:
        self.id = number
        self.name = name
        self.arity = arity
        self.linear = False
        self.persistent = False
        #: The rows, if no play can change them.
        self.fixed: list[Row] | None = None
        #: Whether each column's type has few enough values to keep an empty group for each.
        self.small: tuple[bool, ...] = (False,) * (arity + 1)
        #: Whether compiled code looks at it, and whether the kernel does. It may be both.
        self.scanned = False
        self.mirrored = False

    @property
    def mixed(self) -> bool:
        return self.linear and self.persistent

    @property
    def width(self) -> int:
        return self.arity + self.mixed

    def row(self, fact: Fact) -> Row:
        return (*fact.arguments, int(fact.persistent)) if self.mixed else fact.arguments

    def fact(self, row: Sequence[Term]) -> Fact:
        persistent = bool(row[self.arity]) if self.mixed else self.persistent
        return Fact(self.name, tuple(row[: self.arity]), persistent)


class Scan:
    """One row of a relation. With no `mark` it stands for a clause or a range, and not a fact."""

    def __init__(
        self, relation: Relation, arguments: tuple[Pattern, ...], text: str, mark: str | None = None
    ) -> None:
        self.relation = relation
        self.arguments = arguments
        self.text = text
        self.is_fact = mark is not None
        #: Claimed scans take different rows.
        self.claimed = mark in ("", "$")
        #: Unless the row turns out to be persistent.
        self.consumed = relation.linear and mark == ""
        #: The variables of each argument, and those that must be known before the scan.
        self.slots = [variables((argument,)) for argument in arguments]
        self.needs = needed(arguments)


class Solve(NamedTuple):
    """A call that ignores the state. `bound` is the most proofs that it can have, if known."""

    call: Call
    bound: int | None


class Unless(NamedTuple):
    conditions: "tuple[Condition, ...]"
    shared: frozenset[int]
    text: str


Condition = Scan | Solve | Test | Unless | AtStage


class Conjunction(NamedTuple):
    conditions: tuple[Condition, ...]
    slots: int  # the query's variables, and then one for each persistence column that is open


class Schema:
    """The relations of a setting, and its rules and some patterns as conjunctions over them.

    Where a conjunction is None, the kernel interprets the rule: it senses, it calls clauses that
    look at the state, or it may meet terms that were never type-checked. The kernel also carries
    out every firing of a rule that has a comprehension.
    """

    def __init__(self, setting: Setting, patterns: Sequence[Query] = ()) -> None:
        self.setting = setting
        self.program = program = setting.program
        self.stages = {name: number for number, name in enumerate(setting.tiers)}
        self.relations: dict[tuple[str, int], Relation] = {}
        self._tables: dict[object, Relation] = {}
        self._bounds: dict[Mode, int | None] = {}
        self._slots = 0
        naturals = program.signature.naturals.values()
        self._loose = bool(program.signature.open_types) or not all(n.closed for n in naturals)
        self.queries = tuple(patterns)
        self._classify()
        self.rules = [self._rule(rule) for rule in program.rules]
        self.patterns = [self._query(pattern, within(pattern.premises), ()) for pattern in patterns]
        for relation in self.relations.values():
            relation.mirrored |= not relation.scanned

    def relation(self, predicate: str, arity: int) -> Relation:
        if (predicate, arity) not in self.relations:
            signature = self.program.signature
            relation = Relation(len(self.relations) + len(self._tables), predicate, arity)
            kinds = signature.argument_types(predicate, arity, predicate=True)
            flat = (not any(m.arguments for m in signature.members(kind)) for kind in kinds)
            numeric = (kind in signature.naturals or kind == "string" for kind in kinds)
            small = (f and not n and not self._loose for f, n in zip(flat, numeric, strict=True))
            relation.small = (*small, True)
            self.relations[predicate, arity] = relation
        return self.relations[predicate, arity]

    def relation_of(self, fact: Fact | Atom) -> Relation:
        return self.relation(fact.predicate, len(fact.arguments))

    def all_relations(self) -> list[Relation]:
        return sorted((*self.relations.values(), *self._tables.values()), key=lambda r: r.id)

    def _classify(self) -> None:
        """Find which relations can hold what, and which never change."""
        program = self.program
        premises = [premise for rule in program.rules for premise in all_premises(rule)]
        premises += [p for query in self.queries for p in within(query.premises)]
        premises += [g for cs in program.clauses.values() for c in cs for g in within(c.body)]
        changing = set(self.setting.clauses.sensors)
        for premise in premises:
            if isinstance(premise, Atom):
                self.relation_of(premise).persistent |= premise.mark == "!"
        for rule in program.rules:
            changing.update(p.predicate for p in self._atoms(all_premises(rule)) if not p.mark)
            for made in all_conclusions(rule):
                if isinstance(made, Atom):
                    changing.add(made.predicate)
                    self._holds(self.relation_of(made), made.mark == "!")
        for fact in self.setting.trace.facts:
            self._holds(self.relation_of(fact), fact.persistent)
        for relation in self.relations.values():
            if relation.name not in changing and relation.width:
                relation.fixed = []
        for fact in self.setting.trace.facts:
            if (rows := (relation := self.relation_of(fact)).fixed) is not None:
                rows.append(relation.row(fact))

    @staticmethod
    def _holds(relation: Relation, persistent: bool) -> None:
        relation.persistent |= persistent
        relation.linear |= not persistent

    def _atoms(self, premises: Iterable[Premise]) -> Iterator[Atom]:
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
        return {atom.predicate for atom in self._atoms(within(query.premises))}

    def changes(self, rule: Rule) -> set[str]:
        made = {c.predicate for c in all_conclusions(rule) if isinstance(c, Atom)}
        return made | {atom.predicate for atom in self._atoms(all_premises(rule)) if not atom.mark}

    def _rule(self, rule: Rule) -> Conjunction | None:
        self._mirror(p for every in rule.comprehensions for p in within(every.premises))
        made = [a for c in rule.conclusions if isinstance(c, Atom) for a in c.arguments]
        return self._query(rule.query, all_premises(rule), (*made, rule.weight))

    def _query(
        self, query: Query, premises: Iterable[Premise], made: Sequence[Pattern]
    ) -> Conjunction | None:
        premises = list(premises)
        plain = [p for p in premises if not isinstance(p, Absent | AtStage)]
        terms = [*made, *(argument for premise in plain for argument in premise.arguments)]
        largest = max((len(list(parts((term,)))) for term in terms), default=0)
        ordered = any(isinstance(p, Test) and p.operator not in ("==", "<>") for p in plain)
        stateful = self.setting.clauses.stateful
        if (
            any(isinstance(p, Call) and p.predicate in stateful for p in plain)
            or (self._loose and (largest > 1 or ordered or (made and isinstance(made[-1], Var))))
            or largest > _MAX_PARTS
            or len(premises) > _MAX_PREMISES
            or sum(not isinstance(p, Test) and self._loops(p) for p in plain) > _MAX_LOOPS
        ):
            self._mirror(premises)
            return None
        self._slots = len(query.variables)
        return Conjunction(self._conditions(query.premises), self._slots)

    def _loops(self, premise: Atom | Call | Range) -> bool:
        return not isinstance(premise, Atom) or bool(self.relation_of(premise).width)

    def _mirror(self, premises: Iterable[Premise]) -> None:
        for atom in self._atoms(premises):
            self.relation_of(atom).mirrored = True

    def _conditions(self, premises: Sequence[Premise]) -> tuple[Condition, ...]:
        conditions: list[Condition] = []
        for premise in premises:
            if isinstance(premise, Atom):
                conditions.append(self._scan(premise))
            elif isinstance(premise, Call):
                conditions += self._call(premise)
            elif isinstance(premise, Range):
                table = self._table(premise.values, "range", [(v,) for v in premise.values], 1)
                conditions.append(Scan(table, premise.arguments, premise.place.text))
            elif isinstance(premise, Absent):
                inner = self._conditions(premise.premises)
                conditions.append(Unless(inner, premise.shared, premise.place.text))
            else:
                conditions.append(premise)
        return tuple(conditions)

    def _scan(self, atom: Atom) -> Scan:
        relation, arguments = self.relation_of(atom), atom.arguments
        relation.scanned = True
        if relation.mixed and atom.mark == "!":
            arguments = (*arguments, 1)
        elif relation.mixed:
            arguments = (*arguments, Var(self._slots))
            self._slots += 1
        return Scan(relation, arguments, atom.place.text, atom.mark)

    def _call(self, call: Call) -> list[Condition]:
        clauses = self.program.clauses.get(call.predicate, ())
        heads = [clause.head for clause in clauses]
        if call.arguments and not any(clause.body for clause in clauses):
            if not any(variables(head) for head in heads):
                rows = [tuple(t for t in h if isinstance(t, str | int | Compound)) for h in heads]
                table = self._table(call.predicate, call.predicate, rows, len(call.arguments))
                return [Scan(table, call.arguments, call.place.text)]
            # `equal X X.` is how programs for the reference spell equality.
            if len(heads) == 1 and len(call.arguments) == 2 and any(call.inputs):
                left, right = heads[0]
                if isinstance(left, Var) and left == right:
                    return [Test("==", (call.arguments[0], call.arguments[1]), call.place)]
        mode = (call.predicate, call.inputs)
        if mode not in self._bounds:
            self._bounds[mode] = proof_bound(self.program, mode)
        return [Solve(call, self._bounds[mode])]

    def _table(self, key: object, name: str, rows: list[Row], arity: int) -> Relation:
        if key not in self._tables:
            table = Relation(len(self.relations) + len(self._tables), name, arity)
            table.fixed, table.scanned = rows, True
            self._tables[key] = table
        return self._tables[key]
