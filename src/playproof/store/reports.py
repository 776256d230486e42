"""What was played, in one contest or (with None for the contest) in open play."""

from collections.abc import Collection, Sequence

from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    and_,
    case,
    cast,
    distinct,
    func,
    or_,
    select,
)

from playproof.store import scores
from playproof.store.contests import ENTERED_NAME
from playproof.store.database import Query, Record
from playproof.store.schema.catabot import contest_levels, entries, problems
from playproof.store.schema.players import players
from playproof.store.schema.plays import actions, bests, levels, plays, standings

DAY = 24 * 60 * 60

_PAGE = 500
_PROBLEM = problems.c.name.label("problem")


def _among(contest: int | None) -> ColumnElement[bool]:
    if contest is not None:
        return plays.c.contest_id == contest
    boards = (f"{scores.campaign_board('')}%", f"{scores.DAILY}%", scores.CROWD)
    return or_(*map(plays.c.board.like, boards))


def totals(connection: Connection, contest: int | None) -> Record:
    return connection.execute(_counts(contest)).one()


def _counts(contest: int | None) -> Query:
    return select(
        func.count().label("plays"),
        func.count(plays.c.won).label("wins"),
        func.count(distinct(plays.c.player_id)).label("players"),
    ).where(_among(contest))


def finishers(connection: Connection, board: str, level_ids: Collection[int]) -> int:
    """How many players have won all of some levels."""
    query = (
        select(bests.c.player_id)
        .where(bests.c.board == board, bests.c.level_id.in_(level_ids))
        .group_by(bests.c.player_id)
        .having(func.count() == len(level_ids))
    )
    return connection.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def by_day(connection: Connection, contest: int | None) -> Sequence[Record]:
    """How many plays began on each day, counted from 1970."""
    days = select((plays.c.started // DAY).label("day")).where(_among(contest))
    day = days.subquery().c.day
    query = select(day, func.count().label("plays")).group_by(day).order_by(day)
    return connection.execute(query).all()


def by_level(connection: Connection, contest: int | None) -> Sequence[Record]:
    """Every level of a contest, or every level that has been played openly."""
    winner = case((plays.c.won.is_not(None), plays.c.player_id))
    played = (
        _counts(contest)
        .add_columns(
            plays.c.level_id,
            func.min(plays.c.source).label("source"),
            func.count(distinct(winner)).label("finishers"),
            func.min(plays.c.length).label("human_best"),
            cast(func.avg(plays.c.length), Double).label("human_mean"),
            func.min(case((~plays.c.hinted, plays.c.length))).label("unaided_best"),
        )
        .group_by(plays.c.level_id)
        .subquery()
    )
    query = select(*levels.c["id", "name", "kind", "par"], _PROBLEM, played)
    named = levels.outerjoin(problems)
    if contest is None:
        query = (
            query.add_columns(levels.c.number)
            .select_from(named.join(played, played.c.level_id == levels.c.id))
            .order_by(played.c.source, levels.c.id)
        )
    else:
        listed = named.join(contest_levels, contest_levels.c.level_id == levels.c.id)
        query = (
            query.add_columns(contest_levels.c.number)
            .select_from(listed.outerjoin(played, played.c.level_id == levels.c.id))
            .where(contest_levels.c.contest_id == contest)
            .order_by(contest_levels.c.number)
        )
    return connection.execute(query).all()


def plays_after(connection: Connection, contest: int | None, last: int) -> Sequence[Record]:
    """The next page of plays, in order of id."""
    done = select(func.count()).where(actions.c.play_id == plays.c.id)
    return connection.execute(
        select(
            *(column for column in plays.c if column.name != "number"),
            func.coalesce(plays.c.number, levels.c.number).label("number"),
            *levels.c["name", "kind", "par"],
            _PROBLEM,
            done.label("actions"),
        )
        .select_from(plays.join(levels).outerjoin(problems, levels.c.problem_id == problems.c.id))
        .where(_among(contest), plays.c.id > last)
        .order_by(plays.c.id)
        .limit(_PAGE)
    ).all()


def roster(connection: Connection, contest: int) -> Sequence[Record]:
    """Everyone who has joined a contest, best first."""
    stars, solved, steps = (
        func.coalesce(column, 0).label(column.name)
        for column in standings.c["stars", "solved", "steps"]
    )
    scored = and_(
        standings.c.player_id == players.c.id, standings.c.board == scores.contest_board(contest)
    )
    order = (stars.desc(), solved.desc(), steps)
    return connection.execute(
        select(func.rank().over(order_by=order).label("rank"), ENTERED_NAME, stars, solved, steps)
        .select_from(entries.join(players).outerjoin(standings, scored))
        .where(entries.c.contest_id == contest)
        .order_by(*order, ENTERED_NAME)
    ).all()
