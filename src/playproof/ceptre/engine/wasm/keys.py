"""A hash set of keys of equal length, which numbers them in the order of their arrival.

The keys lie side by side. After the room for them comes a table of 32-bit entries, each of which
holds a key's number plus 1 in its low bits, and some bits of the key's hash above those.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from playproof.ceptre.engine.wasm.basics import GOLDEN, Basics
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
)

_ENTRIES = Array(0, 4)
_MAX_UNROLLED = 24  # words of a key


class KeySet:
    """It lies at the end of memory, and grows."""

    def __init__(self, basics: Basics, width: int) -> None:
        self._basics, self.width = basics, width
        self.module = module = basics.module
        self.first, self.count = module.cell(), module.cell()
        self._bits, self._table = module.cell(), module.cell()

    def key(self, number: Word) -> Value:
        return self.first[0] + number * self.width

    @property
    def room(self) -> Value:
        """How many keys fit before it must grow."""
        return 3 << self._bits[0] - 2

    @property
    def grown_words(self) -> Value:
        """The memory that it takes once it has grown again."""
        return 2 * self.room * self.width + (1 << self._bits[0])

    @routine
    def reset(self, f: Function, first: Word, bits: Word) -> None:
        f.set(self.first[0], first)
        f.set(self.count[0], 0)
        f.set(self._bits[0], bits - 1)
        f.do(self.grow())

    @routine
    def grow(self, f: Function) -> None:
        """The keys stay where they are, and spread over the old table."""
        f.do(self._basics.reserve(self.first[0] + self.grown_words))
        f.add(self._bits[0], 1)
        f.set(self._table[0], 2 * self.key(self.room))
        self._basics.clear(f, self.key(self.room), 1 << self._bits[0] - 1)
        with f.each(0, self.count[0]) as number:
            place, tag = self._probe(f, f.let(self.key(number)))
            with f.repeat(self._entry(place)):
                f.add(place, 1)
            f.set(self._entry(place), tag + number + 1)

    def _entry(self, place: Value) -> Variable:
        return _ENTRIES[self._table[0] + (place & (1 << self._bits[0]) - 1)]

    def _probe(self, f: Function, key: Word) -> tuple[Variable, Word]:
        """Where in the table to begin looking, and the bits that an entry for the key has."""
        mixed = f.variable(0)
        with self._each_word(f) as offsets:
            for offset in offsets:
                f.set(mixed, (mixed ^ mixed >> 32 ^ at(key + offset)) * GOLDEN)
        whole = self._basics.mix(f, mixed)
        return f.variable(whole >> 32), f.let(whole << self._bits[0] & 0xFFFFFFFF)

    @contextmanager
    def _each_word(self, f: Function) -> Iterator[Sequence[Word]]:
        if self.width <= _MAX_UNROLLED:
            yield range(self.width)
        else:
            with f.each(0, self.width) as offset:
                yield (offset,)

    def prefetch(self, f: Function, first: Word, end: Word) -> None:
        """Touch the entries for some keys, so that their cache misses overlap."""
        with f.each(first, end, self.width) as key:
            f.do(self._entry(self._probe(f, key)[0]))

    @routine
    def find(self, f: Function, key: Word, *, add: bool) -> None:
        """A key's number. If it is new, that is the count before, or without `add` -1."""
        place, tag = self._probe(f, key)
        with f.repeat() as absent:
            entry = f.variable(self._entry(place))
            f.jump(absent, when=fails(entry))
            number = f.variable(entry ^ tag)
            with f.when(equal(number >> self._bits[0], 0)) as other:
                held = f.let(self.key(number - 1))
                with self._each_word(f) as offsets:
                    for offset in offsets:
                        f.jump(other, when=differ(at(held + offset), at(key + offset)))
                f.give(number - 1)
            f.add(place, 1)
        if not add:
            f.give(-1)
            return
        self._basics.copy(f, self.key(self.count[0]), key, self.width)
        f.add(self.count[0], 1)
        f.set(self._entry(place), tag + self.count[0])
        f.give(self.count[0] - 1)
