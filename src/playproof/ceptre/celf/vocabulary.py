"""Celf's names and terms, and the relations that stand in for arithmetic and comparison.

Celf has one namespace where Ceptre has four, and no numbers but unary ones.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.terms import Compound, Term

MAX_NUMBER = 10_000

_RESERVED = {"type", "Pi", "PI", "Exists", "EXISTS", "let", "in", "o-"}
_FOREIGN = re.compile(r"[^A-Za-z0-9_'/-]")

# Each relation's number of arguments and clauses. {z} and {s} are the type's constructors, and any
# other name in braces is a relation. Like Playproof's own, subtraction and division are total.
_RELATIONS = {
    "plus": (3, ["{plus} {z} B B", "{plus} ({s} A) B ({s} C) <- {plus} A B C"]),
    "minus": (
        3,
        [
            "{minus} A {z} A",
            "{minus} {z} ({s} B) {z}",
            "{minus} ({s} A) ({s} B) C <- {minus} A B C",
        ],
    ),
    "times": (3, ["{times} {z} B {z}", "{times} ({s} A) B D <- {times} A B C <- {plus} B C D"]),
    "less": (2, ["{less} {z} ({s} B)", "{less} ({s} A) ({s} B) <- {less} A B"]),
    "over": (
        3,
        [
            "{over} A {z} {z}",
            "{over} A B {z} <- {less} A B",
            "{over} A ({s} B) ({s} Q) <- {plus} ({s} B) C A <- {over} C ({s} B) Q",
        ],
    ),
    "mod": (3, ["{mod} A B R <- {over} A B Q <- {times} Q B C <- {minus} A C R"]),
    "min": (3, ["{min} A B C <- {minus} A B D <- {minus} A D C"]),
    "max": (3, ["{max} A B C <- {minus} A B D <- {plus} D B C"]),
    "distance": (3, ["{distance} A B C <- {minus} A B D <- {minus} B A E <- {plus} D E C"]),
    "within": (3, ["{within} K A B <- {plus} A W B <- {plus} D E W <- {plus} A D K"]),
    "equal": (2, ["{equal} A A"]),
}


class Untranslatable(Exception):
    """Its argument names the construct."""


class Vocabulary:
    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        #: Declarations of the relations that have been asked for, each before its first use.
        self.library: list[str] = []
        self._names: dict[object, str] = {}
        self._taken = set(_RESERVED)

    def name(self, space: object, text: str) -> str:
        if (space, text) not in self._names:
            plain = _FOREIGN.sub(lambda char: f"#{ord(char[0]):x};", text.removeprefix("`"))
            plain = plain if plain[0].islower() else f"c{plain}"
            while plain in self._taken:
                plain += "'"
            self._taken.add(plain)
            self._names[space, text] = plain
        return self._names[space, text]

    def fresh(self, text: str) -> str:
        return self.name(len(self._names), text)

    def kind(self, arguments: Sequence[str], result: str) -> str:
        return " -> ".join([*(self.name("term", each) for each in arguments), result])

    def declarations(self) -> Iterator[str]:
        signature = self.signature
        kinds = {kind for d in signature.predicates.values() for kind in d.arguments}
        kinds.update(kind for d in signature.constructors.values() for kind in d.arguments)
        for kind in (*signature.types, *sorted(kinds - signature.types.keys())):
            yield f"{self.name('term', kind)} : type."
        for kind in signature.types:
            for name, arguments in self._members(kind):
                yield f"{name} : {self.kind(arguments, self.name('term', kind))}."

    def _members(self, kind: str) -> list[tuple[str, tuple[str, ...]]]:
        members = [(self.name("term", m.name), m.arguments) for m in self.signature.members(kind)]
        numbers = self.signature.numbers.get(kind)
        if numbers and not numbers.signed:
            if numbers.zero is None:
                members.append((self.zero(kind), ()))
            if numbers.successor is None:
                members.append((self.successor(kind), (kind,)))
        return members

    def require_unsigned(self, kind: str) -> None:
        if kind in self.signature.numbers and self.signature.numbers[kind].signed:
            raise Untranslatable("a signed number")

    def zero(self, kind: str) -> str:
        name = self.signature.numbers[kind].zero
        return self.name("term", name) if name else self.name("own", "z")

    def successor(self, kind: str) -> str:
        name = self.signature.numbers[kind].successor
        return self.name("term", name) if name else self.name("own", "s")

    def above(self, base: str, amount: int, kind: str) -> str:
        self.require_unsigned(kind)
        if amount < 0:
            raise Untranslatable("a signed number")
        if amount > MAX_NUMBER:
            raise Untranslatable(f"a number above {MAX_NUMBER:,}")
        return f"({self.successor(kind)} " * amount + base + ")" * amount

    def constructor(self, name: str, count: int) -> tuple[str, tuple[str, ...]]:
        declaration = self.signature.constructors.get(name)
        if declaration is None or len(declaration.arguments) != count:
            raise Untranslatable("a string" if name.startswith('"') else f"the undeclared `{name}`")
        return self.name("term", name), declaration.arguments

    def term(self, term: Term, kind: str) -> str:
        pieces: list[str] = []
        stack: list[str | tuple[Term, str]] = [(term, kind)]
        while stack:
            if isinstance(top := stack.pop(), str):
                pieces.append(top)
            elif isinstance(top[0], int):
                pieces.append(self.above(self.zero(top[1]), top[0], top[1]))
            elif isinstance(top[0], Compound):
                name, kinds = self.constructor(top[0].functor, len(top[0].arguments))
                stack.append(")")
                for pair in reversed(list(zip(top[0].arguments, kinds, strict=True))):
                    stack += (pair, " ")
                stack.append(f"({name}")
            else:
                pieces.append(self.constructor(top[0], 0)[0])
        return "".join(pieces)

    def relation(self, role: str, kind: str) -> str:
        """The name of a relation on a type. `differ` and `any` go by its constructors."""
        known = ((kind, role), f"{role}/{kind}") in self._names
        name = self.name((kind, role), f"{role}/{kind}")
        if not known:
            writers: dict[str, Callable[[str], Iterator[str]]] = {
                "differ": self._differ,
                "any": self._any,
            }
            arity = _RELATIONS[role][0] if role in _RELATIONS else {"differ": 2, "any": 1}[role]
            self.library.append(f"{name} : {self.kind([kind] * arity, 'type')}.")
            clauses = list(writers[role](kind) if role in writers else self._written(role, kind))
            self.library += (f"{self.fresh(f'{name}/{n}')} : {c}." for n, c in enumerate(clauses))
        return name

    def _written(self, role: str, kind: str) -> Iterator[str]:
        def fill(hole: re.Match[str]) -> str:
            if hole[1] in _RELATIONS:
                return self.relation(hole[1], kind)
            return self.zero(kind) if hole[1] == "z" else self.successor(kind)

        return (re.sub(r"\{(\w+)\}", fill, clause) for clause in _RELATIONS[role][1])

    def _any(self, kind: str) -> Iterator[str]:
        for name, kinds in self._members(kind):
            goals = (f" <- {self.relation('any', k)} A{n}" for n, k in enumerate(kinds))
            yield f"{self.relation('any', kind)} {_shape(name, kinds, 'A')}{''.join(goals)}"

    def _differ(self, kind: str) -> Iterator[str]:
        members, differ = self._members(kind), self.relation("differ", kind)
        for name, kinds in members:
            for other, others in members:
                head = f"{differ} {_shape(name, kinds, 'A')} {_shape(other, others, 'B')}"
                if other != name:
                    yield head
                    continue
                yield from (
                    f"{head} <- {self.relation('differ', k)} A{n} B{n}" for n, k in enumerate(kinds)
                )


def _shape(constructor: str, kinds: Sequence[str], letter: str) -> str:
    arguments = "".join(f" {letter}{number}" for number in range(len(kinds)))
    return f"({constructor}{arguments})" if kinds else constructor
