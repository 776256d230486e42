"""Breadth-first search for any program. One machine is moved from state to state, and lists moves.

A state is the bytes of its sorted pairs of a fact's number and its count. Facts that never change
are left out. The stage and its phase count as one more fact.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain
from math import inf
from typing import Any, NamedTuple, cast

from playproof.base.budget import OutOfTime
from playproof.base.clock import check_time
from playproof.ceptre.engine.graph import CHANCE, NO_RULE, OUT_OF_TIME, Limits, StateGraph, Survey
from playproof.ceptre.engine.interface import Task
from playproof.ceptre.engine.python.engine import PythonEngine
from playproof.ceptre.engine.turns import allowed_effects, is_allowed
from playproof.ceptre.kernel import players
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import Phase, Position, Setting
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.kernel.terms import Fact, Facts
from playproof.play.chance import Chance

MAX_BYTES = 2 << 30  # of stored states and edges
_STATE_BYTES, _EDGE_BYTES = 140, 24  # beside the facts
_MAX_CHANGES = 200_000  # matches whose effect is remembered
_SAMPLES = 60
_LARGE = 4000  # bytes of a state
_AFTERWARDS = 100_000  # states, at most, unless the survey asks for them all
_ALL_ALLOW = 255

_Change = tuple[tuple[int, int], ...]


class _Exit(NamedTuple):
    change: _Change
    owner: int
    move: Firing | None  # None for `(quiesce)`


def _control(stage: str, phase: Phase) -> Fact:
    return Fact("stage", (stage, phase))


class Explorer:
    """One search."""

    def __init__(self, setting: Setting, survey: Survey, limits: Limits) -> None:
        self._setting, self._survey, self._limits = setting, survey, limits
        self._missing = set(survey.goals)
        self._found_at: int | None = None
        engine = PythonEngine(Task(setting, patterns=survey.patterns))
        self._schema = schema = engine.compiled.schema
        start = survey.start or setting.start()
        self._machine = engine.machine(Chance(0), engine.prepare(start) if survey.start else None)
        self._facts: list[Fact] = []
        self._numbers: dict[Fact, int] = {}
        self._exits: dict[tuple[int, bool, Any], _Exit] = {}
        self._fixed = {f: n for f, n in start.facts if schema.relation_of(f).fixed is not None}
        self._held = self._counts(start)
        self._order = [_pack(self._held)]
        self._known = {self._order[0]: 0}
        self._stored = 0
        self._graph = StateGraph(survey, self._position, self._number_of)
        self._parents, self._dead_ends = array("I", [0]), array("I")
        self._starts, self._targets = array("I", [0]), array("I")
        self._owners, self._rules, self._allowed = array("i"), array("i"), array("B")
        self._weights: list[int] = []
        self._payoffs: list[tuple[int, ...]] = []

    def run_while_under(self, states: int) -> StateGraph | None:
        """None if the search finds more states than this. `run` can then go on with it."""
        return self._finish() if self._advance(states) else None

    def run(self) -> StateGraph:
        """Search until there is no new state, or a limit is reached."""
        self._advance(inf)
        return self._finish()

    def samples(self) -> list[Position]:
        """Some of the states that have been found."""
        wanted = 1 + _SAMPLES * _LARGE // (_LARGE + len(self._order[0]))
        return [*map(self._position, range(0, len(self._order), 1 + len(self._order) // wanted))]

    def _advance(self, pause: float) -> bool:
        graph, survey, limits = self._graph, self._survey, self._limits
        while graph.expanded < len(self._order):
            if self._found_at is not None:
                limits.goals_found(self._found_at, _AFTERWARDS)
            graph.limit = limits.reached(len(self._order) - graph.quiet)
            if graph.limit or self._must_pause(pause):
                return bool(graph.limit)
            self._visit(_unpack(self._order[graph.expanded]))
            try:
                found = {p for p in range(len(survey.patterns)) if self._machine.holds(p)}
                whole = not found.isdisjoint(survey.ends) or self._expand(graph.expanded, pause)
            except OutOfTime:
                graph.limit, whole = OUT_OF_TIME, False
            if not whole:
                del self._targets[self._starts[-1] :]
                return bool(graph.limit)
            for pattern, matching in enumerate(graph.matches):
                matching.append(pattern in found)
            graph.is_quiet.append(self._machine.phase == "quiet")
            if self._missing and self._missing <= found:
                self._found_at = len(self._order) - graph.quiet
            self._missing -= found
            if survey.edges != "none":
                self._starts.append(len(self._targets))
            graph.expanded += 1
        return True

    def _must_pause(self, pause: float) -> bool:
        """Large states count as several. If the memory is full, that becomes the graph's limit."""
        if self._stored > MAX_BYTES:
            self._graph.limit = f"the states fill more than {MAX_BYTES >> 30} GB"
        return bool(self._graph.limit) or max(len(self._order), self._stored / _LARGE) > pause

    def _finish(self) -> StateGraph:
        graph = self._graph
        graph.count, graph.parents, graph.dead_ends = (
            len(self._order),
            self._parents,
            self._dead_ends,
        )
        graph.starts, graph.targets, graph.weights = (
            self._starts,
            self._targets,
            _fit(self._weights),
        )
        graph.owners, graph.rules, graph.allowed = self._owners, self._rules, self._allowed
        players = range(len(self._machine.payoffs()))
        graph.payoffs = [_fit([row[player] for row in self._payoffs]) for player in players]
        return graph

    def _expand(self, number: int, pause: float) -> bool:
        """False if it had to stop halfway. The states that it found stay."""
        machine = self._machine
        listed = machine.listed()
        exits = [(match[0], self._exit(rule, *match)) for rule, match in listed]
        self._graph.fired.update([rule.id for rule, _ in listed])
        if not listed and machine.phase != "quiet":
            self._dead_ends.append(number)
            self._payoffs.append(machine.payoffs())
        may_quiesce = self._survey.quiesce and machine.stage in self._setting.interactive
        if may_quiesce and listed and not listed[0][0].link:
            exits.append((0, _Exit(self._numbered(self._go(machine.stage, "quiet")), 0, None)))
        for _, way in exits:
            check_time()
            if self._must_pause(pause):
                return False
            after = _pack(_changed(self._held, way.change))
            target = self._known.setdefault(after, len(self._order))
            if target == len(self._order):
                self._order.append(after)
                self._parents.append(number)
                self._graph.quiet += way.move is None
                self._stored += len(after) + _STATE_BYTES
            if self._survey.edges != "none":
                self._targets.append(target)
        if self._survey.edges == "full":
            self._stored += _EDGE_BYTES * len(exits)
            self._describe(exits)
        return True

    def _describe(self, exits: list[tuple[int, _Exit]]) -> None:
        restrictions = self._survey.restrictions if exits else ()
        effects = [allowed_effects(each, self._machine.position()) for each in restrictions]
        for weight, (_, owner, move) in exits:
            self._weights.append(weight)
            self._owners.append(owner)
            self._rules.append(move.rule.id if move else NO_RULE)
            allowed = _ALL_ALLOW
            for bit, restriction in enumerate(restrictions):
                if move and not is_allowed(restriction, effects[bit], move):
                    allowed ^= 1 << bit
            self._allowed.append(allowed)

    def _exit(self, rule: Rule, weight: int, listed: Any) -> _Exit:
        # Without a comprehension, a compiled rule's effect depends on its values alone.
        check_time()
        repeats = self._schema.rules[rule.id] is not None and not rule.comprehensions
        key = (rule.id, self._machine.quiet, listed)
        if repeats and (known := self._exits.get(key)) is not None:
            return known
        move = Firing("", weight, rule, [], self._machine.effect(rule, weight, listed))
        change = list(move.effect.net())
        if link := rule.link:
            change += self._go(link.target or rule.stage, "playing" if link.target else "halted")
        owner = players.owner(self._setting, move)
        way = _Exit(self._numbered(change), CHANCE if owner is None else owner, move)
        if repeats:
            if len(self._exits) == _MAX_CHANGES:
                self._exits.clear()
            self._exits[key] = way
        return way

    def _go(self, stage: str, phase: Phase) -> list[tuple[Fact, int]]:
        now = _control(self._machine.stage, self._machine.phase)
        return [(now, -1), (_control(stage, phase), 1)]

    def _numbered(self, counts: Iterable[tuple[Fact, int]]) -> _Change:
        return tuple([(self._number(fact), copies) for fact, copies in counts])

    def _number(self, fact: Fact) -> int:
        number = self._numbers.setdefault(fact, len(self._facts))
        if number == len(self._facts):
            self._facts.append(fact)
        return number

    def _counts(self, position: Position) -> dict[int, int]:
        changing = [(fact, copies) for fact, copies in position.facts if fact not in self._fixed]
        return dict(self._numbered([*changing, (_control(position.stage, position.phase), 1)]))

    def _number_of(self, position: Position) -> int | None:
        return self._known.get(_pack(self._counts(position)))

    def _position(self, number: int) -> Position:
        counts = {self._facts[fact]: n for fact, n in _unpack(self._order[number]).items()}
        control = next(fact for fact in counts if fact.predicate == "stage")
        del counts[control]
        stage, phase = control.arguments
        facts = Facts.counted((*counts.items(), *self._fixed.items()))
        return Position(self._setting, facts, str(stage), cast(Phase, phase))

    def _visit(self, counts: dict[int, int]) -> None:
        """Neighbours in the queue differ little, so the machine is changed and not rebuilt."""
        held = self._held
        removed: list[Fact] = []
        added: list[Fact] = []
        for number in sorted({number for number, _ in held.items() ^ counts.items()}):
            fact, difference = self._facts[number], counts.get(number, 0) - held.get(number, 0)
            if fact.predicate != "stage":
                (added if difference > 0 else removed).extend([fact] * abs(difference))
            elif difference > 0:
                self._machine.go_to(str(fact.arguments[0]), cast(Phase, fact.arguments[1]))
        self._machine.change(removed, added)
        self._held = counts


def _fit(numbers: list[int]) -> Sequence[int]:
    return array("q", numbers) if max(map(abs, numbers), default=0) < 1 << 63 else numbers


def _changed(counts: dict[int, int], change: _Change) -> dict[int, int]:
    counts = counts.copy()
    for number, difference in change:
        if total := counts.get(number, 0) + difference:
            counts[number] = total
        else:
            del counts[number]
    return counts


def _pack(counts: dict[int, int]) -> bytes:
    numbers = sorted(counts)
    return array("I", chain(numbers, map(counts.__getitem__, numbers))).tobytes()


def _unpack(state: bytes) -> dict[int, int]:
    words = array("I", state)
    return dict(zip(words[: len(words) // 2], words[len(words) // 2 :], strict=True))
