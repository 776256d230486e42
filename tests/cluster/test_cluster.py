"""Real Dask schedulers and workers, on loopback."""

import os
import socket
import sys
import time
from itertools import count
from types import ModuleType

import pytest

from benchmarks.cluster import loopback_cluster
from playproof import ceptre
from playproof.base.errors import InputError, PlayproofError
from playproof.batch.workers import Workers

LOOPING = "a : pred. loop : bwd. loop <- loop. stage s = { r : a * loop -o (). } #trace _ s {a}."


@pytest.fixture(scope="module")
def cluster():
    # Dask gives a worker several threads unless it is told otherwise, so that must be safe.
    with loopback_cluster(2, threads=2) as started:
        yield started


@pytest.mark.parametrize(
    "command",
    [
        "simulate skirmish --runs 60 --count qui",
        "catabot generate --count 12",
        "sweeper generate --size 9x9 --mines 15 --tier pairs --count 12",
    ],
)
def test_a_seed_gives_the_same_answer_as_in_one_process(cli, cluster, command):
    words = [*command.split(), "--seed", 7, "--json"]
    spread = cli(*words, "--cluster", cluster.address)
    assert (spread.json, spread.stderr) == (cli(*words, "--jobs", 1).json, "")


def test_both_workers_take_jobs(cluster):
    def process(_):
        time.sleep(0.02)
        return os.getpid()

    pids = set(Workers(cluster=cluster.address).map(process, range(24)))
    assert pids == {worker.pid for worker in cluster.workers}


def test_an_error_in_a_job_keeps_its_place(cluster):
    with pytest.raises(InputError, match=r"1:31: error: backward chaining does not end"):
        ceptre.simulate(ceptre.parse(LOOPING), runs=5, cluster=cluster.address)


def test_workers_of_another_version_are_refused(cluster, monkeypatch):
    monkeypatch.setattr("playproof.batch.cluster._version", lambda: "0.0.0")
    with pytest.raises(PlayproofError, match=r"a worker has Playproof .* than in 0\.0\.0"):
        list(Workers(cluster=cluster.address).map(abs, [1]))


def test_a_worker_that_lacks_a_package_says_so_and_lives(cluster, monkeypatch):
    absent = ModuleType("absent_on_workers")
    exec("def run_chunk(*_): pass", vars(absent))
    monkeypatch.setitem(sys.modules, absent.__name__, absent)
    monkeypatch.setattr("playproof.batch.cluster.run_chunk", absent.run_chunk)
    with pytest.raises(PlayproofError, match="a worker lacks a package: No module named 'absent"):
        list(Workers(cluster=cluster.address).map(abs, [1]))
    assert [worker.poll() for worker in cluster.workers] == [None, None]


def test_an_address_where_nothing_listens(monkeypatch):
    monkeypatch.setattr("playproof.batch.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(PlayproofError, match=f"no Dask scheduler answers at {address}"):
            list(Workers(cluster=address).map(abs, [1]))


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1", "tcp://127.0.0.1:port", "no://a:b"])
def test_a_malformed_address(address):
    with pytest.raises(PlayproofError, match="is written like tcp://HOST:8786"):
        list(Workers(cluster=address).map(abs, [1]))


def test_without_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "playproof.batch.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(PlayproofError, match="needs Dask: pip install distributed"):
        list(Workers(cluster="").map(abs, [1]))


def test_losing_a_worker_then_the_last_one_then_the_scheduler(cluster, monkeypatch):
    """This takes the cluster apart, so it stands last."""
    world, done = ceptre.load("tragedy"), []
    settings = {"runs": 300, "seed": 3, "count": ["dead _"]}

    def simulate_and_kill(process):
        def progress(runs):
            done.append(runs)
            if sum(done) > 20:
                process.kill()

        done.clear()
        return ceptre.simulate(world, **settings, cluster=cluster.address, progress=progress)

    first, second = cluster.workers
    assert simulate_and_kill(first).to_json() == ceptre.simulate(world, **settings).to_json()
    assert first.wait(10) < 0

    def until_the_end(process):
        for _ in Workers(cluster=cluster.address).map(abs, count()):
            process.kill()

    monkeypatch.setattr("playproof.batch.cluster.WORKERLESS_SECONDS", 0.5)
    with pytest.raises(PlayproofError, match="has had no worker"):
        until_the_end(second)

    def jobs():
        yield 1
        cluster.scheduler.kill()

    monkeypatch.setattr("playproof.batch.cluster.WORKERLESS_SECONDS", 60)
    monkeypatch.setattr("playproof.batch.cluster.CONNECT_SECONDS", 2)
    with pytest.raises(PlayproofError, match="was lost"):
        list(Workers(cluster=cluster.address).map(abs, jobs()))
