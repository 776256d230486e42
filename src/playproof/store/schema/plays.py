"""Levels of any game, the plays of them, and scores."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from playproof.store.schema.columns import JsonText, metadata, numbered, part_of, required

levels = numbered(
    "levels",
    part_of("problem", nullable=True, index=True),
    Column("key", Text, unique=True),  # of a level that any process may come to add
    required("name", Text),
    Column("number", Integer),
    required("kind", Text),
    required("setup", JsonText),
    Column("par", Integer),
    required("solution", JsonText),
    required("lesson", Text, default=""),
    required("confirmed", Boolean, default=True),
    Column("queue", Integer),  # where it waits for the crowd; lower queues go out first
    required("difficulty", Double, default=0.0),
    required("out_until", Double, default=0.0),
    Column("best_length", Integer),
    Column("best_moves", JsonText),
    Column("best_by", Text),  # `players` or `machine`
    Column("best_player_id", Integer, ForeignKey("players.id", ondelete="SET NULL"), index=True),
    required("best_hinted", Boolean, default=False),
    required("share", Integer, default=0),  # the steps that its play gives its problem's proof
    required("withdrawn", Boolean, default=False),  # its open problem no longer needs it
    Index("ix_levels_queue", "queue", "difficulty"),
)

plays = numbered(
    "plays",
    part_of("player"),
    part_of("level", index=True),
    part_of("contest", nullable=True, index=True),
    required("source", Text),
    required("board", Text),  # the leaderboard that a win counts on, if not empty
    Column("number", Integer),
    required("started", Double),
    required("abandoned", Boolean, default=False),
    required("hints", Integer, default=0),
    required("hinted", Boolean, default=False),  # whether a hint has given a move away
    # The best win so far, since a won play can be undone and won again.
    Column("won", Double),
    Column("steps", Integer),
    Column("length", Integer),
    Column("moves", JsonText),
    # In an open problem: the actions that its pool has had, and what its proof owes to this play.
    required("pooled", Integer, default=0),
    required("share", Integer, default=0),
    required("proposed", Boolean, default=False),
    Index("ix_plays_player_id", "player_id", "board", "level_id"),
)

# All that was done in a play, numbered from 1. The key lets only one writer add each number.
actions = Table(
    "actions",
    metadata,
    part_of("play", primary_key=True),
    Column("number", Integer, primary_key=True),
    required("verb", Text),
    required("text", Text),
    required("time", Double),
    sqlite_with_rowid=False,
)

bests = Table(
    "bests",
    metadata,
    part_of("player", primary_key=True),
    Column("board", Text, primary_key=True),
    part_of("level", primary_key=True),
    required("stars", Integer),
    required("steps", Integer),
    required("reached", Double),
    Index("ix_bests_level_id", "level_id", "board"),
)

# Each player's sums over `bests`, kept up so that a leaderboard need not add them all.
standings = Table(
    "standings",
    metadata,
    Column("board", Text, primary_key=True),
    part_of("player", primary_key=True, index=True),
    required("stars", Integer),
    required("solved", Integer),
    required("steps", BigInteger),
    required("reached", Double),
)
