"""The analyser, which stores nothing, and the bridge from a deduction to a catabot level."""

from collections.abc import Callable
from typing import TypeVar

from fastapi import APIRouter, Response
from pydantic import Base64Bytes, Field

from playproof.server.access import Id, Party, Player, Site, found, rate
from playproof.server.catabot.replies import CatabotPlay
from playproof.server.http.bodies import Body, Count, Text, Title
from playproof.server.http.replies import Reply, files_of, json_reply, text_reply
from playproof.server.http.shapes import GraphData, Remark
from playproof.server.sweeper.replies import BoardView, Cell, Clue, Colouring, SweeperStep
from playproof.server.sweeper.work import positions
from playproof.store.plays import Place

R = TypeVar("R")

router = APIRouter(
    prefix="/api/sweeper", tags=["sweeper"], dependencies=[rate("analyses", 20, 500)]
)

_WORKER_SECONDS = 4 * positions.SECONDS


class PositionText(Body):
    text: Text = Field(description="A position or a board, in any text format.")


class ChosenCell(PositionText):
    cell: tuple[Count, Count]


class CellToProve(ChosenCell):
    last_step: bool = Field(
        default=False, description="Whether the level is only the step that settles the cell."
    )


class AnyCell(PositionText):
    cell: tuple[Count, Count] | None = None


class BoardFile(Body):
    name: Title
    content: Base64Bytes


class Odds(Reply):
    value: float
    exact: str | None


class CellVerdict(Reply):
    at: Cell
    left: list[str]
    tiers: list[str] = Field(description="The lowest that leave just those colours, if any do.")
    odds: dict[str, Odds]


class Analysis(Reply):
    view: BoardView
    letters: list[tuple[int, int, str]]
    playable: bool = Field(description="Whether the text is a whole board.")
    needs_first_click: bool = Field(description="Whether it is a bare layout of mines.")
    contradictory: bool
    clash: list[Clue]
    cells: list[CellVerdict]
    limits: list[str]
    warnings: list[Remark]


class UnreadablePosition(Reply):
    fault: str
    reason: str = Field(description="The fault without its place in the text.")


class CellReasons(Reply):
    steps: list[SweeperStep]
    solutions: list[Colouring]


class BoardFileText(Reply):
    text: str
    warnings: list[Remark]


class DeductionProof(Reply):
    verdict: str
    certificate: str
    matings: int
    graph: GraphData


class DeductionLevel(Reply):
    view: BoardView
    position: str = Field(description="As text, for `playproof verify --against`.")
    cell: Cell
    colour: str
    claim: str
    clauses: int
    proof: DeductionProof | None = Field(description="Null until the level is won.")


async def _work(site: Site, party: Party, function: Callable[..., R], *args: object) -> R:
    return await site.pool.run_once(function, *args, party=party, seconds=_WORKER_SECONDS)


@router.post("/analysis", response_model=Analysis | UnreadablePosition)
async def analyse_position(site: Site, party: Party, body: PositionText) -> Response:
    """Each covered cell's colours, lowest tiers and odds; or the `fault` in the text."""
    return json_reply(await _work(site, party, positions.analysis, body.text))


@router.post("/reasons", response_model=CellReasons)
async def explain_cell(site: Site, party: Party, body: ChosenCell) -> Response:
    """The steps that narrow a cell, and two solutions that differ on it if it stays open."""
    return json_reply(await _work(site, party, positions.reasons, body.text, body.cell))


@router.post("/certificates", response_class=Response, responses=files_of("application/json"))
async def certify_position(site: Site, party: Party, body: AnyCell) -> Response:
    """A certificate that the cell is open, if it is. Otherwise, one of all that is forced."""
    text = await _work(site, party, positions.certificate, body.text, body.cell)
    return text_reply(text, "application/json")


@router.post("/files", response_model=BoardFileText)
async def read_board_file(site: Site, party: Party, body: BoardFile) -> Response:
    """A file of any known format and encoding, as text in our own."""
    return json_reply(await _work(site, party, positions.file_text, body.content, body.name))


@router.post("/first-clicks", response_model=BoardFileText)
async def make_first_click(site: Site, party: Party, body: ChosenCell) -> Response:
    """A bare layout of mines, as the text of a board that starts at the cell."""
    return json_reply(await _work(site, party, positions.first_click, body.text, body.cell))


@router.post("/proofs", response_model=CatabotPlay)
async def start_proof(site: Site, player: Player, body: CellToProve) -> Response:
    """A play of the catabot level that is won by proving the cell's forced colour."""
    level = await _work(site, player, positions.catabot_level, body.text, body.cell, body.last_step)
    session = await site.levels.start(player, Place(level, "sweeper", board=""))
    return await site.plays.reply(session)


@router.get("/proofs/{id}", response_model=DeductionLevel)
async def show_proof(site: Site, player: Player, id: Id) -> Response:
    """The deduction behind such a play, and its certificate once the play is won."""
    session = await site.levels.open(id, player)
    origin = found(session.row.setup.get("sweeper"), "deduction")
    async with session.turn:
        moves = session.play.history if session.play.outcome == "won" else None
    return json_reply(await _work(site, player, positions.proof, origin, moves))
