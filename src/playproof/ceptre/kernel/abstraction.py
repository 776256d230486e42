"""A program as a vector addition system that allows at least all of its plays.

Arguments of finite types are ground, and all others are forgotten, so a place such as
`attack ash _` counts the facts that it stands for. A premise that cannot be judged without a
forgotten value is dropped, and so are priorities and the wait for quiescence. A comprehension, and
a clause that consumes facts, may fire any number of times at any moment. The only negation kept is
that of one fact, which is a test for zero.

A finer net also keeps some numbers. Where such a number is made by taking away a forgotten one, as
in `H - A`, it may be anything up to `H`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import compress
from typing import NamedTuple

from playproof.base.errors import InputError, LimitReached
from playproof.ceptre.kernel.grounding import (
    Grounding,
    Schematic,
    needs,
    stage_atom,
    stage_change,
    stage_fact,
)
from playproof.ceptre.kernel.modes import binds
from playproof.ceptre.kernel.patterns import (
    Arithmetic,
    Pattern,
    Values,
    Var,
    match_all,
    needed,
    variables,
)
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import (
    Absent,
    Atom,
    AtStage,
    Call,
    Every,
    Premise,
    Query,
    Range,
    Rule,
    Test,
    Variable,
    all_premises,
    within,
)
from playproof.ceptre.kernel.syntax import Place
from playproof.ceptre.kernel.terms import Fact, Term

MAX_VALUES = 5000  # of a type that is ground
MAX_PLACES = 20_000
_MAX_WORK = 1_500_000
_MAX_WORK_WITH_NUMBERS = 300_000  # less, as several such nets may be tried
_FORGOTTEN = "_"


class Box(NamedTuple):
    """The states with at least and at most so many facts in some places."""

    least: Mapping[Fact, int]
    most: Mapping[Fact, int]


class Transition(NamedTuple):
    rule: Rule
    guard: Box
    change: Mapping[Fact, int]


#: A predicate, and the place of one of its arguments, from 0.
Argument = tuple[str, int]


class Numbers(NamedTuple):
    """The arguments that a net keeps although they are numbers. None may exceed `largest`."""

    arguments: frozenset[Argument] = frozenset()
    largest: int = 0


class Unbounded(LimitReached):
    """A number cannot be kept: it grows too large, or depends on what was forgotten."""

    def __init__(self, argument: Argument) -> None:
        super().__init__(f"argument {argument[1] + 1} of `{argument[0]}` has no known bound")
        self.argument = argument


class _Relaxed(NamedTuple):
    premises: tuple[Premise, ...]
    absent: tuple[Atom, ...]
    made: tuple[Atom, ...]
    slots: int


class Net:
    """`anywhere` makes it hold every instance that fits its types, reachable or not."""

    def __init__(
        self, setting: Setting, anywhere: Sequence[Fact] = (), numbers: Numbers | None = None
    ) -> None:
        self._setting = setting
        self.numbers = numbers or Numbers()
        self._signature = setting.program.signature
        self._with_calls = True
        self.start = Counter(map(self.place, setting.trace.facts))
        self.start[stage_fact(setting.trace.stage)] = 1
        for place in self.start:
            self._admit(place)
        with suppress(InputError):
            self._ground(anywhere)
            return
        # A call went wrong on arguments that no real play need give it.
        self._with_calls = False
        self._ground(anywhere)

    def _ground(self, anywhere: Sequence[Fact]) -> None:
        parts = [part for rule in self._setting.program.rules for part in self._split(rule)]
        self._grounding = Grounding(
            self._setting.clauses,
            [schematic for schematic, _ in parts],
            (*self.start, *anywhere),
            most_facts=MAX_PLACES,
            most_work=_MAX_WORK_WITH_NUMBERS if self.numbers.arguments else _MAX_WORK,
            admit=self._admit,
        )
        self.places = list(self._grounding.facts)
        self._by_predicate: dict[str, list[Fact]] = {}
        for place in self.places:
            self._by_predicate.setdefault(place.predicate, []).append(place)
        self.transitions = [
            Transition(schematic.rule, self._box(each.need, absent, each.values), each.change)
            for each in self._grounding.instances
            for schematic, absent in [parts[each.schematic]]
        ]

    def _admit(self, place: Fact) -> None:
        for index, value in enumerate(place.arguments):
            if isinstance(value, int) and value > self.numbers.largest:
                raise Unbounded((place.predicate, index))

    def boxes(self, pattern: Query) -> list[Box]:
        """They hold every reachable state that matches the pattern, and perhaps others."""
        relaxed = self._relax(pattern.premises, pattern.variables, ())
        stages = [p for p in pattern.premises if isinstance(p, AtStage) and p.name][:1]
        slots = len(pattern.variables)
        control = [stage_atom(p.name or "", Var(slots), p.place) for p in stages]
        matches = self._grounding.matches((*control, *relaxed.premises), slots + 1)
        return [self._box(needs(match), relaxed.absent, match.values) for match in matches]

    def _box(self, least: Mapping[Fact, int], absent: Sequence[Atom], values: Values) -> Box:
        empty = (
            place
            for atom in absent
            for place in self._by_predicate.get(atom.predicate, ())
            if place.persistent or atom.mark != "!"
            if match_all(atom.arguments, place.arguments, values.copy())
        )
        return Box(least, dict.fromkeys(empty, 0))

    def domain(self, kind: str) -> tuple[Term, ...] | None:
        """The values of a type that is ground, or None for one that is forgotten."""
        signature = self._signature
        nested = any(member.arguments for member in signature.members(kind))
        if (
            kind not in signature.types
            or kind in signature.open_types
            or (nested and signature.open_types)
        ):
            return None
        values = signature.values(kind)
        return values if values is not None and len(values) <= MAX_VALUES else None

    def kept(self, predicate: str, arity: int) -> list[bool]:
        kinds = self._signature.argument_types(predicate, arity, predicate=True)
        return [
            self.domain(kind) is not None or (predicate, index) in self.numbers.arguments
            for index, kind in enumerate(kinds)
        ]

    def place(self, fact: Fact) -> Fact:
        pairs = zip(fact.arguments, self.kept(fact.predicate, len(fact.arguments)), strict=True)
        return fact._replace(arguments=tuple(a if keep else _FORGOTTEN for a, keep in pairs))

    def _project(self, atom: Atom) -> Atom:
        pairs = zip(atom.arguments, self.kept(atom.predicate, len(atom.arguments)), strict=True)
        return atom._replace(arguments=tuple(a if keep else _FORGOTTEN for a, keep in pairs))

    def _split(self, rule: Rule) -> Iterator[tuple[Schematic, tuple[Atom, ...]]]:
        names, (before, after) = rule.query.variables, stage_change(rule)
        bodies = [(rule.query.premises, rule.conclusions)]
        bodies += ((e.premises, e.conclusions) for e in rule.conclusions if isinstance(e, Every))
        for index, (premises, conclusions) in enumerate(bodies):
            atoms = [atom for atom in conclusions if isinstance(atom, Atom)]
            kept, absent, made, slots = self._relax(premises, names, atoms)
            if index == 0:
                yield Schematic(rule, (before, *kept), (after, *made), slots), absent
            else:
                # The step's own products are not there yet, so its negations cannot be trusted.
                yield Schematic(rule, kept, made, slots), ()
        for predicate, arity in self._consumed_by_calls(rule):
            atom = Atom(predicate, tuple(map(Var, range(arity))), "", rule.place)
            yield Schematic(rule, (atom,), (), arity), ()

    def _consumed_by_calls(self, rule: Rule) -> Iterator[tuple[str, int]]:
        waiting: list[Premise] = [p for p in all_premises(rule) if isinstance(p, Call)]
        seen = set()
        for goal in waiting:
            if isinstance(goal, Atom | Call) and goal.predicate not in seen:
                if isinstance(goal, Call):
                    seen.add(goal.predicate)
                    clauses = self._setting.program.clauses.get(goal.predicate, ())
                    waiting += (premise for clause in clauses for premise in within(clause.body))
                if not goal.mark and self._signature.predicates[goal.predicate].kind == "pred":
                    yield goal.predicate, len(goal.arguments)

    def _relax(
        self, premises: Sequence[Premise], names: Sequence[Variable], conclusions: Sequence[Atom]
    ) -> _Relaxed:
        """The facts come first. Then each other premise that can be judged has its inputs."""
        kept: list[Premise] = []
        known: set[int] = set()
        for atom in (self._project(p) for p in premises if isinstance(p, Atom)):
            for index, argument in enumerate(atom.arguments):
                if not needed((argument,)) <= known:
                    raise Unbounded((atom.predicate, index))
            kept.append(atom)
            known |= binds(atom)
        finite = {slot for slot, name in enumerate(names) if self.domain(name.type) is not None}
        absent, slots = [], len(names)

        def give_values(wanted: Set[int], place: Place) -> None:
            for slot in sorted(wanted - known):
                kept.append(Range((Var(slot),), self.domain(names[slot].type) or (), place))
                known.add(slot)

        def estimate(atom: Atom, index: int) -> Pattern:
            nonlocal slots
            argument = atom.arguments[index]
            if (wanted := variables((argument,))) <= known | finite:
                give_values(wanted, atom.place)
                return argument
            if (ceiling := _ceiling(argument, known)) is None:
                raise Unbounded((atom.predicate, index))
            # The range goes one too far, so that a ceiling beyond it is refused and not cut off.
            value, slots = Var(slots), slots + 1
            kept.append(Range((value,), tuple(range(self.numbers.largest + 2)), atom.place))
            kept.append(Test("<=", (value, ceiling), atom.place))
            return value

        for premise in premises:
            if isinstance(premise, Atom | AtStage):
                continue
            # A call may give numbers only to a net that keeps some.
            wanted = _inputs(premise) | (set() if self.numbers.arguments else binds(premise))
            if not wanted <= known | finite:
                continue
            if self._ignores_state(premise):
                give_values(_inputs(premise), premise.place)
                kept.append(premise)
                known |= binds(premise)
            elif isinstance(premise, Absent) and (empty := self._zero_test(premise)):
                give_values(premise.shared, premise.place)
                absent.append(empty)
        made = [
            atom._replace(arguments=tuple(estimate(atom, i) for i in range(len(atom.arguments))))
            for atom in map(self._project, conclusions)
        ]
        return _Relaxed(tuple(kept), tuple(absent), tuple(made), slots)

    def _ignores_state(self, premise: Premise) -> bool:
        for part in within((premise,)):
            if isinstance(part, Atom | AtStage):
                return False
            if isinstance(part, Call) and (
                not self._with_calls or part.predicate in self._setting.clauses.stateful
            ):
                return False
        return True

    def _zero_test(self, negation: Absent) -> Atom | None:
        """The fact under a negation, if every value will do in each forgotten argument."""
        atom = negation.premises[0] if len(negation.premises) == 1 else None
        if not isinstance(atom, Atom):
            return None
        pairs = zip(atom.arguments, self.kept(atom.predicate, len(atom.arguments)), strict=True)
        forgotten: list[Pattern] = [argument for argument, keep in pairs if not keep]
        free = {a.slot for a in forgotten if isinstance(a, Var)} - negation.shared
        return self._project(atom) if len(free) == len(forgotten) else None


def _inputs(premise: Absent | Call | Test | Range) -> Set[int]:
    if isinstance(premise, Absent):
        return premise.shared
    if isinstance(premise, Range):
        return set()
    given = premise.inputs if isinstance(premise, Call) else (premise.operator != "==", True)
    return variables(compress(premise.arguments, given)) | needed(premise.arguments)


def _ceiling(number: Pattern, known: set[int]) -> Pattern | None:
    """A calculation from known values that is never below this one."""
    if variables((number,)) <= known:
        return number
    if not isinstance(number, Arithmetic) or number.operator not in ("-", "/", "mod"):
        return None
    if number.operator == "mod" and isinstance(number.right, int) and number.right:
        return number.right - 1
    return _ceiling(number.left, known)
