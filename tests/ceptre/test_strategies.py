"""Strategies in play: tree search, best play, what they may see, and warnings."""

import pytest

from playproof.base.errors import PlayproofError
from playproof.ceptre import Opponents, Session, TreeSearch, load, parse, simulate, solve
from playproof.ceptre.analysis.beliefs import Beliefs, observations
from playproof.ceptre.kernel.labels import apply_move
from playproof.play.chance import Chance
from tests.ceptre.commands import GAMES, game, run
from tests.ceptre.random_games import HEAD, random_duel


def test_tree_search_plays_for_payoffs_and_prefers_a_draw_to_a_loss():
    sides = {"x": "mcts300", "o": "mcts300"}
    balance = simulate(game("tictactoe"), runs=3, seed=1, count="drawn", strategies=sides)
    assert balance.counts["drawn"] >= 2


def test_tree_search_has_no_horizon():
    sides = {"pick": TreeSearch("won", 4)}
    assert simulate(game("longgame"), runs=3, count="won", strategies=sides).counts["won"] == 3


def test_tree_search_does_not_see_the_hidden_coin():
    balance = simulate(game("guess"), runs=100, seed=1, strategies={"you": "mcts6"})
    assert 0.3 < balance.payoff("you").mean < 0.7


def test_tree_search_uses_what_its_player_may_know():
    # The hint is right nine times in ten, and is gone by the time of the guess.
    world = parse(
        HEAD
        + """start : pred. coin int : pred. tossed : pred. hint int : pred. ask : pred.
        said int : pred. stage s = {
          toss : start * N in 0..1 -o coin N * tossed.
          tell [weight 1 + 8 * abs (N + M - 1)] : tossed * $coin N * M in 0..1 -o hint M.
          forget : hint _ -o ask.
          say [by ann] : ask * N in 0..1 -o said N. }
        #secret coin _. #payoff ann = 1 : coin N * said N. #trace _ s {start}."""
    )
    assert solve(world).value * 10 == 9
    assert simulate(world, runs=60, seed=1, strategies={"ann": "mcts30"}).payoff("ann").mean > 0.75


def test_nothing_given_to_a_strategy_differs_between_plays_that_look_alike():
    world, given = parse(random_duel(3).source()), {}

    def spy(turn):
        own = (turn.state, turn.moves, turn.query("card P N"), turn.query("first X"), turn.player)
        assert given.setdefault((*turn.seen, *turn.state), own) == own
        assert [row["P"] for row in turn.query("card P N")] == ["bo"]
        return turn.moves[0]

    simulate(world, runs=40, seed=1, strategies={"bo": spy})
    assert given


@pytest.mark.parametrize("how", ["mcts20", "best"])
def test_an_opponent_replies_alike_to_plays_that_look_alike(how):
    world, replies = game("kuhn"), set()
    for card in (1, 3):
        session = Session(world, seed=5)
        for label in (f"card p1 {card}", "card p2 2", "begin", "bet p1 p2"):
            assert not Opponents(world, {"p2": how}).plays(session)
            session.step(label)
        replies.add(Opponents(world, {"p2": how}).choose(session))
    assert replies in ({"call p2"}, {"fold p2 p1"})


def test_beliefs_find_a_hand_that_fits_when_no_sample_does():
    deck = ", ".join(f"deck {n}" for n in range(18))
    world = parse(
        HEAD
        + f"""deck int : pred. wants : pred. holds int : pred. shown int : pred.
        stage deal = {{ draw : wants * deck N -o holds N. }} go : qui * stage deal -o stage show.
        stage show = {{ play [by bo] : holds N -o shown N. }}
        #secret deck _. #secret holds _ to bo.
        #trace _ deal {{ wants, wants, wants, wants, {deck} }}."""
    )
    position = world.setting.start()
    moves = [
        "draw 3",
        "draw 17",
        "draw 8",
        "draw 11",
        "go",
        "play 8",
        "play 3",
        "play 11",
        "play 17",
    ]
    seen = observations(world.setting, [(m, apply_move(position, m)) for m in moves], 0)
    (found,) = Beliefs(world.setting, 0).sample(seen, 1, Chance(0))
    assert dict(found.facts) == dict(position.facts)


def test_best_play_cannot_be_beaten_and_presses_on_to_win():
    nim = simulate(game("nim"), runs=30, seed=1, strategies={"first": "best"})
    assert nim.payoffs["first"] == {1: 30}
    sides = {"roam": "best:won"}
    assert simulate(game("metroidvania"), runs=2, strategies=sides).lengths == {25: 2}


def test_best_play_replies_to_a_side_that_keeps_to_rules():
    world = parse(
        HEAD
        + """start : pred. coin int : pred. ask : pred. said int : pred. stage s = {
          hide [by bo] : start * N in 0..1 -o coin N * ask.
          say [by ann] : ask * N in 0..1 -o said N. }
        strategy heads = { hide : start -o coin 1 * ask. }
        #secret coin _ to bo. #payoff ann = 1 : coin N * said N. #trace _ s {start}."""
    )
    sides = {"ann": "best", "bo": "heads"}
    assert simulate(world, runs=20, strategies=sides).payoffs["ann"] == {1: 20}


def test_a_strategy_that_no_longer_matches_its_rule_gets_a_warning():
    def warnings(world):
        return simulate(world, runs=2, strategies={"playing blue": "friendly"}).warnings

    text = load("skirmish").setting.program.source.text
    assert warnings(parse(text)) == []
    (warning,) = warnings(parse(text.replace("-o attack Q (A + 1)", "-o attack Q (A + 2)", 1)))
    assert "matches no move of `buff`: its version of the rule has another effect" in warning


@pytest.mark.parametrize("command", ["simulate", "explore", "solve"])
def test_a_side_that_never_moves_gets_a_warning(command):
    one = ["--jobs", 1, "--runs", 2] if command == "simulate" else []
    told = run(command, GAMES / "nim.cep", "--strategy", "heap a 9", "random", *one).stderr
    assert "warning: the side `heap a 9` never has a move" in told


@pytest.mark.parametrize(
    ("how", "complaint"),
    [
        ("mcts", "nothing to play for"),
        ("best", "nothing to play for"),
        ("mcts0:winner blue", "at least 1 playout"),
        ("bst", "did you mean `best`"),
    ],
)
def test_a_strategy_that_makes_no_sense_is_refused(how, complaint):
    with pytest.raises(PlayproofError, match=complaint):
        simulate(load("skirmish"), runs=1, strategies={"fight": how})


def test_a_block_keeps_a_name_that_is_also_a_way_to_play():
    text = "a : pred. stage s = { r : a -o (). t : a -o (). } strategy best = { ~t. }"
    balance = simulate(parse(text + "#trace _ s {a}."), runs=9, strategies={"s": "best"})
    assert balance.firings == {"r": 9, "t": 0}
