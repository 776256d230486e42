"""The derived rules that players have saved."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, or_, select, update

from playproof.base.errors import LimitReached
from playproof.base.stored import Json
from playproof.store import players
from playproof.store.database import Record
from playproof.store.schema.catabot import derived_rules

MAX_RULES = 50  # of one player
MAX_SHARED = 12  # that are offered for each game

_CANDIDATES = 200  # for sharing, among which many may be the same rule


def add(connection: Connection, player: int, name: str, rule: Json, example: Json) -> Record:
    players.get(connection, player, lock=True)
    saved = select(func.count()).where(
        derived_rules.c.player_id == player, ~derived_rules.c.forgotten
    )
    if connection.scalars(saved).one() >= MAX_RULES:
        raise LimitReached(f"you can keep {MAX_RULES} at most; forget one first")
    row = {"player_id": player, "name": name, "rule": rule, "example": example}
    return connection.execute(insert(derived_rules).returning(derived_rules), row).one()


def of_player(connection: Connection, player: int) -> Sequence[Record]:
    """Newest first."""
    query = select(derived_rules).filter_by(player_id=player, forgotten=False)
    return connection.execute(query.order_by(derived_rules.c.id.desc())).all()


def shared(connection: Connection, player: int) -> list[Record]:
    """The most useful rules of each game, each only once, without the player's own."""
    query = select(derived_rules).where(derived_rules.c.useful > 0)
    query = query.order_by(derived_rules.c.useful.desc(), derived_rules.c.id).limit(_CANDIDATES)
    by_game: dict[str, list[Record]] = {}
    for row in connection.execute(query):
        chosen = by_game.setdefault(row.rule["game"], [])
        is_own = row.player_id == player and not row.forgotten
        if not is_own and len(chosen) < MAX_SHARED and all(row.rule != r.rule for r in chosen):
            chosen.append(row)
    return [row for chosen in by_game.values() for row in chosen]


def get(connection: Connection, player: int, rule: int) -> Json | None:
    """A rule of the player's own, or one that has proved useful."""
    allowed = or_(derived_rules.c.player_id == player, derived_rules.c.useful > 0)
    return connection.scalar(select(derived_rules.c.rule).filter_by(id=rule).where(allowed))


def remove(connection: Connection, player: int, rule: int) -> int | None:
    """Returns the id, or None if the player has no such rule. A useful one stays for others."""
    own = update(derived_rules).filter_by(id=rule, player_id=player, forgotten=False)
    found = connection.scalars(own.values(forgotten=True).returning(derived_rules.c.id)).first()
    connection.execute(delete(derived_rules).filter_by(id=rule, forgotten=True, useful=0))
    return found
