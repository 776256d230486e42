"""Each step cites all that it uses, and has its two readings."""

import json

import pytest

from playproof import sweeper
from playproof.base.budget import Budget
from playproof.play.history import Play
from playproof.sweeper.difficulty import stages
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.lessons import TIER_LESSONS
from soak import sweeper as soak
from tests.sweeper.test_tiers import FIRST, PARITY, SECOND

HIDDEN_EXCLUSIONS = (
    "sw1-caql23t4fz2agejjwqrufutksdqicruikzb445kdzyfjbyhjbybkra4awyqi3eejbbbck3ejrbjcoiijjbberbbez"
    "bbek3erslfqo"
)


def first_step(text):
    return sweeper.solve(sweeper.parse(text)).explanations[0]


def test_what_a_step_cites_forces_what_it_concludes():
    reached = {soak.explanation(seed) for seed in range(100)}
    assert reached >= {f"up to {tier}" for tier in sweeper.TIERS}


def boards():
    yield sweeper.parse(HIDDEN_EXCLUSIONS)
    yield next(sweeper.generate(9, 9, mines=18, tier="lp", seed=1))
    yield next(sweeper.generate(6, 6, colours=4, rules=["chains", "symmetry"], tier="lp", seed=1))


def test_what_a_hint_cites_forces_it_and_shows_in_its_picture():
    for board in boards():
        play, citing = Play(game := sweeper.Sweeper(board)), 0
        while found := sweeper.hint(game, play.state):
            position, step = game.position(play.state), found.explanation
            soak.assert_complete(position, step)
            shown = found.to_json(game.grid, stage=2)["exclusions"]
            assert [(row, column) for row, column, _ in shown] == list(step.exclusions)
            framed = sweeper.to_text(position, step=step).count("{")
            assert framed == len(step.exclusions.keys() - step.left.keys())
            citing += bool(shown)
            for move in found.moves:
                play.move(move)
        assert play.outcome == "won"
        assert citing > 5


def test_a_step_names_only_the_exclusions_that_it_needs():
    step = first_step("sweeper 1\ncolours 3\nposition\n~y b ~b ? r\nrow 0: blocks blue 1")
    assert step.text == (
        "we know that (0,2) is not blue; row 0 has 1 blue block, so (0,3) is not blue"
    )


def test_the_two_readings_of_the_first_board():
    assert first_step(FIRST).readings() == [
        "In words:",
        "  Suppose C is safe.",
        "    Then the 2 at (1,2) needs all its room, so A and B are mines.",
        "    But then the 2 at (0,0) has too many mines.",
        "  So C is a mine.",
        "As a sum of clues:",
        "  +1 × A+B+C=2, by the 2 at (1,2)",
        "  -1 × A+B=1, by the 2 at (0,0)",
        "  sum: C=1",
        "  So C is a mine.",
    ]


def test_one_level_of_supposing_undoes_the_second_board():
    step = first_step(SECOND)
    assert [line.kind for line in step.words] == ["suppose", *["then"] * 4, "clash", "so"]
    assert step.sum.total == "2F-B=0"


def test_a_complete_step_shows_its_cases_and_its_parity():
    position = sweeper.parse(PARITY)
    step = json.loads(json.dumps(first_step(PARITY).to_json(position.grid)))
    assert step["cases"] == 2
    cases = [line["text"] for line in step["words"] if line["kind"] == "case"]
    assert cases == ["Case 1 of 2: A is safe.", "Case 2 of 2: A is a mine."]
    assert step["sum"]["total"] == "2A+2B+3C+2D+2E+2F+2G+2H=11"


def test_a_sum_with_many_cases_is_told_by_counting():
    rows = ["? ? ? . ? ? ? . ? ? ? . ?", "? 4 ? . ? 4 ? . ? 4 ? . .", "? ? ? . ? ? ? . ? ? ? . ."]
    text = "\n".join([*rows, "mines 12"])
    step = first_step(text)
    assert [line.text for line in step.words] == [
        "The mine total still needs 12 mines.",
        "The 4 at (1,1), the 4 at (1,5) and the 4 at (1,9) still need, between them, 12 mines.",
        "Suppose J is a mine.",
        "But then, however the other tiles fall, the first of these gets at least 1 more than the "
        "second.",
        "So J is safe.",
    ]
    soak.assert_complete(sweeper.parse(text), step)


def test_an_arrow_is_refuted_partner_by_partner():
    step = first_step("sweeper 1\ncolours 3\nposition\nr>e b ? ? y")
    assert step.words[1].text == (
        "But then the → at (0,0) can have no partner: "
        "if it is A, (0,0) cannot match A; if it is (0,3), (0,1) cannot match A."
    )
    assert step.sum.total == "yellow(A)≤0"


@pytest.mark.parametrize("tier", sweeper.TIERS)
def test_each_tier_has_a_lesson_that_needs_it(tier):
    for exercise in TIER_LESSONS[tier].exercises:
        assert tier in sweeper.grade(exercise.board()).tiers, exercise.task


def test_difficulty_rises_with_the_tier_and_is_none_for_a_guess():
    tiers = ["basic", "pairs", "lp", "rounding", "complete"]
    scores = [sweeper.grade(TIER_LESSONS[t].exercises[0].board()).difficulty for t in tiers]
    assert scores == sorted(set(scores))
    assert sweeper.grade(sweeper.Board.classic(4, 2, [(0, 3)], start=(0, 0))).difficulty is None


def test_a_step_scores_its_tier_and_clues_and_double_if_it_is_the_only_way():
    [stage] = stages(Reasoner(sweeper.parse(FIRST), Budget(None)), ["basic", "pairs"])
    assert (stage.ways, stage.points) == (1, (2 + 2) * 2)
