"""What the sweeper asks of the plays, and the daily recipes that the owner has set."""

from sqlalchemy import Connection, delete, func, select

from playproof.base.stored import Json
from playproof.store.database import Record, upsert
from playproof.store.schema.boards import sweeper_recipes
from playproof.store.schema.plays import actions, levels, plays

#: A day's leaderboard, and the key of its level, are this and the date.
DAILY = "sweeper-daily:"


def has_started(connection: Connection, player: int, board: str) -> bool:
    own = select(plays.c.id).filter_by(player_id=player, board=board)
    return connection.scalar(own.limit(1)) is not None


def begun(connection: Connection, player: int, most: int) -> list[Record]:
    """A player's free games that have an action, and are neither won nor given up. Latest first."""
    played = func.max(actions.c.time).label("played")
    query = (
        select(plays.c.id, levels.c.name.label("title"), played)
        .select_from(plays.join(levels).join(actions))
        .where(plays.c.player_id == player, plays.c.source == "free", levels.c.kind == "sweeper")
        .where(plays.c.won.is_(None), ~plays.c.abandoned)
        .group_by(plays.c.id, levels.c.name)
        .order_by(played.desc())
    )
    return list(connection.execute(query.limit(most)))


def recipes(connection: Connection) -> dict[int, Json]:
    """The owner's recipes, by weekday from 0 for Monday."""
    return {row.weekday: row.recipe for row in connection.execute(select(sweeper_recipes))}


def set_recipe(connection: Connection, weekday: int, recipe: Json) -> None:
    new = upsert(connection, sweeper_recipes).values(weekday=weekday, recipe=recipe)
    connection.execute(
        new.on_conflict_do_update(index_elements=["weekday"], set_={"recipe": recipe})
    )


def forget_recipe(connection: Connection, weekday: int) -> None:
    connection.execute(delete(sweeper_recipes).filter_by(weekday=weekday))
