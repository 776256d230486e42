"""A contest by student and exercise."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, and_, func, select

from playproof.store import scores
from playproof.store.contests import ENTERED_NAME
from playproof.store.database import Record
from playproof.store.outcome import READING, WHOLE
from playproof.store.schema.catabot import contest_levels, documents, entries, problems
from playproof.store.schema.players import players
from playproof.store.schema.plays import levels, plays


class Exercise(NamedTuple):
    """One level of a contest, as its teacher knows it."""

    level: int
    number: int
    kind: str
    par: int | None
    problem: str | None  #: its name; a campaign's level has none
    part: int | None  #: the level's number in its campaign, or in a problem that was split
    statement: str  #: of an exercise from a sheet


class Mark(NamedTuple):
    """All of one student's plays of one level."""

    plays: int
    stars: int
    hinted: bool
    best: Record | None  #: the play with the shortest proof


def exercises(connection: Connection, contest: int) -> list[Exercise]:
    """In the order in which players meet them."""
    reading = and_(
        documents.c.problem_id == problems.c.id,
        documents.c.name == READING,
        problems.c.method == WHOLE,
    )
    rows = connection.execute(
        select(
            levels.c.id,
            contest_levels.c.number,
            *levels.c["kind", "par"],
            problems.c.name,
            levels.c.number.label("part"),
            documents.c.text,
        )
        .select_from(contest_levels.join(levels).outerjoin(problems).outerjoin(documents, reading))
        .where(contest_levels.c.contest_id == contest)
        .order_by(contest_levels.c.number)
    )
    return [
        Exercise(
            row.id,
            row.number,
            row.kind,
            row.par,
            row.name,
            part=None if row.text else row.part,
            statement=json.loads(row.text)["read_as"] if row.text else "",
        )
        for row in rows
    ]


def students(connection: Connection, contest: int) -> Sequence[Record]:
    """Everyone who has joined, in the order of their names."""
    query = select(players.c.id, ENTERED_NAME).select_from(entries.join(players))
    rows = connection.execute(query.where(entries.c.contest_id == contest))
    return sorted(rows, key=lambda row: (row.name.casefold(), row.id))


def marks(connection: Connection, contest: int) -> dict[tuple[int, int], Mark]:
    """By player and level, for each level that a player has opened."""
    stars = scores.stars_on(connection, scores.contest_board(contest))
    columns = plays.c["id", "player_id", "level_id", "won", "steps", "length", "hinted", "moves"]
    best_first = (plays.c.won.is_(None), plays.c.length, plays.c.steps, plays.c.id)
    found: dict[tuple[int, int], Mark] = {}
    for play in connection.execute(
        select(*columns).where(plays.c.contest_id == contest).order_by(*best_first)
    ):
        key = play.player_id, play.level_id
        if key in found:
            found[key] = found[key]._replace(plays=found[key].plays + 1)
        else:
            found[key] = Mark(1, stars.get(key, 0), play.hinted, play if play.won else None)
    return found


def level(connection: Connection, id: int) -> Record | None:
    """The `kind` and the `setup` of a level."""
    return connection.execute(select(*levels.c["kind", "setup"]).filter_by(id=id)).first()


def win(connection: Connection, contest: int, play: int) -> Record | None:
    """A won play of a contest: its level's `kind` and `setup`, and its `moves`."""
    return connection.execute(
        select(*levels.c["kind", "setup"], plays.c.moves)
        .select_from(plays.join(levels))
        .where(plays.c.id == play, plays.c.contest_id == contest, plays.c.won.is_not(None))
    ).first()


def count_entries(connection: Connection, player: int) -> int:
    """How many contests a player has joined."""
    return connection.scalars(select(func.count()).where(entries.c.player_id == player)).one()
