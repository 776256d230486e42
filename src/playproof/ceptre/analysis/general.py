"""The explorer for any program. One machine is moved from state to state, and lists the moves.

A state is the bytes of its sorted pairs of a fact's number and its count. Facts that never change
are left out. The stage and its phase count as one more fact.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple, cast

from playproof.ceptre.analysis.walks import Request, Walk
from playproof.ceptre.engine.compiler import Engine
from playproof.ceptre.engine.machine import Machine
from playproof.ceptre.kernel.grounding import stage_fact
from playproof.ceptre.kernel.moves import fire
from playproof.ceptre.kernel.position import Phase, Position, Setting
from playproof.ceptre.kernel.program import Query, Rule
from playproof.ceptre.kernel.terms import Fact, Facts
from playproof.play.chance import Chance

MAX_BYTES = 1 << 30  # of stored states
_MAX_CHANGES = 200_000  # matches whose effect is remembered

_Change = tuple[tuple[int, int], ...]


class Chain(NamedTuple):
    """Random play as a Markov chain. State N's exits are those from `starts[N]` to the next."""

    starts: "array[int]"
    targets: "array[int]"
    weights: list[int]
    #: For each pattern, the dead ends that match it.
    endings: list[list[int]]


class GeneralSpace:
    """With `endings`, the search also records `chain`."""

    def __init__(
        self, setting: Setting, request: Request, endings: Sequence[Query] | None = None
    ) -> None:
        self._setting, self._request = setting, request
        self._engine = Engine(setting, patterns=[*request.goals, *(endings or ())])
        self._machine = Machine(self._engine, Chance(0))
        self.chain = (
            None
            if endings is None
            else Chain(array("Q", [0]), array("I"), [], [[] for _ in endings])
        )
        self._facts: list[Fact] = []
        self._numbers: dict[Fact, int] = {}
        self._changes: dict[tuple[int, Any], _Change] = {}
        start, schema = Counter(setting.trace.facts), self._engine.schema
        self._fixed = {f: n for f, n in start.items() if schema.relation_of(f).fixed is not None}
        self._held = {self._number(f): n for f, n in start.items() if f not in self._fixed}
        self._held[self._number(stage_fact(setting.trace.stage))] = 1

    def _number(self, fact: Fact) -> int:
        number = self._numbers.setdefault(fact, len(self._facts))
        if number == len(self._facts):
            self._facts.append(fact)
        return number

    def _decode(self, state: bytes) -> Position:
        counts = {self._facts[number]: n for number, n in _unpack(state).items()}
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

    def _change(self, rule: Rule, weight: int, listed: Any) -> _Change:
        machine = self._machine
        compiled = self._engine.schema.rules[rule.id] is not None and not rule.comprehensions
        key = (-rule.id - 1 if machine.quiet else rule.id, listed)
        if compiled and (known := self._changes.get(key)) is not None:
            return known
        match = machine.match(rule, weight, listed)
        change = list(fire(rule, match, self._setting.clauses, machine._mirror, None).net())
        if rule.link:
            phase = "playing" if rule.link.target else "halted"
            change += self._leave(stage_fact(rule.link.target or rule.stage, phase))
        numbered = tuple([(self._number(fact), n) for fact, n in change])
        if compiled:
            if len(self._changes) == _MAX_CHANGES:
                self._changes.clear()
            self._changes[key] = numbered
        return numbered

    def _leave(self, control: Fact) -> list[tuple[Fact, int]]:
        return [(stage_fact(self._machine.stage, self._machine.phase), -1), (control, 1)]

    def search(self, offends: Callable[[Position], bool] | None = None) -> Walk:
        """A state that `offends` ends the search, as the hit of goal number -1."""
        machine, request, recorded = self._machine, self._request, self.chain
        walk = Walk(_pack(self._held), self._decode, request)
        order, numbers, stored = walk.order, {walk.order[0]: 0}, 0
        for number, state in enumerate(order):
            if stored > MAX_BYTES:
                walk.limit = f"the states fill more than {MAX_BYTES >> 20:,} MB"
            if walk.limit or walk.must_stop():
                break
            counts = _unpack(state)
            self._visit(counts)
            for goal in range(len(request.goals)):
                if goal not in walk.hits and machine.holds(goal):
                    walk.hit(goal, number)
            if offends and offends(self._decode(state)):
                walk.hits[-1], walk.limit = number, "the search stopped at a violation"
                break
            listed = machine.listed()
            exits = [(match[0], self._change(rule, *match)) for rule, match in listed]
            walk.fired.update([rule.id for rule, _ in listed])
            if not listed:
                self._end(walk, number)
            elif (
                request.quiesce
                and not listed[0][0].link
                and machine.stage in self._setting.interactive
            ):
                leave = self._leave(stage_fact(machine.stage, "quiet"))
                exits.append((0, tuple([(self._number(fact), n) for fact, n in leave])))
            for weight, change in exits:
                after = _pack(_changed(counts, change))
                target = numbers.setdefault(after, len(order))
                if target == len(order):
                    order.append(after)
                    walk.parents.append(number)
                    walk.quiet += not weight
                    stored += len(after)
                if recorded:
                    recorded.targets.append(target)
                    recorded.weights.append(weight)
            if recorded:
                recorded.starts.append(len(recorded.targets))
        return walk

    def _end(self, walk: Walk, number: int) -> None:
        if not self._machine.quiet:
            walk.dead_ends.append(number)
            for index, matching in enumerate(self.chain.endings if self.chain else ()):
                if self._machine.holds(len(self._request.goals) + index):
                    matching.append(number)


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
