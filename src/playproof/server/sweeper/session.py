"""A play of a sweeper board. A level's setup holds the solution, and is never sent."""

import time
from typing import cast

from playproof.base.errors import IllegalMove
from playproof.base.stored import Field, Json
from playproof.play.history import Play
from playproof.server.plays.level_session import Action, LevelSession
from playproof.server.sweeper.replies import SweeperPlay
from playproof.store.plays import Win
from playproof.store.schema import MAX_ID
from playproof.sweeper.game import Sweeper


class SweeperSession(LevelSession):
    reply = SweeperPlay

    @property
    def scored(self) -> bool:
        """Whether a win counts on a leaderboard."""
        return bool(self.row.board)

    @property
    def board_text(self) -> str:
        """The whole board, with its solution."""
        return str(self.row.setup["text"])

    def build(self) -> Sweeper:
        return Sweeper.from_setup(Field(self.row.setup, "level"))

    def admit(self, action: Action) -> None:
        if self.scored and self.play.outcome == "won":
            raise IllegalMove("this board is won, and its score stands")

    def view(self) -> dict[str, Json]:
        game, state, setup = cast(Sweeper, self.play.game), self.play.state, self.row.setup
        return game.view(state) | {
            "chords": [] if game.outcome(state) else game.chords(state),
            "title": setup["title"],
            "scored": self.scored,
            "warnings": setup.get("warnings", []),
        }

    def win(self) -> Win:
        """Its steps are the milliseconds since the board was first shown."""
        moves = self.play.history
        taken = min(round(1000 * (time.time() - self.row.started)), MAX_ID)
        return Win(moves, taken, len(moves), 1 if self._was_lost() else 3)

    def _was_lost(self) -> bool:
        """Undo takes a mistake off the board, but not what it has told the player."""
        if all(action.verb == "move" for action in self.log):
            return False
        play = Play(self.play.game)
        travel = {"undo": play.undo, "redo": play.redo, "reset": play.reset}
        for verb, text in self.log:
            if verb == "move":
                play.move(text)
            else:
                travel[verb]()
            if play.outcome == "lost":
                return True
        return False
