"""Premises as SMT-LIB formulas about one state.

Every term is an integer: a number is itself, and any other term has a code. A state is one function
for each relation, from a fact's arguments to its number of copies. No text of the program's enters
a formula.

Some premises have no formula, such as a recursive call. So a translation is either *loose*, and
allows every real match, or *strict*, and allows only real ones. A negation swaps the two.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import LimitReached
from playproof.ceptre.kernel.modes import IllModed, binds, schedule_clause
from playproof.ceptre.kernel.parts import all_conclusions
from playproof.ceptre.kernel.patterns import Arithmetic, Pattern, Struct, Successor, Var
from playproof.ceptre.kernel.places import STAGE, Abstraction, Places
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import (
    Absent,
    Atom,
    AtStage,
    Call,
    Interval,
    Premise,
    Range,
    Test,
    Variable,
)
from playproof.ceptre.kernel.spans import NATURAL
from playproof.ceptre.kernel.terms import Term

_MAX_CASES = 200  # of one conjunction, clauses of one predicate, or values of one type

#: Each operation of the language, as a formula in `a` and `b`. Z3's division is Euclidean.
OPERATIONS = {
    "+": "(+ a b)",
    "-": "(ite (> a b) (- a b) 0)",
    "minus": "(- a b)",
    "times": "(* a b)",
    "/": "(ite (> b 0) (div a b) (ite (< b 0) (div (- a) (- b)) 0))",
    "mod": "(ite (> b 0) (mod a b) (ite (< b 0) (- (mod (- a) (- b))) a))",
    "min": "(ite (< a b) a b)",
    "max": "(ite (> a b) a b)",
    "distance": "(abs (- a b))",
}


def numeral(number: int) -> str:
    return str(number) if number >= 0 else f"(- {-number})"


def all_of(formulas: Iterable[str]) -> str:
    return f"(and true {' '.join(formulas)})"


def any_of(formulas: Iterable[str]) -> str:
    return f"(or false {' '.join(formulas)})"


def total(terms: Iterable[str]) -> str:
    return f"(+ 0 0 {' '.join(terms)})"


def same(these: Sequence[str], those: Sequence[str]) -> str:
    return all_of(f"(= {this} {that})" for this, that in zip(these, those, strict=True))


def quantified(quantifier: str, names: Sequence[str], body: str) -> str:
    binders = " ".join(f"({name} Int)" for name in names)
    return f"({quantifier} ({binders}) {body})" if names else body


class Relation(NamedTuple):
    """The linear facts of a predicate, or its persistent ones."""

    predicate: str
    persistent: bool


class Copy(NamedTuple):
    """One copy of a fact that a step removes (`sign` is -1), adds (1) or leaves alone (0)."""

    relation: Relation
    arguments: tuple[str, ...]
    sign: int


class Vocabulary:
    """The names and codes of one program. Raises LimitReached if a number may be another term."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        signature = setting.program.signature
        self._places = Places(signature, Abstraction())
        for kind in signature.numbers:
            if self._places.span(kind) is None:
                raise LimitReached(f"induction needs numbers, and a `{kind}` may be something else")
        made = (part for rule in setting.program.rules for part in all_conclusions(rule))
        relations = [Relation(a.predicate, a.mark == "!") for a in made if isinstance(a, Atom)]
        relations += (Relation(fact.predicate, fact.persistent) for fact in setting.trace.facts)
        #: The types of the arguments of each relation that can have a fact.
        self.types = {each: signature.predicates[each.predicate].arguments for each in relations}
        self.types[Relation(STAGE, False)] = (STAGE, "")
        self._functions = {relation: f"c{number}" for number, relation in enumerate(self.types)}
        self._codes: dict[Term, int] = {}
        self._numbers = count()

    def fresh(self) -> str:
        return f"x{next(self._numbers)}"

    def code(self, term: Term) -> str:
        if isinstance(term, int):
            return numeral(term)
        return str(self._codes.setdefault(term, len(self._codes)))

    def domain(self, kind: str) -> Sequence[Term] | None:
        """The values of a type, if there are few."""
        if kind == STAGE:
            return self.setting.program.stage_names()
        values = self._places.domain(kind)
        return values if values is not None and len(values) <= _MAX_CASES else None

    def is_natural(self, kind: str) -> bool:
        return self._places.span(kind) == NATURAL

    def typed(self, name: str, kind: str) -> str:
        """That a value belongs to a type."""
        if (values := self.domain(kind)) is not None:
            return any_of(f"(= {name} {self.code(value)})" for value in values)
        return f"(>= {name} 0)" if self.is_natural(kind) else "true"

    def function(self, relation: Relation) -> str:
        return self._functions[relation]

    def copies(self, relation: Relation, arguments: Sequence[str]) -> str:
        """How many copies of a fact there are before the step."""
        function = self.function(relation)
        return f"({function} {' '.join(arguments)})" if arguments else function

    def declarations(self) -> Iterator[str]:
        """The functions of the state, and what holds of every state."""
        for relation, kinds in self.types.items():
            yield f"(declare-fun {self.function(relation)} ({' Int' * len(kinds)}) Int)"
            names = [self.fresh() for _ in kinds]
            copies, typed = self.copies(relation, names), all_of(map(self.typed, names, kinds))
            body = f"(and (>= {copies} 0) (=> (> {copies} 0) {typed}))"
            yield f"(assert {quantified('forall', names, body)})"


class _NoFormula(Exception):
    """A premise or a term cannot be written exactly."""


@dataclass
class Case:
    """One way to match: there are values of the `fresh` names that meet the `conditions`."""

    variables: Sequence[Variable]
    loose: bool
    values: dict[int, str] = field(default_factory=dict)
    conditions: list[str] = field(default_factory=list)
    fresh: list[str] = field(default_factory=list)
    #: The copies that no other premise may take.
    claimed: list[Copy] = field(default_factory=list)

    def copy(self) -> "Case":
        lists = self.conditions.copy(), self.fresh.copy(), self.claimed.copy()
        return Case(self.variables, self.loose, self.values.copy(), *lists)

    def formula(self) -> str:
        return quantified("exists", self.fresh, all_of(self.conditions))


class Matcher:
    """Translates premises for the state before a step, or for the one after these `changes`."""

    def __init__(self, vocabulary: Vocabulary, changes: Sequence[Copy] = ()) -> None:
        self._words = vocabulary
        self._changes = changes
        self._calling: list[str] = []

    def cases(self, premises: Iterable[Premise], start: Case) -> list[Case]:
        """The ways in which the premises hold."""
        found = [start]
        for premise in premises:
            so_far, found = found, []
            for case in so_far:
                check_time()
                try:
                    found += self._extend(premise, case.copy())
                except _NoFormula:
                    if case.loose:
                        found.append(case)
            found = [case for case in found if "false" not in case.conditions]
            if not start.loose:
                del found[_MAX_CASES:]
        return found

    def term(self, pattern: Pattern, case: Case) -> str:
        """A pattern's value. In a loose case, what is not known may be anything."""
        if isinstance(pattern, Var):
            if pattern.slot not in case.values:
                name = case.values[pattern.slot] = self._anything(case)
                case.conditions.append(self._words.typed(name, case.variables[pattern.slot].type))
            return case.values[pattern.slot]
        if isinstance(pattern, Successor):
            return f"(+ {self.term(pattern.base, case)} {pattern.amount})"
        if isinstance(pattern, Arithmetic):
            left, right = self.term(pattern.left, case), self.term(pattern.right, case)
            return f"(let ((a {left}) (b {right})) {OPERATIONS[pattern.operator]})"
        return self._anything(case) if isinstance(pattern, Struct) else self._words.code(pattern)

    def can_fire(self, weight: Pattern, case: Case) -> str:
        """That a match of a rule exists, and has a weight."""
        case.conditions.append(f"(> {self.term(weight, case)} 0)")
        return case.formula()

    def _anything(self, case: Case) -> str:
        if not case.loose:
            raise _NoFormula
        return self._unknown(case)

    def _unknown(self, case: Case) -> str:
        case.fresh.append(self._words.fresh())
        return case.fresh[-1]

    def _match(self, pattern: Pattern, value: str, case: Case) -> None:
        if isinstance(pattern, Var) and pattern.slot not in case.values:
            case.values[pattern.slot] = value
        elif isinstance(pattern, Successor):
            case.conditions.append(f"(>= {value} {pattern.amount})")
            self._match(pattern.base, f"(- {value} {pattern.amount})", case)
        elif (own := self.term(pattern, case)) != value:
            differ = own.isdigit() and value.isdigit()
            case.conditions.append("false" if differ else f"(= {own} {value})")

    def _copies(self, relation: Relation, arguments: Sequence[str], less: Iterable[Copy]) -> str:
        """The copies of a fact in this state, without those in `less`."""
        changes = [*self._changes, *(copy._replace(sign=-1) for copy in less)]
        terms = [
            f"(ite {same(arguments, change.arguments)} {numeral(change.sign)} 0)"
            for change in changes
            if change.relation == relation
        ]
        return total([self._words.copies(relation, arguments), *terms])

    def _extend(self, premise: Premise, case: Case) -> list[Case]:
        if isinstance(premise, Atom):
            return list(self._take(premise, case))
        if isinstance(premise, Call | Range):
            return self._merged(premise, case) if case.loose else self._branches(premise, case)
        if isinstance(premise, Absent):
            for slot in premise.shared:
                self.term(Var(slot), case)
            inner = Case(case.variables, not case.loose, case.values.copy())
            matches = any_of(each.formula() for each in self.cases(premise.premises, inner))
            case.conditions.append(f"(not {matches})")
        elif isinstance(premise, Test):
            self._compare(premise, case)
        elif isinstance(premise, Interval):
            low, high = (self.term(bound, case) for bound in premise.arguments[1:])
            self._match(premise.arguments[0], number := self._unknown(case), case)
            case.conditions.append(f"(<= {low} {number} {high})")
        else:
            case.conditions.append(self._at_stage(premise))
        return [case]

    def _take(self, atom: Atom, start: Case) -> Iterator[Case]:
        for persistent in (True,) if atom.mark == "!" else (False, True):
            if (relation := Relation(atom.predicate, persistent)) not in self._words.types:
                continue
            case, arguments = start.copy(), []
            for pattern in atom.arguments:
                # Z3 instantiates a quantifier where it meets its function on plain names.
                known = case.values.get(pattern.slot, "") if isinstance(pattern, Var) else ""
                arguments.append(known if known.isalnum() else self._unknown(case))
                self._match(pattern, arguments[-1], case)
            claims = atom.mark != "!"
            copies = self._copies(relation, arguments, case.claimed if claims else ())
            case.conditions.append(f"(> {copies} 0)")
            if claims:
                consumed = not atom.mark and not persistent
                case.claimed.append(Copy(relation, tuple(arguments), -1 if consumed else 0))
            yield case

    def _compare(self, test: Test, case: Case) -> None:
        left, right = test.arguments
        value = self.term(right, case)
        if test.operator == "==":
            self._match(left, value, case)
        else:
            operator = "distinct" if test.operator == "<>" else test.operator
            case.conditions.append(f"({operator} {self.term(left, case)} {value})")

    def _at_stage(self, premise: AtStage) -> str:
        if premise.name is None:
            raise _NoFormula
        code, relation = self._words.code, Relation(STAGE, False)
        facts = ([code(premise.name), code(phase)] for phase in ("playing", "halted"))
        return any_of(f"(> {self._copies(relation, fact, ())} 0)" for fact in facts)

    def _merged(self, premise: Call | Range, case: Case) -> list[Case]:
        """The branches as one case, so that a step with many calls is still one question."""
        for slot in binds(premise):
            self.term(Var(slot), case)
        branches = self._branches(premise, Case(case.variables, True, case.values))
        case.conditions.append(any_of(branch.formula() for branch in branches))
        return [case]

    def _branches(self, premise: Call | Range, start: Case) -> list[Case]:
        """One case for each value of a range, or for each proof of a call."""
        if isinstance(premise, Call):
            return self._call(premise, start)
        if len(premise.values) > _MAX_CASES:
            raise _NoFormula
        cases = [start.copy() for _ in premise.values]
        for value, case in zip(premise.values, cases, strict=True):
            self._match(premise.arguments[0], self._words.code(value), case)
        return cases

    def _call(self, call: Call, start: Case) -> list[Case]:
        """The clauses are written out in place, unless they look at facts or call themselves."""
        setting = self._words.setting
        clauses = setting.program.clauses.get(call.predicate, ())
        if (
            call.predicate in (*setting.clauses.stateful, *self._calling)
            or len(clauses) > _MAX_CASES
        ):
            raise _NoFormula
        pairs = zip(call.arguments, call.inputs, strict=True)
        goal = [self.term(argument, start) if given else "" for argument, given in pairs]
        proofs = []
        self._calling.append(call.predicate)
        try:
            for written in clauses:
                clause, entry, _ = schedule_clause(written, call.inputs)
                inner = start.copy()
                inner.variables, inner.values = clause.variables, {}
                for pattern, value, on_entry in zip(clause.head, goal, entry, strict=True):
                    if on_entry:
                        self._match(pattern, value, inner)
                for proof in self.cases(clause.body, inner):
                    head = [self.term(pattern, proof) for pattern in clause.head]
                    proof.variables, proof.values = start.variables, start.values.copy()
                    for argument, value in zip(call.arguments, head, strict=True):
                        self._match(argument, value, proof)
                    proofs.append(proof)
        except IllModed:
            raise _NoFormula from None
        finally:
            self._calling.pop()
        return proofs
