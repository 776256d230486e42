"""How the server runs a family of games. The games themselves know nothing of it."""

import json
import time
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, cast

from playproof import catabot
from playproof.base.errors import IllegalMove
from playproof.base.stored import Json
from playproof.play.game import Game
from playproof.store.plays import Win

if TYPE_CHECKING:
    from playproof.server.session import Session

# By the first word of a level's kind.
FAMILIES = {
    "catabot": "playproof.server.rules:CatabotRules",
    "sweeper": "playproof.server.sweeper.rules:SweeperRules",
}

MAX_STEPS = 2000
_MAX_VIEW_BYTES = 2 * 2**20
_MAX_VIEW_SECONDS = 1.0
_CROWDED = "this room is too crowded for that; undo some moves, or reset"


class Rules:
    #: Whether `is_retry` can be true. If not, a repeated move is made again.
    knows_retries = False

    def build(self, kind: str, setup: Json) -> Game[Any]:
        raise NotImplementedError

    def is_quick(self, kind: str) -> bool:
        """Whether a move and a view always take so little time that they need no thread."""
        return False

    def is_retry(self, session: "Session", move: str) -> bool:
        """Whether a move that comes without a version has been made already."""
        return False

    def admit(self, session: "Session", verb: str, text: str) -> None:
        """Raise IllegalMove to forbid a new action. Stored ones are replayed without asking."""

    def view(self, session: "Session") -> dict[str, Json]:
        return session.play.game.view(session.play.state)

    def view_after_move(self, session: "Session") -> dict[str, Json]:
        """The view, at the last moment when IllegalMove can still refuse the move."""
        return self.view(session)

    def win(self, session: "Session") -> Win:
        """What the session's play, which is won, is worth."""
        raise NotImplementedError


class CatabotRules(Rules):
    knows_retries = True

    def build(self, kind: str, setup: Json) -> Game[Any]:
        return catabot.build_game(kind, setup)

    def is_quick(self, kind: str) -> bool:
        return kind == "catabot-propositional"

    def is_retry(self, session: "Session", move: str) -> bool:
        """A second child is of no use, but a proof may need a second room with the same guest."""
        made = session.play.history
        return move in (made[-1:] if session.row.kind == "catabot-deduction" else made)

    def admit(self, session: "Session", verb: str, text: str) -> None:
        moves = text.count("\n") if verb == "use" else int(verb == "move")
        if moves and session.play.outcome is not None:
            raise IllegalMove("this level is won; undo or reset to play on")
        if moves and len(session.play) + moves > MAX_STEPS:
            raise IllegalMove(_CROWDED)
        if verb == "hide" and int(text) >= proof_game(session).pieces(session.play.state):
            raise IllegalMove(f"there is no piece {text}")

    def view(self, session: "Session") -> dict[str, Json]:
        view = super().view(session)
        if view["game"] == "first-order":
            # The axioms behind a swap are for the checker. They keep their numbers only.
            view["catabots"] = [
                {**each, "blocks": [], "tanks": 0} if each["reserve"] else each
                for each in view["catabots"]
            ]
        return view

    def view_after_move(self, session: "Session") -> dict[str, Json]:
        """Pieces can double with each move, so one player could take all of a server's time."""
        if self.is_quick(session.row.kind):
            return self.view(session)
        began = time.thread_time()
        view = self.view(session)
        slow = time.thread_time() - began > _MAX_VIEW_SECONDS
        if not view["won"] and (slow or len(json.dumps(view)) > _MAX_VIEW_BYTES):
            raise IllegalMove(_CROWDED)
        return view

    def win(self, session: "Session") -> Win:
        game, state, par = proof_game(session), session.play.state, session.row.par
        proof, steps = game.proof(state), game.steps(state)
        stars = 3 if par is None else catabot.stars(steps, par)
        return Win(proof.moves(), steps, proof.length, stars)


def proof_game(session: "Session") -> catabot.ProofGame[Any]:
    """The game of a catabot session."""
    return cast(catabot.ProofGame[Any], session.play.game)


@cache
def rules_for(kind: str) -> Rules:
    rules: Rules = resolve_name(FAMILIES[kind.partition("-")[0]])()
    return rules
