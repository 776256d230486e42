"""Programs as PettingZoo environments and OpenSpiel games, judged by those libraries' own tests."""

import pickle
import random
from functools import cache
from pathlib import Path

import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability, minimax
from pettingzoo.test import api_test, seed_test

from playproof import IllegalMove, LimitReached, PlayproofError, ceptre
from playproof.envs import openspiel_game, pettingzoo_env, survey

GAMES = Path(__file__).parents[1] / "ceptre/games"
THREE = """
    who : type = ann | bob | cy.  hungry who : pred.  cake : pred.  ate who : pred.
    stage party = { grab [by P] : hungry P * cake -o ate P. }
    #payoff P = 2 : ate P.
    #trace _ party { hungry ann, hungry bob, hungry cy, cake, cake }.
"""
COUNTING = """
    nat : type.  #builtin NAT nat.  who : type = me.  size nat : pred.
    stage grow = { pick [by me] : size N * K in 0..(N / 100) -o size (N + 1). }
    #trace _ grow { size 0 }.
"""


@pytest.fixture(autouse=True)
def short_surveys(monkeypatch):
    monkeypatch.setattr(survey, "_MOVES_IN_ALL", 500)


@cache
def world(name):
    if name == "three":
        return ceptre.parse(THREE)
    return ceptre.load(GAMES / f"{name}.cep" if (GAMES / f"{name}.cep").exists() else name)


NAMES = ["kuhn", "tictactoe", "pig", "three", "menagerie", "thaw", "barrow"]


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice on style, such as agents' names
@pytest.mark.parametrize("name", NAMES)
def test_pettingzoo_accepts_it(name):
    api_test(pettingzoo_env(world(name), steps=60), num_cycles=30)


@pytest.mark.parametrize("name", NAMES)
def test_openspiel_accepts_it(name):
    game = openspiel_game(world(name), steps=30)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


def test_a_seed_fixes_the_deal():
    seed_test(lambda: pettingzoo_env(world("kuhn")), num_cycles=10)


def test_cfr_finds_kuhns_value():
    game = openspiel_game(world("kuhn"))
    solver = cfr.CFRPlusSolver(game)
    for _ in range(40):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    values = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert values == pytest.approx([-1 / 18, 1 / 18], abs=1e-3)
    assert exploitability.exploitability(game, policy) < 5e-3


def test_openspiels_search_finds_the_winning_move_in_nim():
    nim = ceptre.parse((GAMES / "nim.cep").read_text().replace("4, heap c 5", "1, heap c 1"))
    game = openspiel_game(nim)
    value, action = minimax.alpha_beta_search(game)
    assert value == 1
    assert [game.new_initial_state().action_to_string(0, action)] == ceptre.solve(nim).best


def test_an_action_is_what_the_player_chooses():
    env = pettingzoo_env(world("connect4"), spare_actions=0)
    assert env.action_names == [f"drop C={column}" for column in range(7)]


def test_an_agent_sees_its_own_card_alone():
    env, seen = pettingzoo_env(world("kuhn")), {}
    for seed in range(40):
        env.reset(seed=seed)
        own, other = (env.session.query(f"holds {player} C")[0]["C"] for player in env.agents)
        vector = env.observe("p1")["observation"]
        assert vector[env.feature_names.index(f"holds p1 {own}")] == 1
        assert not env.observe("p2")["action_mask"].any()
        seen[own, other] = (own, vector.tobytes())
    assert (len(seen), len(set(seen.values()))) == (6, 3)


@pytest.mark.parametrize(("name", "totals"), [("kuhn", {(-2, 2), (-1, 1)}), ("three", {(0, 2, 2)})])
def test_returns_are_differences_for_two_players_and_payoffs_for_more(name, totals):
    env, chance, found = pettingzoo_env(world(name)), random.Random(1), set()
    for seed in range(20):
        env.reset(seed=seed)
        rewards = []
        for _ in env.agent_iter():
            _, reward, ended, _, _ = env.last()
            rewards += [reward] if ended else []
            env.step(None if ended else chance.choice(list(env.labels())))
        found.add(tuple(sorted(rewards)))
    assert found == totals


def test_moves_and_numbers_that_no_sample_met_still_reach_the_agent():
    env = pettingzoo_env(ceptre.parse(COUNTING), steps=750, spare_actions=2)
    env.reset()
    for _ in range(699):
        env.step(0)
    assert [env.action_names[action] for action in env.labels()][-3:] == [
        "pick K=4",
        "(spare 0)",
        "(spare 1)",
    ]
    assert env.observe("me")["observation"][env.feature_names.index("(sum 1 size _)")] == 699
    with pytest.raises(LimitReached, match="`spare_actions` to be at least 3"):
        env.step(0)


def test_a_play_that_is_cut_off_is_truncated_and_pays_nothing():
    env = pettingzoo_env(world("tictactoe"), steps=1, render_mode="ansi")
    env.reset()
    with pytest.raises(IllegalMove, match="cannot take action 99"):
        env.step(99)
    env.step(0)
    assert env.last()[1:4] == (0, False, True)
    assert "turn o" in env.render()


def test_a_game_and_its_states_can_be_sent_to_another_process():
    game = openspiel_game(world("kuhn"))
    state = game.new_initial_state().child(0).child(1)
    assert str(pickle.loads(pickle.dumps(state))) == str(state)
    assert pickle.loads(pickle.dumps(game)).new_initial_state().is_chance_node()


def test_a_sensor_is_refused_by_name():
    sensing = (
        "k : type. key k : sense. a : pred. stage s = { r : a * key _ -o (). } #trace _ s {a}."
    )
    with pytest.raises(PlayproofError, match="reads the sensor `key`"):
        pettingzoo_env(ceptre.parse(sensing))
