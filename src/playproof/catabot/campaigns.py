"""The levels that come with the games, each with a winning play at par."""

from importlib.resources import files

from playproof.base.errors import PlayproofError
from playproof.base.stored import parse_json
from playproof.catabot.records import Level, load_levels

GAMES = ("propositional", "first-order", "deduction")


def campaign(game: str) -> list[Level]:
    """The levels of `propositional`, `first-order` or `deduction`, easiest first."""
    if game not in GAMES:
        raise PlayproofError(f"the game must be one of {', '.join(GAMES)}, not `{game}`")
    if game == "first-order":
        from playproof.catabot.first_order.campaign import levels

        return list(levels())
    stored = files(f"playproof.catabot.{game}") / "campaign.json"
    return load_levels(parse_json(stored.read_text(encoding="utf-8"), stored.name))
