"""A state as a key of few words. Only the facts themselves go in, and the indexes are made anew."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playproof.ceptre.engine.wasm.basics import Basics
from playproof.ceptre.engine.wasm.layout import Arrays
from playproof.ceptre.engine.wasm.module import routine
from playproof.ceptre.engine.wasm.storage import Storage
from playproof.ceptre.engine.wasm.text import Function, Variable, Word, at
from playproof.ceptre.plan.dense.bounds import Bound
from playproof.ceptre.plan.dense.stores import MASK_BITS

_MAX_UNROLLED = 64  # items of one array


class _Items(NamedTuple):
    """Words of the frame at equal distances, each of which needs few bits."""

    start: int
    number: int
    stride: int
    bits: int
    low: int = 0
    bound: Bound | None = None  # to check, if the bits are a guess


class Packing:
    """`width` is the length of a key."""

    def __init__(self, basics: Basics, storage: Storage) -> None:
        self._basics, self._storage, self.module = basics, storage, basics.module
        places = 4 * len(basics.plan.schema.stages)
        every = [_Items(basics.layout.place.start, 1, 1, (places - 1).bit_length())]
        every += (items for arrays in basics.layout.changing for items in self._items(arrays))
        #: Long arrays, which fill whole words in a loop, and the words of all single items.
        self._looped: list[_Items] = []
        self._words: list[list[_Items]] = []
        singles: list[_Items] = []
        for items in every:
            whole = 0
            if items.number > _MAX_UNROLLED:
                whole = items.number - items.number % (MASK_BITS // items.bits)
                self._looped.append(items._replace(number=whole))
            singles += _singles(items, range(whole, items.number))
        free: list[int] = []
        for single in sorted(singles, key=lambda item: -item.bits):
            word = next((n for n, bits in enumerate(free) if bits >= single.bits), len(free))
            if word == len(free):
                free.append(MASK_BITS)
                self._words.append([])
            free[word] -= single.bits
            self._words[word].append(single)
        self.width = len(self._words) + sum(i.number // (MASK_BITS // i.bits) for i in self._looped)

    def _items(self, arrays: Arrays) -> Iterator[_Items]:
        store = arrays.store
        if store.is_bits:
            index = store.primary()
            bits = min(store.cells(index.columns), MASK_BITS)
            yield _Items(arrays.masks[index].start, arrays.mask_words(index), 1, bits)
            return
        rows = arrays.cell_count * arrays.cell_words // arrays.row_words
        bounds = self._basics.plan.bounds
        columns = [store.count.packed(bounds, 2)]
        columns += (store.columns[column].packed(bounds, 5) for column in store.values)
        for offset, (low, high, bound, _) in enumerate(columns):
            bits = max(1, (high - low).bit_length())
            yield _Items(arrays.cells.start + offset, rows, arrays.row_words, bits, low, bound)

    def _each_word(
        self, f: Function, key: Word
    ) -> Iterator[tuple[Variable, Sequence[_Items], Word]]:
        """Each word of a key, with its items and the distance to add to their starts."""
        for offset, items in enumerate(self._words):
            yield at(key, offset), items, 0
        offset = len(self._words)
        for array in self._looped:
            together = MASK_BITS // array.bits
            with f.each(0, array.number // together) as word:
                moved = f.let(word * (together * array.stride))
                yield at(key + word, offset), _singles(array, range(together)), moved
            offset += array.number // together

    @routine
    def pack(self, f: Function, key: Word) -> None:
        for target, items, moved in self._each_word(f, key):
            word, shift = f.variable(0), 0
            for item in items:
                value: Word = at(moved, item.start)
                if item.bound:
                    value = self._basics.check(f, value, item.bound)
                f.set(word, word | (value - item.low) << shift)
                shift += item.bits
            f.set(target, word)

    @routine
    def unpack(self, f: Function, key: Word) -> None:
        for source, items, moved in self._each_word(f, key):
            word, shift = f.variable(source), 0
            for item in items:
                f.set(at(moved, item.start), (word >> shift & (1 << item.bits) - 1) + item.low)
                shift += item.bits
        for arrays in self._basics.layout.changing:
            self._storage.reindex(f, arrays.store)


def _singles(items: _Items, numbers: range) -> list[_Items]:
    return [items._replace(start=items.start + n * items.stride, number=1) for n in numbers]
