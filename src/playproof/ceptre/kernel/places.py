"""The places of a net: what is left of a fact once some of it is forgotten.

A place such as `attack ash _` counts all the facts that it stands for. Any way of grouping facts
into places is sound, so a certificate may choose any. A good choice only makes a proof short.
"""

from collections import Counter
from collections.abc import Iterable
from math import inf
from typing import NamedTuple, TypeVar

from playproof.base.errors import LimitReached
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.spans import ANYTHING, NATURAL, Span
from playproof.ceptre.kernel.terms import Fact, Term

MAX_VALUES = 5000  # of one argument
FORGOTTEN = "_"
STAGE = "stage"  # a reserved word, so no predicate has this name

#: A predicate, and the position of one of its arguments, from 0.
Argument = tuple[str, int]
T = TypeVar("T")


class Abstraction(NamedTuple):
    """What a net keeps: these `predicates`, and of them only these `arguments`.

    With no list of predicates it keeps all, and also every argument of a finite type. Numbers above
    `largest` share one place, and so do those below its negative.
    """

    predicates: frozenset[str] | None = None
    arguments: frozenset[Argument] = frozenset()
    largest: int = 0


def stage_fact(stage: str, phase: str = "playing") -> Fact:
    """The stage as one more fact. To a net, a stage is still `playing` after `(quiesce)`."""
    return Fact(STAGE, (stage, phase))


class Places:
    """Takes facts to places. An argument of a place is a value, a range of numbers, or `_`."""

    def __init__(self, signature: Signature, abstraction: Abstraction) -> None:
        self._signature = signature
        self._abstraction = abstraction
        largest = abstraction.largest
        self._above, self._below = f">{largest}", f"<-{largest}"  # no constant has such a name
        #: The two arguments that stand for many numbers.
        self.ranges: dict[Term, Span] = {self._above: (largest + 1, inf)}
        self.ranges[self._below] = (-inf, -largest - 1)

    def domain(self, kind: str) -> tuple[Term, ...] | None:
        """All values of a type, if they are few and no unchecked text can add to them."""
        signature = self._signature
        nested = any(member.arguments for member in signature.members(kind))
        is_open = kind in signature.open_types or (nested and signature.open_types)
        values = signature.values(kind) if kind in signature.types and not is_open else None
        return values if values is not None and len(values) <= MAX_VALUES else None

    def span(self, kind: str) -> Span | None:
        """All values of a type, if it can hold nothing but numbers."""
        number = self._signature.numbers.get(kind)
        if number is None or not number.closed or kind in self._signature.open_types:
            return None
        return ANYTHING if number.signed else NATURAL

    def keeps(self, predicate: str) -> bool:
        return self._abstraction.predicates is None or predicate in self._abstraction.predicates

    def forget(self, predicate: str, arguments: tuple[T, ...]) -> tuple[T | str, ...]:
        """The arguments, with `_` for those not kept. Only finite types and numbers can be kept."""
        kinds = self._signature.argument_types(predicate, len(arguments), predicate=True)
        left: list[T | str] = []
        for index, (argument, kind) in enumerate(zip(arguments, kinds, strict=True)):
            listed = (predicate, index) in self._abstraction.arguments
            if self.domain(kind) is not None:
                kept = listed or self._abstraction.predicates is None
            else:
                kept = predicate == STAGE or (listed and kind in self._signature.numbers)
            left.append(argument if kept else FORGOTTEN)
        return tuple(left)

    def rounded(self, value: Term) -> Term:
        """A value as the argument of a place."""
        if isinstance(value, int) and abs(value) > self._abstraction.largest:
            return self._above if value > 0 else self._below
        return value

    def within(self, argument: Argument, span: Span) -> list[Term]:
        """What an argument of a place may be, if only the span of its value is known."""
        predicate, index = argument
        whole = self.span(self._signature.predicates[predicate].arguments[index])
        if whole is None:
            raise LimitReached(f"argument {index + 1} of `{predicate}` needs what was forgotten")
        edge = self._abstraction.largest + 1
        low, high = (int(min(max(end, whole[0], -edge), edge)) for end in span)
        return [self.rounded(number) for number in range(low, high + 1)]

    def marking(self, facts: Iterable[Fact]) -> Counter[Fact]:
        """How many of a state's facts each place counts."""
        counts: Counter[Fact] = Counter()
        for predicate, arguments, persistent in facts:
            if self.keeps(predicate):
                kept = map(self.rounded, self.forget(predicate, arguments))
                counts[Fact(predicate, tuple(kept), persistent)] += 1
        return counts
