"""`serve`, `backup` and `restore`, and the schema's migrations."""

import os
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from playproof.base.errors import PlayproofError
from playproof.server.http import limits
from playproof.store import backup
from playproof.store.database import Database
from playproof.store.schema import metadata
from tests.server.fixtures import serving
from tests.server.playing import SQUARE, campaign, check_lrat, pigeons, upload, win, win_all


def test_the_owners_token_is_shown_once_and_can_be_replaced(start_server, tmp_path):
    def start(*arguments):
        server = start_server(*arguments, token=None)
        return server, re.findall(r"once: (\S+)", server.greeting)

    first, [token] = start()
    assert "http://127.0.0.1:" in first.greeting
    assert (first.stop(), first.process.returncode) == ("", 0)
    assert [file.name for file in tmp_path.iterdir()] == ["playproof.db"]
    assert token.encode() not in (tmp_path / "playproof.db").read_bytes()
    second, shown = start()
    assert (shown, second.caller(token).get("/api/role")["role"]) == ([], "owner")
    _, [new] = start("--new-token")
    second.caller(new).get("/api/problems")
    second.caller(token).get("/api/problems", status=401)


def test_a_taken_port_is_a_plain_error(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "--port", taken.getsockname()[1], status=2)
    assert "Address already in use; try another --host or --port" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("not a database, and longer than a header " * 9)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    with Database(str(tmp_path / "newer.db")) as newer:
        newer.migrate()
        with newer.transaction() as connection:
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    cases = {
        f"{tmp_path}/notes.txt": "file is not a database",
        f"{tmp_path}/other.db": "holds tables of another program",
        f"{tmp_path}/newer.db": "written by a newer Playproof",
        f"{tmp_path}/no/folder.db": "unable to open database file",
        "mysql://me:hidden@/x": "must be sqlite or postgresql",
        "sqlite://": "needs a file",
        f"postgresql://me:hidden@/x?host={tmp_path}": "cannot use the database",
    }
    for address, words in cases.items():
        with pytest.raises(PlayproofError, match=words) as raised, Database(address) as database:
            database.migrate()
        assert "hidden" not in str(raised.value)
    assert (tmp_path / "notes.txt").read_text().startswith("not a database")


def test_processes_that_start_together_migrate_to_the_schema(database_url):
    code = "import sys, alembic.command, playproof.store.database as d; print(); input(); "
    command = [sys.executable, "-uc", code + "d.Database(sys.argv[1]).migrate()", database_url]
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        starting = [stack.enter_context(subprocess.Popen(command, **pipes)) for _ in range(2)]
        assert [process.stdout.readline() for process in starting] == [b"\n"] * 2
        for process in starting:
            os.write(process.stdin.fileno(), b"\n")
        assert [process.wait() for process in starting] == [0, 0]
    with Database(database_url) as database, database.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_backup_of_a_running_server_can_be_restored(api, database_url, request, cli, tmp_path):
    player = api.player()
    problem, play = upload(api, pigeons(2)), win(player, campaign(player, 8))
    assert cli("backup", "copy.db", "--db", database_url, "--json").json == {"file": "copy.db"}
    api.owner.delete(f"/api/problems/{problem['id']}")
    with pytest.raises(PlayproofError, match="already holds data"):
        backup.restore(str(tmp_path / "copy.db"), api.site.database)

    new = str(tmp_path / "new.db")
    if not api.site.database.embedded:
        new = request.getfixturevalue("postgres").new_database()
    saved = (tmp_path / "copy.db").read_bytes()
    cli("restore", "copy.db", "--db", new)
    assert (tmp_path / "copy.db").read_bytes() == saved
    with serving(new) as restored:
        assert restored.caller(player.token).get(f"/api/plays/{play['id']}") == play
        win_all(restored.player())
        restored.settled(problem["id"])
        check_lrat(pigeons(2), restored.owner.get("/api/problems/1/proof?format=lrat"))


def test_a_backup_that_fails_replaces_nothing(sqlite_api, tmp_path):
    (tmp_path / "old.db").write_text("yesterday")
    cases = [
        (tmp_path / "absent.db", tmp_path / "old.db", "there is no database at"),
        (tmp_path / "test.db", tmp_path / "test.db", "cannot replace the database itself"),
        (tmp_path / "test.db", tmp_path, "it is not a file"),
        (tmp_path / "test.db", tmp_path / "no" / "copy.db", "No such file or directory"),
    ]
    for source, target, words in cases:
        with pytest.raises(PlayproofError, match=words), Database(str(source)) as database:
            backup.back_up(database, str(target))
    assert (tmp_path / "old.db").read_text() == "yesterday"
    assert not (tmp_path / "absent.db").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_backup_onto_a_full_disk_names_its_target(api, database_url, tmp_path):
    script = (
        "import resource, playproof.cli.main as cli; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000)); cli.main()"
    )
    command = [sys.executable, "-c", script, "backup", "copy.db", "--db", database_url]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.stderr == "error: cannot write copy.db: there is no room for it on its disk\n"
    assert [*tmp_path.glob("*copy*"), *tmp_path.glob(".playproof*")] == []


def test_the_manuals_script_gets_its_proof(sqlite_api, monkeypatch, capsys):
    manual = Path(__file__).parents[2].joinpath("docs", "server.md").read_text(encoding="utf-8")
    monkeypatch.setenv("SERVER", f"http://127.0.0.1:{sqlite_api.port}")
    monkeypatch.setenv("PLAYPROOF_ADMIN_TOKEN", sqlite_api.owner.token)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], {})
    assert check_lrat(SQUARE, capsys.readouterr().out.strip()) >= 3
    for rate in (limits.REQUESTS, limits.NEW_PLAYS, limits.HINTS, limits.NEW_PLAYERS, limits.CODES):
        assert f"| {rate.per_second:,} | {rate.burst:,} |" in manual
