"""Alembic's entry point. `Database.migrate` supplies a connection inside a transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
