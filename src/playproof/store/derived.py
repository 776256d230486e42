"""The derived rules that players have saved."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, select

from playproof.base.errors import LimitReached
from playproof.base.stored import Json
from playproof.store import players
from playproof.store.database import Record
from playproof.store.schema.catabot import derived_rules

MAX_RULES = 50  # of one player


def add(connection: Connection, player: int, name: str, rule: Json, example: Json) -> Record:
    players.get(connection, player, lock=True)
    saved = select(func.count()).where(derived_rules.c.player_id == player)
    if connection.scalars(saved).one() >= MAX_RULES:
        raise LimitReached(f"you can keep {MAX_RULES} at most; forget one first")
    row = {"player_id": player, "name": name, "rule": rule, "example": example}
    return connection.execute(insert(derived_rules).returning(derived_rules), row).one()


def of_player(connection: Connection, player: int) -> Sequence[Record]:
    """Newest first."""
    query = select(derived_rules).filter_by(player_id=player)
    return connection.execute(query.order_by(derived_rules.c.id.desc())).all()


def get(connection: Connection, player: int, rule: int) -> Json | None:
    return connection.scalar(select(derived_rules.c.rule).filter_by(id=rule, player_id=player))


def remove(connection: Connection, player: int, rule: int) -> int | None:
    """Returns the id, or None if the player has no such rule."""
    statement = delete(derived_rules).filter_by(id=rule, player_id=player)
    return connection.scalars(statement.returning(derived_rules.c.id)).first()
