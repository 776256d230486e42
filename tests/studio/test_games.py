"""Games in the workers: views, the computer, what playtesters are told, solving and editing."""

import json
import math
import re

import pytest

from playproof.base.errors import IllegalMove, PlayproofError
from playproof.ceptre.frontend.files import example_names, example_source
from playproof.server.studio.work import (
    analyses,
    editing,
    exporting,
    graphs,
    playing,
    playtesting,
    replay,
    solving,
)
from playproof.server.studio.work.playing import Request
from playproof.server.studio.work.playtesting import Terms
from playproof.server.studio.work.programs import Draft, check
from tests.studio.programs import BLIND, ECHO, GUESS, MARKET, STONES

MENAGERIE = example_source("menagerie").text
SKIRMISH = example_source("skirmish").text


@pytest.fixture(autouse=True)
def _unhurried(monkeypatch):
    for name in ("_BURST_SECONDS", "_BURST_PATIENCE"):
        monkeypatch.setattr(replay, name, math.inf)


def play(source, moves=(), **request):
    return playing.play(Draft(source), moves, Request(**request))


def labels(reply):
    return [step["label"] for step in reply["steps"]]


def turn(source, moves=(), terms=None, **request):
    """A playtester's turn: the moves that are stored, and the reply that is sent."""
    told = playtesting.playtest(
        Draft(source), 1, moves, Request(settle=True, **request), terms or Terms()
    )
    return list(told.pop("moves")), told


def test_the_computer_answers_and_the_board_follows():
    reply = play(STONES, move="take ann bob 5 1", settle=True, computer=(("bob", "best"),))
    assert labels(reply) == ["take ann bob 5 1", "take bob ann 4 1"]
    assert [step["seen"]["by"] for step in reply["steps"]] == ["ann", "bob"]
    assert [cell["column"] for cell in reply["table"]["board"]["cells"]] == [0, 1, 2]
    assert (reply["view"]["turn"], reply["view"]["may_quiesce"]) == ("ann", False)


def test_the_computer_can_be_the_one_player_and_needs_something_to_play_for():
    reply = play(MARKET, settle=True, computer=(("player", "random"),))
    assert reply["view"]["ended"]
    with pytest.raises(PlayproofError, match="add a `#payoff`"):
        play(MARKET, settle=True, computer=(("player", "mcts"),))
    with pytest.raises(PlayproofError, match="has no player `cy`"):
        play(STONES, settle=True, computer=(("cy", "random"),))
    with pytest.raises(PlayproofError, match="leave one for the playtester"):
        playtesting.rehearse(Draft(STONES), Terms(True, (("ann", "random"), ("bob", "random"))))


def test_the_designer_can_take_each_players_view():
    moves = labels(play(MENAGERIE, settle=True))
    for viewer, other in (("ann", "bob"), ("bob", "ann")):
        reply = play(MENAGERIE, moves, viewer=viewer)
        seen = json.dumps([reply["table"], [step["seen"] for step in reply["steps"]]])
        assert f"holds {viewer}" in seen
        assert not re.search(rf"holds {other}|deck |deal_{other} ", seen)


@pytest.mark.parametrize("skill", ["random", "mcts"])
def test_against_the_computer_no_reply_has_its_cards_or_its_labels(skill):
    terms = Terms(True, (("bob", skill),))
    moves, told = turn(MENAGERIE, terms=terms)
    replies = [told]
    while not told["view"]["ended"]:
        moves, told = turn(MENAGERIE, moves, terms, move=told["view"]["moves"][0], known=len(moves))
        replies.append(told)
    sent = json.dumps(replies)
    others = [move for move in moves if re.match(r"(\w+ bob|deal_\w+) ", move)]
    assert len(others) > 2
    assert not any(move in sent for move in others if not re.match(r"(fight|flee) bob", move))
    assert not re.search(r"(holds|laid) bob|deck ", sent)
    shown = [step["seen"] for reply in replies for step in reply["steps"] if "seen" in step]
    assert {" " in step["label"] for step in shown if step["by"] == "bob"} == {False}


def test_a_shared_screen_gets_the_whole_story_anew_for_each_player():
    moves, first = turn(MENAGERIE)
    _, second = turn(MENAGERIE, moves, move=first["view"]["moves"][0], known=len(moves))
    assert (second["first"], second["private"]) == (0, True)
    assert first["table"]["viewer"] != second["table"]["viewer"]
    assert first["view"]["moves"][0] not in json.dumps(second)


def test_a_button_does_not_show_a_hidden_card_and_chance_draws_it():
    drawn = set()
    for seed in range(12):
        _, start = turn(BLIND)
        assert start["table"]["moves"] == [{"label": "draw", "caption": "Draw"}]
        moves, guessing = turn(BLIND, move="draw", seed=seed)
        drawn.add(moves[0])
        assert guessing["view"]["moves"] == ["guess jack", "guess queen"]
        assert labels(turn(BLIND, moves, move="guess jack")[1]) == ["draw", "guess jack"]
    assert drawn == {"draw jack", "draw queen"}
    with pytest.raises(IllegalMove, match="not on offer"):
        turn(BLIND, move="draw jack")


def test_a_script_may_name_a_move_by_its_whole_label_where_nothing_is_secret():
    skirmish = example_source("skirmish").text
    moves, start = turn(skirmish, terms=Terms(show_state=False))
    whole = set(turn(skirmish)[1]["view"]["moves"]) - set(start["view"]["moves"])
    assert min(whole) in turn(skirmish, moves, terms=Terms(show_state=False), move=min(whole))[0]


@pytest.mark.parametrize("show_state", [True, False])
def test_a_rule_without_a_caption_is_offered_by_the_words_that_matter(show_state):
    plain = re.sub(r' \[caption "[^"]*"\]', "", SKIRMISH)
    _, told = turn(plain, terms=Terms(show_state))
    captions = [move["caption"] for move in told["table"]["moves"]]
    assert {"Buff ash ash", "Buff birch cedar", "Strike ash dahlia"} <= set(captions)
    assert len(set(captions)) == len(captions) == play(plain)["view"]["choices"]
    assert bool(re.search(r"[a-z] \d", json.dumps(told))) == show_state


@pytest.mark.parametrize("name", example_names())
def test_every_button_of_an_example_makes_a_move(name):
    source, terms = example_source(name).text, Terms(show_state=len(name) % 2 == 0)
    moves, told = turn(source, terms=terms)
    for seed in range(4):
        if offered := told["view"]["moves"]:
            assert len(set(offered)) == len(offered)
            made = len(moves)
            moves, told = turn(source, moves, terms, move=offered[-1], seed=seed)
            assert len(moves) == len(told["steps"]) > made


def test_a_playtester_is_told_of_a_broken_invariant():
    _, told = turn(MARKET, ["toss"], move="toss")
    assert (told["view"]["ended"], told["table"]["violated"]) == ("violated", "spendthrift")


def test_a_counterexample_outlives_the_name_in_its_pattern():
    renamed = Draft(MARKET.replace("luck", "charm"), never=("bun * luck", "bun * charm"))
    reply = playing.play(renamed, ["buy", "toss"], Request())
    assert (reply["ignored"], reply["view"]["violated"]) == (["bun * luck"], "bun * charm")
    assert graphs.explain(renamed, ["buy"], graphs.Question())["steps"] == 1


def test_a_victory_rests_on_the_kills_that_made_its_negation_true():
    moves = labels(play(SKIRMISH, random=1000, seed=1))
    winner = next(f"winner {move.split()[1]}" for move in moves if move.startswith("victory"))
    found = graphs.explain(Draft(SKIRMISH), moves, graphs.Question(winner))
    assert sum(moves[number].startswith("finish") for number in found["because"]) >= 2
    assert any(edge["label"] == "absence" for edge in found["graph"]["edges"])


def test_a_walkout_rests_on_every_guests_leaving():
    dinner = example_source("dinner").text
    plays = (play(dinner, random=200, seed=seed) for seed in range(50))
    found = next(labels(each) for each in plays if "ending walkout" in json.dumps(each["view"]))
    because = graphs.explain(Draft(dinner), found, graphs.Question("ending walkout"))["because"]
    steps = play(dinner, found)["steps"]
    left = {fact for number in because for fact in steps[number].get("removed", ())}
    assert {fact for step in steps for fact in step.get("removed", ()) if "seated" in fact} <= left
    assert "seated mother" in left


def test_balance_warns_of_a_strategy_that_matches_nothing_and_of_an_idle_side():
    edited = Draft(
        SKIRMISH.replace("-o attack Q (A + 1) * waiting P\n", "-o attack Q (A + 2) * waiting P\n")
    )
    sides = [analyses.Side("playing blue", "friendly"), analyses.Side("winner blue")]
    found = analyses.balance(edited, analyses.Experiment(1, None, 1, sides=sides))
    idle, stale = found["warnings"]
    assert "`winner blue` never has a move" in idle
    assert "`friendly` of `playing blue` matches no move of `buff`" in stale


def test_best_play_marks_moves_and_finds_where_the_game_was_thrown_away():
    moves = ["take ann bob 5 1", "take bob ann 4 2", "no longer a move"]
    found = solving.best_play(Draft(STONES), solving.Aim(None, None, 60), moves, 0)
    assert (found["player"], found["value"], found["here"]) == ("ann", 1, 1)
    assert [move["label"] for move in found["moves"] if move["best"]] == ["take ann bob 5 2"]
    assert [(m["at"], m["player"], m["before"], m["after"]) for m in found["mistakes"]] == [
        (0, "ann", 1, -1),
        (1, "bob", -1, 1),
    ]
    with pytest.raises(PlayproofError, match="nothing to play for"):
        solving.best_play(Draft(GUESS), solving.Aim(None, None, 60), [], 0)
    with pytest.raises(PlayproofError, match="in `wno`: "):
        solving.best_play(Draft(GUESS), solving.Aim(None, "wno", 60), [], 0)


def test_a_soft_lock_comes_with_a_play_that_replays():
    found = solving.soft_locks(Draft(MARKET), "bun", 60)
    assert found["moves"] == ["buy"]
    assert found["traps"][0] == {"move": "toss", "moves": ["toss", "toss"]}
    assert play(MARKET, found["traps"][0]["moves"])["stopped"] is None


def test_the_suggested_sweep_shows_which_rows_are_lost():
    (sweep,) = check(Draft(STONES))["outline"]["sweeps"]
    assert sweep == "N in 2..8: left N"
    asked = solving.Sweep(sweep, "winner ann", 0, True, "ann", None, 1, 60)
    found = solving.tuning(Draft(STONES), asked, [])
    assert [row["start"] for row in found["sweep"] if row["rate"] == 0] == ["3", "6"]


def test_a_game_that_cannot_be_exported_gets_the_place():
    refused = exporting.page(Draft(ECHO))
    (obstacle,) = refused["obstacles"]
    assert (refused["html"], "hear" in obstacle["message"]) == (None, True)
    assert "hear" in ECHO.splitlines()[obstacle["line"] - 1]


def test_the_editor_counts_columns_in_code_points():
    draft = Draft('% Money.\ncoin : pred.\nstage s = { r : coin -o "🙂" * coin. }\n')
    found = editing.describe(draft, 3, 32)["name"]
    assert found == {
        "word": {"line": 3, "column": 31, "length": 4},
        "definition": {"line": 2, "column": 1, "length": 4},
        "code": "coin : pred.",
        "comment": "Money.",
    }
    completed = editing.complete(draft, 3, 33)
    assert (completed["word"]["column"], completed["options"][0]["label"]) == (31, "coin")
    places = editing.rename(draft, 2, 1, "penny")["places"]
    assert [(place["line"], place["column"]) for place in places] == [(2, 1), (3, 17), (3, 31)]
    assert editing.describe(draft, 99, 99) == {"name": None}
