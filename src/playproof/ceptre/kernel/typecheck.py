"""Syntax trees to typed terms. A faulty term gets a placeholder, so that checking goes on."""

import re
from collections.abc import Mapping, Sequence

from playproof.ceptre.kernel.parser import ARITHMETIC
from playproof.ceptre.kernel.patterns import OPERATIONS, Arithmetic, Pattern, Struct, Successor, Var
from playproof.ceptre.kernel.program import Variable
from playproof.ceptre.kernel.signature import INTEGER, NUMBER, STRING, Declaration, Signature
from playproof.ceptre.kernel.syntax import Node, Report
from playproof.ceptre.kernel.terms import Compound, Term
from playproof.ceptre.kernel.trampoline import Deep, descend

MAX_NESTING = 100  # of negations, and of terms with variables; ground terms have no limit
_FAULTY = "?"
_FUNCTIONS = {"min": 2, "max": 2, "abs": 1}
_NEGATIVE = re.compile(r"-[1-9][0-9]{0,3999}")


class Scope:
    """The variables of one rule. A negation or a comprehension sees them and adds its own."""

    def __init__(self, outer: "Scope | None" = None) -> None:
        self.variables: list[Variable] = outer.variables if outer else []
        self.mentions: dict[int, list[Node]] = outer.mentions if outer else {}
        self.slots: dict[str, int] = dict(outer.slots) if outer else {}
        self.depth: int = outer.depth + 1 if outer else 0
        #: Where no variable may be introduced, the fault that a new one is.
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
    """Checks terms against a signature. In an `ordered` text, which is the program itself, a name
    must be declared before it is used."""

    def __init__(self, signature: Signature, report: Report, *, ordered: bool) -> None:
        self.signature = signature
        self.report = report
        self._ordered = ordered
        #: The reference runs facts written inside `#trace` unchecked, so their faults only warn.
        self.lenient = False

    def fault(self, node: Node, code: str, **details: object) -> None:
        (self.report.warn if self.lenient else self.report.error)(node, code, **details)

    def find(
        self, node: Node, table: Mapping[str, Declaration], what: str, kind: str = ""
    ) -> Declaration | None:
        """A name's declaration in a table of `what`, if any. `kind` is the type expected."""
        declaration = table.get(node.text)
        if declaration is None and node.text not in self.report.faulty_names:
            self.fault(node, "unknown name", what=what, kind=kind, signature=self.signature)
        elif declaration and self._ordered and declaration.at > node.at and not self.lenient:
            self.report.error(node, "used early", first=declaration.at)
        return declaration

    def atom(
        self, head: Node, nodes: Sequence[Node], scope: Scope
    ) -> tuple[str, tuple[Pattern, ...]]:
        """A predicate's class, such as `pred` or `bwd`, and its arguments."""
        declaration = self.find(head, self.signature.predicates, "predicate")
        pairs = zip(nodes, self._argument_types(declaration, head, nodes), strict=True)
        arguments = tuple([self.term(node, kind, scope) for node, kind in pairs])
        return declaration.kind if declaration else "", arguments

    def term(self, node: Node, kind: str, scope: Scope, *, numeric: bool = False) -> Pattern:
        """`kind` is empty where no type is expected. Numeric places always take numerals."""
        return descend(self._term(node, kind, scope, numeric))[0]

    def infer(self, node: Node, scope: Scope) -> str:
        """The type of a term, as far as it shows without any expectation. A calculation or a
        comparison is signed if any part of it is."""
        kinds, stack = [], [node]
        while stack:
            node = stack.pop()
            head, arguments = node.split()
            if node.is_variable:
                slot = scope.find(node)
                kinds.append("" if slot is None else scope.variables[slot].type)
            elif node.kind == "string":
                kinds.append(STRING)
            elif head.text in self.signature.constructors:
                kinds.append(self.signature.constructors[head.text].result)
            elif _NEGATIVE.fullmatch(node.text):
                kinds += filter(self.is_signed, self.signature.numbers)
            else:
                stack += reversed(arguments or node.children)
        return next(filter(self.is_signed, kinds), None) or next(filter(None, kinds), "")

    def is_signed(self, kind: str) -> bool:
        numbers = self.signature.numbers.get(kind)
        return numbers.signed if numbers else kind == INTEGER

    def check_numeric(self, node: Node, kind: str) -> bool:
        numeric = kind in (NUMBER, INTEGER) or kind in self.signature.numbers
        if kind and not numeric:
            self.report.error(node, "not numeric", kind=kind)
        return numeric

    def _argument_types(
        self, declaration: Declaration | None, head: Node, arguments: Sequence[Node]
    ) -> tuple[str, ...]:
        if declaration and len(declaration.arguments) == len(arguments):
            return declaration.arguments
        if declaration:
            self.fault(head, "wrong arity", expected=declaration.arguments, found=len(arguments))
        return ("",) * len(arguments)

    def _term(
        self, node: Node, kind: str, scope: Scope, numeric: bool
    ) -> Deep[tuple[Pattern, int]]:
        """A term, and how deeply its variables lie."""
        if not node.children:
            return self._leaf(node, kind, scope, numeric), 0
        operator, nodes = self._calculation(node, kind)
        head = node.split()[0]
        if operator:
            kinds: tuple[str, ...] = (kind if self.check_numeric(node, kind) else "",) * 2
        elif node.kind == "apply" and head.kind == "name":
            nodes = node.children[1:]
            kinds = self._constructor(head, nodes, kind)
        else:
            self.report.error(node, "not a term")
            return _FAULTY, 0
        arguments, depth = [], 0
        for child, expected in zip(nodes, kinds, strict=True):
            argument, below = yield self._term(child, expected, scope, bool(operator))
            arguments.append(argument)
            depth = max(depth, below)
        if operator:
            term = self._arithmetic(node, operator, arguments, kind)
        else:
            term = self._construct(head.text, tuple(arguments), kind)
        if isinstance(term, str | int | Compound):
            return term, 0
        if depth >= MAX_NESTING:
            self.report.error(head, "deep term", limit=MAX_NESTING)
            return _FAULTY, 0
        return term, depth if isinstance(term, Successor) else depth + 1

    def _calculation(self, node: Node, kind: str) -> tuple[str, Sequence[Node]]:
        """The operation that a node stands for, if any, and its two operands."""
        head, arguments = node.split()
        if node.kind in ARITHMETIC:
            signed = node.kind == "-" and self.is_signed(kind)
            return "minus" if signed else node.kind, node.children
        declared = head.text in self.signature.constructors
        unchecked = self.lenient and kind not in self.signature.numbers
        if declared or unchecked or _FUNCTIONS.get(head.text) != len(arguments):
            return "", ()
        if head.text != "abs":
            return head.text, arguments
        # Subtracting naturals stops at 0, which would make `abs (A - B)` useless.
        if arguments[0].kind == "-":
            return "distance", arguments[0].children
        return "distance", (arguments[0], head._replace(kind="number", text="0"))

    def _leaf(self, node: Node, kind: str, scope: Scope, numeric: bool) -> Pattern:
        if node.is_variable:
            return self._variable(node, kind, scope)
        if node.kind == "name":
            if self.is_signed(kind) and node.text not in self.signature.constructors:
                if _NEGATIVE.fullmatch(node.text):
                    return int(node.text)
                if node.text[0] == "-" and node.text[1:2].isupper():
                    negated = self._variable(node._replace(text=node.text[1:]), kind, scope)
                    return Arithmetic("minus", 0, negated, self.report.place(node))
            self._constructor(node, (), kind)
            return self._construct(node.text, (), kind)
        if node.kind == "number":
            numbers = self.signature.numbers.get(kind)
            if kind and not numeric and not (numbers and numbers.decimal):
                self.fault(node, "numeral of wrong type", kind=kind)
                if not numbers:
                    self.signature.open_types.add(kind)
            return int(node.text)
        if node.kind != "string":
            self.report.error(node, "not a term")
        elif kind not in ("", STRING):
            self.report.error(node, "string of wrong type", kind=kind)
        elif self._ordered and STRING in self.signature.types:
            self.signature.open_types.add(STRING)  # it holds more than the program's constants
        return node.text

    def _variable(self, node: Node, kind: str, scope: Scope) -> Pattern:
        if scope.closed and scope.find(node) is None:
            self.report.error(node, scope.closed, known=(scope.slots, self.signature.constructors))
            return _FAULTY
        slot = scope.add(node)
        known = scope.variables[slot].type or kind
        scope.variables[slot] = Variable(node.text, known)
        scope.mentions[slot].append(node)
        if kind in ("", known):
            return Var(slot)
        if self.is_signed(kind) and (known == NUMBER or known in self.signature.numbers):
            # A calculation cannot bind its variable, so no natural becomes negative this way.
            return Arithmetic("+", Var(slot), 0, self.report.place(node))
        first = scope.mentions[slot][0].at
        self.report.error(node, "variable of two types", was=known, kind=kind, first=first)
        return Var(slot)

    def _constructor(self, head: Node, arguments: Sequence[Node], kind: str) -> tuple[str, ...]:
        found = self.find(head, self.signature.constructors, "constructor", kind)
        if found and kind and found.result not in ("", kind):
            self.fault(head, "constructor of wrong type", was=found.result, kind=kind)
        fits = found and found.result == kind and len(found.arguments) == len(arguments)
        if self.lenient and not fits:
            self.signature.open_types.add(kind)
        return self._argument_types(found, head, arguments)

    def _construct(self, name: str, arguments: tuple[Pattern, ...], kind: str) -> Pattern:
        ground: list[Term] = [a for a in arguments if isinstance(a, str | int | Compound)]
        if len(ground) == len(arguments):
            return self.signature.construct(name, tuple(ground), kind)
        numbers = self.signature.numbers.get(kind)
        if numbers and name == numbers.successor and len(arguments) == 1:
            return _plus(arguments[0], 1, name)
        return Struct(name, arguments)

    def _arithmetic(self, node: Node, operator: str, operands: list[Pattern], kind: str) -> Pattern:
        left, right = operands
        if isinstance(left, int) and isinstance(right, int):
            return OPERATIONS[operator](left, right)
        numbers = self.signature.numbers.get(kind)
        natural = numbers and not numbers.signed and (numbers.closed or numbers.successor)
        if operator == "+" and numbers and natural:
            if isinstance(right, int):
                return _plus(left, right, numbers.successor)
            if isinstance(left, int):
                return _plus(right, left, numbers.successor)
        return Arithmetic(operator, left, right, self.report.place(node))


def _plus(base: Pattern, amount: int, functor: str | None) -> Pattern:
    if isinstance(base, Successor):
        return Successor(base.base, base.amount + amount, functor)
    return Successor(base, amount, functor)
