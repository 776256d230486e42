"""The campaign, hints, the terminal and the commands."""

import io

import pytest

from playproof.base.stored import Field, read_json
from playproof.catabot.first_order.campaign import levels
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.machine import hint
from playproof.catabot.records import Split
from playproof.catabot.terminal import PlayScreen, RuleBook
from playproof.play.history import Play
from playproof.play.terminal import Terminal
from tests.first_order.helpers import claim, level, play

PETS = """
fof(cats_purr, axiom, ! [X] : (cat(X) => purrs(X))).
fof(mothers, axiom, ! [X] : (cat(X) => cat(mother(X)))).
fof(tom, axiom, cat(tom) & queen = mother(tom)).
fof(goal, conjecture, purrs(queen)).
"""


def test_the_campaign_teaches_every_move():
    campaign = levels()
    assert len({each.name for each in campaign}) == 24
    verbs = {move.split()[0] for each in campaign for move in each.solution}
    assert verbs == {"drop", "pipe", "factor", "mate", "swap"}
    quarters = [sum(each.par for each in campaign[start : start + 6]) for start in (0, 6, 12, 18)]
    assert quarters == sorted(quarters)


@pytest.mark.parametrize("entry", levels(), ids=lambda entry: entry.name)
def test_the_recorded_win_makes_par_and_hints_win_too(entry):
    game = FirstOrderGame.from_setup(Field(entry.setup, entry.name))
    proof = game.proof(play(game, *entry.solution))
    assert proof.length == entry.par
    assert "unsatisfiable" in claim(proof)
    moves = []
    while len(moves) < 3 * len(entry.solution) and game.outcome(play(game, *moves)) is None:
        moves.append(hint(game, moves, seconds=60).move)
    assert game.outcome(play(game, *moves)) == "won"


def test_the_terminal_shows_hints_by_degrees_and_explains_refusals(monkeypatch):
    typed = ["mate 0 1", "hint", "hint", "hint", "drop 0 0 0", "moves", "mate 1 2"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed)))
    output = io.StringIO()
    screen = PlayScreen(Play(level("p(X); ~p(b)", assisted=False)), RuleBook())
    assert Terminal(screen, output=output).run()
    for text in (
        "   0  0:+p(_0)\n   1  0:-p(b)\ntray  0:b",
        "drop that brick into the tank first",
        "Look at catabot 0.",
        "Drop brick 0 into tank 0 of catabot 0. Play `drop 0 0 0`.",
        "mate 1 2 0 0",
        "Won in 1 step.",
    ):
        assert text in output.getvalue()


def test_solve_and_verify(cli, tmp_path):
    (tmp_path / "pets.p").write_text(PETS)
    answer = cli("catabot", "solve", "pets.p", "--json", "--tstp", "t", "--proof", "proof").json
    assert (answer["status"], answer["steps"]) == ("proved", 4)
    assert "SZS status Theorem" in (tmp_path / "t").read_text()
    assert "entail `purrs(queen)`" in cli("verify", "proof", "--against", "pets.p").stdout


def test_split_play_and_join(cli, tmp_path):
    (tmp_path / "pets.p").write_text(PETS)
    cli("catabot", "split", "pets.p", "--out", "levels")
    (entry,) = Split.from_json(read_json(tmp_path / "levels/split.json")).levels
    assert entry.name in cli("catabot", "join", "levels", status=2).stderr
    cli("catabot", "play", "levels", stdin="\n".join(entry.solution))
    cli("catabot", "join", "levels", "--proof", "proof")
    assert cli("verify", "proof", "--against", "pets.p", "--json").json["valid"]


def test_a_malformed_problem_gets_a_position(cli, tmp_path):
    (tmp_path / "typed.p").write_text("% sorts\ntff(t, type, cat: $tType).")
    assert cli("catabot", "solve", "typed.p", status=2).stderr.startswith("typed.p:2:1: error: TFF")
