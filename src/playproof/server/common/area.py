"""What the server has beside its games."""

from playproof.server.common import health, players
from playproof.server.services import Area, Page

COMMON = Area(routers=(players.router, health.router), pages={"/": Page("home", "Playproof")})
