"""The words that could be typed at a cursor, the likeliest first.

The rule that is being typed does not parse yet, so this goes by its tokens.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from playproof.base.errors import InputError
from playproof.base.source import Source
from playproof.ceptre.editing.document import Document, declared_as
from playproof.ceptre.kernel.lexer import tokenize
from playproof.ceptre.kernel.rules import DISPLAY_OPTIONS
from playproof.ceptre.kernel.syntax import Node, Report

DIRECTIVES = (
    "#board",
    "#builtin",
    "#include",
    "#interactive",
    "#legend",
    "#never",
    "#payoff",
    "#secret",
    "#tile",
    "#trace",
)
KEYWORDS = (
    "action",
    "bwd",
    "context",
    "every",
    "pred",
    "qui",
    "sense",
    "signature",
    "stage",
    "strategy",
    "type",
)
OPTIONS = ("by", "priority", "weight", *DISPLAY_OPTIONS)
TILE_OPTIONS = ("column", "row", "glyph", "colour", "fill", "layer")

_LOOK_BACK = 5000  # characters; no rule is longer
_ATOMS = ("name", "number", "string", "_")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


class Completion(NamedTuple):
    """`kind` is that of a symbol, or `keyword`."""

    label: str
    kind: str
    detail: str = ""


def complete(document: Document, offset: int) -> tuple[int, list[Completion]]:
    """Where the word before the cursor starts, and what could replace it."""
    text = document.source.text
    line = _STRING.sub("", text[text.rfind("\n", 0, offset) + 1 : offset])
    if "%" in line or '"' in line:
        return offset, []
    base = text.rfind("\n", 0, max(0, offset - _LOOK_BACK)) + 1
    tokens = _tokens(text[base:offset])
    start = offset
    if tokens and base + tokens[-1].end == offset:
        if tokens[-1].kind == "-o":
            return offset, []
        if tokens[-1].text[:1] == "#" or tokens[-1].text[:1].isalpha():
            start = base + tokens.pop().at
    if text[start:offset].startswith("#"):
        return start, [Completion(word, "keyword") for word in DIRECTIVES]
    periods = [index for index, token in enumerate(tokens) if token.kind == "."]
    item = tokens[periods[-1] + 1 :] if periods else tokens
    return start, list(dict.fromkeys(_candidates(document, item, start)))


def _tokens(text: str) -> list[Node]:
    with suppress(InputError):  # there are too many errors to go on
        return tokenize(Report(Source(text)))[:-1]
    return []


def _candidates(document: Document, item: Sequence[Node], start: int) -> Iterator[Completion]:
    words = [token.text for token in item]
    declared = [
        Completion(symbol.name, symbol.kind, declared_as(known) if known else symbol.kind)
        for at, symbol, declares in document.mentions
        if declares and at != start and symbol.kind != "variable"
        for known in [document.declaration(symbol)]
    ]

    def of_kind(*kinds: str) -> list[Completion]:
        return [option for option in declared if option.kind in kinds]

    if words[-1:] in (["stage"], ["#interactive"]) or words[-2:-1] == ["#trace"]:
        yield from of_kind("stage")
        return
    if words[-1:] in (["["], [","]) and words.count("[") > words.count("]"):
        yield from (
            Completion(w, "keyword") for w in (TILE_OPTIONS if "#tile" in words else OPTIONS)
        )
        return
    variables = [Completion(t.text, "variable") for t in item if t.kind == "name" and t.is_variable]
    keywords = [Completion(word, "keyword") for word in KEYWORDS]
    head, place = _application(item)
    signature = document.signature
    declaration = signature.predicates.get(head) or signature.constructors.get(head)
    if declaration and place < len(declaration.arguments):
        members = signature.members(declaration.arguments[place])
        yield from (Completion(m.name, "constructor", declared_as(m)) for m in members)
        yield from variables
    elif head:
        yield from (*variables, *of_kind("type", "constructor"), *keywords)
    else:
        yield from (*of_kind("predicate", "context"), *variables, *keywords)
        yield from of_kind("type", "constructor")


def _application(item: Sequence[Node]) -> tuple[str, int]:
    """The head of the innermost application that is still open, and how many arguments it has."""
    levels: list[list[str]] = [[]]
    for token in item:
        if token.kind == "(":
            levels.append([])
        elif token.kind == ")" and len(levels) > 1:
            levels.pop()
            levels[-1].append("()")
        elif token.kind in _ATOMS:
            levels[-1].append(token.text)
        else:
            levels[-1].clear()
    atoms = levels[-1]
    return (atoms[0], len(atoms) - 1) if atoms else ("", 0)
