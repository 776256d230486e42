"""Starting a sweeper play. Its moves go to the routes of all plays."""

import hashlib
import time
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field, StringConstraints

from playproof.base.stored import Json
from playproof.server.access import Id, Player, Site, found, rate
from playproof.server.http import limits
from playproof.server.http.bodies import Body, Count, Text
from playproof.server.http.replies import Reply, json_reply
from playproof.server.plays.levels import today
from playproof.server.sweeper.replies import SweeperPlay
from playproof.server.sweeper.session import SweeperSession
from playproof.server.sweeper.work import boards
from playproof.store import levels, scores
from playproof.store.plays import Place
from playproof.store.sweeper import DAILY, has_started
from playproof.sweeper.lessons import LESSONS
from playproof.sweeper.rules import extra_rules

router = APIRouter(prefix="/api/sweeper", tags=["sweeper"])

WORKER_SECONDS = 2.5 * boards.SECONDS
_NEW_BOARDS = rate("new boards", 10, 500)

Word = Annotated[Text, StringConstraints(max_length=30)]


class NewBoard(Body):
    width: Count
    height: Count
    colours: Count | None = Field(default=None, description="Give this or `mines`.")
    mines: Count | None = None
    rules: list[Word] = Field(default=[], max_length=20)
    tier: Word = "basic"


class BoardText(Body):
    text: Text = Field(description="A share code, or a whole board in any text format.")


class Lesson(Reply):
    name: str
    title: str
    rule: str
    tasks: list[str]


class SizeLimits(Reply):
    side: int
    variant_side: int = Field(description="For a board with colours or extra rules.")


class SweeperCatalogue(Reply):
    rules: list[str]
    lessons: list[Lesson]
    limits: SizeLimits


class DailyBoard(Reply):
    date: str
    title: str
    board: str = Field(description="The name of its leaderboard.")
    started: bool
    streak: int


@router.get("")
async def sweeper_catalogue() -> SweeperCatalogue:
    """The extra rules, the lessons, and the limits on a board's size."""
    lessons = [
        Lesson(name=name, title=title, rule=rule, tasks=[each.task for each in exercises])
        for name, (title, rule, exercises) in LESSONS.items()
    ]
    sizes = SizeLimits(side=boards.MAX_SIDE, variant_side=boards.MAX_VARIANT_SIDE)
    return SweeperCatalogue(rules=list(extra_rules()), lessons=lessons, limits=sizes)


async def _start(site: Site, player: int, level: int | dict[str, Json], source: str) -> Response:
    return await site.plays.reply(await site.levels.start(player, Place(level, source, board="")))


@router.post("/boards", response_model=SweeperPlay, dependencies=[_NEW_BOARDS])
async def play_new_board(site: Site, player: Player, body: NewBoard) -> Response:
    """A board that needs exactly the tier, and no guess."""
    order = boards.Order(
        body.width, body.height, body.colours, body.mines, tuple(body.rules), body.tier
    )
    boards.check_order(order)
    level = await site.pool.run(boards.generated, order, party=player, seconds=WORKER_SECONDS)
    return await _start(site, player, level, "free")


@router.post("/imports", response_model=SweeperPlay, dependencies=[_NEW_BOARDS])
async def play_given_board(site: Site, player: Player, body: BoardText) -> Response:
    level = await site.pool.run_once(
        boards.imported, body.text, party=player, seconds=WORKER_SECONDS
    )
    return await _start(site, player, level, "free")


@router.post(
    "/lessons/{name}/{number}", response_model=SweeperPlay, dependencies=[rate(*limits.NEW_PLAYS)]
)
async def play_lesson(site: Site, player: Player, name: str, number: int) -> Response:
    """An exercise of a lesson, counted from 1."""
    lesson = found(LESSONS.get(name), "lesson")
    exercise = found(dict(enumerate(lesson.exercises, 1)).get(number), "exercise")
    level = boards.level_of(exercise.board(), f"{lesson.title} {number}")
    # An exercise that a later version changes gets a new key, so old plays still replay.
    digest = hashlib.sha256(level["setup"]["text"].encode()).hexdigest()[:16]
    stored = await site.database.write(levels.keep, f"sweeper-lesson:{name}:{digest}", level)
    return await _start(site, player, stored, "lesson")


@router.get("/daily")
async def daily_board(site: Site, player: Player) -> DailyBoard:
    """What today's board is like, without showing it."""
    day = today()
    return DailyBoard(
        date=day,
        title=boards.daily_order(day).title(),
        board=DAILY + day,
        started=await site.database.read(has_started, player, DAILY + day),
        streak=await site.database.read(scores.streak, player, DAILY, day),
    )


@router.post("/daily", response_model=SweeperPlay, dependencies=[_NEW_BOARDS])
async def play_daily_board(site: Site, player: Player) -> Response:
    """The player's one play of today's board, and the `seconds` since it began."""
    day = today()
    key, order = DAILY + day, boards.daily_order(day)
    make = partial(site.pool.run, boards.generated, order, party=key, seconds=WORKER_SECONDS)
    place = Place(await site.levels.keep(key, make), "daily", board=key)
    session = await site.levels.start(player, place, once=True)
    play = await site.plays.describe(session)
    return json_reply(play | {"seconds": time.time() - session.row.started})


@router.get("/plays/{id}", response_model=SweeperPlay)
async def sweeper_play(site: Site, player: Player, id: Id) -> Response:
    return await site.plays.reply(await site.levels.open_as(SweeperSession, id, player))
