"""A database of each released schema must still open, answer as it did, and carry on."""

import json
import shutil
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


@pytest.mark.parametrize("name", ["database-v1"])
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
