"""Problems that stay open: their levels, their pool, and the machine's work with it."""

import json
from pathlib import Path
from random import Random

import pytest

from playproof import IllegalMove, PlayproofError, catabot
from playproof.base.budget import Budget
from playproof.base.stored import read_json
from playproof.catabot import pools
from playproof.catabot.effort import Effort
from playproof.catabot.first_order.cutting import GENTLE
from playproof.catabot.first_order.usefulness import is_trivial, subsumes
from playproof.catabot.propositional import conquest, cubes, opening
from playproof.verify import verify
from soak.catabot import wander
from tests.catabot import naive
from tests.first_order.helpers import clause, problem

SAMPLES = Path(__file__).parents[1] / "samples/catabot"
DATA = Path(__file__).parent / "data"

RING = """
forall x. add(o, x) = x; forall x. add(neg(x), x) = o; forall x y. add(x, y) = add(y, x)
forall x y z. add(x, add(y, z)) = add(add(x, y), z)
forall x y z. mul(x, mul(y, z)) = mul(mul(x, y), z)
forall x y z. mul(x, add(y, z)) = add(mul(x, y), mul(x, z))
forall x y z. mul(add(x, y), z) = add(mul(x, z), mul(y, z))
forall x. mul(x, mul(x, mul(x, x))) = x
|- mul(a, b) = mul(b, a)"""
CHAIN = "P(a); forall x. P(x) -> Q(x); forall x. Q(x) -> R(x); forall x. R(x) -> S(x) |- S(a)"


def stored(work):
    return catabot.load_open_problem(json.loads(json.dumps(work.to_json())))


def with_levels(source):
    work = catabot.open_problem(source)
    work.draw_levels(Budget(60))
    return work


def test_a_first_level_is_waited_for_when_the_time_is_up():
    work = catabot.open_problem(problem(RING))
    work.draw_levels(Budget(0), patience=0)
    assert work.levels() == []
    work.draw_levels(Budget(0), patience=60)
    assert work.levels()


def game(level):
    return catabot.build_game(level.game, level.setup)


def block(look, *fuel, plug=True):
    return {"look": look, "plug": plug, "fuel": list(fuel)}


@pytest.fixture(scope="module")
def ring_state():
    work = with_levels(problem(RING))
    work.advance(0.4, prover="builtin")
    return json.dumps(work.to_json())


@pytest.fixture
def ring(ring_state):
    return catabot.load_open_problem(json.loads(ring_state))


def test_each_level_of_an_unsolved_problem_can_be_won_by_breeding_something_new(ring):
    assert (ring.status, ring.solution.reason[:14]) == ("open", "the time limit")
    first = game(ring.levels()[0])
    assert len(first.view(first.start())["moves"]) <= GENTLE
    for level in ring.levels():
        view = game(level).view(catabot.replay(game(level), level.solution))
        assert (view["won"], view["aim"]["last"], view["steps"]) == (True, "useful", level.par)
        assert "mul" not in json.dumps(level.setup)
    level, before = ring.levels()[0], ring.pool_size
    assert ring.add_play(level.name, level.solution, "ann").kept[-1] == len(level.solution) - 1
    assert (level in ring.levels(), ring.pool_size > before) == (False, True)
    assert ring.add_play(level.name, level.solution, "bo") == (True, ())


def test_a_bred_catabot_is_no_refutation_but_has_hints(ring):
    level = ring.levels()[0]
    line = catabot.hint(game(level), []).line
    with pytest.raises(PlayproofError, match="refutes nothing by itself"):
        game(level).proof(catabot.replay(game(level), line)).certificate()


def test_an_illegal_play_adds_nothing(ring):
    level, before = ring.levels()[0], ring.to_json()
    with pytest.raises(IllegalMove, match="there is no catabot 99"):
        ring.add_play(level.name, [level.solution[0], "mate 0 99"], "ann")
    with pytest.raises(PlayproofError, match="no level `level-999`"):
        ring.add_play("level-999", [], "ann")
    assert ring.to_json() == before


@pytest.mark.parametrize("source", [problem("group"), catabot.Cnf.of(naive.pigeons(4))])
def test_the_pool_keeps_to_its_limits(monkeypatch, source):
    monkeypatch.setattr(pools, "MAX_CLAUSES", 8)
    monkeypatch.setattr(pools, "MAX_STEPS", 10)
    work, random = catabot.open_problem(source), Random(0)
    for player in range(12):
        work.add_play("whole", wander(work.game, random, 2), str(player), draw=False)
    assert 4 <= stored(work).pool_size <= 8
    assert len(work.to_json()["work"]["pool"]["makers"]) <= 10


@pytest.mark.parametrize("source", [problem("group"), catabot.Cnf.of(naive.pigeons(4))])
def test_only_the_players_whose_steps_the_proof_uses_get_credit(source):
    moves = catabot.solve(source, prover="builtin").proof.moves()
    work = catabot.open_problem(source)
    work.add_play("whole", moves[:-1], "ann", draw=False)
    work.add_play("whole", moves[:2], "late", draw=False)
    work = stored(work)
    with pytest.raises(PlayproofError, match="no proof yet"):
        work.credit()
    work.advance(20, prover="builtin")
    assert work.try_alone(prover="builtin")
    work = stored(work)
    credit, solution = work.credit(), work.solution
    assert (list(credit.steps), credit.alone, work.levels()) == (["ann"], True, [])
    assert credit.steps["ann"] == solution.from_players == solution.steps - credit.machine_steps
    assert verify(solution.certificate()).valid


def test_a_play_steers_the_search_to_a_proof_that_it_does_not_find_alone():
    source = problem((DATA / "moufang.txt").read_text())
    moves = read_json(DATA / "moufang.moves.json").texts()
    work = catabot.open_problem(source)
    work.search(Effort(Budget(0.5)))
    assert work.status == "open"
    work.add_play("whole", moves[: len(moves) * 85 // 100], "script", draw=False)
    work.search(Effort(Budget(10)))
    assert work.solution.from_players > work.solution.steps / 2
    assert verify(work.solution.certificate()).valid


def test_a_proposed_lemma_becomes_a_level_whose_win_puts_it_in_the_pool():
    work = catabot.open_problem(problem(CHAIN))
    lemma = [block(0, {"tank": 0}, plug=False), block(2, {"tank": 0})]
    (level,) = work.propose_lemma("whole", lemma, "bo")
    with pytest.raises(PlayproofError, match="proposed already"):
        work.propose_lemma("whole", lemma, "cy")
    work = stored(work)
    assert work.open_proposals == 1
    assert work.add_play(level.name, level.solution, "ann", draw=False).won
    assert work.open_proposals == 0
    with pytest.raises(PlayproofError, match=r"known already|finished"):
        work.propose_lemma("whole", lemma, "cy")


def test_two_won_cases_prove_the_problem_and_their_proposer_gets_credit():
    text = "forall x. P(x) | Q(x); forall x. P(x) | ~Q(x); ~P(a) | R(a); ~P(a) | ~R(a)"
    work = catabot.open_problem(problem(text))
    one, other = work.propose_cases("whole", block(0, {"brick": 0, "on": []}), "bo")
    work.add_play(one.name, one.solution, "ann", draw=False)
    assert work.share_closed == 0.5
    work.add_play(other.name, other.solution, "cy", draw=False)
    work.advance(10, prover="builtin")
    assert (sorted(work.credit().steps), work.credit().proposers) == (["ann", "cy"], ["bo"])


@pytest.mark.parametrize(
    ("how", "drawn", "words"),
    [
        ("propose_lemma", [], "keep at least one block"),
        ("propose_lemma", [block(0, {"brick": 0, "on": []})], "known already"),
        ("propose_lemma", [block(9, {"tank": 0})], "is not in this level"),
        ("propose_lemma", [block(0)], "must have 1 items"),
        ("propose_cases", block(1, {"tank": 0}), "fill its tanks first"),
    ],
)
def test_a_useless_proposal_is_refused_in_the_games_words(how, drawn, words):
    with pytest.raises(PlayproofError, match=words):
        getattr(catabot.open_problem(problem(CHAIN)), how)("whole", drawn, "bo")


@pytest.mark.parametrize(
    ("general", "special", "expected"),
    [
        ("p(X) | q(X)", "q(a) | r | p(a)", True),
        ("p(X) | q(X)", "p(a) | q(b)", False),
        ("f(X) = a", "a = f(b)", True),
        ("p(X)", "~p(a)", False),
    ],
)
def test_subsumption(general, special, expected):
    assert subsumes(clause(general), clause(special)) == expected


def test_trivial_clauses():
    texts = "p | ~p", "a = a | q", "a = b | b != a", "a = b", "a != a"
    assert [is_trivial(clause(text)) for text in texts] == [True, True, True, False, False]


@pytest.fixture
def only_by_cases(monkeypatch):
    monkeypatch.setattr(opening.OpenPropositional, "search", lambda *_: None)
    monkeypatch.setattr(conquest, "_CONFLICTS", 5)


def test_cases_are_cut_and_closed_until_they_add_up_to_a_checked_proof(only_by_cases):
    work, shares = with_levels(catabot.Cnf.of(naive.pigeons(5))), []
    for level in work.levels():
        assert work.add_play(level.name, level.solution, "ann", draw=False).won
        shares.append(stored(work).share_closed)
    assert 0 < shares[0] < shares[-1] < 1
    work.advance(30)
    assert (work.status, work.share_closed) == ("proved", 1)
    assert verify(work.solution.certificate()).valid


def test_a_full_tree_of_cases_still_gives_levels(monkeypatch):
    monkeypatch.setattr(cubes, "MAX_CUBES", 3)
    work = with_levels(catabot.Cnf.of(naive.pigeons(6)))
    level = work.levels()[0]
    work.add_play(level.name, level.solution, "ann", draw=False)
    assert (work.share_closed, work.pool_size > 0) == (0, True)


def test_a_case_with_a_model_answers_the_problem(only_by_cases):
    work = catabot.open_problem(catabot.Cnf.of(naive.pigeons(5)[1:]))
    work.advance(30)
    assert "is satisfiable" in verify(stored(work).solution.certificate()).claim


def test_propositional_proposals_become_levels():
    work = with_levels(catabot.Cnf.of(naive.pigeons(6)))
    level = work.levels()[0]
    assert len(work.propose_cases(level.name, 1, "bo")) == 2
    assert len(work.propose_lemma(level.name, [1], "bo")) == 1
    assert stored(work).open_proposals == 3
    with pytest.raises(PlayproofError, match="no block of kind 77"):
        work.propose_cases(level.name, 77, "bo")


def test_a_stored_state_is_believed_only_as_far_as_its_steps_go(ring):
    state = ring.to_json()
    state["answer"]["status"] = "proved"
    assert catabot.load_open_problem(state).status == "open"
    state["work"]["pool"]["moves"][0] = "mate 0 0 0 0"
    with pytest.raises(PlayproofError, match="do not replay"):
        catabot.load_open_problem(state)


@pytest.mark.parametrize("name", ["open-propositional", "open-first-order"])
def test_stored_open_problems_still_open(name):
    work = catabot.load_open_problem(read_json(SAMPLES / f"{name}.json"))
    assert (work.pool_size > 0, work.open_proposals) == (True, 1)
    level = work.levels()[0]
    assert work.add_play(level.name, level.solution, "ann", draw=False).won
    work.advance(30, prover="builtin")
    assert verify(work.solution.certificate()).valid
