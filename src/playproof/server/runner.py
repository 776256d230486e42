"""Solver work, in subprocesses with limits on time and memory."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from playproof.base.errors import LimitReached, PlayproofError
from playproof.server.worker import HEADER, framed

R = TypeVar("R")

MEMORY = 2 * 2**30
_STARTING_SECONDS = 60  # for Python and the imports, which a call's own limit leaves out
_MAIN = "from playproof.server.worker import serve; serve()"
# Each thread of these libraries would reserve memory that counts against the limit.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}


class Busy(PlayproofError):
    """Too much work is waiting. The same request may succeed later."""


class Worker:
    """One process that stays warm between calls. It starts when needed, and again if killed."""

    def __init__(self, memory: int = MEMORY) -> None:
        self._memory = memory
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()

    async def call(
        self,
        function: Callable[..., R],
        /,
        *args: Any,
        seconds: float,
        on_progress: Callable[[Any], None] | None = None,
        **kwargs: Any,
    ) -> R:
        """Call a module-level function there. Raises LimitReached, or the function's own error.

        Calls take turns. Cancelling one that has begun kills the process.
        """
        request = framed((partial(function, *args, **kwargs), seconds))
        async with self._turn:
            try:
                kind, value = await self._exchange(request, seconds, on_progress)
            except BaseException as error:
                await self.kill()
                if isinstance(error, TimeoutError):
                    raise LimitReached(f"the time limit of {seconds:g} s ran out") from None
                if isinstance(error, asyncio.IncompleteReadError | ConnectionError):
                    raise LimitReached(f"the solver stopped, {self._short('likely')}") from None
                raise
            if kind == "memory":
                await self.kill()
                raise LimitReached(f"the solver stopped, {self._short('being')}")
        if kind == "result":
            result: R = value
            return result
        raise value if kind == "error" else RuntimeError(f"in a worker:\n{value}")

    def _short(self, how: str) -> str:
        return f"{how} over its memory limit of {self._memory >> 20} MiB"

    async def _exchange(
        self, request: bytes, seconds: float, on_progress: Callable[[Any], None] | None
    ) -> tuple[str, Any]:
        async with asyncio.timeout(_STARTING_SECONDS) as limit:
            if self._process is None or self._process.returncode is not None:
                self._process = await self._start()
            requests, replies = self._process.stdin, self._process.stdout
            assert requests
            assert replies
            requests.write(request)
            await requests.drain()
            while True:
                size = int.from_bytes(await replies.readexactly(HEADER))
                kind, value = pickle.loads(await replies.readexactly(size))
                if kind == "started":
                    limit.reschedule(asyncio.get_running_loop().time() + seconds)
                elif kind != "progress":
                    return kind, value
                elif on_progress is not None:
                    on_progress(value)

    async def _start(self) -> asyncio.subprocess.Process:
        secret = ("PLAYPROOF_ADMIN_TOKEN", "PLAYPROOF_DB", "PGPASSWORD")
        environment = {name: value for name, value in os.environ.items() if name not in secret}
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", _MAIN, str(self._memory)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=environment | _ONE_THREAD,
            start_new_session=True,  # Ctrl-C is for the server, which then ends its workers
        )

    async def kill(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(ProcessLookupError):
                process.kill()
            if process.stdout is not None:
                with suppress(RuntimeError):  # a call is still reading, and will meet the end
                    await process.stdout.read()  # `wait` would hang on a full pipe
            await process.wait()


class Runner:
    """A few workers, and a queue for them."""

    def __init__(self, size: int, *, queue: int, memory: int = MEMORY) -> None:
        self._workers = [Worker(memory) for _ in range(size)]
        self._idle = list(self._workers)
        self._free = asyncio.Semaphore(size)
        self._room = size + queue

    async def run(
        self, function: Callable[..., R], /, *args: Any, seconds: float, **kwargs: Any
    ) -> R:
        """As `Worker.call`. Raises Busy if the queue is full."""
        if not self._room:
            raise Busy("the server is busy; try again in a moment")
        self._room -= 1
        try:
            async with self._free:
                worker = self._idle.pop()  # the one used last, so that few are ever started
                try:
                    return await worker.call(function, *args, seconds=seconds, **kwargs)
                finally:
                    self._idle.append(worker)
        finally:
            self._room += 1

    async def close(self) -> None:
        for worker in self._workers:
            await worker.kill()
