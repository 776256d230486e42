"""The premises and conclusions of one rule or clause, as Celf's atoms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from playproof.ceptre.celf.vocabulary import Untranslatable, Vocabulary
from playproof.ceptre.kernel.patterns import Arithmetic, Pattern, Struct, Successor, Var, parts
from playproof.ceptre.kernel.program import Atom, Call, Interval, Premise, Range, Test, Variable

_RENAMED = {"+": "plus", "-": "minus", "/": "over"}
_PLAIN = re.compile("(?!Pi$|PI$|Exists$|EXISTS$)[A-Z][A-Za-z0-9_']*")


class Goal(NamedTuple):
    """An atom. One that is not linear uses no linear fact, or is itself persistent."""

    text: str
    linear: bool

    def __str__(self) -> str:
        return self.text if self.linear else f"!{self.text}"


class Formulas:
    """`persistent` says for each plain premise, by its offset, which kind of fact it takes."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        variables: Sequence[Variable],
        stateful: Iterable[str],
        persistent: Mapping[int, bool],
    ) -> None:
        self._words = vocabulary
        self._variables = variables
        self._stateful = stateful
        self._persistent = persistent
        self._names = [v.name for v in variables]
        for slot, name in enumerate(self._names):
            if self._names.count(name) > 1 or not _PLAIN.fullmatch(name):
                self._names[slot] = f"X/{slot}"
        #: What must be proved, in order. Translating a calculation adds to it.
        self.goals: list[Goal] = []

    def atom(self, predicate: str, arguments: Sequence[Pattern], persistent: bool = False) -> str:
        declaration = self._words.signature.predicates.get(predicate)
        if declaration is None or len(declaration.arguments) != len(arguments):
            raise Untranslatable(f"the undeclared `{predicate}`")
        name = self._words.name("atom", f"{predicate}/always" if persistent else predicate)
        return " ".join((name, *map(self._term, arguments, declaration.arguments)))

    def _term(self, pattern: Pattern, kind: str) -> str:
        words = self._words
        if isinstance(pattern, Var):
            return self._names[pattern.slot]
        words.require_unsigned(kind)
        if isinstance(pattern, Struct):
            name, kinds = words.constructor(pattern.functor, len(pattern.arguments))
            return f"({' '.join((name, *map(self._term, pattern.arguments, kinds)))})"
        if isinstance(pattern, Successor):
            return words.above(self._term(pattern.base, kind), pattern.amount, kind)
        if isinstance(pattern, Arithmetic):
            left, right = self._term(pattern.left, kind), self._term(pattern.right, kind)
            result = f"N/{len(self.goals)}"
            self._relate(
                _RENAMED.get(pattern.operator, pattern.operator), kind, left, right, result
            )
            return result
        return words.term(pattern, kind)

    def _relate(self, role: str, kind: str, *terms: str) -> None:
        self.goals.append(Goal(" ".join((self._words.relation(role, kind), *terms)), False))

    def premise(self, premise: Premise) -> Goal | None:
        """Add a premise's goals. Returns the fact to give back, if it is only read."""
        if isinstance(premise, Atom):
            persistent = premise.mark == "!" or self._persistent[premise.place.at]
            goal = Goal(self.atom(premise.predicate, premise.arguments, persistent), not persistent)
            self.goals.append(goal)
            return goal if premise.mark == "$" and goal.linear else None
        if isinstance(premise, Call):
            text = self.atom(premise.predicate, premise.arguments)
            self.goals.append(Goal(text, premise.predicate in self._stateful))
        elif isinstance(premise, Range):
            kind = self._kind(premise.arguments)
            self._relate("any", kind, self._term(premise.arguments[0], kind))
        elif isinstance(premise, Interval):
            kind = self._kind(premise.arguments)
            self._relate("within", kind, *(self._term(term, kind) for term in premise.arguments))
        elif isinstance(premise, Test):
            self._test(premise)
        else:
            raise Untranslatable("negation")
        return None

    def _kind(self, patterns: Sequence[Pattern]) -> str:
        signature = self._words.signature
        for part in parts(patterns):
            if isinstance(part, Var):
                self._words.require_unsigned(self._variables[part.slot].type)
        for part in parts(patterns):
            if isinstance(part, Var):
                return self._variables[part.slot].type
            name = part if isinstance(part, str) else getattr(part, "functor", None)
            if name in signature.constructors:
                return signature.constructors[name].result
            if isinstance(name, str):
                raise Untranslatable("a string")
        if not signature.numbers:
            raise Untranslatable("a number of no declared type")
        return next(iter(signature.numbers))

    def _test(self, test: Test) -> None:
        kind = self._kind(test.arguments)
        left, right = (self._term(side, kind) for side in test.arguments)
        if test.operator in ("==", "<>"):
            self._relate("equal" if test.operator == "==" else "differ", kind, left, right)
            return
        low, high = (left, right) if test.operator[0] == "<" else (right, left)
        if test.operator in ("<=", ">="):
            high = self._words.above(high, 1, kind)
        self._relate("less", kind, low, high)
