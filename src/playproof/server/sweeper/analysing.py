"""The analyser, which stores nothing, and the bridge from a deduction to a catabot level."""

from fastapi import APIRouter, Response
from pydantic import Base64Bytes, Field

from playproof.server.access import Id, Player, Site, found, rate
from playproof.server.bodies import Body, Count, Text, Title
from playproof.server.replies import json_reply
from playproof.server.sweeper import positions

router = APIRouter(
    prefix="/api/sweeper", tags=["sweeper"], dependencies=[rate("analyses", 20, 500)]
)

_WORKER_SECONDS = 4 * positions.SECONDS


class PositionText(Body):
    text: Text = Field(description="A position or a board, in any text format.")


class ChosenCell(PositionText):
    cell: tuple[Count, Count]


class AnyCell(PositionText):
    cell: tuple[Count, Count] | None = None


class BoardFile(Body):
    name: Title
    content: Base64Bytes


@router.post("/analysis")
async def analyse_position(site: Site, body: PositionText) -> Response:
    """Each covered cell's colours, lowest tiers and odds; or the `fault` in the text."""
    work = site.slow_runner.run(positions.analysis, body.text, seconds=_WORKER_SECONDS)
    return json_reply(await work)


@router.post("/reasons")
async def explain_cell(site: Site, body: ChosenCell) -> Response:
    """The steps that narrow a cell, and two solutions that differ on it if it stays open."""
    work = site.slow_runner.run(positions.reasons, body.text, body.cell, seconds=_WORKER_SECONDS)
    return json_reply(await work)


@router.post("/certificates")
async def certify_position(site: Site, body: AnyCell) -> Response:
    """A certificate that the cell is open, if it is. Otherwise, one of all that is forced."""
    run = site.slow_runner.run
    text = await run(positions.certificate, body.text, body.cell, seconds=_WORKER_SECONDS)
    return Response(text, media_type="application/json")


@router.post("/files")
async def read_board_file(site: Site, body: BoardFile) -> dict[str, str]:
    """A file of any known format and encoding, as text in our own."""
    run = site.slow_runner.run
    return {
        "text": await run(positions.file_text, body.content, body.name, seconds=_WORKER_SECONDS)
    }


@router.post("/proofs")
async def start_proof(site: Site, player: Player, body: ChosenCell) -> Response:
    """A play of the catabot level that is won by proving the cell's forced colour."""
    run = site.slow_runner.run
    level = await run(positions.catabot_level, body.text, body.cell, seconds=_WORKER_SECONDS)
    session = await site.sessions.start(player, level, source="sweeper", board="")
    return await site.sessions.reply(session)


@router.get("/proofs/{id}")
async def show_proof(site: Site, player: Player, id: Id) -> Response:
    """The deduction behind such a play, and its certificate once the play is won."""
    session = await site.sessions.open(id, player)
    origin = found(session.row.setup.get("sweeper"), "deduction")
    async with session.turn:
        moves = session.play.history if session.play.outcome == "won" else None
    work = site.runner.run(positions.proof, origin, moves, seconds=_WORKER_SECONDS)
    return json_reply(await work)
