"""Starting a catabot play, and what only these games offer in one: hiding, hints and the proof."""

from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field

from playproof.base.errors import LimitReached, PlayproofError
from playproof.server.access import Id, Player, Site, found, rate
from playproof.server.catabot import kinds
from playproof.server.catabot.catalogue import Catalogue
from playproof.server.catabot.kinds import Kind
from playproof.server.catabot.replies import CatabotPlay
from playproof.server.catabot.session import CatabotSession
from playproof.server.catabot.work import plays as work
from playproof.server.http import limits
from playproof.server.http.bodies import Body, Count, Versioned
from playproof.server.http.replies import Reply, json_reply
from playproof.server.http.shapes import GraphData
from playproof.server.plays.level_session import Action
from playproof.server.plays.levels import today
from playproof.store import contests, plays, scores
from playproof.store.plays import Place

router = APIRouter(prefix="/api/plays", tags=["plays"])

WORKER_SECONDS = 15.0

_HINT_SECONDS = 2.0
# Where a winning play is known a hint is certain, and the search only looks for a shorter way.
_SHORTCUT_SECONDS = 0.1


class NewPlay(Body):
    game: Literal["catabot"]
    source: Literal["crowd", "campaign", "daily", "contest"]
    kind: Kind | None = None
    level: Count | None = Field(default=None, description="In a campaign or contest, from 1.")
    contest: Count | None = None
    resume: bool = Field(False, description="Go back to an unfinished play, if there is one.")
    reopen: bool = Field(False, description="Go back to the level's last play, even a won one.")


class Hiding(Versioned):
    piece: Count


class Showing(Versioned):
    piece: Count | None = Field(default=None, description="Without it, every piece.")


class HintWanted(Body):
    grade: Literal[1, 2, 3] = 1


class CatabotHint(Reply):
    grade: int
    words: str
    pieces: list[int]
    verb: str | None
    move: str | None
    steps: int


class LegendEntry(Reply):
    """A name in a proof, and the block or brick that stands for it."""

    name: str
    piece: Literal["block", "brick"]
    look: int
    arity: int


class PlayedProof(Reply):
    text: str
    graph: GraphData
    length: int
    certificate: str = Field(description="Empty for a win that proves nothing by itself.")
    latex: str
    legend: list[LegendEntry]


@router.post(
    "",
    response_model=CatabotPlay,
    responses={204: {"description": "No crowd level is unsolved."}},
    dependencies=[rate(*limits.NEW_PLAYS)],
)
async def start(site: Site, player: Player, body: NewPlay) -> Response:
    if body.source == "crowd":
        kind = body.kind and f"catabot-{body.kind}"
        play = await site.database.write(plays.start_for_crowd, player, kind, resume=body.resume)
        if play is None:
            return Response(status_code=204)
        return await site.plays.reply(await site.levels.open(play, player))
    place = await _place(site, player, body)
    session = await site.levels.start(player, place, resume=body.resume, once=body.reopen)
    return await site.plays.reply(session)


async def _place(site: Site, player: int, body: NewPlay) -> Place:
    catalogue = site.service(Catalogue)
    if body.source == "daily":
        date = today()
        return Place(await catalogue.daily(date), "daily", scores.DAILY + date)
    if body.level is None:
        raise PlayproofError(f"`level` must say which level of the {body.source}, from 1")
    if body.source == "campaign":
        kind = body.kind or kinds.DEFAULT
        level = catalogue.level(kind, body.level)
        return Place(level.id, "campaign", scores.campaign_board(kind), body.level)
    if body.contest is None:
        raise PlayproofError("`contest` must be the id of a contest that the player has joined")
    contest = found(await site.database.read(contests.entered, player, body.contest), "contest")
    if contests.state(contest) != "running":
        raise HTTPException(403, "this contest is not running")
    rows = await site.database.read(contests.levels_of, contest.id, body.level)
    level = found(next(iter(rows), None), "level")
    return Place(level.id, "contest", scores.contest_board(contest.id), body.level, contest.id)


@router.post("/{id}/hide", response_model=CatabotPlay)
async def hide_piece(site: Site, player: Player, id: Id, body: Hiding) -> Response:
    """Put a piece out of sight. It can still be used."""
    session = await site.levels.find(id, player)
    return await site.plays.act(session, Action("hide", str(body.piece)), body.version)


@router.post("/{id}/show", response_model=CatabotPlay)
async def show_piece(site: Site, player: Player, id: Id, body: Showing | None = None) -> Response:
    body = body or Showing()
    action = Action("show", "" if body.piece is None else str(body.piece))
    return await site.plays.act(await site.levels.find(id, player), action, body.version)


@router.post("/{id}/hint", dependencies=[rate(*limits.HINTS)])
async def hint(site: Site, player: Player, id: Id, body: HintWanted | None = None) -> CatabotHint:
    """Grade 1 names a piece, 2 all the pieces and the verb, and 3 the move.

    From grade 2 on, the play can earn two stars at most, unless the level teaches a lesson.
    """
    session = await site.levels.open_as(CatabotSession, id, player)
    if not session.hints_allowed:
        raise HTTPException(403, "this contest gives no hints")
    if not session.in_time:
        raise HTTPException(403, "this contest gives no hints now")
    row, grade = session.row, (body or HintWanted()).grade
    seconds = _SHORTCUT_SECONDS if session.line else _HINT_SECONDS
    arguments = (row.kind, row.setup, await session.history(), list(session.line), seconds)
    try:
        advice = await site.pool.run_once(
            work.hint, *arguments, party=player, seconds=WORKER_SECONDS, remember=True
        )
    except LimitReached:
        raise LimitReached("no way to win from here was found in time") from None
    session.line = advice.line
    await session.note_hint(telling=grade > 1 and not session.teaches)
    return CatabotHint(
        grade=grade,
        words=advice.words[min(grade, len(advice.words)) - 1],
        pieces=list(advice.pieces if grade > 1 else advice.pieces[:1]),
        verb=advice.move.split()[0] if grade > 1 else None,
        move=advice.move if grade > 2 else None,
        steps=advice.steps,
    )


@router.get("/{id}/proof", response_model=PlayedProof, dependencies=[rate(*limits.HINTS)])
async def proof(site: Site, player: Player, id: Id) -> Response:
    """The proof that a win is: in a campaign, the daily level, or a contest that shows proofs."""
    session = await site.levels.open_as(CatabotSession, id, player)
    row, played = session.row, await session.history()
    if not session.shows_proof:
        raise HTTPException(403, "this level does not show its proof")
    if session.play.outcome != "won":
        raise HTTPException(409, "there is no proof until the level is won")
    shown = await site.pool.run_once(
        work.show_proof, row.kind, row.setup, played, party=player, seconds=WORKER_SECONDS
    )
    return json_reply(shown)
