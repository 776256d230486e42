"""A teacher's sheet of exercises: checking it, and setting it in a contest."""

import asyncio
import json
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from playproof.base.errors import PlayproofError
from playproof.server.access import Id, Manager, Site
from playproof.server.catabot.background import Background
from playproof.server.catabot.contests import show as require_contest
from playproof.server.catabot.kinds import Calculus
from playproof.server.catabot.work import exercises as work
from playproof.server.catabot.work.problems import reading_of
from playproof.server.catabot.work.sheets import MAX_EXERCISES, Reading, read_sheet
from playproof.server.http.bodies import Body, Name, Text, Title
from playproof.server.http.gate import Caller
from playproof.server.http.replies import Reply
from playproof.server.http.shapes import Remark
from playproof.server.services import Services
from playproof.server.workers.pool import Busy
from playproof.server.workers.remarks import remarks
from playproof.store import problems
from playproof.store.outcome import COUNTEREXAMPLE, READING, WHOLE, Outcome

router = APIRouter(prefix="/api", tags=["contests"])

Verdict = Literal["valid", "invalid", "unknown", "unreadable"]

_VERDICTS: dict[str, Verdict] = {"open": "valid", "proved": "valid", "satisfiable": "invalid"}
_WORKER_SECONDS = 3 * work.SECONDS


class Sheet(Body):
    text: Text
    game: Calculus = "resolution"
    name: Name | None = Field(None, description="Goes before its exercises' labels, once set.")
    exercises: list[Title] | None = Field(
        None, max_length=MAX_EXERCISES, description="The labels of those wanted, if not all."
    )


class CheckedExercise(Reply):
    label: str
    verdict: Verdict
    read_as: str = ""
    counterexample: str = Field(default="", description="In words, where one was found.")
    detail: str = Field(default="", description="Anything else that a teacher should know.")
    remarks: list[Remark] = Field(description="Why it is unreadable, or what looks doubtful.")
    playable: bool = Field(description="Whether it can be set.")


class CheckedSheet(Reply):
    exercises: list[CheckedExercise]


@router.post("/sheets")
async def check(site: Site, caller: Manager, body: Sheet) -> CheckedSheet:
    """Say how each exercise was read, and whether it is valid. Nothing is stored."""
    judged = await _judged(site, caller, body, shorten=False)
    return CheckedSheet(exercises=[_described(*each) for each in judged])


@router.post("/contests/{id}/sheets")
async def set_sheet(site: Site, caller: Manager, id: Id, body: Sheet) -> CheckedSheet:
    """Check a sheet, and add each playable exercise to a contest as one level, in order."""
    await require_contest(site, caller, id)
    judged = await _judged(site, caller, body, shorten=True)
    options = {"format": "sheet", "game": body.game, "method": WHOLE, "seconds": work.SECONDS}
    prefix = f"{body.name}, exercise" if body.name else "Exercise"
    playable = [
        (f"{prefix} {reading.label}", {**options, "exercise": reading.label}, outcome)
        for reading, outcome in judged
        if outcome.levels
    ]
    if not playable:
        raise PlayproofError("none of these exercises can be set, since none has a proof to play")
    await site.database.write(problems.create_exercises, id, body.text, playable)
    site.service(Background).wake()
    return CheckedSheet(exercises=[_described(*each) for each in judged])


async def _judged(
    site: Services, caller: Caller, sheet: Sheet, *, shorten: bool
) -> list[tuple[Reading, Outcome]]:
    async def judge(reading: Reading) -> Outcome:
        if reading.problem is None:
            return Outcome("failed")
        arguments = (work.judge, reading.problem, sheet.game, shorten)
        try:
            outcome = await site.pool.run(
                *arguments, party=caller, seconds=_WORKER_SECONDS, pace="slow"
            )
        except Busy:
            raise
        except PlayproofError as error:  # such as a limit, which must not cost the others
            outcome = Outcome.of_error(error)
        documents = {**outcome.documents, READING: reading_of(reading.problem)}
        return outcome._replace(documents=documents)

    readings = await site.pool.run(read_sheet, sheet.text, party=caller, seconds=_WORKER_SECONDS)
    if sheet.exercises is not None:
        if missing := set(sheet.exercises) - {each.label for each in readings}:
            raise PlayproofError(f"the sheet has no exercise {min(missing)}")
        readings = [each for each in readings if each.label in sheet.exercises]
    return list(zip(readings, await asyncio.gather(*map(judge, readings)), strict=True))


def _described(reading: Reading, outcome: Outcome) -> CheckedExercise:
    if reading.problem is None:
        faults = [Remark(**each) for each in remarks(reading.faults)]
        return CheckedExercise(
            label=reading.label, verdict="unreadable", remarks=faults, playable=False
        )
    read = json.loads(outcome.documents[READING])
    counterexample = outcome.documents.get(COUNTEREXAMPLE, "")
    return CheckedExercise(
        label=reading.label,
        verdict=_VERDICTS.get(outcome.status, "unknown"),
        read_as=read["read_as"],
        counterexample=counterexample,
        detail="" if counterexample else outcome.detail,
        remarks=read["warnings"],
        playable=bool(outcome.levels),
    )
