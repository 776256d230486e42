"""The pool: which work runs when, and in which worker.

Nobody can tell beforehand whether a board or a proof takes a millisecond or a minute. So work that
a player waits for starts in the quick lane, and moves to the slow lane if it soon proves slow. If
that lane is still full after a second, the work is stopped, and starts again when its turn there
comes. All work must therefore be safe to repeat. In return, it never holds the quick lane for long.
"""

import asyncio
import hashlib
import logging
import os
import pickle
from collections import Counter
from collections.abc import Callable, Hashable
from concurrent.futures.process import BrokenProcessPool
from contextlib import nullcontext
from functools import partial
from typing import Any, Literal, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from playproof.base.errors import PlayproofError
from playproof.server.workers.lanes import Lane
from playproof.server.workers.once import Once
from playproof.server.workers.process import MEMORY, Worker

R = TypeVar("R")

log = logging.getLogger("playproof")

#: `quick` may turn out slow. `slow` is known to be. Nobody waits for `background`.
Pace = Literal["quick", "slow", "background"]

QUICK_SECONDS = (0.25, 0.75)  # the waits before each try to move work to the slow lane
SLOW_PLACES, SLOW_SHARE, BACKGROUND_PLACES = 6, 3, 3
MOST_OF_ONE_PARTY, MOST_IN_ALL = 200, 5000  # requests under way

_ATTEMPTS = 20  # more than there are workers, each of which may have died
_IDLE_SECONDS = 300.0
_REMEMBERED_BYTES = 16 * 2**20
_REMEMBERED_HOMES = 1000


class Busy(PlayproofError):
    """Too much work is waiting. The same request may succeed later."""


class _Job(NamedTuple):
    work: Callable[[], Any]
    party: Hashable
    seconds: float
    warm: Hashable
    on_progress: Callable[[int], None] | None


class _TooSlow(Exception):
    """Work has outstayed the quick lane, and the slow lane has no place for it."""


class Pool:
    """Runs functions in worker processes, each of which may use `memory` bytes."""

    def __init__(self, memory: int = MEMORY) -> None:
        self._memory = memory
        self._lanes: dict[Pace, Lane] = {
            "quick": Lane(min(8, max(2, os.cpu_count() or 1))),
            "slow": Lane(SLOW_PLACES, share=SLOW_SHARE),
            "background": Lane(BACKGROUND_PLACES),
        }
        self._under_way: Counter[Hashable] = Counter()
        self._workers: set[Worker] = set()
        self._idle: dict[Worker, asyncio.TimerHandle] = {}  # the one used last comes last
        self._closing: set[asyncio.Task[None]] = set()
        self._homes: LRUCache[Hashable, Worker] = LRUCache(_REMEMBERED_HOMES)
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._once = Once()
        self._results: LRUCache[bytes, bytes] = LRUCache(_REMEMBERED_BYTES, getsizeof=len)

    async def run(
        self,
        function: Callable[..., R],
        /,
        *args: Any,
        party: Hashable,
        seconds: float,
        pace: Pace = "quick",
        warm: Hashable = None,
        on_progress: Callable[[int], None] | None = None,
    ) -> R:
        """Call a module-level function in a worker. Cancelling the call ends that worker.

        `party` is whom the work is for, and `seconds` is its budget once it runs. Calls with the
        same `warm` take turns, in the same worker if it is free, so that they find its caches.
        Raises the function's own error, LimitReached, or Busy if too much is waiting.
        """
        if self._under_way[party] >= MOST_OF_ONE_PARTY or self._under_way.total() >= MOST_IN_ALL:
            raise Busy("the server is busy; try again in a moment")
        job = _Job(partial(function, *args), party, seconds, warm, on_progress)
        turn = nullcontext() if warm is None else self._turns.setdefault(warm, asyncio.Lock())
        self._under_way[party] += 1
        try:
            async with turn:
                result: R = await self._run(pace, job)
            return result
        finally:
            self._under_way[party] -= 1
            if not self._under_way[party]:
                del self._under_way[party]

    async def run_once(
        self,
        function: Callable[..., R],
        /,
        *args: Any,
        party: Hashable,
        seconds: float,
        remember: bool = False,
    ) -> R:
        """As `run`, but identical calls that overlap share one run.

        With `remember`, later ones get its result too. That suits work whose result is as good on
        a busy machine as on an idle one.
        """
        key = hashlib.sha256(pickle.dumps((function, args))).digest()

        async def pickled_result() -> bytes:
            result = pickle.dumps(await self.run(function, *args, party=party, seconds=seconds))
            if remember and len(result) <= _REMEMBERED_BYTES:
                self._results[key] = result
            return result

        # Each caller gets a copy of its own, which it may change.
        copy: R = pickle.loads(self._results.get(key) or await self._once.do(key, pickled_result))
        return copy

    async def _run(self, pace: Pace, job: _Job) -> Any:
        for _ in range(_ATTEMPTS):
            try:
                return await self._run_in(pace, job)
            except _TooSlow:
                pace = "slow"
            except BrokenProcessPool:
                log.warning("an idle worker has died")
        raise Busy("the server's workers keep dying; try again in a moment")

    async def _run_in(self, pace: Pace, job: _Job) -> Any:
        await self._lanes[pace].enter(job.party)
        worker = call = None
        try:
            worker = self._take(job.warm, slow=pace != "quick")
            await worker.start()
            call = asyncio.create_task(worker.call(job.work, job.seconds, job.on_progress))
            if pace == "quick":
                if not await self._moves_to_slow_lane(call, job.party):
                    return call.result()
                pace = "slow"
            worker.lower_priority()
            return await call
        finally:
            if worker is not None:
                if call is None or call.cancel():
                    worker.usable = False
                self._give_back(worker, job.warm)
            self._lanes[pace].leave(job.party)

    async def _moves_to_slow_lane(self, call: asyncio.Task[Any], party: Hashable) -> bool:
        """False if the call ends first."""
        for seconds in QUICK_SECONDS:
            await asyncio.wait([call], timeout=seconds)
            if call.done():
                return False
            if self._lanes["slow"].try_enter(party):
                self._lanes["quick"].leave(party)
                return True
        raise _TooSlow

    def _take(self, warm: Hashable, *, slow: bool) -> Worker:
        """The worker that is warm for this, or else the last one used that is fit for the pace."""
        fitting = (worker for worker in reversed(self._idle) if worker.slow == slow)
        home = self._homes.get(warm)
        if worker := home if home in self._idle else next(fitting, None):
            self._idle.pop(worker).cancel()
            return worker
        if len(self._workers) >= sum(lane.places for lane in self._lanes.values()):
            self._retire(next(iter(self._idle)))
        worker = Worker(self._memory)
        self._workers.add(worker)
        return worker

    def _give_back(self, worker: Worker, warm: Hashable) -> None:
        if not (worker.usable and worker in self._workers):
            self._retire(worker)
            return
        loop = asyncio.get_running_loop()
        self._idle[worker] = loop.call_later(_IDLE_SECONDS, self._retire, worker)
        if warm is not None:
            self._homes[warm] = worker

    def _retire(self, worker: Worker) -> None:
        if worker in self._idle:
            self._idle.pop(worker).cancel()
        if worker in self._workers:
            self._workers.remove(worker)
            closing = asyncio.create_task(worker.close())
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)

    async def close(self) -> None:
        """End every worker."""
        for worker in list(self._workers):
            self._retire(worker)
        await asyncio.gather(*self._closing)
