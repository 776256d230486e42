"""Sweeper boards on the generic plays. A level's setup holds the solution, and is never sent."""

import time
from typing import TYPE_CHECKING, cast

from playproof.base.errors import IllegalMove
from playproof.base.stored import Field, Json
from playproof.play.history import Play
from playproof.server.rules import Rules
from playproof.store.plays import Win
from playproof.store.schema import MAX_ID
from playproof.sweeper.game import Sweeper

if TYPE_CHECKING:
    from playproof.server.session import Session


def is_scored(session: "Session") -> bool:
    return bool(session.row.board)


class SweeperRules(Rules):
    def build(self, kind: str, setup: Json) -> Sweeper:
        return Sweeper.from_setup(Field(setup, "level"))

    def admit(self, session: "Session", verb: str, text: str) -> None:
        if verb in ("hide", "show"):
            raise IllegalMove("a sweeper board has no pieces to hide")
        if is_scored(session) and session.play.outcome == "won":
            raise IllegalMove("this board is won, and its score stands")

    def view(self, session: "Session") -> dict[str, Json]:
        game, state = cast(Sweeper, session.play.game), session.play.state
        chords = [] if game.outcome(state) else game.chords(state)
        more = {"chords": chords, "title": session.row.setup["title"], "scored": is_scored(session)}
        return game.view(state) | more

    def win(self, session: "Session") -> Win:
        """Its steps are the milliseconds since the board was first shown."""
        moves = session.play.history
        taken = min(round(1000 * (time.time() - session.row.started)), MAX_ID)
        return Win(moves, taken, len(moves), 1 if _was_lost(session) else 3)


def _was_lost(session: "Session") -> bool:
    """Undo takes a mistake off the board, but not what it has told the player."""
    if all(verb == "move" for verb, _ in session.log):
        return False
    play = Play(session.play.game)
    for verb, text in session.log:
        if verb == "move":
            play.move(text)
        else:
            {"undo": play.undo, "redo": play.redo, "reset": play.reset}[verb]()
        if play.outcome == "lost":
            return True
    return False
