"""What leaves a worker: JSON of a bounded size."""

import json
from collections.abc import Callable

from playproof.base.errors import LimitReached

MAX_BYTES = 16 * 2**20


def as_json(function: Callable[..., object], *args: object) -> str:
    """A program can make answers of any size, and the server has no memory limit to catch them."""
    text = json.dumps(function(*args), separators=(",", ":"))
    if len(text) > MAX_BYTES:
        raise LimitReached(f"the answer is larger than the limit of {MAX_BYTES >> 20} MiB")
    return text
