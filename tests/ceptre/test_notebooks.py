"""Results as data frames and as pictures."""

import pytest

from playproof.ceptre import Causes, Session, explore, parse, simulate, solve, tune
from tests.ceptre.commands import game
from tests.ceptre.helpers import program

pytest.importorskip("pandas")

COIN = parse(program("heads [weight N] : n N -o a. tails : n _ -o b.", "n 3"))


def test_a_balance_is_a_frame_and_a_report():
    balance = simulate(COIN, runs=20, seed=1, count="a")
    (row,) = balance.to_frame().query("measure == 'outcome'").to_dict("records")
    assert (row["name"], row["value"], row["share"], row["low"], row["high"]) == (
        "a",
        *balance.share("a"),
    )
    assert balance._repr_html_().startswith("<div")
    assert "<svg" in balance._repr_html_()


def test_exact_answers_are_frames():
    figures = explore(COIN, odds="a").to_frame().set_index("measure")["value"]
    assert (figures["states"], figures["odds"], figures["expected steps"]) == (3, 0.75, 1)
    rates = tune(COIN, "N in 1,3: n N", goal="a").to_frame()
    assert rates.values.tolist() == [["1", 0.5, True], ["3", 0.75, False]]
    assert solve(game("nim")).to_frame().query("best")["value"].tolist() == [1]
    assert solve(game("guess")).to_frame()["odds"].tolist() == [1, 0]


def test_causes_are_a_picture():
    session = Session(COIN)
    session.step("heads 3")
    assert "1. heads 3" in Causes(session.certificate())._repr_svg_()
