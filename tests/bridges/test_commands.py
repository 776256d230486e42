import pytest

from playproof import catabot
from playproof.base.errors import PlayproofError
from playproof.bridges.answers import read_answer

BOARD = "? ? ?\n1 2 1\n"
BARE_HEAD = ["catabot", "from-rules", "mating", "--never", "catabot I * ~block I _ _"]


def test_a_deduction_goes_out_as_a_level_and_comes_back_as_a_certificate(cli, tmp_path):
    (tmp_path / "board.txt").write_text(BOARD)
    command = ["catabot", "from-sweeper", "board.txt", "--cell", "0,1"]
    assert cli(*command, "--out", "level.cnf", "--json").json["forced"] == "safe"
    moves = catabot.solve(catabot.read_problem(tmp_path / "level.cnf")).proof.moves()
    cli("catabot", "play", "level.cnf", "--lrat", "win.lrat", stdin="\n".join(moves))
    cli(*command, "--answer", "win.lrat", "--proof", "cell.json")
    assert "(0,1) is safe" in cli("verify", "cell.json", "--against", "board.txt").stdout


@pytest.mark.parametrize(
    ("board", "cell", "status", "words"),
    [
        ("? ?\n1 1", "0,0", 1, "(0,0) is not forced"),
        ("1 ? 0\n. . 0", "0,1", 1, "no solution"),
        (BOARD, "1,1", 2, "already known"),
        (BOARD, "7,1", 2, "row 7"),
    ],
)
def test_a_cell_without_a_level(cli, tmp_path, board, cell, status, words):
    command = ["catabot", "from-sweeper", "-", "--cell", cell, "--out", "level.cnf"]
    done = cli(*command, stdin=board, status=status)
    assert words in done.stdout + done.stderr
    assert not (tmp_path / "level.cnf").exists()


def test_a_model_comes_back_as_a_play(cli):
    cli(*BARE_HEAD, "--depth", 3, "--out", "win.cnf")
    cli("catabot", "split", "win.cnf", "--out", "levels", "--proof", "model.json")
    files = ["--answer", "model.json", "--proof", "play.json", "--save", "saved.json"]
    found = cli(*BARE_HEAD, "--depth", 3, *files, "--json", status=1).json
    assert (found["verdict"], len(found["moves"])) == ("violated", 3)
    assert "a play of 3 steps" in cli("verify", "play.json", "--against", "mating").stdout
    assert "rescued" in cli("run", "--resume", "saved.json", "--auto", "--json").json["state"]


def test_a_refutation_by_levels_comes_back_with_what_it_rests_on(cli):
    command = ["catabot", "from-rules", "mating", "--never", "block 4 3 plug * block 4 3 socket"]
    command += ["--depth", 1]
    assert cli(*command, "--out", "calm.cnf", "--json").json["settled"] is None
    cli("catabot", "split", "calm.cnf", "--out", "levels")
    cli("catabot", "join", "levels", "--fill", "--lrat", "calm.lrat")
    assert "unchecked" in cli(*command, "--answer", "calm.lrat", "--proof", "p.json").stdout
    cli("verify", "p.json", "--against", "calm.cnf")


def test_statuses_of_from_rules(cli, tmp_path):
    (tmp_path / "ear.cep").write_text("b : sense. a : pred. stage s = { b -o a. } #trace _ s {}.")
    sensing = ["catabot", "from-rules", "ear.cep", "--never", "a", "--depth", 1, "--out", "x.cnf"]
    assert "ear.cep:1:34: error" in cli(*sensing, status=2).stderr
    over = cli(*BARE_HEAD, "--depth", 3, "--out", "x.cnf", "--budget", 999, "--json", status=3)
    assert "budget" in over.json["error"]
    assert not (tmp_path / "x.cnf").exists()


@pytest.mark.parametrize(
    "text",
    [
        "c a solver\ns SATISFIABLE\nv 1\nv -2 0\n",
        "SAT\r\n1 -2 0\r\n",
        '{"status": "satisfiable", "model": [1, -2]}',
    ],
)
def test_models_as_solvers_print_them(tmp_path, text):
    (tmp_path / "answer").write_text(text)
    assert read_answer(catabot.Cnf.of([[1], [-2]]), tmp_path / "answer").model == [1, -2]


@pytest.mark.parametrize(
    ("text", "words"),
    [("s UNSATISFIABLE\n", "give the solver's proof"), ("SAT\n1 two 0", "2:3: error: expected")],
)
def test_answers_that_are_none(tmp_path, text, words):
    (tmp_path / "answer").write_text(text)
    with pytest.raises(PlayproofError, match=words):
        read_answer(catabot.Cnf.of([[1]]), tmp_path / "answer")
