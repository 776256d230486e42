"""Problems with their background jobs, contests, and derived rules."""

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

contests = numbered(
    "contests",
    required("name", Text),
    required("code", Text, unique=True),
    required("teacher_hash", Text, unique=True),
    required("starts", Double),
    required("ends", Double),
    required("hints", Boolean),
)

entries = Table(
    "entries",
    metadata,
    part_of("contest", primary_key=True),
    part_of("player", primary_key=True, index=True),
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
)
