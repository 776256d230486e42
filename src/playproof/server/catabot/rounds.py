"""The background jobs of an open problem. Only one process at a time holds its `advance`."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection

from playproof.server.catabot.uploads import stored_upload
from playproof.server.catabot.work import opening as work
from playproof.server.catabot.work.pools import Standing
from playproof.server.services import Services
from playproof.store import pooling, problems
from playproof.store.jobs import Change, Job
from playproof.store.outcome import POOL, STANDING

#: A round waits this long before it reads the plays, so the moves of that time need no request.
PAUSE_SECONDS = 1.0

#: The least and the most for a search that players bring about. New levels wait for it to end.
SEARCH_SECONDS = (3.0, 20.0)

_LONGEST_SEARCH = 3600.0
_SPARE_SECONDS = 600.0  # for loading the pool, and for checking and writing out a proof

R = TypeVar("R")


async def advance(site: Services, job: Job) -> Change | None:
    """Take in what players have done, and search again if any of it is new."""
    await asyncio.sleep(PAUSE_SECONDS)
    database, problem = site.database, job.problem_id
    stored = await database.read(_pool_of, problem, "open")
    if stored is None:
        return None
    upload = await database.read(stored_upload, problem)
    backlog = await database.read(pooling.backlog, problem)
    if any(backlog):
        done = await _slowly(site, work.gather, upload, *stored, backlog)
        if len(backlog.plays) == pooling.PLAYS_AT_ONCE:
            done = done._replace(unfinished=True)
        await database.write(pooling.store_round, job, done)
        stored = await database.read(_pool_of, problem, "open")
    if stored is None or not stored[1].has_news:
        return None
    seconds = _search_seconds(upload.seconds, stored[1])
    done = await _slowly(site, work.search, upload, *stored, seconds, seconds=seconds)
    return partial(pooling.store_round, job=job, done=done)


def _search_seconds(first: float, standing: Standing) -> float:
    """Repeating a search gains little, so each one that the owner asks for doubles the total."""
    if standing.owner_asked:
        return min(max(first, standing.seconds), _LONGEST_SEARCH)
    least, most = SEARCH_SECONDS
    return min(max(first, least), most)


async def try_alone(site: Services, job: Job) -> Change | None:
    """Once a problem is proved, find out whether the machine needed the players."""
    stored = await site.database.read(_pool_of, job.problem_id, "proved")
    if stored is None:
        return None
    pool, standing = stored
    prover = (await site.database.read(stored_upload, job.problem_id)).prover
    alone = await _slowly(site, work.try_alone, pool, prover, seconds=standing.seconds)
    texts = {STANDING: standing._replace(alone=alone).dumps()}
    return partial(problems.put, problem=job.problem_id, texts=texts)


async def _slowly(site: Services, task: Callable[..., R], *args: object, seconds: float = 0) -> R:
    limit = seconds + _SPARE_SECONDS
    return await site.pool.run(task, *args, party=__name__, seconds=limit, pace="slow")


def _pool_of(connection: Connection, problem: int, status: str) -> tuple[str, Standing] | None:
    row = problems.get(connection, problem)
    pool, standing = (problems.document(connection, problem, name) for name in (POOL, STANDING))
    if row is None or row.status != status or pool is None or standing is None:
        return None
    return pool, Standing.parse(standing)
