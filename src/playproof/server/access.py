"""What routes ask for: the services, a caller of some role, an id, a rate limit."""

from collections.abc import Hashable
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Path
from fastapi.security import HTTPBearer
from starlette.requests import HTTPConnection

from playproof.server.http.gate import Caller
from playproof.server.http.limits import Rate, address_of
from playproof.server.services import Services
from playproof.store.schema import MAX_ID

T = TypeVar("T")


async def _site(request: HTTPConnection) -> Services:
    site: Services = request.app.state.site
    return site


class _Roles(HTTPBearer):
    """A dependency that the OpenAPI document shows as a bearer token."""

    def __init__(self, *roles: str) -> None:
        super().__init__(scheme_name="token")
        self._roles = roles

    async def __call__(self, request: HTTPConnection) -> Any:
        return await (await _site(request)).gate.require(request.headers, *self._roles)


class _Player(_Roles):
    async def __call__(self, request: HTTPConnection) -> Any:
        return (await super().__call__(request)).id


async def _anyone(request: HTTPConnection) -> Caller | None:
    return await (await _site(request)).gate.identify(request.headers)


async def _party(request: HTTPConnection) -> Hashable:
    caller = await _anyone(request)
    return caller.id if caller and caller.role == "player" else address_of(request.scope)


Site = Annotated[Services, Depends(_site)]
Anyone = Annotated[Caller | None, Depends(_anyone)]
Known = Annotated[Caller, Depends(_Roles("player", "teacher", "owner"))]
#: Whom work is for on a route that needs no token: the player, or else the address.
Party = Annotated[Hashable, Depends(_party)]
Player = Annotated[int, Depends(_Player("player"))]
Owner = Annotated[Caller, Depends(_Roles("owner"))]
Manager = Annotated[Caller, Depends(_Roles("owner", "teacher"))]


async def _id(id: Annotated[str, Path(json_schema_extra={"type": "integer"})]) -> int:
    if not (id.isascii() and id.isdigit() and len(id) <= 10 and int(id) <= MAX_ID):
        raise HTTPException(404, "there is nothing with that id")
    return int(id)


#: The `{id}` in a path.
Id = Annotated[int, Depends(_id)]


def rate(name: str, per_second: float, burst: int) -> Any:
    """A limit for each address. `name` completes "too many ..."."""
    limit = Rate(name, per_second, burst)

    async def spend(request: HTTPConnection) -> None:
        (await _site(request)).rates.spend(limit, request.scope)

    return Depends(spend)


def found(value: T | None, what: str) -> T:
    """The value, or a 404 that says what is missing."""
    if value is None:
        raise HTTPException(404, f"there is no such {what}")
    return value
