import pytest

from playproof import sweeper
from playproof.base.errors import PlayproofError
from tests.sweeper.test_tiers import FIRST, SECOND

ENDS = """
from playproof import sweeper

class Ends(sweeper.Rule):
    "A line starts and ends alike."
    name, takes_colour, takes_number = "ends", "never", False

    def holds(self, clue, colours):
        return colours[0] == colours[-1]
"""


def test_solve_and_verify(cli, tmp_path):
    (tmp_path / "board.txt").write_text(FIRST)
    found = cli("sweeper", "solve", "board.txt", "--probabilities", "--proof", "p.json", "--json")
    assert found.json["contradictory"] is False
    assert found.json["forced"] == [[0, 2, "mine"]]
    assert found.json["probabilities"] == [[0, 1, "1/2"], [0, 2, "1"], [1, 1, "1/2"]]
    assert "(0,2) is a mine" in cli("verify", "p.json", "--against", "board.txt").stdout


def test_a_contradiction_is_status_1_with_its_clash(cli):
    found = cli("sweeper", "solve", "-", "--json", stdin="1 ? 0 / . . 0", status=1).json
    assert (found["contradictory"], found["forced"], len(found["clash"])) == (True, [], 2)


def test_too_many_mines_is_status_2(cli):
    failed = cli("sweeper", "solve", "-", "--mines", 7, stdin=FIRST, status=2)
    assert "cannot hold 7 mines" in failed.stderr


def test_why(cli):
    assert "(0,1) is not forced" in cli("sweeper", "why", "-", "0,1", stdin=FIRST).stdout
    assert cli("sweeper", "why", "-", "2,4", "--json", stdin=SECOND).json["forced"] == "safe"


def test_generate_then_grade(cli):
    request = ["sweeper", "generate", "--size", "9x9", "--mines", 15, "--tier", "lp", "--seed", 4]
    boards = cli(*request, "--count", 2, "--jobs", 2, "--json").json["boards"]
    assert boards[:1] == cli(*request, "--jobs", 1, "--json").json["boards"]
    assert len(boards[0]["mines"]) == 15
    graded = cli("sweeper", "grade", boards[0]["code"], "--json").json
    assert (graded["grade"], graded["start"]) == (["lp"], boards[0]["start"])
    assert graded["difficulty"] > 10


def test_grade_a_layout_typed_by_a_maker(cli):
    graded = cli("sweeper", "grade", "-", stdin=". . .\n. . .\nx . x\n").stdout
    assert graded.startswith("Grade from (0,0): pairs or linear")


def test_a_spent_budget_is_status_3(cli):
    request = ["--size", "3x3", "--mines", 1, "--tier", "complete", "--seconds", 0.1, "--json"]
    assert cli("sweeper", "generate", *request, status=3).json["boards"] == []


def test_a_list_of_codes_is_not_taken_for_a_damaged_one():
    codes = b"".join(
        sweeper.dumps(b, to="code") for b in sweeper.generate(4, 4, mines=2, seed=1, count=2)
    )
    with pytest.raises(PlayproofError, match="2:1: error: a file holds one share code"):
        sweeper.parse(codes)


def test_settings_beside_a_board_are_refused(cli):
    failed = cli("sweeper", "play", "-", "--size", "5x5", stdin=". x", status=2)
    assert "describe a new board" in failed.stderr


def test_play_save_and_resume(cli, tmp_path):
    (tmp_path / "board.txt").write_text(". . .\n. . .\nx . x\n")
    typed = "hint\nhint\nhint\n2 0\nwhy\nundo\nflag 2 0\nnonsense\n"
    shown = cli("sweeper", "play", "board.txt", "--save", "play.json", stdin=typed).stdout
    for expected in ("Look at rows", "pairs tier", "Lost: (2,0)", "was not forced", "a move is"):
        assert expected in shown
    assert "Solved." in cli("sweeper", "play", "--resume", "play.json", stdin="step\n" * 3).stdout


def test_a_readers_warning_is_shown(cli):
    assert "not as a flag" in cli("sweeper", "solve", "-", "--json", stdin="2 F H\nH H H").stderr


def test_outputs_are_tried_before_the_work(cli):
    request = ["--size", "4x4", "--mines", 1, "--tier", "lp", "--seconds", 1000]
    failed = cli("sweeper", "generate", *request, "--book", "nowhere/book.html", status=2)
    assert "cannot write nowhere/book.html" in failed.stderr


def test_the_time_limit_covers_reading(cli):
    huge = ("? " * 1000 + "\n") * 1000
    assert (
        "time limit" in cli("sweeper", "solve", "-", "--seconds", 0.05, stdin=huge, status=3).stderr
    )


def test_a_rule_from_a_python_file_goes_into_a_book(cli, tmp_path):
    (tmp_path / "ends.py").write_text(ENDS)
    load, order = ["--load", "ends.py"], ["--size", "5x5", "--colours", 2, "--paper", "--count", 2]
    cli("sweeper", "generate", *load, *order, "--rule", "ends", "--out", "boards.txt")
    cli("sweeper", "book", "boards.txt", *load, "--out", "book.html")
    assert "A line starts and ends alike." in (tmp_path / "book.html").read_text()


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("x = 1", "defines no subclass"),
        ("\n1 / 0", "rule.py:2: ZeroDivisionError"),
        ("def", "rule.py:1: SyntaxError"),
    ],
)
def test_a_faulty_rule_file_is_named(tmp_path, program, message):
    (tmp_path / "rule.py").write_text(program)
    with pytest.raises(PlayproofError, match=message):
        sweeper.load_rules(tmp_path / "rule.py")
