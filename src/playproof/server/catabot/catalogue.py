"""The levels that every server has: the campaigns, and one level a day."""

import hashlib
import json
from functools import partial

from starlette.exceptions import HTTPException

from playproof import catabot
from playproof.server.catabot import kinds
from playproof.server.catabot.work.levels import daily_level, level_row
from playproof.server.services import Service, Services
from playproof.store import levels
from playproof.store.database import Record

_DAILY_SECONDS = 60.0


class Catalogue(Service):
    def __init__(self, site: Services) -> None:
        super().__init__(site)
        self.campaigns = {kind: self._stored(kind) for kind in kinds.NAMES}

    def _stored(self, kind: str) -> list[Record]:
        """A level that a later version changes gets a new key, so old plays still replay."""
        wanted = {}
        for number, level in enumerate(catabot.campaign(kind), 1):
            digest = hashlib.sha256(json.dumps(level.setup, sort_keys=True).encode()).hexdigest()
            # A level keeps the number in its name when a new lesson moves it along the campaign.
            first_number = int(level.name.rpartition("-")[2])
            wanted[f"campaign:{kind}:{first_number}:{digest[:16]}"] = level_row(level, number)
        with self.site.database.transaction() as connection:
            return levels.keep_current(connection, wanted)

    def level(self, kind: str, number: int) -> Record:
        campaign = self.campaigns[kind]
        if not 1 <= number <= len(campaign):
            raise HTTPException(
                404, f"there is no level {number} here: the last is {len(campaign)}"
            )
        return campaign[number - 1]

    async def daily(self, date: str) -> int:
        """The id of a day's level, which is made when the day's first player asks for it."""
        key = f"daily:{date}"
        make = partial(self.site.pool.run, daily_level, date, party=key, seconds=_DAILY_SECONDS)
        return await self.site.levels.keep(key, make)
