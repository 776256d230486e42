"""Random play inside the module, and play by listed moves.

Each rule's total weight is kept, and counted again only if a firing since then could have changed
it. A step draws a number below its tier's total, and goes through one rule's matches to find it.
Where a rule has too many matches for that, candidates are drawn first, as on the Python engine.
"""

from collections.abc import Iterable, Mapping, Sequence

from playproof.ceptre.engine.interface import Stop
from playproof.ceptre.engine.wasm.basics import PAUSED
from playproof.ceptre.engine.wasm.drawing import Drawing
from playproof.ceptre.engine.wasm.joins import Joins
from playproof.ceptre.engine.wasm.layout import HALTED, PLAYING, QUIET
from playproof.ceptre.engine.wasm.module import Module, routine
from playproof.ceptre.engine.wasm.rules import RULE, Rules
from playproof.ceptre.engine.wasm.text import (
    Function,
    Value,
    Variable,
    Word,
    at,
    differ,
    equal,
    select,
)
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.plan.dense.costs import tries_before_counting
from playproof.ceptre.plan.dense.steps import DensePlan, Draw

#: What `play` gives.
STOPS: tuple[Stop, ...] = ("quiescent", "limit", "violated", "stage")
QUIESCENT, LIMIT, VIOLATED, STAGE = range(4)
#: The rule of a recorded `(quiesce)`.
NO_RULE = -1

_MAX_LOCAL_FLAGS = 128
_MAX_INLINED = 160  # steps of all rules; more would make one function slow to compile


class _Flags:
    """A set of numbers. A small one is in local variables, as many would be slow to compile."""

    def __init__(self, f: Function, module: Module, count: int, first: int) -> None:
        self._f = f
        if count <= _MAX_LOCAL_FLAGS:
            self.words = [f.variable(first) for _ in range(0, count, 64)]
            return
        self.words = [module.cell()[0] for _ in range(0, count, 64)]
        for word in self.words:
            f.set(word, first)

    def has(self, number: int) -> Value:
        return self.words[number // 64] & 1 << number % 64

    def put(self, number: int, present: Word) -> None:
        word = self.words[number // 64]
        self._f.set(word, word & ~(1 << number % 64) | present << number % 64)

    def masks(self, numbers: Iterable[int]) -> list[int]:
        whole = sum(1 << number for number in numbers)
        return [whole >> 64 * place & (1 << 64) - 1 for place in range(len(self.words))]


class Playing:
    """While `recording` is set, each move is put in `last`, and added to the log if there is one.

    `stops` has a word for each place. `play` pauses where that has a bit of its `mode`.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules, self.basics, self.module = rules, rules.basics, rules.module
        self.plan: DensePlan = rules.plan
        self._layout, module = self.basics.layout, self.module
        self._tiers = list(self.plan.schema.setting.tiers.values())
        self._own = self.plan.rules[: len(self.plan.schema.program.rules)]
        self._totals = module.allocate(len(self._own))
        self.stops = module.table([0] * 4 * len(self._tiers))
        self.recording, self.last = module.cell(), module.allocate(rules.row_words)
        #: The end of the log, or 0. And the number of steps at which to trap with `PAUSED`, plus 1.
        self.log, self.pause = module.cell(), module.cell()
        size = sum(len(rule.join.steps) + len(rule.join.tail) + 2 for rule in self._own)
        self._inlined = size <= _MAX_INLINED

    def stop_in(self, stages: Iterable[str], mode: int) -> None:
        """Make `play` pause in these stages whenever it is given this mode."""
        for stage in stages:
            self.module.contents[self.stops.start][4 * self.plan.schema.stages[stage]] |= mode

    @routine
    def play(self, f: Function, limit: Word, mode: Word) -> None:
        """Play at random until the number of steps reaches the limit."""
        watched = len(self._own) + len(self.plan.invariants)
        stale, matching = (_Flags(f, self.module, watched, first) for first in (-1, 0))
        with f.loop() as step:
            for number, invariant in enumerate(self.plan.invariants, len(self._own)):
                with f.when(stale.has(number)):
                    f.give(VIOLATED, when=self.rules.queries.exists(join=invariant))
                    stale.put(number, 0)
            f.give(LIMIT, when=self._layout.steps[0] >= limit)
            place = f.variable(self._layout.place[0])
            f.give(STAGE, when=self.stops[place] & mode)
            f.give(QUIESCENT, when=place & HALTED)
            self.basics.poll(f)
            with self.rules.switch(f, place >> 2, len(self._tiers)) as stages:
                for stage in stages:
                    with f.when(equal(place, 4 * stage + PLAYING)):
                        for tier in self._tiers[stage]:
                            if not tier[0].link:
                                self._tier(f, tier, stale, matching, step)
                    for tier in self._tiers[stage]:
                        if tier[0].link:
                            self._tier(f, tier, stale, matching, step)
        f.give(QUIESCENT)

    def _tier(
        self, f: Function, tier: Sequence[Rule], stale: _Flags, matching: _Flags, step: str
    ) -> None:
        """If a rule of the tier has a match, fire one and jump to the next step."""
        totals, numbers = self._totals, [rule.id for rule in tier]
        draws = {number: draw for number in numbers if (draw := self._own[number].draw)}
        self._recount(f, [number for number in numbers if number not in draws], stale, matching)
        if draws:
            self._draw(f, numbers, draws, stale, matching, step)
            self._recount(f, draws, stale, matching)
        masks = zip(matching.words, matching.masks(numbers), strict=True)
        any_match: Word = 0
        for word, mask in masks:
            any_match = any_match | word & mask if mask else any_match
        with f.when(any_match):
            whole = f.variable(totals[numbers[0]])
            for number in numbers[1:]:
                f.add(whole, totals[number])
            drawn = f.variable(self.basics.below(f, whole))
            for number in numbers:
                with f.when(drawn < totals[number] if number != numbers[-1] else 1):
                    self._take(f, drawn, number)
                    self._disturb(f, number, stale, matching)
                    f.jump(step)
                f.set(drawn, drawn - totals[number])

    def _recount(
        self, f: Function, numbers: Iterable[int], stale: _Flags, matching: _Flags
    ) -> None:
        for number in numbers:
            with f.when(stale.has(number)):
                if self._inlined:
                    total = self.rules.count(f, self._own[number])
                else:
                    total = f.variable(self._count(number=number))
                f.set(self._totals[number], total)
                stale.put(number, 0)
                matching.put(number, differ(total, 0))

    def _draw(
        self,
        f: Function,
        numbers: Sequence[int],
        draws: Mapping[int, Draw],
        stale: _Flags,
        matching: _Flags,
        step: str,
    ) -> None:
        """Draw candidates for as long as counting would take. A counted rule's are its matches."""
        drawings = {number: Drawing(self.rules.queries, f, draw) for number, draw in draws.items()}
        radices: dict[int, list[Word]] = {number: [] for number in draws}
        sizes: dict[int, Word] = {number: self._totals[number] for number in numbers}
        for number, drawing in drawings.items():
            may_match = stale.has(number) | matching.has(number)
            sizes[number] = f.let(select(may_match, drawing.candidates(radices[number]), 0))
        whole = f.let(sum(sizes.values()))
        tries = tries_before_counting([self._own[number] for number in draws])
        with f.when(whole), f.each(0, tries), f.block() as again:
            drawn = f.variable(self.basics.below(f, whole))
            for number in numbers:
                with f.when(drawn < sizes[number]):
                    if number in draws:
                        with drawings[number].attempt(drawn, radices[number]) as joins:
                            self._fire(f, joins, number)
                            self._disturb(f, number, stale, matching)
                            f.jump(step)
                        f.jump(again)
                    else:
                        self._take(f, drawn, number)
                        self._disturb(f, number, stale, matching)
                        f.jump(step)
                f.set(drawn, drawn - sizes[number])

    def _disturb(self, f: Function, number: int, stale: _Flags, matching: _Flags) -> None:
        """What has no match cannot lose one."""
        rule = self._own[number]
        masks = zip(stale.masks(rule.gains), stale.masks(rule.losses), strict=True)
        for word, matches, (gains, losses) in zip(stale.words, matching.words, masks, strict=True):
            if gains or losses:
                f.set(word, word | gains | (matches & losses if losses else 0))

    @routine
    def _count(self, f: Function, *, number: int) -> None:
        f.give(self.rules.count(f, self._own[number]))

    @routine
    def _take_drawn(self, f: Function, drawn: Word, *, number: int) -> None:
        self._fire(f, self.rules.locate(f, self._own[number], f.variable(drawn)), number)

    def _take(self, f: Function, drawn: Variable, number: int) -> None:
        if self._inlined:
            self._fire(f, self.rules.locate(f, self._own[number], drawn), number)
        else:
            f.do(self._take_drawn(drawn, number=number))

    def _fire(self, f: Function, joins: Joins, number: int) -> None:
        with f.when(self.recording[0]):
            self.rules.write_row(f, joins, number, self.last.start)
            f.do(self._record())
        self.rules.fire(f, joins, self._own[number])
        f.add(self._layout.fired[number], 1)
        f.add(self._layout.steps[0], 1)

    @routine
    def _record(self, f: Function) -> None:
        width = self.rules.row_words
        self.basics.fail(f, PAUSED, when=equal(self.pause[0], self._layout.steps[0] + 1))
        with f.when(self.log[0]):
            f.do(self.basics.reserve(self.log[0] + width))
            self.basics.copy(f, self.log[0], self.last.start, width)
            f.add(self.log[0], width)

    @routine
    def list_moves(self, f: Function) -> None:
        """List the matches of the stage or, if it has none, of its links. Gives the list's end."""
        first, place = self.rules.moves, f.variable(self._layout.place[0])
        end = f.variable(first)
        f.give(end, when=place & HALTED)
        with self.rules.switch(f, place >> 2, len(self._tiers)) as stages:
            for stage in stages:
                for tier in self._tiers[stage]:
                    with f.when(1 if tier[0].link else equal(place, 4 * stage + PLAYING)):
                        for rule in tier:
                            f.set(end, self.rules.list_matches(end, number=rule.id))
                        f.give(end, when=end > first)
        f.give(end)

    @routine
    def is_link(self, f: Function, row: Word) -> None:
        links = self.module.table(rule.rule.link is not None for rule in self._own)
        f.give(links[at(row, RULE)])

    @routine
    def apply(self, f: Function, row: Word) -> None:
        """Make a listed move."""
        with f.when(self.recording[0]):
            self.basics.copy(f, self.last.start, row, self.rules.row_words)
            f.do(self._record())
        f.do(self.rules.fire_row(row))
        f.add(self._layout.fired[f.let(at(row, RULE))], 1)
        f.add(self._layout.steps[0], 1)

    @routine
    def quiesce(self, f: Function) -> None:
        with f.when(self.recording[0]):
            f.set(self.last[RULE], NO_RULE)
            f.do(self._record())
        f.add(self._layout.place[0], QUIET)
