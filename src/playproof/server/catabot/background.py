"""Work on problems that nobody waits for. The jobs are rows, so they outlive the process."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from cachetools import TTLCache

from playproof.base.errors import PlayproofError
from playproof.catabot.records import Level
from playproof.server.catabot import rounds
from playproof.server.catabot.uploads import stored_upload
from playproof.server.catabot.work import problems as work
from playproof.server.services import Service, Services
from playproof.server.workers.pool import Busy
from playproof.store import jobs, levels, pooling, problems
from playproof.store.database import Gone, Record, StorageError
from playproof.store.jobs import Change, Job
from playproof.store.outcome import OPEN, SPLIT, Outcome

log = logging.getLogger("playproof")

# Assembling has a lane of its own, so that a hard upload does not hold up a finished proof.
# Likewise one lane is always for open problems whose players wait for levels.
_LANES = (
    ("split", "finish"),
    ("split", "finish"),
    ("assemble",),
    ("advance",),
    ("advance", "alone"),
)
_ATTEMPTED = {
    "finish": "finish the proof",
    "assemble": "assemble the proof",
    "advance": "go on with the players' work",
    "alone": "try the problem alone",
}
_POLL_SECONDS = 1.0  # for jobs that another process asked for, or left behind
_LEVELS_AT_ONCE = 100  # in one transaction, since on SQLite every move waits for it
_SPARE_SECONDS = 30.0  # for reading and clausifying, which a search's own limit does not bound
_ASSEMBLY_SECONDS = 600.0

R = TypeVar("R")


class Background(Service):
    def __init__(self, site: Services) -> None:
        super().__init__(site)
        self._database = site.database
        self._bells = [asyncio.Event() for _ in _LANES]
        self._lanes: list[asyncio.Task[None]] = []
        self._asked: TTLCache[int, None] = TTLCache(1000, rounds.PAUSE_SECONDS)
        site.levels.on_win.append(self._after_win)
        site.levels.on_action.append(self._after_action)
        with site.database.transaction() as connection:
            pooling.ask_where_behind(connection)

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

    def _after_win(self, play: Record) -> None:
        if play.source in ("crowd", "contest"):
            self.wake()

    async def _after_action(self, play: Record) -> None:
        """Ask for a round of an open problem, unless one that will see this action is asked for."""
        if play.method == OPEN and play.problem_id not in self._asked:
            self._asked[play.problem_id] = None
            await self._database.write(jobs.ask, play.problem_id, "advance")
            self.wake()

    async def _lane(self, names: Collection[str], bell: asyncio.Event) -> None:
        last_fault = ""
        while True:
            bell.clear()
            try:
                while found := await self._database.read(jobs.find, names):
                    if job := await self._database.write(jobs.claim, *found):
                        await self._hold(job)
                        self.wake()  # one job may ask for another
                        last_fault = ""
            except Exception as error:  # the job's hold runs out, and it is tried again
                if str(error) != last_fault:
                    known = isinstance(error, PlayproofError)
                    log.error("background work is held up: %s", error, exc_info=not known)
                last_fault = str(error)
            # Not `wait_for`, which in Python 3.11 loses a cancellation that meets the bell.
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await bell.wait()

    async def _hold(self, job: Job) -> None:
        """Do a job, for as long as it is ours."""
        doing = asyncio.create_task(self._do(job))
        try:
            while not (await asyncio.wait([doing], timeout=jobs.HOLD_SECONDS / 4))[0]:
                if not await self._database.write(jobs.renew, job):
                    return
            with suppress(Gone):
                await self._database.write(jobs.finish, job, doing.result())
        except asyncio.CancelledError:
            with suppress(StorageError):
                await self._database.write(jobs.release, job)
            raise
        finally:
            doing.cancel()
            await asyncio.gather(doing, return_exceptions=True)

    async def _do(self, job: Job) -> Change | None:
        """Work a job out. Returns what to store."""
        problem = job.problem_id
        tasks: dict[str, Callable[[Job], Awaitable[Change | None]]] = {
            "split": self._split,
            "finish": self._finish,
            "assemble": self._assemble,
            "advance": partial(rounds.advance, self.site),
            "alone": partial(rounds.try_alone, self.site),
        }
        try:
            return await tasks[job.task](job)
        except (StorageError, Gone, Busy):
            raise
        except PlayproofError as error:
            outcome = Outcome.of_error(error)
        except Exception:
            log.exception("the %s of problem %d failed", job.task, problem)
            outcome = Outcome("failed", "the server has a fault; its log says where")
        if job.task == "split":
            return partial(problems.settle, problem=problem, was=["splitting"], outcome=outcome)
        # The players' work is kept, and asking the machine to finish tries again.
        detail = f"could not {_ATTEMPTED[job.task]}: {outcome.detail}"
        return partial(problems.remark, problem=problem, detail=detail)

    async def _run(self, function: Callable[..., R], *args: object, seconds: float) -> R:
        return await self.site.pool.run(
            function, *args, party=Background, seconds=seconds, pace="background"
        )

    async def _split(self, job: Job) -> Change:
        problem = job.problem_id
        await self._database.write(problems.unstage_levels, job)
        upload = await self._database.read(stored_upload, problem)
        seconds = 1.5 * upload.seconds + _SPARE_SECONDS
        outcome = await self._run(work.split, upload, seconds=seconds)
        for batch in _batches(outcome.levels):
            await self._database.write(problems.stage_levels, job, batch)
        return partial(problems.settle, problem=problem, was=["splitting"], outcome=outcome)

    async def _finish(self, job: Job) -> Change:
        problem = job.problem_id
        seconds = (await self._database.read(stored_upload, problem)).seconds
        unsolved = {
            row.id: Level(row.name, row.kind, row.setup, None, row.solution, "", row.confirmed)
            for row in await self._database.read(problems.unsolved, problem)
        }
        won = await self._run(work.finish, unsolved, seconds, seconds=seconds + _ASSEMBLY_SECONDS)
        left = len(unsolved) - len(won)
        detail = f"the machine could not win {left} of the levels" if left else ""
        for batch in _batches(list(won.items())):
            await self._database.write(levels.offer_machine_plays, batch)
        return partial(problems.conclude_finishing, problem=problem, detail=detail)

    async def _assemble(self, job: Job) -> Change | None:
        problem = job.problem_id
        plays = await self._database.read(problems.best_plays, problem)
        if plays is None:
            return None
        upload = await self._database.read(stored_upload, problem)
        whole = await self._database.read(problems.document, problem, SPLIT)
        outcome = await self._run(work.assemble, upload, whole, plays, seconds=_ASSEMBLY_SECONDS)
        if outcome is None:
            return None
        shares = await self._database.read(problems.new_shares, problem, outcome.shares)
        for batch in _batches(shares):
            await self._database.write(problems.record_shares, job, batch)
        return partial(problems.settle, problem=problem, was=["open", "proved"], outcome=outcome)


def _batches(items: Sequence[R]) -> Iterator[Sequence[R]]:
    for first in range(0, len(items), _LEVELS_AT_ONCE):
        yield items[first : first + _LEVELS_AT_ONCE]
