"""What the three proof games, and the proofs that they yield, have in common."""

from typing import Any, Protocol

from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.logic.cnf import Cnf
from playproof.logic.problems import Problem
from playproof.play.game import Game, S
from playproof.proof.certificate import Certificate
from playproof.proof.graph import Graph

AnyProblem = Cnf | Problem | Sequent


class Proof(Protocol):
    """A finished proof, without the steps that its conclusion does not rest on."""

    @property
    def length(self) -> int:
        """How many scored moves it takes."""

    @property
    def settles(self) -> bool:
        """Whether it proves its problem. The win of a level that asks only for a lemma does not."""

    def text(self) -> str:
        """Numbered steps, in the problem's own names."""

    def graph(self) -> Graph:
        """The steps as a graph, which can be drawn."""

    def certificate(self) -> Certificate:
        """The problem and the steps, for `verify` to check."""

    def moves(self) -> list[str]:
        """A winning play of the problem's game that makes this proof."""

    def export(self, format: str) -> str:
        """The proof as `lrat`, `tstp` or `latex`, or the clauses that LRAT cites as `dimacs`.

        Raises PlayproofError if it has no such form.
        """


class ProofGame(Game[S], Protocol[S]):
    """A game whose pieces are numbered from 0 as they appear, and whose wins are proofs."""

    def pieces(self, state: S) -> int:
        """How many pieces have been numbered so far."""

    def pattern(self, move: str) -> tuple[str, tuple[int, ...]]:
        """A legal move with `{}` for each piece that it names, and those pieces."""

    def steps(self, state: S) -> int:
        """The scored moves played, useful or not."""

    def proof(self, state: S) -> Proof:
        """The proof in a won state. Raises PlayproofError in any other."""


AnyGame = ProofGame[Any]
