"""Text to tokens. Every way of writing a sign, in Unicode, ASCII or LaTeX, becomes one standard."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.base.errors import Diagnostic, InputError
from playproof.base.source import Source
from playproof.base.words import did_you_mean
from playproof.logic.tokens import check_length

QUANTIFIERS = ("∀", "∃", "∃!", "∄")
CONNECTIVES = ("&", "|", "->", "<->", "←", "⊕", "↑", "↓")
RELATIONS = ("=", "!=", "<", ">", "≤", "≥", "∈", "∉", "⊆", "⊂")
OPERATORS = ("+", "-", "*", "÷", "∘", "∪", "∩")
TURNSTILES = ("|-", "-||-")
CLOSERS = {"(": ")", "[": "]", "{": "}"}
BULLET = "\\item"
BAR = "---"

#: One letter with its indices and primes, as in `x`, `x_1`, `x₁` and `x'`.
SUFFIX = r"[¹²³⁴]?(?:_?[0-9₀-₉]+)?'*"
VARIABLE = re.compile(rf"[u-z]{SUFFIX}")

_SPELLINGS = {
    "~": r"¬ ! ∼ ˜ ～ ￢ not NOT \neg \lnot \sim \enot",
    "-": "− –",
    "&": r"∧ /\ && ^ ＆ and AND \land \wedge \& \eand",
    "·": r"• ⋅ ∙ \cdot \bullet",
    "|": r"∨ \/ || or OR \lor \vee \eor",
    "->": r"→ ⟶ ⇒ ⟹ ⊃ ➝ ➔ => ==> −> implies IMPLIES"
    r" \to \rightarrow \Rightarrow \longrightarrow \Longrightarrow \implies \supset \eif \lif",
    "<->": r"↔ ⟷ ⇔ ⟺ ≡ <> iff IFF \leftrightarrow \Leftrightarrow"
    r" \longleftrightarrow \Longleftrightarrow \iff \equiv \eiff \liff",
    "←": r"⟵ ⇐ \leftarrow \Leftarrow \impliedby",
    "⊕": r"⊻ \oplus \veebar",
    "↑": r"⊼ \uparrow",
    "↓": r"⊽ \downarrow",
    "|-": r"⊢ ⊦ ├ ⊨ ⊧ ∴ |= :|-: :|=: :. // therefore Therefore"
    r" \vdash \vDash \models \therefore \proves \entails \texttherefore",
    "-||-": r"⊣⊢ ⟛ ⟚ ⫤⊨ =||=",
    "⊣": r"\dashv",
    "⊬": r"⊭ \nvdash \nvDash \nproves \nentails",
    "=": r"== ≈ \approx \doteq",
    "!=": r"≠ =/= \neq \ne \not=",
    "<": r"\lt",
    ">": r"\gt",
    "≤": r"<= ⩽ \le \leq",
    "≥": r">= ⩾ \ge \geq",
    "∈": r"∊ \in",
    "∉": r"\notin",
    "⊆": r"\subseteq",
    "⊂": r"\subset",
    "*": r"× ∗ \times \ast",
    "÷": r"\div",
    "∘": r"\circ",
    "∪": r"\cup",
    "∩": r"\cap",
    "∀": r"⋀ Ɐ @ forall \forall \bigwedge",
    "∃": r"⋁ Ǝ exists \exists \bigvee",
    "∄": r"\nexists",
    "⊤": r"true True \top",
    "⊥": r"false False _|_ !? \bot \perp \ered",
    "∅": r"\emptyset \varnothing",
    ":": r"\colon",
    "{": r"\{ \lbrace",
    "}": r"\} \rbrace",
    "\n": r"\\",
    BULLET: r"\item[]",
}
_STANDARD = {other: sign for sign, others in _SPELLINGS.items() for other in others.split()}
_LONG_SIGNS = "|".join(
    re.escape(sign)
    for sign in sorted((*_STANDARD, *_SPELLINGS), key=len, reverse=True)
    if len(sign) > 1 and not sign[-1].isalpha()
)
_PAIRS = {("⊣", "|-"): "-||-", ("/", "|-"): "|-", ("for", "all"): "∀", ("there", "∃"): "∃"}
_NAME_PART = r"(?:_\{\w+\}|\^\{\\prime\}|\^\\prime|(?!_\|_|[ⱯƎ])[\w'′’″\u0300-\u036f])"
_TOKEN = re.compile(
    rf"""
      (?P<skip> [^\S\n]+ | [\u200b\u2060] | [%\#][^\n]*
        | (?<![^\n])(?:```|~~~+(?=\s*(?:\{{\.|\n|\Z)))[^\n]*
        | \\begin\{{(?:array|tabular)\}}\{{[^}}\n]*\}}
        | \\(?:begin|end|[hv]space\*?|phantom|label)\{{[^}}\n]*\}} | \\[,;:!()\[\] ]
        | \\(?:left|right|[bB]igg?[lr]?|q?quad|hfill|noindent)(?![A-Za-z]) | \$ )
    | (?P<bar> (?<![-_—–─=])(?:[-_—–─]{{3,}}+|={{3,}}+)(?=[^\S\n]*+(?:\n|\Z)) )
    | \\atom\{{(?P<atom>[^\s}}]+)\}}(?=\{{)
    | \\(?:math[a-z]+|text[a-z]{{0,2}}|operatorname|metav)\s*\{{\s*(?P<styled>\w+)\s*\}}
    | \\item\[(?P<item>[^\]\n]+)\]
    | (?P<power> (?<=\w)\^(?=[0-9]) )
    | (?P<sign> <-+> | <=+> | [-–—]{{1,9}}+> | {_LONG_SIGNS} )
    | (?P<command> \\[A-Za-z]+ ) (?P<index> (?:_\{{\w+\}}|_\w|')* )
    | (?P<name> (?![ⱯƎ])\w{_NAME_PART}* )
    | (?P<other> . )""",
    re.VERBOSE | re.DOTALL,
)
#: In these, LaTeX's bare `&` parts the columns.
_TABLE = re.compile(r"\\(begin|end)\{(?:align|array|eqnarray|flalign|split|tabular)")
_NAME = re.compile(r"\w[\w']*")
_PRIME = re.compile(r"\^\{\\prime\}|\^\\prime|[′’]")
_MATHEMATICAL_LETTER = re.compile("[\U0001d400-\U0001d7ffℎ]")


class Token(NamedTuple):
    """A name or a standard sign, and where it stands in the text."""

    word: str
    start: int
    end: int

    def written(self, source: Source) -> str:
        return source.text[self.start : self.end]

    def error(self, source: Source, message: str, hint: str = "") -> InputError:
        return source.error(self.start, message, length=max(1, self.end - self.start), hint=hint)

    def warning(self, source: Source, message: str, hint: str = "") -> Diagnostic:
        length = max(1, self.end - self.start)
        return source.diagnostic(self.start, message, length=length, hint=hint, severity="warning")


def is_name(word: str) -> bool:
    return _NAME.fullmatch(word) is not None


def starts_formula(word: str) -> bool:
    """Whether a formula can begin with this token. A lone `v` is taken for `or`."""
    return word in (*QUANTIFIERS, *CLOSERS, "~", "-", "⊤", "⊥") or (is_name(word) and word != "v")


def scan(source: Source) -> list[list[Token]]:
    """The tokens of each line that has any."""
    check_length(source)
    lines: list[list[Token]] = [[]]
    for token in _tokens(source):
        line = lines[-1]
        if token.word == "\n":
            check_time()
            lines.append([])
        elif line and (joint := _joined(line[-1], token, source)):
            line[-1] = Token(joint, line[-1].start, token.end)
        else:
            line.append(token)
    lines = [line for line in lines if line]
    for line in lines:
        _refuse_tilde_in_latex(line, source)
    return lines


def _tokens(source: Source) -> Iterator[Token]:
    in_table = False
    for found in _TOKEN.finditer(source.text):
        if found["skip"] and (table := _TABLE.match(found[0])):
            in_table = table[1] == "begin"
        if found["skip"] or (in_table and found[0] == "&"):
            continue
        if found["bar"]:
            word = BAR
        elif found["power"]:
            hint = "write an index as in `F_1`, and a power as a function, as in `power(x, 2)`"
            raise source.error(found.start(), "powers are not supported", hint=hint)
        elif found["item"]:
            word = "|-" if "therefore" in found["item"] or "∴" in found["item"] else BULLET
        elif found["command"]:
            word = _command(found, source)
        elif written := found["name"] or found["atom"] or found["styled"]:
            word = _STANDARD.get(written) or _plain_name(written)
        elif found[0].endswith(">") and len(found[0]) > 1:  # an arrow of any length
            word = "<->" if found[0].startswith("<") else "->"
        else:
            word = _STANDARD.get(found[0], found[0])
        yield Token(word, *found.span())


def _command(found: re.Match[str], source: Source) -> str:
    command = found["command"]
    if command in _STANDARD or command == BULLET:
        return _STANDARD.get(command, BULLET)
    letter = command[1:].removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    case = "SMALL" if command[1].islower() else "CAPITAL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {letter}") + _plain_name(found["index"])
    except KeyError:
        alike = (known for known in _STANDARD if known[:2] == command[:2])
        hint = did_you_mean(command, alike) or "keep only the formulas, or put `%` before this"
        message = f"the LaTeX command `{command[:40]}` is not known"
        raise source.error(found.start(), message, length=len(command), hint=hint) from None


def _plain_name(written: str) -> str:
    name = _PRIME.sub("'", written).replace("″", "''").replace("{", "").replace("}", "")
    name = _MATHEMATICAL_LETTER.sub(lambda found: unicodedata.normalize("NFKC", found[0]), name)
    return unicodedata.normalize("NFC", name)


def _joined(first: Token, second: Token, source: Source) -> str:
    """The sign that two tokens make together, if they do."""
    pair = first.word, second.word
    if pair == ("∃", "~") and second.written(source) == "!":
        return "∃!"
    return _PAIRS.get(pair, "")


def _refuse_tilde_in_latex(line: list[Token], source: Source) -> None:
    tilde = next((token for token in line if token.written(source) == "~"), None)
    if tilde and any(re.match(r"\\[A-Za-z]", token.written(source)) for token in line):
        message = "among LaTeX commands, `~` can be read two ways: as a space or as `not`"
        raise tilde.error(source, message, r"write `\neg` for `not`, and `\,` for a space")
