"""Lessons, reviews of a play, and reports on a position."""

from dataclasses import replace

import pytest

from playproof import sweeper
from playproof.play.chance import Chance
from playproof.play.history import Play
from playproof.sweeper.lessons import LESSONS
from playproof.sweeper.report import cell_report, position_report
from playproof.sweeper.review import guesses
from tests.sweeper import naive

BUILT_IN = ["count", "blocks", "chains", "dominant", "symmetry"]


@pytest.mark.parametrize("name", ["mines", "colours", *BUILT_IN])
def test_a_lesson_needs_its_rule_and_no_guess(name):
    rule = name if name in BUILT_IN else "number"
    for exercise in LESSONS[name].exercises:
        board = exercise.board()
        assert {"basic", "pairs"} & set(sweeper.grade(board).tiers), exercise.task
        without = replace(board, clues=tuple(c for c in board.clues if c.rule.name != rule))
        assert sweeper.grade(without).tiers == ()


@pytest.mark.parametrize("colours", [None, 3])
def test_a_review_finds_exactly_the_moves_that_some_solution_refutes(colours):
    verbs = set()
    for seed in range(40):
        game = sweeper.Sweeper(naive.random_board(seed, colours, ["count"], hidden=5))
        play, chance, expected = Play(game), Chance(seed), []
        while not play.outcome and len(play) < 12:
            move = chance.choice(game.moves(play.state))
            claims = game.claims(play.state, move).items()
            solutions = game.position(play.state).solutions()
            if any(not mask >> s[tile] & 1 for s in solutions for tile, mask in claims):
                expected.append(len(play) + 1)
                verbs.add(move.split()[0])
            play.move(move)
        found = guesses(game, play.history)
        assert [guess.number for guess in found] == expected, seed
        for guess in found:
            other = guess.counter_board().colouring()
            assert guess.position.admits(other)
            assert not guess.claimed >> other[game.grid.tile(guess.cell)] & 1
    assert verbs == {"paint", "exclude", "chord"}


def test_a_review_tells_a_blunder_from_a_guess():
    game = sweeper.Sweeper(LESSONS["mines"].exercises[0].board())
    [blunder] = guesses(game, ["paint 1 1 safe"])
    assert blunder.avoidable
    assert blunder.sentence() == (
        "Move 1 said that (1,1) is safe. By the clues that showed, it had to be a mine."
    )
    game = sweeper.Sweeper(sweeper.parse("sweeper 1\nboard\nx 1! ."))
    [guess] = guesses(game, ["paint 0 2 safe"])
    assert not guess.avoidable
    assert guess.sentence().endswith("it could also have been a mine.")


def test_a_report_gives_each_cell_its_lowest_tiers_and_its_odds():
    report = position_report(sweeper.parse("2 A C / x B 2"), seconds=60)
    a, c, _ = report["cells"]
    assert (c["at"], c["left"], c["tiers"]) == ([0, 2], ["mine"], ["pairs", "linear"])
    assert (a["tiers"], a["odds"]["mine"]) == ([], {"value": 0.5, "exact": "1/2"})


def test_a_report_out_of_time_says_so_and_claims_nothing():
    report = position_report(sweeper.parse("2 A C / x B 2"), seconds=-1)
    assert "basic tier" in report["limits"][0]
    assert all(cell["tiers"] == [] for cell in report["cells"])


def test_every_cell_has_steps_or_two_solutions():
    for seed in range(8):
        position = naive.random_board(seed, 3, ["symmetry", "blocks"], hidden=6).position()
        for cell in position_report(position, seconds=60)["cells"]:
            row, column = cell["at"]
            why = cell_report(position, (row, column), seconds=60)
            said = [left for s in why["steps"] for *at, left in s["left"] if at == cell["at"]]
            assert (said or [["red", "blue", "yellow"]])[-1] == cell["left"]
            differing = {rows[row][column] for rows in why["solutions"]}
            assert len(differing) == (2 if len(cell["left"]) > 1 else 0)
