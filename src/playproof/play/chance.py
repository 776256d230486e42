"""Seeds and random choices.

Only the Mersenne Twister's raw bits are used: Python is free to change how `randrange` and
`shuffle` spend them, and a seed must mean the same on every machine.
"""

import os
from bisect import bisect_right
from collections.abc import MutableSequence, Sequence
from hashlib import shake_256
from itertools import accumulate
from random import Random
from typing import TypeVar

T = TypeVar("T")


def fresh_seed() -> int:
    """A seed short enough to type again."""
    return int.from_bytes(os.urandom(4)) % 10**9


def weighted_once(weights: Sequence[int], seed: int, stream: int) -> int:
    """An index, with odds in proportion to its weight. For one draw this is far quicker than
    starting a `Chance`. Its 128 spare bits leave no bias that could ever be seen."""
    total = sum(weights)
    digest = shake_256(f"{seed}:{stream}".encode()).digest(total.bit_length() // 8 + 17)
    return bisect_right(list(accumulate(weights)), int.from_bytes(digest) % total)


class Chance:
    """A stream of choices. `Chance(seed, 7)` is the seed's own stream for job 7."""

    def __init__(self, seed: int, *stream: int | str) -> None:
        self.bits = Random(":".join(map(str, (seed, *stream)))).getrandbits

    def below(self, bound: int) -> int:
        """Each of 0 to `bound` - 1 with exactly equal odds."""
        if bound < 1:
            raise ValueError(f"there is nothing below {bound} to choose")
        width = bound.bit_length()
        while (drawn := self.bits(width)) >= bound:
            pass
        return drawn

    def unit(self) -> float:
        """A number from 0 up to but not including 1."""
        return self.bits(53) / 2**53

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def weighted(self, weights: Sequence[int]) -> int:
        """An index, with odds in proportion to its weight."""
        drawn, index = self.below(sum(weights)), 0
        while (drawn := drawn - weights[index]) >= 0:
            index += 1
        return index

    def shuffle(self, items: MutableSequence[T]) -> None:
        for i in range(len(items) - 1, 0, -1):
            j = self.below(i + 1)
            items[i], items[j] = items[j], items[i]

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        """`count` of the options, from different places, in random order."""
        pool = list(options)
        for i in range(count):
            j = i + self.below(len(pool) - i)
            pool[i], pool[j] = pool[j], pool[i]
        return pool[:count]
