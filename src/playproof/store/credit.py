"""Whose work a finished proof uses.

In a problem that was split, a level's share of the proof belongs to the level's best play. In an
open problem each play has a share of its own, whether it was won or not.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, case, exists, func, select

from playproof.store.database import Record
from playproof.store.outcome import OPEN
from playproof.store.schema.catabot import jobs, problems
from playproof.store.schema.players import players
from playproof.store.schema.plays import levels, plays

# While a shorter play waits to be joined in, the shares still describe the proof before it.
_JOINING = exists().where(jobs.c.problem_id == problems.c.id, jobs.c.task == "assemble")
_CREDITED = (plays.c.share > 0) | plays.c.proposed


class Fate(NamedTuple):
    """What has become of one play's work."""

    state: Literal["used", "waiting", "unused"]
    steps: int = 0
    proposed: bool = False


def fate(connection: Connection, play: int) -> Fate:
    """A play is `used` only once a checked proof has steps from it, or goes by its proposal."""
    row = connection.execute(
        select(
            *plays.c["player_id", "moves", "share", "proposed"],
            *levels.c["best_player_id", "best_moves"],
            levels.c.share.label("level_share"),
            *problems.c["status", "method"],
            _JOINING.label("joining"),
        )
        .select_from(plays.join(levels).join(problems, levels.c.problem_id == problems.c.id))
        .where(plays.c.id == play)
    ).first()
    if row is None:
        return Fate("unused")
    if row.method == OPEN:
        if row.share or row.proposed:
            return Fate("used", row.share, row.proposed)
        return Fate("waiting" if row.status == "open" else "unused")
    if (row.best_player_id, row.best_moves) != (row.player_id, row.moves):
        return Fate("unused")
    if row.status == "open" or row.joining:
        return Fate("waiting")
    return Fate("used", row.level_share) if row.level_share else Fate("unused")


def of_player(connection: Connection, player: int) -> dict[str, int]:
    """How many of the crowd's `proofs` use a player's work, and how many `steps` they gave."""
    in_levels = (
        select(levels.c.problem_id, levels.c.share)
        .select_from(levels.join(problems))
        .where(levels.c.best_player_id == player, levels.c.share > 0)
        .where(problems.c.status == "proved", problems.c.contest_id.is_(None), ~_JOINING)
    )
    in_pools = (
        select(levels.c.problem_id, plays.c.share)
        .select_from(plays.join(levels))
        .where(plays.c.player_id == player, plays.c.contest_id.is_(None), _CREDITED)
    )
    used = connection.execute(in_levels.union_all(in_pools)).all()
    return {"proofs": len({row.problem_id for row in used}), "steps": sum(r.share for r in used)}


def of_problem(connection: Connection, problem: int) -> Sequence[Record]:
    """The players whose work is in the proof of an open problem, with the most steps first."""
    steps = func.sum(plays.c.share).label("steps")
    return connection.execute(
        select(
            players.c.name,
            steps,
            func.sum(case((plays.c.hinted, plays.c.share), else_=0)).label("hinted_steps"),
            (func.count(case((plays.c.proposed, 1))) > 0).label("proposed"),
        )
        .select_from(plays.join(levels).join(players, plays.c.player_id == players.c.id))
        .where(levels.c.problem_id == problem, _CREDITED)
        .group_by(players.c.id, players.c.name)
        .order_by(steps.desc(), players.c.id)
    ).all()
