"""Group commit: the actions that arrive during one write to disk share the next."""

import asyncio

from playproof.store import plays
from playproof.store.database import Database, Gone
from playproof.store.plays import StoredAction

_BATCH = 500

_Waiting = tuple[StoredAction, "asyncio.Future[bool]"]


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Waiting] = []
        self._writer: asyncio.Task[None] | None = None

    async def append(self, action: StoredAction) -> bool:
        """Returns once the action is on disk, or with False if its number was taken."""
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((action, stored))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._drain())
        return await asyncio.shield(stored)

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_BATCH], self._waiting[_BATCH:]
            try:
                await self._database.write(plays.append_all, [action for action, _ in batch])
            except Gone:  # one that has lost its race must not fail the others
                await asyncio.gather(*(self._write_alone(*entry) for entry in batch))
            except Exception as error:
                for _, stored in batch:
                    stored.set_exception(error)
            else:
                for _, stored in batch:
                    stored.set_result(True)

    async def _write_alone(self, action: StoredAction, stored: "asyncio.Future[bool]") -> None:
        try:
            stored.set_result(await self._database.write(plays.append, action))
        except Exception as error:
            stored.set_exception(error)
