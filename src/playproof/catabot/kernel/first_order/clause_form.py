"""A problem's clauses, with the steps that lead from its formulas to them."""

from collections.abc import Container, Iterable
from typing import NamedTuple, Self

from playproof.base.stored import Field, Json
from playproof.logic.clauses import (
    Clause,
    clause_from_json,
    clause_to_json,
    closure,
    normalized,
)
from playproof.logic.formulas import Formula, formula_from_json, formula_to_json
from playproof.logic.problems import Problem, Statement


class Preparation(NamedTuple):
    """A formula that follows by a rule of `clausification` from statements or earlier steps."""

    name: str
    rule: str
    formula: Formula
    parents: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()  #: the Skolem symbols that it introduces

    def to_json(self) -> Json:
        lists = {"parents": list(self.parents), "symbols": list(self.symbols)}
        return {**self._asdict(), **lists, "formula": formula_to_json(self.formula)}

    @classmethod
    def from_json(cls, field: Field) -> Self:
        parents, symbols = (tuple(field[key].texts()) for key in ("parents", "symbols"))
        formula = formula_from_json(field["formula"])
        return cls(field["name"].text(), field["rule"].text(), formula, parents, symbols)


class Given(NamedTuple):
    """A clause of one of the `conjuncts` of a formula, in that formula's variables."""

    literals: Clause
    parent: str
    conjunct: int = 0
    goal: bool = False  #: whether it comes from the conjecture; only searches look at this

    def to_json(self) -> Json:
        return {**self._asdict(), "literals": clause_to_json(self.literals)}

    @classmethod
    def from_json(cls, field: Field) -> Self:
        literals, conjunct = clause_from_json(field["literals"]), field["conjunct"].integer()
        return cls(literals, field["parent"].text(), conjunct, field["goal"].flag())


class ClauseForm(NamedTuple):
    """If the clauses are contradictory, the problem is proved."""

    problem: Problem
    preparation: tuple[Preparation, ...]
    givens: tuple[Given, ...]

    @classmethod
    def of_clauses(cls, clauses: Iterable[Clause], *, goals: Container[int] = ()) -> Self:
        """The form of a level, which is a problem of its own."""
        givens = tuple(
            Given(normalized(clause), f"catabot_{i}", 0, i in goals)
            for i, clause in enumerate(clauses)
        )
        statements = (Statement(g.parent, "axiom", closure(g.literals)) for g in givens)
        return cls(Problem("", tuple(statements)), (), givens)

    def to_json(self) -> dict[str, Json]:
        """All but the problem."""
        return {
            "preparation": [step.to_json() for step in self.preparation],
            "givens": [given.to_json() for given in self.givens],
        }

    @classmethod
    def from_json(cls, problem: Field, field: Field) -> Self:
        return cls(
            Problem.from_json(problem),
            tuple(Preparation.from_json(item) for item in field["preparation"].items()),
            tuple(Given.from_json(item) for item in field["givens"].items()),
        )
