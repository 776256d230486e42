"""What the sweeper asks of the plays."""

from sqlalchemy import Connection, select

from playproof.store.schema.plays import plays

#: A day's leaderboard, and the key of its level, are this and the date.
DAILY = "sweeper-daily:"


def has_started(connection: Connection, player: int, board: str) -> bool:
    own = select(plays.c.id).filter_by(player_id=player, board=board)
    return connection.scalar(own.limit(1)) is not None
