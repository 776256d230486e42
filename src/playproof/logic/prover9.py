"""Prover9's input files: lists of formulas, with its operators and its rule for variables."""

import re
from collections.abc import Callable
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import Diagnostic
from playproof.base.source import Source
from playproof.logic.formulas import (
    EQUALS,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    chain,
    free_variables,
    quantify,
)
from playproof.logic.problems import Names, Problem, Statement
from playproof.logic.terms import MAX_DEPTH, App, Term, Var
from playproof.logic.tokens import END, Tokens

_TOKEN = re.compile(
    r"""(?:\s++|%BEGIN.*?END%|%[^\n]*+)*+
    ( [\w$]++ | "[^"\n]*+" | <-> | -> | <- | [+*/\\^<>=`~?@&|!;]++ | . | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_ORDINARY = re.compile(r'[\w$]+|".*"')
_QUANTIFIER_RANK, _ATTRIBUTE_RANK, _LOOSEST = 750, 810, 1000
_RANKS = {
    **dict.fromkeys(("<->", "->", "<-"), (800, "infix")),
    "|": (790, "infix_right"),
    "&": (780, "infix_right"),
    **dict.fromkeys(("=", "!=", "==", "<", "<=", ">", ">="), (700, "infix")),
    **dict.fromkeys(("+", "*", "@", "/", "\\", "^", "v"), (500, "infix")),
    "'": (300, "postfix"),
}
_CONNECTIVES: dict[tuple[str, int], Callable[..., Formula]] = {
    ("-", 1): Not,
    ("->", 2): Implies,
    ("<-", 2): lambda left, right: Implies(right, left),
    ("<->", 2): Iff,
}
_ASSUMED, _GOALS = ("assumptions", "sos", "usable", "demodulators"), "goals"
_SETTINGS = ("set", "clear", "assign", "if", "end_if")
_ORDERINGS = ("lex", "function_order", "predicate_order", "skolem")


class _Tree(NamedTuple):
    """A term or a formula: Prover9 tells them apart only after parsing."""

    symbol: str
    args: tuple["_Tree", ...]
    at: int


def parse_prover9(source: Source, name: str) -> list[tuple[str, Problem]]:
    """A problem for each goal, with its label. They all have the same assumptions."""
    parser = _Parser(source)
    parser.read()
    names = Names()
    premises = [
        Statement(names.like(label) if label else names.numbered("premise"), "axiom", formula)
        for label, formula in parser.assumptions
    ]
    if not premises and not parser.goals:
        raise source.error(0, "there is no formula in this problem")
    whole = Problem(name, tuple(premises), (), tuple(parser.warnings), "prover9")
    problems = []
    for label, formula in parser.goals:
        goal = Statement(names.like(label or "conjecture1"), "conjecture", formula)
        problems.append((label, whole._replace(statements=(*premises, goal))))
    return problems or [("", whole)]


class _Parser(Tokens):
    def __init__(self, source: Source) -> None:
        super().__init__(source, _TOKEN)
        self.assumptions: list[tuple[str, Formula]] = []
        self.goals: list[tuple[str, Formula]] = []
        self.warnings: list[Diagnostic] = []
        self._ranks = dict(_RANKS)
        self._prefixes = {"-": 350}
        self._capital_variables = False
        self._quantifiers: dict[str, int] = {}  # of the formula at hand, each with its place

    def read(self) -> None:
        # Like Prover9, let this flag govern the whole file, wherever it is set.
        triples = zip(self.words, self.words[2:], strict=False)
        self._capital_variables = ("set", "prolog_style_variables") in triples
        while (word := self.peek()) != END:
            if word in ("formulas", "clauses", "list"):
                self._list()
            elif word == "op":
                self._declare_operators()
            elif word in (*_SETTINGS, *_ORDERINGS):
                self._skip_to(".")
            else:
                raise self.unexpected("`formulas(...)`, `op(...)` or a setting")

    def _skip_to(self, word: str) -> None:
        while self.peek() not in (word, END):
            self.take()
        self.expect(word)

    def _list(self) -> None:
        opened, holds_formulas = self.at, self.take() != "list"
        self.expect("(")
        kind = self.peek()
        if holds_formulas and kind not in (*_ASSUMED, _GOALS, "hints"):
            raise self.unexpected("`assumptions`, `sos`, `usable`, `goals` or `hints`")
        if not holds_formulas and kind in _ASSUMED:
            raise self.error("Otter's lists are not supported", hint=f"write `formulas({kind}).`")
        self._skip_to(".")
        while not self.accept("end_of_list"):
            if self.peek() in (END, "formulas"):
                raise self.error("this list lacks its `end_of_list.`", at=opened)
            if holds_formulas and kind != "hints":
                (self.goals if kind == _GOALS else self.assumptions).append(self._statement())
            else:
                self._skip_to(".")
        self.expect(".")

    def _declare_operators(self) -> None:
        start = self.at
        self._skip_to(".")
        words = [word.strip('"') for word in self.words[start + 2 : self.at - 2]]
        words = [word for word in words if word not in ("[", "]", ",")]
        if words[:1] == ["ordinary"]:
            words.insert(0, "0")
        kinds = ("infix", "infix_left", "infix_right", "prefix", "postfix", "ordinary")
        kind = words[1].removesuffix("_paren") if len(words) > 2 else ""
        if kind not in kinds or not re.fullmatch("[0-9]{1,3}", words[0]):
            raise self.error("expected something like `op(500, infix, [+, *])`", at=start)
        for symbol in words[2:]:
            if kind == "prefix":
                self._prefixes[symbol] = int(words[0])
            elif kind == "ordinary":
                self._ranks.pop(symbol, None)
                self._prefixes.pop(symbol, None)
            else:
                self._ranks[symbol] = (int(words[0]), kind)

    def _statement(self) -> tuple[str, Formula]:
        check_time()
        start, label, self._quantifiers = self.at, "", {}
        formula = self._formula(self._tree(_ATTRIBUTE_RANK - 1, 0), (), 0)
        while self.accept("#"):
            attribute = self._tree(_ATTRIBUTE_RANK - 1, 0)
            if attribute.symbol == "label" and attribute.args:
                label = label or attribute.args[0].symbol.strip('"')
        self.expect(".")
        free = free_variables(formula)
        for name in (each for each in free if each in self._quantifiers):
            message = (
                f"`{name}` also occurs outside this quantifier, where it stands for everything"
            )
            self._warn(self._quantifiers[name], message)
        return label, self.shallow(quantify(ForAll, free, formula), start)

    def _warn(self, at: int, message: str) -> None:
        hint = "a quantifier takes only the next operand, so put brackets round what it governs"
        start = self.span(at)[0]
        self.warnings.append(self.source.diagnostic(start, message, hint=hint, severity="warning"))

    def _tree(self, limit: int, depth: int) -> _Tree:
        """The longest tree whose operators all have a rank of at most `limit`."""
        tree, previous = self._operand(depth), None
        while self.peek() in self._ranks and self._ranks[self.peek()][0] <= limit:
            at, (rank, kind) = self.at, self._ranks[self.peek()]
            if previous == rank and kind == "infix":
                raise self.error(f"this `{self.peek()}` needs brackets to say how it groups")
            symbol, parts, previous = self.take(), [tree], rank
            if symbol in ("&", "|"):  # in a loop, since a clause may be long
                self.at -= 1
                while self.accept(symbol):
                    parts.append(self._tree(rank - 1, depth + 1))
            elif kind != "postfix":
                parts.append(self._tree(rank if kind == "infix_right" else rank - 1, depth + 1))
            tree = _Tree(symbol, tuple(parts), at)
        return tree

    def _operand(self, depth: int) -> _Tree:
        if depth > MAX_DEPTH:
            raise self.too_deep()
        at, word = self.at, self.peek()
        if self.accept("("):
            tree = self._tree(_LOOSEST, depth + 1)
            self.expect(")")
            return tree
        if self.accept("["):
            return self._sequence(depth)
        if word in ("all", "exists") and _ORDINARY.fullmatch(self.peek(1)):
            self.at += 2
            variable = _Tree(self.words[at + 1], (), at + 1)
            return _Tree(word, (variable, self._tree(_QUANTIFIER_RANK, depth + 1)), at)
        if word in self._prefixes:
            self.take()
            return _Tree(word, (self._tree(self._prefixes[word], depth + 1),), at)
        if not (_ORDINARY.fullmatch(word) or (word in self._ranks and self.peek(1) == "(")):
            raise self.unexpected("a term or a formula")
        self.take()
        if not self.accept("("):
            return _Tree(word, (), at)
        return _Tree(word, tuple(self.separated(lambda: self._tree(_LOOSEST, depth + 1), ")")), at)

    def _sequence(self, depth: int) -> _Tree:
        """The rest of `[a, b]` or `[a : tail]`."""
        items, tail = list[_Tree](), _Tree("$nil", (), self.at)
        while self.peek() not in ("]", ":") and (not items or self.accept(",")):
            items.append(self._tree(_LOOSEST, depth + 1))
        if self.accept(":"):
            tail = self._tree(_LOOSEST, depth + 1)
        self.expect("]")
        for item in reversed(items):
            tail = _Tree("$cons", (item, tail), item.at)
        return tail

    def _formula(self, tree: _Tree, bound: tuple[str, ...], depth: int) -> Formula:
        symbol, args, at = tree
        if symbol in ("all", "exists") and len(args) == 2:
            name = args[0].symbol
            self._quantifiers[name] = at
            body = self._formula(args[1], (*bound, name), depth + 1)
            if name not in free_variables(body):
                self._warn(at, f"`{name}` never occurs in what this quantifier governs")
            return (ForAll if symbol == "all" else Exists)(name, body)
        if symbol in ("$T", "$F"):
            return Truth(symbol == "$T")
        if symbol in ("&", "|") or (symbol, len(args)) in _CONNECTIVES:
            parts = [self._formula(arg, bound, depth + 1) for arg in args]
            if symbol in ("&", "|"):
                return chain(And if symbol == "&" else Or, parts)
            return _CONNECTIVES[symbol, len(args)](*parts)
        if not args and self._is_variable(symbol, bound):
            hint = "in Prover9's syntax, a name that starts with u, v, w, x, y or z is a variable"
            message = f"the variable `{symbol}` cannot be a formula"
            raise self.error(message, at=at, hint="" if self._capital_variables else hint)
        terms = tuple([self._term(arg, bound, depth + 1) for arg in args])
        return Not(Atom(EQUALS, terms)) if symbol == "!=" else Atom(symbol, terms)

    def _term(self, tree: _Tree, bound: tuple[str, ...], depth: int) -> Term:
        symbol, args, at = tree
        if depth > MAX_DEPTH:
            raise self.too_deep(at)
        if symbol in ("&", "|", "->", "<-", "<->", "=", "!=", "all", "exists") and args:
            raise self.error(f"`{symbol}` makes a formula, but a term is needed here", at=at)
        if not args and self._is_variable(symbol, bound):
            return Var(symbol)
        return App(symbol, tuple([self._term(arg, bound, depth + 1) for arg in args]))

    def _is_variable(self, name: str, bound: tuple[str, ...]) -> bool:
        if self._capital_variables:
            return name in bound or "A" <= name[0] <= "Z" or name[0] == "_"
        return name in bound or "u" <= name[0] <= "z"
