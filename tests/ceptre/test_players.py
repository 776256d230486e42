"""Players, payoffs and secrets, in the kernel and in a session."""

import json
from collections import Counter
from copy import deepcopy
from fractions import Fraction

import pytest

from playproof.base.errors import IllegalMove, InputError, PlayproofError
from playproof.ceptre import Session, load, parse
from playproof.ceptre.kernel.players import observe
from playproof.verify import verify
from tests.ceptre.helpers import GAMES, played, program

pytestmark = pytest.mark.kernel

CROWD = program(
    "take [by P] : $here P * a -o gone P. storm [weight 2] : a -o b.",
    "a, here ann, here bo, here bo",
)


def test_the_players_are_their_types_values_and_only_chance_has_links():
    session = Session(load(GAMES / "kuhn.cep"), seed=0)
    assert (session.world.players, session.player) == (["p1", "p2"], None)
    assert set(session.odds().values()) == {Fraction(1, 6)}
    assert session.advance()[-1].label == "begin"
    assert (session.player, session.odds()) == ("p1", {})
    assert session.world.moves(session.play.state) == ["check", "bet p1 p2"]
    with pytest.raises(IllegalMove):
        session.step("(quiesce)")
    with pytest.raises(PlayproofError, match="can be handed over"):
        session.world.handing(to_chance=["betting"])
    with pytest.raises(PlayproofError, match="no player `p3`"):
        session.view("p3")


def test_without_by_the_one_player_owns_the_interactive_stages():
    world = parse(program("r : a -o b.", "a", "#interactive main."))
    assert (world.players, Session(world).player) == (["player"], "player")
    assert Session(world.handing(to_chance=["main"])).odds() == {"r": 1}
    solo = program("r : a -o b.", "a", "me : type = hero. #interactive main. #payoff hero = 2 : b.")
    assert played(solo).payoffs == {"hero": 2}


def test_chance_picks_the_owner_in_proportion_to_the_weights(tmp_path):
    session = Session(parse(CROWD))
    fifth = Fraction(1, 5)
    assert session.odds() == {"(turn ann)": fifth, "(turn bo)": 2 * fifth, "storm": 2 * fifth}
    session.step("(turn bo)")
    assert (session.player, session.moves(), session.steps) == ("bo", [("take bo", 2)], 0)
    for move in ("take ann", "storm", "(turn ann)"):
        with pytest.raises(IllegalMove):
            session.step(move)
    session.save(tmp_path / "play.json")
    session = Session.resume(tmp_path / "play.json")
    session.step("take bo")
    assert session.history == ["take bo"]
    assert verify(session.certificate()).valid
    turns = Counter()
    for seed in range(500):
        session = Session(session.world, seed=seed)
        session.advance()
        turns[session.player] += 1
    assert turns == pytest.approx({"ann": 100, "bo": 200, None: 200}, abs=35)


def test_moves_that_differ_only_in_their_owner_stay_apart():
    world = parse(program("r [by ann] : a -o b. r [by bo] : a -o b.", "a"))
    assert [(m.label, m.effect.player) for m in world.setting.start().moves()] == [
        ("r", "ann"),
        ("r #2", "bo"),
    ]


def test_a_move_by_a_stranger_in_an_ill_typed_start_is_named():
    with pytest.raises(InputError, match="`r zed` is by someone who is not a player"):
        Session(parse(program("r [by P] : here P -o a.", "here zed"))).odds()


def test_each_assignment_pays_once_and_an_unfinished_play_pays_nothing():
    payoffs = """#payoff P = N * 2 : score P N.  #payoff Q = -N : score P N * Q : who * Q <> P.
        #payoff cy = -10 : ~a.  #payoff ann = 100 : gone _."""
    facts = "a, score ann 3, score ann 3, score bo 1, gone bo, gone cy"
    session = Session(parse(program("r [by ann] : a -o b.", facts, payoffs)))
    assert session.payoffs == {"ann": 0, "bo": 0, "cy": 0}
    session.step("r")
    assert session.payoffs == session.view("bo")["payoffs"] == {"ann": 205, "bo": -1, "cy": -14}
    alone = program("r : a -o b.", "score ann 1, score bo 5", "#payoff P = N : score P N.")
    assert played(alone).payoffs == {"ann": 1}


def test_a_view_has_no_secret_fact_label_weight_or_whisper():
    rules = """peek [by P] : here P * n N -o score P N * "It is {N}." to P * "{P} peeks.".
        wait [by bo] : $score _ _ * a -o ()."""
    secrets = "#secret n _.  #secret score P _ to P.  #secret a to bo."
    session = Session(parse(program(rules, "here ann, n 7, n 7, a", secrets)))
    assert session.view("ann")["state"] == ["here ann"]
    assert session.view("ann")["moves"] == [
        {"label": "peek ann 7", "weight": 1, "caption": "peek ann 7"}
    ]
    assert (session.view("bo")["moves"], session.view("bo")["turn"]) == ([], None)
    assert (session.view()["moves"][0]["weight"], session.view()["turn"]) == (2, "ann")
    assert session.step("peek ann 7").narration == ["It is 7.", "ann peeks."]
    assert session.view("ann")["narration"] == ["It is 7.", "ann peeks."]
    assert session.view("cy")["last"] == {
        "label": "peek",
        "caption": "peek",
        "removed": ["here ann"],
        "added": [],
        "narration": ["ann peeks."],
    }
    assert "7" not in json.dumps(session.view("cy")) + session.information_state("cy")


def test_what_a_player_observes():
    secrets = "#secret n _.  #secret score P _ to P."
    world = parse(
        program('r [by P] : here P * n N -o score P N * "{N}!" to P.', "here bo, n 7", secrets)
    )
    position = world.setting.start()
    assert observe(position, None, 0) == ("main", {(("here", ("bo",), False), 1)}, "", ())
    position.fire(move := position.moves()[0])
    assert observe(position, move, 0) == ("main", set(), "r", ())
    assert observe(position, move, 1)[2:] == ("r bo 7", ("7!",))


def test_a_copy_goes_its_own_way():
    session = Session(load(GAMES / "tictactoe.cep"), seed=1)
    session.step("put x o 5")
    twins = [session.copy(), session.copy(seed=2), deepcopy(session)]
    for twin in twins:
        twin.advance(auto=True)
    assert (session.history, len(session.moves())) == (["put x o 5"], 8)
    session.advance(auto=True)
    assert twins[0].history == session.history == twins[2].history != twins[1].history
    assert all(verify(twin.certificate()).valid for twin in twins)


def test_copies_that_pile_up_during_a_play_are_counted_and_not_listed():
    rules = f"dig : () -o {' * '.join(['n 1'] * 200)}. cast : n X * n X * n X * n X -o ()."
    session = Session(parse(program(rules)))
    for _ in range(2):
        session.moves()
        session.step("dig")
    assert session.moves() == [("dig", 1), ("cast 1", 400 * 399 * 398 * 397)]
