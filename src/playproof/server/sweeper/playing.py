"""Starting a sweeper play, and getting help in one. Moves go to the routes of all plays."""

import hashlib
import time
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field, StringConstraints

from playproof.base.stored import Json
from playproof.server import limits
from playproof.server.access import Id, Player, Site, found, rate
from playproof.server.bodies import Body, Count, Text
from playproof.server.catalogue import today
from playproof.server.replies import json_reply
from playproof.server.routes.plays import PlayReply
from playproof.server.session import Session
from playproof.server.sweeper import boards
from playproof.server.sweeper.rules import is_scored
from playproof.store import levels, scores
from playproof.store.sweeper import DAILY, has_started
from playproof.sweeper.kernel.rules import extra_rules
from playproof.sweeper.lessons import LESSONS

router = APIRouter(prefix="/api/sweeper", tags=["sweeper"])

_WORKER_SECONDS = 2.5 * boards.SECONDS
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


class HintStage(Body):
    stage: Literal[1, 2, 3] = 1


@router.get("")
async def sweeper_catalogue() -> dict[str, Any]:
    """The extra rules, the lessons, and the limits on a board's size."""
    lessons = [
        {"name": name, "title": title, "rule": rule, "tasks": [each.task for each in exercises]}
        for name, (title, rule, exercises) in LESSONS.items()
    ]
    sizes = {"side": boards.MAX_SIDE, "variant_side": boards.MAX_VARIANT_SIDE}
    return {"rules": extra_rules(), "lessons": lessons, "limits": sizes}


async def _start(site: Site, player: int, level: int | dict[str, Json], source: str) -> Response:
    session = await site.sessions.start(player, level, source=source, board="")
    return await site.sessions.reply(session)


@router.post("/boards", response_model=PlayReply, dependencies=[_NEW_BOARDS])
async def play_new_board(site: Site, player: Player, body: NewBoard) -> Response:
    """A board that needs exactly the tier, and no guess."""
    order = boards.Order(
        body.width, body.height, body.colours, body.mines, tuple(body.rules), body.tier
    )
    level = await site.slow_runner.run(boards.generated, order, seconds=_WORKER_SECONDS)
    return await _start(site, player, level, "free")


@router.post("/imports", response_model=PlayReply, dependencies=[_NEW_BOARDS])
async def play_given_board(site: Site, player: Player, body: BoardText) -> Response:
    level = await site.slow_runner.run(boards.imported, body.text, seconds=_WORKER_SECONDS)
    return await _start(site, player, level, "free")


@router.post(
    "/lessons/{name}/{number}", response_model=PlayReply, dependencies=[rate(*limits.NEW_PLAYS)]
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
async def daily_board(site: Site, player: Player) -> dict[str, Any]:
    """What today's board is like, without showing it. `board` names its leaderboard."""
    day = today()
    return {
        "date": day,
        "title": boards.daily_order(day).title(),
        "board": DAILY + day,
        "started": await site.database.read(has_started, player, DAILY + day),
        "streak": await site.database.read(scores.streak, player, DAILY, day),
    }


@router.post("/daily", dependencies=[_NEW_BOARDS])
async def play_daily_board(site: Site, player: Player) -> Response:
    """The player's one play of today's board, and the `seconds` since it began."""
    day = today()
    if stored := await site.database.read(levels.with_key, DAILY + day):
        level = stored.id
    else:
        order = boards.daily_order(day)
        made = await site.runner.run(boards.generated, order, seconds=_WORKER_SECONDS)
        level = await site.database.write(levels.keep, DAILY + day, made)
    session = await site.sessions.start(player, level, source="daily", board=DAILY + day, once=True)
    play = await site.sessions.describe(session)
    return json_reply(play | {"seconds": time.time() - session.row.started})


async def _own(site: Site, player: int, play: int) -> Session:
    session = await site.sessions.open(play, player)
    if session.row.kind != "sweeper":
        raise HTTPException(404, "this is not a sweeper play")
    return session


async def _unguarded(site: Site, player: int, play: int, what: str) -> Session:
    """A play whose hidden colours its player may learn."""
    session = await _own(site, player, play)
    if is_scored(session) and not (await site.sessions.describe(session))["result"]:
        raise HTTPException(403, f"a scored game gives no {what} until it is won")
    return session


@router.get("/plays/{id}", response_model=PlayReply)
async def sweeper_play(site: Site, player: Player, id: Id) -> Response:
    return await site.sessions.reply(await _own(site, player, id))


@router.post("/plays/{id}/hint", dependencies=[rate(*limits.HINTS)])
async def sweeper_hint(site: Site, player: Player, id: Id, body: HintStage) -> Response:
    """Where to look, then which clues, then why. `hint` is null if the clues force nothing.

    It is worked out from what the player can see. Any hint costs a scored game its third star.
    """
    session = await _own(site, player, id)
    async with session.turn:
        version, state = session.version, session.play.state
    hint = await site.runner.run(
        boards.hint, session.row.setup["text"], state, body.stage,
        scored=is_scored(session), seconds=_WORKER_SECONDS,
    )  # fmt: skip
    if hint is not None:
        await site.sessions.note_hint(session, telling=True)
    return json_reply({"version": version, "hint": hint})


@router.get("/plays/{id}/guesses", dependencies=[rate(*limits.HINTS)])
async def unforced_moves(
    site: Site, player: Player, id: Id, back: Annotated[int, Query(ge=0)] = 0
) -> Response:
    """How many moves were not forced, and one of them, `back` from the latest, in full."""
    # Where the clues nearly settle a board, a counter-board is nearly its solution.
    session = await _unguarded(site, player, id, "counter-boards")
    text, moves = session.row.setup["text"], await site.sessions.history(session)
    review = site.runner.run(boards.review, text, moves, back, seconds=_WORKER_SECONDS)
    return json_reply(await review)


@router.get("/plays/{id}/code", dependencies=[rate(*limits.HINTS)])
async def share_code(site: Site, player: Player, id: Id) -> dict[str, str]:
    """The share code, which holds the solution."""
    text = (await _unguarded(site, player, id, "share code")).row.setup["text"]
    return {"code": await site.runner.run(boards.share_code, text, seconds=_WORKER_SECONDS)}
