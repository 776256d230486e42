"""Questions for the crowd: does any play of up to so many steps reach a pattern?"""

import json
from collections.abc import Callable

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field

from playproof.base.errors import printable
from playproof.server import crowd
from playproof.server.access import Id, Site, found
from playproof.server.replies import json_reply, text_reply
from playproof.server.studio.access import DESIGNER
from playproof.server.studio.bodies import Phrase, Program
from playproof.server.studio.designing import slowly
from playproof.server.studio.pools import Studio
from playproof.server.studio.streams import streamed
from playproof.server.studio.work import questions as work
from playproof.store import problems, questions

router = APIRouter(prefix="/api/studio/questions", dependencies=[DESIGNER])

_SECONDS = 30.0
_LONGEST_NAME = 200


class Question(Program):
    pattern: Phrase
    depth: int = Field(ge=0, le=1000)


@router.post("")
async def ask(site: Site, studio: Studio, body: Question) -> Response:
    """Make a crowd problem. Answers in lines of JSON; the `id` is null if none was needed."""
    pose = slowly(studio, body, work.pose, body.pattern, body.depth, _SECONDS, seconds=2 * _SECONDS)

    async def submit(report: Callable[[int], None]) -> str:
        posed, problem = json.loads(await pose(report)), None
        if not posed["settled"]:
            name = printable(" ".join(posed["claim"].split()))[:_LONGEST_NAME]
            problem = await crowd.submit(site, name, "dimacs", posed["dimacs"])
            kept = {key: posed[key] for key in ("claim", "caveat", "bridge")}
            await site.database.write(questions.add, problem, pattern=body.pattern, **kept)
        return json.dumps({"id": problem, "claim": posed["claim"]})

    return streamed(submit)


@router.get("")
async def listing(site: Site) -> Response:
    """The newest questions. Each has the id and the status of its problem."""
    return json_reply({"questions": await site.database.read(questions.newest)})


@router.get("/{id}/counterexample")
async def counterexample(site: Site, studio: Studio, id: Id) -> Response:
    """The program as it was asked about, and the moves that its problem's model stands for."""
    bridge = found(await site.database.read(questions.bridge, id), "question")
    model = await site.database.read(problems.document, id, "model")
    if model is None:
        raise HTTPException(409, "no counterexample has been found")
    answer = await studio.analysing.run(
        id, work.counterexample, bridge, json.loads(model), seconds=_SECONDS
    )
    return text_reply(answer, "application/json")
