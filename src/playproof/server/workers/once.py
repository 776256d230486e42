"""Identical work that is asked for at the same time is done once."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, TypeVar

R = TypeVar("R")


class Once:
    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[Any]] = {}
        self._askers: Counter[Hashable] = Counter()

    async def do(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, R]]) -> R:
        """The result of the work under way with this key, or else of `work`.

        The work is cancelled only when all who asked for it have been.
        """
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(work())
        task: asyncio.Task[R] = self._tasks[key]
        self._askers[key] += 1
        try:
            return await asyncio.shield(task)
        finally:
            self._askers[key] -= 1
            if not self._askers[key]:
                del self._askers[key], self._tasks[key]
                task.cancel()
