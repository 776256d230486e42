"""Problems with their background jobs and proposals, contests, and derived rules."""

from sqlalchemy import Boolean, Column, Double, Integer, Table, Text

from playproof.store.schema.columns import JsonText, metadata, numbered, part_of, required

problems = numbered(
    "problems",
    part_of("contest", nullable=True),
    required("name", Text),
    required("options", JsonText),
    required("status", Text),
    required("detail", Text, default=""),
    Column("kind", Text),
    Column("method", Text),
    Column("length", Integer),
    required("created", Double),
)

# A problem's large texts: its source, its split, and each form of its proof.
documents = Table(
    "documents",
    metadata,
    part_of("problem", primary_key=True),
    Column("name", Text, primary_key=True),
    required("text", Text),
)

jobs = Table(
    "jobs",
    metadata,
    part_of("problem", primary_key=True),
    Column("task", Text, primary_key=True),
    required("asked", Integer),  # grows with each request, so one made meanwhile is not lost
    Column("holder", Text),
    required("held_until", Double),
)

# A lemma or a split into cases that was asked for in a play of an open problem.
proposals = numbered(
    "proposals",
    part_of("play", index=True),
    required("form", Text),  # `lemma` or `cases`
    required("blocks", JsonText),
    required("waiting", Boolean),  # until the open problem has taken it in
)

contests = numbered(
    "contests",
    required("name", Text),
    required("code", Text, unique=True),
    required("teacher_hash", Text, unique=True),
    required("starts", Double),
    required("ends", Double),
    required("hints", Boolean),
    required("formulas", Boolean, default=False),  # whether they are shown beside the pieces
    required("proofs", Boolean, default=False),  # whether a winner may read their proof
)

entries = Table(
    "entries",
    metadata,
    part_of("contest", primary_key=True),
    part_of("player", primary_key=True, index=True),
    Column("name", Text),  # in this contest alone; without it, the player's own
)

contest_levels = Table(
    "contest_levels",
    metadata,
    part_of("contest", primary_key=True),
    Column("number", Integer, primary_key=True),
    part_of("level", index=True),
)

# A player's derived rule, and the views in which it was first made, for a page to draw.
derived_rules = numbered(
    "derived_rules",
    part_of("player", index=True),
    required("name", Text),
    required("rule", JsonText),
    required("example", JsonText),
    required("useful", Integer, default=0, index=True),  # how often it has added to a pool
    required("forgotten", Boolean, default=False),  # by its author, though others still have it
)
