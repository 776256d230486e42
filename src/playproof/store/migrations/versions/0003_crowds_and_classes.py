"""Open problems, students' names and keys, contests' logic, opponents and daily recipes."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    # Columns are only added. SQLite would rebuild a table for anything more, and dropping the old
    # one would delete every row that refers to it.
    for table, flag in (
        ("contests", "formulas"),
        ("contests", "proofs"),
        ("levels", "withdrawn"),
        ("plays", "proposed"),
        ("derived_rules", "forgotten"),
    ):
        op.add_column(table, sa.Column(flag, sa.Boolean, nullable=False, server_default=sa.false()))
    for table, count in (("plays", "pooled"), ("plays", "share"), ("derived_rules", "useful")):
        op.add_column(table, sa.Column(count, sa.Integer, nullable=False, server_default="0"))
    for table, text in (("entries", "name"), ("playtests", "computer"), ("questions", "subject")):
        op.add_column(table, sa.Column(text, sa.Text))
    op.create_index("ix_derived_rules_useful", "derived_rules", ["useful"])

    op.create_table(
        "return_keys",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_return_keys_player_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_return_keys"),
        sa.UniqueConstraint("hash", name="uq_return_keys_hash"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_return_keys_player_id", "return_keys", ["player_id"])

    op.create_table(
        "proposals",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("play_id", sa.Integer(), nullable=False),
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column("blocks", sa.Text(), nullable=False),
        sa.Column("waiting", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["play_id"], ["plays.id"], name="fk_proposals_play_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_proposals"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_proposals_play_id", "proposals", ["play_id"])

    op.create_table(
        "sweeper_recipes",
        sa.Column("weekday", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("recipe", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("weekday", name="pk_sweeper_recipes"),
    )
