"""Leaderboards. Any that is stored can be read by its name, as the sweeper's page does."""

import re
from typing import Annotated

from fastapi import APIRouter, Query

from playproof.server.access import Anyone, Site, found
from playproof.server.catabot import kinds
from playproof.server.catabot.catalogue import Catalogue
from playproof.server.catabot.kinds import Kind
from playproof.server.http.replies import Reply
from playproof.server.plays.levels import today
from playproof.store import contests, scores
from playproof.store.schema import MAX_ID

router = APIRouter(prefix="/api/leaderboards", tags=["progress"])

_BOARD = re.compile(r"[\w:.-]{1,100}", re.A)


class Standing(Reply):
    rank: int
    name: str
    stars: int
    solved: int
    steps: int


class LeaderboardRow(Standing):
    you: bool


class Leaderboard(Reply):
    rows: list[LeaderboardRow]
    you: LeaderboardRow | None
    players: int


@router.get("/{board}")
async def leaderboard(
    site: Site,
    caller: Anyone,
    board: str,
    kind: Kind = kinds.DEFAULT,
    level: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None,
) -> Leaderboard:
    """`campaign` (of a `kind`, or one `level`), `crowd`, `daily`, `daily:DATE`, `contest:ID`."""
    player = caller.id if caller and caller.role == "player" else None
    level_id = contest = None
    found(_BOARD.fullmatch(board), "leaderboard")
    if board == "campaign":
        board = scores.campaign_board(kind)
        level_id = level and site.service(Catalogue).level(kind, level).id
    elif board == "daily":
        board = scores.DAILY + today()
    elif board.startswith("contest:"):
        contest = int(found(re.fullmatch(r"contest:([0-9]{1,9})", board), "contest")[1])
        if not (caller and caller.manages(contest)):
            found(await site.database.read(contests.entered, player or 0, contest), "contest")
    ranked = await site.database.read(
        scores.leaderboard, board, player, level=level_id, contest=contest
    )
    return Leaderboard(**ranked)
