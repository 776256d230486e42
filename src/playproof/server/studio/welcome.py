"""The studio's two routes for anyone: neither runs a program."""

from base64 import b64decode
from functools import cache

from fastapi import APIRouter, Request, Response
from pydantic import Field

from playproof.base.errors import PlayproofError
from playproof.base.files import decode
from playproof.base.source import Source
from playproof.ceptre.frontend.files import example_names, example_source
from playproof.server.access import Anyone, rate
from playproof.server.http.bodies import Body, Title
from playproof.server.http.replies import Reply, json_reply
from playproof.server.studio.access import is_local

router = APIRouter(tags=["studio"])


class File(Body):
    name: Title
    data: str = Field(description="In base64.")


class Example(Reply):
    name: str
    about: str
    source: str


class Welcome(Reply):
    allowed: bool = Field(description="Whether this caller may run programs.")
    examples: list[Example]


class FileText(Reply):
    text: str


@cache
def _examples() -> list[dict[str, str]]:
    return [
        {"name": each.name, "about": each.text.partition("\n")[0].lstrip("% "), "source": each.text}
        for each in map(example_source, example_names())
    ]


@router.get("/api/studio", response_model=Welcome)
async def welcome(request: Request, caller: Anyone) -> Response:
    """The examples, and whether this caller may run programs."""
    allowed = is_local(request) or (caller is not None and caller.role == "owner")
    return json_reply({"allowed": allowed, "examples": _examples()})


@router.post(
    "/api/studio/decode",
    response_model=FileText,
    dependencies=[rate("files", per_second=5, burst=200)],
)
async def read_file(body: File) -> Response:
    """A file's text, in whichever encoding the commands would read it."""
    try:
        data = b64decode(body.data, validate=True)
    except ValueError:
        raise PlayproofError("`data` must be base64") from None
    return json_reply({"text": Source(decode(data, body.name)).text})
