"""How a run of connectives or of operators with no brackets is grouped, and when it is unclear."""

from collections.abc import Callable, Sequence

from playproof.base.errors import Diagnostic
from playproof.base.source import Source
from playproof.logic.formulas import And, Formula, Iff, Implies, Not, Or, chain
from playproof.logic.infix.signs import Token
from playproof.logic.terms import App, Term

_LOOSEST_FIRST = ("<->", "->", "|", "&")
_UNRANKED: dict[str, Callable[[Formula, Formula], Formula]] = {
    "←": lambda left, right: Implies(right, left),
    "⊕": lambda left, right: Not(Iff(left, right)),
    "↑": lambda left, right: Not(And(left, right)),
    "↓": lambda left, right: Not(Or(left, right)),
}
# Books disagree on which of each pair binds tighter. Our own notation ranks them.
_DISPUTED = (("&", "|"), ("->", "<->"))
_OUR_KEYBOARD_SIGNS = {"&", "&&", "and", "AND", "|", "||", "or", "OR"}
_OUR_KEYBOARD_SIGNS |= {"->", "=>", "implies", "IMPLIES", "<->", "<=>", "iff", "IFF"}
_OUR_SIGNS = {*_OUR_KEYBOARD_SIGNS, "∧", "/\\", "∨", "\\/", "→", "↔"}
_SUMS, _PRODUCTS = ("+", "-"), ("*", "÷")


def mixing_warnings(signs: Sequence[Token], source: Source, *, textbook: bool) -> list[Diagnostic]:
    """Raises InputError if a run of connectives needs brackets.

    Our own signs have a stated order, unless the rest of the text is in a `textbook`'s notation.
    """
    if len(signs) < 2:
        return []
    first = {sign.word: sign for sign in reversed(signs)}
    for sign in signs:
        is_dot = sign.written(source) == "."
        if sign.word in _UNRANKED or (is_dot and len(first) > 1):
            rivals = (each for each in signs if each != sign and not (is_dot and each.word == "&"))
            one, other = sorted((sign, next(rivals)), key=lambda each: each.start)
            raise other.error(source, *_two_ways(one, other, source))
    warnings = []
    for tight, loose in _DISPUTED:
        if tight in first and loose in first:
            one, other = sorted((first[tight], first[loose]), key=lambda each: each.start)
            written = {each.written(source) for each in signs if each.word in (tight, loose)}
            message, hint = _two_ways(one, other, source)
            if textbook or not written <= _OUR_SIGNS:
                raise other.error(source, message, hint)
            if not written <= _OUR_KEYBOARD_SIGNS:
                names = (f"`{first[word].written(source)}`" for word in (tight, loose))
                message = "{} is taken to bind tighter than {}, on which books differ"
                warnings.append(other.warning(source, message.format(*names), hint))
    return warnings


def _two_ways(one: Token, other: Token, source: Source) -> tuple[str, str]:
    """A message and a hint."""
    first, second = one.written(source), other.written(source)
    return (
        f"`{second}` after `{first}` without brackets can be read two ways",
        f"write `(A {first} B) {second} C` or `A {first} (B {second} C)`",
    )


def grouped(parts: list[Formula], signs: list[str], level: int = 0) -> Formula:
    """The formula of these operands and the signs between them. Arrows group to the right."""
    if not signs:
        return parts[0]
    if signs[0] in _UNRANKED:
        return _UNRANKED[signs[0]](*parts)
    loosest = _LOOSEST_FIRST[level]
    cuts = [index for index, sign in enumerate(signs) if sign == loosest]
    groups = [
        grouped(parts[start + 1 : end + 1], signs[start + 1 : end], level + 1)
        for start, end in zip([-1, *cuts], [*cuts, len(signs)], strict=True)
    ]
    if loosest in ("&", "|"):
        return chain(And if loosest == "&" else Or, groups)
    formula = groups.pop()
    while groups:
        formula = (Implies if loosest == "->" else Iff)(groups.pop(), formula)
    return formula


def arithmetic(parts: list[Term], signs: list[Token], source: Source) -> Term:
    """The term of these operands: products before sums, and otherwise from the left."""
    for sign in signs:
        usual = sign.word in (*_SUMS, *_PRODUCTS) and signs[0].word in (*_SUMS, *_PRODUCTS)
        if sign.word != signs[0].word and not usual:
            raise sign.error(source, *_two_ways(signs[0], sign, source))
    summands, sums = parts[:1], []
    for sign, part in zip(signs, parts[1:], strict=True):
        if sign.word in _SUMS:
            summands.append(part)
            sums.append(sign.word)
        else:
            summands[-1] = App(sign.word, (summands[-1], part))
    term = summands[0]
    for word, summand in zip(sums, summands[1:], strict=True):
        term = App(word, (term, summand))
    return term
