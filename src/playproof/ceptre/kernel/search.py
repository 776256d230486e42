"""Matching premises against a state, and backward chaining. This is the specification.

A match picks particular copies of facts and a particular proof of each call. Matches that differ
only in those choices are counted, not listed: the count is the weight.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import InputError
from playproof.ceptre.kernel import patterns
from playproof.ceptre.kernel.modes import IllModed, schedule_clause
from playproof.ceptre.kernel.patterns import Pattern, Struct, Values, Var, build, match, match_all
from playproof.ceptre.kernel.program import (
    Absent,
    Atom,
    Call,
    Clause,
    Interval,
    Premise,
    Program,
    Range,
    Test,
    within,
)
from playproof.ceptre.kernel.sensing import NeedsReading, Readings, is_sensor
from playproof.ceptre.kernel.signature import MAX_RANGE
from playproof.ceptre.kernel.terms import Compound, Fact, Facts, Term
from playproof.ceptre.kernel.trampoline import Deep, descend

MAX_DEPTH = 250_000  # of one proof
MAX_WORK = 2_000_000  # clauses tried and answers found for one premise of a rule
_MEMO_SIZE = 50_000

ORDERINGS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

#: A call's arguments, with None for each output.
Goal = tuple[Term | None, ...]
#: What `schedule_clause` gives.
Moded = tuple[Clause, tuple[bool, ...], set[int]]


class Use(NamedTuple):
    """A fact that a match rests on. No other premise may take a copy that is claimed."""

    fact: Fact
    consumed: bool
    claimed: bool


class Match(NamedTuple):
    values: Values
    weight: int = 1
    uses: tuple[Use, ...] = ()


#: The arguments that a call was proved for, the number of such proofs, and the facts that they use.
Answer = tuple[tuple[Term, ...], int, tuple[Use, ...]]


class Clauses:
    """A program's clauses by mode, and the answers remembered for those that ignore the state."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.memo: dict[tuple[str, Goal], list[Answer]] = {}
        self._indexes: dict[tuple[str, tuple[bool, ...]], dict[object, list[Moded]]] = {}
        self.sensors = {p for p in program.signature.predicates if is_sensor(program.signature, p)}
        self.stateful = set(self.sensors)
        while more := {
            clause.predicate
            for name in program.clauses.keys() - self.stateful
            for clause in program.clauses[name]
            for goal in within(clause.body)
            if isinstance(goal, Atom)
            or (isinstance(goal, Call) and goal.predicate in self.stateful)
        }:
            self.stateful |= more

    def candidates(self, call: Call, goal: Goal) -> list[Moded]:
        """The clauses, in source order, whose heads may agree with the first input."""
        column = call.inputs.index(True) if any(call.inputs) else None
        index = self._indexes.get((call.predicate, call.inputs))
        if index is None:
            index = {None: []}
            for clause in self.program.clauses.get(call.predicate, ()):
                check_time()
                moded = _in_mode(clause, call)
                key = None if column is None else _outermost(clause.head[column])
                if key not in index:
                    index[key] = index[None].copy()
                for group in index.values() if key is None else (index[key],):
                    group.append(moded)
            self._indexes[call.predicate, call.inputs] = index
        return index.get(None if column is None else _outermost(goal[column]), index[None])


def _in_mode(clause: Clause, call: Call) -> Moded:
    try:
        return schedule_clause(clause, call.inputs)
    except IllModed as fault:
        raise fault.place.fault("never known in call", name=fault.name, call=call) from None


def _outermost(pattern: Pattern | None) -> object:
    if isinstance(pattern, Struct | Compound):
        return pattern.functor
    return pattern if isinstance(pattern, str | int) else None


class Search:
    """Queries about one state, which must not change meanwhile.

    `at_stage` answers `stage S` and `qui` in patterns.
    """

    def __init__(
        self,
        clauses: Clauses,
        facts: Facts,
        readings: Readings = None,
        at_stage: Callable[[str | None], bool] = lambda _: False,
    ) -> None:
        self._clauses = clauses
        self._facts = facts
        self._readings = readings
        self._at_stage = at_stage
        self._indexes: dict[tuple[str, tuple[int, ...]], dict[Goal, list[tuple[Fact, int]]]] = {}
        self._open: set[tuple[str, Goal, int]] = set()
        self._first_call: Call | None = None
        self._work = 0

    def matches(self, premises: Sequence[Premise], values: Values) -> list[Match]:
        return self.extend(premises, Match(values))

    def extend(self, premises: Sequence[Premise], partial: Match) -> list[Match]:
        self._open.clear()
        return descend(self.conjunction(premises, partial))

    def conjunction(self, premises: Sequence[Premise], start: Match) -> Deep[list[Match]]:
        """Every premise, of a rule or of a clause, passes through here. A subclass may step in."""
        found = [start]
        for premise in premises:
            so_far, found = found, []
            for partial in so_far:
                check_time()
                if isinstance(premise, Atom):
                    found += self._take(premise, partial, not self._open)
                elif isinstance(premise, Call):
                    found += yield from self._call(premise, partial)
                elif isinstance(premise, Absent):
                    if not (yield self.conjunction(premise.premises, Match(partial.values))):
                        found.append(partial)
                elif isinstance(premise, Test):
                    found += _compare(premise, partial)
                elif isinstance(premise, Range):
                    found += _each(premise.arguments[0], premise.values, partial)
                elif isinstance(premise, Interval):
                    found += _each(premise.arguments[0], _numbers(premise, partial), partial)
                elif self._at_stage(premise.name):
                    found.append(partial)
            if not found:
                break
        return found

    def _take(self, atom: Atom | Call, partial: Match, in_rule: bool) -> Iterable[Match]:
        for fact, copies in self._candidates(atom, partial.values):
            if atom.mark == "!" and not fact.persistent:
                continue
            # One persistent fact serves any number of `!` premises and subgoals.
            claimed = not fact.persistent or (in_rule and atom.mark != "!")
            if claimed:
                copies -= sum([use.claimed for use in partial.uses if use.fact == fact])
            values = partial.values.copy()
            if copies and match_all(atom.arguments, fact.arguments, values):
                use = Use(fact, not fact.persistent and atom.mark != "$", claimed)
                yield Match(values, partial.weight * copies, (*partial.uses, use))

    def _candidates(self, atom: Atom | Call, values: Values) -> Iterable[tuple[Fact, int]]:
        """The facts that agree with the arguments that are plainly known."""
        known = {
            column: term
            for column, pattern in enumerate(atom.arguments)
            for term in [values[pattern.slot] if isinstance(pattern, Var) else pattern]
            if isinstance(term, str | int | Compound)
        }
        relation, key = self._facts.of(atom.predicate), tuple(known.values())
        if len(known) == len(atom.arguments):
            both = (Fact(atom.predicate, key), Fact(atom.predicate, key, True))
            return [(fact, relation[fact]) for fact in both if fact in relation]
        columns = tuple(known)
        index = self._indexes.get((atom.predicate, columns))
        if index is None:
            index = self._indexes[atom.predicate, columns] = {}
            for fact, copies in relation.items():
                if len(fact.arguments) == len(atom.arguments):
                    group = tuple([fact.arguments[column] for column in columns])
                    index.setdefault(group, []).append((fact, copies))
        return index.get(key, ())

    def _call(self, call: Call, partial: Match) -> Deep[list[Match]]:
        if not self._open:
            self._first_call, self._work = call, 0
            if len(self._clauses.memo) > _MEMO_SIZE:
                self._clauses.memo.clear()
        pairs = zip(call.arguments, call.inputs, strict=True)
        goal = tuple([build(term, partial.values) if given else None for term, given in pairs])
        memo, key = self._clauses.memo, (call.predicate, goal)
        if call.predicate in self._clauses.stateful:
            answers = yield self._solve(call, goal, partial.uses)
        elif (answers := memo.get(key)) is None:
            answers = memo[key] = yield self._solve(call, goal, ())
        found = []
        for arguments, weight, uses in answers:
            values = partial.values.copy()
            if match_all(call.arguments, arguments, values):
                found.append(Match(values, partial.weight * weight, uses or partial.uses))
        if call.predicate in self._clauses.sensors:
            found += self._sense(call, partial)
        return found

    def _sense(self, call: Call, partial: Match) -> Iterable[Match]:
        if self._clauses.program.signature.predicates[call.predicate].kind != "sense":
            # The reference's input predicates also match facts, and read only to fill a blank.
            yield from self._take(call, partial, not self._open)
            if call.inputs[0]:
                return
        if self._readings is None:
            return
        if call.predicate not in self._readings:
            raise NeedsReading(call.predicate)
        for row in self._readings[call.predicate]:
            values = partial.values.copy()
            if match_all(call.arguments, row, values):
                yield Match(values, partial.weight, partial.uses)

    def _solve(self, call: Call, goal: Goal, uses: tuple[Use, ...]) -> Deep[list[Answer]]:
        key = (call.predicate, goal, sum([use.claimed for use in uses]))
        if key in self._open:
            raise self._endless(call, "it leads back to the same call")
        if len(self._open) >= MAX_DEPTH:
            raise self._endless(call, f"a proof is more than {MAX_DEPTH:,} calls deep")
        self._open.add(key)
        weights: Counter[tuple[tuple[Term, ...], tuple[Use, ...]]] = Counter()
        for clause, entry, unknown in self._clauses.candidates(call, goal):
            values: Values = [None] * len(clause.variables)
            given = zip(clause.head, goal, entry, strict=True)
            if not all(match(p, t, values) for p, t, now in given if now and t is not None):
                continue
            proofs = yield from self._prove(clause, Match(values, 1, uses))
            self._work += 1 + len(proofs)
            if self._work > MAX_WORK:
                raise self._endless(call, f"it has taken more than {MAX_WORK:,} inferences")
            if proofs and unknown:
                details = {"clause": clause, "slot": min(unknown), "first": self._first_call}
                raise clause.place.fault("output not found", call=call, **details)
            for proof in proofs:
                head = patterns.build_all(clause.head, proof.values)
                if all(wanted is None or wanted == t for wanted, t in zip(goal, head, strict=True)):
                    weights[head, proof.uses] += proof.weight
        self._open.remove(key)
        return [(head, weight, used) for (head, used), weight in weights.items()]

    def _prove(self, clause: Clause, start: Match) -> Deep[list[Match]]:
        return self.conjunction(clause.body, start)

    def _endless(self, call: Call, reason: str) -> InputError:
        details = {"clauses": self._clauses.program.clauses, "first": self._first_call}
        return call.place.fault("endless search", call=call, reason=reason, **details)


def _compare(test: Test, partial: Match) -> Iterable[Match]:
    left, right = test.arguments
    values, known = partial.values.copy(), build(right, partial.values)
    if test.operator == "==":
        holds = match(left, known, values)
    elif test.operator == "<>":
        holds = build(left, values) != known
    else:
        first, second = (patterns.number(term, test.place) for term in (build(left, values), known))
        holds = ORDERINGS[test.operator](first, second)
    return [partial._replace(values=values)] if holds else []


def _numbers(interval: Interval, partial: Match) -> range:
    """The numbers to try. Where the variable is known already, only its own can fit."""
    variable, *bounds = interval.arguments
    low, high = (patterns.number(build(b, partial.values), interval.place) for b in bounds)
    if all(partial.values[slot] is not None for slot in patterns.variables((variable,))):
        known = patterns.number(build(variable, partial.values), interval.place)
        low, high = max(low, known), min(high, known)
    if high - low >= MAX_RANGE:
        raise interval.place.fault("long interval", limit=MAX_RANGE)
    return range(low, high + 1)


def _each(pattern: Pattern, terms: Iterable[Term], partial: Match) -> Iterable[Match]:
    for term in terms:
        values = partial.values.copy()
        if match(pattern, term, values):
            yield partial._replace(values=values)
