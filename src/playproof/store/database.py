"""Connections, transactions and migrations, alike on SQLite and PostgreSQL."""

import asyncio
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Executable,
    Row,
    Select,
    Table,
    create_engine,
    event,
    exc,
    inspect,
    make_url,
)
from sqlalchemy.dialects import postgresql, sqlite

from playproof.base.errors import PlayproofError

P = ParamSpec("P")
R = TypeVar("R")

Record = Row[*tuple[Any, ...]]
Query = Select[*tuple[Any, ...]]
Upsert = postgresql.Insert | sqlite.Insert

VERSIONS = "alembic_version"

_THREADS = 5  # for reading, and on PostgreSQL as many again for writing
_POSTGRESQL_DISK_FULL, _POSTGRESQL_DEADLOCK = "53100", "40P01"
_DEADLOCK_RETRIES = 2


class StorageError(PlayproofError):
    """The database could not be reached or could not do its work. Nothing stored is lost."""


class DiskFull(StorageError):
    """The database could not grow."""


class _Deadlock(StorageError):
    """PostgreSQL undid a transaction, as when a problem is deleted during a win."""


class Gone(PlayproofError):
    """A row was deleted while a request that refers to it was under way."""


class Database:
    """A database, named by a URL or by the path of an SQLite file."""

    def __init__(self, address: str) -> None:
        self.url = _parse(address)
        self.embedded = self.url.get_backend_name() == "sqlite"
        self.engine = _sqlite(self.url) if self.embedded else _postgresql(self.url)
        self._readers = ThreadPoolExecutor(_THREADS, "reader")
        # SQLite admits one writer, and a queue is fairer than its sleeping and trying again.
        self._writers = ThreadPoolExecutor(1 if self.embedded else _THREADS, "writer")

    def __str__(self) -> str:
        if self.embedded:
            return str(self.url.database)
        return self.url.difference_update_query(["password"]).render_as_string()

    def __enter__(self) -> "Database":
        return self

    def __exit__(self, *_: object) -> None:
        self._readers.shutdown()
        self._writers.shutdown()
        self.engine.dispose()

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A connection for reading."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except exc.IntegrityError as error:
            raise Gone("this has just been deleted") from error
        except (exc.DBAPIError, exc.TimeoutError, sqlite3.Error) as error:
            raise self._explained(getattr(error, "orig", error)) from error

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """A connection whose changes are on disk, all or none, when the block ends."""
        with self.connect() as connection, connection.begin():
            if self.embedded:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    async def read(
        self, query: Callable[Concatenate[Connection, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Run a query on another thread."""
        work = partial(_within, self.connect, query, args, kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._readers, work)

    async def write(
        self, change: Callable[Concatenate[Connection, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Run a change as one transaction on another thread."""
        work = partial(_within, self.transaction, change, args, kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._writers, work)

    def migrate(self, revision: str = "head") -> None:
        """Bring the tables up to date. Processes that start together take turns."""
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        folder = str(Path(__file__).with_name("migrations"))
        config.set_main_option("script_location", folder.replace("%", "%%"))
        with self.transaction() as connection:
            take_turns(connection, "migrate")
            tables = inspect(connection).get_table_names()
            if tables and VERSIONS not in tables:
                raise PlayproofError(f"{self} holds tables of another program; use a new database")
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, revision)
            except CommandError as error:
                raise PlayproofError(
                    f"{self} was written by a newer Playproof, or by another program: {error}"
                ) from None
        if self.embedded:
            self._log_ahead()

    def _log_ahead(self) -> None:
        """Let readers go on during a write. The file remembers this."""
        # SQLite does not wait for other connections here, as it does elsewhere.
        for _ in range(600):
            with suppress(StorageError), self.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                return
            time.sleep(0.05)
        raise StorageError(f"cannot use the database {self}: another program holds it")

    def _explained(self, cause: BaseException) -> StorageError:
        reason = " ".join(str(cause).split())
        # A quota or a limit on file size reaches SQLite as a failed write.
        full = getattr(cause, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_WRITE")
        if full or getattr(cause, "sqlstate", "") == _POSTGRESQL_DISK_FULL:
            return DiskFull(f"there is no room for {self} to grow: {reason}")
        kind = _Deadlock if getattr(cause, "sqlstate", "") == _POSTGRESQL_DEADLOCK else StorageError
        return kind(f"cannot use the database {self}: {reason}")


def _within(opener: Callable[[], Any], work: Callable[..., R], args: Any, kwargs: Any) -> R:
    for _ in range(_DEADLOCK_RETRIES):
        with suppress(_Deadlock), opener() as connection:
            return work(connection, *args, **kwargs)
    with opener() as connection:
        return work(connection, *args, **kwargs)


def take_turns(connection: Connection, purpose: str) -> None:
    """Wait for other transactions with this purpose to end. On SQLite, all take turns anyway."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({zlib.crc32(purpose.encode())})")


def upsert(connection: Connection, table: Table) -> Upsert:
    """An insert that can say what to do on a conflict. Both dialects spell that alike."""
    return _upsert(connection.dialect.name, table)


def _upsert(dialect: str, table: Table) -> Upsert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


def prepared_upsert(
    table: Table, build: Callable[[Any], Executable]
) -> Callable[[Connection], Executable]:
    """An upsert for a busy path, where building a statement costs more than running it."""
    built = {name: build(_upsert(name, table)) for name in ("sqlite", "postgresql")}
    return lambda connection: built[connection.dialect.name]


def _parse(address: str) -> URL:
    try:
        url = make_url(address) if "://" in address else URL.create("sqlite", database=address)
    except (exc.ArgumentError, ValueError):
        raise PlayproofError("the database's URL is malformed") from None
    backend = url.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if backend != "sqlite":
        raise PlayproofError(f"the database must be sqlite or postgresql, not `{backend}`")
    if url.database in (None, "", ":memory:"):
        raise PlayproofError("an SQLite database needs a file, as in sqlite:///playproof.db")
    return url.set(drivername="sqlite")


def _sqlite(url: URL) -> Engine:
    # The driver's own transactions leave out DDL, so `transaction` begins them instead.
    options = {"isolation_level": None, "timeout": 30}
    engine = create_engine(url, pool_size=2 * _THREADS, connect_args=options, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL) -> Engine:
    options = {"connect_timeout": 10, "client_encoding": "utf8"}
    try:
        return create_engine(
            url,
            pool_size=2 * _THREADS,
            pool_pre_ping=True,
            connect_args=options,
            hide_parameters=True,
        )
    except ImportError:
        raise PlayproofError("PostgreSQL needs a driver: pip install 'psycopg[binary]'") from None
