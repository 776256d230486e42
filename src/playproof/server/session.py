"""One play in memory: what its stored actions come to."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Any

from playproof.base.errors import IllegalMove
from playproof.base.stored import Json
from playproof.play.history import Play
from playproof.server.rules import rules_for
from playproof.store.database import Record
from playproof.store.plays import Win

MAX_ACTIONS = 20_000

# A verb, and its text. That of `use` is a heading, and then a derived rule's moves, line by line.
Deed = tuple[str, str]


class Session:
    """Only the holder of `turn` may change it."""

    def __init__(self, row: Record) -> None:
        self.row = row
        self.id: int = row.id
        self.player: int = row.player_id
        self.rules = rules_for(row.kind)
        self.turn = asyncio.Lock()
        self.hinted = False
        self.hints_allowed = True
        self.in_time = True  #: false outside a contest's window
        self.shared = False  #: whether another process has been seen to add to this play
        self.line: Sequence[str] = row.solution  #: the last winning play that is known
        self.under_way: set[Deed] = set()
        self.play: Play[Any] = Play(self.rules.build(row.kind, row.setup))
        self.forget()

    def forget(self) -> None:
        """Go back to before the first action, because memory may be ahead of the database."""
        self.play = Play(self.play.game)
        self.log: list[Deed] = []
        self.hidden: set[int] = set()
        self.loaded = False
        self.view: dict[str, Json] | None = None
        self.win: Win | None = None
        self.stakes: Record | None = None  #: of a win that has only just been stored
        self._furthest = 0  # how many moves redo can lead to

    @property
    def version(self) -> int:
        return len(self.log)

    @property
    def teaches(self) -> bool:
        """Whether this is a lesson, where help is free."""
        return self.row.source == "campaign" and bool(self.row.lesson)

    @property
    def can_redo(self) -> bool:
        return len(self.play) < self._furthest

    def is_retry(self, deed: Deed) -> bool:
        return deed[0] == "move" and self.rules.is_retry(self, deed[1])

    def replay(self, deeds: Iterable[Deed]) -> None:
        for deed in deeds:
            self._do(*deed)
        self.loaded = True

    def attempt(self, verb: str, text: str) -> None:
        """Do something new. After an IllegalMove the session is as it was, or not `loaded`."""
        if self.version >= MAX_ACTIONS:
            raise IllegalMove(f"a play has at most {MAX_ACTIONS} actions; start the level again")
        self.rules.admit(self, verb, text)
        self._do(verb, text)
        try:
            if verb in ("move", "use"):
                self.view = self.rules.view_after_move(self)
            self.look()
        except BaseException:
            self.forget()
            raise

    def look(self) -> None:
        """Work out `view` and `win`."""
        if self.view is None:
            self.view = self.rules.view(self)
        if self.win is None and self.play.outcome == "won":
            self.win = self.rules.win(self)

    def _do(self, verb: str, text: str) -> None:
        play = self.play
        if verb == "move":
            play.move(text)
            self._furthest = len(play)
        elif verb == "use":
            self._use(text.split("\n")[1:])
        elif verb == "redo":
            if not play.redo():
                raise IllegalMove("there is nothing to redo")
        elif verb == "hide":
            self.hidden.add(int(text))
        elif verb == "show":
            self.hidden = self.hidden - {int(text)} if text else set()
        elif verb == "reset":
            play.reset()
            self.hidden = set()
        elif not play.undo():
            raise IllegalMove("there is nothing to undo")
        elif self.hidden:
            # The next child takes the number of the one that has gone, but is not hidden.
            self.hidden = set(filter(self._exists, self.hidden))
        self.log.append((verb, text))
        self.view = self.win = None

    def _use(self, moves: Sequence[str]) -> None:
        if not moves:
            raise IllegalMove("the play has not reached that version")
        try:
            for index, move in enumerate(moves):
                self.play.move(move, automatic=index > 0)  # so that one undo takes them all back
        except IllegalMove:
            self.forget()
            raise
        self._furthest = len(self.play)

    def _exists(self, piece: int) -> bool:
        try:
            self.rules.admit(self, "hide", str(piece))
        except IllegalMove:
            return False
        return True
