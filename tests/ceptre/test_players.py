"""Players, payoffs and secrets, in the kernel and in a session."""

import json
import re
from collections import Counter
from copy import deepcopy
from fractions import Fraction

import pytest

from playproof.base.errors import IllegalMove, InputError, PlayproofError
from playproof.ceptre import Session, load, parse
from playproof.ceptre.kernel.players import observe
from playproof.play.chance import Chance
from playproof.verify import verify
from tests.ceptre.helpers import GAMES, played, program
from tests.ceptre.programs import random_program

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


def odds_of_next_states(world, state):
    """By the rule of the play layer: chance picks the owner, who then moves by the weights."""
    total = sum(move.weight for move in state.options())
    plain = {move.label: Fraction(move.weight, total) for move in state.options()}
    odds = Counter()
    for move, chance in (world.odds(state) or plain).items():
        after = world.apply(state, move)
        if after.firing is None:
            for key, share in odds_of_next_states(world, after).items():
                odds[key] += chance * share
        else:
            odds[after.stage, frozenset(after.position().facts)] += chance
    return odds


def test_adding_by_changes_no_odds_and_a_session_lists_the_kernels_moves():
    mixed = 0
    for seed in range(40):
        text = random_program(seed, players=True)
        bare = re.sub(r"\[by \w+\]|by \w+, |, by \w+", "", text)
        worlds = parse(text), parse(bare)
        assert not worlds[1].setting.program.has_by
        state, chance = worlds[0].start(), Chance(seed)
        for _ in range(8):
            moves, position = state.position().moves(), state.position()
            listed = [(m.label, m.weight, m.effect.net()) for m in state.options()]
            assert listed == [(m.label, m.weight, m.effect.net()) for m in moves]
            if not moves or len(moves) > 40:
                break
            plain = type(position)(worlds[1].setting, position.facts.copy(), position.stage)
            assert odds_of_next_states(worlds[0], state) == odds_of_next_states(
                worlds[1], type(state)(plain)
            )
            mixed += len(state.owners()) > 1
            state = worlds[0].apply(state, chance.choice(moves).label)
    assert mixed


def alike_plays(world, seeds, steps):
    """For each player and sequence of observations, all that random plays gave them there."""
    given, plays = {}, {}
    for seed in seeds:
        session = Session(world, seed=seed, limit=steps)
        seen = [()] * len(world.players)
        while True:
            state = session.play.state
            for number, player in enumerate(world.players):
                seen[number] += (observe(state.position(), state.firing, number),)
                told = session.view(player), session.information_state(player)
                given.setdefault((player, seen[number]), []).append(told)
                plays.setdefault((player, seen[number]), set()).add(tuple(session.history))
            if session.ended:
                break
            session.step()
    return given, sum(len(histories) > 1 for histories in plays.values())


@pytest.mark.parametrize("name", [GAMES / "kuhn.cep", GAMES / "guess.cep", "menagerie"], ids=str)
def test_nothing_given_to_a_player_differs_between_plays_that_look_alike(name):
    given, ambiguous = alike_plays(load(name), range(30), 20)
    assert ambiguous
    for told in given.values():
        # Only the result of a play that is over may show what was hidden.
        views = [({**view, "payoffs": None}, information) for view, information in told]
        assert all(view == views[0] for view in views)
    assert len({(player, told[0][1]) for (player, _), told in given.items()}) == len(given)


def test_in_random_programs_only_a_players_own_menu_can_tell_alike_plays_apart():
    ambiguous = 0
    for seed in range(40):
        world = parse(random_program(seed, players=True))
        if world.setting.program.secrets:
            given, count = alike_plays(world, range(6), 4)
            ambiguous += count
            menu = dict.fromkeys(("moves", "player", "turn", "payoffs"))
            for told in given.values():
                views = [({**view, **menu}, information) for view, information in told]
                assert all(view == views[0] for view in views)
    assert ambiguous > 20
