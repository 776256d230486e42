"""What leaves a worker: JSON of a bounded size, and progress at a bounded rate."""

import json
from collections.abc import Callable
from time import monotonic

from playproof.base.errors import LimitReached
from playproof.server.worker import report_progress

MAX_BYTES = 16 * 2**20

_PROGRESS_SECONDS = 0.1


def as_json(function: Callable[..., object], *args: object) -> str:
    """A program can make answers of any size, and the server has no memory limit to catch them."""
    text = json.dumps(function(*args), separators=(",", ":"))
    if len(text) > MAX_BYTES:
        raise LimitReached(f"the answer is larger than the limit of {MAX_BYTES >> 20} MiB")
    return text


class Progress:
    """Is told how much more is done, and reports the total."""

    def __init__(self) -> None:
        self._done = 0
        self._due = 0.0

    def __call__(self, more: int) -> None:
        self._done += more
        if (now := monotonic()) >= self._due:
            self._due = now + _PROGRESS_SECONDS
            report_progress(self._done)
