"""Whose token is this?"""

import hmac
from typing import Literal, NamedTuple

from cachetools import TTLCache
from sqlalchemy import Connection
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from playproof.store import contests, players
from playproof.store.database import Database

_TRUSTED_SECONDS = 30  # how long another process may still accept a deleted player's token
_REMEMBERED = 100_000
_WHOSE = {"owner": "the owner's", "teacher": "a teacher's", "player": "a player's"}


class Caller(NamedTuple):
    role: Literal["owner", "teacher", "player"]
    id: int = 0  #: of the player, or of the teacher's contest

    @property
    def contest(self) -> int | None:
        return self.id if self.role == "teacher" else None

    def manages(self, contest: int | None) -> bool:
        """Whether the caller is in charge of a contest or, given None, of open play."""
        return self.role == "owner" or (self.role == "teacher" and self.id == contest)


def _digest(headers: Headers) -> str | None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return players.hashed(token.strip()) if scheme.lower() == "bearer" else None


class Gate:
    """With `owner_token`, that one replaces the generated token."""

    def __init__(self, database: Database, owner_token: str | None) -> None:
        self._database = database
        self._owner = players.hashed(owner_token) if owner_token else None
        self._players: TTLCache[str, Caller] = TTLCache(_REMEMBERED, _TRUSTED_SECONDS)

    async def identify(self, headers: Headers) -> Caller | None:
        if (digest := _digest(headers)) is None:
            return None
        if self._owner and hmac.compare_digest(digest, self._owner):
            return Caller("owner")
        if known := self._players.get(digest):
            return known
        caller = await self._database.read(self._look_up, digest)
        if caller and caller.role == "player":
            self._players[digest] = caller
        return caller

    async def require(self, headers: Headers, *roles: str) -> Caller:
        caller = await self.identify(headers)
        if caller is not None and caller.role in roles:
            return caller
        wanted = " or ".join(_WHOSE[role] for role in roles)
        if caller is None:
            detail = f"this needs {wanted} token, sent as `Authorization: Bearer TOKEN`"
            if _digest(headers) is not None:  # pages always send one, so players may read this
                detail = "you have been signed out; sign in again to go on"
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        raise HTTPException(403, f"this needs {wanted} token")

    async def revoke(self, headers: Headers) -> None:
        """End the player's token that a request came with."""
        if (digest := _digest(headers)) is not None:
            await self._database.write(players.remove_token, digest)
            self._players.pop(digest, None)

    def forget(self) -> None:
        self._players.clear()

    def _look_up(self, connection: Connection, digest: str) -> Caller | None:
        if (player := players.with_token(connection, digest)) is not None:
            return Caller("player", player)
        if (contest := contests.of_teacher(connection, digest)) is not None:
            return Caller("teacher", contest)
        if not self._owner and hmac.compare_digest(digest, players.owner_hash(connection) or ""):
            return Caller("owner")
        return None
