"""The application: services, middleware and routers put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version

from fastapi import FastAPI

from playproof.server import errors
from playproof.server.limits import Limits
from playproof.server.runner import MEMORY
from playproof.server.services import Services
from playproof.store.database import Database

# Modules of this package that have a `router`. Routes are tried in order, so the busiest is first.
ROUTERS = (
    "routes.plays",
    "routes.players",
    "routes.progress",
    "routes.derived",
    "routes.problems",
    "routes.contests",
    "routes.reports",
    "routes.health",
    "sweeper.playing",
    "sweeper.analysing",
    "studio.routes",
    "pages",
)


def create_app(database: Database, *, owner_token: str | None, memory: int = MEMORY) -> FastAPI:
    """A server on a database that has been migrated."""
    site = Services(database, owner_token, memory)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with site.running():
            yield

    # FastAPI's own documentation pages would load scripts from another host.
    app = FastAPI(
        title="Playproof",
        version=version("playproof"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.site = site
    errors.install(app)
    app.add_middleware(
        Limits,
        rates=site.rates,
        may_upload=lambda headers: site.gate.require(headers, "owner", "teacher"),
    )
    for name in ROUTERS:
        app.include_router(import_module(f"playproof.server.{name}").router)
    return app
