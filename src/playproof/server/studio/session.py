"""A playtester's play. Its program is a user's, so it runs in a worker and never in the server."""

import json
from typing import NamedTuple

from starlette.exceptions import HTTPException

from playproof.server.plays.session import Description, Session
from playproof.server.services import Services
from playproof.server.studio.running import THINKING_SECONDS
from playproof.server.studio.work import playing, playtesting
from playproof.server.studio.work.answers import as_json
from playproof.server.studio.work.programs import Draft
from playproof.store import playtests
from playproof.store.database import Gone, Record

TABLE = "playtest_plays"
TURN_SECONDS = 5.0

_MOST_CHARACTERS = 2**20  # of one play's moves


class Turn(NamedTuple):
    """What a playtester does. Chance and the computer then play until it is their turn again."""

    move: str | None = None
    reading: str | None = None
    go_on: bool = False
    move_words: str = ""


class PlaytestSession(Session[Turn]):
    """Its version is its number of moves, those of chance among them."""

    def __init__(self, site: Services, playtest: Record, row: Record) -> None:
        super().__init__(TABLE, row.id, row.player_id)
        # It never counts as `loaded`: its note can change, and a read costs little beside a worker.
        self.playtest_id: int = playtest.id
        self._site = site
        self._row = row

    @property
    def version(self) -> int:
        return int(self._row.length)

    async def catch_up(self) -> None:
        row = await self._site.database.read(playtests.find_play, self.playtest_id, id=self.id)
        if row is None:
            raise Gone("this play has been deleted")
        self._row = row

    async def attempt(self, action: Turn) -> Description | None:
        return await self._advance(
            playing.Request(
                action.move,
                action.reading,
                random=int(action.go_on),
                settle=True,
                known=self.version,
                move_words=action.move_words,
            )
        )

    async def describe(self) -> Description:
        """All the steps. In a new play, chance first makes the moves before the player's."""
        while not (description := await self._advance(playing.Request(settle=not self.version))):
            await self.catch_up()
        return description

    async def _advance(self, request: playing.Request) -> Description | None:
        database, row = self._site.database, self._row
        # The program is read each time, since many sessions would each hold a copy.
        playtest = await database.read(playtests.get, self.playtest_id)
        if playtest is None:
            raise Gone("this playtest has been deleted")
        answer = await self._site.pool.run(
            as_json,
            playtesting.playtest,
            Draft(playtest.source, playtest.name, playtest.trace),
            self.id,
            row.moves,
            request._replace(seed=row.seed),
            playtesting.Terms(playtest.show_state, tuple((playtest.computer or {}).items())),
            party=self.player,
            seconds=THINKING_SECONDS if playtest.computer else TURN_SECONDS,
            warm=self.key,
        )
        told = json.loads(answer)
        moves, ended = told.pop("moves"), told["view"]["ended"]
        if sum(map(len, moves)) > _MOST_CHARACTERS:
            raise HTTPException(409, "this play is too long to keep; start another")
        if (len(moves), ended) != (row.length, row.ended):
            extended = await database.write(playtests.extend, row, moves, ended)
            if extended is None:
                return None
            self._row = extended
        return {"id": self.id, "name": playtest.name, "note": row.note, **told}
