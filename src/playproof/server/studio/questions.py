"""Questions for the crowd: does any play of up to so many steps reach a pattern?"""

import json
from collections.abc import Callable

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field

from playproof.base.excerpts import printable
from playproof.server.access import Id, Site, found
from playproof.server.catabot import crowd
from playproof.server.catabot.problems import Status
from playproof.server.http.replies import Reply, json_reply, text_reply
from playproof.server.http.streams import lines_ending_in, streamed
from playproof.server.services import Services
from playproof.server.studio.access import DESIGNER
from playproof.server.studio.bodies import Phrase, Program
from playproof.server.studio.replies import Recording
from playproof.server.studio.running import slowly
from playproof.server.studio.work import questions as work
from playproof.server.studio.work.answers import as_json
from playproof.store import problems, questions

router = APIRouter(prefix="/api/studio/questions", tags=["studio"], dependencies=[DESIGNER])

_SECONDS = 30.0
_LONGEST_NAME = 200


class NewQuestion(Program):
    pattern: Phrase
    depth: int = Field(ge=0, le=1000)


class Asked(Reply):
    id: int | None = Field(description="Of the problem. Null if the answer needed none.")
    claim: str
    repeated: bool = Field(description="Whether the same had been asked already.")


class Subject(Reply):
    digest: str = Field(description="Of the program's text, as its outline has it.")
    trace: int
    depth: int


class Question(Reply):
    subject: Subject
    id: int
    pattern: str
    claim: str
    caveat: str
    status: Status
    detail: str
    levels: int
    solved: int


class Questions(Reply):
    questions: list[Question]


@router.post("", **lines_ending_in(Asked))
async def ask(site: Site, body: NewQuestion) -> Response:
    """Make a crowd problem, unless there is one for this question. Answers in lines of JSON."""
    arguments = (body.draft(), body.pattern, body.depth, _SECONDS)
    pose = slowly(site, work.pose, *arguments, seconds=2 * _SECONDS)

    async def submit(report: Callable[[int], None]) -> str:
        posed = json.loads(await pose(report))
        answer = {"id": None, "claim": posed["claim"], "repeated": False}
        if posed["settled"]:
            return json.dumps(answer)
        subject = work.subject(posed["bridge"])
        await _fill_in_subjects(site)
        if earlier := await site.database.read(questions.same, body.pattern, subject):
            return json.dumps(answer | {"id": earlier, "repeated": True})
        name = printable(" ".join(posed["claim"].split()))[:_LONGEST_NAME]
        problem = await crowd.submit(site, name, "dimacs", posed["dimacs"])
        kept = {key: posed[key] for key in ("claim", "caveat", "bridge")}
        await site.database.write(
            questions.add, problem, pattern=body.pattern, subject=subject, **kept
        )
        return json.dumps(answer | {"id": problem})

    return streamed(submit)


async def _fill_in_subjects(site: Services) -> None:
    """Older databases have a question's subject only inside its bridge, which is slow to read."""
    for problem in await site.database.read(questions.without_subject):
        if bridge := await site.database.read(questions.bridge, problem):
            await site.database.write(questions.set_subject, problem, work.subject(bridge))


@router.get("", response_model=Questions)
async def listing(site: Site) -> Response:
    """The newest questions. Each has the id and the status of its problem."""
    await _fill_in_subjects(site)
    return json_reply({"questions": await site.database.read(questions.newest)})


@router.get("/{id}/counterexample", response_model=Recording)
async def counterexample(site: Site, id: Id) -> Response:
    """The program as it was asked about, and the moves that its problem's model stands for."""
    bridge = found(await site.database.read(questions.bridge, id), "question")
    model = await site.database.read(problems.document, id, "model")
    if model is None:
        raise HTTPException(409, "no counterexample has been found")
    answer = await site.pool.run(
        as_json,
        work.counterexample,
        bridge,
        json.loads(model),
        party=("question", id),
        seconds=_SECONDS,
    )
    return text_reply(answer, "application/json")
