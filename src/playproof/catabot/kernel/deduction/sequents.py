"""Sequents, and the formulas that the rules work on.

Those use only and, or, implies, false and the quantifiers. `~A` is `A -> false`, `A <-> B` is two
implications, and `true` is `false -> false`.
"""

from typing import NamedTuple, Self

from playproof.base.clock import check_time
from playproof.base.errors import PlayproofError
from playproof.base.stored import Field, Json
from playproof.base.words import counted
from playproof.catabot.kernel.claims import quoted, shown
from playproof.logic.formulas import (
    FALSE,
    TRUE,
    And,
    Atom,
    Formula,
    Iff,
    Implies,
    Not,
    children,
    formula_from_json,
    formula_to_json,
    free_variables,
    functions_of,
    map_children,
)
from playproof.logic.terms import App, Term

MAX_SIZE = 20_000  # connectives, atoms and terms in one formula
MAX_DEPTH = 100
RESERVED = "#"  # starts the name of an eigenvariable, and of nothing in a sequent


def expanded(formula: Formula) -> Formula:
    """The formula without `~`, `<->` and `true`."""
    match formula:
        case Not(inner):
            return Implies(expanded(inner), FALSE)
        case Iff(left, right):
            one, other = expanded(left), expanded(right)
            return And(Implies(one, other), Implies(other, one))
    return Implies(FALSE, FALSE) if formula == TRUE else map_children(formula, expanded)


def too_large(formula: Formula) -> bool:
    """Whether it would be over the limits once expanded. A `<->` holds each side twice."""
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


class Sequent(NamedTuple):
    """Named premises and a conclusion, all closed. Without `classical`, logic is intuitionistic."""

    premises: tuple[tuple[str, Formula], ...]
    conclusion: Formula
    classical: bool = True
    lemmas: tuple[tuple[str, Formula], ...] = ()  #: to be proved on the way, and never assumed

    @classmethod
    def from_json(cls, field: Field) -> Self:
        """The sequent that `to_json` stored."""
        pairs = [item.items(2) for item in field["premises"].items()]
        premises = tuple((name.text(), formula_from_json(formula)) for name, formula in pairs)
        return cls(premises, formula_from_json(field["conclusion"]), field["classical"].flag())

    def to_json(self) -> dict[str, Json]:
        """The question alone: lemmas do not change it."""
        return {
            "premises": [[name, formula_to_json(formula)] for name, formula in self.premises],
            "conclusion": formula_to_json(self.conclusion),
            "classical": self.classical,
        }

    def bodies(self) -> list[Formula]:
        """The premises and, last, the conclusion, without `~`, `<->` and `true`."""
        named = [(quoted(name), formula) for name, formula in self.premises]
        named.append(("the conclusion", self.conclusion))
        for name, formula in named:
            check_time()
            if too_large(formula):
                raise PlayproofError(
                    f"{name} is too large for natural deduction, whose limits are "
                    f"{MAX_SIZE} parts and {MAX_DEPTH} levels; each `<->` doubles its sides"
                )
            if free := free_variables(formula):
                raise PlayproofError(f"{name} has the free variable {quoted(free[0])}")
            if any(symbol.name.startswith(RESERVED) for symbol in functions_of(formula)):
                raise PlayproofError(f"{name} has a symbol that starts with `{RESERVED}`")
        return [expanded(formula) for _, formula in named]


def stated(problem: Sequent, verb: str) -> str:
    """As in "`p` follows from 2 premises"."""
    conclusion = shown(problem.conclusion, "the conclusion")
    return f"{conclusion} {verb} from {counted(len(problem.premises), 'premise')}"
