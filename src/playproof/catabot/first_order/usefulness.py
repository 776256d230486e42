"""Which clauses say something new, and the aim of a level in which such a clause is to be bred."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from playproof.base.stored import Field, Json
from playproof.logic.clauses import (
    Clause,
    Literal,
    arguments,
    clause_from_json,
    clause_to_json,
    is_tautology,
)
from playproof.logic.matching import match
from playproof.logic.terms import Substitution, functions, subterms

_MOST_TRIES = 500  # subsumption is NP-complete, and a missed one only keeps a needless clause


def size(clause: Clause) -> int:
    """Its blocks, bricks and tanks."""
    return len(clause) + sum(1 for _ in subterms(arguments(clause)))


def is_trivial(clause: Clause) -> bool:
    """Whether it is true whatever its symbols mean."""
    equations = [literal for literal in clause if literal.is_equation and literal.positive]
    return is_tautology(clause) or any(
        left == right or literal._replace(positive=False, args=(right, left)) in clause
        for literal in equations
        for left, right in [literal.args]
    )


def subsumes(general: Clause, special: Clause) -> bool:
    """Whether an instance of one clause lies within the other. Equations read both ways."""
    if len(general) > len(special):
        return False
    turned = [each.with_args(each.args[::-1]) for each in special if each.is_equation]
    stack: list[tuple[int, Substitution]] = [(0, {})]
    for _ in range(_MOST_TRIES):
        if not stack:
            break
        done, bound = stack.pop()
        if done == len(general):
            return True
        for literal in (*special, *turned):
            if _head(literal) == _head(general[done]):
                wider = match(general[done].args, literal.args, bound)
                if wider is not None:
                    stack.append((done + 1, wider))
    return False


def _head(literal: Literal) -> tuple[bool, str, int]:
    return literal.positive, literal.predicate, len(literal.args)


class Profile(NamedTuple):
    """A clause, with what quickly rules out most subsumptions."""

    clause: Clause
    size: int
    symbols: frozenset[object]

    @classmethod
    def of(cls, clause: Clause) -> Self:
        symbols = frozenset([*map(_head, clause), *functions(arguments(clause))])
        return cls(clause, size(clause), symbols)

    def subsumes(self, other: "Profile") -> bool:
        possible = self.size <= other.size and self.symbols <= other.symbols
        return possible and subsumes(self.clause, other.clause)


def is_news(clause: Clause, known: Iterable[Profile]) -> bool:
    """Whether a clause is not trivial, and no known clause says as much."""
    profile = Profile.of(clause)
    return not is_trivial(clause) and not any(each.subsumes(profile) for each in known)


class Aim(NamedTuple):
    """Breed a catabot of at most this size that says something new."""

    size: int
    known: tuple[Clause, ...]  #: what is not new, besides the level's own catabots

    def verdict(self, clause: Clause, givens: Iterable[Clause]) -> str:
        """`useful`, `too large` or `known`."""
        if size(clause) > self.size:
            return "too large"
        return "useful" if is_news(clause, map(Profile.of, (*givens, *self.known))) else "known"

    def to_json(self) -> Json:
        return {"size": self.size, "known": [clause_to_json(clause) for clause in self.known]}

    @classmethod
    def from_json(cls, field: Field) -> Self:
        return cls(field["size"].integer(), tuple(map(clause_from_json, field["known"].items())))
