"""Play in the terminal, through the `ceptre` command, and from Python."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.ceptre import Session, load, parse
from playproof.verify import verify
from tests.ceptre.helpers import WORDS, program

SAMPLES = Path(__file__).parents[1] / "samples"
SHOP = """
who : type.  kit : who.  lou : who.
coin : pred.  shop : pred.  hat who : pred.  here who : pred.
stage town = { buy : coin * $here W -o hat W. }
#interactive town.
#trace _ town {coin, coin, here kit, here lou, !shop}.
"""


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.cep").write_text(SHOP)
    return "shop.cep"


def test_moves_and_run_give_the_keys_of_the_interface(cli, shop):
    moves = cli("moves", shop, "--json").json["moves"]
    assert moves == [{"label": "buy kit", "weight": 2}, {"label": "buy lou", "weight": 2}]
    assert cli("run", shop, "--seed", 4, "--json", stdin="1\nbuy kit\n").json == {
        "seed": 4,
        "steps": 2,
        "stage": "town",
        "state": ["!shop", "hat kit", "hat kit", "here kit", "here lou"],
        "ended": "quiescent",
    }
    assert cli("run", shop, "--auto", "--steps", 1, "--json").json["ended"] == "limit"


def test_the_terminal_shows_changes_merges_moves_and_undoes(cli, shop):
    shown = cli("run", shop, stdin="7\n1\nundo\n2\nquit\n").stdout
    assert "   1: buy kit  ×2" in shown
    assert "Choose a number from 0 to 2" in shown
    assert "buy kit   [-coin, +hat kit]" in shown
    assert "*hat lou" in shown
    assert "hat kit" not in shown.partition("You left: 1 step")[2]


def test_a_bad_question_does_not_end_the_play(cli, shop):
    typed = "why hat kit\nfacts hat (\nwhy byu\n1\nwhy hat kit\nfacts here W\n1\n"
    shown = cli("run", shop, stdin=typed).stdout
    for reply in ("never holds", "error: expected", "did you mean `buy`?", "because of 1 of 1"):
        assert reply in shown
    assert "W = lou" in shown
    assert "No move is left: 2 steps" in shown


def test_a_saved_play_resumes_without_its_file(cli, shop, tmp_path):
    cli("run", shop, "--save", "s.json", stdin="2\n")
    (tmp_path / shop).unlink()
    state = cli("run", "--resume", "s.json", "--json", stdin="1\n").json["state"]
    assert {"hat kit", "hat lou"} <= set(state)


def test_flags_hand_a_stage_to_chance_or_to_the_player(cli, shop):
    assert cli("run", shop, "--chance", "town", "--json").json["steps"] == 2
    assert cli("run", "garden", "--player", "sky", "--json").json["steps"] == 0
    assert "did you mean `town`?" in cli("run", shop, "--player", "twon", status=2).stderr


def test_an_invariant_is_checked_at_each_step(cli, shop):
    for more in ([], ["--proof", "p.json"]):
        result = cli("run", shop, "--auto", "--never", "hat _", "--json", *more, status=1).json
        assert (result["ended"], result["steps"]) == ("violated", 1)
    assert "matches `hat _`" in cli("verify", "p.json", "--against", shop).stdout
    assert not cli("verify", "p.json", "--against", "garden", "--json", status=1).json["valid"]


def test_the_keyboard_is_a_typed_sensor_and_the_play_replays_without_it(cli, tmp_path):
    text = WORDS + "key who : sense. stage main = { r : a * key X -o here X. } #trace _ main {a}."
    (tmp_path / "p.cep").write_text(text)
    done = cli("run", "p.cep", "--proof", "p.json", "--json", stdin="an\nann\n")
    assert "`an` is not a `who`; did you mean `ann`?" in done.stderr
    assert done.json["state"] == ["here ann"]
    assert cli("verify", "p.json", "--json").json["valid"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_loses_no_saved_play(tmp_path):
    (tmp_path / "p.cep").write_text(program("r : n N -o n (N + 1).", "n 0"))
    command = [sys.executable, "-m", "playproof", "run", "p.cep", "--save", "s.json"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        for _ in range(50):
            process.stdout.readline()
        time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1].strip(), process.returncode) == ("interrupted", 130)
    session = Session.resume(tmp_path / "s.json")
    assert session.steps >= 50
    assert session.state == [f"n {session.steps}"]


def test_the_stand_in_has_the_references_menu_report_and_files(cli, shop, tmp_path):
    shown = cli(shop, module="playproof.cli.reference", stdin="x\n2\n").stdout
    assert shown.startswith("Ceptre!\n")
    menu = "\n0: (quiesce)\n1: (buy kit)\n2: (buy lou)\n3: (buy kit)\n4: (buy lou)\n?- "
    assert menu + "\nInvalid index! Try again.\n?- " in shown
    assert "Final state:\n{(hat lou), (here lou), !shop, (here kit), coin, (stage town)}" in shown
    assert "let [x7, x6] = buy lou [x1, [x4, []]];" in shown
    assert (tmp_path / "log.txt").read_text().splitlines() == [
        "--- STEP:    buy lou",
        "    REMOVED: {(here lou), coin}",
        "    ADDED:   {(hat lou), (here lou)}",
    ]
    latest = json.loads((tmp_path / "ceptre.json").read_text())
    assert latest["command"] == {"rulename": "buy", "args": ["lou"]}
    assert latest["added"][0] == {"varname": "x7", "mode": "lin", "pred": "hat", "args": ["lou"]}
    assert "x4 -> t0;" in (tmp_path / "trace.dot").read_text()


def test_the_stand_in_numbers_facts_backwards_before_a_closing_unit(cli, tmp_path):
    rules = "stage s = { r : a -o b * c * (). t : b * $c -o d. }  #trace _ s {a}."
    (tmp_path / "p.cep").write_text(WORDS + rules)
    assert cli("p.cep", module="playproof.cli.reference").stdout.endswith(
        "{qui, d, c, (stage s)}\n\nTrace: \n"
        "let [x3, x2] = r  [x1, []];\nlet [x5, x4] = t  [x3, [x2, []]];\n"
    )


def test_the_stand_in_reads_the_references_input_predicates(cli, tmp_path):
    (tmp_path / "p.cep").write_text("""
        word : type. north : word. take word : word. lamp : word.
        inputCmd word : bwd.  tick : pred.  did word : pred.
        stage s = { r : tick * inputCmd C -o did C. }  #trace _ s {tick, tick, tick}.""")
    shown = cli("p.cep", module="playproof.cli.reference", stdin="n\nget lamp\n").stdout
    assert "{qui, (did (take lamp)), (did north), tick, (stage s)}" in shown


def test_a_session_steps_undoes_and_redoes():
    session = Session(parse(SHOP), seed=1)
    start = session.state
    step = session.step("buy lou")
    assert (step.removed, step.added) == (["coin"], ["hat lou"])
    assert session.query("hat W * $here W") == [{"W": "lou"}]
    with pytest.raises(IllegalMove, match="`buy bob` does not match"):
        session.step("buy bob")
    assert (session.undo(), session.state, session.undo()) == (True, start, False)
    assert (session.redo(), session.history) == (True, ["buy lou"])


def test_undo_takes_back_what_chance_did_and_the_same_move_meets_the_same_luck():
    session = Session(load("barrow"), seed=5)
    session.step("go_deeper 0")
    luck = session.advance()
    assert session.undo()
    assert session.steps == 0
    session.step("go_deeper 0")
    assert session.advance() == luck != []


def test_an_unbound_sensor_and_an_unknown_hook_are_named():
    world = parse(WORDS + "key : sense. stage s = { r : key -o a. } #trace _ s {}.")
    with pytest.raises(PlayproofError, match="sensor `key`, and nothing is bound"):
        Session(world).moves()
    with pytest.raises(PlayproofError, match="did you mean `key`"):
        Session(world, hooks={"keys": list})


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ("r : here X * gone X -o ().", "no fact matches `gone X` with X = ann"),
        ("r : a * a -o ().", "`a` needs one more copy than the state has"),
        ("r : !a -o ().", "`!a` needs a persistent fact, and the state's is linear"),
        ("r : n N * N > 3 -o ().", "`N > 3` is false with N = 2"),
        ("r : a * ~here _ -o ().", "`~here _` fails, as the state has `here ann`"),
        ("r : a -o (). t [priority 1] : a -o ().", "`t` has a higher priority"),
        ("r [weight 0] : a -o ().", "its weight is 0"),
        ("r : here _ -o ().", "`r` can fire, as `r ann`"),
    ],
)
def test_why_a_rule_cannot_fire(rules, reason):
    assert reason in Session(parse(program(rules, "a, here ann, n 2"))).why_not("r")


def test_stored_samples_open():
    session = Session.resume(SAMPLES / "ceptre-play-v1.json")
    assert (session.steps, session.query("attack ash N")) == (6, [{"N": "2"}])
    assert Session.resume(SAMPLES / "ceptre-play-players-v1.json").payoffs == {"ann": 1, "bob": -1}
    for kind in ("run", "run-players", "counterexample", "invariant", "exhaustion"):
        assert verify(SAMPLES / f"ceptre-{kind}-v1.json").valid


def test_a_program_of_many_rules_has_the_same_menus_before_and_after_it_is_compiled():
    rules = "\n".join(f"r{n} : n N * N mod 3 == {n % 3} -o n (N + {n})." for n in range(120))
    session = Session(parse(program(rules, "n 0")), seed=1)
    for _ in range(8):
        listed = session.play.state.position().moves()
        assert session.moves() == [(move.label, move.weight) for move in listed]
        assert len(listed) == 40
        session.step()
