"""The exact odds of each answer of a function that makes random choices.

The function is run once for each sequence of outcomes of its draws, with a generator that follows
a script in place of drawing.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import Any, TypeVar

from playproof.base.errors import LimitReached

T = TypeVar("T")

MAX_RUNS = 10_000


def outcome_odds(function: Callable[[Random], T]) -> dict[T, Fraction]:
    """Raises LimitReached if its draws have more than MAX_RUNS outcomes together."""
    odds: dict[T, Fraction] = defaultdict(Fraction)
    scripts: list[list[int]] = [[]]
    runs = 0
    while scripts:
        generator = _Scripted(scripts.pop())
        answer = function(generator)
        odds[answer] += generator.odds
        scripts += generator.alternatives
        runs += 1
        _require_few(runs + len(scripts))
    return odds


def _require_few(outcomes: int) -> None:
    if outcomes > MAX_RUNS:
        raise LimitReached(
            f"a strategy's random choices have more than {MAX_RUNS:,} outcomes at one turn; "
            "`simulate` can play it"
        )


class _Scripted(Random):
    """Takes the outcomes in its script, and after those the first that is possible."""

    def __new__(cls, script: list[int]) -> "_Scripted":
        return super().__new__(cls)

    def __init__(self, script: list[int]) -> None:
        self._script, self._drawn = script, 0
        self.odds = Fraction(1)
        #: The scripts that take another outcome at one of the draws beyond this script.
        self.alternatives: list[list[int]] = []

    def pick(self, weights: Sequence[Fraction | int]) -> int:
        if self._drawn == len(self._script):
            first, *others = (outcome for outcome, weight in enumerate(weights) if weight > 0)
            self.alternatives += ([*self._script, other] for other in others)
            self._script.append(first)
            _require_few(len(self.alternatives))
        outcome = self._script[self._drawn]
        self._drawn += 1
        self.odds *= Fraction(weights[outcome], sum(weights))
        return outcome

    # `choice`, `randrange`, `randint`, `sample` and `shuffle` all draw through this.
    def _randbelow(self, bound: int) -> int:
        _require_few(bound)
        return self.pick([1] * bound)

    def getrandbits(self, bits: int) -> int:
        return self._randbelow(1 << bits)

    def random(self) -> Any:
        return _Uniform(self)

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        if cum_weights is not None:
            weights = [b - a for a, b in zip([0, *cum_weights], cum_weights, strict=False)]
        exact = [1] * len(population) if weights is None else list(map(_as_written, weights))
        return [population[self.pick(exact)] for _ in range(k)]


class _Uniform:
    """A number from 0 to 1 that is narrowed down only when it is compared."""

    def __init__(self, generator: _Scripted) -> None:
        self._generator = generator
        self._low, self._high = Fraction(0), Fraction(1)

    def __lt__(self, bound: float) -> bool:
        cut = min(max(_as_written(bound), self._low), self._high)
        if self._generator.pick([cut - self._low, self._high - cut]) == 0:
            self._high = cut
            return True
        self._low = cut
        return False

    def __gt__(self, bound: float) -> bool:
        return not self < bound

    __le__, __ge__ = __lt__, __gt__

    def _refuse(self, *_: object) -> Any:
        raise LimitReached(
            "exact odds follow `turn.random.random()` only where it is compared with a number, "
            "as in `turn.random.random() < 0.3`; `simulate` can play this strategy"
        )

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __float__ = _refuse


def _as_written(number: Any) -> Fraction:
    """The fraction that a float such as `0.1` or `1 / 3` was meant to be."""
    if isinstance(number, _Uniform):
        number._refuse()
    return Fraction(number).limit_denominator(10**12)
