"""The play layer, seeds, atomic writes and exit statuses."""

import json
import os
from collections import Counter
from importlib import import_module

import pytest
from scipy.stats import chisquare

from playproof import IllegalMove, PlayproofError
from playproof.base.writing import write_file
from playproof.play.chance import Chance
from playproof.play.history import Play, SavedPlay


class Counting:
    kind = "counting"

    def setup(self):
        return {}

    def start(self):
        return 0

    def apply(self, state, move):
        if not move.isdigit():
            raise IllegalMove("not a number")
        return state + int(move)


def test_undo_and_redo_keep_automatic_moves_with_the_players():
    play = Play(Counting())
    for move, automatic in (("1", True), ("10", False), ("100", True), ("1000", False)):
        play.move(move, automatic=automatic)
    assert [(play.undo(), play.state) for _ in range(3)] == [(True, 111), (True, 1), (False, 1)]
    assert (play.redo(), play.state) == (True, 111)
    with pytest.raises(IllegalMove):
        play.move("x")
    assert (play.redo(), play.state) == (True, 1111)
    play.reset()
    play.move("5")
    assert (play.redo(), play.history) == (False, ["1", "5"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "has format version 2, and this Playproof reads up to 1"),
        ({"game": "chess"}, "is a play of chess, not of counting"),
        ({"moves": ["1", "x"]}, "move 2 does not replay: not a number"),
        ({"moves": [1]}, "`moves/0` must be a string"),
    ],
)
def test_a_saved_play_that_does_not_fit_is_refused(tmp_path, change, message):
    path = tmp_path / "play.json"
    Play(Counting()).save(path)
    path.write_text(json.dumps({**json.loads(path.read_text()), **change}))
    with pytest.raises(PlayproofError, match=message):
        Play.resume(SavedPlay.read(path), "counting", lambda setup: Counting())


def test_choices_have_their_odds_and_streams_differ():
    chance = Chance(1)
    drawn = Counter(chance.weighted([1, 0, 2, 4]) for _ in range(7000))
    assert chisquare([drawn[i] for i in (0, 2, 3)], [1000, 2000, 4000]).pvalue > 0.001
    orders = Counter(tuple(chance.sample("abc", 3)) for _ in range(6000))
    assert len(orders) == 6
    assert chisquare(list(orders.values())).pvalue > 0.001
    assert Chance(1, 2).bits(64) == Chance(1, 2).bits(64) != Chance(1, 3).bits(64)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    write_file(tmp_path / "kept", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PlayproofError, match="kept: No space left on device"):
        write_file(tmp_path / "kept", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "old")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "absent.cep"], "cannot read absent.cep"),
        (["run", "skirmsh"], "did you mean `skirmish`?"),
        (["run", "skirmish", "--steps", "-1"], "--steps"),
        (["simulate", "skirmish", "--count", "winer blue"], "--count:1:1: error:"),
        (["run", "garden", "--quiet", "--proof", "absent/p.json"], "cannot write absent/p.json"),
        (["verify", "."], "cannot read ."),
    ],
)
def test_bad_input_gets_status_2_and_no_json(cli, arguments, message):
    done = cli(*arguments, "--json", status=2)
    assert (message in done.stderr, done.stdout) == (True, "")


@pytest.mark.parametrize("package", ["", ".ceptre", ".catabot", ".sweeper", ".bridges", ".verify"])
def test_every_public_name_exists_and_is_documented(package):
    module = import_module(f"playproof{package}")
    assert module.__all__
    assert [name for name in module.__all__ if not getattr(module, name).__doc__] == []
