"""Class contests, for the owner and for each contest's teacher."""

import time
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from playproof.server.access import Id, Manager, Owner, Site, found
from playproof.server.catabot import kinds
from playproof.server.catabot.catalogue import Catalogue
from playproof.server.catabot.kinds import Kind
from playproof.server.http.bodies import Body, Count, Time, Title
from playproof.server.http.replies import Reply
from playproof.store import contests
from playproof.store.database import Record

router = APIRouter(prefix="/api/contests", tags=["contests"])


class CampaignLevel(Body):
    kind: Kind = kinds.DEFAULT
    level: Count


class NewContest(Body):
    name: Title
    starts: Time = Field(default_factory=time.time)
    ends: Time
    hints: bool = False
    formulas: bool = Field(False, description="Show players the formulas beside the pieces.")
    proofs: bool = Field(False, description="Show a player their proof after a win.")
    levels: list[CampaignLevel] = Field([], max_length=500)


class ContestChange(Body):
    name: Title | None = None
    starts: Time | None = None
    ends: Time | None = None
    hints: bool | None = None
    formulas: bool | None = None
    proofs: bool | None = None


class PublicContest(Reply):
    """What its players may know of a contest."""

    id: int
    name: str
    starts: float
    ends: float
    state: Literal["waiting", "running", "over"]
    hints: bool
    formulas: bool
    proofs: bool


class Contest(PublicContest):
    code: str
    players: int
    levels: int


class Contests(Reply):
    contests: list[Contest]


class ContestWithToken(Contest):
    token: str


def _described(row: Record) -> Contest:
    return Contest(**contests.public(row), code=row.code, players=row.players, levels=row.levels)


@router.post("")
async def create(site: Site, owner: Owner, body: NewContest) -> ContestWithToken:
    """Make a contest. Players join by its `code`. The teacher's `token` is shown only here."""
    catalogue = site.service(Catalogue)
    ids = dict.fromkeys(catalogue.level(each.kind, each.level).id for each in body.levels)
    values: dict[str, Any] = body.model_dump(exclude={"levels"})
    id, token = await site.database.write(contests.create, list(ids), **values)
    return ContestWithToken(**(await show(site, owner, id)).model_dump(), token=token)


@router.get("")
async def listing(site: Site, caller: Manager) -> Contests:
    rows = await site.database.read(contests.with_counts, caller.contest)
    return Contests(contests=[_described(row) for row in rows])


@router.get("/{id}")
async def show(site: Site, caller: Manager, id: Id) -> Contest:
    rows = await site.database.read(contests.with_counts, id) if caller.manages(id) else []
    return _described(found(next(iter(rows), None), "contest"))


@router.patch("/{id}")
async def change(site: Site, caller: Manager, id: Id, body: ContestChange) -> Contest:
    await show(site, caller, id)
    if values := body.model_dump(exclude_none=True):
        await site.database.write(contests.change, id, **values)
    return await show(site, caller, id)


@router.post("/{id}/token")
async def replace_token(site: Site, owner: Owner, id: Id) -> ContestWithToken:
    """A new token for the teacher. The old one stops working."""
    contest = await show(site, owner, id)
    token = await site.database.write(contests.replace_token, id)
    return ContestWithToken(**contest.model_dump(), token=token)


@router.delete("/{id}", status_code=204)
async def delete(site: Site, caller: Manager, id: Id) -> None:
    """Delete a contest with its problems and plays."""
    await show(site, caller, id)
    await site.database.write(contests.remove, id)
