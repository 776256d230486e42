"""One budget reaches every phase, and commands end as shells expect."""

import gc
import os
import subprocess
import sys

import click
import pytest

from playproof import catabot
from playproof.base import budget
from playproof.base.budget import Budget, OutOfTime
from playproof.base.clock import check_time
from playproof.cli.common import run_guarded


@pytest.fixture
def clock(monkeypatch):
    now = [0]
    monkeypatch.setattr(budget, "monotonic", lambda: now[0])
    return now


def test_the_current_budget_reaches_code_that_was_not_given_it(clock):
    with Budget(5):
        check_time()
        clock[0] = 6
        with pytest.raises(OutOfTime, match="the time limit of 5 s ran out"):
            check_time()
    check_time()


def test_an_inner_budget_never_outlasts_the_outer(clock):
    with Budget(5):
        clock[0] = 3
        assert [Budget(seconds).left() for seconds in (1, 4, None)] == [1, 2, 2]


def test_an_interrupt_that_a_library_wrapped_is_still_status_130(monkeypatch):
    @click.command()
    def wrapped():
        try:
            raise KeyboardInterrupt
        except KeyboardInterrupt:
            raise RuntimeError("the solver failed") from None

    monkeypatch.setattr(sys, "argv", ["wrapped"])
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(SystemExit, match="130"):
        run_guarded(wrapped, "wrapped")


@pytest.mark.parametrize("arguments", ["examples dinner", "run dinner --auto --seed 1", "--help"])
def test_a_closed_pipe_ends_a_command_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "playproof", *arguments.split()]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_budget_can_be_entered_again(clock):
    with Budget(5) as outer:
        with outer:
            clock[0] = 6
        with pytest.raises(OutOfTime):
            check_time()
    check_time()


def test_a_search_gives_the_collector_its_pace_back():
    ours = gc.get_threshold()
    try:
        gc.set_threshold(701, 11, 12)
        assert catabot.solve(catabot.parse_problem("forall x. P(x) |- P(a)")).status == "proved"
        assert gc.get_threshold() == (701, 11, 12)
    finally:
        gc.set_threshold(*ours)
