"""The campaigns, the generator and derived rules."""

import json
from itertools import pairwise

import pytest

from playproof import catabot
from playproof.base.errors import IllegalMove, LimitReached, PlayproofError
from playproof.verify import verify
from tests.catabot import naive

SIZES = {"propositional": 50, "first-order": 24, "deduction": 27}


def test_every_public_name_loads():
    assert all(callable(getattr(catabot, name)) for name in catabot.__all__)


@pytest.mark.parametrize("name", SIZES)
def test_every_level_is_won_at_par_by_its_recorded_play(name):
    levels = catabot.campaign(name)
    assert len({level.name for level in levels}) == SIZES[name]
    for level in levels:
        game = catabot.build_game(level.game, json.loads(json.dumps(level.setup)))
        state = catabot.replay(game, level.solution)
        assert (game.view(state)["won"], game.steps(state)) == (True, level.par)
        assert game.setup() == level.setup
        assert verify(game.proof(state).certificate()).valid
        assert catabot.hint(game, [], known=level.solution).steps == level.par
    pars = [level.par for level in levels]
    quarters = [sum(pars[n * len(pars) // 4 : (n + 1) * len(pars) // 4]) for n in range(4)]
    assert all(one < other for one, other in pairwise(quarters))


def test_six_levels_teach_and_every_par_is_the_optimum():
    levels = catabot.campaign("propositional")
    assert [bool(level.lesson) for level in levels] == [True] * 6 + [False] * 44
    for level in levels:
        solution = catabot.solve(catabot.Cnf.of(level.setup["clauses"]), shortest=True)
        assert (solution.optimal, solution.steps) == (True, level.par)


def test_building_levels_need_only_the_offered_moves():
    for level in catabot.campaign("deduction"):
        game = catabot.build_game(level.game, level.setup)
        for count, move in enumerate(level.solution):
            assert move in game.view(catabot.replay(game, level.solution[:count]))["moves"]


def test_generated_levels_fit_their_settings_and_differ():
    settings = catabot.Settings(atoms=3, catabots=(5, 6), blocks=(2, 3), steps=(4, 4))
    levels = [level.setup["clauses"] for level in catabot.generate(8, seed=1, settings=settings)]
    assert len({str(naive.normal_form(clauses)) for clauses in levels}) == 8
    for clauses in levels:
        assert len(clauses) in (5, 6)
        assert {len(clause) for clause in clauses} <= {2, 3}
        assert naive.shortest_length(clauses) == 4


def test_the_seed_alone_decides_the_levels():
    alone = list(catabot.generate(6, seed=5))
    assert list(catabot.generate(6, seed=5, jobs=2)) == alone
    assert list(catabot.generate(6, seed=6)) != alone


def test_impossible_settings_end_in_a_message(monkeypatch):
    with pytest.raises(PlayproofError, match="4 blocks need more than 2 atoms"):
        catabot.generate(1, seed=0, settings=catabot.Settings(atoms=2))
    monkeypatch.setattr("playproof.catabot.propositional.generator._PATIENCE", 200)
    with pytest.raises(LimitReached, match="200 draws gave no new level"):
        list(catabot.generate(1, seed=0, settings=catabot.Settings(steps=(19, 20))))


def recorded(game, moves):
    rule = catabot.DerivedRule.record("mine", game, game.start(), moves)
    return catabot.DerivedRule.from_json(json.loads(json.dumps(rule.to_json())))


def test_a_rule_works_on_other_atoms_in_another_level():
    home = catabot.game_of(catabot.Cnf.of([[1], [-1, 2], [-2, 3]]))
    rule = recorded(home, ["mate 0 1 1", "mate 3 2 2"])
    game = catabot.game_of(catabot.Cnf.of([[9], [-7], [7, 5], [-5, -9]]))
    assert rule.expand(game, game.start(), [1, 2, 3]) == ["mate 1 2 7", "mate 3 4 5"]
    with pytest.raises(IllegalMove, match="move 2 of `mine` does not fit"):
        rule.expand(game, game.start(), [1, 2, 0])
    with pytest.raises(IllegalMove, match="takes 3 numbers"):
        rule.expand(game, game.start(), [1])


def test_a_rule_that_fits_as_recorded_lists_no_moves(monkeypatch):
    game = catabot.game_of(catabot.Cnf.of([[1], [-1, 2], [-2]]))
    moves = ["mate 0 1 1", "mate 3 2 2"]
    monkeypatch.setattr(game, "moves", None)
    assert recorded(game, moves).expand(game, game.start(), [0, 1, 2]) == moves


@pytest.mark.parametrize(
    ("change", "message"),
    [({"patterns": []}, "1 to 200 moves"), ({"arity": 10**9}, "pieces that the moves name")],
)
def test_a_damaged_rule_is_refused(change, message):
    rule = recorded(catabot.game_of(catabot.Cnf.of([[1], [-1]])), ["mate 0 1 1"])
    with pytest.raises(PlayproofError, match=message):
        catabot.DerivedRule.from_json({**rule.to_json(), **change})


def test_a_rule_of_the_building_game_opens_its_own_rooms():
    tollens = recorded(naive.building_game("p -> q, ~q |- ~p"), ["build 2", "feed 0 3", "feed 1 5"])
    game = naive.building_game("r, ~(s | t), (forall x. P(x)) -> s | t |- ~forall y. P(y)")
    moves = tollens.expand(game, game.start(), [3, 2, 1])
    assert game.outcome(catabot.replay(game, moves)) == "won"
    other = catabot.game_of(catabot.Cnf.of([[1]]))
    with pytest.raises(IllegalMove, match="another game"):
        tollens.expand(other, other.start(), [0, 0, 0])


def test_a_first_order_rule_finds_its_own_blocks():
    home = catabot.game_of(catabot.parse_problem("P(a), forall x. ~P(x) | Q(x) |- Q(a)"))
    rule = recorded(home, ["mate 0 1 0 0", "mate 3 2 0 0"])
    game = catabot.game_of(catabot.parse_problem("R(b, c), forall x. S(x) | ~R(b, x) |- S(c)"))
    assert game.outcome(catabot.replay(game, rule.expand(game, game.start(), [0, 1, 2]))) == "won"
