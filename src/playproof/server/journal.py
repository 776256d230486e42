"""Group commit: the actions that arrive during one write to disk share the next."""

import asyncio

from playproof.store import plays
from playproof.store.database import Database, Gone
from playproof.store.plays import Action

_Waiting = tuple[Action, "asyncio.Future[bool]"]


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Waiting] = []
        self._writer: asyncio.Task[None] | None = None

    async def append(self, action: Action) -> bool:
        """Returns once the action is on disk, or with False if its number was taken."""
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((action, stored))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._drain())
        return await asyncio.shield(stored)

    async def _drain(self) -> None:
        while self._waiting:
            batch: dict[int, _Waiting] = {}
            waiting, self._waiting = self._waiting, []
            for entry in waiting:  # one action of each play, since the answer is by play
                if batch.setdefault(entry[0].play_id, entry) is not entry:
                    self._waiting.append(entry)
            await self._write(list(batch.values()))

    async def _write(self, batch: list[_Waiting]) -> None:
        try:
            added = await self._database.write(plays.append, [action for action, _ in batch])
        except Exception as error:
            if isinstance(error, Gone) and len(batch) > 1:
                for entry in batch:  # one deleted play must not fail the others
                    await self._write([entry])
            else:
                for _, stored in batch:
                    stored.set_exception(error)
        else:
            for action, stored in batch:
                stored.set_result(action.play_id in added)
