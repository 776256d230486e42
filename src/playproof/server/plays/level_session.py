"""A play of a level: a game that the server's own process checks, stored as a log of actions."""

import asyncio
import time
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Executor
from typing import Any, ClassVar, NamedTuple

from starlette.exceptions import HTTPException

from playproof.base.errors import IllegalMove
from playproof.base.stored import Json
from playproof.play.game import Game
from playproof.play.history import Play
from playproof.server.plays.journal import Journal
from playproof.server.plays.replies import PlayReply
from playproof.server.plays.session import Description, Session
from playproof.store import plays
from playproof.store.database import Database, Record
from playproof.store.plays import StoredAction, Win

TABLE = "plays"
MAX_ACTIONS = 20_000

_SHORT_REPLAY = 50


class Action(NamedTuple):
    """Every game has the verbs `move`, `undo`, `redo` and `reset`, and may add its own."""

    verb: str
    text: str = ""


class Resources(NamedTuple):
    """What the sessions of one server share."""

    database: Database
    journal: Journal
    threads: Executor
    on_win: Callable[[Record], None]
    on_action: Callable[[Record], Awaitable[None]]


class LevelSession(Session[Action]):
    """A game joins the server by a subclass of this, named in its area's `games`."""

    #: The reply that `describe` gives.
    reply: ClassVar[type[PlayReply]]

    def __init__(self, row: Record, resources: Resources) -> None:
        super().__init__(TABLE, row.id, row.player_id)
        self.row = row
        self.has_terms = row.contest_id is not None
        self.hinted = False
        self.hints_allowed = True
        self.in_time = True  #: false outside a contest's window
        self.play: Play[Any] = Play(self.build())
        self._resources = resources
        self._quick = self.is_quick(row.kind)
        self.forget()

    @abstractmethod
    def build(self) -> Game[Any]:
        """The game of the level in `row`."""

    @abstractmethod
    def win(self) -> Win:
        """What the play, which is won, is worth."""

    @classmethod
    def is_quick(cls, kind: str) -> bool:
        """Whether a move and a view always take so little time that they need no thread."""
        return False

    def admit(self, action: Action) -> None:
        """Raise IllegalMove to forbid a new action. Stored ones are replayed without asking."""

    def apply(self, action: Action) -> None:
        """Change the play. After an IllegalMove the session is as it was, or not `loaded`."""
        match action.verb:
            case "move":
                self.play.move(action.text)
                self.furthest = len(self.play)
            case "undo":
                if not self.play.undo():
                    raise IllegalMove("there is nothing to undo")
            case "redo":
                if not self.play.redo():
                    raise IllegalMove("there is nothing to redo")
            case "reset":
                self.play.reset()
            case _:
                raise IllegalMove(f"this game has no `{action.verb}`")

    def view(self) -> dict[str, Json]:
        """What the player sees of the game."""
        return self.play.game.view(self.play.state)

    def view_after(self, action: Action) -> dict[str, Json]:
        """The view, at the last moment when IllegalMove can still refuse a new action."""
        return self.view()

    def details(self) -> Description:
        """The keys that the game adds to the description, or gives another value."""
        return {}

    def points(self, win: Win) -> float | None:
        """The reward to show for a win, in a game that has one beside its stars."""
        return None

    def forget(self) -> None:
        """Go back to before the first action, because memory may be ahead of the database."""
        self.play = Play(self.play.game)
        self.log: list[Action] = []
        self.loaded = False
        self.furthest = 0  #: how many moves redo can lead to
        self._view: dict[str, Json] | None = None
        self._win: Win | None = None

    @property
    def version(self) -> int:
        return len(self.log)

    def actions_since(self, version: int) -> Sequence[Action]:
        return self.log[version:]

    async def history(self) -> list[str]:
        """The moves that stand, without any that is on its way to disk. This takes the turn."""
        async with self.turn:
            if not self.loaded:
                await self.catch_up()
            return self.play.history

    async def note_hint(self, *, telling: bool) -> None:
        """Count a hint. A telling one costs the play its third star. This takes the turn."""
        await self._resources.database.write(plays.note_hint, self.id, telling=telling)
        async with self.turn:
            self.hinted |= telling

    async def catch_up(self) -> None:
        await self.learn(await self._resources.database.read(plays.news, self.id, self.version))

    async def learn(self, news: plays.News) -> None:
        """Take in what the database has just said of this play."""
        terms, actions = news
        self.hinted = terms.hinted
        if self.has_terms:
            self.hints_allowed = terms.hints
            self.in_time = terms.starts <= time.time() < terms.ends
        self.shared |= self.loaded and bool(actions)
        if actions:
            await self._compute(self._replay, actions, long=len(actions) > _SHORT_REPLAY)
        self.loaded = True

    async def attempt(self, action: Action) -> Description | None:
        if not self.in_time:
            raise HTTPException(403, "this contest is not running")
        was_won = self.play.outcome == "won"
        await self._compute(self._make, action)
        record = StoredAction(self.id, self.version, *action, time.time())
        database, stored, stakes = self._resources.database, False, None
        try:
            if self._win is not None and not was_won:
                stakes = await database.write(plays.append_win, self.player, record, self._win)
                stored = stakes is not None
                self._resources.on_win(self.row)
            else:
                stored = await self._resources.journal.append(record)
        finally:
            if not stored:
                self.forget()
        if not stored:
            return None
        await self._resources.on_action(self.row)
        return await self._describe(stakes)

    async def describe(self) -> Description:
        return await self._describe(None)

    async def _describe(self, stakes: Record | None) -> Description:
        """`stakes` are those of a win that has only just been stored, which saves reading them."""
        if self._view is None:
            await self._compute(self._look)
        row, result = self.row, await self._result(stakes)
        return {
            "id": self.id,
            "version": self.version,
            "view": self._view,
            "source": row.source,
            "number": row.number,
            "contest": row.contest_id,
            "par": row.par,
            "lesson": row.lesson,
            "opening": None,
            "confirmed": row.confirmed,
            "hidden": [],
            "moves_made": len(self.play),
            "can_undo": len(self.play) > 0,
            "can_redo": len(self.play) < self.furthest,
            "hints": self.hints_allowed,
            "hinted": self.hinted,
            "result": result,
            **self.details(),
        }

    async def _result(self, stakes: Record | None) -> dict[str, Json] | None:
        if (win := self._win) is None:
            return None
        stakes = stakes or await self._resources.database.read(plays.stakes, self.id)
        self.hinted = stakes.hinted
        return {
            "steps": win.steps,
            "length": win.length,
            "stars": win.earned(stakes.hinted),
            "best": win.steps if stakes.fewest_steps is None else stakes.fewest_steps,
            "record": stakes.best_length,
            "score": self.points(win),
        }

    async def _compute(self, function: Callable[..., None], *args: Any, long: bool = False) -> None:
        if self._quick and not long:
            function(*args)
        else:
            loop = asyncio.get_running_loop()
            await loop.run_in_executor(self._resources.threads, function, *args)

    def _replay(self, actions: Sequence[tuple[str, str]]) -> None:
        for verb, text in actions:
            self._record(Action(verb, text))

    def _record(self, action: Action) -> None:
        self.apply(action)
        self.log.append(action)
        self._view = self._win = None

    def _make(self, action: Action) -> None:
        if self.version >= MAX_ACTIONS:
            raise IllegalMove(f"a play has at most {MAX_ACTIONS} actions; start the level again")
        self.admit(action)
        self._record(action)
        try:
            self._view = self.view_after(action)
            self._look()
        except BaseException:
            self.forget()
            raise

    def _look(self) -> None:
        if self._view is None:
            self._view = self.view()
        if self._win is None and self.play.outcome == "won":
            self._win = self.win()
