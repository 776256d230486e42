"""First-order clauses: disjunctions of literals whose variables stand for anything."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from playproof.base.stored import Field, Json
from playproof.logic.formulas import (
    EQUALS,
    FALSE,
    Atom,
    ForAll,
    Formula,
    Not,
    Or,
    chain,
    operands,
    quantify,
)
from playproof.logic.terms import (
    Substitution,
    Symbol,
    Term,
    Var,
    application_from_json,
    instantiate,
    term_to_json,
    variables,
)

_FIRST_VARIABLES = "XYZUVW"


class Literal(NamedTuple):
    positive: bool
    predicate: str
    args: tuple[Term, ...] = ()

    def __str__(self) -> str:
        return str(self.formula)

    @property
    def formula(self) -> Formula:
        atom = Atom(self.predicate, self.args)
        return atom if self.positive else Not(atom)

    @property
    def symbol(self) -> Symbol:
        return Symbol(self.predicate, len(self.args))

    @property
    def is_equation(self) -> bool:
        return self.predicate == EQUALS and len(self.args) == 2

    def negated(self) -> "Literal":
        return Literal(not self.positive, self.predicate, self.args)

    def with_args(self, args: Iterable[Term]) -> "Literal":
        return Literal(self.positive, self.predicate, tuple(args))

    def under(self, substitution: Substitution) -> "Literal":
        return self.with_args([instantiate(arg, substitution) for arg in self.args])


Clause = tuple[Literal, ...]


def arguments(literals: Iterable[Literal]) -> Iterator[Term]:
    return (arg for literal in literals for arg in literal.args)


def variable_name(number: int) -> str:
    return _FIRST_VARIABLES[number] if number < len(_FIRST_VARIABLES) else f"X{number}"


def normalized(literals: Iterable[Literal]) -> Clause:
    """The clause without repeated literals, its variables named X, Y, Z... as they appear."""
    distinct = tuple(dict.fromkeys(literals))
    names = {old: Var(variable_name(i)) for i, old in enumerate(variables(arguments(distinct)))}
    if all(old == new.name for old, new in names.items()):
        return distinct
    return tuple([literal.under(names) for literal in distinct])


def is_tautology(clause: Clause) -> bool:
    """Whether it holds a literal and its negation."""
    return not set(clause).isdisjoint(literal.negated() for literal in clause)


def show_clause(clause: Clause) -> str:
    return " | ".join(map(str, clause)) or "false"


def as_literal(formula: Formula) -> Literal | None:
    atom = formula.body if isinstance(formula, Not) else formula
    return Literal(atom is formula, atom.predicate, atom.args) if isinstance(atom, Atom) else None


def as_clause(formula: Formula) -> Clause | None:
    """The clause that a closed formula is, if it is written as one."""
    while isinstance(formula, ForAll):
        formula = formula.body
    parts = [part for part in operands(Or, formula) if part != FALSE]
    literals = [literal for part in parts if (literal := as_literal(part))]
    return normalized(literals) if len(literals) == len(parts) else None


def closure(clause: Clause) -> Formula:
    """The closed formula that a clause stands for."""
    body = chain(Or, [literal.formula for literal in clause])
    return quantify(ForAll, variables(arguments(clause)), body)


def clause_to_json(clause: Clause) -> Json:
    """A list of literals, each a sign and an atom: `[false, ["man", "X"]]`."""
    return [[sign, [predicate, *map(term_to_json, args)]] for sign, predicate, args in clause]


def clause_from_json(field: Field) -> Clause:
    pairs = [item.items(2) for item in field.items()]
    return tuple(Literal(sign.flag(), *application_from_json(atom)) for sign, atom in pairs)
