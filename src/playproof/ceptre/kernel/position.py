"""The naive semantics of a play: a position, its moves, and making one."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, Self

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.base.source import did_you_mean
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.moves import Firing, merge, weight_of
from playproof.ceptre.kernel.patterns import Values
from playproof.ceptre.kernel.program import Invariant, Program, Query, Rule, Trace
from playproof.ceptre.kernel.search import Clauses, Match, Search
from playproof.ceptre.kernel.sensing import NeedsReading, Readings, parse_reading
from playproof.ceptre.kernel.terms import Facts

QUIESCE = "(quiesce)"

#: After `(quiesce)` a stage is `quiet`, and only its links can fire. A link without a target halts.
Phase = Literal["playing", "quiet", "halted"]

_RANK = re.compile(r" #[0-9]+$")


class Setting:
    """A program and how to play it: the `#trace` to start from, the stages in which a player
    chooses, and any patterns that must never match beside the program's own."""

    def __init__(
        self,
        program: Program,
        trace: int = 1,
        interactive: frozenset[str] | None = None,
        never: Sequence[str] = (),
    ) -> None:
        if not program.traces:
            end = len(program.source.text.rstrip())
            hint = "add `#trace _ STAGE CONTEXT.` to name the first stage and the starting facts"
            raise program.source.error(end, "there is no `#trace`, so nothing to run", hint=hint)
        if not 1 <= trace <= len(program.traces):
            count = len(program.traces)
            raise PlayproofError(f"there is no trace {trace}: {program.source.name} has {count}")
        self.program = program
        self.trace_number = trace
        self.trace: Trace = program.traces[trace - 1]
        self.interactive = program.interactive if interactive is None else interactive
        self.tiers = program.tiers()
        self.clauses = Clauses(program)
        self.never = tuple(never)
        given = (Invariant(text, check_pattern(program, text, "--never")) for text in never)
        self.invariants = (*program.invariants, *given)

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

    def may_quiesce(self) -> bool:
        return self.stage in self.setting.interactive and self.stage_has_move()

    def named(self, label: str) -> list[Firing]:
        """The moves with this label, whatever its `#2`, that nothing of higher rank holds back."""
        name, _, arguments = _RANK.sub("", label).partition(" ")
        tiers, search = self.tiers(), self.search()
        for rank, tier in enumerate(tiers):
            rules = [rule for rule in tier if rule.name == name]
            found = [(r, m) for r in rules for m in self._instances(search, r, arguments)]
            moves = [m for m in self.merge(found) if _RANK.sub("", m.label) == _RANK.sub("", label)]
            if moves and (first := self.enabled(tiers[:rank])):
                raise IllegalMove(f"`{label}` must wait, because `{first.name}` can fire")
            if moves:
                return moves
        return []

    def _instances(self, search: Search, rule: Rule, arguments: str) -> Iterator[Match]:
        query, signature = rule.query, self.setting.program.signature
        values: Values = [None] * len(query.variables)
        # What was typed at a sensor need not read back as one term, so then nothing is assumed.
        if not self.setting.clauses.sensors:
            terms = signature.read(arguments, [v.type for v in query.variables[: query.shown]])
            if terms is None:
                return
            values[: len(terms)] = terms
        yield from search.matches(query.premises, values)

    def find(self, label: str) -> Firing:
        """The move with this label. Raises IllegalMove if there is none."""
        for move in self.named(label):
            if move.label == label:
                return move
        name = label.partition(" ")[0]
        names = {rule.name for tier in self.tiers() for rule in tier}
        if not self.tiers():
            raise IllegalMove("the play is over")
        if name in names:
            raise IllegalMove(f"`{label}` does not match this state")
        hint = did_you_mean(name, names)
        raise IllegalMove(
            f"the stage `{self.stage}` has no rule `{name}`" + f"; {hint}" * bool(hint)
        )

    def apply(self, move: str) -> Firing | None:
        """Make a move, given as text. `(quiesce)` and readings are not steps, and return None."""
        try:
            if move.startswith("? "):
                sensor, rows = parse_reading(self.setting.program.signature, move)
                if sensor in (self.readings or ()):
                    raise IllegalMove(f"`{sensor}` has already been read for this step")
                self.readings = {**(self.readings or {}), sensor: rows}
                return None
            if move == QUIESCE:
                if not self.may_quiesce():
                    raise IllegalMove("only a player who has a move can end a stage")
                self.phase = "quiet"
                return None
            firing = self.find(move)
        except NeedsReading as need:
            raise IllegalMove(f"the sensor `{need.sensor}` must be read first") from None
        self.fire(firing)
        return firing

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
