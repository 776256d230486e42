"""The state after each step, as a formula over the moves made so far.

At each step at most one move is chosen, and only one that can fire. `alive` says that a move was
chosen at every step; where it is false the state is meaningless, and nothing rests on it. The stage
is one more fact. `(quiesce)` changes no fact, so it is folded into the link that follows it.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from playproof.base.errors import InputError
from playproof.bridges.rules.effects import Effect, Undecided
from playproof.bridges.rules.faults import Faults
from playproof.bridges.rules.gates import FALSE, TRUE, Gates
from playproof.bridges.rules.matching import Matcher, State
from playproof.bridges.rules.mutexes import Mutexes
from playproof.bridges.rules.tallies import ZERO, Tally, tally
from playproof.ceptre.kernel.moves import label_of, weight_of
from playproof.ceptre.kernel.parts import all_premises
from playproof.ceptre.kernel.places import STAGE, stage_fact
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Atom, Program, Query, Rule, within
from playproof.ceptre.kernel.search import Clauses, Match
from playproof.ceptre.kernel.terms import Fact, Facts

_MOVE_WORK = 30  # a move takes about as long as this many inputs of gates


class _Option(NamedTuple):
    """A match of a rule, which is a move where the guard is true."""

    rule: Rule
    match: Match
    guard: int
    possible: int


class Unrolling:
    """What all steps share."""

    def __init__(self, setting: Setting, gates: Gates) -> None:
        self.setting = setting
        self.gates = gates
        self.clauses = Clauses(setting.program)  # its memory of answers must not outlive a budget
        self.faults = Faults(gates)
        start = Facts((*setting.trace.facts, stage_fact(setting.trace.stage)))
        self._state = {fact: Tally(copies) for fact, copies in start}
        taken = {STAGE, *_consumable(setting.program)}
        lasting = {fact for fact in self._state if fact.persistent or fact.predicate not in taken}
        self.mutexes = Mutexes(self._state, lasting, gates.work)

    def moments(self, depth: int) -> Iterator["Moment"]:
        moment = Moment(self, 0, self._state, TRUE)
        yield moment
        while moment.steps < depth and (after := moment.next()):
            yield (moment := after)


def _consumable(program: Program) -> Iterator[str]:
    bodies = (within(clause.body) for group in program.clauses.values() for clause in group)
    for premises in (*map(all_premises, program.rules), *bodies):
        yield from (p.predicate for p in premises if isinstance(p, Atom) and not p.mark)


class Moment:
    """The state after so many steps."""

    def __init__(self, whole: Unrolling, steps: int, state: State, alive: int) -> None:
        self.steps = steps
        self._whole = whole
        self._gates = whole.gates
        self._state = state
        self._alive = alive
        self._faults = whole.faults.given(alive)

    def _playing(self, stage: str, phase: str = "playing") -> int:
        return self._state.get(stage_fact(stage, phase), ZERO).at_least(1)

    def matching(self, pattern: Query) -> int:
        """True if the play comes this far, and the state matches."""
        # Mutexes are not used here: they would do the players' reasoning for them.
        matcher = Matcher(
            self._whole.clauses, self._gates, self._state, None, at_stage=cache(self._at_stage)
        )
        start = Match([None] * len(pattern.variables))
        found = matcher.find(pattern.premises, start, self._faults)
        return self._gates.all_of((self._alive, self._gates.any_of(map(matcher.holds, found))))

    def _at_stage(self, name: str | None) -> int:
        gates = self._gates
        if name is not None:
            return gates.any_of((self._playing(name), self._playing(name, "halted")))
        moves = [option for option in self._options if not option.rule.link]
        # A player may just have ended the stage, which leaves it without a move.
        plays_on, interactive = gates.atom(), self._whole.setting.interactive
        return -gates.any_of(
            gates.all_of((move.guard, plays_on)) if move.rule.stage in interactive else move.guard
            for move in moves
        )

    @cached_property
    def _options(self) -> list[_Option]:
        whole = self._whole
        matcher = Matcher(whole.clauses, self._gates, self._state, whole.mutexes)
        present = whole.mutexes.mask(self._state)
        stages = (stage for stage in whole.setting.tiers if self._playing(stage) != FALSE)
        return [option for stage in stages for option in self._in_stage(stage, matcher, present)]

    def _in_stage(self, stage: str, matcher: Matcher, present: int) -> Iterator[_Option]:
        gates, setting, mutexes = self._gates, self._whole.setting, self._whole.mutexes
        here = mutexes.compatible([stage_fact(stage)], present)
        assert here is not None
        held_back, may_quiesce = FALSE, stage in setting.interactive
        for tier in setting.tiers[stage]:
            if tier[0].link and may_quiesce:
                held_back, may_quiesce = FALSE, False
            enabled, turn = [held_back], (self._playing(stage), -held_back)
            for rule in tier if held_back != TRUE else ():
                for match in self._matches(rule, matcher, here, self._faults.given(*turn)):
                    enabled.append(matcher.holds(match))
                    guard = gates.all_of((*turn, *matcher.conditions(match)))
                    possible = mutexes.compatible((use.fact for use in match.uses), here)
                    if guard != FALSE and possible is not None:
                        yield _Option(rule, match, guard, possible)
            held_back = gates.any_of(enabled)

    def _matches(
        self, rule: Rule, matcher: Matcher, possible: int, faults: Faults
    ) -> Iterator[Match]:
        start = Match([None] * len(rule.query.variables))
        for match in matcher.find(rule.query.premises, start, faults, possible):
            try:
                if weight_of(rule, match):
                    yield match
            except InputError as error:
                faults.given(matcher.holds(match)).add(error)

    def _effects(self) -> Iterator[tuple[str, Effect]]:
        """The moves that change something, each with its label. Of equal ones, the first."""
        signature, seen = self._whole.setting.program.signature, set()
        for option in self._options:
            for effect in self._cases(option):
                key = effect.guard, frozenset(effect.counts.items())
                if effect.counts and key not in seen:
                    seen.add(key)
                    label = label_of(option.rule, option.match.values, signature)
                    self._gates.work.spend(len(label) // 2)
                    yield label, effect

    def _cases(self, option: _Option) -> Iterator[Effect]:
        """The option's effect: mostly one, or one for each way that some negations turn out."""
        whole, gates = self._whole, self._gates
        rule, match, guard, possible = option
        waiting = [frozenset[int]()]
        while waiting:
            assumed = waiting.pop()
            gates.work.spend(_MOVE_WORK)
            effect = Effect(
                whole.clauses, gates, whole.mutexes, self._state, guard, possible, assumed
            )
            faults = self._faults.given(effect.guard)
            try:
                if effect.guard != FALSE:
                    effect.fire(rule, match, faults)
                    yield effect
            except Undecided as split:
                waiting += (assumed | {split.literal}, assumed | {-split.literal})
            except InputError as error:
                faults.add(error)

    def next(self) -> "Moment | None":
        """The moment after one more step, or None if no play gets there."""
        gates, mutexes = self._gates, self._whole.mutexes
        moves = list(self._effects())
        if not moves:
            return None
        atoms = gates.choice([effect.guard for _, effect in moves])
        outcomes: dict[Fact, dict[Tally, list[int]]] = {fact: {} for fact in self._state}
        carried = 0  # the facts that some move may leave as they are
        for atom, (label, effect) in zip(atoms, moves, strict=True):
            gates.names[atom] = move_name(self.steps + 1, label)
            for fact, count in effect.counts.items():
                outcomes.setdefault(fact, {}).setdefault(count, []).append(atom)
            untouched = effect.possible & ~mutexes.mask(effect.counts)
            carried |= untouched
            after = untouched | mutexes.mask(f for f, n in effect.counts.items() if n.most)
            for fact in effect.made:
                mutexes.lift(fact, after)
        gates.work.spend(len(outcomes))
        state = {}
        for fact, changes in outcomes.items():
            otherwise = self._state.get(fact, ZERO) if mutexes.allows(carried, fact) else None
            if sum(map(len, changes.values())) < len(moves):
                otherwise = otherwise or ZERO
            if (count := self._merged(changes, otherwise)).most:
                state[fact] = count
        alive = gates.all_of((self._alive, gates.any_of(atoms)))
        return Moment(self._whole, self.steps + 1, state, alive)

    def _merged(self, changes: dict[Tally, list[int]], otherwise: Tally | None) -> Tally:
        """The count that the chosen move leaves. `otherwise` is that of all moves not listed."""
        counts = [*changes] if otherwise is None else [*changes, otherwise]
        if len(counts) == 1:
            return counts[0]
        gates, least = self._gates, min(count.least for count in counts)

        def at_least(number: int) -> int:
            usual = FALSE if otherwise is None else otherwise.at_least(number)
            as_usual, otherwise_true = [usual], []
            for count, moves in changes.items():
                if (outcome := count.at_least(number)) != usual:
                    otherwise_true.append(gates.all_of((outcome, gates.any_of(moves))))
                    if outcome != TRUE:
                        as_usual += (-move for move in moves)
            return gates.any_of((gates.all_of(as_usual), *otherwise_true))

        return tally(least, map(at_least, range(least + 1, max(c.most for c in counts) + 1)))


def move_name(step: int, label: str) -> str:
    return f"step {step}: {label}"
