"""Derived rules: a player saves a run of moves, and makes it again on other pieces."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from playproof.catabot.derived import MAX_MOVES
from playproof.server.access import Id, Player, Site, found, rate
from playproof.server.catabot.kinds import Kind
from playproof.server.catabot.playing import WORKER_SECONDS
from playproof.server.catabot.replies import CatabotPlay, CatabotView
from playproof.server.catabot.session import CatabotSession
from playproof.server.catabot.work import plays as work
from playproof.server.http import limits
from playproof.server.http.bodies import Body, Count, Name
from playproof.server.http.replies import Reply, json_reply
from playproof.server.plays.level_session import Action
from playproof.store import derived
from playproof.store.database import Record

router = APIRouter(prefix="/api", tags=["derived rules"])


class NewRule(Body):
    name: Name
    moves: int = Field(ge=1, le=MAX_MOVES, description="How many of the play's last moves.")


class Use(Body):
    rule: Count
    pieces: list[Count] = Field(description="One for each of the rule's `pieces`, in order.")
    version: Count = Field(description="The play's version as last seen.")


class DerivedRule(Reply):
    id: int
    name: str
    kind: Kind
    moves: int
    pieces: list[int] = Field(description="What the rule took when it was saved.")
    before: CatabotView = Field(description="The view that it started from, without moves.")
    after: CatabotView = Field(description="The view that it led to, without moves.")


class DerivedRules(Reply):
    rules: list[DerivedRule]
    shared: list[DerivedRule] = Field(description="Other players' rules that have proved useful.")


def _described(row: Record) -> dict[str, Any]:
    kind, moves = row.rule["game"].removeprefix("catabot-"), len(row.rule["patterns"])
    return {"id": row.id, "name": row.name, "kind": kind, "moves": moves, **row.example}


@router.post("/plays/{id}/rules", response_model=DerivedRule, dependencies=[rate(*limits.HINTS)])
async def save(site: Site, player: Player, id: Id, body: NewRule) -> Response:
    """Save the last moves of a play as a rule, for any level of its game."""
    session = await site.levels.open_as(CatabotSession, id, player)
    played = await session.history()
    row = session.row
    rule, example = await site.pool.run(
        work.record_rule,
        row.kind,
        row.setup,
        played,
        body.moves,
        party=player,
        seconds=WORKER_SECONDS,
    )
    saved = await site.database.write(derived.add, player, body.name, rule, example)
    return json_reply(_described(saved))


@router.post("/plays/{id}/use", response_model=CatabotPlay, dependencies=[rate(*limits.HINTS)])
async def use(site: Site, player: Player, id: Id, body: Use) -> Response:
    """Make a rule's moves on these pieces. Each is checked and scored, and one undo takes all."""
    session = await site.levels.open_as(CatabotSession, id, player)
    played = await session.history()
    row, heading = session.row, " ".join(map(str, [body.rule, *body.pieces]))
    if body.version == session.version:
        rule = found(await site.database.read(derived.get, player, body.rule), "rule")
        arguments = (row.kind, row.setup, played, rule, body.pieces)
        moves = await site.pool.run(
            work.expand_rule, *arguments, party=player, seconds=WORKER_SECONDS
        )
        text = "\n".join([heading, *moves])
    else:  # a retry, if what was done at that version has the same heading
        done = (action.text for action in session.actions_since(body.version)[:1])
        text = next((each for each in done if each.startswith(f"{heading}\n")), heading)
    return await site.plays.act(session, Action("use", text), body.version)


@router.get("/rules", response_model=DerivedRules)
async def listing(site: Site, player: Player) -> Response:
    """The player's own rules, newest first, and the most useful of everyone else's."""
    own = await site.database.read(derived.of_player, player)
    useful = await site.database.read(derived.shared, player)
    # The name that its author gave a rule was not meant for everyone.
    shared = [{**_described(row), "name": f"Crowd trick {row.id}"} for row in useful]
    return json_reply({"rules": [*map(_described, own)], "shared": shared})


@router.delete("/rules/{id}", status_code=204)
async def delete(site: Site, player: Player, id: Id) -> None:
    """Plays that have used the rule keep its moves."""
    found(await site.database.write(derived.remove, player, id), "rule")
