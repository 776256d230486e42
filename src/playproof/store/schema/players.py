"""Players and their tokens, and the server's own settings."""

from sqlalchemy import Column, Double, Table, Text

from playproof.store.schema.columns import metadata, numbered, part_of, required

settings = Table(
    "settings", metadata, Column("name", Text, primary_key=True), required("value", Text)
)

players = numbered(
    "players",
    required("name", Text),
    required("skill", Double),  # the par of the levels that suit this player
    required("created", Double),
)

tokens = Table(
    "tokens", metadata, Column("hash", Text, primary_key=True), part_of("player", index=True)
)

transfers = Table(
    "transfers",
    metadata,
    part_of("player", primary_key=True),
    required("hash", Text, unique=True),
    required("expires", Double),
)

# Codes that sign a player in again after signing out. Unlike a transfer's, they last.
return_keys = numbered(
    "return_keys", part_of("player", index=True), required("hash", Text, unique=True)
)
