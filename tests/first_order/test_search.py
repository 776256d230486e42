"""The search's fast parts against plain ones, and its answers against checkers."""

import json
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playproof.base.budget import Budget
from playproof.base.errors import IllegalMove, InvalidCertificate, LimitReached, PlayproofError
from playproof.catabot.first_order.clausify import game_of
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.lifting import Lifter
from playproof.catabot.first_order.player import finish
from playproof.catabot.first_order.search import nodes
from playproof.catabot.first_order.search.finite_models import ModelSearch
from playproof.catabot.first_order.search.grounding import refute_ground
from playproof.catabot.first_order.search.index import Index
from playproof.catabot.first_order.search.ordering import greater
from playproof.catabot.first_order.search.portfolio import search
from playproof.catabot.first_order.search.replay import replay
from playproof.catabot.first_order.search.saturation import Input, Saturation
from playproof.catabot.first_order.search.signature import Signature, decode_literal
from playproof.catabot.first_order.search.strategies import PORTFOLIO
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.unification import bind, unify
from playproof.catabot.plays import follow_file
from playproof.logic.clauses import Literal, normalized
from playproof.logic.reading import parse_problem, read_problem
from playproof.verify import verify
from tests.first_order.helpers import (
    THEOREMS,
    claim,
    clause_sets,
    level,
    play,
    problem,
    problems,
    solve,
    terms,
)

pairs = st.builds(Literal, st.just(True), st.just("r"), st.tuples(terms, terms))


def encoded(*literals):
    return Signature([literals], [], goal_cost=4, by_arity=False).encode(literals)


def run(searcher, work):
    """Whether the search ends within so much work."""
    return all((work := work - done) > 0 for done in searcher.run())


@given(pairs, pairs)
def test_both_unifiers_agree(one, other):
    left, right = encoded(one, other)
    fast = nodes.unify(left, right)
    try:
        expected = normalized(bind([one], unify(one.args, other.args)))
    except IllegalMove:
        assert fast is None
    else:
        assert nodes.substitute(left, fast) is nodes.substitute(right, fast)
        assert normalized([decode_literal(nodes.substitute(left, fast))]) == expected


@settings(max_examples=50)
@given(st.lists(pairs, min_size=2, max_size=8))
def test_the_index_misses_nothing(literals):
    query, removed, *stored = encoded(literals[0], *literals)
    index = Index()
    index.add(removed, None, "removed")
    for term in stored:
        index.add(term, term, term)
    index.remove("removed")
    assert None not in index.unifiable(query)
    assert {t for t in stored if nodes.match(t, query, {})} <= set(index.generalisations(query))
    assert {t for t in stored if nodes.match(query, t, {})} <= set(index.instances(query))
    assert {t for t in stored if nodes.unify(t, query) is not None} <= set(index.unifiable(query))


@given(pairs, pairs)
def test_the_ordering_survives_substitution_and_is_total_on_ground_terms(sides, values):
    (left, right), (x, y) = (literal.args for literal in encoded(sides, values))
    bindings = {nodes.variable(0): x, nodes.variable(2): y}
    one, other = nodes.substitute(left, bindings), nodes.substitute(right, bindings)
    if greater(left, right):
        assert greater(one, other)
    assert not (greater(one, other) and greater(other, one))
    if not one.counts and not other.counts:
        assert one is other or greater(one, other) or greater(other, one)


@settings(max_examples=120)
@given(clause_sets, st.booleans())
def test_every_refutation_replays_and_no_two_searches_disagree(clauses, assisted):
    game = FirstOrderGame(ClauseForm.of_clauses(clauses), assisted=assisted)
    inputs = [Input(number, clause, number < 2) for number, clause in enumerate(game.board.givens)]
    models, answers = ModelSearch(game.board.givens), set()
    if run(models, 100) and models.model:
        answers.add("satisfiable")
    for strategy in PORTFOLIO:
        saturation = Saturation(inputs, strategy)
        ended = run(saturation, 150)
        if saturation.refutation:
            lifter = Lifter(game, game.start())
            replay(saturation.refutation, lifter)
            assert game.outcome(play(game, *game.proof(lifter.state).moves())) == "won"
            answers.add("refuted")
        elif ended and saturation.complete:
            answers.add("satisfiable")
    if refute_ground(Lifter(game, game.start()), Budget(0.02)):
        answers.add("refuted")
    assert len(answers) <= 1


@settings(max_examples=60)
@given(problems)
def test_answers_on_random_formulas_pass_the_checker(random):
    solution = solve(random, seconds=0.3)
    if solution.certificate():
        assert ("do not entail" in claim(solution)) == (solution.status == "satisfiable")


@pytest.mark.parametrize("name", THEOREMS)
def test_theorems_are_proved_in_both_modes(name):
    solution = solve(problem(name), seconds=60)
    assert f"a refutation of {solution.steps} step" in claim(solution)
    assert 1 <= solution.lower_bound <= solution.steps
    manual = game_of(problem(name), assisted=False)
    assert manual.outcome(play(manual, *finish(manual, manual.start(), seconds=60))) == "won"


SETS = """forall a b. Sub(a, b) <-> forall x. In(x, a) -> In(x, b)
    forall a b. Same(a, b) <-> Sub(a, b) & Sub(b, a)
    forall x a b. In(x, meet(a, b)) <-> In(x, a) & In(x, b)
    |- forall a b c. Same(meet(meet(a, b), c), meet(a, meet(b, c)))"""
RINGS = """forall x y z. s(s(x, y), z) = s(x, s(y, z)) & s(x, y) = s(y, x)
    forall x. s(o, x) = x & s(n(x), x) = o & m(x, x) = x
    forall x y z. m(x, s(y, z)) = s(m(x, y), m(x, z)) & m(s(x, y), z) = s(m(x, z), m(y, z))
    |- m(a, b) = m(b, a)"""


@pytest.mark.parametrize("text", [SETS, RINGS], ids=["definitions", "commutative equations"])
def test_the_portfolio_has_a_search_for_each_kind_of_problem(text):
    game = game_of(problem(text))
    assert search(game, game.start(), Budget(None), budget=30_000, polish=0).won


def test_a_proof_that_meets_the_lower_bound_is_optimal():
    tight, loose = (solve(problem(name), shortest=True) for name in ("syllogism", "factoring"))
    assert (tight.steps, tight.optimal) == (2, True)
    assert (loose.steps, loose.lower_bound, loose.optimal) == (3, 1, False)


def test_equality_factoring_is_needed_and_replayed():
    game = level("a = b | a = c; b = c; a != b | a != c")
    assert game.outcome(play(game, *finish(game, game.start(), seconds=60))) == "won"


def test_the_sat_solver_takes_over_a_propositional_problem():
    text = [" | ".join(f"In(c{cat}, b{box})" for box in range(5)) for cat in range(6)]
    text += [f"forall x. ~In(c{a}, x) | ~In(c{b}, x)" for a, b in combinations(range(6), 2)]
    game = game_of(problem("\n".join(text)))
    lifter = Lifter(game, game.start())
    assert refute_ground(lifter, Budget(60))
    assert "unsatisfiable" in claim(game.proof(lifter.state))


ENDLESS = """forall x. exists y. L(x, y)
    forall x y z. L(x, y) & L(y, z) -> L(x, z)
    forall x. ~L(x, x)"""


def test_with_only_infinite_models_there_is_no_proof_and_no_certificate():
    solution = solve(problem(ENDLESS), seconds=0.3)
    assert solution.status != "proved"
    assert solution.certificate() is None
    assert solution.reason


def test_saturation_says_that_it_is_unchecked():
    solution = solve(
        problem("forall x y. s(x) = s(y) -> x = y; forall x. s(x) != zero"), seconds=60
    )
    assert (solution.status, solution.certificate()) == ("satisfiable", None)
    assert "rests on the search" in solution.reason


def test_finish_tells_hopeless_from_slow():
    hopeless, slow = level("p(a); ~p(b)"), game_of(problem("group"))
    with pytest.raises(PlayproofError, match="cannot be won"):
        finish(hopeless, hopeless.start(), seconds=60)
    with pytest.raises(LimitReached, match="time limit"):
        finish(slow, slow.start(), seconds=0)


def test_the_same_problem_gets_the_same_proof():
    first, second = (solve(problem("order"), seconds=60).proof.moves() for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    "text", ["∃x∀y(Fy ↔ x=y) ⊣⊢ ∃!x Fx", "∃x∃y(x≠y ∧ ∀z(z=x ∨ z=y)) ⊣⊢ ∀x∃!y x≠y"]
)
def test_an_equivalence_about_identity_is_proved_from_named_sides(text, tmp_path):
    solution = solve(parse_problem(text), seconds=60)
    assert "by a refutation" in claim(solution)
    assert "define" in [step.rule for step in solution.proof.form.preparation]
    solution.certificate().write(stored := tmp_path / "proof.json")
    followed = follow_file(game_of(parse_problem(text)), stored, extend=True)
    assert followed.moves == solution.proof.moves()
    with pytest.raises(InvalidCertificate):
        follow_file(game_of(parse_problem("∃x∀y(Fy ↔ x=y) ⊣⊢ ∃x Fx")), stored, extend=True)


def test_every_library_problem_gets_its_known_answer(shared):
    data = shared / "data/catabot"
    entries = json.loads((data / "problems.json").read_text())
    for entry in (each for each in entries if each["path"].endswith(".p")):
        solution = solve(read_problem(data / entry["path"]), seconds=60)
        satisfiable = entry["status"] in ("Satisfiable", "CounterSatisfiable")
        assert solution.status == ("satisfiable" if satisfiable else "proved"), entry["path"]
        assert ("by a model" in claim(solution)) == satisfiable


def test_a_problem_without_variables_gets_its_shortest_proof():
    text = "a | P(s); a -> t; P(s) -> h; h & P(s) -> t | P(u); P(u) -> ~P(s); |- t"
    found = solve(parse_problem(text), shortest=True)
    assert (found.steps, found.optimal) == (5, True)
    assert verify(found.certificate()).valid
