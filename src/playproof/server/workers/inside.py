"""What runs inside a worker process: its limits, and each call under its time budget."""

import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from ctypes import c_int64
from multiprocessing import parent_process
from multiprocessing.connection import wait
from typing import TypeVar

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached
from playproof.base.garbage import collect_seldom

R = TypeVar("R")

_SECRETS = ("PLAYPROOF_ADMIN_TOKEN", "PLAYPROOF_DB", "PGPASSWORD")

# In a worker, this is memory that the server can read too.
_done = c_int64()


def report_progress(more: int) -> None:
    """Add to the count that the caller's `on_progress` is told."""
    _done.value += more


def set_up(memory: int, niceness: int, done: c_int64) -> None:
    """Run once in each new worker. `memory` is its limit in bytes."""
    global _done
    _done = done
    for name in _SECRETS:
        os.environ.pop(name, None)
    gc.freeze()  # what has been imported stays, so no collection need look at it
    collect_seldom()
    os.dup2(2, 1)  # what solvers print belongs in the log
    # A solver that is busy in C runs no Python handler, but it cannot hold off the default one.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _end_with_the_server()
    if sys.platform != "win32":
        import resource

        os.setpgid(0, 0)  # Ctrl-C is for the server, which then ends its workers
        os.nice(niceness)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # RLIMIT_AS would also count the 4 GiB of addresses that wasmtime reserves and never uses.
        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def _end_with_the_server() -> None:
    """The server holds the other end of a pipe, which closes however the server ends."""
    server = parent_process()
    assert server is not None
    if sys.platform == "linux":
        import fcntl

        # The closing then raises SIGIO, which also ends a solver that never lets a thread run.
        fcntl.fcntl(server.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(server.sentinel, fcntl.F_SETFL, os.O_ASYNC)

    def watch() -> None:
        wait([server.sentinel])
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def call(work: Callable[[], R], seconds: float) -> R:
    """Work that heeds its budget stops by itself, and its worker stays warm."""
    try:
        with Budget(seconds) as budget:
            result = work()
        budget.check()  # the work may have taken the end of this budget for the end of its own
    except RecursionError:
        raise LimitReached("the input nests too deeply") from None
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)  # makes room to report it
        raise
    return result
