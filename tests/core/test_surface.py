"""A program written against a release keeps working."""

import json
from pathlib import Path

from tests.core.surface import describe, entry, losses

RELEASES = sorted(Path(__file__).with_name("released").glob("*.json"))


def test_nothing_that_was_released_has_gone(sqlite_api):
    now = describe(sqlite_api.caller(None).get("/openapi.json"))
    assert RELEASES
    for release in RELEASES:
        assert list(losses(json.loads(release.read_text()), now)) == [], release.stem


def test_a_loss_is_noticed_and_a_gain_is_not():
    released = {"f": entry(["a", "b"], ["a"]), "g": entry()}
    now = {"f": entry(["a", "c", "d"], ["a", "c"]), "h": entry()}
    assert list(losses(released, now)) == ["f lost b", "f demands c", "g is gone"]
