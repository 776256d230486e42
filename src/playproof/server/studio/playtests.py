"""Playtests: a link that plays a game without showing its rules, and the plays made there."""

import json
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Response
from pydantic import Field

from playproof.base.stored import Json
from playproof.play.chance import fresh_seed
from playproof.server.access import Id, Player, Site, found, rate
from playproof.server.bodies import Body, Count, Text
from playproof.server.replies import json_reply
from playproof.server.studio.access import DESIGNER
from playproof.server.studio.bodies import Phrase, Program
from playproof.server.studio.pools import Studio
from playproof.server.studio.work import playing
from playproof.server.studio.work.programs import Draft
from playproof.store import playtests
from playproof.store.database import Record
from playproof.store.schema import MAX_ID

designer = APIRouter(prefix="/api/studio/playtests", dependencies=[DESIGNER])
playtester = APIRouter(
    prefix="/api/playtests/{code}/plays",
    dependencies=[rate("playtest moves", per_second=200, burst=2000)],
)

TURN_SECONDS = 5.0

_MOST_CHARACTERS = 2**20  # of one play's moves

Code = Annotated[str, Path(max_length=80)]


class NewPlaytest(Program):
    show_state: bool = Field(True, description="Whether playtesters see the facts.")


class Opening(Body):
    open: bool


class NewPlay(Body):
    resume: bool = Field(False, description="Go on with the player's last play, if there is one.")


class Turn(Body):
    version: Count = Field(description="How many moves the play had when last seen.")
    move: Text | None = None
    reading: Phrase | None = None
    go_on: bool = Field(False, description="Let chance move, when it is not the player's turn.")
    move_words: Phrase = ""


class Note(Body):
    note: Annotated[Text, Field(max_length=2000)]


@designer.post("")
async def create(site: Site, studio: Studio, body: NewPlaytest) -> dict[str, int | str]:
    """Keep a copy of the program, to be played at `/playtest#CODE`."""
    draft = Draft(body.source, body.name, body.trace)
    await studio.playing.run(
        draft.source, playing.play, draft, [], playing.Request(), seconds=TURN_SECONDS
    )
    values = body.model_dump(exclude={"never"})
    return await site.database.write(playtests.create, **values)


@designer.get("")
async def listing(site: Site) -> Response:
    """Newest first."""
    return json_reply({"playtests": await site.database.read(playtests.listed)})


@designer.patch("/{id}", status_code=204)
async def change(site: Site, id: Id, body: Opening) -> None:
    """Close a link, or open it again. Its plays stay."""
    found(await site.database.write(playtests.set_open, id, body.open), "playtest")


@designer.delete("/{id}", status_code=204)
async def delete(site: Site, id: Id) -> None:
    """Delete a playtest with its plays."""
    found(await site.database.write(playtests.remove, id), "playtest")


@designer.get("/{id}/plays")
async def plays(site: Site, id: Id) -> Response:
    """The plays, the last touched first."""
    found(await site.database.read(playtests.get, id), "playtest")
    return json_reply({"plays": await site.database.read(playtests.plays_of, id)})


@designer.get("/{id}/plays/{play}")
async def recording(site: Site, id: Id, play: Annotated[int, Path(ge=0, le=MAX_ID)]) -> Response:
    """A play's moves, and the program that they were made in."""
    test = found(await site.database.read(playtests.get, id), "playtest")
    row = found(await site.database.read(playtests.find_play, id, id=play), "play")
    rules = {"source": test.source, "name": test.name, "trace": test.trace}
    return json_reply({**rules, "moves": row.moves})


async def _open(site: Site, code: str) -> Record:
    test = await site.database.read(playtests.with_code, code) if code.isprintable() else None
    if test is None or not test.open:
        raise HTTPException(404, "this playtest has been closed, or the link is wrong")
    return test


async def _own(site: Site, test: Record, player: int, play: int) -> Record:
    row = await site.database.read(playtests.find_play, test.id, id=play, player_id=player)
    return found(row, "play")


async def _advance(
    site: Site, studio: Studio, test: Record, play: Record, request: playing.Request
) -> Response:
    draft = Draft(test.source, test.name, test.trace)
    arguments = (draft, play.id, play.moves, request._replace(seed=play.seed), test.show_state)
    async with studio.playtesters.of(play.player_id):
        answer = await studio.playtesting.run(
            test.id, playing.playtest, *arguments, seconds=TURN_SECONDS
        )
    told: dict[str, Json] = json.loads(answer)
    moves, ended = told.pop("moves"), told["view"]["ended"]
    if sum(map(len, moves)) > _MOST_CHARACTERS:
        raise HTTPException(409, "this play is too long to keep; start another")
    changed = (len(moves), ended) != (play.length, play.ended)
    if changed and not await site.database.write(playtests.extend, play, moves, ended):
        raise _stale()
    return json_reply({"id": play.id, "name": test.name, "note": play.note, **told})


def _stale() -> HTTPException:
    return HTTPException(409, "the play has moved on since it was last seen")


@playtester.post("")
async def start(site: Site, studio: Studio, player: Player, code: Code, body: NewPlay) -> Response:
    """Start a play. Chance makes its moves until it is the player's turn."""
    test, play = await _open(site, code), None
    if body.resume:
        play = await site.database.read(playtests.find_play, test.id, player_id=player)
    if play is None:
        play = await site.database.write(playtests.start, test.id, player, fresh_seed())
    return await _advance(site, studio, test, play, playing.Request(settle=not play.length))


@playtester.post("/{id}/moves")
async def move(
    site: Site, studio: Studio, player: Player, code: Code, id: Id, body: Turn
) -> Response:
    """Make a move. The reply describes the steps from `version` on; a stale one gets 409."""
    test = await _open(site, code)
    play = await _own(site, test, player, id)
    if body.version != play.length:
        raise _stale()
    request = playing.Request(
        body.move,
        body.reading,
        random=int(body.go_on),
        settle=True,
        known=play.length,
        move_words=body.move_words,
    )
    return await _advance(site, studio, test, play, request)


@playtester.patch("/{id}", status_code=204)
async def note(site: Site, player: Player, code: Code, id: Id, body: Note) -> None:
    """Leave a note for the designer."""
    play = await _own(site, await _open(site, code), player, id)
    await site.database.write(playtests.annotate, play.id, body.note)
