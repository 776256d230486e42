"""The speed-up of `--jobs` and `--cluster` over one process: `cluster.py [--workers N]`.

It starts a Dask scheduler and its workers on loopback, and times whole commands, start-up included.
All three ways must print the same answer. Speed-ups need an otherwise idle machine; the CPU time of
all processes together shows the overhead on any.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

COMMANDS = {
    "simulate": "simulate skirmish --runs {} --seed 1",
    "levels": "catabot generate --count {} --seed 1",
    "hard boards": "sweeper generate --size 30x16 --mines 99 --tier rounding --count {} --seed 1",
    "easy boards": "sweeper generate --size 30x16 --mines 99 --tier pairs --count {} --seed 1",
}
AMOUNTS = {"simulate": 1_000_000, "levels": 1000, "hard boards": 100, "easy boards": 3000}


class Loopback(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@contextmanager
def loopback_cluster(workers, *, threads=1):
    """A scheduler and workers, each a process, that listen on this machine only."""
    from distributed import Client

    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:

        def start(*arguments):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *arguments, *local]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            environment = {**os.environ, "DASK_TEMPORARY_DIRECTORY": folder}
            process = stack.enter_context(subprocess.Popen(command, env=environment, **quiet))
            stack.callback(process.kill)
            return process

        card = Path(folder, "scheduler.json")
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", card)
        options = ["--scheduler-file", card, "--no-nanny", "--nthreads", str(threads)]
        started = [start("worker", *options) for _ in range(workers)]
        deadline = time.monotonic() + 120
        while not (card.exists() and card.read_text().rstrip().endswith("}")):
            if scheduler.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("the scheduler did not start")
            time.sleep(0.05)
        address = json.loads(card.read_text())["address"]
        if workers:
            with Client(address, set_as_default=False) as client:
                client.wait_for_workers(workers, timeout=120)
        yield Loopback(address, scheduler, started)


def cpu_seconds(cluster):
    """Of all finished commands, and of the cluster so far."""
    from psutil import Process

    members = (Process(each.pid).cpu_times() for each in (cluster.scheduler, *cluster.workers))
    return sum(os.times()[2:4]) + sum(times.user + times.system for times in members)


def timed(cluster, command, *options):
    start, cpu = time.perf_counter(), cpu_seconds(cluster)
    arguments = [sys.executable, "-m", "playproof", *command.split(), *options, "--json"]
    answer = subprocess.run(arguments, check=True, capture_output=True).stdout
    return time.perf_counter() - start, cpu_seconds(cluster) - cpu, answer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the amount of work")
    options = parser.parse_args()
    print("work         amount  way        seconds  speed-up  CPU s in all  load")
    with loopback_cluster(options.workers) as cluster:
        ways = (("--jobs", "1"), ("--jobs", str(options.workers)), ("--cluster", cluster.address))
        for name, template in COMMANDS.items():
            amount, alone = int(AMOUNTS[name] * options.scale), None
            for flag, value in ways:
                seconds, cpu, answer = found = timed(cluster, template.format(amount), flag, value)
                alone = alone or found
                if answer != alone[2]:
                    sys.exit(f"{name}: the answer with {flag} differs")
                way = f"{flag} {value}" if flag == "--jobs" else flag
                figures = f"{seconds:8.1f} {alone[0] / seconds:8.2f}x {cpu:13.1f}"
                print(f"{name:11} {amount:7,}  {way:9} {figures} {os.getloadavg()[0]:5.1f}")


if __name__ == "__main__":
    main()
