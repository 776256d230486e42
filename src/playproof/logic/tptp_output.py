"""Terms, formulas and clauses in TPTP syntax. Any name comes out as one token."""

import re
from collections.abc import Mapping

from playproof.logic.clauses import Clause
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
from playproof.logic.terms import Term, Var, fresh_names

_LOWER_WORD = re.compile(r"[a-z]\w*", re.ASCII)
_UPPER_WORD = re.compile(r"[A-Z]\w*", re.ASCII)
_QUOTED = re.compile(r"""'(?:[^\\']|\\[\\'])+'|"(?:[^\\"]|\\[\\"])*\"""")
_SIGNS: dict[type[Binary], str] = {And: "&", Or: "|", Implies: "=>", Iff: "<=>"}


def tptp_name(name: str) -> str:
    """The name itself if it is a plain word, and otherwise in single quotes."""
    if _LOWER_WORD.fullmatch(name):
        return name
    escaped = name.replace("\\", "\\\\").replace("'", "\\'")
    return f"'{in_ascii(escaped) or ' '}'"


def in_ascii(text: str) -> str:
    """TPTP allows only printable ASCII. Any other character becomes its number: `ö` is `{f6}`."""
    return re.sub("[^ -~]", lambda found: f"{{{ord(found[0]):x}}}", text)


def as_read_back(symbol: str) -> str:
    """The name that the TPTP reader gives to what is written for a symbol."""
    written = _symbol(symbol)
    return written[1:-1] if re.fullmatch(r"'\w+'", written) else written


def tptp_formula(formula: Formula) -> str:
    """A closed formula in FOF."""
    return _formula(formula, {})


def tptp_clause(clause: Clause) -> str:
    """A clause in CNF. Its variables must have the names that `normalized` gives."""
    return " | ".join(_formula(literal.formula, {}) for literal in clause) or "$false"


def _symbol(name: str) -> str:
    return in_ascii(name) if _QUOTED.fullmatch(name) else tptp_name(name)


def _application(symbol: str, args: tuple[Term, ...], names: Mapping[str, str]) -> str:
    inner = ",".join([_term(arg, names) for arg in args])
    return f"{_symbol(symbol)}({inner})" if args else _symbol(symbol)


def _term(term: Term, names: Mapping[str, str]) -> str:
    if isinstance(term, Var):
        return names.get(term.name, term.name)
    return _application(term.symbol, term.args, names)


def _formula(formula: Formula, names: Mapping[str, str]) -> str:
    match formula:
        case Truth(value):
            return "$true" if value else "$false"
        case Atom(predicate, args):
            if formula.is_equation:
                return f"{_term(args[0], names)} = {_term(args[1], names)}"
            return _application(predicate, args, names)
        case Not(Atom(_, args) as body) if body.is_equation:
            return f"{_term(args[0], names)} != {_term(args[1], names)}"
        case Not(body):
            return "~ " + _formula(body, names)
        case Binary(left, right):
            return f"({_formula(left, names)} {_SIGNS[type(formula)]} {_formula(right, names)})"
    assert isinstance(formula, Quantified)
    name = formula.variable[:1].upper() + formula.variable[1:]
    if not _UPPER_WORD.fullmatch(name) or name in names.values():
        name = next(fresh_names("V", set(names.values())))
    body_text = _formula(formula.body, {**names, formula.variable: name})
    return f"{'!' if isinstance(formula, ForAll) else '?'} [{name}] : {body_text}"
