"""Formulas as the building game has them, and the problems made of them.

A body uses only and, or, implies, false and the quantifiers. `~A` is `A -> false`, `A <-> B` is
two implications, and `true` is `false -> false`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count
from typing import NamedTuple, Self

from playproof.base.errors import PlayproofError
from playproof.base.stored import Field, Json
from playproof.logic.formulas import (
    FALSE,
    TRUE,
    And,
    Atom,
    Formula,
    Iff,
    Implies,
    Not,
    atoms,
    children,
    formula_from_json,
    formula_to_json,
    free_variables,
    functions_of,
    map_children,
)
from playproof.logic.terms import App, Term, Var, subterms

MAX_SIZE = 20_000  # connectives, atoms and terms in one body
MAX_DEPTH = 100

_NEW = "#"  # starts the name of a room's brand-new brick


def body_of(formula: Formula) -> Formula:
    match formula:
        case Not(inner):
            return Implies(body_of(inner), FALSE)
        case Iff(left, right):
            one, other = body_of(left), body_of(right)
            return And(Implies(one, other), Implies(other, one))
    return Implies(FALSE, FALSE) if formula == TRUE else map_children(formula, body_of)


def readable(body: Formula) -> Formula:
    """The same formula with `~`, `<->` and `true` put back."""
    match body:
        case Implies(left, right) if right == FALSE:
            return TRUE if left == FALSE else Not(readable(left))
        case And(Implies(one, other), right) if right == Implies(other, one):
            return Iff(readable(one), readable(other))
    return map_children(body, readable)


def too_large(formula: Formula) -> bool:
    """Whether its body would be over the limits. A `<->` holds each side twice."""
    waiting: list[tuple[Formula | Term, int]] = [(formula, 1)]
    for _ in range(MAX_SIZE + 1):
        if not waiting:
            return False
        part, depth = waiting.pop()
        if depth > MAX_DEPTH:
            return True
        if isinstance(part, Atom | App):
            waiting += [(arg, depth + 1) for arg in part.args]
        elif isinstance(part, Iff):
            waiting += [(child, depth + 2) for child in children(part) * 2]
        elif isinstance(part, Formula):
            waiting += [(child, depth + 1) for child in children(part)]
    return True


def map_terms(body: Formula, change: Callable[[Term], Term | None]) -> Formula:
    """Replace terms in reading order. Where `change` gives None, it is tried on the arguments."""

    def visit(term: Term) -> Term:
        if (changed := change(term)) is not None:
            return changed
        return term if isinstance(term, Var) else App(term.symbol, tuple(map(visit, term.args)))

    if isinstance(body, Atom):
        return Atom(body.predicate, tuple(map(visit, body.args)))
    return map_children(body, lambda part: map_terms(part, change))


def terms_in(body: Formula) -> Iterator[Term]:
    return subterms(arg for atom in atoms(body) for arg in atom.args)


def replace_copies(body: Formula, old: Term, new: Term, copies: Collection[int] | None) -> Formula:
    """Replace copies of a ground term, which count from 0 in reading order. None means all."""
    counter = count()
    return map_terms(
        body,
        lambda term: new if term == old and (copies is None or next(counter) in copies) else None,
    )


def copies_at(pattern: Formula, hole: Var, term: Term) -> tuple[int, ...]:
    """Which copies of a term come from the hole, once the term is put into it."""
    found = [other for other in terms_in(pattern) if other in (hole, term)]
    return tuple(index for index, other in enumerate(found) if other == hole)


def new_brick(room: int) -> App:
    return App(f"{_NEW}{room}")


def room_of(term: Term) -> int | None:
    """The room that a term is the brand-new brick of, if any."""
    if isinstance(term, App) and term.symbol[:1] == _NEW and not term.args:
        digits = term.symbol[1:]
        if digits.isdecimal() and len(digits) < 10 and term == new_brick(int(digits)):
            return int(digits)
    return None


def rooms_in(terms: Iterable[Term]) -> set[int]:
    return {room for term in terms if (room := room_of(term)) is not None}


class Sequent(NamedTuple):
    """Named premises and a conclusion, all closed. Without `classical`, logic is intuitionistic."""

    premises: tuple[tuple[str, Formula], ...]
    conclusion: Formula
    classical: bool = True
    lemmas: tuple[tuple[str, Formula], ...] = ()  #: to be proved on the way, and never assumed

    @classmethod
    def from_json(cls, field: Field) -> Self:
        pairs = [item.items(2) for item in field["premises"].items()]
        premises = tuple((name.text(), formula_from_json(formula)) for name, formula in pairs)
        return cls(premises, formula_from_json(field["conclusion"]), field["classical"].flag())

    def to_json(self) -> dict[str, Json]:
        return {
            "premises": [[name, formula_to_json(formula)] for name, formula in self.premises],
            "conclusion": formula_to_json(self.conclusion),
            "classical": self.classical,
        }

    def bodies(self) -> list[Formula]:
        """The bodies of the premises and, last, of the conclusion."""
        named = [*self.premises, ("the conclusion", self.conclusion)]
        for name, formula in named:
            if too_large(formula):
                raise PlayproofError(
                    f"{name} is too large for the building game, whose limits are "
                    f"{MAX_SIZE} parts and {MAX_DEPTH} levels; each `<->` doubles its sides"
                )
            if free := free_variables(formula):
                raise PlayproofError(f"{name} has the free variable {free[0]}")
            if any(symbol.name.startswith(_NEW) for symbol in functions_of(formula)):
                raise PlayproofError(f"{name} has a symbol that starts with `{_NEW}`")
        return [body_of(formula) for _, formula in named]
