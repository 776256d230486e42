"""What a pool of workers offers, and the pool of this machine's processes."""

import os
import signal
import time
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from playproof.base.errors import PlayproofError

T = TypeVar("T")


class ChunkResult(NamedTuple):
    """The results of a chunk's jobs, up to the first that failed, and the time that they took."""

    results: list[Any]
    error: PlayproofError | None
    seconds: float


class Chunk(NamedTuple):
    """Jobs that travel together, as some take less time than a journey."""

    work: Callable[[Any], Any]
    jobs: list[Any]

    def run(self) -> ChunkResult:
        results, start = [], time.perf_counter()
        try:
            for job in self.jobs:
                results.append(self.work(job))
        except PlayproofError as error:
            return ChunkResult(results, error, 0)
        return ChunkResult(results, None, time.perf_counter() - start)


class Pool(Protocol):
    def size(self) -> int:
        """How many workers there are now, and at least one."""

    def send(self, chunk: Chunk) -> Callable[[], ChunkResult]:
        """Start the jobs, and give a function that waits for them."""

    def close(self) -> None:
        """Drop the jobs that are left."""


class Processes:
    def __init__(self, count: int) -> None:
        from concurrent.futures import ProcessPoolExecutor

        self._count = count
        self._executor = ProcessPoolExecutor(count, initializer=_follow_parent)

    def size(self) -> int:
        return self._count

    def send(self, chunk: Chunk) -> Callable[[], ChunkResult]:
        future = _unless_broken(lambda: self._executor.submit(chunk.run))
        return lambda: _unless_broken(future.result)

    def close(self) -> None:
        # Shutting down alone would wait for jobs whose results nobody wants.
        for process in list(self._executor._processes.values()):
            process.terminate()
        self._executor.shutdown(cancel_futures=True)


def _unless_broken(call: Callable[[], T]) -> T:
    from concurrent.futures import BrokenExecutor

    try:
        return call()
    except BrokenExecutor:
        raise PlayproofError("a worker process died, perhaps for lack of memory") from None


def _follow_parent() -> None:
    """The parent alone acts on Ctrl-C. If it is killed, its workers must not wait for ever."""
    from multiprocessing import parent_process
    from threading import Thread

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_with_parent, daemon=True).start()
