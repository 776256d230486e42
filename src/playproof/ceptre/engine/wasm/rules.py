"""The code of one rule: count its matches, find the one that a draw names, list them, fire one.

A listed match is a row of words: the fields named below, and then the values of the rule's slots.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from playproof.ceptre.engine.wasm.basics import GOLDEN, Basics
from playproof.ceptre.engine.wasm.joins import Joins, Queries
from playproof.ceptre.engine.wasm.layout import HALTED
from playproof.ceptre.engine.wasm.module import routine
from playproof.ceptre.engine.wasm.text import (
    Function,
    Value,
    Variable,
    Word,
    at,
    differ,
    equal,
    fails,
    operation,
    select,
)
from playproof.ceptre.kernel.comprehensions import MAX_FIRINGS
from playproof.ceptre.plan.dense.steps import Change, Repeat, RulePlan, Sum

#: `KEY` is a hash that tells a rule's matches apart, and `MARK` is for whoever uses the list.
RULE, WEIGHT, OWNER, KEY, MARK, VALUES = range(6)
MAX_MOVES = 1 << 16
_MAX_COMPARED = 3  # cases of a switch; more get a jump table
_GATHERED_WORDS = 1 << 19
_MAX_MEASURE = 1 << 40  # so that a batch of runs can be added up in one word


class Rules:
    """Rules are known by their number in the plan."""

    def __init__(self, basics: Basics) -> None:
        self.basics, self.module, self.plan = basics, basics.module, basics.plan
        self.queries = Queries(basics)
        self.row_words = VALUES + max((len(rule.slots) for rule in self.plan.rules), default=0)
        self.payoffs = self.module.allocate(len(self.plan.schema.program.players))

    @property
    def moves(self) -> int:
        """Where the list of moves begins."""
        return self.basics.buffer("moves", (MAX_MOVES + 1) * self.row_words).start

    def count(self, f: Function, rule: RulePlan) -> Value:
        """The total weight of a rule's matches."""
        if not rule.deciders or self.basics.is_portable:
            return self._count(f, rule)
        key: Word = 0
        bits = 0
        for store in rule.deciders:
            for word, size in self.queries.storage.bits(store):
                key, bits = key | word << bits, bits + size
        # The table holds each total plus 1, so that 0 stands for one that is not known yet.
        known = self.module.allocate(1 << bits, 4)[f.let(key)]
        total = f.variable(known - 1)
        with f.when(total < 0):
            f.set(total, self._count(f, rule))
            f.set(known, select(total < (1 << 32) - 1, total + 1, 0))
        return total

    def _count(self, f: Function, rule: RulePlan) -> Value:
        joins, total = self.queries.joins(f), f.variable(0)
        with joins.each_group(rule.join) as mask:
            f.add(total, _size(mask) * joins.value(rule.join.weight))
            if rule.join.heavy:
                self.basics.check(f, total, self.plan.bounds.weight)
        return total

    def locate(self, f: Function, rule: RulePlan, drawn: Variable) -> Joins:
        """Fill the slots with the match that a number below the total weight names."""
        joins = self.queries.joins(f)
        with f.block() as found:
            with joins.each_group(rule.join) as group:
                weight = f.let(joins.value(rule.join.weight))
                together = f.let(_size(group) * weight)
                with f.when(drawn < together):
                    if rule.join.tail:
                        joins.choose(rule.join, group, drawn // weight)
                    f.jump(found)
                f.set(drawn, drawn - together)
            f.line("unreachable")
        return joins

    def write_row(self, f: Function, joins: Joins, number: int, row: Word) -> None:
        f.set(at(row, RULE), number)
        for offset, slot in enumerate(self.plan.rules[number].slots, VALUES):
            f.set(at(row, offset), joins.slot(slot))

    @routine
    def list_matches(self, f: Function, end: Word, *, number: int) -> None:
        """Add a rule's matches to the list that ends here. Gives its new end."""
        rule, joins, row = self.plan.rules[number], self.queries.joins(f), f.variable(end)
        crowded = self.plan.bounds.fixed("the number of moves at one time", 0, MAX_MOVES)
        with joins.each_match(rule.join):
            full = row >= self.moves + MAX_MOVES * self.row_words
            self.basics.fail(f, crowded.number, MAX_MOVES + 1, when=full)
            self.write_row(f, joins, number, row)
            key: Word = number + 1
            for slot in rule.slots:
                key = key * GOLDEN + joins.slot(slot)
            for field, word in ((WEIGHT, rule.join.weight), (OWNER, rule.owner), (MARK, -1)):
                f.set(at(row, field), joins.value(word))
            f.set(at(row, KEY), key)
            f.add(row, self.row_words)
        f.give(row)

    @routine
    def fire_row(self, f: Function, row: Word) -> None:
        """Change the facts and the place as a listed match says."""
        with self.switch(f, at(row, RULE), len(self.plan.rules)) as cases:
            for number in cases:
                joins = self.queries.joins(f)
                for offset, slot in enumerate(self.plan.rules[number].slots, VALUES):
                    f.set(joins.slot(slot), at(row, offset))
                self.fire(f, joins, self.plan.rules[number])

    @contextmanager
    def switch(self, f: Function, index: Word, count: int) -> Iterator[Iterator[int]]:
        """What is written while the iterator is at a number runs if the index has that number."""

        def cases(done: str) -> Iterator[int]:
            if count <= _MAX_COMPARED:
                for number in range(count):
                    with f.when(equal(chosen, number)):
                        yield number
                        f.jump(done)
                return
            f.line("block " * count)
            f.line(
                f"(br_table {' '.join(map(str, range(count + 1)))} (i32.wrap_i64 {chosen.text}))"
            )
            for number in range(count):
                f.line("end")
                yield number
                f.jump(done)

        chosen = f.variable(index)
        with f.block() as label:
            yield cases(label)

    def fire(self, f: Function, joins: Joins, rule: RulePlan) -> None:
        self._change(f, joins, rule.removals)
        ends: list[Word] = [self.gathered if rule.repeats else 0]
        for repeat in rule.repeats:
            ends.append(self._consume(f, joins, repeat, ends[-1]))
        self._change(f, joins, rule.additions)
        for number, repeat in enumerate(rule.repeats):
            rows = self._each_gathered(f, joins, repeat, ends[number], ends[number + 1])
            with rows as times, f.when(times):
                self._change(f, joins, repeat.additions, f.let(times))
                self.repeated(f, joins, rule, number, times)
        if link := rule.rule.link:
            stage = self.plan.schema.stages[link.target or rule.rule.stage]
            f.set(self.basics.layout.place[0], 4 * stage + (0 if link.target else HALTED))

    def repeated(self, f: Function, joins: Joins, rule: RulePlan, number: int, times: Word) -> None:
        """A rule's `every` with this number has fired so many times. A subclass may note that."""

    def _change(
        self, f: Function, joins: Joins, changes: Sequence[Change], copies: Word = 1
    ) -> None:
        storage = self.queries.storage
        for change in changes:
            key, values = joins.values(change.key), joins.values(change.values)
            if change.action == "add":
                storage.add(f, change.store, key, values, copies)
            elif change.action == "update":
                storage.update(f, change.store, key, values)
            elif change.kept == 0:
                storage.remove(f, change.store, key, values)
            else:
                with f.when(fails(joins.value(change.kept))):
                    storage.remove(f, change.store, key, values)

    @property
    def gathered(self) -> int:
        """Where the matches of `every` are kept while a rule fires."""
        return self.basics.buffer("gathered", _GATHERED_WORDS).start

    def _gather(self, f: Function, end: Variable, words: Sequence[Word]) -> None:
        used = end + len(words) - self.gathered
        self.basics.limit(f, used, "the room for the matches of `every`", _GATHERED_WORDS)
        for offset, word in enumerate(words):
            f.set(at(end, offset), word)
        f.add(end, len(words))

    def _consume(self, f: Function, joins: Joins, repeat: Repeat, first: Word) -> Value:
        """Gather rows of a sort key, how often a match fires, and its slots. Gives their end."""
        end = f.variable(first)
        with joins.each_match(repeat.join):
            words = joins.values((*repeat.order, repeat.join.weight))
            self._gather(f, end, [*words, *map(joins.slot, repeat.slots)])
        if repeat.order:
            f.do(self.basics.sort(first, end, keys=len(repeat.order), width=_width(repeat)))
        with self._each_gathered(f, joins, repeat, first, end) as times:
            if repeat.removals:
                done = f.variable(0)
                with f.loop() as again, joins.each_match(repeat.available):
                    self._change(f, joins, repeat.removals)
                    f.add(done, 1)
                    f.jump(again, when=(done < times) & (done <= MAX_FIRINGS))
                f.set(times, done)
            self.basics.limit(f, times, "the number of times that `every` fires", MAX_FIRINGS)
        return end

    @contextmanager
    def _each_gathered(
        self, f: Function, joins: Joins, repeat: Repeat, first: Word, end: Word
    ) -> Iterator[Variable]:
        with f.each(first, end, _width(repeat)) as row:
            for offset, slot in enumerate(repeat.slots, len(repeat.order) + 1):
                f.set(joins.slot(slot), at(row, offset))
            yield at(row, len(repeat.order))

    @routine
    def holds(self, f: Function, pattern: Word) -> None:
        with self.switch(f, pattern, len(self.plan.patterns)) as cases:
            for number in cases:
                f.give(self.queries.exists(join=self.plan.patterns[number]))

    @routine
    def broken(self, f: Function) -> None:
        """The number of the first invariant that the state breaks, or -1."""
        for number, invariant in enumerate(self.plan.invariants):
            f.give(number, when=self.queries.exists(join=invariant))
        f.give(-1)

    @routine
    def measure(self, f: Function, *, number: int) -> None:
        measure, joins, total = self.plan.measures[number], self.queries.joins(f), f.variable(0)
        bound = self.plan.bounds.fixed("a tracked sum", -_MAX_MEASURE, _MAX_MEASURE)
        with joins.each_match(measure.join):
            f.set(total, self.basics.check(f, total + joins.value(measure.amount), bound))
        f.give(total)

    @routine
    def pay(self, f: Function) -> None:
        """Fill in `payoffs`."""
        self.basics.clear(f, self.payoffs.start, len(self.plan.schema.program.players))
        for payoff in self.plan.payoffs:
            joins = self.queries.joins(f)
            with self._each_distinct(f, joins, payoff):
                account = self.payoffs[f.let(joins.value(payoff.to))]
                paid = account + joins.value(payoff.amount)
                f.set(account, self.basics.check(f, paid, self.plan.bounds.number))

    @contextmanager
    def _each_distinct(self, f: Function, joins: Joins, payoff: Sum) -> Iterator[None]:
        if payoff.distinct is None:
            with joins.each_match(payoff.join):
                yield
            return
        slots = [joins.slot(slot) for slot in payoff.distinct]
        end, width = f.variable(self.gathered), len(slots) + 1
        with joins.each_match(payoff.join):
            self._gather(f, end, [*slots, 0])  # a row must not be empty
        f.do(self.basics.sort(self.gathered, end, keys=len(slots), width=width))
        with f.each(self.gathered, end, width) as row:
            is_new = equal(row, self.gathered)
            for offset, slot in enumerate(slots):
                is_new |= differ(slot, at(row, offset))
            with f.when(is_new):
                for offset, slot in enumerate(slots):
                    f.set(slot, at(row, offset))
                yield


def _size(mask: Word) -> Word:
    return mask.bit_count() if isinstance(mask, int) else operation("popcnt", mask)


def _width(repeat: Repeat) -> int:
    return len(repeat.order) + 1 + len(repeat.slots)
