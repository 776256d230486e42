"""The problems that stand for a question about a Ceptre program."""

from sqlalchemy import Connection, func, insert, select

from playproof.base.stored import Json
from playproof.store.schema.catabot import problems
from playproof.store.schema.plays import levels
from playproof.store.schema.studio import questions

_LISTED = 50


def add(connection: Connection, problem: int, /, **values: object) -> None:
    connection.execute(insert(questions), {"problem_id": problem, **values})


def bridge(connection: Connection, problem: int) -> Json | None:
    return connection.scalar(select(questions.c.bridge).filter_by(problem_id=problem))


def newest(connection: Connection) -> list[dict[str, Json]]:
    own = levels.c.problem_id == problems.c.id
    query = (
        select(
            *problems.c["id", "status", "detail"],
            *questions.c["pattern", "claim", "caveat"],
            select(func.count()).where(own).label("levels"),
            select(func.count(levels.c.best_by)).where(own).label("solved"),
        )
        .select_from(questions.join(problems))
        .order_by(problems.c.id.desc())
        .limit(_LISTED)
    )
    return [row._asdict() for row in connection.execute(query)]
