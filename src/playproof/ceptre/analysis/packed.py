"""The fast explorer, for programs that can be ground beforehand.

A state is one integer, with a bit field for the count of each fact that can change, and a move is
an addition. For each 32-bit word of the state, a table gives the set of moves that its fields
allow, as bits; the moves of a state are the intersection. The top bit of a field stays clear. If a
count reaches it, the search starts again with wider fields.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import and_, getitem, or_
from struct import Struct
from typing import NamedTuple, cast

from playproof.base.errors import InputError, LimitReached
from playproof.ceptre.analysis.walks import Request, Walk
from playproof.ceptre.kernel.grounding import (
    Grounding,
    Schematic,
    needs,
    stage_change,
    stage_fact,
)
from playproof.ceptre.kernel.patterns import Values, build, match_all
from playproof.ceptre.kernel.position import Phase, Position, Setting
from playproof.ceptre.kernel.program import (
    Absent,
    Atom,
    AtStage,
    Call,
    Premise,
    Query,
    Rule,
    within,
)
from playproof.ceptre.kernel.terms import Fact, Facts

# Beyond these, wide integers cost more than the tables save.
_MAX_FIELDS = 1000
_MAX_ACTIONS = 5000
_MAX_WORK = 100_000
_TABLE_BITS = 1 << 26
_WORD = 32


class _Unsuited(Exception):
    """The program needs the general explorer."""


class _Action(NamedTuple):
    """A ground move, or with no rule and no change one way for a goal to match."""

    need: Mapping[Fact, int]
    absent: Sequence[Fact]
    change: Mapping[Fact, int]
    rule: Rule | None = None


def walk_packed(setting: Setting, request: Request) -> Walk | None:
    """None if the program does not suit this explorer."""
    try:
        space = _Space(setting, request)
    except (_Unsuited, LimitReached, InputError):  # a call may fail on facts that never meet
        return None
    while (walk := space.search()) is None:
        if max(space.widths.values()) > _WORD:
            return None
    return walk


class _Table(dict[int, int]):
    def __init__(self, everything: int) -> None:
        self._everything = everything
        #: Each field's shift and mask, and pairs of a least count and the actions that need it.
        self.fields: list[tuple[int, int, list[tuple[int, int]], int]] = []

    def __missing__(self, word: int) -> int:
        blocked = 0
        for shift, mask, needers, avoiders in self.fields:
            count = word >> shift & mask
            blocked |= avoiders if count else 0
            for least, actions in needers:
                blocked |= actions if count < least else 0
        if len(self) * (self._everything.bit_length() + 1000) > _TABLE_BITS:
            self.clear()
        allowed = self[word] = self._everything ^ blocked
        return allowed


class _Space:
    def __init__(self, setting: Setting, request: Request) -> None:
        self._setting, self._request = setting, request
        self._start = Counter([*setting.trace.facts, stage_fact(setting.trace.stage)])
        self._grounding = Grounding(
            setting.clauses,
            [self._schematic(rule) for rule in setting.program.rules],
            self._start,
            most_facts=len(self._start) + _MAX_FIELDS,
            most_work=_MAX_WORK,
        )
        self._actions = list(self._moves())
        self._moving = (1 << len(self._actions)) - 1
        self._gates = [self._add_quiesce(s) for s in sorted(setting.interactive) if request.quiesce]
        self._goals = [self._add_goal(goal) for goal in request.goals]
        self.widths: dict[Fact, int] = {}
        for action in self._actions:
            for fact, change in action.change.items():
                width = max(self._start[fact], change, 1).bit_length() + 1
                self.widths[fact] = max(width, self.widths.get(fact, 0))
        if len(self._actions) > _MAX_ACTIONS or not 0 < len(self.widths) <= _MAX_FIELDS:
            raise _Unsuited
        self._shifts: dict[Fact, int] = {}

    def _monotone(self, premises: Sequence[Premise]) -> tuple[Premise, ...]:
        """All but the negations of one fact, which become tests of fields."""
        for premise in within(tuple(premises)):
            if isinstance(premise, Call) and premise.predicate in self._setting.clauses.stateful:
                raise _Unsuited
        kept = tuple(p for p in premises if not _negated(p) and not isinstance(p, AtStage))
        inner = (q for p in kept if isinstance(p, Absent) for q in within(p.premises))
        if any(isinstance(premise, Atom | AtStage) for premise in inner):
            raise _Unsuited
        return kept

    def _schematic(self, rule: Rule) -> Schematic:
        if rule.comprehensions:
            raise _Unsuited
        before, after = stage_change(rule)
        made = (after, *(atom for atom in rule.conclusions if isinstance(atom, Atom)))
        return Schematic(
            rule, (before, *self._monotone(rule.query.premises)), made, len(rule.query.variables)
        )

    def _absent(self, query: Query, values: Values) -> list[Fact]:
        return [
            fact
            for atom in filter(None, map(_negated, query.premises))
            for fact in self._grounding.facts
            if fact.predicate == atom.predicate and (fact.persistent or atom.mark != "!")
            if match_all(atom.arguments, fact.arguments, values.copy())
        ]

    def _moves(self) -> Iterator[_Action]:
        if len(self._grounding.instances) > _MAX_ACTIONS:
            raise _Unsuited
        for instance in self._grounding.instances:
            rule = self._setting.program.rules[instance.schematic]
            if build(rule.weight, instance.values) == 0:
                continue
            action = _Action(
                instance.need, self._absent(rule.query, instance.values), instance.change, rule
            )
            yield action
            if rule.link and self._request.quiesce and rule.stage in self._setting.interactive:
                playing, quiet = stage_fact(rule.stage), stage_fact(rule.stage, "quiet")
                need = {quiet if fact == playing else fact: n for fact, n in action.need.items()}
                change = {**action.change, quiet: -1, playing: action.change.get(playing, 0) + 1}
                yield action._replace(need=need, change={f: n for f, n in change.items() if n})

    def _where(self, chosen: Sequence[bool]) -> int:
        return sum(1 << number for number, yes in enumerate(chosen) if yes)

    def _add_quiesce(self, stage: str) -> tuple[int, int]:
        """The stage's own moves, and the move that is allowed beside any of them."""
        rules = [action.rule for action in self._actions]
        own = self._where([r is not None and r.stage == stage and not r.link for r in rules])
        self._actions.append(
            _Action({}, (), {stage_fact(stage): -1, stage_fact(stage, "quiet"): 1})
        )
        return own, 1 << len(self._actions) - 1

    def _add_goal(self, goal: Query) -> int:
        first, stages = len(self._actions), [p for p in goal.premises if isinstance(p, AtStage)]
        if len(stages) > 1 or any(premise.name is None for premise in stages):
            raise _Unsuited
        phases = ("playing", "quiet", "halted")
        controls = [{stage_fact(p.name or "", phase): 1} for p in stages for phase in phases] or [
            {}
        ]
        for match in self._grounding.matches(self._monotone(goal.premises), len(goal.variables)):
            absent = self._absent(goal, match.values)
            self._actions += (
                _Action({**needs(match), **control}, absent, {}) for control in controls
            )
        return (1 << len(self._actions)) - (1 << first)

    def _tables(self) -> list[_Table]:
        everything = (1 << len(self._actions)) - 1
        needers: dict[Fact, Counter[int]] = {fact: Counter() for fact in self.widths}
        avoiders: Counter[Fact] = Counter()
        dead = 0
        for number, action in enumerate(self._actions):
            for fact, least in action.need.items():
                if fact in needers:
                    needers[fact][least] |= 1 << number
                elif self._start[fact] < least:
                    dead |= 1 << number
            for fact in action.absent:
                avoiders[fact] |= 1 << number
                dead |= (fact not in needers and fact in self._start) << number
        self._possible = everything ^ dead
        tables, shift = [_Table(everything)], 0
        for fact, width in self.widths.items():
            if shift + width > _WORD:
                tables, shift = [*tables, _Table(everything)], 0
            tables[-1].fields.append(
                (shift, (1 << width) - 1, [*needers[fact].items()], avoiders[fact])
            )
            self._shifts[fact] = _WORD * (len(tables) - 1) + shift
            shift += width
        return tables

    def _pack(self, counts: Mapping[Fact, int]) -> int:
        return sum(n << self._shifts[fact] for fact, n in counts.items() if fact in self._shifts)

    def _decode(self, state: int) -> Position:
        counts = dict(self._start)
        counts.update((f, state >> self._shifts[f] & (1 << w) - 1) for f, w in self.widths.items())
        stage, phase = next(f.arguments for f, n in counts.items() if n and f.predicate == "stage")
        facts = Facts.counted((f, n) for f, n in counts.items() if n and f.predicate != "stage")
        return Position(self._setting, facts, str(stage), cast(Phase, phase))

    def _ranks(self) -> list[int]:
        """The moves of every stage's first tier, then of its second, and so on."""
        tiers = self._setting.tiers.values()
        rank = {r.id: i for ranked in tiers for i, tier in enumerate(ranked) for r in tier}
        ranks = [action.rule and rank[action.rule.id] for action in self._actions]
        return [self._where([r == level for r in ranks]) for level in range(max(map(len, tiers)))]

    def search(self) -> Walk | None:
        """None if a field overflowed. It is then wider for the next try."""
        tables = self._tables()
        size, unpack = 4 * len(tables), Struct(f"<{len(tables)}I").unpack
        tops = self._pack({fact: 1 << width - 1 for fact, width in self.widths.items()})
        quiet = self._pack(
            {
                fact: 1
                for fact in self.widths
                if fact[:1] == ("stage",) and fact.arguments[1] == "quiet"
            }
        )
        changes = [0, *(self._pack(action.change) for action in self._actions)]
        bits = [0, *(1 << number for number in range(len(self._actions)))]
        ranks, gates, possible, moving = self._ranks(), self._gates, self._possible, self._moving
        wanted, ranked = reduce(or_, self._goals, 0), len(ranks) > 1
        walk = Walk(self._pack(self._start), self._decode, self._request)
        order, parents, seen, fired = walk.order, walk.parents, set(walk.order), 0
        for number, state in enumerate(order):
            if (len(order) > walk.most or not number & 4095) and walk.must_stop():
                break
            allowed = reduce(
                and_, map(getitem, tables, unpack(state.to_bytes(size, "little"))), possible
            )
            if allowed & wanted:
                for goal, mask in enumerate(self._goals):
                    if allowed & wanted & mask:
                        walk.hit(goal, number)
                        wanted ^= mask
            moves = allowed & moving
            if ranked and moves:
                moves = next(moves & rank for rank in ranks if moves & rank)
            fired |= moves
            if not moves and not state & quiet:
                walk.dead_ends.append(number)
            for own, quiesce in gates:
                moves |= quiesce if moves & own else 0
            while moves:
                action = moves.bit_length()
                moves ^= bits[action]
                after = state + changes[action]
                if after not in seen:
                    if after & tops:
                        self._widen(after & tops)
                        return None
                    seen.add(after)
                    order.append(after)
                    parents.append(number)
        rules = (a.rule for number, a in enumerate(self._actions) if fired >> number & 1)
        walk.fired = {rule.id for rule in rules if rule}
        walk.quiet = sum(bool(state & quiet) for state in order) if quiet else 0
        return walk

    def _widen(self, overflowed: int) -> None:
        """Facts of one predicate tend to grow alike, so they widen together."""
        full = {
            f.predicate for f, w in self.widths.items() if overflowed >> self._shifts[f] + w - 1 & 1
        }
        for fact, width in self.widths.items():
            if fact.predicate in full:
                self.widths[fact] = min(2 * width, _WORD) + (width == _WORD)


def _negated(premise: Premise) -> Atom | None:
    inner = premise.premises if isinstance(premise, Absent) else ()
    return inner[0] if len(inner) == 1 and isinstance(inner[0], Atom) else None
