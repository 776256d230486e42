"""For proxies and monitors."""

from typing import Literal

from fastapi import APIRouter

from playproof.server.access import Site
from playproof.server.http.replies import Reply
from playproof.store import players

router = APIRouter(tags=["health"])


class Health(Reply):
    status: Literal["ok"]


@router.get("/healthz")
async def health(site: Site) -> Health:
    """200 while the database answers, and otherwise 503."""
    await site.database.read(players.owner_hash)
    return Health(status="ok")
