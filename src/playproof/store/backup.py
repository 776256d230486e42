"""Backups. A backup of either database is an SQLite file, which a server can also run on."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from sqlalchemy import Connection, MetaData, Text, column, func, insert, inspect, select, table

from playproof.base.errors import PlayproofError
from playproof.store.database import VERSIONS, Database, DiskFull

_ROWS_AT_ONCE = 1000


def back_up(source: Database, path: str) -> None:
    """Write the database as it is at one moment, while servers go on using it.

    The file is replaced whole or not at all, and the source is not migrated.
    """
    target = Path(path).resolve()
    if source.embedded and target == Path(str(source)).resolve():
        raise PlayproofError("a backup cannot replace the database itself")
    if target.exists() and not target.is_file():
        raise PlayproofError(f"cannot write {path}: it is not a file")
    if Path(f"{target}-wal").exists():
        raise PlayproofError(f"cannot write {path}: it is a database in use")
    try:
        with TemporaryDirectory(prefix=".playproof-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.touch(mode=0o600)
            _write_copy(source, draft)
            os.replace(draft, target)
    except DiskFull:  # whose words would name the source or the draft
        raise PlayproofError(f"cannot write {path}: there is no room for it on its disk") from None
    except (OSError, sqlite3.Error) as error:
        raise PlayproofError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None


def _write_copy(source: Database, draft: Path) -> None:
    if source.embedded:
        with _snapshot(source) as reader, closing(sqlite3.connect(draft)) as copy:
            cast(sqlite3.Connection, reader.connection.driver_connection).backup(copy)
    else:
        with Database(str(draft)) as database:
            _copy(source, database)
    with closing(sqlite3.connect(draft)) as written:
        written.execute("PRAGMA journal_mode=DELETE")  # one file, with nothing beside it


def restore(path: str, target: Database) -> None:
    """Load a backup into a database that holds nothing yet."""
    with Database(str(Path(path))) as source:
        _copy(source, target)


@contextmanager
def _snapshot(database: Database) -> Iterator[Connection]:
    if database.embedded and not Path(str(database)).is_file():
        raise PlayproofError(f"there is no database at {database}")
    with database.connect() as connection:
        if database.embedded:
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        if not inspect(connection).has_table(VERSIONS):
            raise PlayproofError(f"{database} is not a Playproof database")
        yield connection


def _copy(source: Database, target: Database) -> None:
    with _snapshot(source) as reader:
        revision = reader.execute(select(column("version_num", Text)).select_from(table(VERSIONS)))
        _require_empty(target)
        target.migrate(revision.scalar_one())
        with target.transaction() as writer:
            for stored in _tables(writer).sorted_tables:
                query = select(stored).execution_options(yield_per=_ROWS_AT_ONCE)
                for rows in reader.execute(query).mappings().partitions():
                    writer.execute(insert(stored), [dict(row) for row in rows])
                if not target.embedded and "id" in stored.c:
                    sequence = func.pg_get_serial_sequence(stored.name, "id")
                    writer.execute(select(func.setval(sequence, func.max(stored.c.id))))


def _tables(connection: Connection) -> MetaData:
    """The tables as they are, which before an upgrade is not as the schema has them."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name != VERSIONS)
    return found


def _require_empty(database: Database) -> None:
    with database.connect() as connection:
        for stored in _tables(connection).sorted_tables:
            if connection.execute(select(stored).limit(1)).first() is not None:
                raise PlayproofError(f"{database} already holds data; restore into a new database")
