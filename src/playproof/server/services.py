"""All that one server process holds, and what an area of the server adds to it.

None of it is needed to carry on after a crash.
"""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple, TypeVar, cast

from fastapi import APIRouter

from playproof.server.http.gate import Gate
from playproof.server.http.limits import Rates
from playproof.server.plays.level_session import LevelSession
from playproof.server.plays.levels import Levels
from playproof.server.plays.service import Plays
from playproof.server.workers.pool import Pool
from playproof.server.workers.process import preload
from playproof.store.database import Database


class Service:
    """Something that an area keeps for as long as the server runs."""

    def __init__(self, site: "Services") -> None:
        self.site = site

    def start(self) -> None:
        """Called once the event loop runs."""

    async def close(self) -> None:
        """Called as the server stops, while the workers and the database are still there."""


T = TypeVar("T", bound=Service)


class Page(NamedTuple):
    folder: str  #: in web/src
    title: str


class Area(NamedTuple):
    """One folder of the server."""

    routers: Sequence[APIRouter]
    pages: Mapping[str, Page] = {}  #: by address
    games: Mapping[str, type[LevelSession]] = {}  #: by the first word of a level's kind
    services: Sequence[type[Service]] = ()
    body_limits: Mapping[str, int] = {}  #: in bytes, by the start of the path
    worker_modules: Sequence[str] = ()  #: imported before any worker starts


class Services:
    def __init__(
        self, areas: Sequence[Area], database: Database, owner_token: str | None, memory: int
    ) -> None:
        preload(module for area in areas for module in area.worker_modules)
        games = {name: game for area in areas for name, game in area.games.items()}
        self.database = database
        self.gate = Gate(database, owner_token)
        self.rates = Rates()
        self.pool = Pool(memory)
        self.plays = Plays()
        self.levels = Levels(database, self.plays, games)
        self._services = {kind: kind(self) for area in areas for kind in area.services}

    def service(self, kind: type[T]) -> T:
        """This server's one instance of a class that an area lists in its `services`."""
        return cast(T, self._services[kind])

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self.pool.close)
            for service in self._services.values():
                stack.push_async_callback(service.close)
                service.start()
            yield
