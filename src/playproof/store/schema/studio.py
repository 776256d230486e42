"""Playtests, and questions put to the crowd."""

from sqlalchemy import Boolean, Column, Double, Integer, Table, Text

from playproof.store.schema.columns import JsonText, metadata, numbered, part_of, required

# A copy of a designer's program, which anyone with its code can play.
playtests = numbered(
    "playtests",
    required("code", Text, unique=True),
    required("name", Text),
    required("source", Text),
    required("trace", Integer),
    required("show_state", Boolean),
    required("open", Boolean),
    required("created", Double),
    Column("computer", JsonText),  # each player whom the computer plays, and how
)

playtest_plays = numbered(
    "playtest_plays",
    part_of("playtest", index=True),
    part_of("player", index=True),
    required("seed", Integer),  # for chance's moves to come; those made are in `moves`
    required("moves", JsonText),
    required("length", Integer),
    Column("ended", Text),
    required("note", Text),
    required("updated", Double),
)

# A problem that stands for a claim about a program. `bridge` turns its model into a play.
questions = Table(
    "questions",
    metadata,
    part_of("problem", primary_key=True),
    required("pattern", Text),
    required("claim", Text),
    required("caveat", Text),
    required("bridge", JsonText),
    # A digest of the rules, the trace and the depth. In older rows it is NULL until first listed.
    Column("subject", JsonText),
)
