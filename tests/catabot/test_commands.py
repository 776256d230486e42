import json

import pytest
from click.testing import CliRunner

from playproof import catabot
from playproof.cli.main import playproof
from tests.catabot import naive

SQUARE = "p cnf 2 4\n1 2 0\n-1 2 0\n1 -2 0\n-1 -2 0\n"


@pytest.fixture
def run(cli, tmp_path):
    (tmp_path / "square.cnf").write_text(SQUARE)
    (tmp_path / "pigeons.cnf").write_text(catabot.Cnf.of(naive.pigeons(3)).to_dimacs())
    return lambda line, **more: cli("catabot", *line.split(), **more)


def test_solve_writes_every_form(run, cli, tmp_path):
    forms = "--lrat a.lrat --tstp a.tstp --proof a.json --graph a.svg --save b.json --text a.txt"
    result = run(f"solve square.cnf --shortest --json {forms}").json
    assert (result["status"], result["steps"], result["optimal"]) == ("proved", 3, True)
    assert cli("verify", "a.json", "--against", "square.cnf", "--json").json["valid"]
    assert run("replay b.json").stdout.startswith((tmp_path / "a.txt").read_text())
    assert "<svg" in (tmp_path / "a.svg").read_text()


def test_the_three_answers_and_their_statuses(run, tmp_path):
    (tmp_path / "easy.cnf").write_text("p cnf 2 9\n1 0\n-2 0\n")
    (tmp_path / "hard.cnf").write_text(catabot.Cnf.of(naive.pigeons(12)).to_dimacs())
    done = run("solve easy.cnf --lrat never.lrat --json")
    assert (done.json["status"], done.json["model"]) == ("satisfiable", [1, -2])
    assert "easy.cnf:1:1: warning: the header says 9 clauses" in done.stderr
    assert run("split easy.cnf --out none --json").json["model"] == [1, -2]
    assert not [*(tmp_path / "none").iterdir(), *tmp_path.glob("*.lrat")]
    assert run("solve hard.cnf --seconds 0.05 --json", status=3).json["status"] == "unknown"
    assert run("split hard.cnf --out some --seconds 1 --json").json["method"] == "open"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve bad.cnf", "bad.cnf:2:3: error: expected a literal"),
        ("solve typed.p", "TFF"),
        ("solve square.cnf --deduction --lrat x", "has no LRAT form"),
        ("play --level 51", "they are numbered 1 to 50"),
        ("play --resume square.cnf", "square.cnf:1:1: error: this is not JSON"),
        ("join .", "has no split.json"),
        ("split square.cnf --out .", "belongs to other levels; choose an empty folder"),
        ("generate --steps 9-4", "steps must lie within 1-20"),
    ],
)
def test_bad_input_is_status_2(run, tmp_path, line, message):
    (tmp_path / "bad.cnf").write_text("p cnf 1 1\n1 x 0\n")
    (tmp_path / "typed.p").write_text("tff(a, type, p: $o).\n")
    assert message in run(line, status=2).stderr


def test_generate_keeps_its_levels_when_there_are_no_more(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("playproof.catabot.propositional.generator._PATIENCE", 200)
    only_one = "--atoms 1 --catabots 2 --blocks 1 --steps 1"
    line = f"catabot generate --count 2 {only_one} --seed 1 --jobs 1 --out few --json"
    done = CliRunner().invoke(playproof, line)
    result = json.loads(done.stdout)
    assert done.exit_code == 3
    assert [level["par"] for level in result["levels"]] == [1]
    assert "no new level after 1" in result["error"]
    assert [file.name for file in (tmp_path / "few").iterdir()] == ["level-001.cnf"]


def test_split_play_and_join(run, tmp_path):
    names = run("split pigeons.cnf --out levels --method lemmas --json").json["levels"]
    folder = tmp_path / "levels"
    assert sorted(path.stem for path in folder.glob("*.cnf")) == names
    for name in names[1:]:
        proof = catabot.solve(catabot.read_problem(folder / f"{name}.cnf")).proof
        (folder / f"{name}.lrat").write_text(proof.export("lrat"))
    assert f"1 level: {names[0]}" in run("join levels --lrat out.lrat", status=2).stderr
    assert not (tmp_path / "out.lrat").exists()
    assert run("join levels --fill --json").json["filled"] == names[:1]
    moves = catabot.solve(catabot.read_problem(folder / f"{names[0]}.cnf")).proof.moves()
    assert "No level is left" in run("play levels", stdin="\n".join(moves)).stdout
    run("join levels --lrat out.lrat")
    naive.assert_lrat_refutes(naive.pigeons(3), (tmp_path / "out.lrat").read_text())
    (folder / f"{names[1]}.lrat").write_text("99 0 1 1 0\n")
    assert f"{names[1]}.lrat:1:" in run("join levels", status=1).stderr


@pytest.mark.parametrize("game", ["propositional", "first-order", "deduction"])
def test_the_campaign_is_saved_and_resumed(run, game):
    second, third = catabot.campaign(game)[1:3]
    typed = "\n".join(["nonsense", *second.solution, third.solution[0]])
    shown = run(f"play --game {game} --level 2 --save game.json", stdin=typed).stdout
    assert "`help` lists what you can type" in shown
    assert f"*** Score: {2 + 100 / second.par:.2f}" in shown
    typed = "\n".join(["undo", "redo", *["hint"] * 3, *third.solution[1:]])
    shown = run("play --resume game.json", stdin=typed).stdout
    assert f"Play `{third.solution[1]}`." in shown
    assert "Level 4 of" in shown


def test_rules_are_kept_and_undone_whole(run, tmp_path):
    run("play square.cnf --rules rules.json", stdin="0 1\n4 2\nrule chain 2\n")
    typed = "use chain 0 0 0\nuse chain 2 3 0\nundo\nuse chain 2 3 1\nhide 0\n"
    shown = run("play square.cnf --rules rules.json --save game.json", stdin=typed).stdout
    assert "move 1 of `chain` does not fit: a catabot cannot mate with itself" in shown
    assert "and 1 out of sight" in shown
    assert json.loads((tmp_path / "game.json").read_text())["moves"] == ["mate 2 3 1", "mate 4 1 2"]
