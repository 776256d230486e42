import json
from dataclasses import replace
from pathlib import Path

import pytest

from playproof import sweeper
from playproof.proof.certificate import Certificate
from playproof.verify import verify
from tests.sweeper import naive
from tests.sweeper.test_tiers import FIRST, PARITY, SECOND

SAMPLES = Path(__file__).parents[1] / "samples"


def document(text, **options):
    return json.loads(sweeper.solve(sweeper.parse(text), **options).certificate().dumps())


def check(document):
    return verify(Certificate.parse(json.dumps(document)))


def test_the_claim_names_the_cells():
    assert check(document(FIRST)).claim == "in every solution of this 3x2 position, (0,2) is a mine"


@pytest.mark.parametrize("text", [FIRST, SECOND, PARITY])
def test_the_opposite_conclusion_is_refused(text):
    altered = document(text)
    removal = altered["evidence"]["steps"][0]["remove"][0]
    removal[2] = "mine" if removal[2] == "safe" else "safe"
    verdict = check(altered)
    assert not verdict.valid
    assert verdict.reason.startswith("step 1: ")


def test_a_refutation_must_be_whole():
    altered = document(PARITY)
    altered["evidence"]["steps"][0]["resolution"].pop()
    assert "in its refutation, the empty clause" in check(altered).reason


def test_a_play_must_reach_the_end():
    board = next(sweeper.generate(6, 6, colours=3, seed=1))
    altered = json.loads(sweeper.grade(board).certificate().dumps())
    assert check(altered).claim.endswith("can be solved without a guess")
    altered["evidence"]["steps"].pop()
    assert "unpainted" in check(altered).reason


def test_against_a_file(tmp_path):
    certificate = sweeper.solve(sweeper.parse(FIRST)).certificate()
    (tmp_path / "same.txt").write_text("2 ? ?\nx ? 2\n")
    (tmp_path / "other.txt").write_text("2 ? ?\nx ? 1\n")
    assert verify(certificate, against=tmp_path / "same.txt").valid
    assert not verify(certificate, against=tmp_path / "other.txt").valid


@pytest.mark.parametrize(
    ("totals", "valid"),
    [("mines 1", True), ("board: total safe 2", False), ("mines 1\nmines 2", False)],
)
def test_a_problem_adds_nothing_to_its_file_but_the_total_that_it_names(tmp_path, totals, valid):
    (tmp_path / "board.txt").write_text("1 ? ?")
    position = sweeper.parse(f"sweeper 1\nclassic\nposition\n1 ? ?\n{totals}")
    certificate = sweeper.solve(position).certificate()
    assert verify(certificate).valid
    assert verify(certificate, against=tmp_path / "board.txt").valid == valid


@pytest.mark.parametrize("form", ["plain", "mbf"])
def test_a_problem_gives_a_layout_one_start_and_no_more(tmp_path, form):
    board, file = sweeper.Board.classic(5, 2, [(0, 2), (0, 4)], start=(1, 0)), tmp_path / "layout"
    file.write_bytes(sweeper.dumps(board, to=form))
    guess = sweeper.grade(board).certificate()
    assert "is not forced" in verify(guess).claim
    assert verify(guess, against=file).valid
    assert verify(sweeper.solve(board).certificate(), against=file).valid
    helped = replace(board, given=board.given | {7, 9})
    assert "board with 3 given tiles" in verify(sweeper.grade(helped).certificate()).claim
    for made in (sweeper.grade(helped), sweeper.solve(helped)):
        assert not verify(made.certificate(), against=file).valid


@pytest.mark.parametrize("colours", [None, 2, 3])
def test_a_grade_is_certified_against_its_own_file(tmp_path, colours):
    file, stuck = tmp_path / "puzzle.txt", 0
    for seed in range(25):
        board = naive.random_board(seed, colours, ["symmetry"], hidden=11)
        for puzzle in (board, board.position()):
            file.write_bytes(sweeper.dumps(puzzle))
            graded = sweeper.grade(puzzle)
            stuck += graded.stuck is not None
            assert verify(graded.certificate(), against=file).valid
    assert stuck > 10


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("sweeper-deduction.json", "can be solved without a guess"),
        ("sweeper-ambiguity.json", "(0,1) is not forced: it can be safe or a mine"),
    ],
)
def test_stored_certificates_still_verify(name, claim):
    assert verify(SAMPLES / name).claim.endswith(claim)
