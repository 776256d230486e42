"""Levels as the store keeps them."""

import secrets

from playproof import catabot
from playproof.base.stored import Json
from playproof.catabot.games import kind_named
from playproof.catabot.records import Level
from playproof.store.outcome import LATER, READY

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


def crowd_row(level: Level, number: int) -> dict[str, Json]:
    """A level of an uploaded problem, with its place in the crowd's queues."""
    row = level_row(level, number)
    row["difficulty"] = float(kind_named(level.game).difficulty(level))
    row["queue"] = READY if level.confirmed and not level.needs else LATER
    row |= {"best_length": None, "best_moves": None, "best_by": None}
    game = catabot.build_game(level.game, level.setup)
    if game.outcome(game.start()) is not None:  # nothing is left for a player to do
        row |= {"queue": None, "best_length": 0, "best_moves": [], "best_by": "machine"}
    return row


def daily_level(date: str) -> dict[str, Json]:
    """The seed is secret, so that nobody can practise tomorrow's level."""
    settings = catabot.Settings(steps=_DAILY_STEPS)
    level = next(catabot.generate(1, seed=secrets.randbits(62), settings=settings))
    return level_row(level._replace(name=f"daily-{date}"), None)
