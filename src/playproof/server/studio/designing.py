"""The designer's routes: check, play, explain, balance and prove. They store nothing."""

from collections.abc import Callable

from fastapi import APIRouter, Response
from pydantic import Field

from playproof.server.bodies import Body, Count, Text
from playproof.server.replies import text_reply
from playproof.server.studio.access import DESIGNER
from playproof.server.studio.bodies import Phrase, Position, Program
from playproof.server.studio.pools import Studio
from playproof.server.studio.streams import Work, streamed
from playproof.server.studio.work import analyses, graphs, playing, programs

router = APIRouter(prefix="/api/studio", dependencies=[DESIGNER])

QUICK_SECONDS = 10.0
BALANCE_SECONDS = 600.0

_JSON = "application/json"


class Turn(Position):
    move: Text | None = None
    reading: Phrase | None = Field(None, description="A line for the sensor that waits.")
    random: int = Field(0, ge=0, le=1000, description="Moves for chance to make.")
    settle: bool = Field(False, description="Then play on until it is the player's turn.")
    seed: Count = 0
    known: Count = Field(0, description="So many steps need no description.")
    move_words: Phrase = ""
    fact_words: Phrase = ""


class Why(Position):
    fact: Text | None = None
    facts: bool = Field(True, description="Draw the facts between the steps.")
    size: int = Field(60, ge=1, le=4000, description="About how many edges to draw.")


class WhyNot(Position):
    rule: Phrase


class Side(Body):
    side: Phrase = Field(description="A stage, or a pattern.")
    strategy: Phrase | None = Field(None, description="The name of a `strategy` block.")
    goal: Phrase | None = Field(None, description="A pattern for tree search to seek.")
    playouts: int = Field(50, ge=1, le=10_000)


class Experiment(Program):
    runs: int = Field(1000, ge=1, le=10_000_000)
    steps: Count | None = None
    seed: Count = 0
    outcomes: list[Phrase] = Field([], max_length=50)
    tracked: list[Phrase] = Field([], max_length=20)
    sides: list[Side] = Field([], max_length=20)


class Claims(Program):
    seconds: float = Field(15, gt=0, le=600)


@router.post("/check")
async def check(studio: Studio, body: Program) -> Response:
    """A program's errors and warnings, its declared names, and its outline."""
    draft = body.draft()
    answer = await studio.checking.run(draft.source, programs.check, draft, seconds=QUICK_SECONDS)
    return text_reply(answer, _JSON)


async def _about_play(
    studio: Studio, body: Position, function: Callable[..., object], *args: object
) -> Response:
    answer = await studio.playing.run(
        body.source, function, body.draft(), body.moves, *args, seconds=QUICK_SECONDS
    )
    return text_reply(answer, _JSON)


@router.post("/play")
async def play(studio: Studio, body: Turn) -> Response:
    """Replay `moves` as far as they are legal, make any further ones, and describe the result."""
    request = playing.Request(**body.model_dump(include=set(playing.Request._fields)))
    return await _about_play(studio, body, playing.play, request)


@router.post("/why")
async def why(studio: Studio, body: Why) -> Response:
    """The causal graph of the latest steps, and the moves that a fact rests on."""
    question = graphs.Question(body.fact, body.facts, body.size)
    return await _about_play(studio, body, graphs.explain, question)


@router.post("/why-not")
async def why_not(studio: Studio, body: WhyNot) -> Response:
    """Why a rule cannot fire."""
    return await _about_play(studio, body, playing.why_not, body.rule)


@router.post("/certificate")
async def certificate(studio: Studio, body: Position) -> Response:
    """The play as a certificate, for `playproof verify` and `playproof why`."""
    return await _about_play(studio, body, playing.certificate)


def slowly(
    studio: Studio, body: Program, function: Callable[..., object], *args: object, seconds: float
) -> Work:
    return lambda report: studio.analysing.run(
        body.source, function, body.draft(), *args, seconds=seconds, on_progress=report
    )


@router.post("/balance")
async def balance(studio: Studio, body: Experiment) -> Response:
    """Play many times. Answers in lines of JSON; hang up to cancel."""
    sides = [analyses.Side(**side.model_dump()) for side in body.sides]
    experiment = analyses.Experiment(
        body.runs, body.steps, body.seed, body.outcomes, body.tracked, sides
    )
    return streamed(slowly(studio, body, analyses.balance, experiment, seconds=BALANCE_SECONDS))


@router.post("/prove")
async def prove(studio: Studio, body: Claims) -> Response:
    """Decide `never`, or else the program's invariants. Answers in lines of JSON."""
    limit = 2 * body.seconds + QUICK_SECONDS  # the prover stops itself, unless one step is endless
    return streamed(slowly(studio, body, analyses.invariants, body.seconds, seconds=limit))
