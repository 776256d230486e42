"""What the three proof games, and the proofs that they yield, have in common."""

from typing import Protocol

from playproof.play.game import Game, S
from playproof.proof.certificate import Certificate
from playproof.proof.graph import Graph


class Proof(Protocol):
    """A finished proof, without the steps that its conclusion does not rest on."""

    @property
    def length(self) -> int:
        """How many scored moves it takes."""

    def text(self) -> str:
        """Numbered steps, in the problem's own names."""

    def graph(self) -> Graph: ...

    def certificate(self) -> Certificate: ...

    def moves(self) -> list[str]:
        """A winning play of the problem's game that makes this proof."""

    def export(self, format: str) -> str:
        """The proof as `lrat` or `tstp`. Raises PlayproofError if it has no such form."""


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
