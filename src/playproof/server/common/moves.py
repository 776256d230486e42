"""The routes that the plays of every game's levels share: moves, undo, redo and reset."""

import re
from collections.abc import Callable, Coroutine, Sequence
from functools import reduce
from operator import or_
from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import StringConstraints, ValidationError, create_model

from playproof.server.access import Id, Player, Site
from playproof.server.http.bodies import Text, Versioned
from playproof.server.http.errors import Failure
from playproof.server.plays.level_session import Action, LevelSession
from playproof.store import plays

_SMALL_ID = re.compile(r"[0-9]{1,9}")


class Move(Versioned):
    move: Annotated[Text, StringConstraints(max_length=2000)]


async def move(site: Site, player: Player, id: Id, body: Move) -> Response:
    """Make a move. It is on disk before the reply is sent."""
    return await _act(site, player, id, Action("move", " ".join(body.move.split())), body)


async def undo(site: Site, player: Player, id: Id, body: Versioned | None = None) -> Response:
    """Take back the last move, which refunds its step."""
    return await _act(site, player, id, Action("undo"), body)


async def redo(site: Site, player: Player, id: Id, body: Versioned | None = None) -> Response:
    """Make the move again that was last taken back."""
    return await _act(site, player, id, Action("redo"), body)


async def reset(site: Site, player: Player, id: Id, body: Versioned | None = None) -> Response:
    """Take back every move."""
    return await _act(site, player, id, Action("reset"), body)


async def _act(
    site: Site, player: int, play: int, action: Action, body: Versioned | None
) -> Response:
    session = await site.levels.find(play, player)
    return await site.plays.act(session, action, body.version if body else None)


async def show(site: Site, player: Player, id: Id) -> Response:
    return await site.plays.reply(await site.levels.open(id, player))


async def abandon(site: Site, player: Player, id: Id) -> None:
    """Give a play up, so that `resume` passes it over and a crowd level goes out again."""
    await site.levels.open(id, player)
    await site.database.write(plays.abandon, id, player)


class _MoveRoute(APIRoute):
    """Nearly every request is a move, and FastAPI's resolving of arguments is a third of its cost.

    So a well-formed move goes straight to `move`. Any other takes the usual way to its error.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        usual = super().get_route_handler()

        async def handle(request: Request) -> Response:
            site, headers, id = request.app.state.site, request.headers, request.path_params["id"]
            caller = await site.gate.identify(headers)
            plain = headers.get("content-type") == "application/json" and _SMALL_ID.fullmatch(id)
            if not (plain and caller and caller.role == "player"):
                return await usual(request)
            try:
                body = Move.model_validate_json(await request.body())
            except ValidationError:
                return await usual(request)
            return await move(site, caller.id, int(id), body)

        return handle


def router_for(games: Sequence[type[LevelSession]]) -> APIRouter:
    """The routes, declared to reply with a play of any of these games."""
    reply: Any = reduce(or_, [game.reply for game in games])
    conflict = create_model("Conflict", __base__=Failure, play=(reply, None))
    stale = {"model": conflict, "description": "The play has moved on. Here it is as it stands."}
    router = APIRouter(prefix="/api/plays/{id}", tags=["plays"], responses={409: stale})
    router.add_api_route(
        "/moves", move, methods=["POST"], response_model=reply, route_class_override=_MoveRoute
    )
    router.get("", response_model=reply)(show)
    router.post("/undo", response_model=reply)(undo)
    router.post("/redo", response_model=reply)(redo)
    router.post("/reset", response_model=reply)(reset)
    router.post("/abandon", status_code=204)(abandon)
    return router
