"""`explore`: states, dead ends, soft-locks and exact figures."""

from fractions import Fraction

import pytest

from benchmarks import workloads
from playproof.base.errors import PlayproofError
from playproof.ceptre import Session, explore, parse
from playproof.ceptre.analysis.solving import expectations
from playproof.verify import verify
from soak import values
from tests.ceptre.commands import GAMES, game, run, run_json
from tests.ceptre.helpers import program


@pytest.mark.parametrize(("size", "states"), [(4, 125), (5, 866), (6, 7057)])
def test_the_states_of_blocks(size, states):
    found = explore(parse(workloads.blocks(size).source()))
    assert (found.states, found.complete, found.dead_ends) == (states, True, 0)


def test_explore_gives_a_shortest_play_dead_ends_and_unused_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = "up : n N * N < 6 -o n (N + 1). jump : n 1 -o n 5. idle : a -o b."
    (tmp_path / "p.cep").write_text(program(rules, "n 0"))
    files = ["--svg", "g.svg", "--dot", "g.dot", "--proof", "p.json"]
    result = run_json("explore", "p.cep", "--goal", "n 6", *files)
    moves = ["up 0", "jump", "up 5"]
    assert result["goal"] == {"reachable": True, "moves": moves, "stuck": 0, "trap": None}
    assert [result[key] for key in ("states", "dead_ends", "unfired")] == [7, 1, ["idle"]]
    assert (tmp_path / "g.dot").read_text().count(" -> ") == 7
    assert "jump" in (tmp_path / "g.svg").read_text()
    assert verify(tmp_path / "p.json").valid
    hopeless = run_json("explore", "p.cep", "--goal", "n 7")["goal"]
    assert hopeless == {"reachable": False, "moves": None, "stuck": 7, "trap": []}


def test_quiescing_helps_a_goal_but_not_the_odds():
    world = parse(program("r : a -o b.", "a", "#interactive main. qui * stage main * a -o c."))
    found = explore(world, goal="c", odds="c")
    assert (found.moves, found.odds, found.expected_steps) == (["(quiesce)", "`anon0"], {"c": 0}, 1)


@pytest.mark.parametrize(("top", "exact"), [(10, True), (300, True), (300, False), (700, False)])
def test_the_odds_of_the_gamblers_ruin(top, exact, monkeypatch):
    if not exact:
        monkeypatch.setattr(expectations, "_EXACT_STATES", 0)
    rules = f"win [weight 2] : n N * N > 0 * N < {top} -o n (N + 1)."
    rules += f"lose : n (N + 1) * N < {top - 1} -o n N."
    odds = explore(parse(program(rules, "n 3")), odds=f"n {top}").odds[f"n {top}"]
    expected = (1 - Fraction(1, 2) ** 3) / (1 - Fraction(1, 2) ** top)
    assert odds == (expected if exact else pytest.approx(float(expected), abs=1e-12))


def test_play_that_never_ends_counts_for_no_outcome_and_has_no_length():
    found = explore(parse(program("a -o b. a -o c. c -o d. d -o c.", "a")), odds=["b", "c"])
    assert (found.odds, found.ends) == ({"b": Fraction(1, 2), "c": 0}, Fraction(1, 2))
    assert found.to_json()["expected_steps"] is None


def test_the_length_of_snakes_and_ladders():
    answer = run_json("explore", GAMES / "snakes.cep", "--length")
    assert round(answer["expected_steps"], 6) == 39.598366


def test_the_adventures_soft_locks_can_be_replayed(tmp_path):
    saved = tmp_path / "trap.json"
    answer = run_json("explore", GAMES / "metroidvania.cep", "--goal", "won", "--save-trap", saved)
    assert (answer["states"], answer["goal"]["stuck"]) == (421, 226)
    assert answer["goal"]["trap"] == Session.resume(saved).history
    assert answer["goal"]["trap"] == ["go gate hall", "go hall garden", "fall garden pit"]
    assert [trap["move"] for trap in answer["traps"]] == ["fall garden pit", "unlock hall pantry"]
    assert all(group["goal"] for group in answer["groups"])


def test_sokobans_soft_locks(shared):
    answer = run_json("explore", shared / "data/games/sokoban.cep", "--goal", "solved")["goal"]
    assert (answer["stuck"], len(answer["trap"])) == (481, 2)


def test_giving_up_is_no_soft_lock_but_leaving_for_another_stage_is():
    def stuck(link):
        found = explore(parse(program("r : a -o b.", "a", f"#interactive main. {link}")), goal="b")
        return found.stuck, [trap.move for trap in found.traps]

    assert stuck("") == stuck("qui * stage main * a -o c.") == (0, [])
    away = "stage away = { $a -o (). } qui * stage main -o stage away."
    assert stuck(away) == (1, ["(quiesce)"])


def test_dead_ends_are_grouped_by_their_result():
    found = explore(game("tictactoe"), goal="drawn", length=True)
    groups = [(group.results, group.goal, group.states) for group in found.groups]
    assert groups == [(["drawn"], True, 16), (["winner x"], False, 626), (["winner o"], False, 316)]
    assert found.payoffs == {"x": Fraction(737, 1260), "o": Fraction(121, 420)}


def test_figures_and_soft_locks_agree_with_brute_force_whoever_owns_the_moves():
    for seed in range(25):
        values.random_play(seed)


def test_strategies_and_sweeps_apply_to_everything(tmp_path):
    rules = "one : n N * N < 4 -o n (N + 1). two : n N * N < 4 -o n (N + 2)."
    (tmp_path / "p.cep").write_text(program(rules, "n 0", "strategy long = { ~one. }"))
    ask = ["explore", tmp_path / "p.cep", "--goal", "n 4", "--length", "--expect", "sum N: n N"]
    rows = run_json(*ask, "--strategy", "main", "long", "--sweep", "N in 0,1: n N")["sweep"]
    assert [(r["states"], r["expected_steps"], r["expected"], r["unfired"]) for r in rows] == [
        (3, 2, {"sum N: n N": 4}, ["one"]),
        (3, 2, {"sum N: n N": 5}, ["one"]),
    ]
    assert [row["goal"]["moves"] for row in rows] == [["two 0", "two 2"], None]


def test_best_play_against_chance_has_exact_odds():
    found = explore(game("nim"), odds="winner first", strategies={"first": "best"})
    assert found.odds == {"winner first": 1}


@pytest.mark.parametrize("limit", [["--max-states", 50], ["--seconds", 0.2]])
def test_a_limit_gives_status_3_and_what_was_learnt(tmp_path, limit):
    (tmp_path / "p.cep").write_text(program("r : n N -o n (N + 2). t : a -o b.", "n 0"))
    found = run_json("explore", tmp_path / "p.cep", "--goal", "b", *limit, status=3)
    assert not found["complete"]
    assert "t" in found["unfired"]
    assert "limit" in found["limit"]
    assert found["goal"] == dict.fromkeys(("reachable", "moves", "stuck", "trap"))


def test_the_limit_and_the_report_count_states_alike():
    told = run(
        "explore", GAMES / "metroidvania.cep", "--goal", "won", "--max-states", 200, status=3
    )
    assert told.stdout.startswith("200 states so far")
    assert "the limit of 200 states" in told.stdout
    assert explore(game("metroidvania"), goal="won", max_states=421).complete


@pytest.mark.parametrize(
    "command",
    [
        ["explore", "nowhere.cep", "--dot"],
        ["solve", "nowhere.cep", "--proof"],
        ["simulate", "nowhere.cep", "--csv"],
        ["fuzz", "nowhere.cep", "--save"],
        ["why", "nowhere.json", "--term"],
    ],
)
def test_outputs_are_tried_before_anything_else(tmp_path, command):
    with pytest.raises(PlayproofError, match="cannot write"):
        run(*command, tmp_path / "no-such-folder" / "out")


def test_a_far_win_is_counted_among_very_many_dead_ends(monkeypatch):
    monkeypatch.setattr("playproof.ceptre.analysis.endings._MAX_ENDS", 10)
    found = explore(game("tictactoe"), goal="drawn")
    groups = [(group.goal, group.states, group.mixed) for group in found.groups]
    assert groups == [(True, 16, False), (False, 626, False), (False, 316, False)]
