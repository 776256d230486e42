"""Terms as whole numbers. A number is itself, and any other term is its place in its type.

A constructor's terms are consecutive, in the order of their arguments. Where an argument is a
number its range is a guess. Widening that changes the codes, but never their order.
"""

from bisect import bisect_right
from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.ceptre.kernel.signature import STRING, Signature
from playproof.ceptre.kernel.terms import Compound, Term, compound
from playproof.ceptre.plan.dense.bounds import MAX_NUMBER, Bound, Bounds, Passed, Unsupported
from playproof.ceptre.plan.schema import NUMERAL, PERSISTENCE

_MAX_SORTED = 100_000  # values of a type whose alphabetical order is tabled


class Field(NamedTuple):
    """An argument of a constructor. Only a number has a bound."""

    kind: str
    low: int
    size: int
    bound: Bound | None


class Constructor(NamedTuple):
    name: str
    first: int  # the code of its first term
    fields: tuple[Field, ...]

    @property
    def size(self) -> int:
        return prod(field.size for field in self.fields)


class Vocabulary:
    """The strings, and the numbers inside constructors, that occur in some terms."""

    def __init__(self, terms: Iterable[Term]) -> None:
        strings: set[str] = set()
        self.fields: dict[tuple[str, int], tuple[int, int]] = {}
        waiting, seen = list(set(terms)), set()
        while waiting:
            term = waiting.pop()
            if isinstance(term, str) and term.startswith('"'):
                strings.add(term)
            elif isinstance(term, Compound) and term not in seen:
                seen.add(term)
                waiting += term.arguments
                for index, argument in enumerate(term.arguments):
                    if isinstance(argument, int):
                        low, high = self.fields.get((term.functor, index), (0, 0))
                        self.fields[term.functor, index] = min(low, argument), max(high, argument)
        self.strings = sorted(strings)


class Encoding:
    """The codes under today's bounds. `room` multiplies the range of each number that was seen."""

    def __init__(
        self, signature: Signature, vocabulary: Vocabulary, bounds: Bounds, room: int
    ) -> None:
        self.signature = signature
        self._vocabulary, self._bounds, self._room = vocabulary, bounds, room
        #: The constructors of each type that has been needed.
        self.types: dict[str, list[Constructor]] = {}
        self._constructors: dict[str, Constructor] = {}
        self._places: dict[str, list[int]] = {}
        self._open: set[str] = set()

    def is_number(self, kind: str) -> bool:
        return kind in self.signature.numbers or kind in (NUMERAL, PERSISTENCE)

    def size(self, kind: str) -> int:
        """How many codes a type has that is not one of numbers."""
        members = self._members(kind)
        return max(1, members[-1].first + members[-1].size if members else 0)

    def constructor(self, name: str) -> Constructor:
        if name not in self._constructors:
            declared = self.signature.constructors.get(name)
            self._members(declared.result if declared else STRING)
        if name not in self._constructors:
            raise Unsupported(f"the undeclared term `{name}`")
        return self._constructors[name]

    def _members(self, kind: str) -> list[Constructor]:
        if kind in self.types:
            return self.types[kind]
        if kind in self._open:
            raise Unsupported(f"the type `{kind}`, whose terms can grow without end", about=kind)
        self._open.add(kind)
        declared = [(member.name, member.arguments) for member in self.signature.members(kind)]
        if kind == STRING:
            declared += ((text, ()) for text in self._vocabulary.strings)
        members, first = [], 0
        for name, kinds in declared:
            fields = tuple(self._field(name, index, each) for index, each in enumerate(kinds))
            members.append(Constructor(name, first, fields))
            self._constructors[name] = members[-1]
            first += members[-1].size
        if first > MAX_NUMBER:
            raise Unsupported(f"the type `{kind}`, which has too many terms", about=kind)
        self.types[kind] = members
        return members

    def _field(self, name: str, index: int, kind: str) -> Field:
        if not self.is_number(kind):
            return Field(kind, 0, self.size(kind), None)
        low, high = self._vocabulary.fields.get((name, index), (0, 0))
        high = self._room * max(high + 1, 4) - 1
        low = min(self._room * low, -self._room * 4) if self.signature.numbers[kind].signed else 0
        subject = f"argument {index + 1} of `{name}`"
        bound = self._bounds.guess((name, index), subject, (low, high), (8 * low, 8 * high + 7), 2)
        return Field(kind, bound.low, bound.size, bound)

    def code(self, term: Term) -> int:
        """Raises Passed if a number in the term lies outside its bound."""
        if isinstance(term, int):
            if abs(term) > MAX_NUMBER:
                raise Passed(self._bounds.number, term)
            return term
        if isinstance(term, str):
            return self.constructor(term).first
        constructor, place = self.constructor(term.functor), 0
        for field, argument in zip(constructor.fields, term.arguments, strict=True):
            code = self.code(argument)
            if field.bound and not 0 <= code - field.low < field.size:
                raise Passed(field.bound, code)
            place = place * field.size + code - field.low
        return constructor.first + place

    def term(self, code: int, kind: str) -> Term:
        """The inverse of `code`."""
        if self.is_number(kind):
            return code
        members = self._members(kind)
        member = members[bisect_right(members, code, key=lambda each: each.first) - 1]
        if not member.fields:
            return member.name
        place, arguments = code - member.first, []
        for field in reversed(member.fields):
            place, digit = divmod(place, field.size)
            arguments.append(self.term(digit + field.low, field.kind))
        return compound(member.name, tuple(reversed(arguments)))

    def alphabetical(self, kind: str) -> list[int]:
        """Each code's place, if the terms of a type are sorted as they are written."""
        if self.size(kind) > _MAX_SORTED:
            raise Unsupported(f"the type `{kind}`, which has too many terms to sort", about=kind)
        if kind not in self._places:
            check_time()
            codes = range(self.size(kind) if self._members(kind) else 0)
            written = [self.signature.show(self.term(code, kind), kind) for code in codes]
            places = {text: place for place, text in enumerate(sorted(written))}
            self._places[kind] = [places[text] for text in written]
        return self._places[kind]
