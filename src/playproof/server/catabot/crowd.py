"""Handing a problem to the crowd."""

from collections.abc import Mapping

from playproof.server.catabot.background import Background
from playproof.server.services import Services
from playproof.store import problems

SPLIT_SECONDS = 30.0


async def submit(
    site: Services,
    name: str,
    format: str,
    text: str,
    *,
    game: str = "resolution",
    method: str = "auto",
    seconds: float = SPLIT_SECONDS,
    prover: str = "auto",
    includes: Mapping[str, str] | None = None,
    contest: int | None = None,
) -> int:
    """Store a problem, to be read and split in the background. Returns its id."""
    options = {"format": format, "game": game, "method": method, "seconds": seconds}
    options["prover"] = prover
    problem = await site.database.write(problems.create, name, text, includes, options, contest)
    site.service(Background).wake()
    return problem
