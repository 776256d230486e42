"""Where a batch of independent jobs runs.

A job draws its randomness from its own stream of the seed, and results come back in the order
of the jobs. So the answer does not depend on how many workers there are.
"""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from playproof.logic.errors import PlayproofError

J = TypeVar("J")
R = TypeVar("R")


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers(NamedTuple):
    """`jobs` processes on this machine. One means this process itself."""

    jobs: int = 1

    def map(self, work: Callable[[J], R], jobs: Iterable[J]) -> Iterator[R]:
        """The result of each job, in order. Jobs are drawn as needed, so there may be no end.

        With several workers, `work`, the jobs and the results must be picklable.
        """
        if self.jobs < 1:
            raise PlayproofError(f"jobs must be at least 1, not {self.jobs}")
        return map(work, jobs) if self.jobs == 1 else self._in_processes(work, iter(jobs))

    def _in_processes(self, work: Callable[[J], R], jobs: Iterator[J]) -> Iterator[R]:
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

        ahead = list(islice(jobs, 4 * self.jobs))
        if len(ahead) < 2:
            yield from map(work, ahead)
            return
        pool = ProcessPoolExecutor(min(self.jobs, len(ahead)), initializer=_ignore_interrupts)
        waiting = deque(pool.submit(work, job) for job in ahead)
        try:
            while waiting:
                result = waiting.popleft().result()
                waiting.extend(pool.submit(work, job) for job in islice(jobs, 1))
                yield result
        except BrokenProcessPool:
            raise PlayproofError("a worker process died, perhaps for lack of memory") from None
        finally:
            # Shutting down alone would wait for jobs whose results nobody wants.
            for process in list(pool._processes.values()):
                process.terminate()
            pool.shutdown(cancel_futures=True)


def _ignore_interrupts() -> None:
    """Ctrl-C reaches the whole process group; the parent alone should act on it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
