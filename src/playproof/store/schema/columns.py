"""What tables are built from."""

import json
from typing import Any

from sqlalchemy import (
    Column,
    Dialect,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

from playproof.base.stored import Json

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)


class JsonText(TypeDecorator[Json]):
    """JSON kept as text, which means the same in both databases. None is NULL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Json, dialect: Dialect) -> str | None:
        return None if value is None else json.dumps(value, separators=(",", ":"))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Json:
        return None if value is None else json.loads(value)


def numbered(name: str, *parts: Any) -> Table:
    """A table whose ids are never used again, since other processes may still remember them."""
    key = Column("id", Integer, primary_key=True)
    return Table(name, metadata, key, *parts, sqlite_autoincrement=True)


def part_of(owner: str, **options: Any) -> Column[int]:
    """A reference to the row that this one is deleted with."""
    reference = ForeignKey(f"{owner}s.id", ondelete="CASCADE")
    return Column(f"{owner}_id", Integer, reference, **{"nullable": False, **options})


def required(name: str, kind: Any, **options: Any) -> Column[Any]:
    """A column that is never NULL."""
    return Column(name, kind, nullable=False, **options)
