"""Which words are a predicate letter with its arguments, as `Rxy` is and `Rain` is not.

The two readings of a word can give different answers only if it holds a bound variable, or if it
can meet another atom of its predicate. Such a word is read as the rest of the exercise shows it to
be meant. Where nothing shows that, it is an error.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playproof.base.source import Source
from playproof.logic.formulas import EQUALS
from playproof.logic.infix.signs import SUFFIX, Token

_LETTER = re.compile(rf"[^\W\d_₀-₉¹²³⁴]{SUFFIX}")
_WORD = re.compile(rf"[A-ZΑ-Ω]{SUFFIX}(?:[a-z]{SUFFIX})+")
_BETWEEN = re.compile(rf"([a-z]{SUFFIX})[A-Z]{SUFFIX}([a-z]{SUFFIX})")
_USUAL_ARITY = 2  # longer words are English more often than not
_GREATEST_ARITY = 3
_USUAL_NAMES, _USUAL_FUNCTIONS = "abcd", "fgh"


@dataclass
class Binder:
    """One variable of a quantifier."""

    name: str
    token: Token
    used: bool = False
    could_reach: range = range(0)  #: the offsets that a wide quantifier would also have governed


class Use(NamedTuple):
    """One occurrence of a symbol. `kind` is "predicate" or "function"."""

    token: Token
    kind: str
    arity: int
    bound: dict[str, Binder]


def is_letter(word: str) -> bool:
    """Whether it is one small letter, with any subscript and primes."""
    return _LETTER.fullmatch(word) is not None and word[0].islower()


def letters_of(word: str) -> list[str]:
    return _LETTER.findall(word)


class _Word(NamedTuple):
    use: Use
    predicate: str
    args: list[str]

    @property
    def binders(self) -> list[Binder]:
        return [self.use.bound[arg] for arg in self.args if arg in self.use.bound]

    @property
    def shape(self) -> tuple[str, int]:
        return self.predicate, len(self.args)

    @property
    def is_sole_use_of_a_variable(self) -> bool:
        return any(not binder.used for binder in self.binders)

    @property
    def has_variables_before_last(self) -> bool:
        return len(self.args) > 1 and all(arg in self.use.bound for arg in self.args[:-1])

    @property
    def proves_the_style(self) -> bool:
        """Whether only a writer of `Rxy` would have written it."""
        short = len(self.args) <= _GREATEST_ARITY
        return len(self.binders) == len(self.args) or (short and self.is_sole_use_of_a_variable)


def compact_words(uses: Sequence[Use], source: Source) -> set[str]:
    """The names to read as a predicate with arguments, from a parse that read none so."""
    exercise = _Exercise(uses)
    compact = {word.use.token.word for word in exercise.bare if exercise.is_compact(word, source)}
    compact |= {word.use.token.word for word in exercise.applied if exercise.nests(word)}
    return compact | exercise.relations_between()


class _Exercise:
    def __init__(self, uses: Sequence[Use]) -> None:
        predicates = [use for use in uses if use.kind == "predicate"]
        words = [_word(use) for use in predicates if _WORD.fullmatch(use.token.word)]
        self.bare = [word for word in words if not word.use.arity]
        self.applied = [word for word in words if word.use.arity]
        self._in_style = any(word.proves_the_style for word in self.bare) or any(
            word.args[-1] in _USUAL_FUNCTIONS and word.has_variables_before_last
            for word in self.applied
        )
        self._has_equality = any(use.token.word == EQUALS for use in predicates)
        self._has_long_names = any(
            len(letters_of(use.token.word)) > 1
            for use in uses
            if use.arity or use.kind == "function"
        )
        self._between = [
            (use, found)
            for use in predicates
            if not use.arity and (found := _BETWEEN.fullmatch(use.token.word))
        ]
        self._terms = {use.token.word for use in uses if use.kind == "function"}
        self._general = {(use.token.word, use.arity) for use in predicates if use.arity}
        self._general |= {word.shape for word in self.applied if word.has_variables_before_last}
        self._spellings = defaultdict[tuple[str, int], set[str]](set)
        for word in self.bare:
            self._spellings[word.shape].add(word.use.token.word)
            if self._in_style and len(word.args) <= _USUAL_ARITY:
                self._terms.update(word.args)
            if word.proves_the_style or (word.binders and self._in_style):
                self._general.add(word.shape)

    def _strangers(self, word: _Word) -> set[str]:
        """Its letters that nothing else shows to be terms."""
        unknown = set(word.args) - self._terms - word.use.bound.keys()
        usual = _USUAL_NAMES if self._in_style else ""
        return {letter for letter in unknown if len(letter) == 1 and letter not in usual}

    def _looks_english(self, word: _Word) -> bool:
        return len(word.args) > _USUAL_ARITY and len(self._strangers(word)) > 1

    def is_compact(self, word: _Word, source: Source) -> bool:
        meets_an_equal = self._has_equality and len(self._spellings[word.shape]) > 1
        if not (word.binders or word.shape in self._general or meets_an_equal):
            return self._in_style and not self._looks_english(word)
        if not self._looks_english(word):
            if self._in_style or not self._strangers(word):
                return True
            if not (word.binders or self._has_long_names):
                return True
            if not (word.binders or word.shape in self._general or self._terms & set(word.args)):
                return False
        elif not (self._in_style or word.is_sole_use_of_a_variable or word.shape in self._general):
            return False
        elif self._in_style and len(word.args) <= _GREATEST_ARITY and not self._has_long_names:
            return True
        name, applied = word.use.token.word, f"{word.predicate}({', '.join(word.args)})"
        raise word.use.token.error(
            source,
            f"`{name}` can be read two ways: as one name, or as `{applied}`",
            f"write `{applied}` with its brackets, or `{name.upper()}` for a proposition",
        )

    def relations_between(self) -> set[str]:
        """The words like `xRy`, if a letter in one of them is a bound variable or another term."""
        sides = ((side, use) for use, found in self._between for side in found.groups())
        if any(side in use.bound or side in self._terms for side, use in sides):
            return {use.token.word for use, _ in self._between}
        return set()

    def nests(self, word: _Word) -> bool:
        """Whether a name before a bracket is like `Rxf` in `Rxf(y)`."""
        if not self._in_style or word.args[-1] in word.use.bound:
            return False
        short = len(word.args) <= _USUAL_ARITY
        meets = short and (word.shape in self._general or word.shape in self._spellings)
        return word.has_variables_before_last or meets


def _word(use: Use) -> _Word:
    predicate, *args = letters_of(use.token.word)
    return _Word(use, predicate, args)
