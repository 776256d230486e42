"""A program's vocabulary, and the printing of terms, which depends on their types."""

import json
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import Literal, NamedTuple

from playproof.ceptre.kernel.terms import Compound, Fact, Facts, Term, compound

MAX_RANGE = 1_000_000  # values of a type that can be gone through one by one
STRING = "string"
# The types of calculations that meet no declared type. No name can spell them.
NUMBER, INTEGER = "natural number", "whole number"

Kind = Literal["type", "constructor", "pred", "bwd", "sense", "action"]


class Declaration(NamedTuple):
    name: str
    kind: Kind
    arguments: tuple[str, ...]
    result: str  # a constructor's type
    at: int


class NumberType(NamedTuple):
    """A type whose values are held as integers: `#builtin NAT`, `#builtin INT`, or one with just a
    zero and a successor. It is closed if it can hold nothing but numbers."""

    zero: str | None
    successor: str | None
    decimal: bool
    closed: bool = True
    signed: bool = False


class Signature:
    def __init__(self) -> None:
        self.types: dict[str, Declaration] = {}
        self.constructors: dict[str, Declaration] = {}
        self.predicates: dict[str, Declaration] = {}
        self.numbers: dict[str, NumberType] = {}
        #: Types that hold more than their constructors: strings, or what was never checked.
        self.open_types: set[str] = set()
        self._members: dict[str, list[Declaration]] = {}
        self._values: dict[str, tuple[Term, ...] | None] = {}

    def declare(self, declaration: Declaration) -> None:
        if declaration.kind == "type":
            self.types[declaration.name] = declaration
        elif declaration.kind == "constructor":
            self.constructors[declaration.name] = declaration
            self._members.setdefault(declaration.result, []).append(declaration)
        else:
            self.predicates[declaration.name] = declaration

    def names(self) -> set[str]:
        return {*self.types, *self.constructors, *self.predicates}

    def members(self, kind: str) -> Sequence[Declaration]:
        """The constructors of a type."""
        return self._members.get(kind, ())

    def values(self, kind: str) -> tuple[Term, ...] | None:
        """All declared values of a type, or None if there is no end to them or too many."""
        if kind not in self._values:
            self._values[kind] = None  # what a recursive type finds when it meets itself
            if kind not in self.numbers and (kind != STRING or self.members(kind)):
                self._values[kind] = self._enumerate(kind)
        return self._values[kind]

    def _enumerate(self, kind: str) -> tuple[Term, ...] | None:
        found: list[Term] = []
        for member in self.members(kind):
            ranges = [self.values(argument) for argument in member.arguments]
            finite = [values for values in ranges if values is not None]
            if len(finite) < len(ranges) or len(found) + prod(map(len, finite)) > MAX_RANGE:
                return None
            found += (self.construct(member.name, row, kind) for row in product(*finite))
        return tuple(found)

    def argument_types(self, name: str, count: int, *, predicate: bool = False) -> tuple[str, ...]:
        """Empty names stand for the types of what was never declared."""
        declaration = (self.predicates if predicate else self.constructors).get(name)
        if declaration is None or len(declaration.arguments) != count:
            return ("",) * count
        return declaration.arguments

    def construct(self, name: str, arguments: tuple[Term, ...], kind: str) -> Term:
        natural = self.numbers.get(kind)
        if natural is not None:
            if not arguments and name == natural.zero:
                return 0
            if name == natural.successor and len(arguments) == 1 and type(arguments[0]) is int:
                return arguments[0] + 1
        return compound(name, arguments) if arguments else name

    def show(self, term: Term, kind: str) -> str:
        """A term as it is written as an argument."""
        if isinstance(term, str):
            return term
        numbers = self.numbers.get(kind)
        unary = numbers if numbers and not numbers.decimal else None
        if isinstance(term, int) and not unary and term.bit_length() < 10_000:
            return str(term)
        from playproof.ceptre.kernel.unfolding import show_compound, show_number

        if isinstance(term, int):
            return show_number(term, *((unary.zero, unary.successor) if unary else (None, None)))
        return show_compound(term, self.show, self.argument_types)

    def tell(self, term: Term, kind: str) -> str:
        """A term as narration shows it: strings unquoted, and numbers in digits."""
        text = self.show(term, NUMBER if isinstance(term, int) else kind)
        if isinstance(term, Compound):
            return text[1:-1]
        return str(json.loads(text)) if kind == STRING and text[:1] == '"' else text

    def show_all(self, head: str, terms: Iterable[Term], kinds: Iterable[str]) -> str:
        return " ".join((head, *map(self.show, terms, kinds)))

    def show_fact(self, fact: Fact) -> str:
        kinds = self.argument_types(fact.predicate, len(fact.arguments), predicate=True)
        text = self.show_all(fact.predicate, fact.arguments, kinds)
        return f"!{text}" if fact.persistent else text

    def show_facts(self, facts: Facts) -> list[str]:
        """Each copy of each fact, in alphabetical order."""
        shown = sorted((self.show_fact(fact), count) for fact, count in facts)
        return [text for text, count in shown for _ in range(count)]
