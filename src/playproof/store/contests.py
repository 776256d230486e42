"""Class contests: their window, their levels and their players."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, select, update

from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.store import scores
from playproof.store.database import Query, Record, upsert
from playproof.store.players import folded, hashed, new_code, new_token, tidy_code
from playproof.store.schema.catabot import contest_levels, contests, entries
from playproof.store.schema.players import players
from playproof.store.schema.plays import levels

#: What a player is called in a contest, for a query that has both their rows.
ENTERED_NAME = func.coalesce(entries.c.name, players.c.name).label("name")

_PUBLIC = ("id", "name", "starts", "ends", "hints", "formulas", "proofs")


def state(contest: Record) -> str:
    now = time.time()
    if now < contest.starts:
        return "waiting"
    return "running" if now < contest.ends else "over"


def public(contest: Record) -> dict[str, Json]:
    """What its players may know of a contest."""
    known = {name: getattr(contest, name) for name in _PUBLIC}
    return {**known, "state": state(contest)}


def _check_window(connection: Connection, contest: int) -> None:
    if (row := get(connection, contest)) and row.ends <= row.starts:
        raise PlayproofError("a contest must end after it starts")


def replace_token(connection: Connection, contest: int) -> str:
    token = new_token()
    change(connection, contest, teacher_hash=hashed(token))
    return token


def create(
    connection: Connection, /, level_ids: Sequence[int], **values: object
) -> tuple[int, str]:
    """Add a contest. Returns its id and its teacher's token."""
    token = new_token()
    row = {"code": new_code(2), "teacher_hash": hashed(token), **values}
    contest = connection.execute(insert(contests).returning(contests.c.id), row).scalar_one()
    _check_window(connection, contest)
    add_levels(connection, contest, level_ids)
    return contest, token


def _lock(connection: Connection, contest: int) -> None:
    own = select(contests.c.id).where(contests.c.id == contest)
    connection.execute(own.with_for_update(key_share=True))


def add_levels(connection: Connection, contest: int, level_ids: Sequence[int]) -> None:
    _lock(connection, contest)  # so that two problems do not take the same numbers
    numbers = select(func.max(contest_levels.c.number)).filter_by(contest_id=contest)
    rows = [
        {"contest_id": contest, "number": number, "level_id": level}
        for number, level in enumerate(level_ids, (connection.scalar(numbers) or 0) + 1)
    ]
    if rows:
        connection.execute(insert(contest_levels), rows)


def change(connection: Connection, /, contest: int, **values: object) -> None:
    connection.execute(update(contests).where(contests.c.id == contest).values(values))
    _check_window(connection, contest)


def remove(connection: Connection, contest: int) -> None:
    connection.execute(delete(contests).where(contests.c.id == contest))
    scores.clear(connection, scores.contest_board(contest))


def get(connection: Connection, contest: int) -> Record | None:
    return connection.execute(select(contests).where(contests.c.id == contest)).first()


def of_teacher(connection: Connection, token_hash: str) -> int | None:
    return connection.scalars(select(contests.c.id).filter_by(teacher_hash=token_hash)).first()


def with_counts(connection: Connection, contest: int | None) -> Sequence[Record]:
    """One contest or all, newest first, each with its numbers of players and levels."""
    counts = [
        select(func.count()).where(table.c.contest_id == contests.c.id).label(name)
        for name, table in (("players", entries), ("levels", contest_levels))
    ]
    query = select(contests, *counts).order_by(contests.c.id.desc())
    if contest is not None:
        query = query.where(contests.c.id == contest)
    return connection.execute(query).all()


def join(connection: Connection, player: int, code: str, name: str | None) -> Record | None:
    """Enter the contest with this code, if there is one. Without a name, the player's own shows."""
    found = connection.execute(select(contests).where(contests.c.code == tidy_code(code))).first()
    if found is None:
        return None
    entry = upsert(connection, entries).values(contest_id=found.id, player_id=player)
    connection.execute(entry.on_conflict_do_nothing())
    if name is not None:
        own = select(entries.c.name).filter_by(contest_id=found.id, player_id=player)
        earlier = connection.scalar(own)
        # On a shared computer, the next student would otherwise take over the last one's marks.
        if earlier is not None and folded(earlier) != folded(name):
            raise PlayproofError(
                f"This browser has already joined as {earlier}. If you are somebody else, "
                "open the profile at the top of the page and sign out first."
            )
        rename(connection, player, found.id, name)
    return found


def rename(connection: Connection, player: int, contest: int, name: str) -> None:
    """Set a player's name in a contest. It must tell them from everyone else there."""
    _lock(connection, contest)
    others = select(entries.c.name).where(
        entries.c.contest_id == contest, entries.c.player_id != player, entries.c.name.is_not(None)
    )
    if folded(name) in map(folded, connection.scalars(others).all()):
        raise PlayproofError(
            "Somebody has already joined under that name. If it was you, sign in with your key, "
            "or ask your teacher for one. If not, add an initial."
        )
    own = update(entries).filter_by(contest_id=contest, player_id=player)
    connection.execute(own.values(name=name))


def _entered(player: int) -> Query:
    query = select(contests, entries.c.name.label("joined_as")).join(entries)
    return query.where(entries.c.player_id == player)


def of_player(connection: Connection, player: int) -> Sequence[Record]:
    return connection.execute(_entered(player).order_by(contests.c.id.desc())).all()


def entered(connection: Connection, player: int, contest: int) -> Record | None:
    """The contest, if the player has joined it."""
    return connection.execute(_entered(player).where(contests.c.id == contest)).first()


def levels_of(connection: Connection, contest: int, number: int | None = None) -> Sequence[Record]:
    query = (
        select(contest_levels.c.number, *levels.c["id", "kind", "par"])
        .select_from(contest_levels.join(levels))
        .where(contest_levels.c.contest_id == contest)
        .order_by(contest_levels.c.number)
    )
    if number is not None:
        query = query.where(contest_levels.c.number == number)
    return connection.execute(query).all()
