"""Uploaded problems, their documents, and their progress."""

import json
import time
from collections.abc import Mapping, Sequence

from sqlalchemy import (
    Connection,
    bindparam,
    case,
    delete,
    distinct,
    exists,
    func,
    insert,
    select,
    update,
)

from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.store import contests, jobs, scores
from playproof.store.database import Query, Record
from playproof.store.jobs import Job
from playproof.store.outcome import INCLUDES, OPEN, PRIVATE, SOURCE, Outcome
from playproof.store.schema.catabot import documents, problems
from playproof.store.schema.players import players
from playproof.store.schema.plays import levels, plays
from playproof.store.schema.studio import questions

_STAGED = 100  # added to the queue of a level that is not yet to be lent
_CORRECTABLE = ("failed", "unknown", "satisfiable")

# An open problem's levels come and go. Those count that are on offer, or were won.
_COUNTED = levels.c.number.is_not(None) & (~levels.c.withdrawn | levels.c.best_by.is_not(None))


def create(
    connection: Connection,
    name: str,
    text: str,
    includes: Mapping[str, str] | None,
    options: Mapping[str, Json],
    contest: int | None,
) -> int:
    """Add a problem, and ask for it to be split."""
    problem = _add(connection, name, text, includes, options, contest)
    jobs.ask(connection, problem, "split")
    return problem


def create_exercises(
    connection: Connection,
    contest: int,
    sheet: str,
    exercises: Sequence[tuple[str, Mapping[str, Json], Outcome]],
) -> None:
    """Add problems whose levels are made already, in order. Each is a name, options and outcome."""
    for name, options, outcome in exercises:
        problem = _add(connection, name, sheet, None, options, contest)
        connection.execute(insert(levels), [{**r, "problem_id": problem} for r in outcome.levels])
        settle(connection, problem, ["splitting"], outcome)


def correct(
    connection: Connection,
    problem: int,
    name: str,
    text: str,
    includes: Mapping[str, str],
    options: Mapping[str, Json],
) -> None:
    """Replace a problem that has no levels, and ask for it to be split. Its includes stay."""
    blank = {"detail": "", "kind": None, "method": None, "length": None}
    changed = connection.execute(
        update(problems)
        .where(problems.c.id == problem, problems.c.id.in_(_correctable()))
        .values(name=name, options=options, status="splitting", **blank)
    )
    if not changed.rowcount:
        raise PlayproofError("this problem can no longer be changed; upload a new one")
    files = json.loads(document(connection, problem, INCLUDES) or "{}") | dict(includes)
    connection.execute(delete(documents).filter_by(problem_id=problem))
    put(connection, problem, {SOURCE: text, INCLUDES: json.dumps(files)})
    jobs.ask(connection, problem, "split")


def _correctable() -> Query:
    """Changing a problem would lose its players' work, or falsify the studio's claim about it."""
    own = problems.alias()
    return select(own.c.id).where(
        own.c.status.in_(_CORRECTABLE),
        ~exists().where(levels.c.problem_id == own.c.id),
        ~exists().where(questions.c.problem_id == own.c.id),
    )


def is_correctable(connection: Connection, problem: int) -> bool:
    """Whether `correct` would accept it."""
    return connection.scalar(_correctable().filter_by(id=problem)) is not None


def _add(
    connection: Connection,
    name: str,
    text: str,
    includes: Mapping[str, str] | None,
    options: Mapping[str, Json],
    contest: int | None,
) -> int:
    row = {"name": name, "options": options, "contest_id": contest, "created": time.time()}
    statement = insert(problems).values(status="splitting", **row).returning(problems.c.id)
    problem: int = connection.execute(statement).scalar_one()
    put(connection, problem, {SOURCE: text, INCLUDES: json.dumps(includes or {})})
    return problem


def put(connection: Connection, problem: int, texts: Mapping[str, str]) -> None:
    """Store documents of a problem, by name."""
    for name, text in texts.items():
        key = {"problem_id": problem, "name": name}
        connection.execute(delete(documents).filter_by(**key))
        connection.execute(insert(documents), {**key, "text": text})


def get(connection: Connection, problem: int) -> Record | None:
    return connection.execute(select(problems).where(problems.c.id == problem)).first()


def remove(connection: Connection, problem: int) -> None:
    """Delete a problem with its levels and plays. Stars won for the crowd stay on its board."""
    statement = delete(problems).where(problems.c.id == problem)
    contest = connection.scalar(statement.returning(problems.c.contest_id))
    if contest is not None:
        scores.recount(connection, scores.contest_board(contest))


def document(connection: Connection, problem: int, name: str) -> str | None:
    query = select(documents.c.text).filter_by(problem_id=problem, name=name)
    return connection.scalars(query).first()


def unstage_levels(connection: Connection, job: Job) -> None:
    """Delete the levels that an earlier try at splitting has left."""
    if _is_splitting(connection, job):
        connection.execute(delete(levels).filter_by(problem_id=job.problem_id))


def stage_levels(connection: Connection, job: Job, rows: Sequence[Mapping[str, Json]]) -> None:
    """Add some of a problem's levels. Nobody is lent them until `settle` opens the problem."""
    if _is_splitting(connection, job):
        staged = [
            {**row, "problem_id": job.problem_id, "queue": _staged(row["queue"])} for row in rows
        ]
        connection.execute(insert(levels), staged)


def _staged(queue: int | None) -> int | None:
    return None if queue is None else queue + _STAGED


def _is_splitting(connection: Connection, job: Job) -> bool:
    """Renewing the job also keeps another process from taking it over during this transaction."""
    status = select(problems.c.status).filter_by(id=job.problem_id)
    return jobs.renew(connection, job) and connection.scalar(status) == "splitting"


def settle(connection: Connection, problem: int, was: Sequence[str], outcome: Outcome) -> None:
    """Store an outcome, unless the status has left `was`: then another process got there first.

    Its levels must have been staged. Each statement here covers many levels, since on SQLite every
    move waits for this transaction.
    """
    fields = ("status", "detail", "length", "kind", "method")
    values = {name: getattr(outcome, name) for name in fields}
    row = connection.execute(
        update(problems)
        .where(problems.c.id == problem, problems.c.status.in_(was))
        .values({name: value for name, value in values.items() if value is not None})
        .returning(problems.c.contest_id)
    ).first()
    if row is None:
        return
    put(connection, problem, outcome.documents)
    queued = update(levels).where(levels.c.problem_id == problem, levels.c.queue.is_not(None))
    if outcome.status == "open" and row.contest_id is None:
        connection.execute(queued.values(queue=levels.c.queue - _STAGED))
    else:
        connection.execute(queued.values(queue=None))
    if outcome.status == "open":
        if row.contest_id is not None:
            playable = select(levels.c.id).filter_by(problem_id=problem, best_length=None)
            ids = connection.scalars(playable.order_by(levels.c.number)).all()
            contests.add_levels(connection, row.contest_id, ids)
        jobs.ask(connection, problem, "assemble")  # there may be nothing to play


def new_shares(
    connection: Connection, problem: int, shares: Mapping[str, int]
) -> list[dict[str, int]]:
    """Each `level` whose share of the proof's steps changes, with its new `share`."""
    stored = select(*levels.c["id", "name", "share"]).filter_by(problem_id=problem)
    return [
        {"level": level, "share": shares.get(name, 0)}
        for level, name, share in connection.execute(stored)
        if share != shares.get(name, 0)
    ]


def record_shares(connection: Connection, job: Job, changes: Sequence[Mapping[str, int]]) -> None:
    if jobs.renew(connection, job):
        connection.execute(update(levels).where(levels.c.id == bindparam("level")), changes)


def remark(connection: Connection, problem: int, detail: str) -> None:
    """Say why an open problem is not getting on."""
    still_open = update(problems).filter_by(id=problem, status="open")
    connection.execute(still_open.values(detail=detail))


def conclude_finishing(connection: Connection, problem: int, detail: str) -> None:
    """Once the machine's plays are stored: say what it could not win, and have the rest joined."""
    remark(connection, problem, detail)
    jobs.ask(connection, problem, "advance" if has_pool(connection, problem) else "assemble")


def has_pool(connection: Connection, problem: int) -> bool:
    """Whether a problem's plays go into a pool, and are not joined."""
    method: str | None = connection.scalar(select(problems.c.method).filter_by(id=problem))
    return method == OPEN


def unsolved(connection: Connection, problem: int) -> Sequence[Record]:
    query = select(*levels.c["id", "name", "kind", "setup", "solution", "confirmed"])
    return connection.execute(
        query.filter_by(problem_id=problem, best_length=None).where(_COUNTED)
    ).all()


def best_plays(connection: Connection, problem: int) -> dict[str, list[str]] | None:
    """The shortest play of each solved level, or None while a winnable level has none."""
    own = levels.c.problem_id == problem
    missing = select(levels.c.id).where(own, levels.c.confirmed, levels.c.best_length.is_(None))
    if has_pool(connection, problem) or connection.scalar(missing.limit(1)) is not None:
        return None
    solved = select(levels.c.name, levels.c.best_moves).where(own, levels.c.best_length >= 0)
    return {row.name: row.best_moves for row in connection.execute(solved)}


def listed(connection: Connection, contest: int | None) -> Sequence[int]:
    """All problems, or one contest's, newest first."""
    query = select(problems.c.id).order_by(problems.c.id.desc())
    if contest is not None:
        query = query.filter_by(contest_id=contest)
    return connection.scalars(query).all()


def progress(connection: Connection, problem: int) -> dict[str, Json]:
    solved = connection.execute(
        select(
            func.count().label("levels"),
            func.count(levels.c.best_by).label("solved"),
            func.count(case((levels.c.best_by == "players", 1))).label("by_players"),
            func.count(case((levels.c.best_by == "machine", 1))).label("by_machine"),
            func.count(case((levels.c.best_hinted, 1))).label("hinted"),
        ).where(levels.c.problem_id == problem, _COUNTED)
    ).one()
    played = connection.execute(
        select(
            func.count().label("plays"), func.count(distinct(plays.c.player_id)).label("players")
        )
        .select_from(plays.join(levels))
        .where(levels.c.problem_id == problem)
    ).one()
    steps = select(func.sum(levels.c.share)).filter_by(problem_id=problem, best_by="players")
    names = connection.scalars(select(documents.c.name).filter_by(problem_id=problem))
    return {
        **solved._asdict(),
        **played._asdict(),
        "steps_by_players": connection.scalar(steps) or 0,
        "downloads": sorted(set(names) - set(PRIVATE)),
    }


def progress_by_level(connection: Connection, problem: int) -> list[dict[str, Json]]:
    out = levels.c.queue.is_not(None) & (levels.c.out_until > time.time())
    rows = connection.execute(
        select(
            *levels.c["number", "name", "par", "confirmed", "share"],
            levels.c.best_length.label("length"),
            levels.c.best_by.label("by"),
            levels.c.best_hinted.label("hinted"),
            players.c.name.label("player"),
            select(func.count()).where(plays.c.level_id == levels.c.id).label("plays"),
            out.label("out"),
        )
        .select_from(levels.outerjoin(players))
        .where(levels.c.problem_id == problem, _COUNTED)
        .order_by(levels.c.number)
    )
    return [row._asdict() for row in rows]
