"""Matches with the proof of each call, which the reference prints and the kernel only counts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playproof.ceptre.kernel.patterns import Values
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.program import Call, Clause, Premise
from playproof.ceptre.kernel.search import Clauses, Match, Search, Use
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.kernel.trampoline import Deep

# While the search runs, these stand among a match's uses, around those of each subproof.
_OPEN, _CLOSE = "(", ")"
SENSED = -1


class Derivation(NamedTuple):
    """How a call was proved. A part is a derivation, or the place of a fact among the uses."""

    predicate: str
    clause: int  # its offset in the text, or SENSED
    parts: "list[Derivation | int]"


Proof = list[Derivation | int]


class ProofSearch(Search):
    """Two proofs have different marks among their uses, so the kernel does not merge them."""

    def __init__(self, position: Position) -> None:
        clauses = Clauses(position.setting.program)
        clauses.stateful.update(clauses.program.clauses)  # so that no answer is shared
        super().__init__(clauses, position.facts, position.readings)

    def proofs(self, premises: Sequence[Premise], values: Values) -> list[tuple[Match, Proof]]:
        return [_unmark(match) for match in self.matches(premises, values)]

    def _prove(self, clause: Clause, start: Match) -> Deep[list[Match]]:
        opened = _mark(start, _OPEN, clause.predicate, clause.place.at)
        found = yield from super()._prove(clause, opened)
        return [_mark(match, _CLOSE) for match in found]

    def _sense(self, call: Call, partial: Match) -> Iterable[Match]:
        for match in super()._sense(call, partial):
            if len(match.uses) == len(partial.uses):  # a reading, and not a fact
                match = _mark(_mark(match, _OPEN, call.predicate, SENSED), _CLOSE)
            yield match


def _mark(match: Match, bracket: str, *details: str | int) -> Match:
    return match._replace(uses=(*match.uses, Use(Fact(bracket, details), False, False)))


def _unmark(match: Match) -> tuple[Match, Proof]:
    uses: list[Use] = []
    unfinished: list[Proof] = [[]]
    for use in match.uses:
        if use.fact.predicate == _OPEN:
            predicate, clause = use.fact.arguments
            assert isinstance(clause, int)
            derivation = Derivation(str(predicate), clause, [])
            unfinished[-1].append(derivation)
            unfinished.append(derivation.parts)
        elif use.fact.predicate == _CLOSE:
            unfinished.pop()
        else:
            unfinished[-1].append(len(uses))
            uses.append(use)
    return match._replace(uses=tuple(uses)), unfinished[0]
