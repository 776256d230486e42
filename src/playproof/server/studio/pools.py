"""The subprocesses that run programs, shared out so that an endless one holds up nobody else."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import Depends, FastAPI
from starlette.requests import HTTPConnection

from playproof.server.runner import Busy, Worker
from playproof.server.studio.work.answers import as_json

_WAITING = 200  # requests of one party


class Turns:
    """Lets each party do only so many things at once."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._doors: dict[Hashable, asyncio.Semaphore] = {}
        self._present: Counter[Hashable] = Counter()

    @asynccontextmanager
    async def of(self, party: Hashable) -> AsyncIterator[None]:
        if self._present[party] >= _WAITING:
            raise Busy("this program is busy; try again in a moment")
        self._present[party] += 1
        try:
            async with self._doors.setdefault(party, asyncio.Semaphore(self._at_once)):
                yield
        finally:
            self._present[party] -= 1
            if not self._present[party]:
                del self._present[party], self._doors[party]


class Pool:
    """Warm workers. A party gets at most `share` of them, and if it can the one it had last."""

    def __init__(self, size: int, *, share: int, memory: int) -> None:
        self._workers = [Worker(memory) for _ in range(size)]
        self._idle: dict[Worker, Hashable] = dict.fromkeys(self._workers)
        self._free = asyncio.Semaphore(size)
        self._turns = Turns(share)

    async def run(
        self,
        party: Hashable,
        function: Callable[..., object],
        *args: Any,
        seconds: float,
        on_progress: Callable[[int], None] | None = None,
    ) -> str:
        """The function's result, as JSON."""
        async with self._turns.of(party), self._free:
            # Failing that the one used last, so that few are ever started.
            worker = max(reversed(self._idle), key=lambda each: self._idle[each] == party)
            del self._idle[worker]
            try:
                return await worker.call(
                    as_json, function, *args, seconds=seconds, on_progress=on_progress
                )
            finally:
                self._idle[worker] = party

    async def close(self) -> None:
        for worker in self._workers:
            await worker.kill()


class Pools:
    def __init__(self, memory: int) -> None:
        self.checking = Pool(2, share=1, memory=memory)
        self.playing = Pool(4, share=1, memory=memory)
        self.analysing = Pool(4, share=3, memory=memory)
        self.playtesting = Pool(6, share=2, memory=memory)
        self.playtesters = Turns(1)


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    pools = app.state.studio = Pools(app.state.site.memory)
    try:
        yield
    finally:
        for pool in (pools.checking, pools.playing, pools.analysing, pools.playtesting):
            await pool.close()


async def _pools(request: HTTPConnection) -> Pools:
    pools: Pools = request.app.state.studio
    return pools


Studio = Annotated[Pools, Depends(_pools)]
