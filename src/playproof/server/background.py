"""Splitting, finishing and assembling. The jobs are rows, so they outlive the process."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection

from playproof.base.errors import LimitReached, PlayproofError, printable
from playproof.catabot.records import Level
from playproof.server import tasks
from playproof.server.runner import Worker
from playproof.store import jobs, problems
from playproof.store.database import Database, Gone, StorageError
from playproof.store.jobs import Job
from playproof.store.outcome import INCLUDES, SOURCE, SPLIT, Outcome

log = logging.getLogger("playproof")

# Assembling has a lane of its own, so that a hard upload does not hold up a finished proof.
_LANES = (("split", "finish"), ("split", "finish"), ("assemble",))
_POLL_SECONDS = 1.0  # for jobs that another process asked for, or left behind
_IDLE_SECONDS = 60.0
_SPARE_SECONDS = 30.0  # for reading and clausifying, which a search's own limit does not bound
_ASSEMBLY_SECONDS = 600.0

Change = Callable[[Connection], None]


class Background:
    def __init__(self, database: Database, memory: int) -> None:
        self._database = database
        self._memory = memory
        self._bells = [asyncio.Event() for _ in _LANES]
        self._lanes: list[asyncio.Task[None]] = []

    def start(self) -> None:
        self._lanes = [
            asyncio.create_task(self._lane(names, bell))
            for names, bell in zip(_LANES, self._bells, strict=True)
        ]

    def wake(self) -> None:
        for bell in self._bells:
            bell.set()

    async def close(self) -> None:
        for lane in self._lanes:
            lane.cancel()
        await asyncio.gather(*self._lanes, return_exceptions=True)

    async def _lane(self, names: Collection[str], bell: asyncio.Event) -> None:
        worker, last_used, last_fault = Worker(self._memory), time.monotonic(), ""
        try:
            while True:
                bell.clear()
                try:
                    while found := await self._database.read(jobs.find, names):
                        if job := await self._database.write(jobs.claim, *found):
                            await self._hold(job, worker)
                            self.wake()  # one job may ask for another
                            last_used, last_fault = time.monotonic(), ""
                except Exception as error:  # the job's hold runs out, and it is tried again
                    if str(error) != last_fault:
                        known = isinstance(error, PlayproofError)
                        log.error("background work is held up: %s", error, exc_info=not known)
                    last_fault = str(error)
                if time.monotonic() > last_used + _IDLE_SECONDS:
                    await worker.kill()
                # Not `wait_for`, which in Python 3.11 loses a cancellation that meets the bell.
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await bell.wait()
        finally:
            await worker.kill()

    async def _hold(self, job: Job, worker: Worker) -> None:
        """Do a job, for as long as it is ours."""
        work = asyncio.create_task(self._do(job, worker))
        try:
            while not (await asyncio.wait([work], timeout=jobs.HOLD_SECONDS / 4))[0]:
                if not await self._database.write(jobs.renew, job):
                    return
            with suppress(Gone):
                await self._database.write(jobs.finish, job, work.result())
        except asyncio.CancelledError:
            with suppress(StorageError):
                await self._database.write(jobs.release, job)
            raise
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)

    async def _do(self, job: Job, worker: Worker) -> Change | None:
        """Work a job out. Returns what to store."""
        problem = job.problem_id
        task = {"split": self._split, "finish": self._finish, "assemble": self._assemble}[job.task]
        try:
            return await task(problem, worker)
        except (StorageError, Gone):
            raise
        except PlayproofError as error:
            status = "unknown" if isinstance(error, LimitReached) else "failed"
            outcome = Outcome(status, printable(str(error)))
        except Exception:
            log.exception("the %s of problem %d failed", job.task, problem)
            outcome = Outcome("failed", "the server has a fault; its log says where")
        if job.task == "split":
            return partial(problems.settle, problem=problem, was=["splitting"], outcome=outcome)
        # The players' work is kept, and asking the machine to finish tries again.
        detail = f"could not {job.task} the proof: {outcome.detail}"
        return partial(problems.remark, problem=problem, detail=detail)

    async def _split(self, problem: int, worker: Worker) -> Change:
        upload = await self._database.read(_upload, problem)
        seconds = 1.5 * upload.seconds + _SPARE_SECONDS
        outcome = await worker.call(tasks.split, upload, seconds=seconds)
        return partial(problems.settle, problem=problem, was=["splitting"], outcome=outcome)

    async def _finish(self, problem: int, worker: Worker) -> Change:
        seconds = (await self._database.read(_upload, problem)).seconds
        unsolved = {
            row.id: Level(row.name, row.kind, row.setup, None, row.solution, "", row.confirmed)
            for row in await self._database.read(problems.unsolved, problem)
        }
        won = await worker.call(
            tasks.finish, unsolved, seconds, seconds=seconds + _ASSEMBLY_SECONDS
        )
        left = len(unsolved) - len(won)
        detail = f"the machine could not win {left} of the levels" if left else ""
        return partial(problems.fill, problem=problem, won=won, detail=detail)

    async def _assemble(self, problem: int, worker: Worker) -> Change | None:
        plays = await self._database.read(problems.best_plays, problem)
        if plays is None:
            return None
        upload = await self._database.read(_upload, problem)
        whole = await self._database.read(problems.document, problem, SPLIT)
        outcome = await worker.call(tasks.assemble, upload, whole, plays, seconds=_ASSEMBLY_SECONDS)
        if outcome is None:
            return None
        return partial(problems.settle, problem=problem, was=["open", "proved"], outcome=outcome)


def _upload(connection: Connection, problem: int) -> tasks.Upload:
    row, text = problems.get(connection, problem), problems.document(connection, problem, SOURCE)
    if row is None or text is None:
        raise Gone("this problem has been deleted")
    includes = json.loads(problems.document(connection, problem, INCLUDES) or "{}")
    return tasks.Upload(row.name, text, includes, **row.options)
