"""A plain syntax for problems, close to what is written on a blackboard.

    premise: forall x. Man(x) -> Mortal(x)
    premise: Man(socrates)
    conjecture: Mortal(socrates)

A name is a variable where a quantifier binds it, and a constant elsewhere. After a dot or a colon
a quantifier reaches as far right as it can; without one it takes only the next operand.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from playproof.base.errors import Diagnostic, InputError
from playproof.base.source import Source, did_you_mean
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
    quantify,
)
from playproof.logic.problems import Names, Problem, Statement
from playproof.logic.terms import MAX_DEPTH, App, Term, Var
from playproof.logic.tokens import END, Tokens

_TOKEN = re.compile(
    r"""(?:[^\S\n]++|[%\#][^\n]*+)*+
    ( \w++ | <-+> | <=+> | [-–—]{1,9}+> | ==?> | \|- | \|= | /\\ | \\/ | && | \|\|
    | != | == | . | \Z)""",
    re.VERBOSE | re.DOTALL,
)
_SPELLINGS = {
    "~": "¬ ! - ∼ not NOT",
    "&": "∧ /\\ && ^ · and AND",
    "|": "∨ \\/ || or OR",
    "->": "→ ⇒ ⊃ => ==> --> –> —> implies IMPLIES",
    "<->": "↔ ⇔ ≡ <=> <==> <--> iff IFF",
    "|-": "⊢ ⊨ ∴ |= therefore Therefore",
    "=": "==",
    "!=": "≠",
    "forall": "∀",
    "exists": "∃",
    "true": "⊤ True",
    "false": "⊥ False",
}
_STANDARD = {other: word for word, others in _SPELLINGS.items() for other in others.split()}
_RESERVED = {"forall", "exists", "true", "false"}
_ROLES = {
    **dict.fromkeys(("premise", "axiom", "assume", "given"), "premise"),
    **dict.fromkeys(("conjecture", "conclusion", "goal", "prove"), "conjecture"),
    "lemma": "lemma",
}
_BINARY = ("&", "|", "->", "<->")
_CLOSERS = {"(": ")", "[": "]"}
_NAME = re.compile(r"\w+")
_VARIABLE_LOOKING = re.compile(r"[xyzXYZ]\d*")


def parse_infix(source: Source) -> Problem:
    """Read premises, lemmas and a conjecture."""
    return _Parser(source).problem()


def parse_formula(text: str, *, variables: Iterable[str] = ()) -> Formula:
    """Read one formula. The names in `variables` are free variables in it."""
    parser = _Parser(Source(text.strip(), "<formula>"), variables)
    formula = parser.whole_formula()
    parser.finish()
    return formula


def _is_name(word: str) -> bool:
    return word not in _RESERVED and _NAME.fullmatch(word) is not None


class _Parser(Tokens):
    def __init__(self, source: Source, variables: Iterable[str] = ()) -> None:
        super().__init__(source, _TOKEN)
        self._written = self.words
        self.words = [_STANDARD.get(word, word) for word in self.words]
        self._bound = list(variables)
        self._uses: dict[str, tuple[str, int]] = {}  # how each name was first used, and where
        self._warnings: list[Diagnostic] = []

    def problem(self) -> Problem:
        statements, lemmas, names = list[Statement](), list[Statement](), Names()
        while self._skip_lines() != END:
            role, label = self._heading()
            name = names.like(label) if label else names.numbered(role)
            formula = self.whole_formula()
            kept = lemmas if role == "lemma" else statements
            kept.append(Statement(name, "axiom" if role == "premise" else "conjecture", formula))
            self.accept(".")
            if not (self.accept(",") or self.accept(";") or self.peek() in ("\n", "|-", END)):
                raise self.unexpected("a connective or the end of the line")
        if not statements and not lemmas:
            raise self.source.error(0, "there is no formula in this problem")
        name = Path(self.source.name).name
        return Problem(name, tuple(statements), tuple(lemmas), tuple(self._warnings))

    def finish(self) -> None:
        if self.peek() != END:
            raise self.unexpected("the end")

    def unexpected(self, wanted: str, *, hint: str = "") -> InputError:
        if self.peek() in ("+", "*", "/", "<", ">", "≤", "≥"):
            hint = "arithmetic is not supported; use names, as in `less(x, plus(x, one))`"
        if self.peek() in _STANDARD.values():
            return self.error(f"expected {wanted}, found `{self._written[self.at]}`", hint=hint)
        return super().unexpected(wanted, hint=hint)

    def _skip_lines(self) -> str:
        while self.accept("\n"):
            pass
        return self.peek()

    def _heading(self) -> tuple[str, str]:
        """The role and the label, if any, that stand before a formula."""
        if self.peek().isdecimal() and self.peek(1) in (".", ")"):  # a numbered list
            self.at += 2
        if self.accept("|-"):
            _ = self.accept(":") or self.accept(",")
            return "conjecture", ""
        first, second = self.peek(), self.peek(1)
        role = _ROLES.get(first.lower())
        if _is_name(first) and second == ":":
            self._warn_of_near_role(first)
            self.at += 2
            return (role, "") if role else ("premise", first)
        if _is_name(first) and _is_name(second) and self.peek(2) == ":":
            if role is None:
                wanted = "`premise`, `lemma` or `conjecture`"
                raise self.unexpected(wanted, hint=did_you_mean(first, _ROLES))
            self.at += 3
            return role, second
        return "premise", ""

    def _warn_of_near_role(self, label: str) -> None:
        roles = [word for word, role in _ROLES.items() if role != "premise"]
        if label.lower() not in _ROLES and (hint := did_you_mean(label, roles)):
            self._warn(self.at, f"`{label}` is read as the name of a premise", hint)

    def _warn(self, at: int, message: str, hint: str) -> None:
        start, end = self.span(at)
        self._warnings.append(
            self.source.diagnostic(
                start, message, length=end - start, hint=hint, severity="warning"
            )
        )

    def whole_formula(self) -> Formula:
        start = self.at
        return self.shallow(self._formula(0), start)

    def _connective(self) -> str | None:
        """Take a binary connective, which may also start the next line."""
        ahead = 0
        while self.peek(ahead) == "\n":
            ahead += 1
        word = "|" if self.peek() == "v" else self.peek(ahead)
        if word not in _BINARY:
            return None
        self.at += ahead + 1
        return word

    def _formula(self, depth: int) -> Formula:
        parts, signs = [self._operand(depth)], []
        while sign := self._connective():
            signs.append(sign)
            parts.append(self._operand(depth))
        return _group(parts, signs, len(_BINARY) - 1)

    def _operand(self, depth: int) -> Formula:
        if depth > MAX_DEPTH:
            raise self.too_deep()
        word = self._skip_lines()
        if word == "(" and self.peek(1) in ("forall", "exists") and self.peek(3) == ")":
            self.at += 1
            return self._quantified(depth, bracketed=True)
        if word in ("forall", "exists"):
            return self._quantified(depth, bracketed=False)
        if word in _CLOSERS:
            return self._bracketed(depth)
        if self.accept("~"):
            return Not(self._operand(depth + 1))
        if word in ("true", "false"):
            return Truth(self.take() == "true")
        return self._atom(depth)

    def _bracketed(self, depth: int) -> Formula:
        opened, opener = self.at, self.take()
        formula = self._formula(depth + 1)
        ended = self.peek() in ("\n", END)
        if self._skip_lines() != _CLOSERS[opener] and ended:
            raise self.error(f"this `{opener}` is never closed", at=opened)
        self.expect(_CLOSERS[opener])
        return formula

    def _quantified(self, depth: int, *, bracketed: bool) -> Formula:
        kind = ForAll if self.take() == "forall" else Exists
        ahead = 0
        while _is_name(self.peek(ahead)) or self.peek(ahead) == ",":
            ahead += 1
        wide = self.peek(ahead) in (".", ":")
        names = [self._variable()]
        while self.accept(",") or (wide and _is_name(self.peek())):
            names.append(self._variable())
        self.at += wide or bracketed
        self._bound += names
        body = (self._formula if wide else self._operand)(depth + len(names))
        del self._bound[-len(names) :]
        return quantify(kind, names, body)

    def _variable(self) -> str:
        if not _is_name(self.peek()):
            raise self.unexpected("a variable")
        return self.take()

    def _atom(self, depth: int) -> Formula:
        start = self.at
        name, args = self._application(depth, "a formula")
        if self.peek() in ("=", "!="):
            left, positive = self._as_term(name, args, start), self.take() == "="
            equation = Atom(EQUALS, (left, self.term(depth + 1)))
            return equation if positive else Not(equation)
        if name in self._bound:
            raise self.error(f"the variable `{name}` cannot be a formula", at=start)
        self._use(name, _describe("predicate", "proposition", len(args)), start)
        return Atom(name, args)

    def term(self, depth: int) -> Term:
        start = self.at
        name, args = self._application(depth, "a term")
        return self._as_term(name, args, start)

    def _application(self, depth: int, wanted: str) -> tuple[str, tuple[Term, ...]]:
        if depth > MAX_DEPTH:
            raise self.too_deep()
        if not _is_name(self.peek()):
            raise self.unexpected(wanted)
        name, args = self.take(), []
        if self.accept("("):
            while True:
                self._skip_lines()
                args.append(self.term(depth + 1))
                if not self.accept(","):
                    break
            if not self.accept(")"):
                raise self.unexpected("`,` or `)`")
        return name, tuple(args)

    def _as_term(self, name: str, args: tuple[Term, ...], at: int) -> Term:
        if name in self._bound:
            if args:
                raise self.error(f"the variable `{name}` cannot take arguments", at=at)
            return Var(name)
        if not args and name not in self._uses and _VARIABLE_LOOKING.fullmatch(name):
            hint = f"for a variable, write `forall {name}.` with the dot before the whole formula"
            self._warn(at, f"no quantifier binds `{name}` here, so it is a constant", hint)
        self._use(name, _describe("function", "constant", len(args)), at)
        return App(name, args)

    def _use(self, name: str, use: str, at: int) -> None:
        first, place = self._uses.setdefault(name, (use, at))
        if first != use:
            line = self.source.locate(self.span(place)[0])[0]
            raise self.error(f"`{name}` is {use} here, but {first} on line {line}", at=at)


def _describe(applied: str, bare: str, arity: int) -> str:
    return f"a {applied} of {arity} argument{'s' * (arity > 1)}" if arity else f"a {bare}"


def _group(parts: list[Formula], signs: list[str], level: int) -> Formula:
    """Give a flat run of operands its structure, from the loosest connective inwards."""
    if not signs:
        return parts[0]
    cuts = [index for index, sign in enumerate(signs) if sign == _BINARY[level]]
    groups = [
        _group(parts[start + 1 : end + 1], signs[start + 1 : end], level - 1)
        for start, end in zip([-1, *cuts], [*cuts, len(signs)], strict=True)
    ]
    if _BINARY[level] in ("&", "|"):
        return chain(And if _BINARY[level] == "&" else Or, groups)
    formula = groups.pop()
    while groups:
        formula = (Implies if _BINARY[level] == "->" else Iff)(groups.pop(), formula)
    return formula
