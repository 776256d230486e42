"""Syntax trees to typed terms. After a fault a stand-in is returned, so that checking goes on."""

from collections.abc import Mapping, Sequence

from playproof.base.source import did_you_mean
from playproof.base.words import counted
from playproof.ceptre.kernel.parser import ARITHMETIC
from playproof.ceptre.kernel.patterns import (
    OPERATIONS,
    Arithmetic,
    Pattern,
    Struct,
    Successor,
    Var,
)
from playproof.ceptre.kernel.program import Variable
from playproof.ceptre.kernel.signature import STRING, Declaration, Signature
from playproof.ceptre.kernel.syntax import Node, Report
from playproof.ceptre.kernel.terms import Compound, Term
from playproof.ceptre.kernel.trampoline import Deep, descend

MAX_NESTING = 100  # of negations, and of terms with variables; ground terms have no limit
NUMBER = "natural number"  # the type of a calculation that meets none; no name can spell it
_FAULTY = "?"
_MAX_GUESSES = 30  # at what unknown names mean; each compares with every known name


class Scope:
    """The variables of one rule. A negation or a comprehension sees them and adds its own."""

    def __init__(self, outer: "Scope | None" = None) -> None:
        self.variables: list[Variable] = outer.variables if outer else []
        self.mentions: dict[int, list[Node]] = outer.mentions if outer else {}
        self.slots: dict[str, int] = dict(outer.slots) if outer else {}
        self.depth: int = outer.depth + 1 if outer else 0
        #: What to say of a new variable, where none may be introduced.
        self.closed = ""

    def find(self, node: Node) -> int | None:
        return self.slots.get(_key(node))

    def add(self, node: Node) -> int:
        slot = self.slots.setdefault(_key(node), len(self.variables))
        if slot == len(self.variables):
            self.variables.append(Variable(node.text, ""))
            self.mentions[slot] = []
        return slot


def _key(node: Node) -> str:
    return f"_{node.at}" if node.kind == "_" else node.text


class Typer:
    """Checks terms against a signature."""

    def __init__(self, signature: Signature, report: Report, *, ordered: bool) -> None:
        self.signature = signature
        self.report = report
        #: Whether the text is the program itself, where a name is declared before its use.
        self._ordered = ordered
        #: The reference runs facts written inside `#trace` unchecked, so their faults only warn.
        self.lenient = False
        self._unknowns = 0

    def fault(self, node: Node, message: str, hint: str = "") -> None:
        (self.report.warn if self.lenient else self.report.error)(node, message, hint)

    def find(
        self, node: Node, table: Mapping[str, Declaration], what: str, kind: str = ""
    ) -> Declaration | None:
        """A name's declaration. Reports it if there is none, with a hint from the type `kind`."""
        declaration = table.get(node.text)
        if declaration is None:
            if node.text not in self.report.spoilt:
                self._unknown(node, table, what, kind)
        elif self._ordered and declaration.at > node.at and not self.lenient:
            hint = f"move its declaration up from line {self.line(declaration.at)}"
            self.report.error(node, f"`{node.text}` is used before it is declared", hint)
        return declaration

    def _unknown(self, node: Node, table: Mapping[str, Declaration], what: str, kind: str) -> None:
        name, signature = node.text, self.signature
        other = signature.types.get(name) or signature.constructors.get(name)
        if other := other or signature.predicates.get(name):
            actual = other.kind if other.kind in ("type", "constructor") else "predicate"
            self.fault(node, f"`{name}` is a {actual}, but a {what} is needed here")
            return
        self._unknowns += 1
        known = (each.name for each in signature.members(kind) or table.values())
        hint = did_you_mean(name, known) if self._unknowns <= _MAX_GUESSES else ""
        if name.endswith("-o") or name.startswith("-o"):
            hint = "`-o` needs a space on each side"
        elif name[0] in "-/" and name[1:].isdigit():
            hint = f"for arithmetic, put a space after `{name[0]}`"
        elif not hint:
            ending = {"predicate": "pred", "type": "type"}.get(what, "TYPE")
            hint = f"declare it above, as in `{name} : {ending}.`"
        self.fault(node, f"unknown {what} `{name}`", hint)

    def line(self, offset: int) -> int:
        return self.report.source.locate(offset)[0]

    def argument_types(
        self, declaration: Declaration | None, head: Node, arguments: Sequence[Node]
    ) -> tuple[str, ...]:
        """The types that these arguments must have. Reports a wrong number of them."""
        if declaration is not None:
            expected = declaration.arguments
            if len(expected) == len(arguments):
                return expected
            hint = f"it is declared as `{' '.join((head.text, *expected))}`"
            if len(arguments) > len(expected):
                hint += "; is a `*`, a period or a pair of parentheses missing?"
            message = f"`{head.text}` takes {counted(len(expected), 'argument')}"
            self.fault(head, f"{message}, but has {len(arguments) or 'none'} here", hint)
        return ("",) * len(arguments)

    def terms(
        self, nodes: Sequence[Node], kinds: Sequence[str], scope: Scope
    ) -> tuple[Pattern, ...]:
        return tuple([self.term(n, kind, scope) for n, kind in zip(nodes, kinds, strict=True)])

    def term(self, node: Node, kind: str, scope: Scope, *, numeric: bool = False) -> Pattern:
        """`kind` is empty where no type is expected. Numeric places always take numerals."""
        if not node.children:
            return self._leaf(node, kind, scope, numeric)
        return descend(self._nested(node, kind, scope, numeric))[0]

    def infer(self, node: Node, scope: Scope) -> str:
        """The type of a term, as far as it shows without any expectation."""
        stack = [node]
        while stack:
            node = stack.pop()
            head = node.split()[0]
            if node.kind in ARITHMETIC:
                stack += reversed(node.children)
            elif node.is_variable:
                slot = scope.find(node)
                if slot is not None and scope.variables[slot].type:
                    return scope.variables[slot].type
            elif node.kind == "string":
                return STRING
            elif head.text in self.signature.constructors:
                return self.signature.constructors[head.text].result
        return ""

    def check_numeric(self, node: Node, kind: str) -> None:
        if kind not in ("", NUMBER) and kind not in self.signature.naturals:
            hint = "numbers are a `#builtin NAT` type, or a type with only a zero and a successor"
            self.report.error(node, f"this works on numbers, but here it meets a `{kind}`", hint)

    def _leaf(self, node: Node, kind: str, scope: Scope, numeric: bool) -> Pattern:
        if node.is_variable:
            return self._variable(node, kind, scope)
        if node.kind == "name":
            self._constructor(node, (), kind)
            return self._construct(node.text, (), kind)
        if node.kind == "number":
            natural = self.signature.naturals.get(kind)
            if kind and not numeric and not (natural and natural.decimal):
                hint = f"`#builtin NAT {kind}.` makes numerals of that type"
                self.fault(node, f"a numeral is not a `{kind}`", hint)
                if not natural:
                    self.signature.open_types.add(kind)
            return int(node.text)
        if node.kind == "string":
            if kind not in ("", STRING):
                self.report.error(node, f"a string is not a `{kind}`")
            return node.text
        return self._not_a_term(node)

    def _not_a_term(self, node: Node) -> Pattern:
        self.report.error(node, "this is not a term")
        return _FAULTY

    def _variable(self, node: Node, kind: str, scope: Scope) -> Pattern:
        if scope.closed and scope.find(node) is None:
            hint = did_you_mean(node.text, (*scope.slots, *self.signature.constructors))
            if "-" in node.text or "/" in node.text:
                hint = "for arithmetic, put spaces around the sign: `(A - 1)`"
            self.report.error(node, f"`{node.text}` {scope.closed}", hint)
            return _FAULTY
        slot = scope.add(node)
        known = scope.variables[slot].type
        if not known:
            scope.variables[slot] = Variable(node.text, kind)
        elif kind not in ("", known):
            line, column = self.report.source.locate(scope.mentions[slot][0].at)
            hint = f"it is a `{known}` at line {line}, column {column}"
            self.report.error(node, f"`{node.text}` is a `{known}`, but here a `{kind}`", hint)
        scope.mentions[slot].append(node)
        return Var(slot)

    def _constructor(self, head: Node, arguments: Sequence[Node], kind: str) -> tuple[str, ...]:
        declaration = self.find(head, self.signature.constructors, "constructor", kind)
        if declaration and kind not in ("", declaration.result):
            message = f"`{head.text}` is a `{declaration.result}`, but a `{kind}` is needed"
            self.fault(head, message, "check the order of the arguments")
        if self.lenient and (
            declaration is None
            or declaration.result != kind
            or len(declaration.arguments) != len(arguments)
        ):
            self.signature.open_types.add(kind)
        return self.argument_types(declaration, head, arguments)

    def _construct(self, name: str, arguments: tuple[Pattern, ...], kind: str) -> Pattern:
        ground: list[Term] = [a for a in arguments if isinstance(a, str | int | Compound)]
        if len(ground) == len(arguments):
            return self.signature.construct(name, tuple(ground), kind)
        natural = self.signature.naturals.get(kind)
        if natural and name == natural.successor and len(arguments) == 1:
            return _plus(arguments[0], 1, name)
        return Struct(name, arguments)

    def _nested(
        self, node: Node, kind: str, scope: Scope, numeric: bool
    ) -> Deep[tuple[Pattern, int]]:
        """A term, and how deeply its variables lie."""
        head, nodes = node.split()
        kinds: tuple[str, ...]
        if node.kind in ARITHMETIC:
            self.check_numeric(node, kind)
            nodes, kinds, numeric = node.children, (kind, kind), True
            if kind not in self.signature.naturals and kind != NUMBER:
                kinds = ("", "")
        elif node.kind == "apply" and head.kind == "name":
            kinds, numeric = self._constructor(head, nodes, kind), False
        else:
            return self._not_a_term(node), 0
        arguments, depth = [], 0
        for child, expected in zip(nodes, kinds, strict=True):
            if child.children:
                argument, below = yield self._nested(child, expected, scope, numeric)
                depth = max(depth, below)
            else:
                argument = self._leaf(child, expected, scope, numeric)
            arguments.append(argument)
        if node.kind == "apply":
            term = self._construct(head.text, tuple(arguments), kind)
        else:
            term = self._arithmetic(node, arguments[0], arguments[1], kind)
        if isinstance(term, str | int | Compound):
            return term, 0
        if depth >= MAX_NESTING:
            self.report.error(head, f"a term with variables nests at most {MAX_NESTING} deep")
            return _FAULTY, 0
        return term, depth + (not isinstance(term, Successor))

    def _arithmetic(self, node: Node, left: Pattern, right: Pattern, kind: str) -> Pattern:
        if isinstance(left, int) and isinstance(right, int):
            return OPERATIONS[node.kind](left, right)
        natural = self.signature.naturals.get(kind)
        if node.kind == "+" and natural and (natural.closed or natural.successor):
            if isinstance(right, int):
                return _plus(left, right, natural.successor)
            if isinstance(left, int):
                return _plus(right, left, natural.successor)
        return Arithmetic(node.kind, left, right, self.report.place(node))


def _plus(base: Pattern, amount: int, functor: str | None) -> Pattern:
    if isinstance(base, Successor):
        return Successor(base.base, base.amount + amount, functor)
    return Successor(base, amount, functor)
