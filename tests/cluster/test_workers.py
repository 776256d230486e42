import os
import subprocess
import sys
from itertools import count, islice

import pytest

from playproof.base.errors import LimitReached, PlayproofError
from playproof.batch.workers import Workers


def square_below_500(number):
    if number == 500:
        raise LimitReached("500 is too many")
    return number * number


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_come_in_order_up_to_the_first_error(jobs):
    results = Workers(jobs).map(square_below_500, count())
    assert list(islice(results, 500)) == [number * number for number in range(500)]
    with pytest.raises(LimitReached, match="500 is too many"):
        next(results)


@pytest.mark.parametrize("amount", [0, 1, 2, 9])
def test_fewer_jobs_than_workers(amount):
    assert list(Workers(4).map(abs, range(amount))) == list(range(amount))


def test_a_dead_process_is_an_error():
    with pytest.raises(PlayproofError, match="a worker process died"):
        list(Workers(2).map(os._exit, range(5)))


def test_workers_end_when_their_parent_is_killed():
    script = """
import itertools, time
from playproof.batch.workers import Workers
for _ in Workers(3).map(time.sleep, itertools.repeat(0.1)):
    print(flush=True)
"""
    parent = subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE)
    assert parent.stdout.readline()
    parent.kill()
    parent.communicate(timeout=60)  # each worker holds the pipe open for as long as it lives
