"""The tables. Every change here needs a migration, and a test compares the two.

Times are seconds since 1970. Tokens and transfer codes are stored only as hashes.
"""

import json
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

from playproof.base.stored import Json

MAX_ID = 2**31 - 1

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


class JsonText(TypeDecorator[Json]):
    """JSON kept as text, which means the same in both databases. None is NULL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Json, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(value, separators=(",", ":"))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Json:
        return None if value is None else json.loads(value)


def _numbered(name: str, *parts: Any) -> Table:
    """A table whose ids are never used again, since other processes may still remember them."""
    key = Column("id", Integer, primary_key=True)
    return Table(name, metadata, key, *parts, sqlite_autoincrement=True)


def _part_of(owner: str, **options: Any) -> Column[int]:
    """A reference to the row that this one is deleted with."""
    reference = ForeignKey(f"{owner}s.id", ondelete="CASCADE")
    return Column(f"{owner}_id", Integer, reference, **{"nullable": False, **options})


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


settings = Table(
    "settings", metadata, Column("name", Text, primary_key=True), _required("value", Text)
)

players = _numbered(
    "players",
    _required("name", Text),
    _required("skill", Double),  # the par of the levels that suit this player
    _required("created", Double),
)

tokens = Table(
    "tokens", metadata, Column("hash", Text, primary_key=True), _part_of("player", index=True)
)

transfers = Table(
    "transfers",
    metadata,
    _part_of("player", primary_key=True),
    _required("hash", Text, unique=True),
    _required("expires", Double),
)

contests = _numbered(
    "contests",
    _required("name", Text),
    _required("code", Text, unique=True),
    _required("teacher_hash", Text, unique=True),
    _required("starts", Double),
    _required("ends", Double),
    _required("hints", Boolean),
)

entries = Table(
    "entries",
    metadata,
    _part_of("contest", primary_key=True),
    _part_of("player", primary_key=True, index=True),
)

problems = _numbered(
    "problems",
    _part_of("contest", nullable=True),
    _required("name", Text),
    _required("options", JsonText),
    _required("status", Text),
    _required("detail", Text, default=""),
    Column("kind", Text),
    Column("method", Text),
    Column("length", Integer),
    _required("created", Double),
)

# A problem's large texts: its source, its split, and each form of its proof.
documents = Table(
    "documents",
    metadata,
    _part_of("problem", primary_key=True),
    Column("name", Text, primary_key=True),
    _required("text", Text),
)

levels = _numbered(
    "levels",
    _part_of("problem", nullable=True, index=True),
    Column("key", Text, unique=True),  # of a level that any process may come to add
    _required("name", Text),
    Column("number", Integer),
    _required("kind", Text),
    _required("setup", JsonText),
    Column("par", Integer),
    _required("solution", JsonText),
    _required("lesson", Text, default=""),
    _required("confirmed", Boolean, default=True),
    Column("queue", Integer),  # where it waits for the crowd; lower queues go out first
    _required("difficulty", Double, default=0.0),
    _required("out_until", Double, default=0.0),
    Column("best_length", Integer),
    Column("best_moves", JsonText),
    Column("best_by", Text),  # `players` or `machine`
    Column("best_player_id", Integer, ForeignKey("players.id", ondelete="SET NULL"), index=True),
    _required("best_hinted", Boolean, default=False),
    _required("share", Integer, default=0),  # the steps that its play gives its problem's proof
    Index("ix_levels_queue", "queue", "difficulty"),
)

contest_levels = Table(
    "contest_levels",
    metadata,
    _part_of("contest", primary_key=True),
    Column("number", Integer, primary_key=True),
    _part_of("level", index=True),
)

plays = _numbered(
    "plays",
    _part_of("player"),
    _part_of("level", index=True),
    _part_of("contest", nullable=True, index=True),
    _required("source", Text),
    _required("board", Text),  # the leaderboard that a win counts on, if not empty
    Column("number", Integer),
    _required("started", Double),
    _required("abandoned", Boolean, default=False),
    _required("hints", Integer, default=0),
    _required("hinted", Boolean, default=False),  # whether a hint has given a move away
    # The best win so far, since a won play can be undone and won again.
    Column("won", Double),
    Column("steps", Integer),
    Column("length", Integer),
    Column("moves", JsonText),
    Index("ix_plays_player_id", "player_id", "board", "level_id"),
)

# All that was done in a play, numbered from 1. The key lets only one writer add each number.
actions = Table(
    "actions",
    metadata,
    _part_of("play", primary_key=True),
    Column("number", Integer, primary_key=True),
    _required("verb", Text),
    _required("text", Text),
    _required("time", Double),
    sqlite_with_rowid=False,
)

# A player's derived rule, and the views in which it was first made, for a page to draw.
derived_rules = _numbered(
    "derived_rules",
    _part_of("player", index=True),
    _required("name", Text),
    _required("rule", JsonText),
    _required("example", JsonText),
)

bests = Table(
    "bests",
    metadata,
    _part_of("player", primary_key=True),
    Column("board", Text, primary_key=True),
    _part_of("level", primary_key=True),
    _required("stars", Integer),
    _required("steps", Integer),
    _required("reached", Double),
    Index("ix_bests_level_id", "level_id", "board"),
)

# Each player's sums over `bests`, kept up so that a leaderboard need not add them all.
standings = Table(
    "standings",
    metadata,
    Column("board", Text, primary_key=True),
    _part_of("player", primary_key=True, index=True),
    _required("stars", Integer),
    _required("solved", Integer),
    _required("steps", BigInteger),
    _required("reached", Double),
)

jobs = Table(
    "jobs",
    metadata,
    _part_of("problem", primary_key=True),
    Column("task", Text, primary_key=True),
    _required("asked", Integer),  # grows with each request, so one made meanwhile is not lost
    Column("holder", Text),
    _required("held_until", Double),
)

# A copy of a designer's program, which anyone with its code can play.
playtests = _numbered(
    "playtests",
    _required("code", Text, unique=True),
    _required("name", Text),
    _required("source", Text),
    _required("trace", Integer),
    _required("show_state", Boolean),
    _required("open", Boolean),
    _required("created", Double),
)

playtest_plays = _numbered(
    "playtest_plays",
    _part_of("playtest", index=True),
    _part_of("player", index=True),
    _required("seed", Integer),  # for chance's moves to come; those made are in `moves`
    _required("moves", JsonText),
    _required("length", Integer),
    Column("ended", Text),
    _required("note", Text),
    _required("updated", Double),
)

# A problem that stands for a claim about a program. `bridge` turns its model into a play.
questions = Table(
    "questions",
    metadata,
    _part_of("problem", primary_key=True),
    _required("pattern", Text),
    _required("claim", Text),
    _required("caveat", Text),
    _required("bridge", JsonText),
)
