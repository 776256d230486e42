"""Background work that any process may take up.

A process holds a job for a few seconds at a time. If it dies, the hold runs out and the job is
done again, so every task must be safe to repeat.
"""

import secrets
import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, delete, select, update

from playproof.store.database import upsert
from playproof.store.schema.catabot import jobs

HOLD_SECONDS = 5.0

#: What a job has worked out, to be stored in the transaction that ends it.
Change = Callable[[Connection], None]


class Job(NamedTuple):
    problem_id: int
    task: str
    asked: int
    holder: str

    @property
    def row(self) -> ColumnElement[bool]:
        return and_(
            jobs.c.problem_id == self.problem_id,
            jobs.c.task == self.task,
            jobs.c.holder == self.holder,
        )


def ask(connection: Connection, problem: int, task: str) -> None:
    connection.execute(
        upsert(connection, jobs)
        .values(problem_id=problem, task=task, asked=1, held_until=0)
        .on_conflict_do_update(
            index_elements=["problem_id", "task"], set_={"asked": jobs.c.asked + 1}
        )
    )


def find(connection: Connection, tasks: Collection[str]) -> tuple[int, str] | None:
    """A job that nobody holds."""
    found = connection.execute(
        select(jobs.c.problem_id, jobs.c.task)
        .where(jobs.c.task.in_(tasks), jobs.c.held_until < time.time())
        .order_by(jobs.c.held_until, jobs.c.problem_id)
        .limit(1)
    ).first()
    return None if found is None else (found.problem_id, found.task)


def claim(connection: Connection, problem: int, task: str) -> Job | None:
    """Take a job, unless another process was quicker."""
    holder, now = secrets.token_hex(8), time.time()
    asked = connection.scalar(
        update(jobs)
        .where(jobs.c.problem_id == problem, jobs.c.task == task, jobs.c.held_until < now)
        .values(holder=holder, held_until=now + HOLD_SECONDS)
        .returning(jobs.c.asked)
    )
    return None if asked is None else Job(problem, task, asked, holder)


def renew(connection: Connection, job: Job) -> bool:
    """Hold a job for longer. False if it has been deleted or taken over."""
    statement = update(jobs).where(job.row).values(held_until=time.time() + HOLD_SECONDS)
    return connection.execute(statement).rowcount > 0


def release(connection: Connection, job: Job) -> None:
    """Give a job up. It goes behind those that wait, so that a busy problem starves no other."""
    connection.execute(update(jobs).where(job.row).values(holder=None, held_until=time.time() - 1))


def finish(connection: Connection, job: Job, change: Change | None) -> None:
    """End a job and store its result. If it was asked for again meanwhile, it runs once more."""
    # A holder that has been replaced may have worked from older plays than its successor.
    if connection.scalar(select(jobs.c.task).where(job.row)) is None:
        return
    if change is not None:
        change(connection)
    connection.execute(delete(jobs).where(job.row, jobs.c.asked == job.asked))
    release(connection, job)


def pending(connection: Connection, problem: int) -> bool:
    return connection.scalar(select(jobs.c.task).filter_by(problem_id=problem).limit(1)) is not None
