"""The problems that stand for a question about a Ceptre program."""

from sqlalchemy import Connection, func, insert, select, update

from playproof.base.stored import Json
from playproof.store.schema.catabot import problems
from playproof.store.schema.plays import levels
from playproof.store.schema.studio import questions

_LISTED = 50


def add(connection: Connection, problem: int, /, **values: object) -> None:
    connection.execute(insert(questions), {"problem_id": problem, **values})


def bridge(connection: Connection, problem: int) -> Json | None:
    return connection.scalar(select(questions.c.bridge).filter_by(problem_id=problem))


def same(connection: Connection, pattern: str, subject: Json) -> int | None:
    """The problem that already stands for this question, unless it has failed."""
    query = (
        select(*questions.c["problem_id", "pattern"])
        .select_from(questions.join(problems))
        .where(questions.c.subject == subject, problems.c.status != "failed")
    )
    rows = connection.execute(query).all()
    return next((row.problem_id for row in rows if row.pattern.split() == pattern.split()), None)


def without_subject(connection: Connection) -> list[int]:
    query = select(questions.c.problem_id).where(questions.c.subject.is_(None))
    return list(connection.scalars(query))


def set_subject(connection: Connection, problem: int, subject: Json) -> None:
    connection.execute(update(questions).filter_by(problem_id=problem).values(subject=subject))


def newest(connection: Connection) -> list[dict[str, Json]]:
    own = levels.c.problem_id == problems.c.id
    query = (
        select(
            *problems.c["id", "status", "detail"],
            *questions.c["pattern", "claim", "caveat", "subject"],
            select(func.count()).where(own).label("levels"),
            select(func.count(levels.c.best_by)).where(own).label("solved"),
        )
        .select_from(questions.join(problems))
        .order_by(problems.c.id.desc())
        .limit(_LISTED)
    )
    return [row._asdict() for row in connection.execute(query)]
