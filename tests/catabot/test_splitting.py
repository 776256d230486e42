import json
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from playproof import catabot
from playproof.base.errors import InvalidCertificate, LimitReached, PlayproofError
from playproof.catabot.propositional.renaming import Catalogue
from playproof.verify import verify
from tests.catabot import naive


def solutions(whole):
    return {level.name: level.solution for level in whole.levels}


def wandering_play(level, random):
    """Some moves at random, which may make tautologies, and then a way to win."""
    game, moves = catabot.build_game(level.game, level.setup), []
    state = game.start()
    for _ in range(6):
        moves.append(random.choice(game.moves(state)))
        state = game.apply(state, moves[-1])
    rest = catabot.solve(catabot.Cnf.of(game.view(state)["catabots"])).proof
    return [*moves, *rest.moves()]


def assert_joins(clauses, whole, random):
    whole = catabot.Split.from_json(json.loads(json.dumps(whole.to_json())))
    for level in whole.levels:
        catabots = level.setup["clauses"]
        assert len(catabots) <= 12
        assert naive.atoms_in(catabots)[-1] <= 8
        assert [] not in catabots
    for plays in (
        solutions(whole),
        {each.name: wandering_play(each, random) for each in whole.levels},
    ):
        lrat = catabot.join(whole, plays).export("lrat")
        naive.assert_lrat_refutes(clauses, lrat)
    assert naive.drup_accepts(clauses, lrat)


@pytest.mark.parametrize("method", ["cases", "lemmas"])
@settings(max_examples=8)
@given(st.integers(0, 10**6))
def test_any_plays_join_into_a_refutation(method, seed):
    random = Random(seed)
    clauses = [
        [random.choice((1, -1)) * random.randint(1, 14) for _ in range(3)] for _ in range(85)
    ]
    whole = catabot.split(catabot.Cnf.of(clauses), method=method, seed=seed)
    if isinstance(whole, catabot.Solution):
        assert all(set(clause) & set(whole.model) for clause in clauses)
    else:
        assert whole.method == method
        assert_joins(clauses, whole, random)


@pytest.mark.parametrize("name", ["hole4", "uuf50-01", "aim-50-2_0-no-1", "dubois20"])
def test_real_problems_go_through(shared, name):
    problem = catabot.read_problem(shared / f"data/catabot/dimacs/{name}.cnf")
    whole = catabot.split(problem)
    assert 1 < len(whole.levels) < 70
    assert_joins(problem.clauses, whole, Random(0))


def test_cases_that_explode_are_named(shared, monkeypatch):
    monkeypatch.setattr("playproof.catabot.propositional.splitting.MAX_CASES", 20)
    problem = catabot.read_problem(shared / "data/catabot/dimacs/dubois20.cnf")
    with pytest.raises(LimitReached, match="more than 20 cases; split it by lemmas"):
        catabot.split(problem, method="cases")


def test_a_level_is_played_once_for_all_its_renamings():
    whole = catabot.split(catabot.Cnf.of(naive.pigeons(4)), method="cases")
    assert sum("level" in task for task in whole.recipe["tasks"]) > 5 * len(whole.levels)


@given(naive.clause_sets(most=6), naive.clause_sets(most=6), st.permutations([1, -2, 3, -4]))
def test_renamings_are_found_just_where_they_exist(first, second, images):
    first, second = (list({frozenset(clause) for clause in each}) for each in (first, second))
    new = {sign * atom: sign * image for atom, image in enumerate(images, 1) for sign in (1, -1)}
    renamed = [frozenset(map(new.get, clause)) for clause in reversed(first)]
    catalogue = Catalogue()
    catalogue.add(first, "first")
    _, renaming = catalogue.find(renamed)
    assert {frozenset(map(renaming.get, clause)) for clause in first} == set(renamed)
    assert bool(catalogue.find(second)) == (naive.normal_form(first) == naive.normal_form(second))


def test_levels_with_equal_colours_may_differ():
    def rings(*cycles):
        return [frozenset({ring[n - 1], ring[n]}) for ring in cycles for n in range(len(ring))]

    catalogue = Catalogue()
    catalogue.add(rings([1, 2, 3], [4, 5, 6]), "two triangles")
    assert catalogue.find(rings([1, 2, 3, 4, 5, 6])) is None


def test_levels_hide_their_source_and_follow_the_seed():
    problem = catabot.Cnf(((70, 90), (-70, 90), (70, -90), (-70, -90), (5,)), {70: "secret"})
    one, again, other = (catabot.split(problem, seed=seed) for seed in (1, 1, 2))
    assert one == again
    assert one.levels != other.levels
    assert set(one.levels[0].setup) == {"clauses"}
    assert naive.atoms_in(one.levels[0].setup["clauses"]) == [1, 2, 3]


def test_a_bare_head_needs_no_level():
    whole = catabot.split(catabot.Cnf.of([[1], []]))
    assert (whole.levels, catabot.join(whole, {}).length) == ((), 0)


def test_missing_and_losing_plays_are_named():
    whole = catabot.split(catabot.Cnf.of(naive.pigeons(3)), method="lemmas")
    plays = solutions(whole)
    with pytest.raises(InvalidCertificate, match="the play of level-002 stops before it has won"):
        catabot.join(whole, {**plays, "level-002": plays["level-002"][:-1]})
    del plays["level-001"], plays["level-003"]
    with pytest.raises(PlayproofError, match="no play yet for 2 levels: level-001, level-003"):
        catabot.join(whole, plays)


@pytest.mark.parametrize("method", ["cases", "lemmas"])
@settings(max_examples=6)
@given(naive.clause_sets(atoms=14, most=4))
def test_an_owners_lemmas_are_proved_before_they_are_used(method, lemmas):
    assume(not any(-literal in lemma for lemma in lemmas for literal in lemma))
    clauses = naive.pigeons(3)
    whole = catabot.split(catabot.Cnf.of(clauses), method=method, lemmas=lemmas)
    solved = set()
    while ready := whole.playable(solved):
        solved |= {level.name for level in ready}
    assert len(solved) == len(whole.levels)
    assert_joins(clauses, whole, Random(0))


def test_a_level_waits_for_its_lemma():
    problem = catabot.Cnf.of([[1, 2], [-1, 2], [3, -2], [-3, 4], [-4, -2]])
    lemma, rest = catabot.split(problem, lemmas=[[2]]).levels
    assert (lemma.needs, rest.needs) == ((), (lemma.name,))


LEMMAS = """
forall x. Wet(x) -> Cold(x)
forall x. Cold(x) -> Sad(x)
exists x. Wet(x)
lemma: forall x. Wet(x) -> Sad(x)
lemma: exists x. Cold(x)
conjecture: exists x. Sad(x)
"""


@pytest.mark.parametrize("building", [False, True])
def test_lemmas_in_formulas(tmp_path, building):
    (tmp_path / "problem.txt").write_text(LEMMAS)
    problem = catabot.read_problem(tmp_path / "problem.txt")
    whole = catabot.split(catabot.as_sequent(problem) if building else problem)
    assert whole.levels[-1].needs
    assert "Wet" not in json.dumps([level.to_json() for level in whole.levels])
    proof = catabot.join(whole, solutions(whole))
    assert verify(proof.certificate(), against=tmp_path / "problem.txt").valid
    with pytest.raises(PlayproofError, match=whole.levels[0].name):
        catabot.join(whole, {})


def test_a_false_lemma_is_refused():
    problem = catabot.as_sequent(catabot.parse_problem("p\nlemma: q\nconjecture: p | q"))
    with pytest.raises(PlayproofError, match=r"the lemma .* does not follow"):
        catabot.split(problem)
