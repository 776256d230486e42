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
from playproof.server.http.bodies import Body, Name, TypedCode
from playproof.server.http.replies import Reply, json_reply
from playproof.server.plays.levels import today
from playproof.store import contests, credit, gradebook, levels, scores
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
    proofs: int = Field(description="How many finished proofs use this player's work.")
    steps: int = Field(description="How many of their steps the player made.")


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
    name: str | None = Field(description="Of an exercise, if the contest shows formulas.")
    statement: str | None = Field(description="Likewise.")


class Joining(TypedCode):
    name: Name | None = Field(None, description="What the player is called in this contest.")


class EntryChange(Body):
    name: Name


class Entry(PublicContest):
    now: float
    joined_as: str | None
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
            **credit.of_player(connection, player),
        },
        "contests": [*map(contests.public, contests.of_player(connection, player))],
        "now": time.time(),
    }


@router.post("/entries", dependencies=[rate(*limits.CODES)])
async def join_contest(site: Site, player: Player, body: Joining) -> Entry:
    """Join a contest by its code. No two of its players may give the same name."""
    contest = await site.database.write(contests.join, player, body.code, body.name)
    if contest is None:
        raise HTTPException(404, "no contest has that code")
    return await entry(site, player, contest.id)


@router.get("/entries/{id}")
async def entry(site: Site, player: Player, id: Id) -> Entry:
    """A contest that the player has joined. Its levels are listed once it has begun."""
    return await site.database.read(_entry, player, id)


@router.patch("/entries/{id}")
async def rename(site: Site, player: Player, id: Id, body: EntryChange) -> Entry:
    """Correct the name that the player has in a contest."""
    await entry(site, player, id)
    await site.database.write(contests.rename, player, id, body.name)
    return await entry(site, player, id)


def _entry(connection: Connection, player: int, id: int) -> Entry:
    row = found(contests.entered(connection, player, id), "contest")
    contest, listed = contests.public(row), []
    bests = scores.bests_of(connection, player, scores.contest_board(id))
    for each in [] if contest["state"] == "waiting" else gradebook.exercises(connection, id):
        shown = row.formulas and each.statement
        listed.append(
            {"number": each.number, "kind": each.kind.removeprefix("catabot-"), "par": each.par}
            | {"name": each.problem if shown else None, "statement": shown or None}
            | _earned(bests.get(each.level))
        )
    own = {"now": time.time(), "joined_as": row.joined_as, "levels": listed}
    return Entry.model_validate(contest | own)
