"""Reports on open play and on a contest. Only the roster holds players' names."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import Field
from sqlalchemy import Connection

from playproof.base.stored import Json
from playproof.server.access import Id, Manager, Owner, Site
from playproof.server.catabot import kinds
from playproof.server.catabot.catalogue import Catalogue
from playproof.server.catabot.contests import show as require_contest
from playproof.server.catabot.kinds import Kind
from playproof.server.catabot.leaderboards import Standing
from playproof.server.http.replies import (
    Reply,
    compact,
    csv_header,
    csv_reply,
    csv_rows,
    download_headers,
    files_of,
    json_reply,
)
from playproof.store import contests, reports, scores
from playproof.store.database import Record

router = APIRouter(prefix="/api", tags=["reports"])

Format = Literal["json", "csv"]


class _WhichLevel(Reply):
    source: str
    kind: Kind
    number: int | None
    name: str
    problem: str | None
    machine: int | None = Field(description="The length of the machine's proof.")


class ReportLevel(_WhichLevel):
    plays: int
    wins: int
    players: int
    finishers: int
    human_best: int | None
    human_mean: float | None
    unaided_best: int | None


class ReportDay(Reply):
    date: str
    plays: int


class Report(Reply):
    plays: int
    wins: int
    players: int
    finishers: int
    days: list[ReportDay]
    levels: list[ReportLevel]


class ExportedPlay(_WhichLevel):
    player: int
    date: str
    won: bool
    seconds: int | None
    steps: int | None
    length: int | None
    actions: int
    hints: int
    hinted: bool
    moves: str | None


class ExportedPlays(Reply):
    plays: list[ExportedPlay]


class Roster(Reply):
    players: list[Standing]


_OR_CSV = files_of("text/csv")

# The columns of the CSV files.
_WHICH = ("source", "kind", "number", "name", "problem")
_COUNTS = ("plays", "wins", "players", "finishers")
_LEVEL = (*_WHICH, *_COUNTS, "machine", "human_best", "human_mean", "unaided_best")
_PLAY = (
    *("player", *_WHICH, "date", "won", "seconds", "steps", "length", "machine"),
    *("actions", "hints", "hinted", "moves"),
)
_ROSTER = ("rank", "name", "stars", "solved", "steps")


@router.get("/report", response_model=Report, responses=_OR_CSV)
async def open_report(site: Site, _: Owner, format: Format = "json") -> Response:
    """Plays, players, finishers, and human against machine proof length for each level."""
    return await _report(site, None, format)


@router.get("/contests/{id}/report", response_model=Report, responses=_OR_CSV)
async def contest_report(site: Site, caller: Manager, id: Id, format: Format = "json") -> Response:
    await require_contest(site, caller, id)
    return await _report(site, id, format)


@router.get("/report/plays", response_model=ExportedPlays, responses=_OR_CSV)
async def open_plays(site: Site, _: Owner, format: Format = "json") -> Response:
    """Every play. Players are numbered as they first appear, and times of day are left out."""
    return _export(site, None, format)


@router.get("/contests/{id}/report/plays", response_model=ExportedPlays, responses=_OR_CSV)
async def contest_plays(site: Site, caller: Manager, id: Id, format: Format = "json") -> Response:
    await require_contest(site, caller, id)
    return _export(site, id, format)


@router.get("/contests/{id}/roster", response_model=Roster, responses=_OR_CSV)
async def roster(site: Site, caller: Manager, id: Id, format: Format = "json") -> Response:
    """Everyone who has joined, by name, best first."""
    await require_contest(site, caller, id)
    rows = [row._asdict() for row in await site.database.read(reports.roster, id)]
    if format == "csv":
        return csv_reply("roster.csv", _ROSTER, rows)
    return json_reply({"players": rows})


async def _report(site: Site, contest: int | None, format: Format) -> Response:
    campaign = [level.id for level in site.service(Catalogue).campaigns[kinds.DEFAULT]]
    report = await site.database.read(_summary, contest, campaign)
    if format == "csv":
        return csv_reply("levels.csv", _LEVEL, report["levels"])
    return json_reply(report)


def _summary(connection: Connection, contest: int | None, whole: Sequence[int]) -> dict[str, Json]:
    board = scores.campaign_board(kinds.DEFAULT)
    if contest is not None:
        board = scores.contest_board(contest)
        whole = [level.id for level in contests.levels_of(connection, contest)]
    return {
        **reports.totals(connection, contest)._asdict(),
        "finishers": reports.finishers(connection, board, whole),
        "days": [
            {"date": _date(row.day * reports.DAY), "plays": row.plays}
            for row in reports.by_day(connection, contest)
        ],
        "levels": [_level(row) for row in reports.by_level(connection, contest)],
    }


def _date(seconds: float) -> str:
    return datetime.fromtimestamp(int(seconds), UTC).date().isoformat()


def _which(row: Record) -> dict[str, Json]:
    return {
        "source": row.source or "contest",  # only a contest lists levels that nobody has played
        "kind": row.kind.removeprefix("catabot-"),
        "number": row.number,
        "name": row.name,
        "problem": row.problem,
        "machine": row.par,
    }


def _level(row: Record) -> dict[str, Json]:
    return {
        **_which(row),
        **{name: getattr(row, name) or 0 for name in _COUNTS},
        "human_best": row.human_best,
        "human_mean": row.human_mean and round(row.human_mean, 2),
        "unaided_best": row.unaided_best,
    }


def _play(row: Record, player: int) -> dict[str, Json]:
    return {
        "player": player,
        **_which(row),
        "date": _date(row.started),
        "won": row.won is not None,
        "seconds": row.won and round(row.won - row.started),
        **{name: getattr(row, name) for name in ("steps", "length", "actions", "hints", "hinted")},
        "moves": "; ".join(row.moves) if row.moves else None,
    }


def _export(site: Site, contest: int | None, format: Format) -> Response:
    async def parts() -> AsyncIterator[str]:
        yield csv_header(_PLAY) if format == "csv" else '{"plays":['
        numbers, last = dict[int, int](), 0
        while page := await site.database.read(reports.plays_after, contest, last):
            rows = [_play(r, numbers.setdefault(r.player_id, len(numbers) + 1)) for r in page]
            if format == "csv":
                yield csv_rows(_PLAY, rows)
            else:
                items = compact(rows)[1:-1].decode()
                yield f",{items}" if last else items
            last = page[-1].id
        if format == "json":
            yield "]}"

    media_type = "text/csv" if format == "csv" else "application/json"
    return StreamingResponse(parts(), 200, download_headers(f"plays.{format}"), media_type)
