"""A formula inside a claim. A certificate chooses its names, so none may pass for syntax."""

import re

from playproof.logic.formulas import Atom, Formula, Quantified, map_children, subformulas
from playproof.logic.terms import App, Term, Var

_LONGEST = 200  # characters
_PLAIN = re.compile(r"(?!(?:true|false|not|and|or|implies|iff|forall|exists)$)\w+", re.A | re.I)


def quoted(name: str) -> str:
    """A plain word as it is, and any other name in quotes, on one line."""
    return name if _PLAIN.fullmatch(name) else repr(name).replace("`", r"\x60")


def shown(formula: Formula, otherwise: str) -> str:
    """The formula between backquotes, or the words `otherwise` if it is too long to read."""
    bound = {part.variable for part in subformulas(formula) if isinstance(part, Quantified)}

    def show_term(term: Term) -> Term:
        if isinstance(term, Var):
            return Var(quoted(term.name))
        # A constant that is named like a variable would seem to be bound.
        name = f'"{quoted(term.symbol)}"' if term.symbol in bound else quoted(term.symbol)
        return App(name, tuple(map(show_term, term.args)))

    def show(part: Formula) -> Formula:
        if isinstance(part, Atom):
            name = part.predicate if part.is_equation else quoted(part.predicate)
            return Atom(name, tuple(map(show_term, part.args)))
        if isinstance(part, Quantified):
            return type(part)(quoted(part.variable), show(part.body))
        return map_children(part, show)

    text = str(show(formula))
    return f"`{text}`" if len(text) <= _LONGEST else otherwise
