"""What the catabot games add to the server."""

from playproof.catabot.games import GAMES
from playproof.server.catabot import (
    contests,
    derived,
    gradebook,
    helping,
    leaderboards,
    playing,
    problems,
    progress,
    reports,
    sheets,
)
from playproof.server.catabot.background import Background
from playproof.server.catabot.catalogue import Catalogue
from playproof.server.catabot.session import CatabotSession
from playproof.server.services import Area, Page

CATABOT = Area(
    routers=(
        playing.router,
        progress.router,
        leaderboards.router,
        derived.router,
        helping.router,
        problems.router,
        contests.router,
        sheets.router,
        gradebook.router,
        reports.router,
    ),
    pages={
        "/catabot": Page("catabot", "Catabots · Playproof"),
        "/owner": Page("owner", "Problems and contests · Playproof"),
        "/teacher": Page("owner", "Your contest · Playproof"),
    },
    games={"catabot": CatabotSession},
    services=(Catalogue, Background),
    body_limits={"/api/problems": 32 * 2**20},
    worker_modules=(f"{__package__}.work.plays", *(f"{game}.kind" for game in GAMES.values())),
)
