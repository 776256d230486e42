"""One state on compiled code. It changes in place, and keeps no history."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, compress
from operator import sub
from typing import Any

from playproof.base.clock import check_time
from playproof.ceptre.engine.interface import Engine, Stop
from playproof.ceptre.engine.python.codegen import BROKEN, HALTED, PLAYING, QUIESCENT
from playproof.ceptre.engine.python.compiler import Compiled, Layout, Listed, locate
from playproof.ceptre.engine.replay import Replay, label_in
from playproof.ceptre.kernel import patterns
from playproof.ceptre.kernel.moves import Effect, Firing, fire, merge, weight_of
from playproof.ceptre.kernel.patterns import build
from playproof.ceptre.kernel.position import QUIESCE, Phase, Position
from playproof.ceptre.kernel.program import Invariant, Rule
from playproof.ceptre.kernel.search import Match, Search
from playproof.ceptre.kernel.terms import Fact, Facts
from playproof.play.chance import Chance

# A plan suits the state that it was made for. It is made again, ever more rarely, after so many
# steps or failed draws. Both are looked at only between strides, so that where a caller pauses
# does not change the play. Short runs keep their joins, since each new plan must be compiled.
_STRIDE = 256
_SHORT_RUN = 1024
_FIRST_REVIEW = 8192
_FIRST_WASTE = 50_000

# If a tier wastes more draws in a step than listing would cost, the rules that waste most are hard.
# For a spell of steps they are listed, while the others are still drawn.
_TOLERANCE = 64
_SPELL = 32

_INTERPRETED = 100  # the work of a firing that the kernel makes, in draws


class PythonMachine:
    """Plays at random from the start, or from a given state. Sensors never answer."""

    def __init__(
        self,
        engine: Engine,
        compiled: Compiled,
        chance: Chance,
        layout: Layout | None = None,
        stage: str | None = None,
        phase: Phase = "playing",
    ) -> None:
        self.engine = engine
        self._compiled = compiled
        self.steps = 0
        #: How often each rule has fired.
        self.fired = [0] * len(compiled.setting.program.rules)
        #: The rule and the match of each step, if the engine records.
        self.record: list[tuple[int, Any]] = []
        self._replay: Replay | None = None
        #: The matches that it has listed and the like, as a measure of its effort.
        self.work = 0
        self._checked = False  # whether the invariants have been looked at
        self._chance = chance
        self._rules = compiled.setting.program.rules
        self.at: list[int] = []
        self.go_to(stage or compiled.setting.trace.stage, phase)
        #: By a tier's first rule: its hard rules, and what is left of their spell.
        self._hard: dict[int, tuple[tuple[int, ...], int]] = {}
        self._found: list[Listed] = []
        self._load(layout or compiled.start)
        self._review = _FIRST_REVIEW + 50 * self.cap
        self._waste, self._patience = 0, _FIRST_WASTE + 50 * self.cap

    def _load(self, layout: Layout) -> None:
        self._layout = layout
        self.cap = 8 + layout.size
        self._mirror = layout.mirror.copy()
        self._code = self._compiled.functions(layout)
        self._code.load(
            layout.rows,
            at=self.at,
            bits=self._chance.bits,
            cap=self.cap,
            fired=self.fired,
            hard=self._hard,
            log=self.record.append,
            mirror=self._mirror.add,
            host=self,  # for the methods from `has_move` on
        )

    def resume(self, steps: int, fired: Sequence[int], replay: Replay | None) -> None:
        """Count as its own the steps that led to its start, and go on with their record."""
        self.steps, self.fired[:], self._replay = steps, fired, replay
        self._review += steps

    def close(self) -> None:
        """Hand the functions on to the next machine, and with them the memory of this state."""
        self._compiled.spare = self._code
        del self._code

    @property
    def stage(self) -> str:
        return self._compiled.stage_names[self.at[0]]

    @property
    def phase(self) -> Phase:
        return "halted" if self.at[1] == HALTED else "quiet" if self.quiet else "playing"

    def play(self, limit: int | None, stops: Collection[str] = ()) -> Stop:
        at = self.at
        numbers = [self._compiled.schema.stages[stage] for stage in stops]
        if not self._checked:
            self._checked = True
            at[1] = at[1] if self.broken() is None else BROKEN
        if self.quiet and self.steps != limit and at[1] == PLAYING:
            self._leave_quiet_stage()
        while at[1] == PLAYING and self.steps != limit:
            stride = _STRIDE - self.steps % _STRIDE
            if stride == _STRIDE and (self.steps >= self._review or self._waste > self._patience):
                self._plan_again()
            check_time()
            left = stride = stride if limit is None else min(stride, limit - self.steps)
            code = self._code
            while left and not at[1] and at[0] not in numbers:
                left = code["stage", at[0]](left)
            self.steps += stride - left
            if left and not at[1]:
                return "stage"
        return "violated" if at[1] == BROKEN else "limit" if self.steps == limit else "quiescent"

    def _leave_quiet_stage(self) -> None:
        totals = (self._list(rule.id for rule in tier) for tier in self._tiers())
        if total := next(filter(None, totals), 0):
            self.take(self._chance.below(total))
            self.quiet = False
            self.steps += 1
            self.at[1] = self.at[1] if self.broken() is None else BROKEN
        else:
            self.at[1] = QUIESCENT

    def _plan_again(self) -> None:
        short = self.steps < _SHORT_RUN
        self._load(self._compiled.lay_out(self.facts(), self._layout if short else None))
        if not short:
            self._review = 4 * self.steps + 50 * self.cap
        self._waste, self._patience = 0, 2 * self._patience

    def facts(self) -> Facts:
        facts, tokens = self._mirror.copy(), self._code["tokens", 0]()
        for relation in self._compiled.schema.relations.values():
            if not relation.mirrored:
                for row in tokens[relation.id] if relation.fixed is None else relation.fixed:
                    facts.add(relation.fact(row))
        return facts

    def position(self) -> Position:
        return Position(self._compiled.setting, self.facts(), self.stage, self.phase)

    def holds(self, pattern: int) -> bool:
        return bool(self._code["holds", self._compiled.first_pattern + pattern]())

    def measure(self, index: int) -> int:
        slot = self._compiled.task.measures[index].slot
        found: list[Listed] = self._code["matches", self._compiled.first_measure + index]()
        if slot is None:
            return sum([weight for weight, _ in found])
        return sum([weight * values[slot] for weight, values in found])

    def payoffs(self) -> tuple[int, ...]:
        program = self._compiled.setting.program
        totals = dict.fromkeys(program.players, 0)
        for index, (player, value, pattern, place) in enumerate(program.payoffs):
            found: list[Listed] = self._code["matches", self._compiled.first_payoff + index]()
            for values in {tuple(each[: pattern.shown]): each for _, each in found}.values():
                if (paid := build(player, values)) in totals:
                    totals[paid] += patterns.number(build(value, values), place)
        return tuple(totals.values())

    def broken(self) -> Invariant | None:
        for number, invariant in enumerate(self._compiled.invariants):
            if self._code["holds", number]():
                return invariant
        return None

    def _tiers(self) -> Iterator[tuple[Rule, ...]]:
        if self.at[1] != HALTED:
            tiers = self._compiled.setting.tiers[self.stage]
            yield from (tier for tier in tiers if tier[0].link or not self.quiet)

    def listed(self) -> list[tuple[Rule, Listed]]:
        """The matches of the stage, or if it has none those of its links."""
        code = self._code
        for tier in self._tiers():
            if found := [(rule, match) for rule in tier for match in code["list", rule.id]()]:
                return found
        return []

    def moves(self) -> list[Firing]:
        found = [(rule, self.match(rule, *match)) for rule, match in self.listed()]
        return merge(found, self._compiled.setting.clauses, self._mirror, None)

    def match(self, rule: Rule, weight: int, listed: Any) -> Match:
        """The kernel's form of a listed match, whose weight leaves out the rule's own."""
        conjunction = self._compiled.schema.rules[rule.id]
        if conjunction is None:
            match: Match = listed
            return match
        return conjunction.match(rule, weight, list(listed))

    def labels(self, position: Callable[[], Position]) -> Iterator[str]:
        """Empty the record, as moves. The caller makes each on the position before the next."""
        for number, listed in self.record:
            if isinstance(listed, str):
                yield listed
                continue
            rule = self._rules[number]
            yield label_in(position(), rule, self.match(rule, 1, listed))
        self.record.clear()

    def replay(self) -> tuple[Position, list[tuple[str, Firing | None]]]:
        replay = self._replay = self._replay or Replay(self._compiled.setting)
        for label in self.labels(lambda: replay.position):
            replay.make(label)
        return replay.position.copy(), list(replay.made)

    def apply(self, move: Firing) -> None:
        """Make one of the moves that `moves` gave."""
        self.change(move.effect.consumed, move.effect.produced)
        if self._compiled.records:
            self.record.append((move.rule.id, move.label))
        self.fired[move.rule.id] += 1
        self.steps += 1
        if link := move.rule.link:
            self.quiet = False
            self.at[0] = self._compiled.schema.stages[link.target or self.stage]
            self.at[1] = PLAYING if link.target else HALTED
        if self.broken() is not None:
            self.at[1] = BROKEN

    def quiesce(self) -> None:
        """End the stage as a player may, though it has moves."""
        self.quiet = True
        if self._compiled.records:
            self.record.append((-1, QUIESCE))
        if self.broken() is not None:
            self.at[1] = BROKEN

    def follow(
        self, removed: Iterable[Fact], added: Iterable[Fact], stage: str, phase: Phase
    ) -> None:
        """Become a neighbouring state, which a caller has reached by its own means."""
        self.change(removed, added)
        self.go_to(stage, phase)

    def effect(self, rule: Rule, weight: int, listed: Any) -> Effect:
        """What a listed match would do."""
        match = self.match(rule, weight, listed)
        return fire(rule, match, self._compiled.setting.clauses, self._mirror, None)

    def go_to(self, stage: str, phase: Phase) -> None:
        self.at[:] = self._compiled.schema.stages[stage], HALTED if phase == "halted" else PLAYING
        self.quiet = phase == "quiet"

    def change(self, removed: Iterable[Fact], added: Iterable[Fact]) -> None:
        schema = self._compiled.schema
        for facts, kind in ((removed, "remove"), (added, "add")):
            for fact in facts:
                relation = schema.relation_of(fact)
                self._code[kind, relation.id](*relation.row(fact))

    def has_move(self) -> bool:
        rules = (rule for tier in self._tiers() for rule in tier if not rule.link)
        return any(self._code["list", rule.id]() for rule in rules)

    def choose(self, rules: tuple[int, ...], ends: tuple[int, ...]) -> bool:
        """Drawing has failed: list a tier's matches, and fire one. False if there is none.

        `ends` are the running totals of the candidates of its rules.
        """
        self._waste += min(ends[-1], 100 * self.cap)
        hard = self._hard[rules[0]][0] if rules[0] in self._hard else ()
        total = self._list(rules if hard or len(rules) < 8 else compress(rules, _parts(ends)))
        if not total:
            return False
        if ends[-1] > (tolerated := total * (_TOLERANCE + self.cap // 2)):
            wasted = dict(zip(rules, _parts(ends), strict=True))
            for weight, (rule, _) in self._found:
                wasted[rule] -= weight + total  # each match listed costs about one draw more
            if more := [rule for rule in rules if wasted[rule] > tolerated // 8]:
                self._hard[rules[0]] = (*hard, *more), _SPELL
        self.take(self._chance.below(total))
        return True

    def thin(self, rules: tuple[int, ...], ends: tuple[int, ...]) -> tuple[Sequence[int], int]:
        """Put the matches of the hard rules in place of their candidates, after all the others.

        Gives the new running totals of the candidates, and the total with those matches.
        """
        hard, spell = self._hard.pop(rules[0])
        if not spell:
            return ends, ends[-1]
        self._hard[rules[0]] = hard, spell - 1
        candidates = _parts(ends)
        for rule in hard:
            candidates[rules.index(rule)] = 0
        kept = [*accumulate(candidates)]
        self._waste += min(ends[-1] - kept[-1], 4 * self.cap)
        return kept, kept[-1] + self._list(hard)

    def _list(self, rules: Iterable[int]) -> int:
        """Keep the matches of these rules for `take`, and give their total weight."""
        found, total = [], 0
        for rule in rules:
            for weight, match in self._code["list", rule]():
                found.append((weight, (rule, match)))
                total += weight
        self._found = found
        self.work += len(found) + 4
        return total

    def take(self, drawn: int) -> None:
        """Fire the listed match that this number names."""
        rule, match = locate(self._found, drawn)
        self._code["fire", rule](match)

    def interpret(self, number: int) -> list[Listed]:
        rule, search = self._rules[number], Search(self._compiled.setting.clauses, self._mirror)
        found = search.matches(rule.query.premises, [None] * len(rule.query.variables))
        return [(weight, match) for match in found if (weight := weight_of(rule, match))]

    def fire_interpreted(self, number: int, listed: Any) -> None:
        effect = self.effect(self._rules[number], 1, listed)
        self.work += _INTERPRETED + len(effect.consumed) + len(effect.produced)
        self.change(effect.consumed, effect.produced)

    def interpret_pattern(self, number: int) -> list[Listed]:
        def at_stage(name: str | None) -> bool:
            return not self.has_move() if name is None else name == self.stage

        query = self._compiled.schema.queries[number]
        search = Search(self._compiled.setting.clauses, self._mirror, None, at_stage)
        found = search.matches(query.premises, [None] * len(query.variables))
        return [(match.weight, match.values) for match in found]


def _parts(totals: tuple[int, ...]) -> list[int]:
    return [*map(sub, totals, (0, *totals))]
