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


def test_a_guess_that_was_taken_back_is_still_a_guess():
    game = sweeper.Sweeper(sweeper.parse("sweeper 1\nboard\nx 1! 0 0"))
    first, second = guesses(game, ["paint 0 0 safe", "undo", "paint 0 2 safe"])
    assert first.sentence().startswith("Move 1, which was taken back, said that (0,0) is safe")
    assert (second.number, second.taken_back) == (2, False)
    [again] = guesses(game, ["paint 0 0 safe", "restart", "redo"])
    assert not again.taken_back


def test_what_an_undo_covers_again_forces_nothing():
    game = sweeper.Sweeper(sweeper.parse("sweeper 1\nboard\nx 1! 0 . x ."))
    moves = ["paint 0 2 safe", "paint 0 0 mine", "restart", "paint 0 0 mine"]
    assert [guess.number for guess in guesses(game, moves)] == [1, 3]


def test_a_counter_board_spreads_its_spare_mines_and_names_a_clue():
    board = next(sweeper.generate(30, 16, mines=99, seed=1))
    game, position = sweeper.Sweeper(board), board.position()
    near = {tile for clue in position.clues[:-1] for tile in clue.scope}
    row, column = next(cell for cell in board.mines if board.grid.tile(cell) in near)
    shown = guesses(game, [f"paint {row} {column} safe"])[0].to_json()
    assert position.admits([int(name == "mine") for row in shown["colouring"] for name in row])
    assert max(row.count("mine") for row in shown["colouring"]) < 16
    assert shown["clues"]


def test_a_loss_shows_the_mines_the_wrong_flag_and_the_clue():
    game = sweeper.Sweeper(
        sweeper.parse("sweeper 1\nboard\nn! n! n! / n! x n! / n n n".replace("/", "\n"))
    )
    play = Play(game)
    assert sweeper.explain_loss(game, play.state) is None
    for move in ("paint 2 0 mine", "chord 1 0"):
        play.move(move)
    shown = sweeper.explain_loss(game, play.state).to_json()
    assert shown["solution"][1] == ["safe", "mine", "safe"]
    assert (shown["cell"], shown["wrong_marks"], shown["forced"]) == ([1, 1], [[2, 0]], True)
    assert [clue["at"] for clue in shown["clues"]] == [[0, 0]]
    assert shown["text"].endswith("so (1,1) is a mine. The flag on (2,0) was wrong.")


def test_a_loss_by_a_guess_says_so():
    game = sweeper.Sweeper(sweeper.parse("sweeper 1\nboard\nx 1! ."))
    lost = sweeper.explain_loss(game, game.apply(game.start(), "paint 0 0 safe"))
    assert lost.sentence().endswith("so this was a guess.")
    assert [clue.at for clue in lost.clues] == [1]


def test_a_notebook_gets_pictures_and_frames():
    position, board = sweeper.parse("2 A C / x B 2"), LESSONS["mines"].exercises[1].board()
    assert position._repr_svg_() == sweeper.to_svg(position)
    assert board._repr_svg_() == sweeper.to_svg(board.position())
    rows = sweeper.solve(position).to_frame().to_dict("records")
    assert rows == [{"row": 0, "column": 2, "left": "mine", "forced": True}]
    assert sweeper.grade(board).to_frame()["clues"][0] == 2
