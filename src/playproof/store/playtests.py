"""Playtests: copies of a designer's program, and what playtesters did in them."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, select, update

from playproof.base.errors import LimitReached
from playproof.base.stored import Json
from playproof.store.database import Record
from playproof.store.players import new_token
from playproof.store.schema.players import players
from playproof.store.schema.studio import playtest_plays, playtests

MAX_PLAYS = 10_000  # of one playtest
MAX_PLAYS_EACH = 500  # of one player in it

_LISTED = 500


def create(connection: Connection, /, **values: object) -> dict[str, int | str]:
    row = {"code": new_token(), "created": time.time(), "open": True, **values}
    statement = insert(playtests).returning(playtests.c.id, playtests.c.code)
    return connection.execute(statement, row).one()._asdict()


def get(connection: Connection, playtest: int) -> Record | None:
    return connection.execute(select(playtests).filter_by(id=playtest)).first()


def with_code(connection: Connection, code: str) -> Record | None:
    return connection.execute(select(playtests).filter_by(code=code)).first()


def listed(connection: Connection) -> list[dict[str, Json]]:
    plays = select(func.count()).where(playtest_plays.c.playtest_id == playtests.c.id)
    columns = playtests.c["id", "code", "name", "open", "show_state", "computer", "created"]
    query = select(*columns, plays.label("plays")).order_by(playtests.c.id.desc())
    return [row._asdict() for row in connection.execute(query)]


def set_open(connection: Connection, playtest: int, is_open: bool) -> int | None:
    """Returns the id, or None if there is no such playtest. So does `remove`."""
    statement = update(playtests).filter_by(id=playtest).values(open=is_open)
    return connection.scalars(statement.returning(playtests.c.id)).first()


def remove(connection: Connection, playtest: int) -> int | None:
    statement = delete(playtests).filter_by(id=playtest)
    return connection.scalars(statement.returning(playtests.c.id)).first()


def start(connection: Connection, playtest: int, player: int, seed: int) -> Record:
    others = select(func.count()).select_from(playtest_plays).filter_by(playtest_id=playtest)
    if connection.scalars(others).one() >= MAX_PLAYS:
        raise LimitReached(f"this playtest has had its {MAX_PLAYS:,} plays")
    if connection.scalars(others.filter_by(player_id=player)).one() >= MAX_PLAYS_EACH:
        raise LimitReached(f"a player has at most {MAX_PLAYS_EACH} plays of one playtest")
    row = {"playtest_id": playtest, "player_id": player, "seed": seed, "updated": time.time()}
    statement = insert(playtest_plays).values(moves=[], length=0, note="", **row)
    return connection.execute(statement.returning(playtest_plays)).one()


def find_play(connection: Connection, playtest: int, /, **match: int) -> Record | None:
    """The newest play with these values in its columns."""
    query = select(playtest_plays).filter_by(playtest_id=playtest, **match)
    return connection.execute(query.order_by(playtest_plays.c.id.desc()).limit(1)).first()


def extend(
    connection: Connection, play: Record, moves: Sequence[str], ended: str | None
) -> Record | None:
    """The longer play. None, and no change, if another request has extended it meanwhile."""
    statement = update(playtest_plays).filter_by(id=play.id, length=play.length)
    values = {"moves": moves, "length": len(moves), "ended": ended, "updated": time.time()}
    return connection.execute(statement.values(values).returning(playtest_plays)).first()


def annotate(connection: Connection, play: int, note: str) -> None:
    statement = update(playtest_plays).filter_by(id=play)
    connection.execute(statement.values(note=note, updated=time.time()))


def plays_of(connection: Connection, playtest: int) -> list[dict[str, Json]]:
    columns = playtest_plays.c["id", "length", "ended", "note", "updated"]
    query = (
        select(*columns, players.c.name.label("player"))
        .select_from(playtest_plays.join(players))
        .where(playtest_plays.c.playtest_id == playtest)
        .order_by(playtest_plays.c.updated.desc())
        .limit(_LISTED)
    )
    return [row._asdict() for row in connection.execute(query)]
