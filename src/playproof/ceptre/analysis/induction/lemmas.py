"""Guesses at what holds of every state. Each is true at the start, and many are false later."""

import operator
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from math import gcd
from typing import NamedTuple

from playproof.ceptre.analysis.induction.formulas import (
    Relation,
    Vocabulary,
    all_of,
    numeral,
    quantified,
    same,
    total,
)
from playproof.ceptre.kernel.places import STAGE, stage_fact
from playproof.ceptre.kernel.terms import Fact, Term

_MAX_KEYS = 6  # values of an argument that each get quantities of their own
_MAX_BOUNDS = 60  # of one argument, in each direction
_MAX_MODULUS = 100
_MAX_SUMS = 8  # that are compared in pairs


class Quantity(NamedTuple):
    """How many facts a relation has, or with a `column` the sum of that argument over them.

    With a `key`, which is an argument's position and a value, only the facts with that value count.
    """

    relation: Relation
    key: tuple[int, Term] | None
    column: int | None

    def share(self, arguments: Sequence[str], words: Vocabulary) -> str:
        """What one copy of a fact adds to the quantity."""
        amount = "1" if self.column is None else arguments[self.column]
        return f"(ite {self.covers(arguments, words)} {amount} 0)"

    def covers(self, arguments: Sequence[str], words: Vocabulary) -> str:
        return f"(= {arguments[self.key[0]]} {words.code(self.key[1])})" if self.key else "true"

    def at_start(self, facts: Iterable[Fact]) -> int:
        rows = [f.arguments for f in facts if (f.predicate, f.persistent) == self.relation]
        rows = [row for row in rows if self.key is None or row[self.key[0]] == self.key[1]]
        return len(rows) if self.column is None else sum(_numbers(rows, self.column))

    def show(self, words: Vocabulary) -> str:
        """As in `[coins ann _]`, or `[coins ann #]` for the sum of the marked argument."""
        arguments: list[Term] = ["_"] * len(words.types[self.relation])
        if self.key:
            arguments[self.key[0]] = self.key[1]
        if self.column is not None:
            arguments[self.column] = "#"
        fact = Fact(self.relation.predicate, tuple(arguments), self.relation.persistent)
        return f"[{words.setting.program.signature.show_fact(fact)}]"


class Linear(NamedTuple):
    """A weighted sum of quantities equals `bound`, or is at most that."""

    weights: Mapping[Quantity, int]
    operator: str
    bound: int

    def excess(self, values: Mapping[Quantity, int]) -> int:
        return sum(weight * values[each] for each, weight in self.weights.items()) - self.bound

    def holds(self, values: Mapping[Quantity, int]) -> bool:
        return self.excess(values) == 0 if self.operator == "=" else self.excess(values) <= 0

    def formula(self, names: Mapping[Quantity, str]) -> str:
        terms = (f"(* {numeral(weight)} {names[each]})" for each, weight in self.weights.items())
        return f"({self.operator} {total(terms)} {numeral(self.bound)})"


class Limit(NamedTuple):
    """An argument of every fact of a relation is `<=` or `>=` a number, or a `remainder` by it."""

    relation: Relation
    column: int
    operator: str
    number: int
    remainder: int = 0

    def holds(self, value: int) -> bool:
        if self.operator == "mod":
            return value % self.number == self.remainder
        compare = operator.le if self.operator == "<=" else operator.ge
        return bool(compare(value, self.number))

    def formula(self, arguments: Sequence[str]) -> str:
        formula = f"({self.operator} {arguments[self.column]} {numeral(self.number)})"
        return f"(= {formula} {self.remainder})" if self.operator == "mod" else formula


class Lemmas:
    """The guesses about some relations that still stand. `numbers` are tried as bounds."""

    def __init__(self, words: Vocabulary, relations: Sequence[Relation], numbers: set[int]) -> None:
        self._words = words
        self._relations = relations
        trace = words.setting.trace
        facts = [*trace.facts, stage_fact(trace.stage)]
        quantities = [each for relation in relations for each in self._quantities(relation)]
        self.names = {quantity: f"q{number}" for number, quantity in enumerate(quantities)}
        start = {quantity: quantity.at_start(facts) for quantity in quantities}
        self.linear = [Linear({each: 1}, "=", value) for each, value in start.items()]
        self.linear += (lemma for lemma in _inequalities(start) if lemma.holds(start))
        self.limits: list[Limit] = []
        for relation in relations:
            rows = [f.arguments for f in facts if (f.predicate, f.persistent) == relation]
            for column in self._number_columns(relation):
                values = _numbers(rows, column)
                guesses = _limits(relation, column, numbers, values[0] if values else 0)
                self.limits += (limit for limit in guesses if all(map(limit.holds, values)))

    def _number_columns(self, relation: Relation) -> list[int]:
        numbers = self._words.setting.program.signature.numbers
        return [index for index, kind in enumerate(self._words.types[relation]) if kind in numbers]

    def _quantities(self, relation: Relation) -> Iterator[Quantity]:
        keys: list[tuple[int, Term] | None] = [None]
        for index, kind in enumerate(self._words.types[relation]):
            values = self._words.domain(kind) or ()
            if len(values) <= _MAX_KEYS or kind == STAGE:
                keys += ((index, value) for value in values)
        for key in keys:
            for column in (None, *self._number_columns(relation)):
                yield Quantity(relation, key, column)

    def declarations(self) -> Iterator[str]:
        """The quantities, and how they bear on single facts in any state."""
        yield from (f"(declare-const {name} Int)" for name in self.names.values())
        for quantity in self.names:
            yield from (f"(assert {axiom})" for axiom in self._axioms(quantity))

    def _axioms(self, quantity: Quantity) -> Iterator[str]:
        words, relation = self._words, quantity.relation
        name, size = self.names[quantity], self.names[quantity._replace(column=None)]
        kinds = words.types[relation]
        one, other = [words.fresh() for _ in kinds], [words.fresh() for _ in kinds]

        def counts(fact: Sequence[str]) -> str:
            return f"(and {quantity.covers(fact, words)} (> {words.copies(relation, fact)} 0))"

        def part(fact: Sequence[str]) -> str:
            return (
                words.copies(relation, fact) if quantity.column is None else fact[quantity.column]
            )

        if quantity.column is None:
            yield f"(=> (> {size} 0) {quantified('exists', one, counts(one))})"
        else:
            yield f"(=> (= {size} 0) (= {name} 0))"
            alone = f"(and {counts(one)} (= {size} 1))"
            yield quantified("forall", one, f"(=> {alone} (= {name} {part(one)}))")
        # Where nothing is negative, one or two facts cannot add up to more than all of them do.
        if quantity.column is None or words.is_natural(kinds[quantity.column]):
            yield f"(>= {name} 0)"
            yield quantified("forall", one, f"(=> {counts(one)} (<= {part(one)} {name}))")
            two = f"(and {counts(one)} {counts(other)} (not {same(one, other)}))"
            both = f"(<= (+ {part(one)} {part(other)}) {name})"
            yield quantified("forall", [*one, *other], f"(=> {two} {both})")
            if quantity.column is not None:
                twice = f"(and {counts(one)} (> {words.copies(relation, one)} 1))"
                yield quantified("forall", one, f"(=> {twice} (<= (* 2 {part(one)}) {name}))")

    def hypotheses(self) -> Iterator[str]:
        """That every guess holds before the step."""
        yield from (lemma.formula(self.names) for lemma in self.linear)
        for relation in self._relations:
            fact = [self._words.fresh() for _ in self._words.types[relation]]
            if limits := [each.formula(fact) for each in self.limits if each.relation == relation]:
                present = f"(> {self._words.copies(relation, fact)} 0)"
                yield quantified("forall", fact, f"(=> {present} {all_of(limits)})")

    def admit(self, values: Mapping[Quantity, int]) -> None:
        """Weaken the linear guesses to allow these values.

        Equations that they break are combined into all that they do not, as in Karr's analysis.
        """
        broken = [each for each in self.linear if each.operator == "=" and not each.holds(values)]
        self.linear = [lemma for lemma in self.linear if lemma.holds(values)]
        self.linear += (_cancel(lemma, broken[0], values) for lemma in broken[1:])


def _cancel(one: Linear, other: Linear, values: Mapping[Quantity, int]) -> Linear:
    """The combination of two equations that holds at these values."""
    weights: Counter[Quantity] = Counter()
    bound = 0
    for lemma, factor in ((one, other.excess(values)), (other, -one.excess(values))):
        weights.update({each: weight * factor for each, weight in lemma.weights.items()})
        bound += lemma.bound * factor
    divisor = gcd(bound, *weights.values())
    return Linear({each: n // divisor for each, n in weights.items() if n}, "=", bound // divisor)


def _numbers(rows: Iterable[tuple[Term, ...]], column: int) -> list[int]:
    return [value for row in rows if isinstance(value := row[column], int)]


def _inequalities(start: Mapping[Quantity, int]) -> Iterator[Linear]:
    """A count stays at most 1, or above 0. A sum, or a pair of them, never rises or never falls."""
    sums: dict[Term | None, list[Quantity]] = {}
    for quantity, value in start.items():
        yield Linear({quantity: 1}, "<=", value if quantity.column is not None else max(value, 1))
        yield Linear({quantity: -1}, "<=", -value if quantity.column is not None else -1)
        if quantity.column is not None:
            sums.setdefault(quantity.key[1] if quantity.key else None, []).append(quantity)
    for group in sums.values():
        yield Linear(dict.fromkeys(group, 1), "<=", sum(start[each] for each in group))
        for one, other in combinations(group[:_MAX_SUMS], 2):
            for signs in ((1, 1), (1, -1), (-1, 1)):
                weights = dict(zip((one, other), signs, strict=True))
                at_start = Linear(weights, "<=", 0).excess(start)
                yield from (Linear(weights, "<=", bound) for bound in {at_start, 0})


def _limits(relation: Relation, column: int, numbers: set[int], first: int) -> Iterator[Limit]:
    near = sorted({number + offset for number in (0, *numbers) for offset in (-1, 0, 1)})
    # Of many numbers, the least and the greatest are the likeliest bounds.
    del near[_MAX_BOUNDS // 2 : -_MAX_BOUNDS // 2]
    for bound in near:
        yield Limit(relation, column, "<=", bound)
        yield Limit(relation, column, ">=", bound)
    for modulus in sorted({2, *numbers}):
        if 2 <= modulus <= _MAX_MODULUS:
            yield Limit(relation, column, "mod", modulus, first % modulus)
