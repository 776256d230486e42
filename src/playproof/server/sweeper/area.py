"""What the sweeper adds to the server."""

from playproof.server.services import Area, Page
from playproof.server.sweeper import analysing, daily, helping, playing, starting
from playproof.server.sweeper.session import SweeperSession

SWEEPER = Area(
    routers=(starting.router, playing.router, daily.router, helping.router, analysing.router),
    pages={"/sweeper": Page("sweeper", "Sweeper · Playproof")},
    games={"sweeper": SweeperSession},
    body_limits={"/api/sweeper": 2 * 2**20},
    worker_modules=(f"{__package__}.work.boards", "playproof.sweeper.generator.making"),
)
