"""For proxies and monitors."""

from fastapi import APIRouter

from playproof.server.access import Site
from playproof.store import players

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def health(site: Site) -> dict[str, str]:
    """200 while the database answers, and otherwise 503."""
    await site.database.read(players.owner_hash)
    return {"status": "ok"}
