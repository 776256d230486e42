"""What a player has done: the level map, their contests, and leaderboards."""

import re
import time
from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response
from sqlalchemy import Connection

from playproof.base.stored import Json
from playproof.server import limits
from playproof.server.access import Anyone, Id, Player, Site, found, rate
from playproof.server.bodies import Kind
from playproof.server.catalogue import today
from playproof.server.replies import json_reply
from playproof.server.routes.players import TypedCode
from playproof.store import contests, levels, scores
from playproof.store.database import Record
from playproof.store.schema import MAX_ID

router = APIRouter(prefix="/api", tags=["progress"])

_BOARD = re.compile(r"[\w:.-]{1,100}", re.A)


def _level(level: Record) -> dict[str, Json]:
    return {"number": level.number, "par": level.par, "lesson": level.lesson}


def _earned(best: Record | None) -> dict[str, Json]:
    return {"stars": best.stars if best else 0, "steps": best.steps if best else None}


@router.get("/campaigns")
async def campaigns(site: Site) -> dict[str, Any]:
    return {kind: [*map(_level, rows)] for kind, rows in site.catalogue.campaigns.items()}


@router.get("/catabot")
async def level_map(site: Site, player: Player) -> Response:
    """The player's stars in the campaigns, the daily level and the crowd, and their contests."""
    return json_reply(await site.database.read(_level_map, player, site.catalogue.campaigns))


def _level_map(
    connection: Connection, player: int, listed: Mapping[str, list[Record]]
) -> dict[str, Json]:
    def campaign(kind: str) -> list[Json]:
        bests = scores.bests_of(connection, player, scores.campaign_board(kind))
        return [_level(level) | _earned(bests.get(level.id)) for level in listed[kind]]

    sums, date = scores.standings_of(connection, player), today()
    crowd = sums.get(scores.CROWD)
    return {
        "campaigns": {kind: campaign(kind) for kind in listed},
        "daily": {
            "date": date,
            **_earned(sums.get(scores.DAILY + date)),
            "streak": scores.streak(connection, player, scores.DAILY, date),
        },
        "crowd": {
            "waiting": levels.waiting(connection),
            "solved": crowd.solved if crowd else 0,
            "stars": crowd.stars if crowd else 0,
        },
        "contests": [*map(contests.public, contests.of_player(connection, player))],
        "now": time.time(),
    }


@router.post("/entries", dependencies=[rate(*limits.CODES)])
async def join_contest(site: Site, player: Player, body: TypedCode) -> dict[str, Any]:
    contest = await site.database.write(contests.join, player, body.code)
    if contest is None:
        raise HTTPException(404, "no contest has that code")
    return await entry(site, player, contest.id)


@router.get("/entries/{id}")
async def entry(site: Site, player: Player, id: Id) -> dict[str, Any]:
    """A contest that the player has joined. Its levels are listed once it has begun."""
    return await site.database.read(_entry, player, id)


def _entry(connection: Connection, player: int, id: int) -> dict[str, Json]:
    contest = contests.public(found(contests.entered(connection, player, id), "contest"))
    bests = scores.bests_of(connection, player, scores.contest_board(id))
    listed = [
        {"number": level.number, "kind": level.kind.removeprefix("catabot-"), "par": level.par}
        | _earned(bests.get(level.id))
        for level in ([] if contest["state"] == "waiting" else contests.levels_of(connection, id))
    ]
    return {**contest, "now": time.time(), "levels": listed}


@router.get("/leaderboards/{board}")
async def leaderboard(
    site: Site,
    caller: Anyone,
    board: str,
    kind: Kind = "propositional",
    level: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None,
) -> dict[str, Any]:
    """`campaign` (of a `kind`, or one `level`), `crowd`, `daily`, `daily:DATE`, `contest:ID`."""
    player, level_id = caller.id if caller and caller.role == "player" else None, None
    found(_BOARD.fullmatch(board), "leaderboard")
    if board == "campaign":
        board = scores.campaign_board(kind)
        level_id = level and site.catalogue.level(kind, level).id
    elif board == "daily":
        board = scores.DAILY + today()
    elif board.startswith("contest:"):
        contest = int(found(re.fullmatch(r"contest:([0-9]{1,9})", board), "contest")[1])
        if not (caller and caller.manages(contest)):
            found(await site.database.read(contests.entered, player or 0, contest), "contest")
    return await site.database.read(scores.leaderboard, board, player, level=level_id)
