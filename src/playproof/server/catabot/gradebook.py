"""A contest's gradebook: each student's mark and proof for each exercise."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field
from sqlalchemy import Connection

from playproof.base.stored import Json
from playproof.server.access import Id, Manager, Site, found
from playproof.server.catabot.contests import show as require_contest
from playproof.server.catabot.kinds import Kind
from playproof.server.catabot.playing import WORKER_SECONDS, PlayedProof
from playproof.server.catabot.work import plays as work
from playproof.server.common.players import Transfer
from playproof.server.http.bodies import Body, Count
from playproof.server.http.gate import Caller
from playproof.server.http.replies import Reply, csv_reply, files_of, json_reply
from playproof.server.services import Services
from playproof.store import contests, gradebook, players
from playproof.store.database import Record
from playproof.store.gradebook import Exercise, Mark
from playproof.store.schema import MAX_ID

router = APIRouter(prefix="/api/contests/{id}", tags=["contests"])

_PROOFS_SECONDS = 120.0  # for a whole class's proofs of one exercise
_COLUMNS = (
    *("student", "level", "exercise", "statement", "solved", "stars", "plays", "hinted"),
    *("steps", "length", "par", "won_at", "proof"),
)


class GradedExercise(Reply):
    number: int
    name: str
    statement: str = Field(description="As it was read, for an exercise from a sheet.")
    kind: Kind
    par: int | None


class Grade(Reply):
    """One student's work on one exercise. The figures are of the win with the shortest proof."""

    plays: int
    stars: int
    hinted: bool
    play: int | None = Field(description="The id of that win, if there is one.")
    steps: int | None
    length: int | None
    won: float | None


class GradedStudent(Reply):
    id: int
    name: str
    solved: int
    stars: int
    grades: list[Grade] = Field(description="One for each exercise, in order.")


class Gradebook(Reply):
    exercises: list[GradedExercise]
    students: list[GradedStudent]


class WhichStudent(Body):
    student: Count


class _Book(NamedTuple):
    exercises: Sequence[Exercise]
    students: Sequence[Record]
    marks: Mapping[tuple[int, int], Mark]

    def mark(self, student: Record, exercise: Exercise) -> Mark:
        return self.marks.get((student.id, exercise.level), Mark(0, 0, False, None))


def _book(connection: Connection, contest: int) -> _Book:
    return _Book(
        gradebook.exercises(connection, contest),
        gradebook.students(connection, contest),
        gradebook.marks(connection, contest),
    )


@router.get("/gradebook", response_model=Gradebook, responses=files_of("text/csv"))
async def show(
    site: Site, caller: Manager, id: Id, format: Literal["json", "csv", "stars"] = "json"
) -> Response:
    """`csv` has a row for each student and exercise, with the proof. `stars` is a CSV grid."""
    await require_contest(site, caller, id)
    book = await site.database.read(_book, id)
    if format == "csv":
        return csv_reply("gradebook.csv", _COLUMNS, await _rows_with_proofs(site, caller, book))
    students = [_student(book, each) for each in book.students]
    if format == "stars":
        levels = [f"level_{each.number}" for each in book.exercises]
        rows = [
            {**each, "student": each["name"]}
            | {level: grade["stars"] for level, grade in zip(levels, each["grades"], strict=True)}
            for each in students
        ]
        return csv_reply("stars.csv", ("student", "solved", "stars", *levels), rows)
    return json_reply({"exercises": [*map(_exercise, book.exercises)], "students": students})


def _exercise(exercise: Exercise) -> dict[str, Json]:
    kind = exercise.kind.removeprefix("catabot-")
    if exercise.problem is None:
        name = f"Level {exercise.part} of the {kind} campaign"
    elif exercise.part is None:
        name = exercise.problem
    else:
        name = f"{exercise.problem}, part {exercise.part}"
    known = {"number": exercise.number, "statement": exercise.statement, "par": exercise.par}
    return {**known, "name": name, "kind": kind}


def _grade(mark: Mark) -> dict[str, Json]:
    best = {} if mark.best is None else mark.best._asdict()
    figures = {name: best.get(name) for name in ("steps", "length", "won")}
    counts = {"plays": mark.plays, "stars": mark.stars, "hinted": mark.hinted}
    return {**counts, "play": best.get("id"), **figures}


def _student(book: _Book, student: Record) -> dict[str, Json]:
    marks = [book.mark(student, exercise) for exercise in book.exercises]
    return {
        "id": student.id,
        "name": student.name,
        "solved": sum(mark.best is not None for mark in marks),
        "stars": sum(mark.stars for mark in marks),
        "grades": [*map(_grade, marks)],
    }


async def _rows_with_proofs(site: Services, caller: Caller, book: _Book) -> list[dict[str, Json]]:
    proofs: dict[int, str] = {}  # by play
    for exercise in book.exercises:
        wins = (book.mark(student, exercise).best for student in book.students)
        if moves := {win.id: win.moves for win in wins if win is not None}:
            level = found(await site.database.read(gradebook.level, exercise.level), "level")
            proofs |= await site.pool.run(
                work.proof_texts, *level, moves, party=caller, seconds=_PROOFS_SECONDS
            )
    rows = []
    for student in book.students:
        for exercise in book.exercises:
            about, grade = _exercise(exercise), _grade(book.mark(student, exercise))
            when = grade["won"] and datetime.fromtimestamp(int(grade["won"]), UTC).isoformat()
            rows.append(
                {**about, **grade, "student": student.name, "level": exercise.number}
                | {"exercise": about["name"], "solved": grade["play"] is not None}
                | {"won_at": when, "proof": proofs.get(grade["play"])}
            )
    return rows


@router.get("/proof", response_model=PlayedProof)
async def proof(
    site: Site, caller: Manager, id: Id, play: Annotated[int, Query(ge=0, le=MAX_ID)]
) -> Response:
    """The proof in one of the contest's won plays."""
    await require_contest(site, caller, id)
    win = found(await site.database.read(gradebook.win, id, play), "won play")
    shown = await site.pool.run_once(work.show_proof, *win, party=caller, seconds=WORKER_SECONDS)
    return json_reply(shown)


@router.post("/transfers")
async def let_back_in(site: Site, caller: Manager, id: Id, body: WhichStudent) -> Transfer:
    """A code that signs in a student who has lost their key. It works once, within 15 minutes."""
    await require_contest(site, caller, id)
    found(await site.database.read(contests.entered, body.student, id), "student")
    # The code opens all of a player's work, and a teacher has a right to one contest only.
    if caller.contest and await site.database.read(gradebook.count_entries, body.student) > 1:
        raise HTTPException(403, "this student is in other contests too, so ask the server's owner")
    code, expires = await site.database.write(players.offer_transfer, body.student)
    return Transfer(code=code, expires=expires)
