"""What a game offers to the play layer."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from playproof.base.stored import Json

S = TypeVar("S")


class Game(Protocol[S]):
    """Rules over states that never change. A move is a short text that can be replayed."""

    @property
    def kind(self) -> str:
        """The game's name in saved plays."""

    def setup(self) -> Json:
        """All that is needed to rebuild this game: the layout itself, never only a seed."""

    def start(self) -> S: ...

    def moves(self, state: S) -> Sequence[str]:
        """The legal moves. Where there is no end to them, those that need nothing invented."""

    def apply(self, state: S, move: str) -> S:
        """The state after a move. Raises IllegalMove, saying why."""

    def outcome(self, state: S) -> str | None:
        """How the game has ended, such as `won`, or None while it goes on."""

    def view(self, state: S) -> dict[str, Json]:
        """What a player may see, as JSON."""
