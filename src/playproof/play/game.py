"""What a game offers to the play layer."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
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


class MultiplayerGame(Game[S], Protocol[S]):
    """A game with players, chance and payoffs, in which a player may not see the whole state."""

    @property
    def players(self) -> Sequence[str]:
        """The players' names."""

    def current_player(self, state: S) -> str | None:
        """Who must choose a move. None if it is chance's turn, or if the game is over."""

    def odds(self, state: S) -> Mapping[str, Fraction]:
        """Chance's moves and the probability of each. Empty unless it is chance's turn."""

    def payoffs(self, state: S) -> Mapping[str, int]:
        """What each player gets if the game ends in this state."""

    def view(self, state: S, player: str | None = None) -> dict[str, Json]:
        """What this player may see, as JSON. With no player, everything."""

    def information_state(self, state: S, player: str) -> str:
        """All that a player has seen. It is equal for two plays that look alike to them."""
