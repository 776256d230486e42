"""The application: the table of areas, put together with the services and the middleware."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI

from playproof.server.catabot.area import CATABOT
from playproof.server.common import moves, pages
from playproof.server.common.area import COMMON
from playproof.server.http import errors
from playproof.server.http.limits import Limits
from playproof.server.services import Services
from playproof.server.studio.area import STUDIO
from playproof.server.sweeper.area import SWEEPER
from playproof.server.workers.process import MEMORY
from playproof.store.database import Database

AREAS = (COMMON, CATABOT, SWEEPER, STUDIO)

# Routes are tried in order, so the busiest come first.
ROUTERS: tuple[APIRouter, ...] = (
    moves.router_for([game for area in AREAS for game in area.games.values()]),
    *(router for area in AREAS for router in area.routers),
    pages.router_for({path: page for area in AREAS for path, page in area.pages.items()}),
)


def create_app(database: Database, *, owner_token: str | None, memory: int = MEMORY) -> FastAPI:
    """A server on a database that has been migrated. Each worker may use `memory` bytes."""
    app = _with_routes()
    site = app.state.site = Services(AREAS, database, owner_token, memory)
    errors.install(app)
    app.add_middleware(
        Limits,
        rates=site.rates,
        body_limits={path: size for area in AREAS for path, size in area.body_limits.items()},
        may_upload=lambda headers: site.gate.require(headers, "owner", "teacher"),
    )
    return app


def schema() -> dict[str, Any]:
    """The OpenAPI document, from which the pages' types are generated."""
    return _with_routes().openapi()


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with app.state.site.running():
        yield


def _with_routes() -> FastAPI:
    app = FastAPI(
        title="Playproof",
        version=version("playproof"),
        lifespan=_lifespan,
        responses=errors.RESPONSES,
        # FastAPI's own documentation pages would load scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    for router in ROUTERS:
        app.include_router(router)
    return app
