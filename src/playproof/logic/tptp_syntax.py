"""The CNF and FOF grammar of TPTP: one file's text to its entries."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import InputError
from playproof.base.source import Source
from playproof.base.words import did_you_mean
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
from playproof.logic.problems import Role
from playproof.logic.terms import MAX_DEPTH, App, Term, Var
from playproof.logic.tokens import END, Tokens

MAX_DISTINCT = 300  # things that differ from each other, which takes a clause for each pair

_TOKEN = re.compile(
    r"""(?:\s++|[%\#][^\n]*+|/\*.*?\*/)*+
    ( \${0,2}[A-Za-z]\w*+ | [-+]?\d++(?:[./]\d++)?(?:[eE][-+]?\d++)?
    | <=> | <~> | => | <= | ~\| | ~& | !=
    | '(?:[^'\\\n]|\\[^\n])*+'? | "(?:[^"\\\n]|\\[^\n])*+"? | /\*.* | . | \Z)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)++'|"(?:[^"\\]|\\.)*+\"""")
_NUMBER = re.compile(r"[-+]?\d")
PLAIN_NAME = re.compile(r"\w+")

_CONNECTIVES: dict[str, Callable[[Formula, Formula], Formula]] = {
    "=>": Implies,
    "<=": lambda left, right: Implies(right, left),
    "<=>": Iff,
    "<~>": lambda left, right: Not(Iff(left, right)),
    "~|": lambda left, right: Not(Or(left, right)),
    "~&": lambda left, right: Not(And(left, right)),
}
_ASSUMED = "axiom hypothesis definition assumption lemma theorem corollary plain unknown"
_ROLES: dict[str, Role] = {
    **dict.fromkeys(_ASSUMED.split(), "axiom"),
    "negated_conjecture": "negated_conjecture",
    "conjecture": "conjecture",
    "question": "conjecture",
}
_OTHER_LANGUAGES = {
    "tff": "TFF (typed first-order form)",
    "tcf": "TCF (typed clause form, a part of TFF)",
    "thf": "THF (typed higher-order form)",
    "tpi": "TPI (the process instruction language)",
    "input_clause": "the TPTP syntax from before version 3",
    "input_formula": "the TPTP syntax from before version 3",
}
_ARITHMETIC = re.compile(
    r"\$(less|lesseq|greater|greatereq|uminus|sum|difference|product|(quotient|remainder)(_[etf])?"
    r"|floor|ceiling|truncate|round|abs|(is_|to_)?(int|rat|real))"
)


class Annotated(NamedTuple):
    """`cnf(...)` or `fof(...)`. The formula is closed; `at` is the token of its name."""

    name: str
    role: Role
    formula: Formula
    annotation: list[str]  #: the tokens after the formula, which in a proof give its source
    at: int


class Include(NamedTuple):
    file: str
    selection: frozenset[str] | None
    at: int


class TptpParser(Tokens):
    def __init__(self, source: Source) -> None:
        super().__init__(source, _TOKEN)
        self.distinct_objects: dict[str, int] = {}  # each with its first token
        self._bound: list[str] = []
        self._free: dict[str, int] = {}

    def entries(self) -> Iterator[Annotated | Include]:
        while (word := self.peek()) != END:
            if word in _OTHER_LANGUAGES:
                message = f"{_OTHER_LANGUAGES[word]} is not supported"
                raise self.error(message, hint="Playproof reads the CNF and FOF parts of TPTP")
            if word not in ("cnf", "fof", "include"):
                hint = did_you_mean(word, ("cnf", "fof", "include"))
                raise self.unexpected("`cnf`, `fof` or `include`", hint=hint)
            self.take()
            self.expect("(")
            entry = self._include() if word == "include" else self._annotated(word)
            self.expect(")")
            if not self.accept("."):
                raise self.error("this entry lacks its full stop", at=self.at - 1)
            yield entry

    def unexpected(self, wanted: str, *, hint: str = "") -> InputError:
        word = self.peek()
        if word.startswith("/*"):
            return self.error("this comment is never closed")
        if word.startswith(("'", '"')) and not _QUOTED.fullmatch(word):
            return self.error("this quoted name is empty or never closed")
        if word in ("@", "^"):
            return self.error(
                f"`{word}` belongs to THF (higher-order form), which is not supported"
            )
        if word in ("+", "*", "<", ">"):
            hint = "arithmetic is not supported"
        return super().unexpected(wanted, hint=hint)

    def _include(self) -> Include:
        at = self.at
        if not (self.peek().startswith("'") and _QUOTED.fullmatch(self.peek())):
            raise self.unexpected("a file name in single quotes")
        file, selection = _unescape(self.take()), None
        if self.accept(",") and not self.accept("*"):
            self.expect("[")
            if not self.accept("]"):
                selection = frozenset(self.separated(self._name, "]"))
        return Include(file, selection, at)

    def _name(self) -> str:
        word = self.peek()
        if not (PLAIN_NAME.fullmatch(word) or (word.startswith("'") and _QUOTED.fullmatch(word))):
            raise self.unexpected("a name")
        return entry_name(self.take())

    def _annotated(self, language: str) -> Annotated:
        at, name = self.at, self._name()
        self.expect(",")
        if self.peek() not in _ROLES:
            wanted = "a role such as `axiom` or `conjecture`"
            raise self.unexpected(wanted, hint=did_you_mean(self.peek(), _ROLES))
        role = _ROLES[self.take()]
        if self.accept("-"):  # a subrole
            self._name()
        self.expect(",")
        start, self._free = self.at, {}
        formula = self._formula(0)
        if language == "fof" and self._free:
            variable, place = next(iter(self._free.items()))
            hint = f"in FOF, bind it with `! [{variable}] :` or `? [{variable}] :`"
            raise self.error(f"the variable `{variable}` is not bound", at=place, hint=hint)
        closed = self.shallow(quantify(ForAll, list(self._free), formula), start)
        return Annotated(name, role, closed, self._annotation(), at)

    def _annotation(self) -> list[str]:
        if not self.accept(","):
            return []
        start, closers = self.at, list[str]()
        while closers or self.peek() != ")":
            word = self.peek()
            if word in ("(", "["):
                closers.append(")" if word == "(" else "]")
            elif word in (")", "]", ".", END) and not (closers and closers.pop() == word):
                raise self.error("the brackets of this annotation do not match")
            self.take()
        return self.words[start : self.at]

    def _formula(self, depth: int) -> Formula:
        formula, word = self._unit(depth), self.peek()
        if word in ("&", "|"):
            parts = [formula]
            while self.accept(word):
                parts.append(self._unit(depth))
            formula = chain(And if word == "&" else Or, parts)
        elif word in _CONNECTIVES:
            self.take()
            formula = _CONNECTIVES[word](formula, self._unit(depth))
        if (after := self.peek()) in _CONNECTIVES or after in ("&", "|"):
            hint = "TPTP gives its binary connectives no precedence"
            raise self.error(f"`{after}` after `{word}` needs parentheses", hint=hint)
        return formula

    def _unit(self, depth: int) -> Formula:
        if depth > MAX_DEPTH:
            raise self.too_deep()
        word = self.words[self.at]
        if word == "(":
            self.at += 1
            formula = self._formula(depth + 1)
            self.expect(")")
            return formula
        if word == "~":
            self.at += 1
            return Not(self._unit(depth + 1))
        if word in ("!", "?"):
            self.at += 1
            self.expect("[")
            names = self.separated(self._binder, "]")
            self.expect(":")
            self._bound += names
            body = self._unit(depth + len(names))
            del self._bound[-len(names) :]
            return quantify(ForAll if word == "!" else Exists, names, body)
        return self._atom(depth)

    def _binder(self) -> str:
        if not "A" <= self.peek()[:1] <= "Z":
            raise self.unexpected("a variable", hint="variables start with a capital letter")
        if self.peek(1) == ":":
            raise self.error("typed variables belong to TFF, which is not supported")
        return self.take()

    def _atom(self, depth: int) -> Formula:
        check_time()
        start, word = self.at, self.peek()
        if word in ("$true", "$false"):
            return Truth(self.take() == "$true")
        if self.accept("$distinct"):
            self.expect("(")
            terms = self.separated(lambda: self._term(depth + 1), ")")
            if len(terms) > MAX_DISTINCT:
                raise self.error(f"more than {MAX_DISTINCT} distinct terms", at=start)
            return all_different(terms)
        left = self._term(depth, "a formula")
        if self.peek() in ("=", "!="):
            positive = self.take() == "="
            equation = Atom(EQUALS, (left, self._term(depth)))
            return equation if positive else Not(equation)
        if isinstance(left, Var) or word.startswith('"'):
            hint = "predicates start with a small letter, or stand in single quotes"
            raise self.error(f"`{word}` cannot be a formula", at=start, hint=hint)
        return Atom(left.symbol, left.args)

    def _term(self, depth: int, wanted: str = "a term") -> Term:
        if depth > MAX_DEPTH:
            raise self.too_deep()
        word = self.words[self.at]
        if "A" <= word[:1] <= "Z":
            if self.peek(1) == "(":
                hint = "functions and predicates start with a small letter"
                raise self.error(f"the variable `{word}` cannot take arguments", hint=hint)
            if word not in self._bound:
                self._free.setdefault(word, self.at)
            self.at += 1
            return Var(word)
        symbol = word if "a" <= word[:1] <= "z" else self._unusual_symbol(wanted)
        self.at += 1
        if word[0] == '"' or not self.accept("("):
            return App(symbol)
        return App(symbol, tuple(self.separated(lambda: self._term(depth + 1), ")")))

    def _unusual_symbol(self, wanted: str) -> str:
        word = self.peek()
        if _NUMBER.match(word):
            hint = f"for a constant with that name, write '{word[:40]}'"
            raise self.error("numbers belong to arithmetic, which is not supported", hint=hint)
        if _ARITHMETIC.fullmatch(word):
            raise self.error(f"`{word}` belongs to arithmetic, which is not supported")
        if word.startswith("$"):
            raise self.error(f"the interpreted symbol `{word}` is not supported")
        if not _QUOTED.fullmatch(word):
            raise self.unexpected(wanted)
        if word[0] == '"':
            self.distinct_objects.setdefault(word, self.at)
        # Other names keep their quotes, so that '=' is not equality, nor '"a"' the object "a".
        plain = word[0] == "'" and PLAIN_NAME.fullmatch(word[1:-1])
        return word[1:-1] if plain else word


def all_different(terms: list[Term]) -> Formula:
    return chain(And, [Not(Atom(EQUALS, pair)) for pair in combinations(terms, 2)])


def entry_name(token: str) -> str:
    return _unescape(token) if token.startswith("'") else token


def _unescape(quoted: str) -> str:
    return re.sub(r"\\([\\'])", r"\1", quoted[1:-1])
