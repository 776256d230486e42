"""Tokens to syntax trees, by operator precedence.

No valid text of the reference language changes its meaning: `-`, `/`, `mod` and `in` are names
there, so they are operators only where they could not be names.
"""

from typing import NoReturn

from playproof.base.clock import check_time
from playproof.ceptre.kernel.lexer import tokenize
from playproof.ceptre.kernel.syntax import Node, Report
from playproof.ceptre.kernel.trampoline import Deep, descend

COMPARISONS = ("==", "<>", "<", "<=", ">", ">=", "in")
ARITHMETIC = ("+", "-", "times", "/", "mod")

_PREFIX = 6
_PRECEDENCE = {
    ",": 1,
    **dict.fromkeys(("<-", "o-"), 3),
    **dict.fromkeys(("->", "-o"), 4),
    "*": 5,
    **dict.fromkeys(COMPARISONS, 7),
    "..": 8,
    **dict.fromkeys(("+", "-"), 9),
    **dict.fromkeys(("times", "/", "mod"), 10),
}
_GROUPS_RIGHT = (",", "->", "-o", "*")
_LEAVES = {"name", "number", "string", "_", "pred"}
_CLOSERS = {"(": ")", "{": "}", "[": "]"}
_NAMED_OPERATORS = {"-", "/", "mod"}
_BLOCKS = ("stage", "context", "signature", "strategy")


class Parser:
    """Reads the source of a report, and raises InputError at the first fault. `declared` are the
    names that the program has declared before this text."""

    def __init__(self, report: Report, declared: set[str]) -> None:
        self._report = report
        self._tokens = tokenize(report)
        self._next = 0
        self._declared = declared
        self._classes: set[tuple[str, str]] = set()  # such as ("coin", "pred")
        self._item_start = -1
        self._pair_parentheses()

    def phrase(self) -> Node:
        """A pattern or a fact on its own."""
        node = descend(self._expression(False))
        self._accept(".")
        self._expect("end", "the end")
        return node

    def items(self, opener: Node | None = None) -> list[Node]:
        """Items up to the end of the text, or of the block that `opener` began."""
        items: list[Node] = []
        while not self._accept("}" if opener else "end"):
            items += self._item(in_block=opener is not None)
        return items

    def _at_block(self) -> bool:
        word, name, mark = self._peek(), self._peek(1), self._peek(2)
        marks = ("=", "{") if word.kind == "stage" else ("=",)
        named = word.text in _BLOCKS and name.kind == "name" and mark.kind in marks
        return named or word.kind == "context"

    def _item(self, *, in_block: bool) -> list[Node]:
        if self._at_block() and not in_block:
            return [self._block()]
        is_directive = self._peek().kind == "directive" and not in_block
        items = [self._directive() if is_directive else self._labelled()]
        if items[0].kind == ":" and items[0].children[1].text == "type" and self._accept("="):
            # `suit : type = hearts | spades` stands for three declarations.
            while len(items) == 1 or self._accept("|"):
                member = descend(self._operand(False))
                items.append(Node(":", ":", member.at, member.end, (member, items[0].children[0])))
        self._end_item()
        for item in items:
            if item.kind == ":" and item.children[1].kind in ("name", "pred"):
                name = item.children[0].split()[0].text
                self._declared.add(name)
                self._classes.add((name, item.children[1].text))
        return items

    def _end_item(self) -> None:
        self._expect(".", "a period")

    def _directive(self) -> Node:
        word = self._take()
        if self._peek().kind == ".":
            parts = []
        elif word.text in ("#never", "#legend"):
            parts = [self._labelled()]
        elif word.text == "#payoff":
            parts = [descend(self._operand(True))]
            self._expect("=", "`=`, as in `#payoff P = 1 : winner P.`")
            parts.append(descend(self._expression(True)))
            self._expect(":", "`:`, as in `#payoff P = 1 : winner P.`")
            parts.append(descend(self._expression(False)))
        else:
            parts = descend(self._atoms(False))
        return word._replace(children=tuple(parts))

    def _labelled(self) -> Node:
        """An expression, perhaps after a label and a colon."""
        self._item_start = self._next
        left = descend(self._expression(False))
        if not self._accept(":"):
            return left
        right = descend(self._expression(False))
        return Node(":", ":", left.at, right.end, (left, right))

    def _block(self) -> Node:
        word = self._take()
        name = self._expect("name", f"a name for the {word.text}")
        self._declared.add(name.text)
        self._accept("=")
        opener = self._expect("{", "`{`")
        if word.text == "context":
            body = descend(self._group(opener, False)).children
        else:
            body = tuple(self.items(opener))
        self._accept(".")
        return Node(f"{word.text} block", name.text, name.at, name.end, body)

    def _expression(self, numeric: bool, *, commas: bool = True) -> Deep[Node]:
        """In a numeric expression, which is a term in parentheses, `*` multiplies."""
        operands: list[Node] = []
        operators: list[tuple[int, Node]] = []
        while True:
            check_time()
            while self._peek().kind in ("!", "$", "~"):
                operators.append((_PREFIX, self._take()))
            after_sign = bool(operators) and operators[-1][0] > _PREFIX
            operands.append((yield from self._operand(numeric or after_sign)))
            token = self._peek()
            kind = token.text if token.text == "in" or self._is_operator(token) else token.kind
            kind = "times" if numeric and kind == "*" else kind
            level = _PRECEDENCE.get(kind, 0) if commas or kind != "," else 0
            binds_tighter = level + 1 if level and kind in _GROUPS_RIGHT else level
            while operators and operators[-1][0] >= binds_tighter:
                _reduce(operands, *operators.pop())
            if not level:
                return operands[0]
            operators.append((level, self._take()._replace(kind=kind)))

    def _operand(self, numeric: bool) -> Deep[Node]:
        token, following = self._peek(), self._peek(1)
        if token.kind == "stage" and following.kind == "name":
            self._next += 2
            return Node("stage", following.text, token.at, following.end)
        if token.is_variable and following.kind == ":" and not numeric and self._at_range():
            self._next += 2
            kind = self._expect("name", "the name of a type")
            return Node("range", "", token.at, kind.end, (token, kind))
        if token.is_variable and following.text == "in" and self._at_interval():
            return self._take()
        if token.kind in (".", "}", ")") and self._peek(-1).kind == "-o":
            return Node("()", "", token.at, token.at)
        atoms = yield from self._atoms(numeric)
        if len(atoms) == 1:
            return atoms[0]
        head, arguments = atoms[0].split()
        return Node("apply", "", head.at, atoms[-1].end, (head, *arguments, *atoms[1:]))

    def _at_range(self) -> bool:
        """Whether `P : x` says that P ranges over a type, and does not name an item."""
        name, joined = self._peek(2).text, self._peek(3).kind in ("*", "-o")
        is_type = (name, "type") in self._classes and not self._is_predicate(name)
        return self._next != self._item_start or (joined and is_type)

    def _at_interval(self) -> bool:
        """Whether `K in` goes on to a `..`, and is not a predicate with an argument."""
        ahead = 2
        while self._peek(ahead).kind not in ("..", ".", "end"):
            ahead += 1
        return self._peek(ahead).kind == ".." and not self._is_predicate(self._peek().text)

    def _is_predicate(self, name: str) -> bool:
        return (name, "pred") in self._classes or (name, "bwd") in self._classes

    def _atoms(self, numeric: bool) -> Deep[list[Node]]:
        atoms: list[Node] = []
        while True:
            token = self._peek()
            if token.kind in _LEAVES and not (atoms and self._is_operator(token)):
                atoms.append(self._take())
            elif token.kind == "[" and atoms:
                atoms.append((yield self._options(self._take())))
            elif token.kind in ("(", "{"):
                in_term = numeric or bool(atoms) or self._sign_follows()
                atoms.append((yield self._group(self._take(), in_term and token.kind == "(")))
            elif atoms:
                return atoms
            else:
                self._fail(wanted="a fact or a term", before=self._peek(-1))

    def _is_operator(self, token: Node) -> bool:
        return token.text in _NAMED_OPERATORS and token.text not in self._declared

    def _sign_follows(self) -> bool:
        """Whether a comparison or an arithmetic sign follows the parentheses that open here."""
        after = self._tokens[self._partners.get(self._next, -2) + 1]
        return _PRECEDENCE.get(after.kind, 0) > _PREFIX or self._is_operator(after)

    def _group(self, opener: Node, numeric: bool) -> Deep[Node]:
        closer = _CLOSERS[opener.kind]
        inner = () if self._peek().kind == closer else ((yield from self._expression(numeric)),)
        if closer == "}" and self._peek(1).kind == "}":
            self._accept(".")
        end = self._expect(closer, f"`{closer}`", opener=opener).end
        if opener.kind == "(" and inner:
            return inner[0]
        return Node(opener.kind + closer, "", opener.at, end, inner)

    def _options(self, opener: Node) -> Deep[Node]:
        options: list[Node] = []
        while not options or self._accept(","):
            word = self._expect("name", "an option, such as `priority`")
            value = yield from self._expression(True, commas=False)
            options.append(word._replace(kind="option", children=(value,)))
        end = self._expect("]", "`]`", opener=opener).end
        return Node("[]", "", opener.at, end, tuple(options))

    def _peek(self, ahead: int = 0) -> Node:
        index = self._next + ahead
        return self._tokens[index if index < len(self._tokens) else -1]

    def _take(self) -> Node:
        self._next += 1
        return self._peek(-1)

    def _accept(self, kind: str) -> bool:
        found = self._peek().kind == kind
        if found:
            self._next += 1
        return found

    def _expect(self, kind: str, wanted: str, opener: Node | None = None) -> Node:
        if self._peek().kind != kind:
            self._fail(wanted=wanted, opener=opener)
        return self._take()

    def _fail(self, **details: object) -> NoReturn:
        """The next token is not what is `wanted`."""
        self._report.finish()  # the lexer's faults come first
        raise self._report.place(self._peek()).fault("unexpected", token=self._peek(), **details)

    def _pair_parentheses(self) -> None:
        self._partners: dict[int, int] = {}
        unclosed = []
        for index, token in enumerate(self._tokens):
            if token.kind == "(":
                unclosed.append(index)
            elif token.kind == ")" and unclosed:
                self._partners[unclosed.pop()] = index


def _reduce(operands: list[Node], level: int, operator: Node) -> None:
    right = operands.pop()
    if level == _PREFIX:
        operands.append(Node(operator.kind, operator.text, operator.at, right.end, (right,)))
    else:
        left = operands.pop()
        operands.append(Node(operator.kind, operator.text, left.at, right.end, (left, right)))
