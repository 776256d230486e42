"""The code that adds and removes facts, and goes through a relation's cells."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from playproof.ceptre.engine.wasm.basics import Basics
from playproof.ceptre.engine.wasm.layout import cell_number, split_number
from playproof.ceptre.engine.wasm.module import routine
from playproof.ceptre.engine.wasm.text import (
    Array,
    Function,
    Value,
    Variable,
    Word,
    at,
    differ,
    equal,
    fails,
    greatest,
    operation,
)
from playproof.ceptre.plan.dense.stores import MASK_BITS, Index, Store

Codes = Sequence[Word]


def _bit(place: Word) -> Word:
    return 1 << (place % MASK_BITS if isinstance(place, int) else place)


def _raise(f: Function, most: Array, value: Word) -> None:
    f.set(most[0], greatest(most[0], f.let(value)))


class Storage:
    """A key gives a code for each of a store's key columns, counted from 0."""

    def __init__(self, basics: Basics) -> None:
        self.module = basics.module
        self._basics, self._layout = basics, basics.layout

    def cell(self, f: Function, store: Store, key: Codes) -> tuple[Word, int]:
        """A pointer and an offset, which together give the cell's first word."""
        arrays = self._layout[store]
        return f.let(cell_number(store, store.keys, key) * arrays.cell_words), arrays.cells.start

    def _mask(self, f: Function, store: Store, index: Index, key: Codes) -> tuple[Variable, Word]:
        """The word of an index that has a key's bit, and the place of that bit in its mask."""
        codes, words = dict(zip(store.keys, key, strict=True)), store.words(index)
        place = cell_number(store, index.given, [codes[column] for column in index.given])
        bit = f.let(cell_number(store, index.columns, [codes[column] for column in index.columns]))
        if words > 1:
            place = place * words + (bit >> 6)
        return self._layout[store].masks[index][f.let(place)], bit

    def has(self, f: Function, store: Store, key: Codes) -> Value:
        """Not 0 if a store without cells has the fact."""
        mask, code = self._mask(f, store, store.primary(), key)
        return mask & _bit(code)

    def bits(self, store: Store) -> list[tuple[Value, int]]:
        """The words that say which facts a small set without values has, each with its length."""
        arrays = self._layout[store]
        if not store.keys:
            return [(arrays.cells[0], 1)]
        index = store.primary()
        size = store.cells(index.columns)
        return [(arrays.masks[index][word], size) for word in range(arrays.mask_words(index))]

    def mark(
        self, f: Function, store: Store, key: Codes, indexes: Sequence[Index], by: int
    ) -> None:
        """Tell indexes that a cell has been filled (by 1) or emptied (by -1)."""
        codes = dict(zip(store.keys, key, strict=True))
        for index in indexes:
            mask, code = self._mask(f, store, index, key)
            flip = _bit(code)
            if supports := self._layout[store].supports.get(index):
                columns = index.given + index.columns
                support = supports[f.let(cell_number(store, columns, [codes[c] for c in columns]))]
                left = f.variable(support + by)
                f.set(support, left)
                flip = flip if by > 0 else equal(left, 0) << code
            f.set(mask, mask | flip if by > 0 else mask ^ flip)
            if by > 0 and (largest := self._layout[store].largest.get(index)):
                group = cell_number(store, index.given, [codes[column] for column in index.given])
                _raise(f, largest, self.group_size(f, store, index, group))

    def group_size(self, f: Function, store: Store, index: Index, group: Word) -> Value:
        """The number of bits in one mask of an index."""
        masks, words, size = self._layout[store].masks[index], store.words(index), f.variable(0)
        first = f.let(group * words)
        with f.each(first, first + words) as word:
            f.add(size, operation("popcnt", masks[word]))
        return size

    def add(self, f: Function, store: Store, key: Codes, values: Codes, copies: Word) -> None:
        basics = self._basics
        if store.is_listed:
            f.do(self._add_to_list(copies, *key, *values, store=store))
            return
        if store.is_bits:
            twice = self.has(f, store, key) | (copies - 1)
            basics.fail(f, store.copies.number, 2, when=twice)
            self.mark(f, store, key, store.indexes, 1)
            return
        cell, start = self.cell(f, store, key)
        before = f.variable(at(cell, start))
        if values:
            with f.when(before):
                for offset, value in enumerate(values, start + 1):
                    basics.fail(f, store.rows.number, 2, when=differ(at(cell, offset), value))
        f.set(at(cell, start), basics.check(f, before + copies, store.copies))
        if store.is_drawn and not store.is_set:
            _raise(f, self._layout[store].most_copies, at(cell, start))
        self.update(f, store, key, values)
        if store.is_set:
            self.mark(f, store, key, store.indexes, 1)
        elif store.indexes:
            with f.when(equal(before, 0)):
                self.mark(f, store, key, store.indexes, 1)

    def update(self, f: Function, store: Store, key: Codes, values: Codes) -> None:
        if values:
            cell, start = self.cell(f, store, key)
            for offset, value in enumerate(values, start + 1):
                f.set(at(cell, offset), value)

    def remove(self, f: Function, store: Store, key: Codes, values: Codes) -> None:
        """What is empty holds only zeros, so that equal states are equal in memory."""
        if store.is_listed:
            f.do(self._remove_from_list(*key, *values, store=store))
        elif store.is_set:
            if not store.is_bits:
                cell, start = self.cell(f, store, key)
                f.set(at(cell, start), 0)
            self._empty(f, store, key)
        else:
            cell, start = self.cell(f, store, key)
            left = f.variable(at(cell, start) - 1)
            f.set(at(cell, start), left)
            if store.indexes or store.values:
                with f.when(equal(left, 0)):
                    self._empty(f, store, key)

    def _empty(self, f: Function, store: Store, key: Codes) -> None:
        self.update(f, store, key, [0] * len(store.values))
        self.mark(f, store, key, store.indexes, -1)

    def _seek(self, f: Function, store: Store, first: Value, values: Codes) -> Variable:
        """The first row of a list whose values are not less than these."""
        row = f.variable(first)
        with f.repeat(at(row)) as found:
            with f.block() as less:
                for offset, value in enumerate(values, 1):
                    f.jump(less, when=at(row, offset) < value)
                    f.jump(found, when=at(row, offset) > value)
                f.jump(found)
            f.add(row, self._layout[store].row_words)
        return row

    @routine
    def _add_to_list(self, f: Function, copies: Word, *codes: Word, store: Store) -> None:
        basics, width = self._basics, self._layout[store].row_words
        key, values = codes[: len(store.keys)], codes[len(store.keys) :]
        first = f.variable(sum(self.cell(f, store, key)))
        with f.when(fails(at(first))):
            self.mark(f, store, key, store.indexes, 1)
        row = self._seek(f, store, first, values)
        is_new = fails(at(row))
        for offset, value in enumerate(values, 1):
            is_new |= differ(at(row, offset), value)
        with f.when(is_new):
            end = f.variable(row)
            with f.repeat(at(end)):
                f.add(end, width)
            rows = basics.check(f, (end - first) // width + 1, store.rows)
            if store.is_drawn:
                _raise(f, self._layout[store].most_rows, rows)
            with f.repeat(end > row):
                basics.copy(f, end, end - width, width)
                f.add(end, -width)
            for offset, value in enumerate((0, *values)):
                f.set(at(row, offset), value)
        f.set(at(row), basics.check(f, at(row) + copies, store.copies))
        if store.is_drawn:
            _raise(f, self._layout[store].most_copies, at(row))

    @routine
    def _remove_from_list(self, f: Function, *codes: Word, store: Store) -> None:
        width = self._layout[store].row_words
        key, values = codes[: len(store.keys)], codes[len(store.keys) :]
        first = f.variable(sum(self.cell(f, store, key)))
        row = self._seek(f, store, first, values)
        f.add(at(row), -1)
        f.give(0, when=at(row))
        with f.loop() as again:
            self._basics.copy(f, row, row + width, width)
            f.add(row, width)
            f.jump(again, when=at(row - width))
        with f.when(fails(at(first))):
            self.mark(f, store, key, store.indexes, -1)

    @contextmanager
    def each_cell(self, f: Function, store: Store) -> Iterator[Codes]:
        """Loop over the keys of the cells that hold something. It needs no derived index."""
        arrays = self._layout[store]
        if not store.is_bits:
            with (
                f.each(0, arrays.cell_count) as cell,
                f.when(arrays.cells[cell * arrays.cell_words]),
            ):
                codes = split_number(store, store.keys, cell)
                yield [f.let(codes[column]) for column in store.keys]
            return
        index = store.primary()
        words = store.words(index)
        with f.each(0, arrays.mask_words(index)) as place:
            given = split_number(store, index.given, place // words)
            codes = {column: f.let(code) for column, code in given.items()}
            with f.each_bit(arrays.masks[index][place]) as bit:
                whole = f.let(bit + place % words * MASK_BITS) if words > 1 else bit
                for column, code in split_number(store, index.columns, whole).items():
                    codes[column] = f.let(code)
                yield [codes[column] for column in store.keys]

    @contextmanager
    def each_row(self, f: Function, store: Store, key: Codes) -> Iterator[Codes]:
        """Loop over the copies and the values of each row of a cell that holds something."""
        if store.is_bits:
            yield [1]
            return
        row, width = f.variable(sum(self.cell(f, store, key))), self._layout[store].row_words
        with f.loop() as again:
            yield [at(row, offset) for offset in range(width)]
            if store.is_listed:
                f.add(row, width)
                f.jump(again, when=at(row))

    def reindex(self, f: Function, store: Store) -> None:
        """Make a store's derived indexes anew from its facts."""
        arrays = self._layout[store]
        derived = [i for i in store.indexes if not store.is_bits or i != store.primary()]
        for index in derived:
            self._basics.clear(f, arrays.masks[index].start, arrays.mask_words(index))
            if supports := arrays.supports.get(index):
                self._basics.clear(f, supports.start, store.cells(index.given + index.columns))
        if derived:
            with self.each_cell(f, store) as key:
                self.mark(f, store, key, derived, 1)
