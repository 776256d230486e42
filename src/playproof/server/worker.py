"""The far side of `runner.Worker`: a process that calls functions under limits.

Messages are pickles, each after its length. A request is answered by `started`, any number of
`progress`, and then one of `result`, `error`, `memory` or `fault`.
"""

import ctypes
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from contextlib import suppress
from typing import IO, Any

from playproof.base.errors import LimitReached, PlayproofError

HEADER = 8
_GRACE = 5  # seconds that a call may outlive its limit, should the server not be there to end it
_NICENESS = 5
_PR_SET_PDEATHSIG = 1

_replies: IO[bytes] | None = None


def framed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(HEADER) + data


def report_progress(value: object) -> None:
    """Pass a value to the caller's `on_progress`. Outside a worker this does nothing."""
    _send("progress", value)


def _send(kind: str, value: object = None) -> None:
    if _replies is not None:
        _replies.write(framed((kind, value)))
        _replies.flush()


def _listen(requests: IO[bytes], inbox: "queue.Queue[bytes]") -> None:
    """Read on a thread of its own, so that the server's death is noticed in mid-call."""
    try:
        while header := requests.read(HEADER):
            inbox.put(requests.read(int.from_bytes(header)))
    finally:
        os._exit(0)


def _alarm(seconds: int) -> None:
    # A solver in C may never let that thread run, but it cannot hold off a signal.
    if sys.platform != "win32":
        signal.alarm(seconds)


def _limit(memory: int) -> None:
    if sys.platform == "linux":  # where a solver can be made to die with the server, at once
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if sys.platform != "win32":
        import resource

        os.nice(_NICENESS)  # requests come first
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # macOS refuses, as does a lower limit that is there already
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


def _answer(request: bytes) -> None:
    try:
        call: Any
        call, seconds = pickle.loads(request)
        _send("started")
        _alarm(int(seconds) + _GRACE)
        _send("result", call())
    except PlayproofError as error:
        _send("error", error)
    except RecursionError:
        _send("error", LimitReached("the input nests too deeply"))
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)
        _send("memory")
    except Exception:
        _send("fault", traceback.format_exc())
    finally:
        _alarm(0)


def serve() -> None:
    global _replies
    # Libraries print and read as they like, so the pipes move out of their way.
    requests, _replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    _limit(int(sys.argv[1]))
    with suppress(BrokenPipeError):
        while True:
            _answer(inbox.get())
    os._exit(0)
