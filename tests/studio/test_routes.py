"""The designer's routes, on a real server: who may use them, and what they keep apart."""

import base64
import socket
import sqlite3
from contextlib import closing

import pytest
from starlette.requests import Request

from playproof.proof.certificate import Certificate
from playproof.server.studio import running, session
from playproof.server.studio.access import is_local
from playproof.verify import verify
from tests.studio.programs import ABYSS, COUNTER, ECHO, GUESS, MARKET, STONES

PROXIED = {"X-Forwarded-For": "192.0.2.7"}


def status_of(caller, headers, method="POST", path="/api/studio/check"):
    return caller.send(method, path, {"source": MARKET}, headers)[0]


@pytest.mark.parametrize(
    "headers",
    [
        PROXIED,
        {"X-Forwarded-For": "127.0.0.1"},
        {"X-Forwarded-Proto": "https"},
        {"Forwarded": "for=127.0.0.1"},
        {"X-Real-IP": "192.0.2.7"},
        {"Via": "1.1 gateway"},
        {"Host": "rebound.example"},
        {"Host": "localhost.example"},
        {"Host": "127.0.0.1.example", "Origin": "http://127.0.0.1.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_a_request_that_is_not_local_needs_the_owners_token(studio, headers):
    assert status_of(studio.anyone, headers) == 401
    assert status_of(studio.player(), headers) == 403
    assert status_of(studio.owner, headers) == 200
    assert studio.anyone.send("GET", "/api/studio", None, headers)[1]["allowed"] is False
    assert studio.owner.send("GET", "/api/studio", None, headers)[1]["allowed"] is True


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1:8000", "[::1]:8000", "LocalHost:1"])
def test_a_local_page_needs_no_token(studio, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert status_of(studio.anyone, headers) == 200


def test_a_loopback_host_from_another_machine_is_not_local():
    def coming_from(address):
        scope = {"type": "http", "http_version": "1.1", "headers": [(b"host", b"localhost")]}
        return is_local(Request({**scope, "client": (address, 5000)}))

    assert [*map(coming_from, ["::1", "::ffff:127.0.0.1", "192.0.2.7", ""])] == [1, 1, 0, 0]


def test_a_proxy_that_adds_no_header_shows_by_its_protocol(studio):
    with socket.create_connection(("127.0.0.1", studio.port)) as link:
        link.sendall(b"GET /api/studio/playtests HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        assert link.recv(100).split()[1] == b"401"


def test_every_route_is_guarded_but_the_two_that_run_nothing(studio):
    open_to_all = [
        path
        for path, methods in studio.anyone.get("/openapi.json")["paths"].items()
        if path.startswith("/api/studio")
        for method in methods
        if status_of(studio.anyone, PROXIED, method.upper(), path.format(id=1, play=1)) != 401
    ]
    assert open_to_all == ["/api/studio", "/api/studio/decode"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_file_opens_whatever_its_encoding(studio, encoding):
    data = base64.b64encode("% café\r\ncoin\u00a0: pred.\r\n".encode(encoding)).decode()
    opened = studio.anyone.post("/api/studio/decode", {"name": "a.cep", "data": data})
    assert opened == {"text": "% café\ncoin : pred.\n"}


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("decode", {"name": "a.png", "data": "iVBORwAA//79"}, "a.png is not a text file"),
        ("decode", {"name": "a.cep", "data": "%%é"}, "must be base64"),
        ("check", {"source": "a\0"}, "NUL"),
        ("play", {"source": "coin"}, "program.cep:1:"),
        ("play", {"source": MARKET, "trace": 2}, "there is no trace 2"),
        ("play", {"source": MARKET, "move": "steal"}, "no rule `steal`"),
        ("play", {"source": MARKET, "reading": "hello"}, "no sensor is waiting"),
        ("play", {"source": MARKET, "random": -1}, "`random`"),
        ("why", {"source": MARKET, "fact": "bun"}, "never holds"),
        ("why", {"source": MARKET, "moves": ["eat"]}, "move 1 does not replay"),
        ("why-not", {"source": MARKET, "rule": "eta"}, "there is no rule `eta`"),
        ("playtests", {"source": "coin : pred."}, "no `#trace`"),
    ],
)
def test_bad_input_is_refused_with_its_cause(studio, route, body, words):
    assert words in studio.owner.post(f"/api/studio/{route}", body, 422)["detail"]


def test_nothing_in_a_request_is_taken_for_a_file_or_for_python(studio, work, tmp_path):
    rules, script, mark = tmp_path / "own.cep", tmp_path / "own.py", tmp_path / "ran"
    rules.write_text("~toss.")
    script.write_text(f"open({str(mark)!r}, 'w')\ndef choose(turn): return turn.moves[0]\n")
    for strategy in (str(rules), f"{script}:choose", "mcts:bun"):
        sides = [{"side": "market", "strategy": strategy}]
        assert "has no strategy" in work("balance", source=MARKET, sides=sides)["detail"]
    assert not mark.exists()
    rules.write_text(MARKET)
    for source in (str(rules), "dinner"):
        found = studio.owner.post("/api/studio/check", {"source": source, "name": str(rules)})
        assert (found["outline"], found["names"]) == (None, [])


def test_an_endless_program_is_stopped_and_its_play_can_go_on(studio, monkeypatch):
    code = studio.owner.post("/api/studio/playtests", {"source": ABYSS})["code"]
    plays, ada = f"/api/playtests/{code}/plays", studio.player()
    for caller, path, body in [
        (studio.owner, "/api/studio/play", {"source": ABYSS}),
        (ada, f"{plays}/{ada.post(plays, {})['id']}/moves", {"version": 0}),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(running, "QUICK_SECONDS", 0.3)
            patch.setattr(session, "TURN_SECONDS", 0.3)
            refused = caller.post(path, {**body, "move": "dive"}, 422)
        assert refused["detail"] == "the time limit of 0.3 s ran out"
        assert caller.post(path, {**body, "move": "float"})["steps"][0]["label"] == "float"


def test_balance_counts_outcomes_under_each_strategy(work):
    def share(**more):
        found = work("balance", source=GUESS, runs=400, outcomes=["won"], **more)["result"]
        assert sum(bar["runs"] for bar in found["lengths"]) == 400
        return found["intervals"]["won"]

    low, high = share()
    assert 0.4 < low < 0.5 < high < 0.6
    assert share() == [low, high] != share(seed=5)
    for side in ({"strategy": "thrifty"}, {"goal": "bun"}):
        plain = MARKET.replace("eat : bun * luck", "eat : bun * bun")
        sides = [{"side": "market", **side}]
        found = work("balance", source=plain, runs=20, outcomes=["bun"], sides=sides)["result"]
        assert found["counts"] == {"bun": 20}


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("balance", {"outcomes": ["bnu"]}, "in `bnu`: "),
        ("balance", {"tracked": [" "]}, "in ``: "),
        ("balance", {"sides": [{"side": "market"}] * 2}, "has two strategies"),
        ("soft-locks", {"goal": "bnu"}, "in `bnu`: "),
        ("tune", {"sweep": "coin", "goal": "bun"}, "a sweep is written like"),
        ("prove", {"never": ["bun bun"]}, "in `bun bun`: "),
        ("prove", {"source": COUNTER}, "nothing to prove"),
        ("questions", {"source": ECHO, "pattern": "heard _", "depth": 2}, "sensor"),
    ],
)
def test_slow_work_says_why_it_failed(work, route, body, words):
    assert words in work(route, **{"source": MARKET, **body})["detail"]


def test_the_replies_about_a_game_are_as_declared(studio, work):
    assert work("solve", source=STONES, moves=["take ann bob 5 1"])["result"]["mistakes"]
    assert work("soft-locks", source=STONES, goal="winner ann")["result"]["traps"]
    swept = work("tune", source=STONES, sweep="N in 1,2: left N", goal="winner ann", runs=20)
    assert swept["result"]["nearest"] == "2"
    cursor = {"source": STONES, "line": 6, "column": 2, "to": "heap"}
    for route, key in (("completions", "options"), ("name", "name"), ("rename", "places")):
        assert studio.owner.post(f"/api/studio/editor/{route}", cursor)[key]
    seats = {"source": STONES, "computer": {"ann": "best"}}
    seen = studio.owner.post("/api/studio/play", {**seats, "viewer": "bob", "settle": True})
    code = studio.owner.post("/api/studio/playtests", seats)["code"]
    tested = studio.player().post(f"/api/playtests/{code}/plays", {})
    assert len(seen["table"]["board"]["cells"]) == len(tested["table"]["board"]["cells"]) == 3


def test_progress_shows_and_hanging_up_frees_the_worker(begin, work):
    # One program may have three workers, so a fourth request needs one of them back.
    for _ in range(3):
        with begin("balance", source=COUNTER, runs=10**7) as lines:
            assert next(line["done"] for line in lines if line["done"]) < 10**7
    assert work("balance", source=COUNTER, runs=1, steps=5)["result"]["steps"] == 5


def test_each_invariant_has_its_verdict_and_its_evidence(studio, work):
    glut, spendthrift = work("prove", source=MARKET)["result"]["findings"]
    assert (glut["verdict"], spendthrift["verdict"]) == ("proved", "violated")
    assert all(verify(Certificate.parse(f["certificate"])).valid for f in (glut, spendthrift))
    replayed = studio.owner.post("/api/studio/play", {"source": MARKET, **spendthrift, "name": "m"})
    assert replayed["view"]["violated"] == "spendthrift"
    far = work("prove", source=COUNTER, never=["count 999999999"], seconds=0.3)["result"]
    assert [(f["verdict"], f["certificate"]) for f in far["findings"]] == [("unknown", None)]


def test_the_crowd_gets_a_problem_and_a_model_comes_back_as_a_play(studio, work, database):
    def ask(pattern, depth):
        return work("questions", source=MARKET, pattern=pattern, depth=depth)["result"]["id"]

    assert ask("bun", 0) is None
    reached, unreached = ask("bun * luck", 2), ask("bun * luck * coin", 3)
    assert ask("bun  * luck", 2) == reached
    assert studio.settled(reached)["status"] == "satisfiable"
    found = studio.owner.get(f"/api/studio/questions/{reached}/counterexample")
    assert (found["source"], sorted(found["moves"])) == (MARKET, ["buy", "toss"])

    assert studio.settled(unreached)["status"] == "open"
    studio.owner.get(f"/api/studio/questions/{unreached}/counterexample", status=409)
    studio.owner.post(f"/api/problems/{unreached}/finish")
    studio.settled(unreached)
    studio.owner.delete(f"/api/problems/{reached}")
    (listed,) = studio.owner.get("/api/studio/questions")["questions"]
    assert (listed["id"], listed["status"]) == (unreached, "proved")
    assert listed["claim"] == "no play of up to 3 steps of program.cep reaches `bun * luck * coin`"
    assert listed["solved"] == listed["levels"] > 0
    with closing(sqlite3.connect(database)) as link, link:
        link.execute("UPDATE questions SET subject = NULL")  # as an older version left it
    assert studio.owner.get("/api/studio/questions")["questions"] == [listed]
    digest = studio.owner.post("/api/studio/check", {"source": MARKET})["outline"]["digest"]
    assert listed["subject"] == {"digest": digest, "trace": 1, "depth": 3}
