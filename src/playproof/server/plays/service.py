"""Plays of every game, from request to disk and back.

The database is the truth, and a session is a cache of it. Action n + 1 is checked against the
state after action n, and stored under its number, which only one writer can take. So a process
whose cache is behind loses that race, catches up and checks again; it never needs to be told.
"""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

from cachetools import LRUCache
from starlette.exceptions import HTTPException
from starlette.responses import Response

from playproof.base.errors import IllegalMove
from playproof.base.stored import Json
from playproof.server.http.replies import json_reply
from playproof.server.plays.session import A, Description, Session

S = TypeVar("S", bound=Session[Any])

# A session weighs what its reply and its log would as JSON. In memory it is some 20 times that.
CACHE_WEIGHT, LEAST_WEIGHT, _ACTION_WEIGHT = 16 * 2**20, 4 * 2**10, 30


class Plays:
    """Keeps the sessions in use, and makes each action in them once and in order."""

    def __init__(self) -> None:
        self._kept: LRUCache[tuple[str, int], tuple[Session[Any], int]] = LRUCache(
            CACHE_WEIGHT, getsizeof=lambda entry: entry[1]
        )

    async def find(
        self,
        table: str,
        play: int,
        player: int,
        load: Callable[[int, int], Awaitable[S | None]],
        *,
        fresh: bool = False,
    ) -> S:
        """A player's own play. `load(play, player)` reads one of this table that is not in memory.

        It may be behind the database unless `fresh` is asked for, which `act` does not need.
        """
        session = self._in_memory((table, play))
        if session is None:
            loaded = await load(play, player)
            session = self._in_memory((table, play))  # if another request was quicker
            if session is None and loaded is not None:
                self._keep(loaded, 0)
                return loaded
        if session is None or session.player != player:
            raise HTTPException(404, "there is no such play")
        if fresh:
            async with session.turn:
                await session.catch_up()
        return cast(S, session)

    async def describe(self, session: Session[Any]) -> Description:
        async with session.turn:
            if not session.loaded:
                await session.catch_up()
            return await session.describe()

    async def reply(self, session: Session[Any]) -> Response:
        """The play as it stands."""
        return self._weighed(session, await self.describe(session))

    async def act(self, session: Session[A], action: A, version: int | None) -> Response:
        """Do something in a play. `version` is the one that the player had in front of them."""
        if version is not None:
            async with session.turn:
                return await self._act_at(session, action, version)
        if session.knows_retries(action):
            async with session.turn:
                return await self._act_now(session, action)
        if action in session.under_way:
            raise HTTPException(409, "the same request is under way already")
        session.under_way.add(action)
        try:
            async with session.turn:
                return await self._act_now(session, action)
        finally:
            session.under_way.remove(action)

    async def _act_at(self, session: Session[A], action: A, version: int) -> Response:
        fresh = await self._catch_up_if(session, version != session.version)
        while version == session.version:
            if description := await self._attempt(session, action, fresh):
                return self._weighed(session, description)
            await session.catch_up()
            fresh = True
        if action in session.actions_since(version)[:1]:  # a retry
            return self._weighed(session, await session.describe())
        return await self._conflict(session, f"this play is at version {session.version}")

    async def _act_now(self, session: Session[A], action: A) -> Response:
        fresh = await self._catch_up_if(session, session.shared or session.is_retry(action))
        while not session.is_retry(action):
            seen = session.version
            if description := await self._attempt(session, action, fresh):
                return self._weighed(session, description)
            await session.catch_up()
            if fresh and action in session.actions_since(seen) and not session.is_retry(action):
                return await self._conflict(session, "the same request has just been made")
            fresh = True
        return self._weighed(session, await session.describe())

    async def _catch_up_if(self, session: Session[Any], doubtful: bool) -> bool:
        """Most actions need no read, since storing one shows whether the session was behind."""
        needed = doubtful or session.has_terms or not session.loaded
        if needed:
            await session.catch_up()
        return needed

    async def _attempt(self, session: Session[A], action: A, fresh: bool) -> Description | None:
        """None if the session was behind, or may have been."""
        try:
            description = await session.attempt(action)
        except IllegalMove:
            if fresh:
                raise
            return None
        except BaseException:
            self._kept.pop(session.key, None)  # a thread may still be changing it
            raise
        session.shared |= description is None
        return description

    async def _conflict(self, session: Session[Any], detail: str) -> Response:
        return self._weighed(session, {"detail": detail, "play": await session.describe()}, 409)

    def _weighed(self, session: Session[Any], body: Json, status: int = 200) -> Response:
        reply = json_reply(body, status)
        if self._in_memory(session.key) is session:
            self._keep(session, len(reply.body))
        return reply

    def _in_memory(self, key: tuple[str, int]) -> Session[Any] | None:
        entry = self._kept.get(key)
        return None if entry is None else entry[0]

    def _keep(self, session: Session[Any], reply_size: int) -> None:
        weight = max(LEAST_WEIGHT, reply_size + _ACTION_WEIGHT * session.version)
        self._kept[session.key] = session, min(weight, CACHE_WEIGHT)
