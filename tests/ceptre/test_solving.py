"""`solve` and `tune`: known answers, odd games, and brute force on random ones."""

import random
from fractions import Fraction

import pytest

from playproof.base.errors import LimitReached, PlayproofError
from playproof.ceptre import Session, parse, solve, tune
from playproof.ceptre.analysis.solving import chains, perfect
from soak import values
from tests.ceptre.commands import GAMES, game, run, run_json
from tests.ceptre.random_games import HEAD, maze_value, random_maze


def small(rules, more="", start="at 0"):
    words = "at int : pred. coin int : pred. done : pred. turn who : pred."
    return parse(f"{HEAD}{words} stage s = {{ {rules} }} {more} #trace _ s {{{start}}}.")


def test_nim_is_won_by_one_first_move():
    answer = run_json("solve", GAMES / "nim.cep")
    assert (answer["value"], answer["best"]) == (1, ["take first second a 3 2"])
    second = run_json("solve", GAMES / "nim.cep", "--for", "second")
    assert (second["value"], second["best"]) == (-1, None)


def test_tictactoe_is_drawn_and_a_random_opponent_nearly_always_loses():
    assert solve(game("tictactoe")).value == 0
    assert solve(game("tictactoe"), strategies={"o": "random"}).value == Fraction(191, 192)


def test_in_pig_to_20_holding_never_helps():
    solution = solve(game("pig", trace=2), goal="winner ann")
    assert round(float(solution.value), 6) == 0.615559
    assert solution.never_needed == {"ann": ["hold"], "bob": ["hold"]}
    assert solution.always_enough == {"ann": ["roll"], "bob": ["roll"]}


@pytest.mark.parametrize(
    ("name", "goal", "value"),
    [
        ("kuhn", None, Fraction(-1, 18)),
        ("guess", "hidden S * said S", Fraction(1, 2)),
        ("longgame", "won", 1),
        ("economy", "won", Fraction(1568857, 1679616)),  # 0.934057
    ],
)
def test_known_values(name, goal, value):
    assert solve(game(name), goal=goal).value == value


@pytest.mark.parametrize(
    ("best", "values", "nearest"), [(False, "5..7", "6"), (True, "27..29", "28")]
)
def test_the_economy_is_tuned_to_an_even_chance(best, values, nearest):
    found = tune(game("economy"), f"N in {values}: target N", goal="won", best=best)
    assert (found.nearest, found.bracketed) == (nearest, True)


def test_tuning_by_simulation_has_intervals_and_says_when_the_sweep_is_too_narrow(tmp_path):
    text = HEAD + "odds int : pred. won : pred. stage s = { lose [weight 9] : odds _ -o ()."
    (tmp_path / "p.cep").write_text(text + "win [weight N] : odds N -o won. } #trace _ s {odds 1}.")
    ask = ["tune", tmp_path / "p.cep", "--goal", "won", "--sweep"]
    answer = run_json(*ask, "N in 1,9,90: odds N", "--runs", 300, "--seed", 1)
    assert answer["nearest"] == "9"
    assert answer["sweep"][1]["interval"][0] < 0.5 < answer["sweep"][1]["interval"][1]
    assert "a wider sweep may do better" in run(*ask, "N in 1..3: odds N").stdout


@pytest.mark.parametrize(
    ("trial", "seeds"),
    [
        (values.value_with_cycles, 25),
        (values.larger_value, 3),
        (values.equilibrium, 4),
        (values.value_by_recursion, 4),
    ],
)
def test_solve_agrees_with_brute_force(trial, seeds):
    for seed in range(seeds):
        trial(seed)


def test_floating_point_agrees_too_and_its_certificate_is_tight(monkeypatch):
    monkeypatch.setattr(perfect, "_EXACT_EDGES", 0)
    for seed in range(40, 65):
        maze = random_maze(seed, cycles=seed % 4)
        solution, value = solve(parse(maze.source())), maze_value(maze)[0]
        low, high = values.certified_bounds(solution.certificate())
        assert solution.value == pytest.approx(value, abs=1e-12), seed
        assert low <= value <= high < low + Fraction(1, 10**9), seed


def test_a_player_who_can_only_lose_keeps_the_play_going_for_ever():
    # Each single move looks as good as giving in: only the loop as a whole is better.
    rules = """give_in [by ann] : at 0 -o done.  wait [by ann] : at 0 -o at 1.
        at 1 -o at 0.  at 1 -o at 2.
        quit [by ann] : at 2 -o done.  back [by ann] : at 2 -o at 0."""
    solution = solve(small(rules, "#payoff ann = -1 : done."))
    assert (solution.value, solution.best) == (0, ["wait"])


def test_a_move_that_keeps_the_value_is_not_always_enough():
    solution = solve(small("idle [by ann] : $at 0 -o (). go [by ann] : at 0 -o done."), goal="done")
    assert solution.best == ["idle", "go"]
    assert (solution.never_needed["ann"], solution.always_enough["ann"]) == (["idle"], ["go"])


def test_very_long_odds_are_still_taken():
    rules = "try [by ann] : at 0 -o at 1. stop [by ann] : at 0 -o (). hit : at 1 -o done."
    rules += f"miss [weight {10**30}] : at 1 -o at 0."
    assert solve(small(rules), goal="done").value == 1


def test_odds_that_floating_point_cannot_follow_give_no_value(monkeypatch):
    monkeypatch.setattr(perfect, "_EXACT_EDGES", 0)
    rules = """up : at N * N < 60 -o at (N + 1).
        down [weight 9] : at N * N < 60 -o at (max 0 (N - 1)).
        at 60 -o done."""
    with pytest.raises(LimitReached, match="too small for floating point"):
        solve(small(rules), goal="done")


def test_large_components_are_iterated_to_the_same_value(monkeypatch):
    rules = """jump [by ann] : at N * K in 1..2 -o coin (N + K).
        land : coin N * J in 2..4 -o at ((N * J + J) mod 53).
        fall [priority 1] : at N * N mod 7 == 5 -o ().  win [priority 2] : at 30 -o done."""
    exact = solve(small(rules), goal="done").value
    for module, name in ((perfect, "_EXACT_EDGES"), (chains, "_SMALL"), (chains, "_DIRECT")):
        monkeypatch.setattr(module, name, 1)
    assert 0 < exact < 1
    assert solve(small(rules), goal="done").value == pytest.approx(exact, abs=1e-12)


def test_without_by_the_player_may_end_the_stage():
    world = small("r : at N * N < 2 -o at (N + 1).", "#interactive s. #payoff ann = 0 - N : at N.")
    assert (solve(world).value, solve(world).best) == (0, ["(quiesce)"])


def test_advice_and_mistakes_follow_a_play(tmp_path):
    solution, session = solve(game("nim")), Session(game("nim"))
    for label in ("take first second a 3 2", "take second first b 4 4", "take first second a 1 1"):
        session.step(label)
    assert solution.advise(session.history).best == ["take second first c 5 5"]
    (mistake,) = solution.mistakes(session.history)
    assert mistake[:5] == (3, "first", "take first second a 1 1", 1, -1)
    assert mistake.best == ["take first second c 5 4"]
    session.save(tmp_path / "play.json")
    told = run("solve", GAMES / "nim.cep", "--review", tmp_path / "play.json").stdout
    assert "Move 3, `take first second a 1 1` by first, took the value from 1 to -1." in told


def test_a_play_is_reviewed_where_chance_gave_out_the_turn(tmp_path):
    rules = "grab [by P] : at 0 * P : who -o turn P. drop [by P] : at 0 * P : who -o ()."
    world = small(rules, "#payoff P = 1 : turn P.")
    (tmp_path / "p.cep").write_text(world.setting.program.source.text)
    session = Session(world, seed=1)
    session.advance()
    session.step(f"drop {session.player}")
    session.save(tmp_path / "play.json")
    answer = run_json("solve", tmp_path / "p.cep", "--review", tmp_path / "play.json")
    assert [mistake["label"] for mistake in answer["mistakes"]] == session.history


def test_a_game_without_a_player_gets_a_warning():
    solution = solve(small("r : at 0 -o done. t : at 0 -o ()."), goal="done")
    assert solution.value * 2 == 1
    assert "every move is chance's" in solution.warnings[0]


MATCHING = """hide [by bo] : at 0 * N in 0..1 -o coin N * at 1.
    name [by ann] : at 1 * N in 0..1 -o at (N + 2)."""
STAKES = "#secret coin _ to bo. #payoff ann = N + 1 : coin N * at (N + 2)."


def test_with_secrets_best_play_mixes_its_moves():
    solution = solve(small(MATCHING, STAKES))
    assert (solution.value, solution.best) == (Fraction(2, 3), None)
    odds = [move.odds for move in solution.advise(["hide 1"]).moves]
    assert odds == [Fraction(2, 3), Fraction(1, 3)]
    assert [each.seen for each in solution.decisions()] == [["hide"], []]


@pytest.mark.parametrize(
    ("choose", "value"),
    [
        (lambda turn: "hide 1", 2),
        (lambda turn: turn.random.choice(turn.moves), 1),
        (lambda turn: "hide 0" if turn.random.random() < 0.9 else "hide 1", Fraction(9, 10)),
        (lambda turn: turn.random.choices(turn.moves, [1, 3])[0], Fraction(3, 2)),
    ],
)
def test_the_best_reply_to_a_function_follows_all_its_draws(choose, value):
    assert solve(small(MATCHING, STAKES), strategies={"bo": choose}).value == value


def test_a_function_whose_odds_cannot_be_known_is_refused():
    world = small(MATCHING, STAKES)
    with pytest.raises(PlayproofError, match=r"use `turn\.random`"):
        solve(world, strategies={"bo": lambda turn: random.choice(turn.moves)})
    with pytest.raises(LimitReached, match="only where it is compared"):
        solve(world, strategies={"bo": lambda turn: turn.moves[int(turn.random.random() * 2)]})


def test_rules_and_a_function_that_say_the_same_get_the_same_reply():
    def one_at_a_time(turn):
        return turn.random.choice([move for move in turn.moves if move.label.endswith(" 1")])

    rules = """take [by P] : turn P * Q : who * Q <> P * at N * K in 1..2 * K <= N
        -o at (N - K) * turn Q."""
    more = "strategy timid = { take : turn bo * at N * N > 0 -o at (N - 1) * turn ann. }"
    world = small(rules, more, "at 6, turn ann")
    assert solve(world, goal="turn bo").value == 0
    for how in ("timid", one_at_a_time):
        assert solve(world, goal="turn bo", strategies={"bo": how}).value == 1


def test_a_menu_that_leaks_a_secret_is_refused_with_both_plays():
    rules = "deal : at 0 * N in 1..2 -o coin N * at 1. peek [by ann] : at 1 * $coin N -o done."
    with pytest.raises(PlayproofError, match="leaks a secret") as raised:
        solve(small(rules, "#secret coin _."), goal="done")
    assert raised.value.status == 2
    assert all(f"deal {n}\n    moves: peek {n}" in str(raised.value) for n in (1, 2))


THREE = """int : type. #builtin INT int. who : type = a | b | c. turn who : pred. won who : pred.
    stage s = { give [by P] : turn P * Q : who -o won Q. } #payoff P = 3 : won P.
    #trace _ s {turn a, turn b, turn c}."""


@pytest.mark.parametrize(
    ("world", "options", "status", "reason"),
    [
        (parse(THREE), {}, 2, "3 players has no single value"),
        (
            small("", "key : sense. stage t = { r : key -o done. }"),
            {"goal": "done"},
            2,
            "sensor `key`",
        ),
        (small("r : at 0 -o done."), {}, 2, "nothing to play for"),
        (small("r [by ann] : at 0 -o done."), {"player": "an"}, 2, "did you mean `ann`"),
        (small(MATCHING, STAKES), {"strategies": {"b0": "random"}}, 2, "no player, stage or fact"),
        (small(MATCHING, STAKES), {"max_states": 3}, 3, "limit of 3 states"),
        (small("r : at N -o at (N + 1)."), {"goal": "done", "max_states": 9}, 3, "of 9 states"),
        (small("r [by ann] : $at 0 -o ().", STAKES), {}, 3, "comes back to an earlier state: r"),
    ],
)
@pytest.mark.kernel
def test_a_game_that_cannot_be_solved_gets_the_reason(world, options, status, reason):
    with pytest.raises(PlayproofError, match=reason) as raised:
        solve(world, **options)
    assert raised.value.status == status


def test_one_of_three_players_has_a_best_reply():
    solution = solve(parse(THREE), player="b", strategies={"a": "random", "c": "random"})
    assert (solution.value, solution.best) == (3, ["give b b"])


def test_an_unfinished_search_has_no_value():
    answer = run_json("solve", GAMES / "connect4.cep", "--max-states", 200, status=3)
    assert (answer["value"], answer["states"], answer["engine"]) == (None, 200, "python")


def test_a_sweep_solves_each_start():
    answer = run_json("solve", GAMES / "nim.cep", "--sweep", "N in 0..2: heap a N")
    assert [(row["start"], row["value"]) for row in answer["sweep"]] == [
        ("0", 1),
        ("1", -1),
        ("2", 1),
    ]
