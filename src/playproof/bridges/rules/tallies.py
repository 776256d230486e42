"""Numbers that depend on the play, in unary: one literal for each "at least N"."""

from collections.abc import Iterable
from typing import NamedTuple

from playproof.bridges.rules.gates import FALSE, TRUE, Gates


class Tally(NamedTuple):
    """A number from `least` up, which is one greater for each true literal of `more`."""

    least: int = 0
    more: tuple[int, ...] = ()

    @property
    def most(self) -> int:
        return self.least + len(self.more)

    def at_least(self, number: int) -> int:
        if number <= self.least:
            return TRUE
        return self.more[number - self.least - 1] if number <= self.most else FALSE

    def given(self, known: frozenset[int]) -> "Tally":
        """The number where these literals are true."""
        values = (TRUE if lit in known else FALSE if -lit in known else lit for lit in self.more)
        return tally(self.least, values)

    def plus(self, gates: Gates, amount: int, when: int = TRUE) -> "Tally":
        """Adds the amount, which may be negative, if `when` is true. It stops at zero."""
        if when == TRUE and self.least + amount >= 0:
            return Tally(self.least + amount, self.more)
        # The number is at least its lower outcome, and its higher one if the condition suits.
        low, high, rises = (0, amount, when) if amount > 0 else (amount, 0, -when)
        least = max(self.least + low, 0)
        more = (
            gates.any_of((self.at_least(n - low), gates.all_of((rises, self.at_least(n - high)))))
            for n in range(least + 1, self.most + high + 1)
        )
        return tally(least, more)

    def times(self, gates: Gates, other: "Tally") -> "Tally":
        factors = range(max(self.least, 1), self.most + 1)
        more = (
            gates.any_of(
                gates.all_of((self.at_least(factor), other.at_least(-(-product // factor))))
                for factor in factors
            )
            for product in range(self.least * other.least + 1, self.most * other.most + 1)
        )
        return tally(self.least * other.least, more)


ZERO = Tally()


def tally(least: int, more: Iterable[int]) -> Tally:
    """The tally with these literals, of which a constant settles all on one side of it."""
    open_ended: list[int] = []
    for literal in more:
        if literal == FALSE:
            break
        open_ended.append(literal)
        if literal == TRUE:
            least += len(open_ended)
            open_ended.clear()
    return Tally(least, tuple(open_ended))
