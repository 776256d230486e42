"""What the studio adds to the server."""

from playproof.server.services import Area, Page
from playproof.server.studio import designing, editing, playtests, questions, solving, welcome

STUDIO = Area(
    routers=(
        welcome.router,
        designing.router,
        editing.router,
        solving.router,
        questions.router,
        playtests.designer,
        playtests.playtester,
    ),
    pages={
        "/studio": Page("studio", "Studio · Playproof"),
        "/playtest": Page("playtest", "Playtest · Playproof"),
    },
    body_limits={"/api/studio": 2 * 2**20},
    worker_modules=(f"{__package__}.work.playtesting",),
)
