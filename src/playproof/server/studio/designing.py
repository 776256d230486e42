"""The designer's routes: check, play, explain, export, balance and prove. They store nothing."""

from fastapi import APIRouter, Response
from pydantic import Field

from playproof.server.access import Site
from playproof.server.http.bodies import Count, Text
from playproof.server.http.streams import lines_ending_in, streamed
from playproof.server.studio import replies
from playproof.server.studio.access import DESIGNER
from playproof.server.studio.bodies import ComputerPlayers, Phrase, Position, Program, Side
from playproof.server.studio.running import QUICK_SECONDS, THINKING_SECONDS, quickly, slowly
from playproof.server.studio.work import analyses, exporting, graphs, playing, programs

router = APIRouter(prefix="/api/studio", tags=["studio"], dependencies=[DESIGNER])

BALANCE_SECONDS = 600.0
EXPORT_SECONDS = 60.0


class DesignerTurn(Position):
    move: Text | None = None
    reading: Phrase | None = Field(None, description="A line for the sensor that waits.")
    random: int = Field(0, ge=0, le=1000, description="Moves for chance to make.")
    settle: bool = Field(False, description="Then play on until it is the player's turn.")
    seed: Count = 0
    known: Count = Field(0, description="So many steps need no description.")
    move_words: Phrase = ""
    fact_words: Phrase = ""
    computer: ComputerPlayers = Field({})
    viewer: Phrase | None = Field(None, description="The player whose view `table` is to be.")


class Why(Position):
    fact: Text | None = None
    facts: bool = Field(True, description="Draw the facts between the steps.")
    size: int = Field(60, ge=1, le=4000, description="About how many edges to draw.")


class WhyNot(Position):
    rule: Phrase


class Experiment(Program):
    runs: int = Field(1000, ge=1, le=10_000_000)
    steps: Count | None = None
    seed: Count = 0
    outcomes: list[Phrase] = Field([], max_length=50)
    tracked: list[Phrase] = Field([], max_length=20)
    sides: list[Side] = Field([], max_length=20)


class Claims(Program):
    seconds: float = Field(15, gt=0, le=600)


@router.post("/check", response_model=replies.Checked)
async def check(site: Site, body: Program) -> Response:
    """A program's errors and warnings, its declared names, and its outline."""
    return await quickly(site, programs.check, body.draft(), warm="text")


@router.post("/play", response_model=replies.DesignerPlay)
async def play(site: Site, body: DesignerTurn) -> Response:
    """Replay `moves` as far as they are legal, make any further ones, and describe the result."""
    fields = body.model_dump(include=set(playing.Request._fields))
    request = playing.Request(**fields)._replace(computer=tuple(body.computer.items()))
    seconds = THINKING_SECONDS if body.computer else None
    return await quickly(site, playing.play, body.draft(), body.moves, request, seconds=seconds)


@router.post("/why", response_model=replies.Explained)
async def why(site: Site, body: Why) -> Response:
    """The causal graph of the latest steps, and the moves that a fact rests on."""
    question = graphs.Question(body.fact, body.facts, body.size)
    return await quickly(site, graphs.explain, body.draft(), body.moves, question)


@router.post("/why-not", response_model=replies.Obstacles)
async def why_not(site: Site, body: WhyNot) -> Response:
    """Why a rule cannot fire."""
    return await quickly(site, playing.why_not, body.draft(), body.moves, body.rule)


@router.post("/certificate", response_model=replies.PlayCertificate)
async def certificate(site: Site, body: Position) -> Response:
    """The play as a certificate, for `playproof verify` and `playproof why`."""
    return await quickly(site, playing.certificate, body.draft(), body.moves)


@router.post("/export", response_model=replies.ExportedGame)
async def export(site: Site, body: Program) -> Response:
    """The game as one page that needs no server, or what stands in the way of that."""
    return await quickly(site, exporting.page, body.draft(), warm=None, seconds=EXPORT_SECONDS)


@router.post("/balance", **lines_ending_in(replies.Balance))
async def balance(site: Site, body: Experiment) -> Response:
    """Play many times. Answers in lines of JSON; hang up to cancel."""
    sides = [side.plain() for side in body.sides]
    experiment = analyses.Experiment(
        body.runs, body.steps, body.seed, body.outcomes, body.tracked, sides
    )
    work = slowly(site, analyses.balance, body.draft(), experiment, seconds=BALANCE_SECONDS)
    return streamed(work)


@router.post("/prove", **lines_ending_in(replies.Findings))
async def prove(site: Site, body: Claims) -> Response:
    """Decide `never`, or else the program's invariants. Answers in lines of JSON."""
    limit = 2 * body.seconds + QUICK_SECONDS  # the prover stops itself, unless one step is endless
    return streamed(slowly(site, analyses.invariants, body.draft(), body.seconds, seconds=limit))
