"""The levels that every server has: three campaigns, and one level a day."""

import asyncio
import hashlib
import json
from datetime import UTC, datetime

from starlette.exceptions import HTTPException

from playproof import catabot
from playproof.catabot.campaigns import GAMES
from playproof.server import tasks
from playproof.server.runner import Runner
from playproof.store import levels
from playproof.store.database import Database, Record


def today() -> str:
    return datetime.now(UTC).date().isoformat()


class Catalogue:
    def __init__(self, database: Database, runner: Runner) -> None:
        self._database = database
        self._runner = runner
        self._making = asyncio.Lock()
        self.campaigns = {kind: self._stored(kind) for kind in GAMES}

    def _stored(self, kind: str) -> list[Record]:
        """A level that a later version changes gets a new key, so old plays still replay."""
        wanted = {}
        for number, level in enumerate(catabot.campaign(kind), 1):
            digest = hashlib.sha256(json.dumps(level.setup, sort_keys=True).encode()).hexdigest()
            wanted[f"campaign:{kind}:{number}:{digest[:16]}"] = tasks.level_row(level, number)
        with self._database.transaction() as connection:
            return levels.keep_current(connection, wanted)

    def level(self, kind: str, number: int) -> Record:
        campaign = self.campaigns[kind]
        if not 1 <= number <= len(campaign):
            raise HTTPException(404, f"the {kind} campaign has levels 1 to {len(campaign)}")
        return campaign[number - 1]

    async def daily(self, date: str) -> int:
        """The id of a day's level, which the first player of the day causes to be made."""
        key = f"daily:{date}"
        async with self._making:
            if stored := await self._database.read(levels.with_key, key):
                return int(stored.id)
            level = await self._runner.run(tasks.daily_level, date, seconds=60)
            return await self._database.write(levels.keep, key, level)
