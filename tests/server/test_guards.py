"""Tokens, bad input, and the limits on bodies, rates, time and memory."""

import math
import re
import time
from types import SimpleNamespace

from sqlalchemy import select

from playproof.server.catabot import background
from playproof.server.http import limits
from playproof.store.schema import metadata
from tests.server.playing import SQUARE, act, campaign, pigeons, upload
from tests.server.test_contests import new_contest


def test_each_route_wants_the_right_token(sqlite_api):
    api = sqlite_api
    ada, bo = api.player(), api.player()
    play, problem = campaign(ada, 8), upload(api, SQUARE)
    contest, teacher, _ = new_contest(api)
    assert play["id"] == problem["id"] == contest["id"] == 1
    strangers = {"plays": (bo, teacher, api.owner), "problems": (ada,), "contests": (ada,)}
    strangers["report"] = (ada, teacher)
    body, tried = {"move": play["view"]["moves"][0], "piece": 0, "version": 0}, 0
    body |= {"name": "x", "moves": 1, "rule": 1, "pieces": [], "cases": 1}
    body |= {"format": "dimacs", "text": SQUARE, "student": 1}
    for path, methods in api.anyone.get("/openapi.json")["paths"].items():
        group = re.match(r"/api/(plays(?=/)|problems|contests|report)", path)
        for method in methods if group else ():
            for caller in (api.anyone, api.caller("wrong"), *strangers[group[1]]):
                status = caller.send(method.upper(), path.replace("{id}", "1") + "?play=1", body)[0]
                assert status in (401, 403, 404), (method, path)
            tried += 1
    assert tried >= 38
    assert ada.get("/api/plays/1") == play


def test_no_secret_is_stored(api):
    player = api.player()
    secrets = [player.token, player.post("/api/me/transfer")["code"], new_contest(api)[1].token]
    secrets.append(player.post("/api/me/keys")["key"])
    with api.site.database.connect() as connection:
        stored = str([connection.execute(select(t)).all() for t in metadata.sorted_tables])
    assert "Ada" in stored
    assert not any(secret in stored for secret in [*secrets, api.owner.token])


def test_bad_input_gets_a_sentence_and_changes_nothing(api):
    player = api.player("Robert'); DROP TABLE players;--")
    play = campaign(player, 8)
    moves, start = f"/api/plays/{play['id']}/moves", {"game": "catabot", "source": "campaign"}
    cases = [
        ("/api/players", {"name": "x" * 81}, "`name`: string should have at most 80 characters"),
        ("/api/players", {"name": "a\0b"}, "`name`: must be one line"),
        ("/api/players", {"name": "\ud800"}, "`name`"),
        ("/api/players", {"name": 7}, "`name`"),
        ("/api/players", "{", "the body is not JSON"),
        ("/api/players", [], "the body must be a JSON object"),
        ("/api/transfers", {"code": "\ud800"}, "`code`"),
        ("/api/plays", start, "`level` must say which level"),
        ("/api/plays", {**start, "level": 10**30}, "`level`"),
        ("/api/plays", {**start, "game": "chess"}, "`game`: input should be 'catabot'"),
        (moves, {}, "`move`: field required"),
        (moves, {"move": ""}, "a move is `mate I J A`"),
        (moves, {"move": "mate 0 1 \0"}, "NUL"),
        (moves, {"move": "mate 0 1 \ud800"}, "`move`"),
        (moves, {"move": "mate 0 99999999999999 1"}, "is not the number"),
        (moves, {"move": "mate 0 1 1", "version": -1}, "`version`"),
    ]
    for path, body, words in cases:
        assert words in player.post(path, body, 422)["detail"], body
    for body in (b"\xff\xfe{", "[" * 50_000, '{"move": NaN}'):
        assert player.send("POST", moves, body)[0] in (400, 422)
    form = {"Content-Type": "application/x-www-form-urlencoded"}  # as `curl -d` sends JSON
    assert api.anyone.send("POST", "/api/players", {"name": "Bo"}, form)[1]["name"] == "Bo"
    page = {**form, "Origin": "http://other.example"}
    assert api.anyone.send("POST", "/api/players", {"name": "Bo"}, page)[0] == 422
    for id in ("0", "-1", "x", "9" * 30, "2147483648", "%00"):
        player.get(f"/api/plays/{id}", status=404)
        api.owner.get(f"/api/problems/{id}", status=404)
    player.get("/api/leaderboards/%00", status=404)
    player.post("/api/entries", {"code": "\0"}, 404)
    api.owner.post("/api/problems", {"name": "x", "format": "dimacs", "text": "\0"}, 422)
    api.owner.post("/api/contests", {"name": "x", "ends": math.inf}, 422)
    assert player.get(f"/api/plays/{play['id']}") == play
    assert player.get("/api/me")["name"] == "Robert'); DROP TABLE players;--"


def test_bodies_and_rates_are_limited(sqlite_api, monkeypatch):
    api, padding = sqlite_api, "c\n" * 2**20
    assert "64 KiB" in api.anyone.post("/api/players", {"name": padding}, 413)["detail"]
    api.anyone.post("/api/players", iter([padding.encode()]), 413)  # in chunks, of no known length
    api.anyone.post("/api/problems", {"text": padding}, 401)
    assert "32 MiB" in api.owner.post("/api/problems", {"text": padding * 11}, 413)["detail"]

    now = time.monotonic()
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: now))
    for _ in range(limits.CODES.burst):
        api.site.rates.spend(limits.CODES, {"client": ("127.0.0.1", 0)})
    status, _, headers = api.anyone.send("POST", "/api/transfers", {"code": "x"})
    assert (status, headers["Retry-After"]) == (429, "1")
    api.site.rates.spend(limits.CODES, {"client": ("another address", 0)})
    now += 1.5 / limits.CODES.per_second
    api.anyone.post("/api/transfers", {"code": "x"}, 404)


def test_requests_are_answered_while_a_search_runs_and_deleting_ends_it(sqlite_api):
    api, hard = sqlite_api, {"name": "x", "format": "dimacs", "text": pigeons(13), "seconds": 3600}
    ids = [api.owner.post("/api/problems", hard)["id"] for _ in range(2)]
    player = api.player()
    assert act(player, campaign(player, 8), "hint")["pieces"]
    for id in ids:
        assert api.owner.get(f"/api/problems/{id}")["status"] == "splitting"
        api.owner.delete(f"/api/problems/{id}")
    assert upload(api, SQUARE)["status"] == "open"


def test_the_time_limit_also_bounds_reading(sqlite_api, monkeypatch):
    monkeypatch.setattr(background, "_SPARE_SECONDS", 0.05)
    text = "".join(f"fof(a{n}, axiom, p{n} <=> (q{n} <=> r)).\n" for n in range(50_000))
    problem = upload(sqlite_api, text, "tptp", seconds=0.1)
    assert (problem["status"], problem["detail"]) == ("unknown", "the time limit of 0.2 s ran out")
