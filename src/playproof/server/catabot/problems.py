"""The owner's problems. A teacher has the same routes for those of their contest."""

import asyncio
import json
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field
from sqlalchemy import Connection

from playproof.base.budget import Budget
from playproof.catabot.pools import MAX_CLAUSES
from playproof.server.access import Id, Manager, Site, found
from playproof.server.catabot import crowd
from playproof.server.catabot.background import Background
from playproof.server.catabot.kinds import Calculus, Kind
from playproof.server.catabot.work.pools import Standing
from playproof.server.http.bodies import Body, Count, Text, Title
from playproof.server.http.gate import Caller
from playproof.server.http.replies import Reply, files_of, json_reply, text_reply
from playproof.server.http.shapes import GraphData, Remark
from playproof.store import contests, credit, jobs, problems
from playproof.store.database import Record
from playproof.store.outcome import COUNTEREXAMPLE, READING, SOURCE, STANDING
from playproof.store.schema import MAX_ID

router = APIRouter(prefix="/api/problems", tags=["problems"])

Status = Literal["splitting", "open", "proved", "satisfiable", "unknown", "failed"]
Form = Literal["lrat", "dimacs", "tstp", "latex", "text", "certificate", "dot", "graph", "model"]

_JSON_FORMS = ("certificate", "graph", "model")
_PATIENCE_SECONDS = 4.0  # less than the timeout of common clients


class ProblemText(Body):
    name: Title
    format: Literal["dimacs", "tptp", "infix", "prover9"]
    text: Text
    game: Calculus = "resolution"
    method: Literal["auto", "cases", "lemmas"] = "auto"
    seconds: float = Field(crowd.SPLIT_SECONDS, gt=0, le=3600, description="For the search.")
    prover: Literal["auto", "builtin"] = Field("auto", description="`auto` adds E, if installed.")
    includes: dict[Title, Text] = Field({}, max_length=100, description="TPTP files, by name.")


class NewProblem(ProblemText):
    contest: Count | None = Field(None, description="The contest to play it, and not the crowd.")


class Created(Reply):
    id: int


class ProofShares(Reply):
    """How many of a proof's steps each made."""

    players: int
    machine: int


class ProblemOptions(Reply):
    """As they were given with the upload."""

    format: str
    game: Calculus
    method: str
    seconds: float
    prover: str = "auto"


class OpenStanding(Reply):
    """How far the work on an open problem has come."""

    share_closed: float = Field(description="From 0 to 1. A case of n assumptions counts 1/2^n.")
    pool: int = Field(description="The clauses in the pool.")
    pool_limit: int
    proposals: int = Field(description="The proposed lemmas and cases that are still unproved.")
    searches: int
    seconds: float = Field(description="Of all the machine's searches.")
    alone: bool | None = Field(description="Whether it finds a proof alone in that time, if tried.")


class Helper(Reply):
    name: str
    steps: int
    hinted_steps: int = Field(description="Those from plays in which a hint gave a move away.")
    proposed: bool = Field(description="Whether the proof goes by one of their proposals.")


class Helpers(Reply):
    players: list[Helper]


class Problem(Reply):
    id: int
    name: str
    status: Status
    detail: str
    kind: Kind | None
    method: str | None
    length: int | None
    contest: int | None
    created: float
    levels: int
    solved: int
    by_players: int
    by_machine: int
    hinted: int
    plays: int
    players: int
    busy: bool
    steps: ProofShares
    downloads: list[Form]
    warnings: list[Remark] = Field([], description="What the reader found doubtful in the text.")
    read_as: str = Field("", description="Formulas as they were understood, where that can vary.")
    counterexample: str = Field(description="In words, where one was found.")
    standing: OpenStanding | None = Field(description="If the machine's first search failed.")
    options: ProblemOptions
    correctable: bool = Field(description="Whether PATCH can replace its text.")


class Problems(Reply):
    problems: list[Problem]


class ProblemLevel(Reply):
    number: int
    name: str
    par: int | None
    confirmed: bool
    share: int = Field(description="The steps that its play gives the proof.")
    length: int | None = Field(description="Of its shortest play.")
    by: Literal["players", "machine"] | None
    hinted: bool
    player: str | None
    plays: int
    out: bool = Field(description="Whether a player has it now.")


class ProblemLevels(Reply):
    levels: list[ProblemLevel]


def _own(connection: Connection, caller: Caller, problem: int) -> Record:
    row = problems.get(connection, problem)
    return found(row if row and caller.manages(row.contest_id) else None, "problem")


def _described(connection: Connection, caller: Caller, problem: int) -> Problem:
    # Jobs are read first, so that work which ends during this call still counts as pending.
    busy, row = jobs.pending(connection, problem), _own(connection, caller, problem)
    progress = problems.progress(connection, problem)
    by_players = progress.pop("steps_by_players")
    standing = None
    if stored := problems.document(connection, problem, STANDING):
        figures = Standing.parse(stored)._asdict() | {"pool_limit": MAX_CLAUSES}
        standing = OpenStanding.model_validate({n: figures[n] for n in OpenStanding.model_fields})
        by_players = figures["steps_by_players"]
    human = by_players if row.length else 0
    return Problem(
        **{name: getattr(row, name) for name in ("id", "name", "status", "detail", "method")},
        kind=row.kind and row.kind.removeprefix("catabot-"),
        length=row.length,
        contest=row.contest_id,
        created=row.created,
        busy=busy,
        counterexample=problems.document(connection, problem, COUNTEREXAMPLE) or "",
        standing=standing,
        options=row.options,
        correctable=problems.is_correctable(connection, problem),
        steps=ProofShares(players=human, machine=(row.length or 0) - human),
        **json.loads(problems.document(connection, problem, READING) or "{}"),
        **progress,
    )


@router.post("")
async def upload(site: Site, caller: Manager, body: NewProblem) -> Created:
    """Store a problem. It is read and split in the background, and `failed` if malformed."""
    contest = caller.contest if body.contest is None else body.contest
    if contest is not None:
        row = await site.database.read(contests.get, contest)
        found(row if caller.manages(contest) else None, "contest")
    options = body.model_dump(exclude={"contest"})
    return Created(id=await crowd.submit(site, **options, contest=contest))


@router.get("")
async def listing(
    site: Site, caller: Manager, contest: Annotated[int | None, Query(ge=0, le=MAX_ID)] = None
) -> Problems:
    """Newest first."""

    def query(connection: Connection) -> list[Problem]:
        ids = problems.listed(connection, caller.contest or contest)
        return [_described(connection, caller, id) for id in ids]

    return Problems(problems=await site.database.read(query))


@router.get("/{id}")
async def status(site: Site, caller: Manager, id: Id) -> Problem:
    """Once every level is won, this waits a few seconds for the proof to be assembled."""
    patience = Budget(_PATIENCE_SECONDS)
    while True:
        problem = await site.database.read(_described, caller, id)
        assembling = problem.busy and problem.levels == problem.solved and not problem.standing
        if not assembling or problem.status == "splitting" or patience.left() <= 0:
            return problem
        await asyncio.sleep(0.05)


@router.patch("/{id}")
async def correct(site: Site, caller: Manager, id: Id, body: ProblemText) -> Problem:
    """Replace a problem that came to no levels, and split it again. Earlier includes stay."""
    await site.database.read(_own, caller, id)
    options = body.model_dump(exclude={"name", "text", "includes"})
    await site.database.write(problems.correct, id, body.name, body.text, body.includes, options)
    site.service(Background).wake()
    return await site.database.read(_described, caller, id)


@router.delete("/{id}", status_code=204)
async def delete(site: Site, caller: Manager, id: Id) -> None:
    """Delete a problem with its levels and their plays."""
    await site.database.read(_own, caller, id)
    await site.database.write(problems.remove, id)


@router.get("/{id}/levels", response_model=ProblemLevels)
async def levels(site: Site, caller: Manager, id: Id) -> Response:
    """Each level, and who made its shortest play."""
    await site.database.read(_own, caller, id)
    return json_reply({"levels": await site.database.read(problems.progress_by_level, id)})


@router.get("/{id}/credit")
async def helpers(site: Site, caller: Manager, id: Id) -> Helpers:
    """The players whose clauses or proposals are in the proof of an open problem."""
    await site.database.read(_own, caller, id)
    rows = await site.database.read(credit.of_problem, id)
    return Helpers(players=[Helper(**row._asdict()) for row in rows])


@router.post("/{id}/finish")
async def finish(site: Site, caller: Manager, id: Id) -> Problem:
    """Have the machine play the levels that are still unsolved.

    For an open problem these are the levels on offer, after which it searches again.
    """
    row = await site.database.read(_own, caller, id)
    if row.status not in ("open", "proved"):
        raise HTTPException(409, f"this problem has no levels: its status is {row.status}")
    if row.status == "open":
        await site.database.write(jobs.ask, id, "finish")
        site.service(Background).wake()
    return await site.database.read(_described, caller, id)


@router.get(
    "/{id}/proof", response_class=Response, responses=files_of("text/plain", "application/json")
)
async def proof(site: Site, caller: Manager, id: Id, format: Form = "text") -> Response:
    """The checked proof of the problem as uploaded, or the evidence that there is none."""
    problem = await status(site, caller, id)
    text = await site.database.read(problems.document, id, format)
    if text is not None:
        return text_reply(text, "application/json" if format in _JSON_FORMS else "text/plain")
    if problem.downloads:
        raise HTTPException(409, f"there is no {format} here, only {', '.join(problem.downloads)}")
    raise HTTPException(409, f"there is no proof: the problem's status is {problem.status}")


@router.get("/{id}/graph", response_model=GraphData)
async def graph(site: Site, caller: Manager, id: Id) -> Response:
    """The proof as a graph, to be drawn."""
    return await proof(site, caller, id, "graph")


@router.get("/{id}/source", response_class=Response, responses=files_of("text/plain"))
async def source(site: Site, caller: Manager, id: Id) -> Response:
    """The text as uploaded."""
    await site.database.read(_own, caller, id)
    return text_reply(found(await site.database.read(problems.document, id, SOURCE), "problem"))
