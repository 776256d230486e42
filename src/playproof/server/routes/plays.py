"""Starting a play, and all that can be done in one."""

import re
from collections.abc import Callable, Coroutine
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field, StringConstraints, ValidationError

from playproof.base.errors import LimitReached, PlayproofError
from playproof.server import limits, tasks
from playproof.server.access import Id, Player, Site, found, rate
from playproof.server.bodies import Body, Count, Kind, Text
from playproof.server.catalogue import today
from playproof.server.replies import json_reply
from playproof.server.session import Session
from playproof.store import contests, plays, scores

router = APIRouter(prefix="/api/plays", tags=["plays"])

WORKER_SECONDS = 15.0

_SMALL_ID = re.compile(r"[0-9]{1,9}")
_HINT_SECONDS = 2.0


class NewPlay(Body):
    game: Literal["catabot"]
    source: Literal["crowd", "campaign", "daily", "contest"]
    kind: Kind | None = None
    level: Count | None = Field(default=None, description="In a campaign or contest, from 1.")
    contest: Count | None = None
    resume: bool = Field(False, description="Go back to an unfinished play, if there is one.")


class Step(Body):
    version: Count | None = Field(
        default=None, description="The play's version as last seen. It makes a retry safe."
    )


class Move(Step):
    move: Annotated[Text, StringConstraints(max_length=2000)]


class Hiding(Step):
    piece: Count


class Showing(Step):
    piece: Count | None = Field(default=None, description="Without it, every piece.")


class HintWanted(Body):
    grade: Literal[1, 2, 3] = 1


class Result(BaseModel):
    steps: int
    length: int
    stars: int
    best: int
    record: int | None
    score: float | None


class PlayReply(BaseModel):
    id: int
    version: int
    view: dict[str, Any]
    source: str
    number: int | None
    contest: int | None
    par: int | None
    lesson: str
    opening: str | None
    confirmed: bool
    hidden: list[int]
    moves_made: int
    can_undo: bool
    can_redo: bool
    hints: bool
    hinted: bool
    result: Result | None


class Hint(BaseModel):
    grade: int
    words: str
    pieces: list[int]
    verb: str | None
    move: str | None
    steps: int


async def move(site: Site, player: Player, id: Id, body: Move) -> Response:
    """Make a move. It is on disk before the reply is sent."""
    deed = ("move", " ".join(body.move.split()))
    return await site.sessions.act(id, player, deed, body.version)


class _MoveRoute(APIRoute):
    """Nearly every request is a move, and FastAPI's resolving of arguments is a third of its cost.

    So a well-formed move goes straight to `move`. Any other takes the usual way to its error.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        usual = super().get_route_handler()

        async def handle(request: Request) -> Response:
            site, headers, id = request.app.state.site, request.headers, request.path_params["id"]
            caller = await site.gate.identify(headers)
            plain = headers.get("content-type") == "application/json" and _SMALL_ID.fullmatch(id)
            if not (plain and caller and caller.role == "player"):
                return await usual(request)
            try:
                body = Move.model_validate_json(await request.body())
            except ValidationError:
                return await usual(request)
            return await move(site, caller.id, int(id), body)

        return handle


router.add_api_route(
    "/{id}/moves", move, methods=["POST"], response_model=PlayReply, route_class_override=_MoveRoute
)


@router.post(
    "",
    response_model=PlayReply,
    responses={204: {"description": "No crowd level is unsolved."}},
    dependencies=[rate(*limits.NEW_PLAYS)],
)
async def start(site: Site, player: Player, body: NewPlay) -> Response:
    if body.source == "crowd":
        kind = body.kind and f"catabot-{body.kind}"
        play = await site.database.write(plays.start_for_crowd, player, kind, resume=body.resume)
        return Response(status_code=204) if play is None else await show(site, player, play)
    level, board = await _level_and_board(site, player, body)
    session = await site.sessions.start(
        player,
        level,
        source=body.source,
        board=board,
        number=None if body.source == "daily" else body.level,
        contest=body.contest if body.source == "contest" else None,
        resume=body.resume,
    )
    return await site.sessions.reply(session)


async def _level_and_board(site: Site, player: int, body: NewPlay) -> tuple[int, str]:
    if body.source == "daily":
        date = today()
        return await site.catalogue.daily(date), scores.DAILY + date
    if body.level is None:
        raise PlayproofError(f"`level` must say which level of the {body.source}, from 1")
    if body.source == "campaign":
        kind = body.kind or "propositional"
        return site.catalogue.level(kind, body.level).id, scores.campaign_board(kind)
    if body.contest is None:
        raise PlayproofError("`contest` must be the id of a contest that the player has joined")
    contest = found(await site.database.read(contests.entered, player, body.contest), "contest")
    if contests.state(contest) != "running":
        raise HTTPException(403, "this contest is not running")
    rows = await site.database.read(contests.levels_of, contest.id, body.level)
    return found(next(iter(rows), None), "level").id, scores.contest_board(contest.id)


@router.get("/{id}", response_model=PlayReply)
async def show(site: Site, player: Player, id: Id) -> Response:
    return await site.sessions.reply(await site.sessions.open(id, player))


def _add_travel(verb: str, summary: str) -> None:
    @router.post(f"/{{id}}/{verb}", response_model=PlayReply, name=verb, description=summary)
    async def travel(site: Site, player: Player, id: Id, body: Step | None = None) -> Response:
        return await site.sessions.act(id, player, (verb, ""), body.version if body else None)


_add_travel("undo", "Take back the last move, which refunds its step.")
_add_travel("redo", "Make the move again that was last taken back.")
_add_travel("reset", "Take back every move, and show every piece.")


@router.post("/{id}/hide", response_model=PlayReply)
async def hide_piece(site: Site, player: Player, id: Id, body: Hiding) -> Response:
    """Put a piece out of sight. It can still be used."""
    return await site.sessions.act(id, player, ("hide", str(body.piece)), body.version)


@router.post("/{id}/show", response_model=PlayReply)
async def show_piece(site: Site, player: Player, id: Id, body: Showing | None = None) -> Response:
    body = body or Showing()
    text = "" if body.piece is None else str(body.piece)
    return await site.sessions.act(id, player, ("show", text), body.version)


@router.post("/{id}/abandon", status_code=204)
async def abandon(site: Site, player: Player, id: Id) -> None:
    """Give a play up, so that `resume` passes it over and a crowd level goes out again."""
    await site.sessions.open(id, player)
    await site.database.write(plays.abandon, id, player)


async def catabot_session(site: Site, player: int, play: int) -> tuple[Session, list[str]]:
    """A player's own play, and the moves that stand in it at its present version."""
    session = await site.sessions.open(play, player)
    if not session.row.kind.startswith("catabot-"):
        raise HTTPException(404, "this is not a catabot play")
    return session, await site.sessions.history(session)


@router.post("/{id}/hint", dependencies=[rate(*limits.HINTS)])
async def hint(site: Site, player: Player, id: Id, body: HintWanted | None = None) -> Hint:
    """Grade 1 names a piece, 2 all the pieces and the verb, and 3 the move.

    From grade 2 on, the play can earn two stars at most, unless the level teaches a lesson.
    """
    session, played = await catabot_session(site, player, id)
    if not (session.hints_allowed and session.in_time):
        raise HTTPException(403, "this contest gives no hints" + " now" * session.hints_allowed)
    row, grade = session.row, (body or HintWanted()).grade
    try:
        advice = await site.runner.run(
            tasks.hint, row.kind, row.setup, played, session.line, _HINT_SECONDS,
            seconds=WORKER_SECONDS,
        )  # fmt: skip
    except LimitReached:
        raise LimitReached("no way to win from here was found in time") from None
    session.line = advice.line
    await site.sessions.note_hint(session, telling=grade > 1 and not session.teaches)
    return Hint(
        grade=grade,
        words=advice.words[min(grade, len(advice.words)) - 1],
        pieces=list(advice.pieces if grade > 1 else advice.pieces[:1]),
        verb=advice.move.split()[0] if grade > 1 else None,
        move=advice.move if grade > 2 else None,
        steps=advice.steps,
    )


@router.get("/{id}/proof", dependencies=[rate(*limits.HINTS)])
async def proof(site: Site, player: Player, id: Id) -> Response:
    """The proof that a won campaign or daily level is: `text`, `graph` and `certificate`."""
    session, played = await catabot_session(site, player, id)
    row = session.row
    if row.source not in ("campaign", "daily"):
        raise HTTPException(403, "only campaign and daily levels show their proof")
    if session.play.outcome != "won":
        raise HTTPException(409, "there is no proof until the level is won")
    run = site.runner.run(tasks.show_proof, row.kind, row.setup, played, seconds=WORKER_SECONDS)
    return json_reply(await run)
