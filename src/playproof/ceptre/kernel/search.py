"""Matching premises against a state, and backward chaining. This is the specification.

A match picks particular copies of facts and a particular proof of each call. Matches that differ
only in those choices are counted, not listed: the count is the weight.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from playproof.base.errors import InputError
from playproof.ceptre.kernel.modes import IllModed, schedule_clause, show_mode
from playproof.ceptre.kernel.patterns import (
    Pattern,
    Struct,
    Values,
    Var,
    build,
    build_all,
    match,
    match_all,
    number,
)
from playproof.ceptre.kernel.program import (
    Absent,
    Atom,
    Call,
    Clause,
    Premise,
    Program,
    Range,
    Test,
    within,
)
from playproof.ceptre.kernel.sensing import NeedsReading, Readings, is_sensor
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
#: A clause's place among its predicate's, and then what `schedule_clause` gives.
Moded = tuple[int, Clause, tuple[bool, ...], set[int]]


class Use(NamedTuple):
    """A fact that a match rests on. No other premise may take a copy that is claimed."""

    fact: Fact
    consumed: bool
    claimed: bool


class Derivation(NamedTuple):
    """How a call was proved. A part is a derivation, or the place of a fact among the uses."""

    predicate: str
    clause: int  # -1 for a sensor's reading
    parts: "tuple[Derivation | int, ...]"


class Match(NamedTuple):
    values: Values
    weight: int = 1
    uses: tuple[Use, ...] = ()
    proof: tuple[Derivation | int, ...] = ()


class Answer(NamedTuple):
    arguments: tuple[Term, ...]
    weight: int
    uses: tuple[Use, ...]
    derivation: Derivation | None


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
            for rank, clause in enumerate(self.program.clauses.get(call.predicate, ())):
                moded = (rank, *_in_mode(clause, call.inputs))
                key = None if column is None else _outermost(clause.head[column])
                if key not in index:
                    index[key] = index[None].copy()
                for group in index.values() if key is None else (index[key],):
                    group.append(moded)
            self._indexes[call.predicate, call.inputs] = index
        return index.get(None if column is None else _outermost(goal[column]), index[None])


def _in_mode(clause: Clause, inputs: tuple[bool, ...]) -> tuple[Clause, tuple[bool, ...], set[int]]:
    try:
        return schedule_clause(clause, inputs)
    except IllModed as fault:
        message = f"{show_mode(clause.predicate, inputs)}, so {fault.message}"
        raise fault.place.error(message, fault.hint) from None


def _outermost(pattern: Pattern | None) -> object:
    if isinstance(pattern, Struct | Compound):
        return pattern.functor
    return pattern if isinstance(pattern, str | int) else None


class Search:
    """Queries about one state, which must not change meanwhile.

    `at_stage` answers `stage S` and `qui` in patterns. With `proofs`, answers keep their
    derivations and so are not merged.
    """

    def __init__(
        self,
        clauses: Clauses,
        facts: Facts,
        readings: Readings = None,
        at_stage: Callable[[str | None], bool] = lambda _: False,
        *,
        proofs: bool = False,
    ) -> None:
        self._clauses = clauses
        self._facts = facts
        self._readings = readings
        self._at_stage = at_stage
        self._proofs = proofs
        self._indexes: dict[tuple[str, tuple[int, ...]], dict[Goal, list[tuple[Fact, int]]]] = {}
        self._open: set[tuple[str, Goal, int]] = set()
        self._outermost: Call | None = None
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
                    found += _range(premise, partial)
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
                proof = (*partial.proof, len(partial.uses)) if self._proofs else ()
                yield Match(values, partial.weight * copies, (*partial.uses, use), proof)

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
            self._outermost, self._work = call, 0
            if len(self._clauses.memo) > _MEMO_SIZE:
                self._clauses.memo.clear()
        pairs = zip(call.arguments, call.inputs, strict=True)
        goal = tuple(
            [build(pattern, partial.values) if given else None for pattern, given in pairs]
        )
        if call.predicate in self._clauses.stateful or self._proofs:
            answers = yield self._solve(call, goal, partial.uses)
        else:
            answers = self._clauses.memo.get((call.predicate, goal))
            if answers is None:
                answers = self._clauses.memo[call.predicate, goal] = yield self._solve(
                    call, goal, ()
                )
        found = []
        for answer in answers:
            values = partial.values.copy()
            if match_all(call.arguments, answer.arguments, values):
                proof = (*partial.proof, answer.derivation) if self._proofs else ()
                uses = answer.uses or partial.uses
                found.append(Match(values, partial.weight * answer.weight, uses, proof))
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
        proof = (*partial.proof, Derivation(call.predicate, -1, ())) if self._proofs else ()
        for row in self._readings[call.predicate]:
            values = partial.values.copy()
            if match_all(call.arguments, row, values):
                yield Match(values, partial.weight, partial.uses, proof)

    def _solve(self, call: Call, goal: Goal, uses: tuple[Use, ...]) -> Deep[list[Answer]]:
        key = (call.predicate, goal, sum([use.claimed for use in uses]))
        if key in self._open:
            raise self._endless(call, "it leads back to the same call")
        if len(self._open) >= MAX_DEPTH:
            raise self._endless(call, f"a proof is more than {MAX_DEPTH:,} calls deep")
        self._open.add(key)
        answers: dict[object, Answer] = {}
        for index, clause, entry, unknown in self._clauses.candidates(call, goal):
            values: Values = [None] * len(clause.variables)
            given = zip(clause.head, goal, entry, strict=True)
            if not all(match(p, t, values) for p, t, now in given if now and t is not None):
                continue
            proofs = yield from self.conjunction(clause.body, Match(values, 1, uses))
            self._work += 1 + len(proofs)
            if self._work > MAX_WORK:
                raise self._endless(call, f"it has taken more than {MAX_WORK:,} inferences")
            if proofs and unknown:
                raise self._not_ground(clause, call, min(unknown))
            for proof in proofs:
                head = build_all(clause.head, proof.values)
                if all(wanted is None or wanted == t for wanted, t in zip(goal, head, strict=True)):
                    derivation = Derivation(call.predicate, index, proof.proof)
                    same = len(answers) if self._proofs else (head, proof.uses)
                    weight = proof.weight + (answers[same].weight if same in answers else 0)
                    answers[same] = Answer(
                        head, weight, proof.uses, derivation if self._proofs else None
                    )
        self._open.remove(key)
        return list(answers.values())

    def _caller(self) -> str:
        assert self._outermost is not None
        place = self._outermost.place
        return f"the search began with `{place.text}` at line {place.line}"

    def _endless(self, call: Call, reason: str) -> InputError:
        clauses = (c for group in self._clauses.program.clauses.values() for c in group)
        inside = next((c for c in clauses for g in within(c.body) if g.place == call.place), None)
        where = f"in {_describe(inside)}" if inside else f"on `{call.predicate}`"
        message = f"backward chaining does not end {where}: {reason}"
        return call.place.error(
            message, f"{show_mode(call.predicate, call.inputs)}; {self._caller()}"
        )

    def _not_ground(self, clause: Clause, call: Call, slot: int) -> InputError:
        message = f"{_describe(clause)} cannot find `{clause.variables[slot].name}`"
        mode = f"{show_mode(call.predicate, call.inputs)} at line {call.place.line}"
        return clause.place.error(f"{message}, as {mode}", self._caller())


def _describe(clause: Clause) -> str:
    name = clause.place.text if clause.name.startswith("`") else clause.name
    return f"the clause `{name}`"


def _compare(test: Test, partial: Match) -> Iterable[Match]:
    left, right = test.arguments
    values, known = partial.values.copy(), build(right, partial.values)
    if test.operator == "==":
        holds = match(left, known, values)
    elif test.operator == "<>":
        holds = build(left, values) != known
    else:
        holds = ORDERINGS[test.operator](
            number(build(left, values), test.place), number(known, test.place)
        )
    return [partial._replace(values=values)] if holds else []


def _range(premise: Range, partial: Match) -> Iterable[Match]:
    for term in premise.values:
        values = partial.values.copy()
        if match(premise.arguments[0], term, values):
            yield partial._replace(values=values)
