"""A module that plays one move at a time without a host, for browsers and game engines.

It imports nothing, and cannot be compiled again, so its bounds are proved or generous. Every export
takes and gives 64-bit integers. An address counts 8-byte words from the start of `memory`.
`docs/export-module.md` describes the exports. The description says where their results lie.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from playproof.base.stored import Json
from playproof.ceptre.engine.interface import Task
from playproof.ceptre.engine.python.engine import PythonEngine
from playproof.ceptre.engine.trial import try_out
from playproof.ceptre.engine.wasm.basics import Basics
from playproof.ceptre.engine.wasm.description import describe_plan
from playproof.ceptre.engine.wasm.host import assemble
from playproof.ceptre.engine.wasm.joins import Joins
from playproof.ceptre.engine.wasm.playing import Playing
from playproof.ceptre.engine.wasm.rules import MARK, OWNER, Rules
from playproof.ceptre.engine.wasm.runs import INTERACTIVE, Runs
from playproof.ceptre.engine.wasm.searching import SCRATCH_WORDS
from playproof.ceptre.engine.wasm.text import Function, Word, at, equal, fails, greatest, select
from playproof.ceptre.engine.wasm.turns import ANYONE
from playproof.ceptre.frontend.checking import require_typed_start
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Query, Restriction
from playproof.ceptre.plan.dense.bounds import Unsupported
from playproof.ceptre.plan.dense.outline import Outline, Questions
from playproof.ceptre.plan.dense.planner import Planner
from playproof.ceptre.plan.dense.steps import DensePlan, RulePlan
from playproof.ceptre.plan.dense.stores import Store

_TRIAL_STEPS = 1000
_EVENT_WORDS = 1 << 17


class Portable(NamedTuple):
    """`description` is JSON that says how to read the module's memory."""

    binary: bytes
    description: dict[str, Json]
    plan: DensePlan


def compile_portable(
    setting: Setting, patterns: Sequence[Query] = (), restrictions: Sequence[Restriction] = ()
) -> Portable:
    """The module can match the `patterns`, search for one, and apply the `restrictions`.

    Raises InputError, with the construct and its position, if the program does not compile.
    """
    require_typed_start(setting)
    invariants = [invariant.pattern for invariant in setting.invariants]
    try:
        outline = Outline(setting, Questions(invariants, patterns, (), restrictions))
        samples = try_out(PythonEngine(Task(setting)), _TRIAL_STEPS).samples
        plan = Planner(outline, [sample.facts for sample in samples], generous=True).plan()
        exports = _Exports(plan, Task(setting, setting.invariants, patterns))
    except Unsupported as fault:
        raise fault.refusal("a WebAssembly module cannot hold") from None
    description = {**describe_plan(plan), "memory": exports.addresses()}
    return Portable(assemble(exports.module.source(exports.module.contents)), description, plan)


class _NarratingRules(Rules):
    """Keeps a row for each match of an `every` that fires: its number in the rule, how often it
    fired, and its slots. Narration inside an `every` needs those."""

    def __init__(self, basics: Basics) -> None:
        super().__init__(basics)
        repeats = [repeat for rule in self.plan.rules for repeat in rule.repeats]
        self.event_words = 2 + max((len(repeat.slots) for repeat in repeats), default=0)
        self.events = self.module.allocate(_EVENT_WORDS if repeats else 0)
        self.event_count, self.narrating = self.module.cell(), self.module.cell()

    def repeated(self, f: Function, joins: Joins, rule: RulePlan, number: int, times: Word) -> None:
        with f.when(self.narrating[0]):
            count, most = self.event_count[0], _EVENT_WORDS // self.event_words
            self.basics.limit(f, count + 1, "the number of matches of `every` in one step", most)
            row = f.let(count * self.event_words + self.events.start)
            slots = map(joins.slot, rule.repeats[number].slots)
            for offset, word in enumerate((number, times, *slots)):
                f.set(at(row, offset), word)
            f.add(count, 1)


class _Exports:
    def __init__(self, plan: DensePlan, task: Task) -> None:
        self._plan = plan
        self._basics = basics = Basics(plan, portable=True)
        self.module = module = basics.module
        self._layout, self._rules = basics.layout, _NarratingRules(basics)
        self._playing = playing = Playing(self._rules)
        self._runs = Runs(playing, task)
        self._turns = self._runs.turns
        self._heap = module.table([0])
        facts = plan.schema.relations.values()
        self._fact_words = 2 + max((relation.width for relation in facts), default=0)
        for name, arity, write in (
            ("reset", 1, self._reset),
            ("list", 0, self._list),
            ("draw", 1, self._draw),
            ("restrict", 1, self._restrict),
            ("apply", 1, self._apply),
            ("quiesce", 0, self._quiesce),
            ("facts", 0, self._facts),
            ("search", 5, self._search),
        ):
            module.define(name, arity, partial(_with_parameters, write))
        module.export("play", 1, lambda steps: playing.play(self._layout.steps[0] + steps, 0))
        module.export("stage", 0, lambda: self._layout.place[0] >> 2)
        module.export("phase", 0, lambda: self._layout.place[0] & 3)
        module.export("steps", 0, lambda: self._layout.steps[0])
        module.export("pay", 0, self._rules.pay)
        module.export("broken", 0, self._rules.broken)
        module.export("holds", 1, self._rules.holds)
        module.export("reserve", 1, basics.reserve)
        module.export("fault", 0, lambda: basics.fault[0])
        module.contents[self._heap.start][0] = module.top

    def addresses(self) -> Json:
        rules, layout = self._rules, self._layout
        return {
            "state": layout.origin,
            "state_words": layout.frame_words + 1,
            "moves": rules.moves,
            "move_words": rules.row_words,
            "events": rules.events.start,
            "event_words": rules.event_words,
            "payoffs": rules.payoffs.start,
            "heap": self.module.top,
            "fact_words": self._fact_words,
        }

    def _reset(self, f: Function, seed: Word) -> None:
        self._runs.begin(f, seed, 0)
        f.set(self._basics.fault[0], 0)
        f.set(self._turns.end[0], self._rules.moves)

    def _index(self, row: Word) -> Word:
        return (row - self._rules.moves) // self._rules.row_words

    def _list(self, f: Function) -> None:
        f.set(self._turns.end[0], self._playing.list_moves())
        f.give(self._index(self._turns.end[0]))

    def _draw(self, f: Function, owner: Word) -> None:
        rules = self._rules
        with f.each(rules.moves, self._turns.end[0], rules.row_words) as row:
            wanted = equal(owner, ANYONE) | equal(owner, at(row, OWNER))
            f.set(at(row, MARK), select(wanted, at(row, MARK), 0))
        drawn = f.variable(self._turns.draw(-1))
        f.give(select(drawn, self._index(drawn), -1))

    def _restrict(self, f: Function, strategy: Word) -> None:
        rules = self._rules
        with rules.switch(f, strategy, len(self._plan.restrictions)) as cases:
            for number in cases:
                f.do(self._turns.restrict(number=number))
                with f.each(rules.moves, self._turns.end[0], rules.row_words) as row:
                    f.set(at(row, MARK), select(at(row, MARK) & 1 << number, -1, 0))

    def _apply(self, f: Function, index: Word) -> None:
        rules = self._rules
        f.give(-1, when=(index < 0) | (index >= self._index(self._turns.end[0])))
        f.set(rules.event_count[0], 0)
        f.set(rules.narrating[0], 1)
        f.do(self._playing.apply(index * rules.row_words + rules.moves))
        f.set(rules.narrating[0], 0)
        f.set(self._turns.end[0], rules.moves)  # the list is out of date
        f.give(rules.event_count[0])

    def _quiesce(self, f: Function) -> None:
        queries = self._rules.queries
        f.give(0, when=fails(self._playing.stops[self._layout.place[0]] & INTERACTIVE))
        f.give(0, when=fails(queries.has_move(queries.first_answer)))
        f.do(self._playing.quiesce())
        f.set(self._turns.end[0], self._rules.moves)
        f.give(1)

    def _facts(self, f: Function) -> None:
        end, storage = f.variable(self._heap[0]), self._rules.queries.storage
        for number, relation in enumerate(self._plan.schema.relations.values()):
            store = self._plan.stores[relation]
            with storage.each_cell(f, store) as key, storage.each_row(f, store, key) as row:
                f.do(self._basics.reserve(end + self._fact_words))
                for offset, word in enumerate((number, row[0], *_columns(store, key, row[1:]))):
                    f.set(at(end, offset), word)
                f.add(end, self._fact_words)
        f.give((end - self._heap[0]) // self._fact_words)

    def _search(
        self, f: Function, playouts: Word, steps: Word, owner: Word, goal: Word, starts: Word
    ) -> None:
        turns, searching, frame = self._turns, self._runs.searching, self._layout.frame_words
        scratch = f.let(self._heap[0] + starts * frame)
        playouts = f.let(greatest(playouts, 1))
        f.do(self._basics.reserve(scratch + (playouts + 1) * SCRATCH_WORDS))
        f.set(self._rules.narrating[0], 0)
        limit, recording = f.let(self._layout.steps[0] + steps), turns.look_ahead(f)
        first = select(starts, self._heap[0], turns.root.start)
        f.do(searching.search(first, greatest(starts, 1), playouts, limit, goal, owner, scratch))
        turns.come_back(f, recording)
        f.set(turns.end[0], self._playing.list_moves())
        f.give(-1, when=equal(turns.end[0], self._rules.moves))
        best = f.let(self._index(searching.mark_nodes()))
        f.do(self._playing.list_moves())
        f.give(best)


def _with_parameters(write: Callable[..., None], f: Function) -> None:
    write(f, *f.parameters)


def _columns(store: Store, key: Sequence[Word], values: Sequence[Word]) -> list[Word]:
    codes = {c: code + store.columns[c].low for c, code in zip(store.keys, key, strict=True)}
    codes.update(zip(store.values, values, strict=True))
    return [codes[column] for column in range(len(codes))]
