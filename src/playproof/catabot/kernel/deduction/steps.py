"""The steps of a natural deduction, and how they are stored."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from playproof.base.stored import Field
from playproof.catabot.kernel.deduction.sequents import RESERVED
from playproof.logic.formulas import Formula, atoms, formula_from_json
from playproof.logic.terms import App, Term, subterms, term_from_json

#: Each rule, by the word that certificates have for it.
STORED_RULES = {
    "assume": "assumption",
    "enter": "arbitrary",
    "unseal": "witness",
    "repeat": "reiteration",
    "couple": "and_intro",
    "break left": "and_elim_left",
    "break right": "and_elim_right",
    "fit left": "or_intro_left",
    "fit right": "or_intro_right",
    "join": "or_elim",
    "fold": "implies_intro",
    "feed": "implies_elim",
    "grow": "false_elim",
    "flip": "reductio",
    "melt": "forall_intro",
    "drop": "forall_elim",
    "seal": "exists_intro",
    "carry": "exists_elim",
    "same": "equals_intro",
    "swap": "equals_elim",
    "unswap": "equals_elim_reversed",
}


class Inference(NamedTuple):
    """One use of a rule: the lines that it cites, and whatever else the rule needs."""

    rule: str
    cites: tuple[int, ...] = ()
    formula: Formula | None = None
    term: Term | None = None
    occurrences: tuple[int, ...] | None = None  # of the term, from 0; None means all
    within: int | None = None  # the subproof in which a new one is opened
    variable: str | None = None  # wished for a new quantifier; it matters only in print

    @classmethod
    def from_json(cls, field: Field) -> Self:
        keys = "shape", "stack", "copies", "room", "name"
        formula, term, occurrences, within, variable = map(field.get, keys)
        return cls(
            STORED_RULES.get(field["rule"].text(), "unknown"),
            tuple(field["cites"].integers()),
            None if formula is None else formula_from_json(formula),
            None if term is None else term_from_json(term),
            None if occurrences is None else tuple(occurrences.integers()),
            None if within is None else within.integer(),
            None if variable is None else variable.text(),
        )

    def eigenvariables(self) -> set[int]:
        """The subproofs whose eigenvariables the step brings in."""
        terms = [*terms_in(self.formula)] if self.formula else []
        terms += subterms([self.term] if self.term else [])
        return {number for term in terms if (number := subproof_of(term)) is not None}


def terms_in(formula: Formula) -> Iterator[Term]:
    return subterms(arg for atom in atoms(formula) for arg in atom.args)


def eigenvariable(subproof: int) -> App:
    return App(f"{RESERVED}{subproof}")


def subproof_of(term: Term) -> int | None:
    """The subproof that a term is the eigenvariable of, if any."""
    digits = term.symbol[1:] if isinstance(term, App) else ""
    if digits.isdecimal() and len(digits) < 10 and term == eigenvariable(int(digits)):
        return int(digits)
    return None
