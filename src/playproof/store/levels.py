"""Levels: the built-in ones, the crowd's queues, and the shortest play of each."""

import time
from collections.abc import Mapping, Sequence

from sqlalchemy import (
    Boolean,
    Connection,
    Integer,
    and_,
    bindparam,
    exists,
    func,
    insert,
    or_,
    select,
    update,
)

from playproof.base.stored import Json
from playproof.store.database import Record, take_turns, upsert
from playproof.store.outcome import OPEN, QUEUES
from playproof.store.schema.catabot import problems
from playproof.store.schema.plays import levels, plays

LOAN_SECONDS = 10 * 60

_ADVICE = ("number", "par", "solution", "lesson", "difficulty")
_OF_AN_OPEN_PROBLEM = and_(
    levels.c.problem_id.in_(
        select(problems.c.id).filter_by(status="open", method=OPEN, contest_id=None)
    ),
    levels.c.number.is_not(None),
    ~levels.c.withdrawn,
)


def add(connection: Connection, level: Mapping[str, Json]) -> int:
    """Store a level that one play will have to itself."""
    statement = insert(levels).returning(levels.c.id)
    return int(connection.execute(statement, {"solution": [], **level}).scalar_one())


def keep(connection: Connection, key: str, level: Mapping[str, Json]) -> int:
    """The id of the level with this key. It is added unless another was there first."""
    row = {"solution": [], **level, "key": key}
    connection.execute(upsert(connection, levels).on_conflict_do_nothing(), row)
    return int(connection.execute(select(levels.c.id).filter_by(key=key)).scalar_one())


def keep_current(connection: Connection, wanted: Mapping[str, Mapping[str, Json]]) -> list[Record]:
    """These levels, by key. Nothing is written unless one is new or has, say, a better par."""
    query = select(levels).where(levels.c.key.in_(wanted))
    stored = {row.key: row._asdict() for row in connection.execute(query)}
    for key, level in wanted.items():
        advice = {name: level[name] for name in _ADVICE}
        if key not in stored:
            connection.execute(
                upsert(connection, levels).on_conflict_do_nothing(), {**level, "key": key}
            )
        elif any(stored[key][name] != value for name, value in advice.items()):
            connection.execute(update(levels).filter_by(key=key).values(advice))
    return list(connection.execute(query.order_by(levels.c.number)))


def with_key(connection: Connection, key: str) -> Record | None:
    return connection.execute(select(levels).where(levels.c.key == key)).first()


def waiting(connection: Connection) -> int:
    """How many levels the crowd has yet to solve."""
    return connection.execute(select(func.count()).where(levels.c.queue.in_(QUEUES))).scalar_one()


def lend(connection: Connection, player: int, skill: float, kind: str | None) -> int | None:
    """Choose a crowd level for a player. There is one as long as any is unsolved.

    First come levels that nobody has out and that are new to the player, nearest to their skill.
    After those comes the level that has been out longest. An open problem is never without one:
    until its next levels are drawn, those that have just been won go out again.
    """
    take_turns(connection, "lend")
    now = time.time()
    tried = exists().where(
        plays.c.player_id == player, plays.c.board == "crowd", plays.c.level_id == levels.c.id
    )
    pool = select(levels.c.id, levels.c.difficulty)
    if kind is not None:
        pool = pool.where(levels.c.kind == kind)
    free = pool.where(levels.c.out_until <= now, ~tried)
    chosen: int | None
    for queue in QUEUES:
        # Two steps along the index, in place of sorting every level by distance.
        sides = (
            free.where(levels.c.difficulty <= skill).order_by(levels.c.difficulty.desc()),
            free.where(levels.c.difficulty > skill).order_by(levels.c.difficulty),
        )
        nearest = [
            row
            for side in sides
            for row in connection.execute(side.where(levels.c.queue == queue).limit(1))
        ]
        if nearest:
            chosen = min(nearest, key=lambda row: abs(row.difficulty - skill)).id
            break
    else:
        longest_out = pool.order_by(tried, levels.c.out_until).limit(1)
        chosen = connection.scalar(longest_out.where(levels.c.queue.in_(QUEUES)))
        chosen = chosen or connection.scalar(longest_out.where(_OF_AN_OPEN_PROBLEM))
    if chosen is not None:
        loan = update(levels).where(levels.c.id == chosen).values(out_until=now + LOAN_SECONDS)
        connection.execute(loan)
    return chosen


def take_back(connection: Connection, level: int) -> None:
    connection.execute(update(levels).where(levels.c.id == level).values(out_until=0))


_LENGTH = bindparam("length", type_=Integer)
_SHORTER = or_(levels.c.best_length.is_(None), levels.c.best_length > _LENGTH)
_AS_SHORT_AND_UNAIDED = and_(
    levels.c.best_length == _LENGTH,
    bindparam("unaided", type_=Boolean),
    or_(levels.c.best_by == "machine", levels.c.best_hinted),
)
_OFFER = update(levels).where(levels.c.id == bindparam("level"), _SHORTER | _AS_SHORT_AND_UNAIDED)


def _offer(
    level: int, moves: Sequence[str], length: int, player: int | None, hinted: bool
) -> dict[str, Json]:
    return {
        "level": level,
        "length": length,
        "unaided": player is not None and not hinted,
        "queue": None,
        "best_length": length,
        "best_moves": list(moves),
        "best_by": "machine" if player is None else "players",
        "best_player_id": player,
        "best_hinted": hinted,
    }


def offer_play(
    connection: Connection,
    level: int,
    moves: Sequence[str],
    length: int,
    player: int,
    *,
    hinted: bool,
) -> bool:
    """Keep a player's winning play if it is the level's best.

    Among plays of one length, the first that owes nothing to the machine is best.
    """
    return connection.execute(_OFFER, _offer(level, moves, length, player, hinted)).rowcount > 0


def offer_machine_plays(
    connection: Connection, won: Sequence[tuple[int, tuple[Sequence[str], int]]]
) -> None:
    """Likewise for the machine: levels, each with its moves and their length."""
    offers = [_offer(level, moves, length, None, False) for level, (moves, length) in won]
    connection.execute(_OFFER, offers)
