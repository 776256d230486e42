"""What a play starts from, and the catabots that it adds."""

from collections.abc import Container
from typing import NamedTuple

from playproof.base.clock import check_time
from playproof.catabot.first_order.moves import UNIFYING, Move
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.equality import equality_axioms
from playproof.catabot.kernel.first_order.refutations import function_symbols
from playproof.catabot.trail import Trail
from playproof.logic.clauses import Clause, normalized


class Catabot(NamedTuple):
    """A clause and the move that made it, if one did."""

    clause: Clause
    move: Move | None = None


class State(NamedTuple):
    catabots: Trail[Catabot]
    winner: int | None = None  #: the first bare head

    def parents(self, move: Move) -> list[Clause]:
        return [self.catabots[number].clause for number in move.parents]

    def is_scored(self, number: int) -> bool:
        """Drops and pipes are free, unless they merge blocks, which is factoring."""
        clause, move = self.catabots[number]
        return move is not None and (
            move.verb in UNIFYING or len(clause) < len(self.parents(move)[0])
        )

    def ancestry(self, number: int, *, until: Container[int] = ()) -> list[int]:
        """A catabot and all that it descends from, oldest first, but no parent of `until`."""
        found, stack = {number}, [number]
        while stack:
            child = stack.pop()
            if child not in until and (move := self.catabots[child].move):
                stack += [parent for parent in move.parents if parent not in found]
                found.update(move.parents)
        return sorted(found)

    def moves_to_win(self, known: int) -> list[str]:
        """The moves that the winner needs, as played when only `known` catabots are there."""
        assert self.winner is not None
        moves, numbers = list[str](), dict[int, int]()
        for old in self.ancestry(self.winner):
            if old >= known and (move := self.catabots[old].move):
                parents = tuple(numbers.get(parent, parent) for parent in move.parents)
                numbers[old] = known + len(moves)
                moves.append(str(move._replace(parents=parents)))
        return moves


class Board:
    """The starting catabots, which are the givens and then the axioms of equality, and the tray."""

    def __init__(self, form: ClauseForm) -> None:
        self.form = form
        self.givens = [normalized(given.literals) for given in form.givens]
        check_time()
        self.axioms = equality_axioms(self.givens)
        self.clauses = [*self.givens, *self.axioms]
        literals = [literal for clause in self.givens for literal in clause]
        self.tray = function_symbols(self.givens)
        self.bricks = {symbol: number for number, symbol in enumerate(self.tray)}
        predicates = dict.fromkeys(literal.symbol for literal in literals)
        self.looks = {symbol: number for number, symbol in enumerate(predicates)}

    def is_reserve(self, number: int) -> bool:
        """Whether this is an axiom that swaps make needless: any but reflexivity and symmetry."""
        return len(self.givens) + 2 <= number < len(self.clauses)
