"""The naive semantics of a play: a position, its moves, and making one."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Literal, Self

from playproof.ceptre.kernel.moves import Firing, merge, weight_of
from playproof.ceptre.kernel.problem import Problem
from playproof.ceptre.kernel.program import Invariant, Query, Rule
from playproof.ceptre.kernel.search import Match, Search
from playproof.ceptre.kernel.sensing import Readings
from playproof.ceptre.kernel.terms import Facts

QUIESCE = "(quiesce)"

#: After `(quiesce)` a stage is `quiet`, and only its links can fire. A link without a target halts.
Phase = Literal["playing", "quiet", "halted"]


class Setting(Problem):
    """A problem that can be played."""

    _NARRATED = True

    @cached_property
    def tiers(self) -> dict[str, list[tuple[Rule, ...]]]:
        """Each stage's rules by falling priority, then its links. The first to match is played."""

        def rank(rule: Rule) -> tuple[str, bool, int]:
            return rule.stage, rule.link is not None, -rule.priority

        tiers: dict[str, list[tuple[Rule, ...]]] = {name: [] for name in self.program.stage_names()}
        for (stage, _, _), rules in groupby(sorted(self.program.rules, key=rank), rank):
            tiers[stage].append(tuple(rules))
        return tiers

    def start(self) -> "Position":
        return Position(self, Facts(self.trace.facts), self.trace.stage, readings={})


class Position:
    """Facts and a stage. Making a move changes it in place."""

    def __init__(
        self,
        setting: Setting,
        facts: Facts,
        stage: str,
        phase: Phase = "playing",
        readings: Readings = None,
    ) -> None:
        self.setting = setting
        self.facts = facts
        self.stage = stage
        self.phase = phase
        self.readings = readings

    def copy(self) -> Self:
        return type(self)(self.setting, self.facts.copy(), self.stage, self.phase, self.readings)

    def search(self) -> Search:
        return Search(self.setting.clauses, self.facts, self.readings)

    def tiers(self) -> list[tuple[Rule, ...]]:
        tiers = [] if self.phase == "halted" else self.setting.tiers[self.stage]
        return [tier for tier in tiers if tier[0].link or self.phase == "playing"]

    def moves(self) -> list[Firing]:
        """The moves of the stage, or if it has none those of its links.

        Raises NeedsReading if they depend on a sensor that has not been read.
        """
        search = self.search()
        for tier in self.tiers():
            if moves := self.merge([(r, m) for r in tier for m in _matches(search, r)]):
                return moves
        return []

    def merge(self, matches: Sequence[tuple[Rule, Match]]) -> list[Firing]:
        return merge(matches, self.setting.clauses, self.facts, self.readings)

    def enabled(self, tiers: Sequence[tuple[Rule, ...]]) -> Rule | None:
        """The first rule of these tiers that can fire."""
        search = self.search()
        rules = (rule for tier in tiers for rule in tier)
        return next((r for r in rules if any(weight_of(r, m) for m in _matches(search, r))), None)

    def stage_has_move(self) -> bool:
        return self.enabled([tier for tier in self.tiers() if not tier[0].link]) is not None

    def fire(self, move: Firing) -> None:
        self.facts.change(move.effect.consumed, move.effect.produced)
        if link := move.rule.link:
            self.stage = link.target or self.stage
            self.phase = "playing" if link.target else "halted"
        if self.readings:
            self.readings = {}

    def at_stage(self, name: str | None) -> bool:
        """Whether `stage NAME` holds, or with no name `qui`."""
        if name is None:
            return not Position(self.setting, self.facts, self.stage, self.phase).stage_has_move()
        return name == self.stage

    def matches(self, pattern: Query) -> list[Match]:
        search = Search(self.setting.clauses, self.facts, None, self.at_stage)
        return search.matches(pattern.premises, [None] * len(pattern.variables))

    def witness(self, pattern: Query) -> Match | None:
        """One match of a pattern, if there is any."""
        return next(iter(self.matches(pattern)), None)

    def broken(self, invariants: Sequence[Invariant] | None = None) -> Invariant | None:
        """The first of these invariants, by default the setting's, that does not hold."""
        invariants = self.setting.invariants if invariants is None else invariants
        return next((i for i in invariants if self.witness(i.pattern) is not None), None)


def _matches(search: Search, rule: Rule) -> list[Match]:
    return search.matches(rule.query.premises, [None] * len(rule.query.variables))
