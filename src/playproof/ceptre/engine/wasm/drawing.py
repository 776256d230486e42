"""The code that draws one candidate for a rule, and checks whether it is a match.

A number below the count of candidates is read as digits, one for each choice that the join makes.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from playproof.ceptre.engine.wasm.joins import Joins, Queries
from playproof.ceptre.engine.wasm.layout import cell_number
from playproof.ceptre.engine.wasm.text import (
    Function,
    Value,
    Variable,
    Word,
    at,
    compare,
    fails,
    operation,
)
from playproof.ceptre.plan.dense import steps
from playproof.ceptre.plan.dense.stores import MASK_BITS


class Drawing:
    """Writes one rule's draw into one function."""

    def __init__(self, queries: Queries, f: Function, draw: steps.Draw) -> None:
        self._basics, self._storage, self._f = queries.basics, queries.storage, f
        self._draw, self._joins = draw, queries.joins(f)

    def _radix(self, step: steps.Step) -> Word:
        """How many ways a step has to go on, at most."""
        layout = self._basics.layout
        if isinstance(step, steps.Pick):
            lead = step.masks[0]
            if largest := layout[lead.store].largest.get(lead.index):
                return largest[0]
            return self._storage.group_size(self._f, lead.store, lead.index, 0)
        if isinstance(step, steps.Prove):
            return step.most or 1
        if isinstance(step, steps.Lookup) and step.store.is_listed:
            return layout[step.store].most_rows[0]
        return layout[step.store].most_copies[0] if isinstance(step, steps.Copy) else 1

    def candidates(self, radices: list[Word]) -> Word:
        """Their number, times the rule's weight. It adds each step's radix to the list."""
        product: Word = self._draw.weight
        for step in self._draw.steps:
            radices.append(self._f.let(self._radix(step)))
            if radices[-1] != 1:
                larger = self._basics.times(self._f, product, radices[-1])
                product = self._basics.check(self._f, larger, self._basics.plan.bounds.weight)
        return product

    @contextmanager
    def attempt(self, drawn: Variable, radices: list[Word]) -> Iterator[Joins]:
        """The body runs if the candidate with this number is a match."""
        f, joins = self._f, self._joins
        with f.block() as fail:
            for step, radix in zip(self._draw.steps, radices, strict=True):
                digit: Word = 0
                if radix != 1:
                    rest = f.variable(drawn // radix)
                    digit = f.variable(drawn - rest * radix)
                    f.set(drawn, rest)
                if isinstance(step, steps.Pick):
                    self._pick(step, digit, fail)
                elif isinstance(step, steps.Prove):
                    self._prove(step, digit, fail)
                elif isinstance(step, steps.Copy):
                    f.jump(fail, when=compare("ge_s", digit, joins.value(step.copies)))
                elif isinstance(step, steps.Lookup) and step.store.is_listed:
                    cell, start = self._storage.cell(f, step.store, joins.values(step.key))
                    row = f.let(cell + digit * (1 + len(step.values)))
                    f.jump(fail, when=fails(at(row, start)))
                    joins.read_row(step, row, start)
                else:
                    joins.check(step, fail)
            yield joins

    def _prove(self, step: steps.Prove, rank: Word, fail: str) -> None:
        f, left = self._f, self._f.variable(rank)
        with f.block() as found:
            with self._joins.each_answer(step):
                f.set(left, left - self._joins.slot(step.proofs))
                f.jump(found, when=left < 0)
            f.jump(fail)

    def _pick(self, pick: steps.Pick, rank: Word, fail: str) -> None:
        f, lead = self._f, pick.masks[0]
        bit = f.variable(self._nth_bit(lead, rank, fail) - lead.shift)
        f.jump(fail, when=compare("ge_u", bit, pick.size))
        allowed = self._joins.allowed(pick, f.let(bit >> 6) if pick.size > MASK_BITS else 0)
        f.jump(fail, when=fails(allowed >> bit & 1))
        f.set(self._joins.slot(pick.slot), bit + pick.low)

    def _nth_bit(self, mask: steps.Mask, rank: Word, fail: str) -> Value:
        f, store, words = self._f, mask.store, mask.store.words(mask.index)
        array = self._basics.layout[store].masks[mask.index]
        first = f.let(cell_number(store, mask.index.given, self._joins.values(mask.given)) * words)
        word, left = f.variable(0), f.variable(rank)
        with f.repeat() as found:
            size = f.variable(operation("popcnt", array[first + word]))
            f.jump(found, when=left < size)
            f.set(left, left - size)
            f.add(word, 1)
            f.jump(fail, when=word >= words)
        width = min(store.cells(mask.index.columns), MASK_BITS)
        return word * MASK_BITS + self._basics.select_bit(f, array[first + word], left, width)
