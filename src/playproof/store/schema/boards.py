"""The sweeper's daily boards."""

from sqlalchemy import Column, Integer, Table

from playproof.store.schema.columns import JsonText, metadata, required

# What the owner has chosen for each day of the week.
sweeper_recipes = Table(
    "sweeper_recipes",
    metadata,
    Column("weekday", Integer, primary_key=True, autoincrement=False),
    required("recipe", JsonText),
)
