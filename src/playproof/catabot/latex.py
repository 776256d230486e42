"""Proofs as LaTeX documents. They need only packages that every LaTeX has."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from playproof.logic.formulas import (
    And,
    Atom,
    Binary,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Quantified,
    Truth,
)
from playproof.logic.terms import Term, Var

_ESCAPES = {
    **{char: "\\" + char for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_CONNECTIVES: dict[type[Binary], str] = {
    And: r"\land",
    Or: r"\lor",
    Implies: r"\to",
    Iff: r"\leftrightarrow",
}
_SUBSCRIPTED = re.compile(r"([A-Za-z]+)([0-9]*)")
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,array,longtable}
\begin{document}
\renewcommand{\arraystretch}{1.25}
\begin{longtable}{r>{\raggedright}p{0.6\textwidth}>{\raggedright\arraybackslash}p{0.27\textwidth}}
"""


class Row(NamedTuple):
    """One line of a proof. `formula` is LaTeX for math mode, and `reason` LaTeX for text."""

    number: int
    formula: str
    reason: str
    depth: int = 0  #: the subproofs around it
    assumed: bool = False


def document(rows: Iterable[Row]) -> str:
    """The rows as a table in which bars mark subproofs, and a line marks each assumption."""
    lines = []
    for number, content, reason, depth, assumed in rows:
        bars = r"\vrule height 2.4ex depth 1.1ex\hspace{0.7em}" * depth
        shown = rf"\underline{{{content}}}" if assumed else content
        lines.append(f"{number}. & {bars}${shown}$ & {reason} \\\\\n")
    return _PREAMBLE + "".join(lines) + "\\end{longtable}\n\\end{document}\n"


def text(words: str) -> str:
    """Any text, so that LaTeX prints it and does not obey it."""
    return "".join(_ESCAPES.get(char, char) if char.isprintable() else " " for char in words)


def name(symbol: str) -> str:
    """A symbol's name, for math mode."""
    if (found := _SUBSCRIPTED.fullmatch(symbol)) is None:
        return rf"\textit{{{text(symbol)}}}"
    letters, digits = found.groups()
    word = letters if len(letters) == 1 else rf"\mathit{{{letters}}}"
    return f"{word}_{{{digits}}}" if digits else word


def _applied(symbol: str, args: Iterable[Term]) -> str:
    inside = ", ".join(name(a.name) if isinstance(a, Var) else _applied(*a) for a in args)
    return f"{name(symbol)}({inside})" if inside else name(symbol)


def _equation(atom: Atom, sign: str) -> str:
    left, right = (
        name(side.name) if isinstance(side, Var) else _applied(*side) for side in atom.args
    )
    return f"{left} {sign} {right}"


def formula(part: Formula) -> str:
    """A formula, for math mode. A quantifier binds as tightly as a negation."""
    match part:
        case Truth(value):
            return r"\top" if value else r"\bot"
        case Atom(predicate, args):
            return _equation(part, "=") if part.is_equation else _applied(predicate, args)
        case Not(Atom() as atom) if atom.is_equation:
            return _equation(atom, r"\neq")
        case Not(body):
            return rf"\lnot {_operand(body)}"
        case Binary(left, right):
            chained = isinstance(part, And | Or) and type(left) is type(part)
            first = formula(left) if chained else _operand(left)
            return f"{first} {_CONNECTIVES[type(part)]} {_operand(right)}"
    assert isinstance(part, Quantified)
    quantifier = r"\forall" if isinstance(part, ForAll) else r"\exists"
    return rf"{quantifier} {name(part.variable)}\, {_operand(part.body)}"


def _operand(part: Formula) -> str:
    return f"({formula(part)})" if isinstance(part, Binary) else formula(part)
