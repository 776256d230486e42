"""One worker process, which Pebble starts, talks to, times and stops.

Each worker is a Pebble pool of one process. A larger one would choose the process for a call
itself, and the studio needs a call to reach the process that has its program warm.
"""

import asyncio
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from ctypes import c_int64
from typing import TypeVar

from pebble import ProcessExpired, ProcessPool

from playproof.base.errors import LimitReached
from playproof.server.workers import inside

R = TypeVar("R")

MEMORY = 2 * 2**30

# Requests come before quick work, and quick work before slow work.
_NICENESS, _SLOW_NICENESS = 2, 7
_GRACE_SECONDS = 0.5  # for work to notice that its budget has run out, before it is killed
_PROGRESS_SECONDS = 0.1

if sys.platform == "win32":
    _CONTEXT = multiprocessing.get_context("spawn")
else:
    _CONTEXT = multiprocessing.get_context("forkserver")


def preload(modules: Iterable[str]) -> None:
    """Have these modules imported once, in a process of which each worker then starts as a copy."""
    # Each thread of these libraries would take memory that counts against a worker's limit.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    _CONTEXT.set_forkserver_preload(["pebble", inside.__name__, *modules])


class Worker:
    """A process that stays warm between calls, and makes one at a time. It starts when needed."""

    def __init__(self, memory: int = MEMORY) -> None:
        self._memory = memory
        self._done = _CONTEXT.RawValue(c_int64)
        arguments = (memory, _NICENESS, self._done)
        self._pool = ProcessPool(1, initializer=inside.set_up, initargs=arguments, context=_CONTEXT)
        self._pid: asyncio.Future[int] | None = None
        #: False once a call has been cut short. Such a worker is only fit to be closed.
        self.usable = True
        #: Whether its priority has been lowered, which cannot be undone.
        self.slow = False

    async def start(self) -> None:
        """Wait until it can take a call."""
        if self._pid is None:
            self._pid = asyncio.get_running_loop().run_in_executor(None, self._start)
        await asyncio.shield(self._pid)

    def _start(self) -> int:
        return self._pool.schedule(os.getpid).result()

    def lower_priority(self) -> None:
        if not self.slow and self._pid is not None and sys.platform != "win32":
            niceness = os.getpriority(os.PRIO_PROCESS, 0) + _SLOW_NICENESS
            with suppress(ProcessLookupError):
                os.setpriority(os.PRIO_PROCESS, self._pid.result(), niceness)
        self.slow = True

    async def call(
        self,
        work: Callable[[], R],
        seconds: float,
        on_progress: Callable[[int], None] | None = None,
    ) -> R:
        """Run `work` in a started worker. Raises LimitReached, or the work's own error.

        BrokenProcessPool means that the process died while it was idle, before the work began.
        """
        if not self._pool.active:
            self.usable = False
            raise BrokenProcessPool
        self._done.value = 0
        scheduled = self._pool.submit(inside.call, seconds + _GRACE_SECONDS, work, seconds)
        result = asyncio.wrap_future(scheduled)
        try:
            while on_progress and not result.done():
                await asyncio.wait([result], timeout=_PROGRESS_SECONDS)
                on_progress(self._done.value)
            return await result
        except (asyncio.CancelledError, BrokenProcessPool):
            result.cancel()
            self.usable = False
            raise
        except TimeoutError:
            reason = f"the time limit of {seconds:g} s ran out"
        except MemoryError:
            reason = f"the solver stopped, being over its memory limit of {self._memory >> 20} MiB"
        except ProcessExpired:
            reason = f"the solver stopped, likely over its memory limit of {self._memory >> 20} MiB"
        self.usable = False
        raise LimitReached(reason)

    async def close(self) -> None:
        """End the process, whatever it is doing."""
        if self._pid is not None:
            await asyncio.gather(self._pid, return_exceptions=True)
            self._pool.stop()  # type: ignore[no-untyped-call]
            await asyncio.to_thread(self._pool.join)
