"""Quantifier prefixes in one form, and names that were written without a space taken apart.

`∀xFx`, `(x)Fx`, `(∀x)Fx`, `AxFx` and `all x Fx` all become `∀`, `x`, NARROW, `Fx`. After this pass
no comma or dot belongs to a quantifier, so a line can be cut into formulas before they are parsed.
"""

import re
from collections import Counter, deque
from itertools import islice, pairwise

from playproof.base.clock import check_time
from playproof.base.source import Source
from playproof.logic.infix.signs import (
    CLOSERS,
    CONNECTIVES,
    OPERATORS,
    QUANTIFIERS,
    RELATIONS,
    SUFFIX,
    VARIABLE,
    Token,
    is_name,
    starts_formula,
)

#: These end a prefix. A narrow quantifier takes the next operand, and a wide one all that it can.
NARROW, WIDE = "<narrow>", "<wide>"

_LETTER = re.compile(rf"[a-z]{SUFFIX}")
_LETTER_QUANTIFIER = re.compile(rf"([AE3])([s-z](?:(?=3[s-z])|{SUFFIX}))")
#: `At` and `As` are also words, `Av` is also `A or`, and `3x` is also a product.
_DOUBTFUL = re.compile("3|[AE][stv]")
_QUANTIFIED_WORD = re.compile(rf"(?:{_LETTER_QUANTIFIER.pattern})*?([A-Z]{SUFFIX}[^A-Z]*)")
_WORD = re.compile(rf"[A-Z]{SUFFIX}((?:[a-z]{SUFFIX})*)")
_GLUED = re.compile(rf"(?:[a-z]{SUFFIX})+[A-Z]")
_DISJUNCT = r"(?:[A-Z][0-9]*[a-euw-z]{0,2})"
_GLUED_OR = re.compile(rf"v?{_DISJUNCT}(?:v{_DISJUNCT})*v?|[p-s](?:v[p-s])+")
_LOGICAL = (*CONNECTIVES, *QUANTIFIERS, *RELATIONS, "~", "-", "·", ".")
_LOOKAHEAD = 200


def with_standard_prefixes(lines: list[list[Token]], source: Source) -> list[list[Token]]:
    """The same lines, with each prefix as a quantifier, its variables, and NARROW or WIDE."""
    pairs = [pair for line in lines for pair in pairwise(["", *(token.word for token in line)])]
    used = Counter(word for before, word in pairs if before not in QUANTIFIERS)
    binds_v = any(before in QUANTIFIERS and word[0] == "v" for before, word in pairs)
    for_carnap = ":|-:" in source.text or ":|=:" in source.text
    return [_Line(line, used, binds_v, for_carnap).rewritten() for line in lines]


class _Line:
    def __init__(
        self, tokens: list[Token], used: Counter[str], binds_v: bool, for_carnap: bool
    ) -> None:
        self._rest = deque(tokens)
        self._done: list[Token] = []
        self._used = used  # how often each word occurs, other than straight after a quantifier
        self._binds_v = binds_v
        self._for_carnap = for_carnap  # where `Ax` before a formula is always a quantifier

    def rewritten(self) -> list[Token]:
        check_time()
        while self._rest:
            if self._is_bracketed_prefix():
                self._bracketed_prefix()
            elif self._peek() in QUANTIFIERS or self._spell_out_quantifier():
                self._prefix()
            elif not self._part_disjuncts():
                self._done.append(self._rest.popleft())
        return self._done

    def _peek(self, ahead: int = 0) -> str:
        return self._rest[ahead].word if ahead < len(self._rest) else ""

    def _cut(self, length: int) -> None:
        """Make two tokens of the next one."""
        word, start, end = self._rest.popleft()
        middle = min(start + length, end)
        self._rest.extendleft(
            [Token(word[length:], middle, end), Token(word[:length], start, middle)]
        )

    def _bracket_after(self) -> list[str]:
        """The words in the bracket that follows the next token, if one does."""
        words, depth = list[str](), 0
        for token in islice(self._rest, 1, _LOOKAHEAD):
            depth += (token.word in CLOSERS) - (token.word in CLOSERS.values())
            if depth <= 0:
                break
            words.append(token.word)
        return words[1:]

    def _formula_follows(self, variable: str) -> bool:
        """Whether a formula follows the next token, and not its arguments or a connective."""
        if self._peek(1) not in CLOSERS:
            return starts_formula(self._peek(1))
        inside = self._bracket_after()
        if any(word in _LOGICAL or ("v" in word and _GLUED_OR.fullmatch(word)) for word in inside):
            return True
        if any(word == "v" and after not in ",)" for word, after in pairwise(inside)):
            return True
        predicate_first = bool(inside) and inside[0][0].isupper()
        return predicate_first and (variable in inside or _has_argument(inside[0], variable))

    def _is_bracketed_prefix(self) -> bool:
        """Whether `(∀x)`, `(x)` or `(Ex)` comes next."""
        if self._peek() != "(":
            return False
        if self._peek(1) in QUANTIFIERS:
            names = 2
            while self._peek(names + 1) == "," or VARIABLE.fullmatch(self._peek(names + 1)):
                names += 1
            glued = self._peek(2) not in self._used and _GLUED.match(self._peek(2))
            return self._peek(names + 1) == ")" and not glued
        applied = bool(self._done) and is_name(self._done[-1].word) and self._done[-1].word != "v"
        inside = self._peek(1)
        bare = VARIABLE.fullmatch(inside) or _LETTER_QUANTIFIER.fullmatch(inside)
        return bool(bare) and not applied and self._peek(2) == ")" and starts_formula(self._peek(3))

    def _bracketed_prefix(self) -> None:
        opener = self._rest.popleft()
        if VARIABLE.fullmatch(self._peek()):
            self._rest.appendleft(opener._replace(word="∀"))
        elif self._peek() not in QUANTIFIERS:
            self._letter_to_quantifier()
        self._done.append(self._rest.popleft())
        while (token := self._rest.popleft()).word != ")":
            if token.word != ",":
                self._done.append(token)
        self._done.append(token._replace(word=NARROW))

    def _letter_to_quantifier(self) -> None:
        self._cut(1)
        self._rest[0] = self._rest[0]._replace(word="∀" if self._peek() == "A" else "∃")

    def _spell_out_quantifier(self) -> bool:
        """If `all x`, `some x`, `Ax` or `Ex` is a quantifier here, put its sign in its place."""
        word = self._peek()
        if word in ("all", "some") and is_name(self._peek(1)) and starts_formula(self._peek(2)):
            if self._peek(1) == "v" and not any(t.word == "v" for t in islice(self._rest, 2, None)):
                return False
            self._rest[0] = self._rest[0]._replace(word="∀" if word == "all" else "∃")
            return True
        found = _LETTER_QUANTIFIER.match(word)
        if found is None or not self._is_scope(word[found.end() :], [found[2]]):
            return False
        if _DOUBTFUL.match(word) and not self._binds(found[2], word[found.end() :]):
            return False
        if found.end() < len(word):
            self._cut(found.end())
        self._letter_to_quantifier()
        return True

    def _binds(self, variable: str, rest: str) -> bool:
        """Whether the variable is plainly a term in what follows the next word's quantifier."""
        words = [rest] if rest else []
        if not rest and self._peek(1) in CLOSERS:
            words = self._bracket_after()
            if not (self._for_carnap or {*words} & {*CONNECTIVES, *RELATIONS, *QUANTIFIERS, "~"}):
                return False
        elif not rest and self._peek(1) == "-" and not self._for_carnap:
            return False
        else:
            for token in islice(self._rest, 1, _LOOKAHEAD):
                words.append(token.word)
                if token.word in CONNECTIVES and CLOSERS.keys().isdisjoint(words):
                    break
        longest = _LOOKAHEAD if self._for_carnap or not rest else 2  # `AtRest` is a name
        pairs = pairwise([*words, ""])
        return any(_is_term(variable, word, after, longest) for word, after in pairs)

    def _is_scope(self, rest: str, variables: list[str]) -> bool:
        """Whether a formula starts with the rest of the next word, after these `Ax` or `Ex`."""
        if self._for_carnap and (rest[:1].isupper() or (not rest and self._peek(1) in CLOSERS)):
            return True
        if not rest:
            return any(map(self._formula_follows, variables))
        found = _LETTER_QUANTIFIER.match(rest) if len(variables) < _LOOKAHEAD else None
        if found and self._is_scope(rest[found.end() :], [*variables, found[2]]):
            return True
        if VARIABLE.fullmatch(rest):
            return self._peek(1) in RELATIONS
        if any(_has_argument(rest, variable) for variable in variables):
            return True
        if re.fullmatch("[A-Z][a-d]{1,3}", rest):
            return True
        one_letter = (word := _WORD.fullmatch(rest)) is not None and not word[1]
        return one_letter and not set(variables).isdisjoint(self._bracket_after())

    def _prefix(self) -> None:
        quantifier = self._rest.popleft()
        self._done.append(quantifier)
        if (self._peek(), self._peek(2)) == ("{", "}"):  # \forall{x}
            del self._rest[2], self._rest[0]
        if not is_name(self._peek()):
            return
        self._part_variable()
        first = self._peek()
        count = self._length_of_list(first)
        for _ in range(count):
            if (token := self._rest.popleft()).word != ",":
                self._done.append(token)
        if self._peek() in RELATIONS and is_name(self._peek(1)):  # a bound, as in `∀x ∈ A`
            self._done += self._rest.popleft(), self._rest.popleft()
        if self._peek() in (".", ":", ","):
            self._done.append(self._rest.popleft()._replace(word=WIDE))
        else:
            self._done.append(self._done[-1]._replace(word=NARROW))

    def _part_variable(self) -> None:
        """Cut the variables off `xFx` or `xy`, unless that whole word is used as a variable."""
        word = self._peek()
        first = _LETTER.match(word)
        if word in self._used or first is None or first.end() == len(word):
            return
        rest = word[first.end() :]
        if re.match("[s-z]3[s-z]", word) and not any(first[0] in w for w in (rest, *self._used)):
            self._cut(1)  # in `@x3y` the digit is a quantifier
        elif rest[0].isupper():
            self._cut(first.end())
        elif VARIABLE.match(word) and _LETTER.match(rest):
            if re.fullmatch(f"(?:{VARIABLE.pattern})+(?:[A-Z].*)?", rest):
                self._cut(first.end())
                head = self._rest.popleft()
                self._part_variable()
                self._rest.appendleft(head)
            elif self._peek(1) in RELATIONS or self._is_applied_to(first[0]):
                self._cut(first.end())

    def _is_applied_to(self, variable: str) -> bool:
        """Whether the next word is like the `xp` of `∀xp(x)`."""
        inside = self._bracket_after()
        return variable in inside and not any(word in _LOGICAL for word in inside)

    def _length_of_list(self, first: str) -> int:
        """How many of the next tokens are the quantifier's variables and the commas between."""
        length = 1
        while self._peek(length) == "," or (
            is_name(self._peek(length)) and not _has_argument(self._peek(length), first)
        ):
            length += 1
        repeats = any(token.word == first for token in islice(self._rest, 1, length))
        if self._peek(length) in (".", ":") and not repeats:  # `∀x F x.` has one variable
            return length
        length = 1
        while True:
            comma = self._peek(length) == ","
            name, after = self._peek(length + comma), self._peek(length + comma + 1)
            alike = is_name(name) and name[0].isupper() == first[0].isupper()
            more = after == "," or (starts_formula(after) and after not in OPERATORS)
            if after == "-" and self._peek(length + comma + 2)[:1].isupper():
                more = True
            if not (
                (more or (comma and not after)) and (alike if comma else VARIABLE.fullmatch(name))
            ):
                return length
            length += comma + 1

    def _part_disjuncts(self) -> bool:
        """Cut `AvB` at its `v`."""
        word = self._peek()
        if "v" not in word or self._binds_v or not _GLUED_OR.fullmatch(word):
            return False
        if word[0] == "v" and not (self._done and self._done[-1].word in CLOSERS.values()):
            return False
        if word[-1] == "v" and not self._formula_follows(""):
            return False
        for part in re.findall("v|[^v]+", word)[:-1]:
            self._cut(len(part))
            self._done.append(self._rest.popleft())
        self._done.append(self._rest.popleft())
        return True


def _is_term(variable: str, word: str, after: str, longest: int) -> bool:
    """Whether the word is the variable, or an atom of at most `longest` arguments that holds it."""
    if word.endswith("v") and starts_formula(after):
        return False  # it is `or`
    atom = found[3] if (found := _QUANTIFIED_WORD.fullmatch(word)) else ""
    short = len(_LETTER.findall(atom)) <= longest
    return word == variable or (short and _has_argument(atom, variable))


def _has_argument(word: str, variable: str) -> bool:
    """Whether the word is like `Rxy`, with this variable after its capital."""
    found = _WORD.fullmatch(word)
    return found is not None and variable in _LETTER.findall(found[1])
