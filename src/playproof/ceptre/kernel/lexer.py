"""Text to tokens. Typeset spellings, as pasted from slides and papers, become the ASCII ones."""

import json
import re
from sys import intern

from playproof.base.clock import check_time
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
_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}


def tokenize(report: Report) -> list[Node]:
    """The tokens of the report's source, closed by one of kind `end`."""
    tokens: list[Node] = []
    for found in _TOKEN.finditer(report.source.text):
        check_time()
        kind = found.lastgroup or ""
        at, end = found.span(kind)
        text = found[kind]
        if kind in ("mark", "name") and not text.isascii():
            from playproof.ceptre.kernel.typeset import SPELLINGS, foreign_name

            text = foreign_name(report, text, at) if kind == "name" else text
            kind = SPELLINGS.get(text, kind)
        elif kind == "mark" or (kind == "name" and text in _KEYWORDS):
            kind = text
        elif kind == "string":
            text = _string(report, text, at)
        elif kind == "number" and len(text) > MAX_DIGITS:
            report.error(Node(kind, text, at, end), "long numeral", limit=MAX_DIGITS)
            text = "0"
        elif kind in ("unclosed", "stray"):
            report.error(Node(kind, text, at, end), kind)
        if kind != "end":
            # One object for each name keeps a large state small, and compares by identity.
            tokens.append(Node(kind, intern(text), at, end))
    last = tokens[-1].end if tokens else 0
    return [*tokens, Node("end", "", last, last)]


def _string(report: Report, quoted: str, at: int) -> str:
    """A string in its one canonical spelling, which is JSON's."""

    def unescape(found: re.Match[str]) -> str:
        if found[1] not in _ESCAPES:
            where = Node("string", found[0], at + 1 + found.start(), at + 1 + found.end())
            report.error(where, "unknown escape")
        return _ESCAPES.get(found[1], "")

    return json.dumps(re.sub(r"\\(.)", unescape, quoted[1:-1]), ensure_ascii=False)
