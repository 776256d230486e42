"""What a player can do for an open problem besides winning, and what came of their work."""

from functools import partial
from typing import Literal, Self

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field, model_validator

from playproof.server.access import Id, Player, Site, found, rate
from playproof.server.catabot.background import Background
from playproof.server.catabot.playing import WORKER_SECONDS
from playproof.server.catabot.replies import CatabotPlay
from playproof.server.catabot.session import CatabotSession
from playproof.server.catabot.work import opening as work
from playproof.server.http import limits
from playproof.server.http.bodies import Body
from playproof.server.http.replies import Reply
from playproof.server.services import Services
from playproof.store import credit, pooling, problems, scores
from playproof.store.database import Record
from playproof.store.outcome import POOL, Proposal
from playproof.store.plays import Place

router = APIRouter(prefix="/api/plays/{id}", tags=["open problems"])


class ProposedTank(Body):
    tank: int


class ProposedBrick(Body):
    brick: int
    on: "list[ProposedTank | ProposedBrick]"


class ProposedBlock(Body):
    look: int
    plug: bool
    fuel: list[ProposedTank | ProposedBrick]


#: A block of the propositional game is a signed number.
Block = int | ProposedBlock


class NewProposal(Body):
    """Blocks are given as the play's view draws them."""

    lemma: list[Block] | None = Field(None, description="A catabot to breed.")
    cases: Block | None = Field(None, description="A block that holds, or does not.")

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if (self.lemma is None) == (self.cases is None):
            raise ValueError("give either `lemma` or `cases`")
        return self


class PlayFate(Reply):
    state: Literal["used", "waiting", "unused"] = Field(
        description="`used` only if a finished, checked proof owes something to this play."
    )
    steps: int = Field(description="How many of that proof's steps were made here.")
    proposed: bool = Field(description="Whether it goes by a proposal that was made here.")


async def _with_pool(site: Services, play: int, player: int) -> tuple[Record, str]:
    """The row of a crowd play whose problem is still open, and that problem's pool."""
    session = await site.levels.open_as(CatabotSession, play, player)
    if not session.is_open:
        raise HTTPException(409, "this room only needs to be won")
    row = session.row
    problem = found(await site.database.read(problems.get, row.problem_id), "problem")
    if problem.status != "open":
        raise HTTPException(409, "these rooms are finished, and need no more help")
    return row, found(await site.database.read(problems.document, problem.id, POOL), "problem")


@router.post("/proposals", status_code=204, dependencies=[rate(*limits.HINTS)])
async def propose(site: Site, player: Player, id: Id, body: NewProposal) -> None:
    """Propose a lemma or a split into cases. It becomes levels for others in the next round."""
    row, pool = await _with_pool(site, id, player)
    ((form, blocks),) = body.model_dump(exclude_none=True).items()
    proposal = Proposal(0, id, row.name, form, blocks)
    await site.pool.run(work.try_proposal, pool, proposal, party=player, seconds=WORKER_SECONDS)
    await site.database.write(pooling.propose, row, form, blocks)
    site.service(Background).wake()


@router.post("/whole", response_model=CatabotPlay, dependencies=[rate(*limits.HINTS)])
async def play_whole(site: Site, player: Player, id: Id) -> Response:
    """Start a play that has every clause of this level's open problem, in disguise."""
    row, pool = await _with_pool(site, id, player)
    arguments = (work.whole_row, pool, row.problem_id)
    make = partial(site.pool.run, *arguments, party=player, seconds=WORKER_SECONDS)
    level = await site.levels.keep(f"whole:{row.problem_id}", make)
    place = Place(level, "crowd", scores.CROWD)
    return await site.plays.reply(await site.levels.start(player, place))


@router.get("/fate")
async def fate(site: Site, player: Player, id: Id) -> PlayFate:
    """Whether a proof uses this play."""
    await site.levels.open_as(CatabotSession, id, player)
    return PlayFate(**(await site.database.read(credit.fate, id))._asdict())
