"""What stands before a formula: the number of a line, the heading of an exercise, or a role."""

import re
from typing import NamedTuple

from playproof.base.source import Source
from playproof.base.words import did_you_mean
from playproof.logic.infix.signs import BULLET, TURNSTILES, Token, is_name, starts_formula

_PREMISE_WORDS = "premise premiss axiom assume assumption given hypothesis hypotheses suppose"
_GOAL_WORDS = (
    "conjecture conclusion conclude concl conc goal prove show derive deduce query target"
    " thus hence so ergo therefore wts rtp"
)
#: A `theorem` is a goal where nothing else is, but beside a goal it might be a known result.
_CLAIM_WORDS = "theorem thm claim corollary proposition"
_ROLES = {
    **dict.fromkeys(_PREMISE_WORDS.split(), "premise"),
    **dict.fromkeys(_GOAL_WORDS.split(), "goal"),
    **dict.fromkeys(_CLAIM_WORDS.split(), "claim"),
    "lemma": "lemma",
    "constant": "constants",
}
_COMMANDS = ("prove", "show", "derive", "assume", "suppose", "thus", "hence", "so")
_MISSPELT = ("conjecture", "conclusion", "goal", "prove", "lemma", "theorem")

_HEADING = re.compile(
    r"(?:exercise|problem|question|argument|part|homework|sheet|ex\.)\s+"
    r"(?P<label>[0-9][\w.]*?|[a-z]|[ivx]+)(?:\s*[.:)](?!\S)|\s*$|\s+(?=[^\s&|∧∨→↔⊃v-]))",
    re.I,
)
_NUMBER = re.compile(
    r"""[(\[](?P<a>[0-9]+[a-z]?)[)\]](?!\s*[-+*=<>])
    | (?P<b>(?:[A-Z][a-z]?|[0-9]+)(?:\.[0-9]+)+[a-z]?)[.):]?(?=\s)
    | (?P<c>[0-9]+[a-z]?)\s*[.)]
    | (?P<d>[0-9]+)(?=\s+(?:[^\W\dv]|[(\[¬~∀∃\\]))
    | (?P<e>[a-z]|[ivx]+)\)""",
    re.VERBOSE,
)
# These could also begin a formula, so they are labels only in a list of such.
_LETTERED = re.compile(r"\((?P<a>[a-z]|[ivx]+)\)|(?P<b>[A-Za-z]|[ivx]+)\.(?=\s)")
_PREDECESSORS = {
    "v": ("iv", "u"),
    "x": ("ix", "w"),
    **{b: (a,) for a, b in ("tu", "vw", "xy", "yz")},
}


class Line(NamedTuple):
    tokens: list[Token]
    label: str | None = None  #: its number, or "" for a bullet
    is_heading: bool = False


def labelled(lines: list[list[Token]], source: Source) -> list[Line]:
    """The lines, with the number or the heading taken off each."""
    starts = [line[0] for line in lines]
    _refuse_dashed_list(starts, source)
    lettered = sum(_LETTERED.match(source.text, first.start) is not None for first in starts)
    found, previous = list[Line](), ""
    for tokens in lines:
        found.append(_line(tokens, source, previous, in_list=lettered > 1))
        previous = found[-1].label or previous
    return found


def _line(tokens: list[Token], source: Source, previous: str, *, in_list: bool) -> Line:
    first = tokens[0]
    if first.word == BULLET or first.written(source) in ("•", "*"):
        return Line(tokens[1:], "")
    text = source.text[first.start : tokens[-1].end]
    found = _HEADING.match(text) or _NUMBER.match(text) or _LETTERED.match(text)
    if found is None:
        return Line(tokens)
    label = found[found.lastgroup or 0]
    rest = [token for token in tokens if token.start >= first.start + found.end()]
    if found.re is _LETTERED:
        after = rest[0].word if rest else ""
        could_be_formula = text[0] != "(" or not starts_formula(after)
        could_be_quantifier = label in _PREDECESSORS and previous not in _PREDECESSORS[label]
        begins = not after or starts_formula(after) or after in TURNSTILES
        if could_be_quantifier or not begins or (could_be_formula and not in_list):
            return Line(tokens)
    elif found.lastgroup == "d" and not starts_formula(rest[0].word):
        return Line(tokens)
    return Line(rest, label, found.re is _HEADING)


def _refuse_dashed_list(starts: list[Token], source: Source) -> None:
    dashes = [first for first in starts if source.text.startswith("- ", first.start)]
    if len(dashes) > 1:
        message = "`- ` at the start of these lines can be read two ways: as a bullet or as `not`"
        raise dashes[0].error(source, message, "leave the bullets out, or write `~` for `not`")


class Role(NamedTuple):
    """`kind` is "premise", "goal", "claim", "lemma" or "constants"; `length` counts its tokens."""

    kind: str
    name: str = ""
    length: int = 0
    doubt: str = ""  #: a hint, if the name looks like a misspelt role


def role_of(tokens: list[Token], source: Source) -> Role:
    """The role and the name that these tokens begin with. Without any, a formula is a premise."""
    words = [*(token.word for token in tokens[:4]), "", "", ""]
    skipped = int(words[0].lower() == "to" and words[1].lower() in _COMMANDS)  # "to prove"
    first, second, third = words[skipped : skipped + 3]
    if not is_name(first):
        return Role("premise")
    stem = first.lower().rstrip("0123456789_")
    kind = _ROLES.get(stem) or _ROLES.get(stem.removesuffix("s"))
    if second == ":":
        if kind is None:
            return Role("premise", first, 2, did_you_mean(first, _MISSPELT))
        is_role_alone = first.lower() in _ROLES or kind == "constants"
        return Role(kind, "" if is_role_alone else first, skipped + 2)
    if is_name(second) and third == ":":
        if kind is None:
            message = f"expected `premise`, `lemma` or `conjecture`, found `{first[:40]}`"
            raise tokens[0].error(source, message, did_you_mean(first, _ROLES))
        return Role(kind, "" if second == "that" else second, skipped + 3)
    if kind in ("goal", "claim") and len(first) > 3 and "." in (second, third):  # "Theorem 1."
        numbered = second.isdecimal()
        if (second == "." or numbered) and len(tokens) > 2 + numbered and first[0].isupper():
            return Role(kind, second if numbered else "", skipped + 2 + numbered)
    if kind is None or first.lower() not in _COMMANDS or not starts_formula(second):
        return Role("premise")
    # `show(x)` is an atom, and so might `show (x)` be.
    if second not in "([{-" or (first[0].isupper() and tokens[0].end < tokens[1].start):
        return Role(kind, "", skipped + 1 + (second == "that"))
    return Role("premise")
