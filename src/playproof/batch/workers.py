"""Where a batch of independent jobs runs.

A job draws its randomness from its own stream of the seed, and results come back in the order
of the jobs. So the answer does not depend on how many workers there are, or on where they are.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from playproof.base.errors import PlayproofError
from playproof.batch.pools import Chunk, ChunkResult, Pool, Processes

J = TypeVar("J")
R = TypeVar("R")

_AHEAD = 4  # chunks on their way, for each worker
_CHUNK_SECONDS = 0.25  # long beside the cost of sending one, short beside a person's patience


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers(NamedTuple):
    """`jobs` processes on this machine, where one means this process itself.

    With `cluster`, the address of a Dask scheduler, its workers are used instead.
    """

    jobs: int = 1
    cluster: str | None = None

    def map(self, work: Callable[[J], R], jobs: Iterable[J]) -> Iterator[R]:
        """The result of each job, in order. Jobs are drawn as needed, so there may be no end.

        With several workers, `work`, the jobs and the results must be picklable.
        """
        if self.jobs < 1:
            raise PlayproofError(f"jobs must be at least 1, not {self.jobs}")
        return map(work, jobs) if self == Workers() else self._spread(work, iter(jobs))

    def _spread(self, work: Callable[[J], R], jobs: Iterator[J]) -> Iterator[R]:
        pool: Pool
        if self.cluster is not None:
            from playproof.batch.cluster import Cluster

            pool = Cluster(self.cluster)
        elif len(first := list(islice(jobs, self.jobs))) > 1:
            pool, jobs = Processes(len(first)), chain(first, jobs)
        else:
            yield from map(work, first)
            return
        with closing(pool):
            yield from _in_order(pool, work, jobs)


def _in_order(pool: Pool, work: Callable[[J], R], jobs: Iterator[J]) -> Iterator[R]:
    waiting: deque[Callable[[], ChunkResult]] = deque()
    size = 1
    while True:
        while len(waiting) < _AHEAD * pool.size() and (some := list(islice(jobs, size))):
            waiting.append(pool.send(Chunk(work, some)))
        if not waiting:
            return
        results, error, seconds = waiting.popleft()()
        yield from results
        if error is not None:
            raise error
        size = max(1, int(len(results) * min(2, _CHUNK_SECONDS / (seconds or 1e-9))))
