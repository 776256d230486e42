"""Playtests: a link that plays a game without showing its rules, and the plays made there."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Response
from pydantic import Field

from playproof.play.chance import fresh_seed
from playproof.server.access import Id, Player, Site, found, rate
from playproof.server.http.bodies import Body, Count, Text
from playproof.server.http.replies import Reply, json_reply
from playproof.server.studio.access import DESIGNER
from playproof.server.studio.bodies import ComputerPlayers, Phrase, Program
from playproof.server.studio.replies import Ending, PlaytesterPlay, Recording
from playproof.server.studio.running import THINKING_SECONDS, quickly
from playproof.server.studio.session import TABLE, PlaytestSession, Turn
from playproof.server.studio.work import playtesting
from playproof.server.studio.work.computer import Skill
from playproof.server.studio.work.programs import Draft
from playproof.store import playtests
from playproof.store.database import Record
from playproof.store.schema import MAX_ID

designer = APIRouter(prefix="/api/studio/playtests", tags=["studio"], dependencies=[DESIGNER])
playtester = APIRouter(
    prefix="/api/playtests/{code}/plays",
    tags=["playtests"],
    dependencies=[rate("playtest moves", per_second=200, burst=2000)],
)

Code = Annotated[str, Path(max_length=80)]


class NewPlaytest(Program):
    show_state: bool = Field(True, description="Whether playtesters see the facts.")
    computer: ComputerPlayers = Field({})


class Opening(Body):
    open: bool


class NewPlaytestPlay(Body):
    resume: bool = Field(False, description="Go on with the player's last play, if there is one.")


class PlaytesterTurn(Body):
    version: Count = Field(description="How many moves the play had when last seen.")
    move: Text | None = None
    reading: Phrase | None = None
    go_on: bool = Field(False, description="Let chance move, when it is not the player's turn.")
    move_words: Phrase = ""


class Note(Body):
    note: Annotated[Text, Field(max_length=2000)]


class PlaytestLink(Reply):
    id: int
    code: str


class Playtest(PlaytestLink):
    name: str
    open: bool
    show_state: bool
    computer: dict[str, Skill] | None
    created: float
    plays: int


class Playtests(Reply):
    playtests: list[Playtest]


class PlaytestPlay(Reply):
    id: int
    player: str
    length: int
    ended: Ending | None
    note: str
    updated: float


class PlaytestPlays(Reply):
    plays: list[PlaytestPlay]


@designer.post("", response_model=PlaytestLink)
async def create(site: Site, body: NewPlaytest) -> Response:
    """Keep a copy of the program, to be played at `/playtest#CODE`."""
    draft = Draft(body.source, body.name, body.trace)
    terms = playtesting.Terms(body.show_state, tuple(body.computer.items()))
    seconds = THINKING_SECONDS if body.computer else None
    await quickly(site, playtesting.rehearse, draft, terms, seconds=seconds)
    values = body.model_dump(exclude={"never"})
    return json_reply(await site.database.write(playtests.create, **values))


@designer.get("", response_model=Playtests)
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


@designer.get("/{id}/plays", response_model=PlaytestPlays)
async def plays(site: Site, id: Id) -> Response:
    """The plays, the last touched first."""
    found(await site.database.read(playtests.get, id), "playtest")
    return json_reply({"plays": await site.database.read(playtests.plays_of, id)})


@designer.get("/{id}/plays/{play}", response_model=Recording)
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


async def _session(site: Site, playtest: Record, play: int, player: int) -> PlaytestSession:
    async def load(play: int, player: int) -> PlaytestSession | None:
        row = await site.database.read(playtests.find_play, playtest.id, id=play, player_id=player)
        return None if row is None else PlaytestSession(site, playtest, row)

    session = await site.plays.find(TABLE, play, player, load)
    return found(session if session.playtest_id == playtest.id else None, "play")


@playtester.post("", response_model=PlaytesterPlay)
async def start(site: Site, player: Player, code: Code, body: NewPlaytestPlay) -> Response:
    """Start a play. Chance makes its moves until it is the player's turn."""
    playtest, play = await _open(site, code), None
    if body.resume:
        play = await site.database.read(playtests.find_play, playtest.id, player_id=player)
    if play is None:
        play = await site.database.write(playtests.start, playtest.id, player, fresh_seed())
    session = await _session(site, playtest, play.id, player)
    return await site.plays.reply(session)


@playtester.post("/{id}/moves", response_model=PlaytesterPlay)
async def move(site: Site, player: Player, code: Code, id: Id, body: PlaytesterTurn) -> Response:
    """Make a move. The reply describes the steps from `version` on; a stale one gets 409."""
    session = await _session(site, await _open(site, code), id, player)
    turn = Turn(body.move, body.reading, body.go_on, body.move_words)
    return await site.plays.act(session, turn, body.version)


@playtester.patch("/{id}", status_code=204)
async def note(site: Site, player: Player, code: Code, id: Id, body: Note) -> None:
    """Leave a note for the designer."""
    session = await _session(site, await _open(site, code), id, player)
    await site.database.write(playtests.annotate, session.id, body.note)
