"""Tokens to syntax trees, by operator precedence.

After a fault the parser skips to the end of the item, so one pass finds the faults of all items.
No valid text of the reference language changes its meaning: `-`, `/` and `mod` are names there,
so they are operators only where the program has not declared them.
"""

from playproof.ceptre.kernel.lexer import tokenize
from playproof.ceptre.kernel.syntax import Node, Report
from playproof.ceptre.kernel.trampoline import Deep, descend

COMPARISONS = ("==", "<>", "<", "<=", ">", ">=")
ARITHMETIC = ("+", "-", "times", "/", "mod")

_PREFIX = 6
_PRECEDENCE = {
    ",": 1,
    **dict.fromkeys(("<-", "o-"), 3),
    **dict.fromkeys(("->", "-o"), 4),
    "*": 5,
    **dict.fromkeys(COMPARISONS, 7),
    **dict.fromkeys(("+", "-"), 8),
    **dict.fromkeys(("times", "/", "mod"), 9),
}
_GROUPS_RIGHT = (",", "->", "-o", "*")
_LEAVES = {"name", "number", "string", "_", "pred"}
_CLOSERS = {"(": ")", "{": "}", "[": "]"}
_NAMED_OPERATORS = {"-", "/", "mod"}
_BLOCKS = ("stage", "context", "signature", "strategy")


class _Fault(Exception):
    """The item cannot be parsed. The reason has been reported."""


def parse(report: Report) -> list[Node]:
    """The items of a program."""
    return _Parser(report, set()).items(None)


def parse_phrase(report: Report, declared: set[str]) -> Node | None:
    """A pattern or a fact on its own, in a program that has declared these names."""
    return _Parser(report, declared).phrase()


def parse_rules(report: Report, declared: set[str]) -> list[Node]:
    return _Parser(report, declared).items(None)


class _Parser:
    def __init__(self, report: Report, declared: set[str]) -> None:
        self._report = report
        self._tokens = tokenize(report)
        self._next = 0
        self._declared = declared
        self._types: set[str] = set()
        self._predicates: set[str] = set()
        self._item_start = -1
        self._partners = _pair_parentheses(self._tokens)

    def phrase(self) -> Node | None:
        try:
            node = descend(self._expression(False))
            self._accept(".")
            self._expect("end", "the end")
        except _Fault:
            return None
        return node

    def items(self, opener: Node | None) -> list[Node]:
        """Items up to the end of the text, or of the block that `opener` began."""
        items: list[Node] = []
        while True:
            token = self._peek()
            if opener is not None and self._accept("}"):
                return items
            if token.kind == "end" or (opener is not None and self._at_top_level_item()):
                if opener is not None:
                    self._report.error(opener, "this `{` is never closed", "add a `}`")
                return items
            start = self._next
            try:
                items.append(self._item(opener is not None))
            except _Fault:
                self._recover(start, opener is not None)

    def _at_top_level_item(self) -> bool:
        return self._peek().kind == "directive" or self._at_block()

    def _at_block(self) -> bool:
        word, name, mark = self._peek(), self._peek(1), self._peek(2)
        if word.kind == "context":
            return True
        marks = ("=", "{") if word.kind == "stage" else ("=",)
        return word.text in _BLOCKS and name.kind == "name" and mark.kind in marks

    def _recover(self, start: int, in_block: bool) -> None:
        first = self._tokens[start]
        self._report.spoilt.add(self._tokens[start + (first.kind == "context")].text)
        self._next, depth = start, 0
        while (token := self._peek()).kind != "end":
            moved = self._next > start
            if moved and (self._at_top_level_item() or (token.kind == "}" and in_block > depth)):
                return
            self._next += 1
            depth = max(0, depth + (token.kind == "{") - (token.kind == "}"))
            if token.kind in (".", "unclosed"):
                return

    def _item(self, in_block: bool) -> Node:
        token = self._peek()
        if self._at_block():
            return self._block()
        if token.kind == "directive":
            self._next += 1
            if self._peek().kind == ".":
                parts: tuple[Node, ...] = ()
            elif token.text == "#never":
                parts = (self._labelled(),)
            else:
                parts = tuple(descend(self._atoms(False)))
            item = Node("directive", token.text, token.at, token.end, parts)
        else:
            item = self._labelled()
        self._end_item(in_block)
        self._note_declaration(item)
        return item

    def _labelled(self) -> Node:
        """An expression, perhaps after a label and a colon."""
        start = self._item_start = self._next
        left = descend(self._expression(False))
        if not self._accept(":"):
            return left
        right = descend(self._expression(False))
        if self._peek().kind in (":", "directive") and self._end_at_line_break(start):
            return self._labelled()
        return Node(":", ":", left.at, right.end, (left, right))

    def _end_at_line_break(self, start: int) -> bool:
        """Two items have run together. Report it, and put the period where it belongs."""
        cut, text = self._next, self._report.source.text
        while cut > start and "\n" not in text[self._tokens[cut - 1].end : self._tokens[cut].at]:
            cut -= 1
        if cut == start:
            return False
        self._missing_period(cut)
        end = self._tokens[cut - 1].end
        self._tokens.insert(cut, Node(".", ".", end, end))
        self._partners = _pair_parentheses(self._tokens)
        self._next = start
        return True

    def _end_item(self, in_block: bool) -> None:
        if self._accept("."):
            return
        kind = self._peek().kind
        if kind == "end" or (in_block and kind == "}") or self._at_top_level_item():
            self._missing_period(self._next)
        else:
            self._expect(".", "a period")

    def _missing_period(self, before: int) -> None:
        end = self._tokens[before - 1].end
        self._report.error(Node(".", "", end, end + 1), "a period is missing here", "add `.`")

    def _note_declaration(self, item: Node) -> None:
        if item.kind == ":" and item.children[1].kind in ("name", "pred"):
            name, kind = item.children[0].split()[0].text, item.children[1].text
            self._declared.add(name)
            if kind == "type":
                self._types.add(name)
            elif kind in ("pred", "bwd"):
                self._predicates.add(name)

    def _block(self) -> Node:
        word = self._take()
        name = self._expect("name", f"a name for the {word.text}")
        self._declared.add(name.text)
        self._accept("=")
        if word.text == "context":
            if self._peek().kind != "{":
                self._expect("{", "`{`")
            body = list(descend(self._group(False)).children)
        else:
            body = self.items(self._expect("{", "`{`"))
        self._accept(".")
        return Node(f"{word.text} block", name.text, name.at, name.end, tuple(body))

    def _expression(self, numeric: bool, *, commas: bool = True) -> Deep[Node]:
        """In a numeric expression, which is a term in parentheses, `*` multiplies."""
        operands: list[Node] = []
        operators: list[tuple[int, Node]] = []
        while True:
            while self._peek().kind in ("!", "$", "~"):
                operators.append((_PREFIX, self._take()))
            after_sign = bool(operators) and operators[-1][0] > _PREFIX
            operands.append((yield from self._operand(numeric or after_sign)))
            token = self._peek()
            kind = token.text if self._is_operator(token) else token.kind
            kind = "times" if numeric and kind == "*" else kind
            level = _PRECEDENCE.get(kind, 0) if commas or kind != "," else 0
            while operators and operators[-1][0] >= level + (kind in _GROUPS_RIGHT and level > 0):
                _reduce(operands, *operators.pop())
            if not level:
                return operands[0]
            operators.append((level, self._take()._replace(kind=kind)))

    def _operand(self, numeric: bool) -> Deep[Node]:
        token = self._peek()
        if token.kind == "stage" and self._peek(1).kind == "name":
            name = self._peek(1)
            self._next += 2
            return Node("stage", name.text, token.at, name.end)
        if token.is_variable and self._peek(1).kind == ":" and self._at_range():
            self._next += 2
            kind = self._expect("name", "the name of a type")
            return Node("range", "", token.at, kind.end, (token, kind))
        if token.kind in (".", "}", ")") and self._next and self._peek(-1).kind == "-o":
            return Node("()", "", token.at, token.at)
        atoms = yield from self._atoms(numeric)
        if len(atoms) == 1:
            return atoms[0]
        head, arguments = atoms[0].split()
        return Node("apply", "", head.at, atoms[-1].end, (head, *arguments, *atoms[1:]))

    def _at_range(self) -> bool:
        """Whether `P : x` says that P ranges over a type, and does not name an item."""
        if self._next != self._item_start:
            return True
        name = self._peek(2).text
        joined = self._peek(3).kind in ("*", "-o")
        return joined and name in self._types and name not in self._predicates

    def _atoms(self, numeric: bool) -> Deep[list[Node]]:
        atoms: list[Node] = []
        while True:
            token = self._tokens[self._next]
            if token.kind in _LEAVES and not (atoms and self._is_operator(token)):
                atoms.append(token)
                self._next += 1
            elif token.kind == "[" and atoms:
                atoms.append((yield self._options()))
            elif token.kind in ("(", "{"):
                in_term = numeric or bool(atoms) or self._sign_follows()
                atoms.append((yield self._group(in_term and token.kind == "(")))
            elif atoms:
                return atoms
            else:
                hint = "remove the comma" if self._next and self._peek(-1).kind == "," else ""
                raise self._unexpected("a fact or a term", hint if token.kind == "}" else "")

    def _is_operator(self, token: Node) -> bool:
        return token.text in _NAMED_OPERATORS and token.text not in self._declared

    def _sign_follows(self) -> bool:
        """Whether a comparison or an arithmetic sign follows the parentheses that open here."""
        after = self._tokens[self._partners.get(self._next, -2) + 1]
        return _PRECEDENCE.get(after.kind, 0) > _PREFIX or self._is_operator(after)

    def _group(self, numeric: bool) -> Deep[Node]:
        opener = self._take()
        closer = _CLOSERS[opener.kind]
        inner = () if self._peek().kind == closer else ((yield from self._expression(numeric)),)
        if opener.kind == "{":
            self._accept_before(".", "}")
        end = self._close(opener)
        if opener.kind == "(" and inner:
            return inner[0]
        return Node(opener.kind + closer, "", opener.at, end, inner)

    def _options(self) -> Deep[Node]:
        opener = self._take()
        options: list[Node] = []
        while not options or self._accept(","):
            word = self._expect("name", "`priority` or `weight`")
            value = yield from self._expression(True, commas=False)
            options.append(word._replace(kind="option", children=(value,)))
        return Node("[]", "", opener.at, self._close(opener), tuple(options))

    def _close(self, opener: Node) -> int:
        closer = _CLOSERS[opener.kind]
        if self._peek().kind != closer:
            line, column = self._report.source.locate(opener.at)
            hint = f"the `{opener.kind}` at line {line}, column {column} is still open"
            raise self._unexpected(f"`{closer}`", hint)
        return self._take().end

    def _peek(self, ahead: int = 0) -> Node:
        index = self._next + ahead
        return self._tokens[index if index < len(self._tokens) else -1]

    def _take(self) -> Node:
        self._next += 1
        return self._tokens[self._next - 1]

    def _accept(self, kind: str) -> bool:
        found = self._peek().kind == kind
        self._next += found
        return found

    def _accept_before(self, kind: str, following: str) -> None:
        if self._peek(1).kind == following:
            self._accept(kind)

    def _expect(self, kind: str, description: str) -> Node:
        if self._peek().kind != kind:
            raise self._unexpected(description)
        return self._peek() if kind == "end" else self._take()

    def _unexpected(self, wanted: str, hint: str = "") -> _Fault:
        token = self._peek()
        if token.kind not in ("stray", "unclosed"):  # the lexer has reported those
            found = "the end of the text" if token.kind == "end" else f"`{token.text}`"
            if token.kind == "=":
                hint = "equality is written `==`"
            self._report.error(token, f"expected {wanted}, but found {found}", hint)
        return _Fault()


def _reduce(operands: list[Node], level: int, operator: Node) -> None:
    right = operands.pop()
    if level == _PREFIX:
        operands.append(Node(operator.kind, operator.text, operator.at, right.end, (right,)))
    else:
        left = operands.pop()
        operands.append(Node(operator.kind, operator.text, left.at, right.end, (left, right)))


def _pair_parentheses(tokens: list[Node]) -> dict[int, int]:
    partners, open_ones = {}, []
    for index, token in enumerate(tokens):
        if token.kind == "(":
            open_ones.append(index)
        elif token.kind == ")" and open_ones:
            partners[open_ones.pop()] = index
    return partners
