"""What a player has done: the level map, and their contests."""

import time
from collections.abc import Mapping

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field, RootModel
from sqlalchemy import Connection

from playproof.base.stored import Json
from playproof.server.access import Id, Player, Site, found, rate
from playproof.server.catabot.catalogue import Catalogue
from playproof.server.catabot.contests import PublicContest
from playproof.server.catabot.kinds import Kind
from playproof.server.http import limits
from playproof.server.http.bodies import TypedCode
from playproof.server.http.replies import Reply, json_reply
from playproof.server.plays.levels import today
from playproof.store import contests, levels, scores
from playproof.store.database import Record

router = APIRouter(prefix="/api", tags=["progress"])


class ListedLevel(Reply):
    number: int
    par: int | None
    lesson: str


class Campaigns(RootModel[dict[str, list[ListedLevel]]]):
    """The levels of each game's campaign."""


class Earned(Reply):
    stars: int
    steps: int | None


class MapLevel(ListedLevel, Earned):
    pass


class DailyProgress(Earned):
    date: str
    streak: int


class CrowdProgress(Reply):
    waiting: int = Field(description="How many levels nobody has solved.")
    solved: int
    stars: int


class LevelMap(Reply):
    campaigns: dict[str, list[MapLevel]]
    daily: DailyProgress
    crowd: CrowdProgress
    contests: list[PublicContest]
    now: float


class EntryLevel(Earned):
    number: int
    kind: Kind
    par: int | None


class Entry(PublicContest):
    now: float
    levels: list[EntryLevel]


def _level(level: Record) -> dict[str, Json]:
    return {"number": level.number, "par": level.par, "lesson": level.lesson}


def _earned(best: Record | None) -> dict[str, Json]:
    return {"stars": best.stars if best else 0, "steps": best.steps if best else None}


@router.get("/campaigns", response_model=Campaigns)
async def campaigns(site: Site) -> Response:
    listed = site.service(Catalogue).campaigns
    return json_reply({kind: [_level(row) for row in rows] for kind, rows in listed.items()})


@router.get("/catabot", response_model=LevelMap)
async def level_map(site: Site, player: Player) -> Response:
    """The player's stars in the campaigns, the daily level and the crowd, and their contests."""
    listed = site.service(Catalogue).campaigns
    return json_reply(await site.database.read(_level_map, player, listed))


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
async def join_contest(site: Site, player: Player, body: TypedCode) -> Entry:
    contest = await site.database.write(contests.join, player, body.code)
    if contest is None:
        raise HTTPException(404, "no contest has that code")
    return await entry(site, player, contest.id)


@router.get("/entries/{id}")
async def entry(site: Site, player: Player, id: Id) -> Entry:
    """A contest that the player has joined. Its levels are listed once it has begun."""
    return await site.database.read(_entry, player, id)


def _entry(connection: Connection, player: int, id: int) -> Entry:
    contest = contests.public(found(contests.entered(connection, player, id), "contest"))
    bests = scores.bests_of(connection, player, scores.contest_board(id))
    listed = [
        {"number": level.number, "kind": level.kind.removeprefix("catabot-"), "par": level.par}
        | _earned(bests.get(level.id))
        for level in ([] if contest["state"] == "waiting" else contests.levels_of(connection, id))
    ]
    return Entry.model_validate({**contest, "now": time.time(), "levels": listed})
