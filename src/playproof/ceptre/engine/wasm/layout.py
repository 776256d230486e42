"""Where a state lies in memory, and how the host writes and reads one.

A frame is all that changes in a play: the facts, the place, the number of steps, and how often each
rule has fired. The place is four times the stage's number, plus its phase's.

A relation has an array of cells unless its masks say all. A cell is a row of a count and the
values, or a sorted list of such rows that ends with a count of 0. Each index is an array of masks.
One that leaves out some keys also has its supports: for each bit, the number of cells behind it.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from typing import NamedTuple, TypeVar

from playproof.base.clock import check_time
from playproof.ceptre.engine.wasm.module import Module
from playproof.ceptre.engine.wasm.text import Array, Word
from playproof.ceptre.kernel.position import Phase, Position
from playproof.ceptre.kernel.terms import Facts
from playproof.ceptre.plan.dense.bounds import Passed
from playproof.ceptre.plan.dense.steps import DensePlan
from playproof.ceptre.plan.dense.stores import MASK_BITS, Index, Store
from playproof.ceptre.plan.schema import Row

PHASES: tuple[Phase, ...] = ("playing", "quiet", "halted")
PLAYING, QUIET, HALTED = range(3)

_Code = TypeVar("_Code", int, Word)


class Frame(NamedTuple):
    """A frame in the kernel's terms."""

    position: Position
    steps: int = 0
    fired: Sequence[int] = ()


def cell_number(store: Store, columns: Sequence[int], codes: Iterable[_Code]) -> _Code:
    """The place of these codes among all choices of those key columns."""
    number: _Code = 0
    for column, code in zip(columns, codes, strict=True):
        number = number * store.columns[column].size + code
    return number


def split_number(store: Store, columns: Sequence[int], number: _Code) -> dict[int, _Code]:
    """The inverse of `cell_number`, by column."""
    codes = {}
    for column in reversed(columns[1:]):
        size = store.columns[column].size
        codes[column], number = number % size, number // size
    return {**codes, columns[0]: number} if columns else {}


class Arrays:
    """One relation's part of memory."""

    def __init__(self, module: Module, store: Store) -> None:
        self.store = store
        self.row_words = 1 + len(store.values)
        self.cell_words = self.row_words * (store.rows.high + store.is_listed)
        self.cell_count = 0 if store.is_bits else store.cells(store.keys)
        self.cells = module.allocate(self.cell_count * self.cell_words)
        self.masks = {index: module.allocate(self.mask_words(index)) for index in store.indexes}
        self.supports = {
            index: module.allocate(store.cells(index.given + index.columns))
            for index in store.indexes
            if not store.is_full(index) and store.relation.fixed is None
        }
        #: For drawing: the most that a group of an index, a fact or a cell has ever held.
        self.largest = {
            index: module.cell()
            for index in store.indexes
            if index in store.leads and (index.given or store.relation.fixed is not None)
        }
        self.most_copies, self.most_rows = (module.allocate(store.is_drawn) for _ in range(2))

    def mask_words(self, index: Index) -> int:
        return self.store.cells(index.given) * self.store.words(index)

    def write(
        self, words: MutableSequence[int], origin: int, rows: dict[tuple[int, ...], int]
    ) -> None:
        """Enter rows of codes, with their copies. `words` stands for memory from `origin` on."""
        store, filled = self.store, dict[int, int]()
        for row, copies in sorted(rows.items()):
            for column, code in zip(store.columns, row, strict=True):
                if column.bound and not column.low <= code <= column.high:
                    raise Passed(column.bound, code)
            key = {column: row[column] - store.columns[column].low for column in store.keys}
            cell = cell_number(store, store.keys, key.values())
            earlier = filled.get(cell, 0)
            filled[cell] = earlier + 1
            for bound, value in ((store.copies, copies), (store.rows, earlier + 1)):
                if value > bound.high:
                    raise Passed(bound, value)
            if not store.is_bits:
                start = (
                    self.cells.start - origin + cell * self.cell_words + earlier * self.row_words
                )
                for offset, word in enumerate((copies, *(row[column] for column in store.values))):
                    words[start + offset] = word
            if not earlier:
                self._index(words, origin, key)
        if store.is_drawn:
            words[self.most_copies.start - origin] = max(rows.values(), default=1)
            words[self.most_rows.start - origin] = max(filled.values(), default=1)
        for index, largest in self.largest.items():
            keys = (split_number(store, store.keys, cell) for cell in filled)
            bits = {tuple(key[column] for column in index.given + index.columns) for key in keys}
            sizes = Counter(bit[: len(index.given)] for bit in bits)
            words[largest.start - origin] = max(sizes.values(), default=0)

    def _index(self, words: MutableSequence[int], origin: int, key: dict[int, int]) -> None:
        store = self.store
        for index, masks in self.masks.items():
            group = cell_number(store, index.given, [key[column] for column in index.given])
            code = cell_number(store, index.columns, [key[column] for column in index.columns])
            word, bit = divmod(code, MASK_BITS)
            place = masks.start - origin + group * store.words(index) + word
            words[place] |= 1 << bit if bit < MASK_BITS - 1 else -1 << bit  # words are signed
            if supports := self.supports.get(index):
                size = store.cells(index.columns)
                words[supports.start - origin + group * size + code] += 1

    def read(self, words: Sequence[int], origin: int) -> Iterator[tuple[list[int], int]]:
        """The inverse of `write`."""
        store = self.store
        for key, values, copies in (self._bits if store.is_bits else self._rows)(words, origin):
            codes = {column: code + store.columns[column].low for column, code in key.items()}
            codes.update(zip(store.values, values, strict=True))
            yield [codes[column] for column in range(len(codes))], copies

    def _bits(
        self, words: Sequence[int], origin: int
    ) -> Iterator[tuple[dict[int, int], Sequence[int], int]]:
        index = self.store.primary()
        start = self.masks[index].start - origin
        for place, signed in enumerate(words[start : start + self.mask_words(index)]):
            mask = signed % (1 << MASK_BITS)
            while mask:
                group, word = divmod(place, self.store.words(index))
                bit = mask.bit_length() - 1
                mask ^= 1 << bit
                given = split_number(self.store, index.given, group)
                yield given | split_number(self.store, index.columns, word * MASK_BITS + bit), (), 1

    def _rows(
        self, words: Sequence[int], origin: int
    ) -> Iterator[tuple[dict[int, int], Sequence[int], int]]:
        start, step = self.cells.start - origin, self.row_words
        for row, copies in enumerate(
            words[start : start + self.cell_count * self.cell_words : step]
        ):
            if copies:
                key = split_number(self.store, self.store.keys, row * step // self.cell_words)
                yield key, words[start + row * step + 1 : start + (row + 1) * step], copies


class Layout:
    """The frame that the code works on, and the relations that never change."""

    def __init__(self, module: Module, plan: DensePlan) -> None:
        self._plan = plan
        stores = plan.stores.values()
        self.origin = module.top
        self.changing = [Arrays(module, s) for s in stores if s.relation.fixed is None]
        self.fact_words = module.top - self.origin
        self.place, self.steps = module.cell(), module.cell()
        self.fired = module.allocate(len(plan.schema.program.rules))
        self.frame_words = module.top - self.origin
        #: The generator's state follows the frame, so that the two can be saved together.
        self.random = module.cell()
        first = module.top
        fixed = [Arrays(module, store) for store in stores if store.relation.fixed is not None]
        self._arrays = {arrays.store: arrays for arrays in (*self.changing, *fixed)}
        module.contents[first] = words = array("q", bytes(8 * (module.top - first)))
        for arrays in fixed:
            rows = arrays.store.relation.fixed or ()
            arrays.write(words, first, self._encode((row, 1) for row in rows))
        self.start: Array = module.table(self.write(Frame(plan.schema.setting.start())))

    def __getitem__(self, store: Store) -> Arrays:
        return self._arrays[store]

    def _encode(self, rows: Iterable[tuple[Row, int]]) -> dict[tuple[int, ...], int]:
        check_time()
        coded: dict[tuple[int, ...], int] = {}
        for row, copies in rows:
            codes = tuple(map(self._plan.encoding.code, row))
            coded[codes] = coded.get(codes, 0) + copies
        return coded

    def write(self, frame: Frame) -> "array[int]":
        """Raises Passed if the facts do not fit the plan's bounds."""
        words, position = array("q", bytes(8 * self.frame_words)), frame.position
        for arrays in self.changing:
            relation = arrays.store.relation
            held = position.facts.of(relation.name)
            rows = ((relation.row(fact), copies) for fact, copies in held.items())
            arrays.write(words, self.origin, self._encode(rows))
        place = 4 * self._plan.schema.stages[position.stage] + PHASES.index(position.phase)
        for offset, word in enumerate((place, frame.steps, *frame.fired), self.fact_words):
            words[offset] = word
        return words

    def read(self, words: Sequence[int]) -> Frame:
        """The inverse of `write`."""
        schema, facts, term = self._plan.schema, Facts(), self._plan.encoding.term
        for relation in schema.relations.values():
            for row in relation.fixed or ():
                facts.add(relation.fact(row))
        for arrays in self.changing:
            relation = arrays.store.relation
            for codes, copies in arrays.read(words, self.origin):
                facts.add(relation.fact([*map(term, codes, relation.column_types)]), copies)
        place, steps, *fired = words[self.fact_words : self.frame_words]
        position = Position(
            schema.setting, facts, list(schema.stages)[place // 4], PHASES[place % 4]
        )
        return Frame(position, steps, fired)
