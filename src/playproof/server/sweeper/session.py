"""A play of a sweeper board. A level's setup holds the solution, and is never sent."""

import asyncio
import time
from typing import cast

from playproof.base.errors import IllegalMove
from playproof.base.stored import Field, Json
from playproof.play.history import Play
from playproof.server.plays.level_session import Action, LevelSession, Resources
from playproof.server.sweeper.replies import SweeperPlay
from playproof.store.database import Record
from playproof.store.plays import Win
from playproof.store.schema import MAX_ID
from playproof.sweeper.game import State, Sweeper

# The sweeper's word for each verb that is not a move.
_WORDS = {"undo": "undo", "redo": "redo", "reset": "restart"}
_VERBS = {word: verb for verb, word in _WORDS.items()}


def action_of(text: str) -> Action:
    """The action for a move, or for `undo`, `redo` or `restart`."""
    text = " ".join(text.split())
    return Action(_VERBS[text]) if text in _VERBS else Action("move", text)


class SweeperSession(LevelSession):
    reply = SweeperPlay

    def __init__(self, row: Record, resources: Resources) -> None:
        super().__init__(row, resources)
        #: Held through a whole batch of actions, so that a retry waits for the first try to end.
        self.batch_turn = asyncio.Lock()

    @property
    def scored(self) -> bool:
        """Whether a win counts on a leaderboard."""
        return bool(self.row.board)

    @property
    def board_text(self) -> str:
        """The whole board, with its solution."""
        return str(self.row.setup["text"])

    async def state(self) -> State:
        """The state of play. This takes the turn."""
        async with self.turn:
            if not self.loaded:
                await self.catch_up()
            return cast(State, self.play.state)

    async def transcript(self) -> list[str]:
        """All that was done, as `action_of` reads it, with the moves that were taken back.

        This takes the turn.
        """
        async with self.turn:
            if not self.loaded:
                await self.catch_up()
            return [_WORDS.get(verb, text) for verb, text in self.log]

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
            "notes": setup.get("notes", []),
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
