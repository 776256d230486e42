"""The editor's routes: completion, what a name stands for, and renaming."""

from fastapi import APIRouter, Response
from pydantic import Field

from playproof.server.access import Site
from playproof.server.http.replies import Reply
from playproof.server.studio.access import DESIGNER
from playproof.server.studio.bodies import Phrase, Program
from playproof.server.studio.running import quickly
from playproof.server.studio.work import editing

router = APIRouter(prefix="/api/studio/editor", tags=["studio"], dependencies=[DESIGNER])


class Cursor(Program):
    line: int = Field(ge=1, le=10**7)
    column: int = Field(ge=1, le=10**7, description="In code points.")


class NameChange(Cursor):
    to: Phrase = Field(min_length=1)


class TextSpan(Reply):
    """Lines and columns count from 1. Columns and lengths are in code points."""

    line: int
    column: int
    length: int


class Completion(Reply):
    label: str
    kind: str
    detail: str


class Completions(Reply):
    word: TextSpan
    options: list[Completion] = Field(description="The likeliest first.")


class KnownName(Reply):
    word: TextSpan
    definition: TextSpan
    code: str
    comment: str


class NameAtCursor(Reply):
    name: KnownName | None


class Renamed(Reply):
    places: list[TextSpan]


@router.post("/completions", response_model=Completions)
async def completions(site: Site, body: Cursor) -> Response:
    """The words that could be typed at a cursor."""
    return await quickly(site, editing.complete, body.draft(), body.line, body.column, warm="text")


@router.post("/name", response_model=NameAtCursor)
async def name(site: Site, body: Cursor) -> Response:
    """What the name at a cursor stands for, and where it is declared."""
    return await quickly(site, editing.describe, body.draft(), body.line, body.column, warm="text")


@router.post("/rename", response_model=Renamed)
async def rename(site: Site, body: NameChange) -> Response:
    """Where to write a new name. Refused if that would change what the program means."""
    arguments = (body.line, body.column, body.to)
    return await quickly(site, editing.rename, body.draft(), *arguments, warm="text")
