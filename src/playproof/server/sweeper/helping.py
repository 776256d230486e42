"""Help in a sweeper play: hints, why it was lost, a review of its guesses, and its share code."""

from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from playproof.server.access import Id, Player, Site, rate
from playproof.server.http import limits
from playproof.server.http.bodies import Body
from playproof.server.http.replies import Reply, json_reply
from playproof.server.sweeper.replies import BoardView, Cell, Clue, Colouring, Colours, SweeperStep
from playproof.server.sweeper.session import SweeperSession
from playproof.server.sweeper.starting import WORKER_SECONDS
from playproof.server.sweeper.work import boards

router = APIRouter(
    prefix="/api/sweeper/plays/{id}", tags=["sweeper"], dependencies=[rate(*limits.HINTS)]
)


class HintStage(Body):
    stage: Literal[1, 2, 3] = 1


class Deduction(Reply):
    """A step as `POST /api/sweeper/proofs` takes it."""

    text: str
    cell: Cell
    last_step: bool


class SweeperHint(Reply):
    area: tuple[Cell, Cell]
    stages: list[str]
    clues: list[Clue]
    exclusions: Colours = Field(description="The earlier exclusions that the step relies on.")
    step: SweeperStep | None
    moves: list[str]
    deduction: Deduction | None = Field(description="For a hard step of a game with no score.")


class HintAtVersion(Reply):
    version: int
    hint: SweeperHint | None = Field(description="Null if the clues force nothing.")


class Guess(Reply):
    number: int
    cell: Cell
    text: str
    avoidable: bool
    view: BoardView
    colouring: Colouring | None = Field(description="One on which the move is wrong.")
    taken_back: bool
    clues: list[Clue] = Field(description="Those that decided the cell, or else bear on it.")
    steps: list[SweeperStep] = Field(description="Those that ruled the move out, if any did.")


class SweeperLoss(Reply):
    cell: Cell
    said: str = Field(description="The colour that the losing move gave the cell.")
    forced: bool = Field(description="Whether the clues ruled the move out.")
    steps: list[SweeperStep] = Field(description="Those that did. The last one decided it.")
    clues: list[Clue] = Field(description="Those of that step, or else those on the cell.")
    solution: Colouring | None = Field(description="Null in a scored game, which can go on.")
    wrong_marks: list[Cell] = Field(description="Empty in a scored game.")


class Review(Reply):
    moves: int = Field(description="All that were made, with those taken back.")
    unforced: int
    guess: Guess | None


class ShareCode(Reply):
    code: str


@router.post("/hint", response_model=HintAtVersion)
async def sweeper_hint(site: Site, player: Player, id: Id, body: HintStage) -> Response:
    """Where to look, then which clues, then why.

    It is worked out from what the player can see. Any hint costs a scored game its third star.
    """
    session = await site.levels.open_as(SweeperSession, id, player)
    async with session.turn:
        version, state = session.version, session.play.state
    arguments = (session.board_text, state, body.stage, session.scored)
    hint = await site.pool.run_once(
        boards.hint, *arguments, party=player, seconds=WORKER_SECONDS, remember=True
    )
    if hint is not None:
        await session.note_hint(telling=True)
    return json_reply({"version": version, "hint": hint})


@router.get("/loss", response_model=SweeperLoss)
async def explain_loss(site: Site, player: Player, id: Id) -> Response:
    """The clues that decided a lost game. With no score at stake, also the whole solution."""
    session = await site.levels.open_as(SweeperSession, id, player)
    state = await session.state()
    if not state.mistake:
        raise HTTPException(409, "this game is not lost")
    arguments = (session.board_text, state, session.scored)
    loss = await site.pool.run_once(boards.loss, *arguments, party=player, seconds=WORKER_SECONDS)
    return json_reply(loss)


async def _without_secrets(site: Site, player: int, play: int, what: str) -> SweeperSession:
    """A play whose hidden colours its player may learn."""
    session = await site.levels.open_as(SweeperSession, play, player)
    if session.scored and not (await site.plays.describe(session))["result"]:
        raise HTTPException(403, f"a scored game gives no {what} until it is won")
    return session


@router.get("/guesses", response_model=Review)
async def unforced_moves(
    site: Site, player: Player, id: Id, back: Annotated[int, Query(ge=0)] = 0
) -> Response:
    """How many moves were not forced, and one of them, `back` from the latest, in full."""
    # Where the clues nearly settle a board, a counter-board is nearly its solution.
    session = await _without_secrets(site, player, id, "counter-boards")
    arguments = (session.board_text, await session.transcript(), back)
    review = await site.pool.run(
        boards.review, *arguments, party=player, seconds=WORKER_SECONDS, warm=session.key
    )
    return json_reply(review)


@router.get("/code")
async def share_code(site: Site, player: Player, id: Id) -> ShareCode:
    """The share code, which holds the solution."""
    session = await _without_secrets(site, player, id, "share code")
    code = await site.pool.run_once(
        boards.share_code, session.board_text, party=player, seconds=WORKER_SECONDS
    )
    return ShareCode(code=code)
