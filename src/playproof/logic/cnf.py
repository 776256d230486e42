"""Propositional problems: sets of clauses over numbered atoms."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from playproof.base.errors import Diagnostic, PlayproofError
from playproof.base.stored import Field, Json

MAX_ATOM = 2**31 - 1


class Cnf(NamedTuple):
    """Clauses of signed atom numbers, in the order given, and names for any of the atoms."""

    clauses: tuple[tuple[int, ...], ...]
    names: Mapping[int, str] = {}
    warnings: tuple[Diagnostic, ...] = ()

    @classmethod
    def of(cls, clauses: Iterable[Iterable[int]]) -> Self:
        """A problem from lists of literals, which are checked."""
        made = tuple(tuple(clause) for clause in clauses)
        for index, clause in enumerate(made):
            for literal in clause:
                if type(literal) is not int or not 0 < abs(literal) <= MAX_ATOM:
                    raise PlayproofError(
                        f"clause {index} holds {literal!r}; a literal is a whole number "
                        f"other than 0, of at most {MAX_ATOM} either way"
                    )
        return cls(made)

    @classmethod
    def from_json(cls, field: Field) -> Self:
        clauses = cls.of(item.integers() for item in field["clauses"].items()).clauses
        names = field.get("names")
        pairs = [] if names is None else [item.items(2) for item in names.items()]
        return cls(clauses, {atom.integer(): name.text() for atom, name in pairs})

    def to_json(self) -> dict[str, Json]:
        names = {"names": [list(pair) for pair in self.names.items()]} if self.names else {}
        return {"clauses": [list(clause) for clause in self.clauses], **names}

    def to_dimacs(self) -> str:
        """The text of a DIMACS file, with the atoms' names in comments."""
        top = max((abs(literal) for clause in self.clauses for literal in clause), default=0)
        lines = [f"c var {atom} {' '.join(name.split())}" for atom, name in self.names.items()]
        lines.append(f"p cnf {top} {len(self.clauses)}")
        lines.extend(" ".join(map(str, (*clause, 0))) for clause in self.clauses)
        return "\n".join(lines) + "\n"
