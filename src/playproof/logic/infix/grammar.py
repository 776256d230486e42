"""The grammar of one formula. The parser notes each symbol that it meets, for later checks."""

from collections.abc import Container, Iterable, Sequence

from playproof.base.clock import check_time
from playproof.base.errors import Diagnostic, InputError
from playproof.base.source import Source
from playproof.logic.formulas import (
    EQUALS,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Implies,
    Not,
    Truth,
    chain,
    free_variables,
    functions_of,
    quantify,
    substitute,
)
from playproof.logic.infix.precedence import arithmetic, grouped, mixing_warnings
from playproof.logic.infix.prefixes import NARROW, WIDE
from playproof.logic.infix.signs import (
    CLOSERS,
    CONNECTIVES,
    OPERATORS,
    QUANTIFIERS,
    RELATIONS,
    Token,
    is_name,
    starts_formula,
)
from playproof.logic.infix.words import Binder, Use, is_letter, letters_of
from playproof.logic.matching import depth_of
from playproof.logic.terms import MAX_DEPTH, App, Term, Var, fresh_names

_CONVERSES = {">": "<", "≥": "≤"}
_DENIALS = {"!=": EQUALS, "∉": "∈"}
_MOST_UNIQUE = 8  # uses of `∃!` in a formula, each of which doubles what it governs
_HINTS = {
    "⊬": "write `⊢`: the answer says whether the conclusion follows",
    ".": "put `&` between conjuncts, and a comma between premises",
    "□": "modal logic is not supported",
    "◇": "modal logic is not supported",
    "'": "write a function before its argument, as in `s(x)`",
}


class Parser:
    """Reads the formulas of one exercise. The names in `compact` are read like `Rxy`."""

    def __init__(self, source: Source, compact: Container[str], variables: Iterable[str]) -> None:
        self.source = source
        self.uses: list[Use] = []
        self.binders: list[Binder] = []
        self.warnings: list[Diagnostic] = []
        self.dashes: list[Token] = []  #: each `-` that was read as `not` before a comparison
        self._compact = compact
        self._bound = [Binder(name, Token(name, 0, 0), used=True) for name in variables]

    def read(self, tokens: Sequence[Token], end: Token) -> Formula:
        """The formula that is all of these tokens. `end` is what follows them."""
        self._tokens, self._at = [*tokens, end], 0
        self._words = [*(token.word for token in tokens), ""]
        self._partners = _partners(self._words)
        if self._words.count("∃!") > _MOST_UNIQUE:
            message = f"a formula can hold `∃!` at most {_MOST_UNIQUE} times"
            raise tokens[0].error(self.source, message)
        formula = self._formula(0)
        if self._peek():
            raise self._unexpected("a connective or the end of the line")
        if len(tokens) > MAX_DEPTH // 2 and depth_of(formula) > MAX_DEPTH:
            self._at = 0
            self._check_depth(MAX_DEPTH + 1)
        return formula

    def _peek(self, ahead: int = 0) -> str:
        return self._words[min(self._at + ahead, len(self._words) - 1)]

    def _take(self) -> Token:
        self._at += 1
        return self._tokens[self._at - 1]

    def _expect(self, word: str, wanted: str = "") -> None:
        if self._peek() != word:
            raise self._unexpected(wanted or f"`{word}`")
        self._at += 1

    def _unexpected(self, wanted: str) -> InputError:
        token = self._tokens[self._at]
        ends = {"": "the end of the text", "\n": "the end of the line"}
        found = ends.get(token.word) or f"`{token.written(self.source)[:40]}`"
        hint = _HINTS.get(token.word, "")
        if is_name(token.word) and is_name(self._peek(-1)):
            hint = "if this is a title or a remark, put `#` before it"
        elif token.word in RELATIONS and not wanted.endswith("formula"):
            hint = "a comparison has two sides; join several with `&`"
        return token.error(self.source, f"expected {wanted}, found {found}", hint)

    def _check_depth(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            message = f"this nests deeper than the limit of {MAX_DEPTH}"
            raise self._tokens[self._at].error(self.source, message)

    def _connective(self) -> Token | None:
        word = {"v": "|", "xor": "⊕", ".": "&"}.get(self._peek(), self._peek())
        return self._take()._replace(word=word) if word in CONNECTIVES else None

    def _formula(self, depth: int) -> Formula:
        parts, signs = [self._operand(depth)], []
        while sign := self._connective():
            signs.append(sign)
            parts.append(self._operand(depth))
        self.warnings += mixing_warnings(signs, self.source, textbook=bool(self._compact))
        return grouped(parts, [sign.word for sign in signs])

    def _operand(self, depth: int) -> Formula:
        self._check_depth(depth)
        word = self._peek()
        if word in QUANTIFIERS:
            return self._quantified(depth)
        if word in CLOSERS and not self._term_in_brackets():
            self._take()
            formula = self._formula(depth + 1)
            self._expect(CLOSERS[word], f"a connective or `{CLOSERS[word]}`")
            return formula
        if word in ("~", "-"):
            sign, bracketed = self._take(), self._peek() in CLOSERS and not self._term_in_brackets()
            body = self._operand(depth + 1)
            comparison = isinstance(body, Atom) and not is_name(body.predicate)
            if word == "-" and comparison and not bracketed:
                self.dashes.append(sign)
            return Not(body)
        if word in ("⊤", "⊥"):
            return Truth(self._take().word == "⊤")
        return self._atom(depth)

    def _term_in_brackets(self) -> bool:
        return self._continues_term(self._partners.get(self._at, self._at) + 1)

    def _continues_term(self, index: int) -> bool:
        return index < len(self._words) and self._words[index] in (*RELATIONS, *OPERATORS)

    def _quantified(self, depth: int) -> Formula:
        sign, binders = self._take(), list[Binder]()
        while is_name(self._peek()):
            binders.append(Binder(self._peek(), self._take()))
        if not binders:
            raise self._unexpected("a variable")
        guards = []
        if self._peek() in RELATIONS:
            relation, limit = self._take(), self._named_term(self._take(), ())
            guards = [self._compare(relation, Var(binder.name), limit) for binder in binders]
        wide = self._peek() == WIDE
        self._expect(WIDE if wide else NARROW, "a formula")
        self.binders += binders
        self._bound += binders
        body = (self._formula if wide else self._operand)(depth + len(binders))
        del self._bound[-len(binders) :]
        for binder in binders:
            binder.used |= bool(guards)
            if not wide and self._peek() not in ("", *CLOSERS.values()):
                binder.could_reach = range(self._tokens[self._at].start, self._end_of_bracket())
        for guard in reversed(guards):
            body = (Implies if sign.word == "∀" else And)(guard, body)
        return _quantify(sign.word, [binder.name for binder in binders], body)

    def _end_of_bracket(self) -> int:
        """The offset at which the innermost open bracket closes, or else the formula ends."""
        index = self._at
        while self._words[index] not in ("", *CLOSERS.values()):
            index = self._partners.get(index, index) + 1
        return self._tokens[index - 1].end

    def _atom(self, depth: int) -> Formula:
        check_time()
        word = self._peek()
        if not (is_name(word) or word in (*CLOSERS, "∅")):
            raise self._unexpected("a formula")
        last = self._partners.get(self._at + 1, self._at)
        if not is_name(word) or self._continues_term(last + 1):
            left = self._term(depth)
            if self._peek() not in RELATIONS:
                raise self._unexpected("a comparison such as `=` or `<`")
            return self._compare(self._take(), left, self._term(depth + 1))
        token = self._take()
        if self._binder(word):
            raise token.error(self.source, f"the variable `{word}` cannot be a formula")
        args = self._arguments(depth)
        if word in self._compact:
            letters = letters_of(word)
            word = letters.pop(1 if word[0].islower() else 0)  # `xRy` or `Rxy`
            *plain, final = (token._replace(word=letter) for letter in letters)
            args = (*(self._named_term(each, ()) for each in plain), self._named_term(final, args))
        elif not args and word[0].isupper():
            args = self._spaced_arguments()
        self._note(token._replace(word=word), "predicate", len(args))
        return Atom(word, args)

    def _compare(self, relation: Token, left: Term, right: Term) -> Formula:
        sign = relation.word
        if sign in _CONVERSES:
            sign, left, right = _CONVERSES[sign], right, left
        atom = Atom(_DENIALS.get(sign, sign), (left, right))
        self._note(relation._replace(word=atom.predicate), "predicate", 2)
        return Not(atom) if sign in _DENIALS else atom

    def _arguments(self, depth: int) -> tuple[Term, ...]:
        if self._peek() not in CLOSERS:
            return ()
        closer, args = CLOSERS[self._take().word], [self._term(depth + 1)]
        while self._peek() == ",":
            self._take()
            args.append(self._term(depth + 1))
        self._expect(closer, f"`,` or `{closer}`")
        return tuple(args)

    def _spaced_arguments(self) -> tuple[Term, ...]:
        """The letters of `R x y`."""
        args = []
        while is_letter(self._peek()):
            if self._peek() == "v" and (starts_formula(self._peek(1)) or not self._binder("v")):
                break
            args.append(self._named_term(self._take(), ()))
        return tuple(args)

    def _term(self, depth: int) -> Term:
        parts, signs = [self._factor(depth)], list[Token]()
        while self._peek() in OPERATORS:
            signs.append(self._take())
            self._note(signs[-1], "function", 2)
            parts.append(self._factor(depth))
        return arithmetic(parts, signs, self.source)

    def _factor(self, depth: int) -> Term:
        self._check_depth(depth)
        word = self._peek()
        if word in CLOSERS:
            self._take()
            term = self._term(depth + 1)
            self._expect(CLOSERS[word])
            return term
        if word == "-":
            self._note(self._take(), "function", 1)
            return App("-", (self._factor(depth + 1),))
        if not (is_name(word) or word == "∅"):
            raise self._unexpected("a term")
        return self._named_term(self._take(), self._arguments(depth))

    def _named_term(self, token: Token, args: tuple[Term, ...]) -> Term:
        binder = self._binder(token.word)
        if binder is None:
            self._note(token, "function", len(args))
            return App(token.word, args)
        if args:
            raise token.error(self.source, f"the variable `{token.word}` cannot take arguments")
        binder.used = True
        return Var(token.word)

    def _binder(self, name: str) -> Binder | None:
        return next((each for each in reversed(self._bound) if each.name == name), None)

    def _note(self, token: Token, kind: str, arity: int) -> None:
        self.uses.append(Use(token, kind, arity, {each.name: each for each in self._bound}))


def _partners(words: list[str]) -> dict[int, int]:
    """For each opening bracket, the place of the one that closes it."""
    partners, opened = {}, []
    for index, word in enumerate(words):
        if word in CLOSERS:
            opened.append(index)
        elif word in CLOSERS.values() and opened:
            partners[opened.pop()] = index
    return partners


def _quantify(sign: str, names: list[str], body: Formula) -> Formula:
    if sign == "∃!":  # some things satisfy the body, and whatever does is those things
        taken = {*names, *free_variables(body), *(name for name, _ in functions_of(body))}
        others = {}
        for name in names:
            others[name] = next(fresh_names(name.rstrip("'"), taken))
            taken.add(others[name])
        same = chain(And, [Atom(EQUALS, (Var(new), Var(old))) for old, new in others.items()])
        again = substitute(body, {old: Var(new) for old, new in others.items()})
        body = And(body, quantify(ForAll, list(others.values()), Implies(again, same)))
    formula = quantify(ForAll if sign == "∀" else Exists, names, body)
    return Not(formula) if sign == "∄" else formula
