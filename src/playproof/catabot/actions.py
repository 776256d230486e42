"""What a catabot player can do besides moving: put pieces out of sight, and use a derived rule."""

from collections.abc import Sequence
from typing import Any, cast

from playproof.base.errors import IllegalMove
from playproof.catabot.protocols import AnyGame
from playproof.catabot.words import piece
from playproof.play.history import Play

ACTIONS = ("hide", "show", "use")


class Desk:
    """A play, and the pieces that its player has hidden. Hiding never changes what is legal."""

    def __init__(self, play: Play[Any]) -> None:
        self.play = play
        self.hidden: set[int] = set()

    def act(self, verb: str, text: str) -> None:
        """Do one of ACTIONS. After an IllegalMove, nothing has changed.

        The text of `hide` is a piece's number. So is that of `show`, unless all are meant.
        That of `use` is a heading, and then the rule's moves, one to a line.
        """
        if verb == "use":
            self.use(text.split("\n")[1:])
        elif verb == "hide":
            self.hidden.add(piece(text, self._count(), "piece"))
        elif text:
            self.hidden = {number for number in self.hidden if str(number) != text}
        else:
            self.hidden = set()

    def use(self, moves: Sequence[str]) -> None:
        """Make all the moves of a derived rule, or none. One undo takes them all back."""
        if not moves:
            raise IllegalMove("a rule needs at least one move")
        state = self.play.state
        for move in moves:
            state = self.play.game.apply(state, move)
        for index, move in enumerate(moves):
            self.play.move(move, automatic=index > 0)

    def tidy(self) -> None:
        """Call after an undo: the next piece takes the number of one that has gone."""
        self.hidden = {number for number in self.hidden if number < self._count()}

    def _count(self) -> int:
        return cast(AnyGame, self.play.game).pieces(self.play.state)
