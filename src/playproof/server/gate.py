"""Whose token is this?"""

import hmac
import time
from typing import Literal, NamedTuple

from sqlalchemy import Connection
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from playproof.store import contests, players
from playproof.store.database import Database

_TRUSTED_SECONDS = 30  # so long may another process go on greeting a deleted player
_REMEMBERED = 100_000


class Caller(NamedTuple):
    role: Literal["owner", "teacher", "player"]
    id: int = 0  #: of the player, or of the teacher's contest

    @property
    def contest(self) -> int | None:
        return self.id if self.role == "teacher" else None

    def manages(self, contest: int | None) -> bool:
        """Whether the caller is in charge of a contest or, given None, of open play."""
        return self.role == "owner" or (self.role == "teacher" and self.id == contest)


class Gate:
    """With `owner_token`, that one replaces the generated token."""

    def __init__(self, database: Database, owner_token: str | None) -> None:
        self._database = database
        self._owner = players.hashed(owner_token) if owner_token else None
        self._players: dict[str, tuple[Caller, float]] = {}

    async def identify(self, headers: Headers) -> Caller | None:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        digest, now = players.hashed(token.strip()), time.monotonic()
        if self._owner and hmac.compare_digest(digest, self._owner):
            return Caller("owner")
        if (known := self._players.get(digest)) and now < known[1]:
            return known[0]
        caller = await self._database.read(self._look_up, digest)
        if caller and caller.role == "player":
            if len(self._players) >= _REMEMBERED:
                self.forget()
            self._players[digest] = caller, now + _TRUSTED_SECONDS
        return caller

    async def require(self, headers: Headers, *roles: str) -> Caller:
        caller = await self.identify(headers)
        wanted = " or ".join(f"{'the' if role == 'owner' else 'a'} {role}'s" for role in roles)
        if caller is None:
            detail = f"this needs {wanted} token, sent as `Authorization: Bearer TOKEN`"
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        if caller.role not in roles:
            raise HTTPException(403, f"this needs {wanted} token")
        return caller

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
