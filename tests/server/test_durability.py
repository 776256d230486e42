"""Retries, races, kill -9, a full disk, and several processes on one database."""

import os
import resource
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

import pytest
from sqlalchemy import event, func, select

from playproof import catabot
from playproof.store.database import Database
from playproof.store.schema.catabot import jobs
from tests.server.fixtures import serving
from tests.server.playing import (
    CROWD,
    act,
    campaign,
    check_lrat,
    make,
    pigeons,
    upload,
    win,
    winning_moves,
)

SOLUTION = catabot.campaign("propositional")[7].solution
FULL = "the server's disk is full, so this was not saved"


def at_once(requests):
    """Sends each (caller, path, body) at one moment, and returns the sorted statuses."""
    barrier = threading.Barrier(len(requests))

    def send(request):
        caller, path, body = request
        barrier.wait()
        return caller.send("POST", path, body)[0]

    with ThreadPoolExecutor(len(requests)) as pool:
        return sorted(pool.map(send, requests))


def test_retries_and_races_through_two_servers_apply_each_move_once(api, database_url):
    with serving(database_url) as second:
        here = api.player()
        there = second.caller(here.token)
        play = campaign(here, 8)
        path, (one, other, *more) = f"/api/plays/{play['id']}", play["view"]["moves"]
        moves, both = f"{path}/moves", [here, there] * 4

        def steps():
            assert here.get(path) == there.get(path)
            return here.get(path)["view"]["steps"]

        assert at_once([(c, moves, {"move": one, "version": 0}) for c in both]) == [200] * 8
        assert steps() == 1
        rivals = [(c, moves, {"move": m, "version": 1}) for c, m in zip(both, more, strict=False)]
        assert at_once(rivals) == [200] + [409] * (len(rivals) - 1)
        assert act(there, play, "moves", move=one, version=0)["version"] == steps() == 2
        for version in (0, 3):
            assert (
                act(here, play, "moves", 409, move=other, version=version)["play"]["version"] == 2
            )
        assert at_once([(c, f"{path}/undo", {"version": 2}) for c in both]) == [200] * 8
        assert steps() == 1

        # Without versions, different moves all count, and equal ones count once.
        bare = [(c, moves, {"move": body["move"]}) for c, _, body in rivals]
        assert at_once(bare * 2) == [200] * 2 * len(rivals)
        assert at_once([(c, moves, {"move": other}) for c in both]) == [200] * 8
        assert steps() == 2 + len(rivals)
        act(there, play, "undo")
        assert act(here, play, "moves", move=other)["view"]["steps"] == 2 + len(rivals)

        # Each move here needs a child that only the other server has seen.
        act(here, play, "reset")
        for caller, move in zip(both, SOLUTION[:-1], strict=False):
            last = act(caller, play, "moves", move=move)
        winning = {"move": SOLUTION[-1], "version": last["version"]}
        assert at_once([(c, moves, winning) for c in both]) == [200] * 8
        assert act(there, play, "moves", move=SOLUTION[-1])["result"]
        [row] = there.get("/api/leaderboards/campaign")["rows"]
        assert (row["solved"], row["stars"]) == (1, 3)


def test_a_twin_of_a_request_that_is_under_way_is_refused(sqlite_api):
    player = sqlite_api.player()
    play = make(player, campaign(player, 8), SOLUTION[:1] * 3)
    path, body = f"/api/plays/{play['id']}/undo", {}
    with ThreadPoolExecutor() as pool:
        with sqlite_api.site.database.transaction():  # holds the first of them up
            twins = [pool.submit(player.send, "POST", path, body) for _ in range(2)]
            while not any(twin.done() for twin in twins):
                time.sleep(0.01)
        assert sorted(twin.result()[0] for twin in twins) == [200, 409]
    assert player.post(path, body)["view"]["steps"] == 1


def test_the_building_game_may_open_an_equal_room_later(sqlite_api):
    player = sqlite_api.player()
    play = campaign(player, 4, "deduction")
    moves = ("assume head", "assume head", "enter", "assume head")
    assert [act(player, play, "moves", move=move)["version"] for move in moves] == [1, 1, 2, 3]


def test_players_who_ask_together_get_different_levels(api):
    count = upload(api, pigeons(4), method="lemmas")["levels"]
    assert at_once([(api.player(), "/api/plays", CROWD) for _ in range(count)]) == [200] * count
    assert {level["plays"] for level in api.owner.get("/api/problems/1/levels")["levels"]} == {1}


def a_job_is_waiting(database):
    with database.connect() as connection:
        return connection.scalar(select(func.count()).where(jobs.c.holder.is_(None))) > 0


def test_kill_9_loses_no_move_and_other_processes_resume_the_split(
    database_url, start_server, request
):
    doomed = start_server("--db", database_url)
    players = [doomed.player() for _ in range(8)]
    plays = [campaign(player, 8) for player in players]
    acknowledged = [0] * len(players)

    def keep_moving(n):
        with suppress(OSError, HTTPException):
            while True:
                act(players[n], plays[n], "moves", move=SOLUTION[0], version=acknowledged[n])
                acknowledged[n] += 1

    with ThreadPoolExecutor(len(players)) as pool, Database(database_url) as watched:
        moving = pool.map(keep_moving, range(len(players)))
        deadline = time.monotonic() + 180
        while min(acknowledged) < 5 and time.monotonic() < deadline:
            time.sleep(0.01)
        body = {"name": "x", "format": "dimacs", "text": pigeons(4)}
        problem = doomed.owner.post("/api/problems", body)["id"]
        while a_job_is_waiting(watched):
            time.sleep(0.01)
        doomed.stop(signal.SIGKILL)
        list(moving)

    servers = [start_server("--db", database_url), request.getfixturevalue("api")]
    for n, play in enumerate(plays):
        player = servers[n % 2].caller(players[n].token)
        assert player.get(f"/api/plays/{play['id']}")["version"] - acknowledged[n] in (0, 1)
        retried = act(player, play, "moves", move=SOLUTION[0], version=acknowledged[n])
        assert retried["view"]["steps"] == acknowledged[n] + 1
        assert act(player, play, "moves", move=SOLUTION[0]) == retried

    count = servers[0].settled(problem)["levels"]
    callers = [servers[n % 2].caller(players[n % len(players)].token) for n in range(count)]
    with ThreadPoolExecutor() as pool:
        lent = list(pool.map(lambda caller: caller.post("/api/plays", CROWD), callers))
        list(pool.map(win, callers, lent))
    assert servers[1].settled(problem)["status"] == "proved"
    check_lrat(pigeons(4), servers[0].owner.get(f"/api/problems/{problem}/proof?format=lrat"))


def fill_up(player, play):
    """Move until that is refused. Returns the last play that was acknowledged."""
    while True:
        body = {"move": SOLUTION[0], "version": play["version"]}
        status, reply, _ = player.send("POST", f"/api/plays/{play['id']}/moves", body)
        if status != 200:
            assert (status, reply["detail"]) == (507, FULL)
            return play
        play = reply


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_file_that_cannot_grow_gives_an_error_and_loses_nothing(start_server, tmp_path):
    server = start_server()
    player = server.player()
    play, unlimited = campaign(player, 8), resource.RLIM_INFINITY
    room = os.path.getsize(tmp_path / "playproof.db-wal") + 20_000
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, unlimited))
    play = fill_up(player, play)
    assert play["version"] > 0
    server.anyone.post("/api/players", {}, 507)
    server.owner.post("/api/problems", {"name": "x", "format": "dimacs", "text": "1 0"}, 507)
    assert player.get(f"/api/plays/{play['id']}") == play

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    play = make(player, play, SOLUTION[:1])
    assert "there is no room" in server.stop(signal.SIGKILL)
    assert start_server().caller(player.token).get(f"/api/plays/{play['id']}") == play


def test_a_win_on_a_full_database_is_stored_whole_or_not_at_all(api):
    """The fault comes at the last table that a win writes to, in each database's own words."""
    player, database = api.player(), api.site.database
    problem = upload(api, pigeons(2))
    play = player.post("/api/plays", CROWD)
    *moves, last = winning_moves(play)
    play = make(player, play, moves)

    def no_room(cursor, statement, *_):
        if statement.startswith("INSERT INTO jobs") and database.embedded:
            cursor.execute("PRAGMA max_page_count=1")
            try:
                cursor.execute("INSERT INTO settings VALUES ('filler', zeroblob(9000000))")
            finally:
                cursor.execute("PRAGMA max_page_count=1000000000")
        elif statement.startswith("INSERT INTO jobs"):
            cursor.execute("DO $$ BEGIN RAISE disk_full; END $$")

    event.listen(database.engine, "do_execute", no_room)
    assert act(player, play, "moves", 507, move=last)["detail"] == FULL
    assert player.get(f"/api/plays/{play['id']}") == play
    assert (api.settled(problem["id"])["solved"], player.get("/api/catabot")["crowd"]["stars"]) == (
        0,
        0,
    )
    event.remove(database.engine, "do_execute", no_room)
    make(player, play, [last])
    assert api.settled(problem["id"])["status"] == "proved"


def test_the_server_outlives_a_crash_of_postgresql(postgres):
    with serving(postgres.new_database()) as api:
        player = api.player()
        play = make(player, campaign(player, 8), SOLUTION[:1])
        postgres.stop()
        try:
            assert "tests@" not in api.anyone.get("/healthz", status=503)["detail"]
            act(player, play, "moves", 503, move=SOLUTION[1], version=1)
            api.caller("anyone").get("/api/problems", status=503)
        finally:
            postgres.start()
        assert make(player, play, SOLUTION[1:])["view"]["won"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it lasts until its time limit")
def test_a_solver_that_is_stuck_in_c_dies_with_its_server():
    script = """
import asyncio, math, os, signal
from playproof.server.workers.pool import Pool

async def main():
    pool = Pool()
    await pool.run(abs, 0, party=1, seconds=60)
    asyncio.get_running_loop().call_later(0.5, os.kill, os.getpid(), signal.SIGKILL)
    await pool.run(math.factorial, 10**8, party=1, seconds=90)

asyncio.run(main())
"""
    # The solver holds this pipe open for as long as it lives.
    server = subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, timeout=45)
    assert server.returncode == -signal.SIGKILL, server.stderr
