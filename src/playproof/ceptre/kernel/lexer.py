"""Text to tokens. Typeset spellings, as pasted from slides and papers, become the ASCII ones."""

import json
import re
from sys import intern
from unicodedata import category, normalize

from playproof.base.budget import check_time
from playproof.ceptre.kernel.syntax import Node, Report

MAX_DIGITS = 4000

_DASH = "[—–−]"
_LETTER = r"""[^\x00-\x7f\s—–−⊸⊗×¬≠≤≥←→“”‘’′]"""
_FOLLOWER = rf"(?:[A-Za-z0-9_'’′/\\-]|{_LETTER})"
_NAME = rf"(?:[A-Za-z/\\-]|{_LETTER}){_FOLLOWER}*"
_TOKEN = re.compile(
    rf"""(?:\s+|%[^\n]*)*+(?:
      (?P<mark>(?:-|{_DASH})o(?!{_FOLLOWER})|o(?:-|{_DASH})(?!{_FOLLOWER})|->|<-|==|<>|<=|>=|\.\.
               |[.,:=|(){{}}\[\]*!$~+<>_⊸⊗×¬≠≤≥←→−])
    | (?P<name>{_NAME})
    | (?P<number>0|[1-9][0-9]*)
    | (?P<string>"(?:[^"\\\n]|\\.)*+"|“[^”\n]*”)
    | (?P<directive>\#(?:[A-Za-z/\\-]|{_LETTER})+)
    | (?P<unclosed>["“][^\n]*)
    | (?P<stray>.)
    | (?P<end>\Z))""",
    re.VERBOSE,
)
_KEYWORDS = {"pred", "stage", "context"}
_SPELLINGS = {
    **{f"{dash}o": "-o" for dash in "—–−"},
    **{f"o{dash}": "o-" for dash in "—–−"},
    "⊸": "-o",
    "⊗": "*",
    "×": "times",
    "¬": "~",
    "≠": "<>",
    "≤": "<=",
    "≥": ">=",
    "←": "<-",
    "→": "->",
    "−": "-",
}
_PRIMES = str.maketrans("’′", "''")
_JOINERS = "\u200c\u200d"
_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}


def tokenize(report: Report) -> list[Node]:
    """The tokens of the report's source, closed by one of kind `end`."""
    tokens: list[Node] = []
    for found in _TOKEN.finditer(report.source.text):
        check_time()
        kind = found.lastgroup or ""
        at, end = found.span(kind)
        text = found[kind]
        if kind == "mark":
            kind = _SPELLINGS.get(text, text)
        elif kind == "name":
            if text in _KEYWORDS:
                kind = text
            elif not text.isascii():
                text = _foreign_name(report, text, at)
        elif kind == "string":
            text = _string(report, text, at)
        elif kind == "number" and len(text) > MAX_DIGITS:
            report.error(Node(kind, text, at, end), "long numeral", limit=MAX_DIGITS)
            text = "0"
        elif kind in ("unclosed", "stray"):
            report.error(Node(kind, text, at, end), kind)
        # One object for each name keeps a large state small, and compares by identity.
        tokens.append(Node(kind, intern(text), at, end))
    while tokens and tokens[-1].kind == "end":
        tokens.pop()
    last = tokens[-1].end if tokens else 0
    return [*tokens, Node("end", "", last, last)]


def _foreign_name(report: Report, text: str, at: int) -> str:
    text = text.translate(_PRIMES)
    for offset, char in enumerate(text, at):
        # Punctuation and invisible marks would make names that look alike and are not.
        unfit = category(char)[0] in "CP" and category(char) != "Cn" and char not in _JOINERS
        if unfit and not char.isascii():
            report.error(Node("stray", char, offset, offset + 1), "stray")
            report.faulty_names.add(normalize("NFC", text))
    return normalize("NFC", text)


def _string(report: Report, quoted: str, at: int) -> str:
    """A string in its one canonical spelling, which is JSON's."""

    def unescape(found: re.Match[str]) -> str:
        if found[1] not in _ESCAPES:
            where = Node("string", found[0], at + 1 + found.start(), at + 1 + found.end())
            report.error(where, "unknown escape")
        return _ESCAPES.get(found[1], "")

    return json.dumps(re.sub(r"\\(.)", unescape, quoted[1:-1]), ensure_ascii=False)
