"""What the benchmarks share: the CPU time and peak memory of a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

PLAYPROOF = (sys.executable, "-m", "playproof")


class Usage(NamedTuple):
    output: str
    cpu: float
    wall: float
    peak: int  # bytes


def measure(*command: object, check: bool = True) -> Usage:
    """With `check`, a status other than 0 ends the benchmark."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        silent = subprocess.DEVNULL
        process = subprocess.Popen(
            list(map(str, command)), stdin=silent, stdout=output, stderr=silent
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if check and process.returncode:
            sys.exit(f"{command} ended with status {process.returncode}")
        output.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Usage(output.read(), usage.ru_utime + usage.ru_stime, wall, peak)


def report(targets: list[tuple[str, float, str, float]]) -> None:
    """Each target is a name, a figure, `>=` or `<=`, and a bound. A miss gives status 1."""
    missed = 0
    for name, figure, sign, bound in targets:
        met = figure >= bound if sign == ">=" else figure <= bound
        missed += not met
        print(f"{name:<46} {figure:>9.2f}   target {sign} {bound:<5g} {'' if met else 'MISSED'}")
    sys.exit(bool(missed))
