"""Leaderboards. A board is `campaign:KIND`, `crowd`, `daily:DATE` or `contest:ID`."""

import time
from datetime import date, timedelta

from sqlalchemy import Connection, bindparam, delete, func, insert, literal, or_, select

from playproof.base.stored import Json
from playproof.store.database import Query, Record, prepared_upsert
from playproof.store.schema.catabot import entries
from playproof.store.schema.players import players
from playproof.store.schema.plays import bests, standings

CROWD, DAILY = "crowd", "daily:"

_SUMS = ("stars", "solved", "steps")


def campaign_board(kind: str) -> str:
    return f"campaign:{kind}"


def contest_board(contest: int) -> str:
    return f"contest:{contest}"


_KEY = ("player_id", "board", "level_id")
_BEST = select(bests).where(*(bests.c[name] == bindparam(name) for name in _KEY))
_SET_BEST = prepared_upsert(
    bests,
    lambda new: new.on_conflict_do_update(
        index_elements=_KEY,
        set_={name: new.excluded[name] for name in ("stars", "steps", "reached")},
    ),
)
_ADD_GAINS = prepared_upsert(
    standings,
    lambda new: new.on_conflict_do_update(
        index_elements=["board", "player_id"],
        set_={name: standings.c[name] + new.excluded[name] for name in _SUMS}
        | {"reached": new.excluded.reached},
    ),
)


def record(
    connection: Connection, player: int, board: str, level: int, stars: int, steps: int
) -> bool:
    """Count a win if it is the player's best of the level. The player's row must be locked."""
    whose = {"player_id": player, "board": board}
    old = connection.execute(_BEST, {**whose, "level_id": level}).first()
    if old is not None and (stars, -steps) <= (old.stars, -old.steps):
        return False
    gains = best = {**whose, "stars": stars, "steps": steps, "reached": time.time()}
    connection.execute(_SET_BEST(connection), {**best, "level_id": level})
    if old is not None:
        gains = {**best, "stars": stars - old.stars, "steps": steps - old.steps}
    connection.execute(_ADD_GAINS(connection), {**gains, "solved": int(old is None)})
    return True


def recount(connection: Connection, board: str) -> None:
    """Add a board up again, after some of its levels were deleted."""
    connection.execute(delete(standings).where(standings.c.board == board))
    sums = (func.sum(bests.c.stars), func.count(), func.sum(bests.c.steps))
    rows = (
        select(bests.c.board, bests.c.player_id, *sums, func.max(bests.c.reached))
        .where(bests.c.board == board)
        .group_by(bests.c.board, bests.c.player_id)
    )
    names = ["board", "player_id", *_SUMS, "reached"]
    connection.execute(insert(standings).from_select(names, rows))


def clear(connection: Connection, board: str) -> None:
    for table in (bests, standings):
        connection.execute(delete(table).where(table.c.board == board))


def bests_of(connection: Connection, player: int, board: str) -> dict[int, Record]:
    """A player's best on each level that they have won."""
    rows = connection.execute(select(bests).filter_by(player_id=player, board=board))
    return {row.level_id: row for row in rows}


def stars_on(connection: Connection, board: str) -> dict[tuple[int, int], int]:
    """Everyone's stars on a board, by player and level."""
    rows = connection.execute(select(bests).filter_by(board=board))
    return {(row.player_id, row.level_id): row.stars for row in rows}


def standings_of(connection: Connection, player: int) -> dict[str, Record]:
    """A player's sums on each board."""
    rows = connection.execute(select(standings).filter_by(player_id=player))
    return {row.board: row for row in rows}


def streak(connection: Connection, player: int, prefix: str, today: str) -> int:
    """Days in a row with a win on the board PREFIXDATE. Today need not be one of them yet."""
    own = select(standings.c.board).filter_by(player_id=player)
    won = set(connection.scalars(own.where(standings.c.board.startswith(prefix))))
    days = 1 if prefix + today in won else 0
    day = date.fromisoformat(today) - timedelta(days=1)
    while f"{prefix}{day}" in won:
        days += 1
        day -= timedelta(days=1)
    return days


def leaderboard(
    connection: Connection,
    board: str,
    viewer: int | None,
    *,
    level: int | None = None,
    contest: int | None = None,
    top: int = 50,
) -> dict[str, Json]:
    """The best players of a board, or of one level on it. Equal scores share a rank.

    On the board of a `contest`, players have the names that they joined it with.
    """
    scores: Query = select(standings).filter_by(board=board)
    if level is not None:
        scores = select(bests, literal(1).label("solved")).filter_by(board=board, level_id=level)
    score = scores.subquery().c
    order = (score.stars.desc(), score.solved.desc(), score.steps)
    ranked = select(
        score.player_id,
        *score[_SUMS],
        func.rank().over(order_by=order).label("rank"),
        func.row_number().over(order_by=(*order, score.reached)).label("place"),
        func.count().over().label("players"),
    ).subquery()
    found = connection.execute(
        select(ranked, func.coalesce(entries.c.name, players.c.name).label("name"))
        .join(players, players.c.id == ranked.c.player_id)
        .outerjoin(
            entries, (entries.c.player_id == players.c.id) & (entries.c.contest_id == contest)
        )
        .where(or_(ranked.c.place <= top, ranked.c.player_id == viewer))
        .order_by(ranked.c.place)
    ).all()
    rows = [
        {
            **{name: getattr(row, name) for name in ("rank", "name", *_SUMS)},
            "you": row.player_id == viewer,
        }
        for row in found
    ]
    return {
        "rows": rows[:top],
        "you": next((row for row in rows if row["you"]), None),
        "players": found[0].players if found else 0,
    }
