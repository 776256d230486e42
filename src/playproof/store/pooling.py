"""Open problems: the plays and proposals that wait for a pool, and what comes of each round."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from playproof.base.errors import LimitReached
from playproof.base.stored import Json
from playproof.store import jobs, players, problems
from playproof.store.database import Record, take_turns
from playproof.store.jobs import Job
from playproof.store.outcome import OPEN, Backlog, Proposal, Round, UnpooledPlay
from playproof.store.schema import catabot
from playproof.store.schema.catabot import derived_rules, proposals
from playproof.store.schema.plays import actions, levels, plays

PLAYS_AT_ONCE = 200
MAX_PROPOSALS = 10  # of one player, for one problem

_UNPOOLED = exists().where(actions.c.play_id == plays.c.id, actions.c.number > plays.c.pooled)
_CHANGE_PLAY = update(plays).where(plays.c.id == bindparam("play"))


def ask_where_behind(connection: Connection) -> None:
    """Ask for the rounds that a process owed when it died just after storing a move."""
    still_open = select(catabot.problems.c.id).filter_by(status="open", method=OPEN)
    behind = select(levels.c.problem_id).join(plays).where(levels.c.problem_id.in_(still_open))
    for problem in connection.scalars(behind.where(_UNPOOLED).distinct()).all():
        jobs.ask(connection, problem, "advance")


def backlog(connection: Connection, problem: int) -> Backlog:
    """What has been done for a problem since its pool was last stored."""
    own = levels.c.problem_id == problem
    behind = (
        select(plays.c.id, plays.c.pooled, levels.c.name)
        .select_from(plays.join(levels))
        .where(own, _UNPOOLED)
        .order_by(plays.c.id)
        .limit(PLAYS_AT_ONCE)
    )
    unpooled = [
        UnpooledPlay(row.id, row.name, _actions(connection, row.id), row.pooled)
        for row in connection.execute(behind).all()
    ]
    waiting = (
        select(*proposals.c["id", "play_id"], levels.c.name, *proposals.c["form", "blocks"])
        .select_from(proposals.join(plays).join(levels))
        .where(own, proposals.c.waiting)
        .order_by(proposals.c.id)
    )
    finished = select(levels.c.name, levels.c.best_moves).where(
        own, levels.c.best_by == "machine", ~levels.c.withdrawn
    )
    return Backlog(
        unpooled,
        [Proposal._make(row) for row in connection.execute(waiting)],
        {row.name: row.best_moves for row in connection.execute(finished)},
    )


def _actions(connection: Connection, play: int) -> list[tuple[str, str]]:
    log = select(*actions.c["verb", "text"]).filter_by(play_id=play).order_by(actions.c.number)
    return [(row.verb, row.text) for row in connection.execute(log)]


def propose(connection: Connection, play: Record, form: str, blocks: Json) -> None:
    """Queue a proposal that was made in this play."""
    players.get(connection, play.player_id, lock=True)
    made = (
        select(func.count())
        .select_from(proposals.join(plays).join(levels))
        .where(plays.c.player_id == play.player_id, levels.c.problem_id == play.problem_id)
    )
    if connection.scalars(made).one() >= MAX_PROPOSALS:
        raise LimitReached(f"you have made your {MAX_PROPOSALS} proposals for these rooms")
    row = {"play_id": play.id, "form": form, "blocks": blocks, "waiting": True}
    connection.execute(insert(proposals), row)
    jobs.ask(connection, play.problem_id, "advance")


def store_round(connection: Connection, job: Job, done: Round) -> None:
    """Store a pool together with the record of what it has had, so that nothing counts twice."""
    problem = problems.get(connection, job.problem_id)
    if not jobs.renew(connection, job) or problem is None or problem.status != "open":
        return
    if done.pooled:
        marks = [{"play": play, "pooled": count} for play, count in done.pooled.items()]
        connection.execute(_CHANGE_PLAY, marks)
    taken = update(proposals).where(proposals.c.id.in_(done.proposals))
    connection.execute(taken.values(waiting=False))
    useful = update(derived_rules).where(derived_rules.c.id.in_(done.useful_rules))
    connection.execute(useful.values(useful=derived_rules.c.useful + 1))

    if problem.contest_id is None:  # a contest's levels must not change under its players
        _offer(connection, problem.id, done.outcome.levels)
    if done.outcome.status == "open":
        problems.put(connection, problem.id, done.outcome.documents)
        problems.remark(connection, problem.id, done.outcome.detail)
        if done.unfinished:
            jobs.ask(connection, problem.id, "advance")
        return
    problems.settle(connection, problem.id, ["open"], done.outcome)
    if done.credit:
        shares = [
            {"play": play, "share": steps, "proposed": proposed}
            for play, (steps, proposed) in done.credit.items()
        ]
        connection.execute(_CHANGE_PLAY, shares)
    if done.outcome.status == "proved":
        jobs.ask(connection, problem.id, "alone")


def _offer(connection: Connection, problem: int, rows: Sequence[Mapping[str, Json]]) -> None:
    """Make these the problem's levels. Of the others, only those that were played are kept."""
    take_turns(connection, "lend")
    own = (levels.c.problem_id == problem) & levels.c.number.is_not(None)
    current = own & ~levels.c.withdrawn
    known = set(connection.scalars(select(levels.c.name).where(current)))
    last = connection.scalar(select(func.max(levels.c.number)).where(own)) or 0
    stale = current & levels.c.name.not_in([row["name"] for row in rows])
    played = exists().where(plays.c.level_id == levels.c.id)
    connection.execute(delete(levels).where(stale, ~played, levels.c.best_by.is_(None)))
    connection.execute(update(levels).where(stale).values(withdrawn=True, queue=None))
    fresh = [row for row in rows if row["name"] not in known]
    for number, row in enumerate(fresh, last + 1):
        connection.execute(insert(levels), {**row, "problem_id": problem, "number": number})
