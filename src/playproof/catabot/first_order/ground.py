"""Clauses without variables, as propositional clauses and back."""

from collections.abc import Iterable

from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.moves import Move
from playproof.logic.clauses import Literal
from playproof.logic.formulas import Atom
from playproof.proof.resolution import Resolution


class Atoms:
    """Numbers ground atoms from 1, as they are met."""

    def __init__(self) -> None:
        self.known: dict[Atom, int] = {}

    def numbers(self, clause: Iterable[Literal]) -> list[int]:
        """The clause as signed numbers, in the same order."""
        found = []
        for positive, predicate, args in clause:
            number = self.known.setdefault(Atom(predicate, args), len(self.known) + 1)
            found.append(number if positive else -number)
        return found


def as_move(step: Resolution, state: State, atoms: Atoms) -> Move:
    """The mating that a propositional step is, among ground catabots with the same numbers."""
    left, right, pivot = step
    one, other = (atoms.numbers(state.catabots[parent].clause) for parent in (left, right))
    return Move("mate", (left, right), (one.index(pivot), other.index(-pivot)))
