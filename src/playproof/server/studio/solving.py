"""The routes that search a game: best play, soft-locks and tuning. They answer in JSON lines."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from playproof.server.access import Site
from playproof.server.http.bodies import Count
from playproof.server.http.replies import Reply
from playproof.server.http.streams import lines_ending_in, streamed
from playproof.server.studio.access import DESIGNER
from playproof.server.studio.bodies import Phrase, Position, Program, Side
from playproof.server.studio.running import QUICK_SECONDS, slowly
from playproof.server.studio.work import solving

router = APIRouter(prefix="/api/studio", tags=["studio"], dependencies=[DESIGNER])

Seconds = Annotated[float, Field(gt=0, le=600)]


class BestPlayQuestion(Position):
    at: Count = Field(0, description="Advice is for the position after so many of the moves.")
    player: Phrase | None = None
    goal: Phrase | None = Field(None, description="A pattern, in place of the payoffs.")
    seconds: Seconds = 60


class SoftLockQuestion(Program):
    goal: Phrase
    seconds: Seconds = 60


class SweepQuestion(Program):
    sweep: Phrase
    goal: Phrase | None = None
    rate: float | None = Field(None, allow_inf_nan=False)
    best: bool = False
    player: Phrase | None = None
    runs: int | None = Field(None, ge=1, le=10_000_000)
    seed: Count = 1
    sides: list[Side] = Field([], max_length=20)
    seconds: Seconds = 300


class MoveProspect(Reply):
    label: str
    player: str | None
    best: bool
    value: float | None = Field(description="After the move. Null in a game with secrets.")
    odds: float | None = Field(description="With secrets, how often best play makes the move.")


class PlayMistake(Reply):
    at: int = Field(description="How many moves came before it.")
    player: str
    label: str
    before: float
    after: float
    best: list[str]


class BestPlay(Reply):
    player: str
    value: float
    fraction: str | None
    states: int
    never_needed: dict[str, list[str]]
    here: float | None = Field(description="The position's value. Null in a game with secrets.")
    moves: list[MoveProspect]
    mistakes: list[PlayMistake] | None = Field(description="Null in a game with secrets.")


class SoftLock(Reply):
    move: str | None = Field(description="The one that throws the goal away.")
    moves: list[str]


class SoftLocks(Reply):
    states: int
    limit: str | None = Field(description="What cut the search short.")
    moves: list[str] | None = Field(description="A shortest play to the goal.")
    stuck: int | None
    traps: list[SoftLock]
    unfired: list[str]


class SweptValue(Reply):
    start: str
    rate: float
    interval: tuple[float, float] | None


class Tuned(Reply):
    nearest: str
    rate: float
    wanted: float
    bracketed: bool
    sweep: list[SweptValue]
    seed: int | None
    warnings: list[str]


@router.post("/solve", **lines_ending_in(BestPlay))
async def solve(site: Site, body: BestPlayQuestion) -> Response:
    """The game's value under best play, the best moves in a position, and a play's mistakes."""
    draft = body.draft()._replace(never=())
    aim = solving.Aim(body.player, body.goal, body.seconds)
    arguments = (draft, aim, body.moves, body.at)
    limit = body.seconds + QUICK_SECONDS
    return streamed(slowly(site, solving.best_play, *arguments, seconds=limit, warm=(draft, aim)))


@router.post("/soft-locks", **lines_ending_in(SoftLocks))
async def soft_locks(site: Site, body: SoftLockQuestion) -> Response:
    """The states from which a goal is out of reach, with a shortest play into each kind."""
    arguments = (body.draft(), body.goal, body.seconds)
    limit = body.seconds + QUICK_SECONDS
    return streamed(slowly(site, solving.soft_locks, *arguments, seconds=limit))


@router.post("/tune", **lines_ending_in(Tuned))
async def tune(site: Site, body: SweepQuestion) -> Response:
    """The chance of a goal for each value of a sweep, and the value nearest to `rate`."""
    sweep = solving.Sweep(**body.model_dump(include=set(solving.Sweep._fields)))
    arguments = (body.draft(), sweep, [side.plain() for side in body.sides])
    limit = body.seconds + QUICK_SECONDS
    return streamed(slowly(site, solving.tuning, *arguments, seconds=limit))
