"""The pool of workers: its limits, its fairness, and work that is done once."""

import asyncio
import math
import os
import secrets
import signal
import time
from contextlib import asynccontextmanager

import pytest

from playproof import catabot
from playproof.base.clock import check_time
from playproof.base.errors import InputError, LimitReached
from playproof.server.workers import pool as pools
from playproof.server.workers.inside import report_progress
from playproof.server.workers.lanes import Lane
from playproof.server.workers.pool import Busy, Pool

WASM = """
import wasmtime
store = wasmtime.Store()
wasmtime.Instance(store, wasmtime.Module(store.engine, "(module (memory 10))"), [])
"""


def in_pool(scenario, **options):
    async def run():
        pool = Pool(**options)
        try:
            async with asyncio.timeout(120):
                await scenario(pool)
        finally:
            await pool.close()

    asyncio.run(run())


@asynccontextmanager
async def meanwhile(calls):
    tasks = [asyncio.create_task(call) for call in calls]
    await asyncio.sleep(0)
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def has_ended(pid):
    while True:
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return True
        await asyncio.sleep(0.02)


def test_a_worker_is_kept_unless_a_call_is_cut_short():
    async def scenario(pool):
        def run(function, *args, seconds=30, **options):
            return pool.run(function, *args, party=1, seconds=seconds, warm="same", **options)

        first, heard = await run(os.getpid), []
        with pytest.raises(InputError, match="<text>:2:3"):
            await run(catabot.parse_problem, "p cnf 1 1\n1 x 0")
        with pytest.raises(ValueError, match="domain"):
            await run(math.sqrt, -1)
        with pytest.raises(LimitReached, match="time limit of 0 s"):
            await run(check_time, seconds=0)
        await run(exec, WASM, {})
        await run(report_progress, 7, on_progress=heard.append)
        assert (heard[-1], await run(os.getpid)) == (7, first)

        failures = [
            (time.sleep, 60, 0.1, r"time limit of 0\.1 s"),
            (bytearray, 2**29, 30, "being over its memory limit of 256 MiB"),
            (os._exit, 1, 30, "the solver stopped"),
        ]
        for function, argument, seconds, words in failures:
            pid = await run(os.getpid)
            with pytest.raises(LimitReached, match=words):
                await run(function, argument, seconds=seconds)
            assert await has_ended(pid)

        idle = await run(os.getpid)
        os.kill(idle, signal.SIGKILL)
        assert await has_ended(idle)
        assert await run(abs, -1) == 1

    in_pool(scenario, memory=2**28)


def test_endless_work_of_many_players_leaves_room_for_quick_work(monkeypatch):
    monkeypatch.setattr(pools, "QUICK_SECONDS", [0.1, 0.1])
    monkeypatch.setattr(pools, "SLOW_PLACES", 2)

    async def scenario(pool):
        endless = (pool.run(time.sleep, 600, party=n, seconds=600) for n in range(12))
        async with meanwhile(endless) as tasks:
            while len(pool._lanes["slow"]._waiting) < 10:
                await asyncio.sleep(0.02)
            monkeypatch.setattr(pools, "QUICK_SECONDS", [60])
            assert await pool.run(abs, -1, party="quick", seconds=60) == 1
            assert not any(task.done() for task in tasks)

    in_pool(scenario)


def test_work_that_was_stopped_for_being_slow_is_done_in_its_turn(monkeypatch):
    monkeypatch.setattr(pools, "QUICK_SECONDS", [0.05])
    monkeypatch.setattr(pools, "SLOW_PLACES", 1)

    async def scenario(pool):
        calls = (pool.run(time.sleep, 0.3, party=n, seconds=60) for n in range(3))
        assert await asyncio.gather(*calls) == [None] * 3

    in_pool(scenario)


def test_a_lane_serves_parties_in_turns_and_keeps_each_to_its_share():
    async def scenario():
        lane, served = Lane(1), []

        async def visit(party):
            await lane.enter(party)
            served.append(party)
            await asyncio.sleep(0)
            lane.leave(party)

        visits = [asyncio.create_task(visit(party)) for party in "aaaabcxb"]
        await asyncio.sleep(0)
        visits[6].cancel()
        await asyncio.wait(visits)
        assert "".join(served) == "aabcaba"

        lane = Lane(3, share=2)
        assert [lane.try_enter(party) for party in "aaabb"] == [True, True, False, True, False]

    asyncio.run(scenario())


def test_only_the_party_that_asks_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(pools, "MOST_OF_ONE_PARTY", 2)

    async def scenario(pool):
        calls = [pool.run(abs, -1, party=party, seconds=30) for party in "aaab"]
        *own, refused, other = await asyncio.gather(*calls, return_exceptions=True)
        assert (own, type(refused), other) == ([1, 1], Busy, 1)

    in_pool(scenario)


def test_identical_work_is_done_once():
    async def scenario(pool):
        def draw(party, **options):
            return pool.run_once(secrets.token_hex, 16, party=party, seconds=30, **options)

        async with meanwhile(draw(party) for party in range(5)) as (impatient, *others):
            impatient.cancel()
            [shared] = set(await asyncio.gather(*others))
        remembered = await draw(1, remember=True)
        assert shared != remembered == await draw(2, remember=True)

    in_pool(scenario)
