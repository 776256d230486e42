"""A first-order problem: named statements, whatever syntax they were written in."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self, cast, get_args

from playproof.base.errors import Diagnostic
from playproof.base.stored import Field, Json
from playproof.logic.formulas import (
    And,
    Formula,
    chain,
    formula_from_json,
    formula_to_json,
    free_variables,
)

Role = Literal["axiom", "negated_conjecture", "conjecture"]


class Statement(NamedTuple):
    """A closed formula with a name."""

    name: str
    role: Role
    formula: Formula

    def to_json(self) -> Json:
        return {"name": self.name, "role": self.role, "formula": formula_to_json(self.formula)}

    @classmethod
    def from_json(cls, field: Field) -> Self:
        role, formula = field["role"].text(), formula_from_json(field["formula"])
        if role not in get_args(Role):
            raise field["role"].error(f"must be one of {', '.join(get_args(Role))}")
        if free := free_variables(formula):
            raise field["formula"].error(f"has the free variable {free[0]}")
        return cls(field["name"].text(), cast(Role, role), formula)


class Problem(NamedTuple):
    """Do the premises entail the conjecture or, if there is none, contradict each other?"""

    name: str
    statements: tuple[Statement, ...]
    lemmas: tuple[Statement, ...] = ()  #: to be proved on the way, and never assumed
    warnings: tuple[Diagnostic, ...] = ()  #: what the reader found doubtful
    notation: str = ""  #: "infix" or "prover9", if it was read from one of those

    @property
    def premises(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.role != "conjecture"]

    @property
    def conjectures(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.role == "conjecture"]

    @property
    def conjecture(self) -> Formula | None:
        """What is to be proved. As in TPTP, several conjectures must all be."""
        parts = [statement.formula for statement in self.conjectures]
        return chain(And, parts) if parts else None

    def to_json(self) -> Json:
        """The question alone: lemmas and warnings do not change it."""
        return {"name": self.name, "statements": [each.to_json() for each in self.statements]}

    @classmethod
    def from_json(cls, field: Field) -> Self:
        statements = tuple(Statement.from_json(item) for item in field["statements"].items())
        if len({statement.name for statement in statements}) < len(statements):
            raise field["statements"].error("must have different names")
        return cls(field["name"].text(), statements)


class Names:
    """Hands out names that differ from each other."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._counts: dict[str, int] = {}

    def numbered(self, stem: str) -> str:
        """The first free one of `stem1`, `stem2` and so on."""
        while True:
            self._counts[stem] = self._counts.get(stem, 0) + 1
            if (name := f"{stem}{self._counts[stem]}") not in self._taken:
                self._taken.add(name)
                return name

    def like(self, wanted: str) -> str:
        """The wanted name, with a number after it if it is taken."""
        if wanted in self._taken:
            return self.numbered(wanted + "_")
        self._taken.add(wanted)
        return wanted
