"""A program as a Petri net that allows every real play, and perhaps others.

This is the only translation from rules to transitions, and a proof by counts trusts two things:

1. A real step changes the marking as some transitions of its rule do, one after another, each from
   a marking in its guard. `steps.pieces` says how the step comes apart.
2. The marking of a reachable state that matches a pattern lies in one of the pattern's boxes.

Both hold because matching here follows the real matching while knowing less. A variable has either
its real value or none, and its span holds the real value. A premise that cannot be judged from so
little is taken to hold. Each method says why it loses no real match.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import compress, product
from math import prod
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import InputError, LimitReached
from playproof.ceptre.kernel import program
from playproof.ceptre.kernel.boxes import Box, Transition, Transitions, is_empty
from playproof.ceptre.kernel.patterns import Values, Var, build, match, needed, parts, variables
from playproof.ceptre.kernel.places import FORGOTTEN, STAGE, Abstraction, Places, stage_fact
from playproof.ceptre.kernel.problem import Problem
from playproof.ceptre.kernel.program import Absent, Atom, AtStage, Call, Premise, Test, within
from playproof.ceptre.kernel.search import ORDERINGS, Search
from playproof.ceptre.kernel.spans import Span, span_of
from playproof.ceptre.kernel.steps import Piece, is_pure, pieces
from playproof.ceptre.kernel.terms import Fact, Facts, Term

MAX_PLACES = 20_000
MAX_WORK = 3_000_000  # partial matches


class _Match(NamedTuple):
    values: Values
    spans: dict[int, Span]
    #: The place of each fact matched, with its premise's mark.
    taken: tuple[tuple[Fact, str], ...] = ()

    def copy(self) -> "_Match":
        return _Match(self.values.copy(), self.spans.copy(), self.taken)

    def knows(self, slots: Iterable[int]) -> bool:
        return all(self.values[slot] is not None for slot in slots)


class _Body(NamedTuple):
    """What the net keeps of a piece of a rule, or of a pattern."""

    premises: list[Premise]
    negations: list[Absent]
    made: list[Atom]
    #: The variables that are given each of their values in turn when one is needed.
    domains: dict[int, tuple[Term, ...]]
    start: _Match


class Net:
    """The net of a program under an abstraction. Raises LimitReached if it is too large.

    Its places are those that rules can make from the start's and the `extra` ones, if nothing is
    ever consumed. So they include those of every reachable state.
    """

    def __init__(
        self, problem: Problem, abstraction: Abstraction, extra: Iterable[Fact] = ()
    ) -> None:
        self._whole = abstraction.predicates is None
        self._problem = problem
        self._of = Places(problem.program.signature, abstraction)
        self._pure = Search(problem.clauses, Facts())
        self._failed: set[object] = set()
        self._work = 0
        self._index: dict[tuple[object, ...], list[Fact]] = {}
        self._empties: dict[tuple[object, ...], list[Fact]] = {}
        self.start = self._of.marking([*problem.trace.facts, stage_fact(problem.trace.stage)])
        self.places = dict.fromkeys((*self.start, *extra))
        rules, bodies = [], []
        for rule in problem.program.rules:
            for piece in pieces(problem, rule):
                # Slicing: what neither makes nor consumes a kept fact leaves the marking as it is.
                taken = [p for p in piece.premises if isinstance(p, Atom) and not p.mark]
                if self._whole or self._kept([*taken, *piece.made]):
                    rules.append(rule)
                    bodies.append(self._relax(piece))
        transitions = [
            Transition(rules[number], self._guard(bodies[number], found), _change(found, made))
            for number, found, made in self._ground(bodies)
        ]
        self.transitions = Transitions(t for t in transitions if not is_empty(t.guard))

    def boxes(self, pattern: program.Query) -> list[Box]:
        """Boxes that hold the marking of every reachable state that matches the pattern."""
        # A state is in one stage, so one `stage S` is kept, in any phase. `qui` is taken to hold.
        names = (*pattern.variables, program.Variable("phase", ""))
        tests = [p for p in pattern.premises if isinstance(p, AtStage) and p.name][:1]
        stage = [Atom(STAGE, (str(p.name), Var(len(names) - 1)), "$", p.place) for p in tests]
        body = self._relax(Piece([*stage, *pattern.premises], [], names))
        return [self._guard(body, found) for found in self._matches(body, body.start)]

    def _relax(self, piece: Piece) -> _Body:
        """Keep the kept facts, the pure premises and the negations of one fact. To drop all else
        (forgotten facts, sensors, clauses over facts, other negations) only allows more."""
        facts, made = self._kept(piece.premises), self._kept(piece.made)
        pure = [p for p in piece.premises if is_pure(self._problem, p)]
        negations = [p for p in piece.premises if isinstance(p, Absent) and self._denied(p)]
        # The rest only affects the cost. A slice tries values only for the variables that it sees.
        denied = [atom for negation in negations for atom in self._denied(negation)]
        seen = variables(a for atom in (*facts, *made, *denied) for a in atom.arguments)
        domains, spans = {}, {}
        for slot, name in enumerate(piece.variables):
            values = self._of.domain(name.type)
            if values is not None and (slot in seen or self._whole):
                domains[slot] = values
            if span := self._of.span(name.type):
                spans[slot] = span
        start = _Match([None] * len(piece.variables), spans)
        return _Body([*facts, *pure], negations, made, domains, start)

    def _kept(self, premises: Iterable[Premise]) -> list[Atom]:
        """The facts of kept predicates, with `_` for each forgotten argument."""
        atoms = [p for p in premises if isinstance(p, Atom) and self._of.keeps(p.predicate)]
        return [a._replace(arguments=self._of.forget(a.predicate, a.arguments)) for a in atoms]

    def _ground(self, bodies: list[_Body]) -> Iterable[tuple[int, _Match, tuple[Fact, ...]]]:
        """Every instance of the bodies. Each is found when the last of its places is filed."""
        instances, new = {}, deque[Fact]()
        for place in self.places:
            self._file(place)
        starts = [(number, body.start) for number, body in enumerate(bodies)]
        while True:
            for number, start in starts:
                body = bodies[number]
                for found in self._matches(body, start):
                    shared = tuple(found.values[s] for n in body.negations for s in n.shared)
                    for made in product(*(self._made(atom, found) for atom in body.made)):
                        self._spend(1)
                        instances[number, found.taken, shared, made] = number, found, made
                        new += [place for place in dict.fromkeys(made) if place not in self.places]
                        self.places.update(dict.fromkeys(made))
            if not new:
                return instances.values()
            self._file(place := new.popleft())
            starts = [
                (number, start)
                for number, body in enumerate(bodies)
                for atom in body.premises
                if isinstance(atom, Atom) and atom.predicate == place.predicate
                for start in self._fit(atom, place, body.start)
            ]

    def _file(self, place: Fact) -> None:
        for key in ((), *enumerate(place.arguments)):
            self._index.setdefault((place.predicate, *key), []).append(place)

    def _candidates(self, atom: Atom, values: Values) -> list[Fact]:
        """The places of the predicate, or fewer if the value of an argument is plainly known."""
        lists = [self._index.get((atom.predicate,), [])]
        for index, pattern in enumerate(atom.arguments):
            value = values[pattern.slot] if isinstance(pattern, Var) else pattern
            if isinstance(value, Term):
                lists.append(self._index.get((atom.predicate, index, self._of.rounded(value)), []))
        self._spend(min(map(len, lists)))
        return min(lists, key=len)

    def _spend(self, work: int) -> None:
        check_time()
        self._work += work
        if self._work > MAX_WORK or len(self.places) > MAX_PLACES:
            raise LimitReached(f"the net needs over {MAX_PLACES:,} places or {MAX_WORK:,} matches")

    def _matches(self, body: _Body, start: _Match) -> list[_Match]:
        found = [start]
        for premise in body.premises:
            found = [more for each in found for more in self._extend(body, premise, each)]
        wanted = variables(a for atom in body.made for a in atom.arguments)
        wanted.update(*(negation.shared for negation in body.negations))
        return [more for each in found for more in self._choose(body, wanted, each)]

    def _choose(self, body: _Body, slots: set[int], found: _Match) -> Iterator[_Match]:
        """Try every value for the unknown variables of finite types. One is the real value."""
        unknown = [slot for slot in slots if found.values[slot] is None and slot in body.domains]
        for row in product(*(body.domains[slot] for slot in unknown)):
            self._spend(1)
            chosen = found.copy()
            for slot, value in zip(unknown, row, strict=True):
                chosen.values[slot] = value
            yield chosen

    def _extend(self, body: _Body, premise: Premise, found: _Match) -> Iterator[_Match]:
        if isinstance(premise, Atom):
            for place in self._candidates(premise, found.values):
                for more in self._fit(premise, place, found):
                    yield more._replace(taken=(*found.taken, (place, premise.mark)))
            return
        inputs = _inputs(premise)
        for chosen in self._choose(body, inputs, found):
            if chosen.knows(inputs) and premise.place not in self._failed:
                # With its real inputs, a pure premise gives its real answers.
                try:
                    answers = self._pure.matches([premise], chosen.values)
                except InputError:  # no real play need try these values, so give up judging it
                    self._failed.add(premise.place)
                    yield chosen
                else:
                    self._spend(len(answers))
                    yield from (chosen._replace(values=answer.values) for answer in answers)
            elif _may_hold(premise, chosen):
                yield chosen

    def _fit(self, atom: Atom, place: Fact, found: _Match) -> list[_Match]:
        """The match, extended, unless no fact that the place stands for can match the atom."""
        wrong_mark = atom.mark == "!" and not place.persistent
        if wrong_mark or len(atom.arguments) != len(place.arguments):
            return []
        values, spans, _ = more = found.copy()
        for pattern, argument in zip(atom.arguments, place.arguments, strict=True):
            if span := self._of.ranges.get(argument):
                low, high = span_of(pattern, values, spans)
                if high < span[0] or low > span[1]:
                    return []
                if isinstance(pattern, Var):
                    spans[pattern.slot] = span
            # A calculation with an unknown is taken to fit. `_` meets `_`, and binds nothing.
            elif more.knows(needed((pattern,))) and not match(pattern, argument, values):
                return []
        return [more]

    def _made(self, atom: Atom, found: _Match) -> list[Fact]:
        """Every place that a conclusion's fact may have."""
        options = []
        for index, pattern in enumerate(atom.arguments):
            if found.knows(variables((pattern,))):
                options.append([self._of.rounded(build(pattern, found.values))])
            else:
                span = span_of(pattern, found.values, found.spans)
                options.append(self._of.within((atom.predicate, index), span))
        self._spend(prod(map(len, options)))
        return [Fact(atom.predicate, row, atom.mark == "!") for row in product(*options)]

    def _guard(self, body: _Body, found: _Match) -> Box:
        """Each premise takes a copy of its own, except that `!` premises may share one."""
        self._spend(1)
        least = Counter(place for place, mark in found.taken if mark != "!")
        least |= Counter({place for place, _ in found.taken})
        empty = [place for n in body.negations for place in self._empty(n, found.values)]
        return Box(least, dict.fromkeys(empty, 0))

    def _denied(self, negation: Absent) -> list[Atom]:
        """The one fact under a negation, if it is kept and all else there is pure."""
        looking = [p for p in negation.premises if not is_pure(self._problem, p)]
        return self._kept(looking) if len(looking) == 1 else []

    def _empty(self, negation: Absent, values: Values) -> list[Fact]:
        """The places that must be empty for a negation to hold.

        Here knowing less must give fewer matches, and not more: a place counts only if *every* fact
        that it stands for is a match. So where its argument is not exact, the atom must have a
        variable that occurs nowhere else. `~score X X` says nothing about `score 0 _`.
        """
        shared = [values[slot] for slot in negation.shared]
        if None not in shared and (key := (negation, *shared)) not in self._empties:
            inner = [p for p in within(negation.premises) if not isinstance(p, Absent | AtStage)]
            mentions = [v for p in inner for v in parts(p.arguments) if isinstance(v, Var)]
            lone = {v for v in mentions if mentions.count(v) == 1 and v.slot not in negation.shared}
            [atom], empty = [p for p in inner if isinstance(p, Atom)], []
            for place in self._candidates(self._denied(negation)[0], values):
                pairs = zip(atom.arguments, place.arguments, strict=False)
                vague = {a for a, kept in pairs if kept == FORGOTTEN or kept in self._of.ranges}
                search = Search(self._problem.clauses, Facts([place]))
                with suppress(InputError):
                    if vague <= lone and search.matches(negation.premises, values):
                        empty.append(place)
            self._empties[key] = empty
        return self._empties.get((negation, *shared), [])


def _inputs(premise: Premise) -> set[int]:
    """The variables that must be known before the real search can judge a pure premise."""
    if isinstance(premise, Absent):
        return set(premise.shared)
    assert not isinstance(premise, AtStage)
    if isinstance(premise, Call):
        given = premise.inputs
    elif isinstance(premise, Test):
        given = (premise.operator != "==", True)
    else:
        given = (False, True, True)  # a range gives its first argument
    return variables(compress(premise.arguments, given)) | needed(premise.arguments)


def _may_hold(premise: Premise, found: _Match) -> bool:
    """Without its inputs a premise is taken to hold, unless the spans of numbers forbid it."""
    if not isinstance(premise, Test) or premise.operator not in ORDERINGS:
        return True
    left, right = (span_of(side, found.values, found.spans) for side in premise.arguments)
    return any(ORDERINGS[premise.operator](*ends) for ends in product(left, right))


def _change(found: _Match, made: Iterable[Fact]) -> dict[Fact, int]:
    """A plain premise consumes its fact, unless the fact is persistent."""
    change = Counter(made)
    change.subtract(place for place, mark in found.taken if not mark and not place.persistent)
    return {place: count for place, count in change.items() if count}
