"""Starting and finding the plays of levels, whichever game they belong to."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import TypeVar

from starlette.exceptions import HTTPException

from playproof.base.stored import Json
from playproof.server.plays.journal import Journal
from playproof.server.plays.level_session import TABLE, LevelSession, Resources
from playproof.server.plays.service import Plays
from playproof.server.workers.once import Once
from playproof.store import levels, plays
from playproof.store.database import Database, Record
from playproof.store.plays import Place

L = TypeVar("L", bound=LevelSession)


def today() -> str:
    """The date of the daily levels, which changes at midnight in UTC."""
    return datetime.now(UTC).date().isoformat()


class Levels:
    """`games` gives the class of a level's sessions, by the first word of the level's kind."""

    def __init__(
        self, database: Database, service: Plays, games: Mapping[str, type[LevelSession]]
    ) -> None:
        self._database = database
        self._service = service
        self._games = games
        threads = ThreadPoolExecutor(2, "game")
        self._resources = Resources(database, Journal(database), threads, self._won, self._acted)
        self._making = Once()
        #: Each is called with the row of a play that has just been won.
        self.on_win: list[Callable[[Record], None]] = []
        #: Each is awaited with the row of a play whose latest action has just been stored.
        self.on_action: list[Callable[[Record], Awaitable[None]]] = []

    async def start(
        self, player: int, place: Place, *, resume: bool = False, once: bool = False
    ) -> LevelSession:
        """Begin a level.

        `resume` goes back to the player's last play of it if that is unfinished, and `once` even
        if it is finished.
        """
        play = await self._database.write(plays.start, player, place, resume=resume, once=once)
        return await self.open(play, player)

    async def find(self, play: int, player: int) -> LevelSession:
        """A player's own play, to act in."""
        return await self._service.find(TABLE, play, player, self._load)

    async def open(self, play: int, player: int) -> LevelSession:
        """A player's own play, up to date."""
        return await self._service.find(TABLE, play, player, self._load, fresh=True)

    async def open_as(self, game: type[L], play: int, player: int) -> L:
        """As `open`, for a route that serves one game only."""
        session = await self.open(play, player)
        if not isinstance(session, game):
            name = next(name for name, each in self._games.items() if each is game)
            raise HTTPException(404, f"this is not a {name} play")
        return session

    async def keep(self, key: str, make: Callable[[], Awaitable[Mapping[str, Json]]]) -> int:
        """The id of the level with this key. However many players ask, `make` runs only once."""

        async def stored_or_made() -> int:
            if stored := await self._database.read(levels.with_key, key):
                return int(stored.id)
            return await self._database.write(levels.keep, key, await make())

        return await self._making.do(key, stored_or_made)

    async def _load(self, play: int, player: int) -> LevelSession | None:
        stored = await self._database.read(plays.load, play, player)
        if stored is None:
            return None
        row, news = stored
        game = self._games[row.kind.partition("-")[0]]
        if game.is_quick(row.kind):
            session = game(row, self._resources)
        else:
            loop, threads = asyncio.get_running_loop(), self._resources.threads
            session = await loop.run_in_executor(threads, game, row, self._resources)
        await session.learn(news)
        return session

    def _won(self, row: Record) -> None:
        for listener in self.on_win:
            listener(row)

    async def _acted(self, row: Record) -> None:
        for listener in self.on_action:
            await listener(row)
