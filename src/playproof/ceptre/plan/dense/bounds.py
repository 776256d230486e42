"""The limits that a dense plan rests on. The code checks each, so a wrong guess is harmless."""

from collections.abc import Hashable
from dataclasses import dataclass

from playproof.base.errors import PlayproofError
from playproof.ceptre.kernel.syntax import Place

MAX_NUMBER = 1 << 61  # the sum of two such numbers still fits in a signed word
MAX_WEIGHT = 1 << 52  # a stage's total still fits in a word, and one weight in a double
MAX_COPIES = 1 << 31


class Unsupported(PlayproofError):
    """The program uses something that only the Python engine can run.

    A pass that knows no place gives the name of the type or the predicate that it is `about`.
    """

    def __init__(self, construct: str, place: Place | None = None, *, about: str = "") -> None:
        super().__init__(f"{construct} (line {place.line})" if place else construct)
        self.construct, self.place, self.about = construct, place, about

    def refusal(self, opening: str) -> PlayproofError:
        """The error for a user who will have no other engine. It points at the place, if any."""
        message = f"{opening} {self.construct}"
        return self.place.error(message) if self.place else PlayproofError(message)


@dataclass(eq=False)
class Bound:
    """Something must lie from `low` to `high`, which may move out to `floor` and `ceiling`."""

    number: int
    subject: str
    low: int
    high: int
    floor: int
    ceiling: int
    growth: int
    #: If several guesses of one family fail, the rest are not trusted either.
    family: str = ""

    @property
    def size(self) -> int:
        return self.high - self.low + 1

    def can_widen(self, value: int) -> bool:
        return self.floor <= value <= self.ceiling

    def widen(self, value: int) -> None:
        """Make room for a value that `can_widen` allows, and for more."""
        if value > self.high:
            self.high = min(self.ceiling, max(value, 1) * self.growth - 1)
        if value < self.low:
            self.low = max(self.floor, min(value, -1) * self.growth)

    def describe(self) -> str:
        """What has happened when the code reports this bound."""
        if self.low:
            return f"{self.subject} left the range from {self.low:,} to {self.high:,}"
        return f"{self.subject} passed {self.high:,}"


class Passed(Exception):
    """A value lies outside its bound."""

    def __init__(self, bound: Bound, value: int) -> None:
        super().__init__(bound.describe())
        self.bound, self.value = bound, value


class Bounds:
    """All bounds of one program, by number from 1. They outlast each plan, and only ever widen."""

    def __init__(self) -> None:
        self._named: dict[Hashable, Bound] = {}
        self.number = self.fixed("a number", -MAX_NUMBER, MAX_NUMBER)
        self.weight = self.fixed("a weight", 0, MAX_WEIGHT)

    def all(self) -> list[Bound]:
        return list(self._named.values())

    def guess(
        self,
        name: Hashable,
        subject: str,
        now: tuple[int, int],
        widest: tuple[int, int],
        growth: int = 4,
        family: str = "",
    ) -> Bound:
        """The bound with this name. Only the first request for it sets its limits."""
        if name not in self._named:
            self._named[name] = Bound(len(self._named) + 1, subject, *now, *widest, growth, family)
        return self._named[name]

    def fixed(self, subject: str, low: int, high: int) -> Bound:
        """A bound that cannot widen."""
        return self.guess((subject, low, high), subject, (low, high), (low, high))
