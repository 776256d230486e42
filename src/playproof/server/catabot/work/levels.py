"""Levels as the store keeps them."""

import secrets

from playproof import catabot
from playproof.base.stored import Json
from playproof.catabot.records import Level

_DAILY_STEPS = (5, 9)


def level_row(level: Level, number: int | None) -> dict[str, Json]:
    return {
        "name": level.name,
        "number": number,
        "kind": level.game,
        "setup": level.setup,
        "par": level.par,
        "solution": list(level.solution),
        "lesson": level.lesson,
        "confirmed": level.confirmed,
        "difficulty": float(level.par or 0),
    }


def daily_level(date: str) -> dict[str, Json]:
    """The seed is secret, so that nobody can practise tomorrow's level."""
    settings = catabot.Settings(steps=_DAILY_STEPS)
    level = next(catabot.generate(1, seed=secrets.randbits(62), settings=settings))
    return level_row(level._replace(name=f"daily-{date}"), None)
