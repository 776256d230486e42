"""A database of each released schema must still open, answer as it did, and carry on."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from playproof.store import backup
from playproof.store.database import Database
from playproof.store.schema import metadata
from tests.server.fixtures import serving
from tests.server.playing import win_all

SAMPLES = Path(__file__).parents[1] / "samples" / "server"


def narrowed(reply, old):
    """A reply without the keys that later versions have added."""
    if isinstance(old, dict):
        return {key: narrowed(reply[key], value) for key, value in old.items()}
    if isinstance(old, list):
        return [narrowed(*pair) for pair in zip(reply, old, strict=True)]
    return reply


@pytest.mark.parametrize("name", ["database-v1", "database-v2"])
def test_a_stored_database_opens_and_its_work_goes_on(name, database_url, tmp_path):
    sample = json.loads((SAMPLES / f"{name}.json").read_text(encoding="utf-8"))
    copy = shutil.copy(SAMPLES / f"{name}.db", tmp_path / "test.db")
    if database_url.startswith("postgresql"):
        with Database(database_url) as database:
            backup.restore(str(copy), database)
    with serving(database_url) as api:
        with api.site.database.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        callers = {role: api.caller(token) for role, token in sample["tokens"].items()}
        for each in sample["replies"]:
            reply = callers.get(each["as"], api.owner).get(each["get"])
            assert narrowed(reply, each["reply"]) == each["reply"], each["get"]

        # The first of them was being split by a process that died.
        assert {api.settled(problem)["status"] for problem in sample["unfinished"]} == {"open"}
        win_all(api.player())
        assert {api.settled(problem)["status"] for problem in sample["unfinished"]} == {"proved"}


def contents(file):
    """Every row of every table of an SQLite file, as dictionaries."""
    with closing(sqlite3.connect(file)) as link:
        link.row_factory = sqlite3.Row
        tables = link.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: [dict(row) for row in link.execute(f"SELECT * FROM {name} ORDER BY 1, 2")]
            for (name,) in tables
            if name not in ("alembic_version", "sqlite_sequence")
        }


def test_migrating_from_0002_changes_no_row_and_backups_work_on_both_sides(database_url, tmp_path):
    copy = shutil.copy(SAMPLES / "database-v2.db", tmp_path / "old.db")
    stored = contents(copy)
    assert all(stored[name] for name in ("entries", "derived_rules", "actions", "documents"))
    with Database(database_url) as database:
        backup.restore(str(copy), database)
        backup.back_up(database, str(tmp_path / "before.db"))
        database.migrate()
        backup.back_up(database, str(tmp_path / "after.db"))
    assert contents(tmp_path / "before.db") == stored
    after = contents(tmp_path / "after.db")
    assert narrowed(after, stored) == stored
    assert [(each["formulas"], each["proofs"]) for each in after["contests"]] == [(0, 0)]


def test_a_contest_of_0002_has_a_gradebook_and_gives_its_players_their_credit(tmp_path):
    tokens = json.loads((SAMPLES / "database-v2.json").read_text(encoding="utf-8"))["tokens"]
    with serving(str(shutil.copy(SAMPLES / "database-v2.db", tmp_path / "test.db"))) as api:
        teacher = api.caller(tokens["teacher"])
        students = teacher.get("/api/contests/1/gradebook")["students"]
        assert [(each["name"], each["solved"]) for each in students] == [("Bo", 0), ("Zoë", 1)]
        play = students[1]["grades"][1]["play"]
        assert "false" in teacher.get(f"/api/contests/1/proof?play={play}")["text"]
        assert api.caller(tokens["player"]).get(f"/api/plays/{play}/fate")["state"] == "used"
