"""`playproof serve`, `backup` and `restore`."""

import os

import click

from playproof.base.errors import PlayproofError
from playproof.cli.common import finish, json_option, note

_TOKEN = "PLAYPROOF_ADMIN_TOKEN"

_database_option = click.option(
    "--db",
    metavar="URL",
    default="playproof.db",
    envvar="PLAYPROOF_DB",
    show_default=True,
    show_envvar=True,
    help="An SQLite file, sqlite:///FILE or postgresql://USER@HOST/NAME.",
)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets others in.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks one."
)
@_database_option
@click.option(
    "--memory",
    metavar="MIB",
    type=click.IntRange(256, 2**24),
    default=2048,
    show_default=True,
    help="The limit of each solver process.",
)
@click.option("--new-token", is_flag=True, help="Replace the owner's generated token.")
def serve(host: str, port: int, db: str, memory: int, new_token: bool) -> None:
    """Serve the games, the studio and the crowd to browsers.

    The owner's token is $PLAYPROOF_ADMIN_TOKEN, or else one that is shown at the first start.

    \b
    Example:
      playproof serve
      playproof serve --host 0.0.0.0 --db postgresql://playproof@localhost/playproof
    """
    from playproof.server.app import create_app
    from playproof.server.listening import address_of, listen, run
    from playproof.store import players
    from playproof.store.database import Database

    given = os.environ.get(_TOKEN, "").strip()
    if not (given.isascii() and given.isprintable()):
        raise PlayproofError(f"{_TOKEN} must be printable ASCII, since it travels in a header")
    if given and new_token:
        raise PlayproofError(f"--new-token has no effect while {_TOKEN} is set")
    with listen(host, port) as listener, Database(db) as database:
        database.migrate()
        app = create_app(database, owner_token=given or None, memory=memory * 2**20)
        address = address_of(listener)
        if not given:
            with database.transaction() as connection:
                token = players.issue_owner_token(connection, replace=new_token)
            if token:
                note(f"The owner's token, shown only this once: {token}")
            else:
                note("If the owner's token is lost, start with --new-token.")
        note(f"Playproof is at {address}, with its data in {database}. Ctrl-C stops it.")
        note(f"Upload problems at {address}/owner.")
        run(app, listener)


@click.command()
@click.argument("out")
@_database_option
@json_option
def backup(out: str, db: str, as_json: bool) -> None:
    """Copy the server's database into one file, also while the server runs.

    The copy is an SQLite database, whichever kind the original is.

    \b
    Example:
      playproof backup monday.db
    """
    from playproof.store.backup import back_up
    from playproof.store.database import Database

    with Database(db) as database:
        back_up(database, out)
    finish(as_json, {"file": out}, f"Copied {database} to {out}.")


@click.command()
@click.argument("file")
@_database_option
@json_option
def restore(file: str, db: str, as_json: bool) -> None:
    """Load a backup into a new database. This also moves a server from SQLite to PostgreSQL.

    \b
    Example:
      playproof restore monday.db --db postgresql://playproof@localhost/playproof
    """
    from playproof.store import backup
    from playproof.store.database import Database

    with Database(db) as database:
        backup.restore(file, database)
    finish(as_json, {"database": str(database)}, f"Loaded {file} into {database}.")
