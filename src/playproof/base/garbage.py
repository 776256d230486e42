"""Searches make many objects and few cycles, so Python's usual pace of collecting wastes time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_THRESHOLDS = (50_000, 20, 20)


def collect_seldom() -> None:
    """For the rest of a process that is our own."""
    gc.set_threshold(*_THRESHOLDS)


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For a while, inside someone else's program."""
    usual = gc.get_threshold()
    collect_seldom()
    try:
        yield
    finally:
        if usual != _THRESHOLDS:  # otherwise another thread may have put the usual ones back
            gc.set_threshold(*usual)
