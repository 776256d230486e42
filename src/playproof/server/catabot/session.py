"""A play of a catabot level, with the actions that only these games have: hide, show and use."""

import json
import time
from collections.abc import Sequence
from typing import Any, cast

from playproof import catabot
from playproof.base.errors import IllegalMove
from playproof.base.stored import Json
from playproof.catabot.actions import ACTIONS, Desk
from playproof.catabot.games import kind_named
from playproof.server.catabot.replies import CatabotPlay
from playproof.server.plays.level_session import Action, LevelSession, Resources
from playproof.server.plays.session import Description
from playproof.store.database import Record
from playproof.store.outcome import OPEN
from playproof.store.plays import News, Win, hints_last

MAX_STEPS = 2000
_MAX_VIEW_BYTES = 2 * 2**20
_MAX_VIEW_SECONDS = 1.0
_CROWDED = "this room is too crowded for that; undo some moves, or reset"


def _count_moves(action: Action) -> int:
    """The text of `use` is a heading, and then a derived rule's moves, line by line."""
    if action.verb == "use":
        return action.text.count("\n")
    return 1 if action.verb == "move" else 0


class CatabotSession(LevelSession):
    reply = CatabotPlay

    def __init__(self, row: Record, resources: Resources) -> None:
        super().__init__(row, resources)
        self.kind = kind_named(row.kind)
        #: The last winning play that is known.
        self.line: Sequence[str] = row.solution
        # A contest's teacher may change these at any time.
        self.shows_formulas = False
        self.shows_proof = row.source in ("campaign", "daily")

    @property
    def game(self) -> catabot.ProofGame[Any]:
        return cast(catabot.ProofGame[Any], self.play.game)

    @property
    def teaches(self) -> bool:
        """Whether this is a lesson, where help is free."""
        return self.row.source == "campaign" and bool(self.row.lesson)

    @property
    def is_open(self) -> bool:
        """Whether this is the crowd's work on an open problem."""
        return bool(self.row.source == "crowd" and self.row.method == OPEN)

    async def learn(self, news: News) -> None:
        if self.has_terms:
            self.shows_formulas, self.shows_proof = news[0].formulas, news[0].proofs
        await super().learn(news)

    def build(self) -> catabot.ProofGame[Any]:
        return catabot.build_game(self.row.kind, self.row.setup)

    @classmethod
    def is_quick(cls, kind: str) -> bool:
        return kind_named(kind).quick

    def forget(self) -> None:
        super().forget()
        self.desk = Desk(self.play)

    def knows_retries(self, action: Action) -> bool:
        return action.verb == "move"

    def is_retry(self, action: Action) -> bool:
        return action.verb == "move" and self.kind.is_repeat(self.play.history, action.text)

    def admit(self, action: Action) -> None:
        moves = _count_moves(action)
        if action.verb == "use" and not moves:
            raise IllegalMove("the play has not reached that version")
        if moves and self.play.outcome is not None:
            raise IllegalMove("this level is won; undo or reset to play on")
        if moves and len(self.play) + moves > MAX_STEPS:
            raise IllegalMove(_CROWDED)

    def apply(self, action: Action) -> None:
        if action.verb in ACTIONS:
            self.desk.act(*action)
        else:
            super().apply(action)
        if action.verb == "use":
            self.furthest = len(self.play)
        elif action.verb == "undo":
            self.desk.tidy()
        elif action.verb == "reset":
            self.desk.hidden.clear()

    def view(self) -> dict[str, Json]:
        return self.kind.player_view(self.game, self.play.state)

    def view_after(self, action: Action) -> dict[str, Json]:
        """Pieces can double with each move, so one player could take all of a server's time."""
        if self.kind.quick or not _count_moves(action):
            return self.view()
        began = time.thread_time()
        view = self.view()
        slow = time.thread_time() - began > _MAX_VIEW_SECONDS
        if not view["won"] and (slow or len(json.dumps(view)) > _MAX_VIEW_BYTES):
            raise IllegalMove(_CROWDED)
        return view

    def win(self) -> Win:
        state, par = self.play.state, self.row.par
        proof, steps = self.game.proof(state), self.game.steps(state)
        stars = 3 if par is None else catabot.stars(steps, par)
        return Win(proof.moves(), steps, proof.length, stars)

    def points(self, win: Win) -> float | None:
        return catabot.score(self.row.number, win.steps) if self.row.source == "campaign" else None

    def details(self) -> Description:
        opening = self.row.solution[0] if self.teaches else None
        formulas = self.kind.formulas(self.game, self.play.state) if self.shows_formulas else None
        return {
            "opening": opening,
            "hidden": sorted(self.desk.hidden),
            "open": self.is_open,
            "formulas": formulas,
            "shows_proof": self.shows_proof,
            "hint_lasts": hints_last(self.row.source),
        }
