"""A player's sweeper plays: finding them again, and acting in one as fast as hands can."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field, StringConstraints

from playproof.base.errors import IllegalMove
from playproof.server.access import Id, Player, Site
from playproof.server.http.bodies import Body, Count, Text
from playproof.server.http.replies import Reply, json_reply
from playproof.server.plays.level_session import MAX_ACTIONS, Action
from playproof.server.sweeper.replies import SweeperPlay
from playproof.server.sweeper.session import SweeperSession, action_of
from playproof.store import sweeper as store

router = APIRouter(prefix="/api/sweeper/plays", tags=["sweeper"])

# Only a replay tells whether a play is lost, so the list looks at this many and no more.
_RECENT_PLAYS = 30


class Batch(Body):
    version: Count = Field(description="The play's version as last seen. It makes a retry safe.")
    actions: list[Annotated[Text, StringConstraints(max_length=60)]] = Field(
        max_length=100, description="Each is a move, or `undo`, `redo` or `restart`."
    )


class UnfinishedPlay(Reply):
    id: int
    title: str
    played: float = Field(description="When it was last played, in seconds since 1970.")
    remaining: int = Field(description="The tiles still to be opened or painted.")


class UnfinishedPlays(Reply):
    plays: list[UnfinishedPlay]


@router.get("")
async def unfinished_plays(site: Site, player: Player) -> UnfinishedPlays:
    """The free games that the player has begun and not won, lost or given up, latest first."""
    found = []
    for row in await site.database.read(store.begun, player, _RECENT_PLAYS):
        session = await site.levels.open_as(SweeperSession, row.id, player)
        state = await session.state()
        if not state.mistake:
            found.append(UnfinishedPlay(**row._asdict(), remaining=state.remaining))
    return UnfinishedPlays(plays=found)


@router.get("/{id}", response_model=SweeperPlay)
async def sweeper_play(site: Site, player: Player, id: Id) -> Response:
    """A play as it stands."""
    return await site.plays.reply(await site.levels.open_as(SweeperSession, id, player))


@router.post("/{id}/actions", response_model=SweeperPlay)
async def act_in_order(site: Site, player: Player, id: Id, body: Batch) -> Response:
    """Make several actions in order, and pass over any that is not legal when its turn comes.

    A player who does not wait for replies may, for instance, click a tile that the click before
    has opened. Sending a batch again makes only what is still unmade. If the play has moved on in
    another way, the reply is a 409 with the `play` as it stands.
    """
    session = await site.levels.open_as(SweeperSession, id, player)
    batch = [action_of(text) for text in body.actions]
    async with session.batch_turn:
        async with session.turn:
            if not session.loaded:
                await session.catch_up()
            version, made = session.version, session.actions_since(body.version)
        unmade = _unmade(batch, made)
        if unmade is None or body.version > version:
            play = await site.plays.describe(session)
            return json_reply({"detail": "this play has moved on elsewhere", "play": play}, 409)
        for action in unmade:
            try:
                reply = await site.plays.act(session, action, version)
            except IllegalMove:
                if version >= MAX_ACTIONS:
                    raise
                continue
            if reply.status_code != 200:
                return reply
            version += 1
    return await site.plays.reply(session)


def _unmade(batch: Sequence[Action], made: Sequence[Action]) -> list[Action] | None:
    """The rest of a batch after the actions made, or None if those did not come from it."""
    rest = iter(batch)
    # Each `in` uses the iterator up as far as its match, so this tests for a subsequence.
    if all(action in rest for action in made):
        return list(rest)
    return None
