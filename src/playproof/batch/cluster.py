"""A Dask cluster as a pool. Its scheduler gives a lost worker's jobs to another."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from typing import Any

from playproof.base.errors import PlayproofError
from playproof.batch.pools import Chunk, ChunkResult

try:
    import cloudpickle
    import distributed
except ImportError:
    raise PlayproofError("a cluster needs Dask: pip install distributed") from None

CONNECT_SECONDS = 10.0
WORKERLESS_SECONDS = 60.0  # a cluster may start workers only once it has jobs

_CENSUS_SECONDS = 1.0

# Engines keep state between jobs, and threads would gain nothing under Python's own lock.
_one_at_a_time = threading.Lock()


@cache
def _version() -> str:
    return version("playproof")


def run_chunk(wanted: str, chunk: bytes) -> bytes:
    """Both ways go as bytes, since Dask would take tuples and lists apart."""
    if wanted != _version():
        problem = f"a worker has Playproof {_version()}, where a seed means other plays than in"
        return pickle.dumps(ChunkResult([], PlayproofError(f"{problem} {wanted}"), 0))
    with _one_at_a_time:
        return pickle.dumps(pickle.loads(chunk).run())


class _Call:
    """Unpickling this runs the chunk, so that the task itself is plain `pickle.loads`.

    The scheduler then needs no Playproof, and a worker without it reports that, and lives.
    """

    def __init__(self, chunk: Chunk) -> None:
        self._arguments = _version(), cloudpickle.dumps(chunk)

    def __reduce__(self) -> tuple[Callable[[str, bytes], bytes], tuple[str, bytes]]:
        return run_chunk, self._arguments


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        try:
            distributed.comm.get_address_host_port(address)
        except (ValueError, NotImplementedError):
            raise PlayproofError(
                f"a scheduler's address is written like tcp://HOST:8786, not `{address}`"
            ) from None
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False, name="playproof"
            )
        except (OSError, TypeError) as error:  # the second is for TLS without its keys
            reason = error.__cause__ or error
            raise PlayproofError(f"no Dask scheduler answers at {address}: {reason}") from None
        self._workers = 0
        self._counted = -_CENSUS_SECONDS
        self._last_staffed = time.monotonic()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            raise PlayproofError("one job killed several workers, perhaps for memory") from None
        except ImportError as error:
            raise PlayproofError(f"a worker lacks a package: {error}") from None
        except (CancelledError, OSError, distributed.client.ClosedClientError):
            raise PlayproofError(f"the scheduler at {self._address} was lost") from None

    def size(self) -> int:
        if (now := time.monotonic()) > self._counted + _CENSUS_SECONDS:
            with self._explained():
                if self._client.status != "running":
                    raise CancelledError
                self._workers, self._counted = len(self._client.nthreads()), now
            if self._workers:
                self._last_staffed = now
            elif now > self._last_staffed + WORKERLESS_SECONDS:
                raise PlayproofError(
                    f"the cluster has had no worker for {WORKERLESS_SECONDS:g} s; "
                    f"start some with `dask worker {self._address}`"
                )
        return max(self._workers, 1)

    def send(self, chunk: Chunk) -> Callable[[], ChunkResult]:
        call, key = pickle.dumps(_Call(chunk)), f"playproof-{os.urandom(16).hex()}"
        with self._explained():
            future = self._client.submit(pickle.loads, call, key=key)
        return lambda: self._wait(future)

    def _wait(self, future: Any) -> ChunkResult:
        while True:
            with self._explained():
                try:
                    receipt: ChunkResult = pickle.loads(future.result(timeout=_CENSUS_SECONDS))
                    return receipt
                except TimeoutError:
                    pass
            self.size()

    def close(self) -> None:
        self._client.close()
