"""Batches of whole runs inside the module. `engine.stepwise` is the specification."""

from collections.abc import Sequence
from functools import cached_property

from playproof.ceptre.engine.interface import Search, Side, Task
from playproof.ceptre.engine.stepwise import QUIESCE_ODDS
from playproof.ceptre.engine.turns import REST, decision_stages, side_stages
from playproof.ceptre.engine.wasm.keys import KeySet
from playproof.ceptre.engine.wasm.module import routine
from playproof.ceptre.engine.wasm.playing import LIMIT, STAGE, VIOLATED, Playing
from playproof.ceptre.engine.wasm.searching import DECISIONS, NO_GOAL, Searching, scratch_words
from playproof.ceptre.engine.wasm.text import Function, Word, differ, equal, fails, least, select
from playproof.ceptre.engine.wasm.turns import ANYONE, Turns
from playproof.ceptre.kernel.program import Restriction

SAMPLES = 2048  # more than a run of any length can take
_SIDES, INTERACTIVE = 2, 4  # modes of `play`
_RESULT_BITS = 12
_STREAM = 0xD1342543DE82EF95


class Runs:
    """A batch adds to the `totals`, which lie side by side so that the host can clear them.

    Each distinct result is a key: its steps, its stop, and a word for each pattern, player and
    measure. `tallies` has the number of runs for each key.
    """

    def __init__(self, playing: Playing, task: Task) -> None:
        self.playing, self._task = playing, task
        self._basics, self._rules, self._layout = (
            playing.basics,
            playing.rules,
            playing.basics.layout,
        )
        self.module = module = playing.module
        self.turns = Turns(playing, task.sides)
        self.searching = Searching(self.turns)
        playing.stop_in(side_stages(task), _SIDES | DECISIONS)
        playing.stop_in(decision_stages(task.setting), DECISIONS)
        playing.stop_in(task.setting.interactive, INTERACTIVE)
        program, measures = task.setting.program, len(task.measures)
        self.results = KeySet(
            self._basics, 2 + len(task.patterns) + len(program.players) + measures
        )
        #: The run that is being played, its next sample, and its measures at the last one.
        self.run, self.sample, self.values = module.cell(), module.cell(), module.allocate(measures)
        self._resting = module.cell()
        first = module.top
        self.firings, self.coverage = (module.allocate(len(program.rules)) for _ in range(2))
        self.side_turns, self.unrestricted = (module.allocate(len(task.sides)) for _ in range(2))
        self.changes = module.allocate(measures * SAMPLES)
        self.violation = module.cell()  # the first such run, plus 1
        self.tallies = module.allocate(1 << _RESULT_BITS)
        self.totals = range(first, module.top)

    def begin(self, f: Function, seed: Word, run: Word) -> None:
        """Go back to the first state, with the random numbers of one run."""
        f.set(self.run[0], run)
        f.do(self._basics.load_frame(self._layout.start.start))
        f.set(self._layout.random[0], self._basics.mix(f, seed + run * _STREAM))
        f.set(self._resting[0], 0)

    @routine
    def tally(
        self, f: Function, seed: Word, first: Word, end: Word, limit: Word, heap: Word
    ) -> None:
        """Gives the first run that it has not played, as it stops when the results fill up."""
        f.do(self.results.reset(heap, _RESULT_BITS))
        with f.each(first, end) as run:
            f.give(run, when=equal(self.results.count[0], self.results.room))
            self._basics.poll(f)
            self._finish(f, run, f.let(self.play(seed, run, limit)))
        f.give(end)

    @routine
    def play(self, f: Function, seed: Word, run: Word, limit: Word) -> None:
        """Play one run to its end."""
        self.begin(f, seed, run)
        if not self._task.measures:
            f.give(self._play_sides(limit, limit))
            return
        sample = self.sample[0]
        f.set(sample, 0)
        self._basics.clear(f, self.values.start, len(self._task.measures))
        with f.repeat():
            pause = select(sample < 64, sample, (sample % 32 + 32) << (sample // 32 - 1))
            stop = f.variable(self._play_sides(least(f.let(pause), limit), limit))
            for number in range(len(self._task.measures)):
                value = f.let(self._rules.measure(number=number))
                f.add(self.changes[sample + number * SAMPLES], value - self.values[number])
                f.set(self.values[number], value)
            f.give(stop, when=differ(stop, LIMIT) | equal(self._layout.steps[0], limit))
            f.add(sample, 1)

    def _finish(self, f: Function, run: Word, stop: Word) -> None:
        plan, rules = self._basics.plan, self._rules
        f.do(self.searching.pay_at_end(stop))
        words: list[Word] = [self._layout.steps[0], stop]
        words += (rules.queries.exists(join=pattern) for pattern in plan.patterns)
        words += (rules.payoffs[number] for number in range(len(plan.schema.program.players)))
        words += (self.values[number] for number in range(len(plan.measures)))
        key = self.module.allocate(len(words))
        for offset, word in enumerate(words):
            f.set(key[offset], word)
        f.add(self.tallies[f.let(self.results.find(key.start, add=True))], 1)
        for number in range(len(plan.schema.program.rules)):
            fired = f.let(self._layout.fired[number])
            f.add(self.firings[number], fired)
            f.add(self.coverage[number], differ(fired, 0))
        with f.when(equal(stop, VIOLATED) & fails(self.violation[0])):
            f.set(self.violation[0], run + 1)

    def _play_sides(self, pause: Word, limit: Word) -> Word:
        return self._take_turns(pause, limit) if self._task.sides else self.playing.play(pause, 0)

    @routine
    def _take_turns(self, f: Function, pause: Word, limit: Word) -> None:
        turns = self.turns
        with f.repeat():
            stop = f.variable(turns.reach_turn(pause, _SIDES))
            f.give(stop, when=differ(stop, STAGE))
            f.do(turns.begin_turn(ANYONE))
            row = f.variable(0)
            with self._rules.switch(f, turns.side[0], len(self._task.sides)) as sides:
                for number in sides:
                    f.set(row, self._choose(limit, number=number))
                    f.add(self.side_turns[number], 1)
            with f.when(fails(row)):
                f.set(row, turns.draw(-1))
            f.do(self.playing.apply(row))

    @routine
    def _choose(self, f: Function, limit: Word, *, number: int) -> None:
        """The move of the side with this number, or 0 to leave it to chance."""
        turns, how = self.turns, self._task.sides[number].how
        if isinstance(how, Restriction):
            mark = len(restrictions_of(self._task.sides[:number]))
            f.do(turns.restrict(number=mark))
            row = f.variable(turns.draw(1 << mark))
            f.add(self.unrestricted[number], fails(row))
            f.give(row)
        elif isinstance(how, Search):
            forced = equal(turns.end[0], self._rules.moves + self._rules.row_words)
            f.give(0, when=forced | (self._layout.steps[0] < self._resting[0]))
            goal = NO_GOAL if how.goal is None else how.goal
            owner, recording = f.let(turns.owner[0]), turns.look_ahead(f)
            root, scratch = turns.root.start, self._scratch
            made = f.variable(
                self.searching.search(root, 1, how.playouts, limit, goal, owner, scratch)
            )
            turns.come_back(f, recording)
            with f.when(made < how.playouts):
                f.set(self._resting[0], 2 * self._layout.steps[0] + REST)
            f.set(turns.end[0], self.playing.list_moves())
            f.do(turns.begin_turn(owner))
            f.give(self.searching.mark_nodes())

    @cached_property
    def _scratch(self) -> int:
        searches = (side.how for side in self._task.sides if isinstance(side.how, Search))
        return self.module.allocate(scratch_words(max(s.playouts for s in searches))).start

    @routine
    def fuzz(self, f: Function, seed: Word, first: Word, end: Word, limit: Word) -> None:
        """Gives the first run that breaks an invariant, or `end`."""
        playing, queries = self.playing, self._rules.queries
        all_odds = self.module.table(QUIESCE_ODDS)
        with f.each(first, end) as run:
            self.begin(f, seed, run)
            odds = f.let(all_odds[run % len(QUIESCE_ODDS)])
            with f.repeat() as over:
                stop = f.variable(playing.play(limit, select(odds, INTERACTIVE, 0)))
                f.jump(over, when=differ(stop, STAGE))
                wants = fails(self._basics.below(f, odds))
                with f.when(wants), f.when(queries.has_move(queries.first_answer)):
                    f.do(playing.quiesce())
                f.set(stop, playing.play(self._layout.steps[0] + 1, 0))
                f.jump(over, when=differ(stop, LIMIT))
            f.give(run, when=equal(stop, VIOLATED))
        f.give(end)


def restrictions_of(sides: Sequence[Side]) -> list[Restriction]:
    """The restrictions of a plan for these sides, in its order."""
    return [side.how for side in sides if isinstance(side.how, Restriction)]
