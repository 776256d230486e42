"""Which thing each name in a program stands for.

One word can name a type, a predicate and a rule, and a variable belongs to one rule only. So a
name's meaning is read from its place in the syntax tree.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from playproof.ceptre.kernel.parser import ARITHMETIC, COMPARISONS
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.syntax import Node

_BRACES = re.compile(r"\{[^{}]*\}")
_WORD = re.compile(r"[^\W\d][\w']*")
_COLOURS = ("colour", "color", "fill")
# The kinds of thing that a name may be, by where it stands. The first that declares it wins.
_FACT = ("predicate", "context")
_TERM = ("constructor",)
_TYPE = ("type",)
_STAGE = ("stage",)


class Symbol(NamedTuple):
    """A named thing. A variable's `scope` is the offset at which its rule begins."""

    kind: str
    name: str
    scope: int = 0


class Mention(NamedTuple):
    """A symbol's name, from the offset `at`. `declares` is whether it is introduced there."""

    at: int
    symbol: Symbol
    declares: bool

    @property
    def end(self) -> int:
        return self.at + len(self.symbol.name)


def mentions(items: Sequence[Node], signature: Signature, text: str) -> list[Mention]:
    """Every mention of a variable, or of a name that the program declares, in the text's order."""
    finder = _Finder(signature, text)
    for item in items:
        finder.item(item)
    return finder.resolved()


class _Finder:
    def __init__(self, signature: Signature, text: str) -> None:
        self._text = text
        self._scope = 0
        self._declarations: list[Mention] = []
        self._uses: list[tuple[int, str, tuple[str, ...]]] = []
        self._variables: list[tuple[int, Symbol]] = []
        for kind, table in (
            ("type", signature.types),
            ("constructor", signature.constructors),
            ("predicate", signature.predicates),
        ):
            for declaration in table.values():
                self._declare(declaration.at, declaration.name, kind)
        self._declared_at = {mention.at for mention in self._declarations}

    def resolved(self) -> list[Mention]:
        found = list(self._declarations)
        declared = {mention.symbol for mention in found}
        for at, name, kinds in self._uses:
            if at in self._declared_at:  # `t : type = a | b` repeats `t` for each member
                continue
            symbols = [Symbol(kind, name) for kind in kinds if Symbol(kind, name) in declared]
            found += [Mention(at, symbol, False) for symbol in symbols[:1]]
        for at, symbol in sorted(self._variables):
            found.append(Mention(at, symbol, symbol not in declared))
            declared.add(symbol)
        return sorted(found)

    def _declare(self, at: int, name: str, kind: str) -> None:
        self._declarations.append(Mention(at, Symbol(kind, name), True))

    def item(self, item: Node, block: str = "") -> None:
        self._scope = item.at
        if item.kind.endswith(" block"):
            self._block(item)
        elif item.kind == "directive":
            self._directive(item)
        elif item.kind != ":":
            self._walk([item], ("rule",) if block == "strategy" and item.kind == "~" else _FACT)
        elif item.children[0].split()[0].at in self._declared_at:
            name, result = item.children
            self._walk(name.split()[1], _TYPE)
            if result.text not in ("type", "pred", "bwd"):
                self._walk([result], _TYPE)
        else:
            self._labelled(item, "rule", declares=block != "strategy")

    def _labelled(self, item: Node, kind: str, *, declares: bool = True) -> None:
        label, body = item.children
        name, options = label.split()
        if name.kind == "name" and declares:
            self._declare(name.at, name.text, kind)
        elif name.kind == "name":
            self._uses.append((name.at, name.text, (kind,)))
        self._walk(options, _TERM)
        self._walk([body], _FACT)

    def _block(self, block: Node) -> None:
        kind = block.kind.removesuffix(" block")
        self._declare(block.at, block.text, kind)
        for child in block.children:
            self.item(child, kind)

    def _directive(self, directive: Node) -> None:
        parts = directive.children
        if directive.text in ("#interactive", "#trace"):
            self._walk(parts[:2], _STAGE)
            self._walk(parts[2:], _FACT)
        elif directive.text == "#builtin" and parts:
            self._walk(parts[1:], _TYPE if parts[0].text in ("NAT", "INT") else _TERM)
        elif directive.text == "#payoff":
            self._walk(parts[:2], _TERM)
            self._walk(parts[2:], _FACT)
        elif directive.text == "#legend" and parts:
            self._walk(parts[0].children[1:], _FACT)
        elif directive.text == "#never" and parts and parts[0].kind == ":":
            self._labelled(parts[0], "invariant")
        elif directive.text != "#include":
            self._walk(parts[:1], _FACT)
            self._walk(parts[1:], _TERM)

    def _walk(self, nodes: Sequence[Node], kinds: tuple[str, ...]) -> None:
        """Without recursion, as a term may be of any depth."""
        stack = [(node, kinds) for node in nodes]
        while stack:
            node, kinds = stack.pop()
            if node.kind == "name":
                self._name(node.at, node.text, kinds)
            elif node.kind == "string":
                self._string(node, kinds)
            elif node.kind == "stage":
                self._name(node.end - len(node.text), node.text, _STAGE)
            elif node.kind == "range":
                stack += zip(node.children, (_TERM, _TYPE), strict=True)
            elif node.kind == "apply":
                head, arguments = node.split()
                inner = _FACT if arguments[-1].kind == "{}" else _TERM  # as in `every { ... }`
                stack += [(head, kinds), *((argument, inner) for argument in arguments)]
            elif node.kind == "option" and node.text == "caption":
                stack += ((child, _FACT) for child in node.children)
            elif node.kind in (*COMPARISONS, *ARITHMETIC, ".."):
                stack += ((child, _TERM) for child in node.children)
            elif not (node.kind == "option" and node.text in _COLOURS):
                shows = node.kind == "option" and node.text == "glyph"
                stack += ((child, _FACT if shows else kinds) for child in node.children)

    def _name(self, at: int, name: str, kinds: tuple[str, ...]) -> None:
        if name[0].isupper() and kinds in (_FACT, _TERM):
            self._variables.append((at, Symbol("variable", name, self._scope)))
        else:
            self._uses.append((at, name, kinds))

    def _string(self, string: Node, kinds: tuple[str, ...]) -> None:
        """Narration, captions and glyphs show variables in braces. A term's string is just text."""
        if kinds == _TERM:
            return
        for braces in _BRACES.finditer(self._text, string.at, string.end):
            for word in _WORD.finditer(self._text, *braces.span()):
                self._name(word.start(), word[0], _TERM)
