import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playproof.base.errors import IllegalMove
from playproof.base.stored import Field
from playproof.catabot.first_order.clausify import game_of
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.equality import by_axioms
from playproof.catabot.kernel.first_order.models import Model, objection
from playproof.logic.clauses import closure
from playproof.logic.problems import Problem, Statement
from tests.first_order.helpers import child, clause_sets, level, play, problem


@pytest.mark.parametrize(
    ("catabots", "move", "result"),
    [
        ("p(X, X) | q(f(Y))", "drop 0 0 0", "p(f(X), f(X)) | q(f(Y))"),
        ("p(X)", "drop 0 0 0", "p(c1)"),
        ("p(X) | q(Y) | p(Y)", "pipe 0 0 1", "p(X) | q(X)"),
        ("p(X, a) | p(b, Y) | q(X, Y)", "factor 0", "p(b, a) | q(b, a)"),
        ("p(X, a) | q(X); ~p(b, X) | r(X)", "mate 0 1", "q(b) | r(a)"),
        ("~p(X) | p(f(X))", "mate 0 0 1 0", "~p(X) | p(f(f(X)))"),
        ("p | q; ~p | ~q", "mate 0 1 0 0", "q | ~q"),
        ("f(X) = X | q(X); p(f(a), g(f(a)))", "swap 0 1 0 0 0 1 0", "p(f(a), g(a)) | q(a)"),
    ],
)
def test_each_move_makes_its_child(catabots, move, result):
    assert child(level(catabots), move) == result


@pytest.mark.parametrize(
    ("catabots", "move"),
    [
        ("p(X, X); ~p(Y, f(Y))", "mate 0 1 0 0"),
        ("p(X, f(X)); ~p(f(Y), Y)", "mate 0 1 0 0"),
        ("p(X) | p(f(X))", "factor 0 0 1"),
        ("g(X, X) = a; p(g(Y, f(Y)))", "swap 0 1 0 0 0 0"),
    ],
)
def test_the_occurs_check(catabots, move):
    with pytest.raises(IllegalMove, match="a stack that stands on itself"):
        play(level(catabots), move)


def test_parents_share_no_tank():
    assert child(level("p(X); ~p(f(X))"), "mate 0 1") == "false"


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("mate 0 9 0 0", "there is no catabot 9"),
        ("mate 0 1 5 0", "there is no block 5"),
        ("mate 0 0 0 0", "a plug needs a socket"),
        ("mate 0 1 0 0", "two different bricks"),
        ("mate 0 1 0 1", "do not have the same look"),
        ("mate 0 1", "no mate fits catabots 0 and 1"),
        ("drop 0 0 0", "there is no tank 0"),
        ("pipe 1 0 0", "two different tanks"),
        ("swap 0 1 0 0 0 0", "needs a balance"),
        ("mate 0 -1", "with a number for each"),
        ("mat 0 1", "did you mean `mate`"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(move, reason):
    game = level("p(a); ~p(b) | q(X)")
    state = game.start()
    before = game.view(state)
    with pytest.raises(IllegalMove, match=reason):
        game.apply(state, move)
    assert game.view(state) == before


def test_manual_play_needs_the_drops_and_scores_the_same():
    game = level("p(X); ~p(f(a))", assisted=False)
    with pytest.raises(IllegalMove, match="drop that brick"):
        play(game, "mate 0 1")
    state = play(game, "drop 0 0 0", "drop 2 0 1", "mate 3 1")
    assert (game.outcome(state), game.steps(state)) == ("won", 1)


def test_a_pipe_that_merges_is_scored():
    game = level("p(X) | p(Y) | q(Z)", assisted=False)
    assert [game.steps(play(game, move)) for move in ("pipe 0 0 1", "pipe 0 0 2")] == [1, 0]


def test_a_catabot_cannot_grow_without_limit():
    game = level("~p(X) | p(g(X, X))")
    with pytest.raises(IllegalMove, match="limit of 20000"):
        play(game, *(f"mate {n} {n} 1 0" for n in range(5)))


def test_a_view_has_no_names_and_animates_the_unifier():
    game = game_of(problem("forall x. Cat(x) -> Purrs(x); Cat(mother(tom)) |- Purrs(mother(tom))"))
    view = game.view(play(game, "mate 0 1"))
    assert not re.search("Cat|Purrs|tom|mother|problem", json.dumps(view))
    stack = {"brick": 0, "on": [{"brick": 1, "on": []}]}
    assert view["catabots"][3]["blocks"] == [{"look": 1, "plug": True, "fuel": [stack]}]
    assert [(frame["verb"], frame["brick"]) for frame in view["frames"]] == [
        ("drop", 0),
        ("drop", 1),
    ]
    assert "mate 2 3 0 0" in view["moves"]


@pytest.mark.parametrize("game", [level("p(X); a = b", assisted=False), game_of(problem("order"))])
def test_a_setup_rebuilds_its_game(game):
    again = FirstOrderGame.from_setup(Field(json.loads(json.dumps(game.setup())), "setup"))
    assert again.view(again.start()) == game.view(game.start())


_points = [(x, y) for x in (0, 1) for y in (0, 1)]
_cells = [("a", ()), ("b", ()), ("f", (0,)), ("f", (1,)), *(("g", at) for at in _points)]
_facts = [("s", ()), *((p, (x,)) for p in "pq" for x in (0, 1)), *(("r", at) for at in _points)]
models = st.builds(
    Model,
    st.just(2),
    st.fixed_dictionaries(dict.fromkeys(_cells, st.integers(0, 1))),
    st.frozensets(st.sampled_from(_facts)),
)


def holds(model, clause):
    return not objection(model, Problem("", (Statement("c", "axiom", closure(clause)),)))


@settings(max_examples=80)
@given(clause_sets, models, st.booleans(), st.randoms(use_true_random=False))
def test_no_legal_moves_win_a_satisfiable_level(clauses, model, assisted, random):
    true = [clause for clause in clauses if holds(model, clause)][:4]
    game = FirstOrderGame(ClauseForm.of_clauses(true), assisted=assisted)
    state = game.start()
    for _ in range(5):
        by_verb = {}
        for move in game.moves(state):
            by_verb.setdefault(move.split()[0], []).append(move)
        if by_verb:
            state = game.apply(state, random.choice(by_verb[random.choice(sorted(by_verb))]))
            clause, move = state.catabots[-1]
            assert holds(model, clause)
            if move.verb == "swap":
                assert by_axioms(state.parents(move), move.details) == clause
    assert game.outcome(state) is None
