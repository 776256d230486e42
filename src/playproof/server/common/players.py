"""Players, carrying one to another device, and signing out of a shared one."""

import secrets
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Request
from pydantic import field_validator

from playproof.server.access import Id, Known, Owner, Player, Site, rate
from playproof.server.http import limits
from playproof.server.http.bodies import Body, Name, TypedCode
from playproof.server.http.replies import Reply
from playproof.store import players

router = APIRouter(prefix="/api", tags=["players"])

_MOODS = "Bold Brisk Calm Clever Cosy Daring Eager Jolly Keen Lucky Merry Nimble Plucky Sunny"
_PARTS = "Bolt Button Cog Dynamo Gadget Magnet Piston Pixel Rivet Socket Spark Spring Widget"


class NewPlayer(Body):
    name: Name | None = None

    @field_validator("name", mode="before")
    @classmethod
    def _blank_is_none(cls, name: Any) -> Any:
        return None if isinstance(name, str) and not name.strip() else name


class Renaming(Body):
    name: Name


class Credentials(Reply):
    token: str
    name: str


class Me(Reply):
    name: str
    skill: float


class FoundPlayer(Reply):
    id: int
    name: str
    created: float


class FoundPlayers(Reply):
    players: list[FoundPlayer]


class Transfer(Reply):
    code: str
    expires: float


class ReturnKey(Reply):
    key: str


class Role(Reply):
    role: Literal["owner", "teacher", "player"]
    contest: int | None


@router.post("/players", dependencies=[rate(*limits.NEW_PLAYERS)])
async def add_player(site: Site, body: NewPlayer | None = None) -> Credentials:
    """Make a player. One without a name is given one."""
    words = [secrets.choice(each.split()) for each in (_MOODS, _PARTS)]
    name = (body and body.name) or " ".join([*words, str(10 + secrets.randbelow(90))])
    return Credentials(token=await site.database.write(players.create, name), name=name)


@router.get("/me")
async def me(site: Site, player: Player) -> Me:
    row = await site.database.read(players.get, player)
    return Me(name=row.name, skill=round(row.skill, 2))


@router.patch("/me")
async def rename(site: Site, player: Player, body: Renaming) -> Me:
    await site.database.write(players.change, player, name=body.name)
    return await me(site, player)


@router.delete("/me", status_code=204)
async def forget_me(site: Site, player: Player) -> None:
    """Delete the player and their plays. A level's shortest play stays, without their name."""
    await site.database.write(players.remove, player)
    site.gate.forget()


@router.post("/me/transfer")
async def offer_transfer(site: Site, player: Player) -> Transfer:
    """A code that lets one more device play as this player."""
    code, expires = await site.database.write(players.offer_transfer, player)
    return Transfer(code=code, expires=expires)


@router.post("/me/keys", dependencies=[rate(*limits.CODES)])
async def add_return_key(site: Site, player: Player) -> ReturnKey:
    """A code that signs this player in at `/api/transfers`, as often as they like."""
    return ReturnKey(key=await site.database.write(players.add_return_key, player))


@router.delete("/me/token", status_code=204)
async def sign_out(site: Site, _: Player, request: Request) -> None:
    """End this request's token. The player, their work and their other devices stay."""
    await site.gate.revoke(request.headers)


@router.post("/transfers", dependencies=[rate(*limits.CODES)])
async def accept_transfer(site: Site, body: TypedCode) -> Credentials:
    """Trade a transfer code or a return key for a token."""
    accepted = await site.database.write(players.accept_transfer, body.code)
    if accepted is None:
        raise HTTPException(404, "that code is wrong, used or too old")
    token, name = accepted
    return Credentials(token=token, name=name)


@router.get("/players")
async def find_players(site: Site, _: Owner, name: Name) -> FoundPlayers:
    """The first 100 players whose name holds this text, whatever its case."""
    rows = await site.database.read(players.named, name)
    return FoundPlayers(players=[FoundPlayer(**row._asdict()) for row in rows])


@router.delete("/players/{id}", status_code=204)
async def remove_player(site: Site, _: Owner, id: Id) -> None:
    """As `DELETE /api/me`, for a name that must not stay on the leaderboards."""
    await site.database.read(players.get, id)
    await forget_me(site, id)


@router.get("/role")
async def role(caller: Known) -> Role:
    """Whose token this is."""
    return Role(role=caller.role, contest=caller.contest)
