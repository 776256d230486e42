import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playproof import catabot
from playproof.logic.formulas import (
    FALSE,
    And,
    Atom,
    Exists,
    ForAll,
    Iff,
    Implies,
    Not,
    Or,
    free_variables,
    quantify,
)
from playproof.logic.terms import App, Var
from playproof.verify import verify
from tests.catabot.naive import building_game


def formulas(atoms, binders=(), leaves=10):
    def larger(parts):
        binary = [st.builds(kind, parts, parts) for kind in (And, Or, Implies, Implies, Iff)]
        bound = [st.builds(kind, st.sampled_from("xy"), parts) for kind in binders]
        return st.one_of(st.builds(Not, parts), *binary, *bound)

    return st.recursive(st.sampled_from(atoms), larger, max_leaves=leaves)


X, Y, A = Var("x"), Var("y"), App("a")
PROPOSITIONS = formulas([Atom("p"), Atom("q"), Atom("r"), FALSE])
SENTENCES = formulas(
    [Atom("P", (X,)), Atom("P", (Y,)), Atom("P", (A,)), Atom("R", (X, Y)), Atom("=", (X, A))],
    (ForAll, Exists),
    leaves=5,
).map(lambda formula: quantify(ForAll, free_variables(formula), formula))


def checked(sequent, **options):
    solution = catabot.solve(sequent, **options)
    if solution.certificate():
        assert verify(solution.certificate()).valid
    if solution.proof:
        game = catabot.game_of(sequent)
        assert game.outcome(catabot.replay(game, solution.proof.moves())) == "won"
    return solution


@given(PROPOSITIONS, PROPOSITIONS)
def test_propositional_problems_are_decided_in_both_logics(premise, goal):
    classical, plain, denied = (
        checked(catabot.Sequent((("p", premise),), conclusion, flip)).status
        for conclusion, flip in ((goal, True), (goal, False), (Not(Not(goal)), False))
    )
    assert "unknown" not in (classical, plain)
    assert classical == denied  # Glivenko's theorem
    assert plain != "proved" or classical == "proved"


@settings(max_examples=50)
@given(SENTENCES, SENTENCES, st.booleans())
def test_first_order_answers_come_with_evidence(premise, goal, classical):
    solution = checked(catabot.Sequent((("p", premise),), goal, classical), seconds=0.2)
    assert solution.certificate() or solution.reason


@pytest.mark.parametrize(
    ("text", "steps", "needs_flip"),
    [
        ("|- ((p -> q) -> p) -> p", 7, True),
        ("|- ~~(p | ~p)", 6, False),
        ("~(p & q) |- ~p | ~q", 9, True),
        ("|- ((p <-> q) <-> r) <-> (p <-> (q <-> r))", 90, True),
        ("exists x. forall y. R(x, y) |- forall y. exists x. R(x, y)", 4, False),
        ("|- ~exists x. forall y. S(x, y) <-> ~S(y, y)", 11, False),
        ("forall x. f(f(x)) = x |- forall x. forall y. f(x) = f(y) -> x = y", 7, False),
    ],
)
def test_exercises_get_short_proofs(text, steps, needs_flip):
    assert checked(building_game(text).problem).steps <= steps
    without = checked(building_game(text, classical=False).problem)
    assert without.status == ("satisfiable" if needs_flip else "proved")


def test_the_shared_theorems_without_equality(shared):
    folder, tried = shared / "data/catabot", 0
    for entry in json.loads((folder / "problems.json").read_text()):
        if "/SYN" in entry["path"] and "+1.p" in entry["path"] and not entry["uses_equality"]:
            sequent = catabot.as_sequent(catabot.read_problem(folder / entry["path"]))
            expected = "satisfiable" if entry["status"] == "CounterSatisfiable" else "proved"
            assert checked(sequent).status == expected, entry["path"]
            tried += 1
    assert tried > 30


@settings(max_examples=15)
@given(st.sampled_from(catabot.campaign("deduction")[:13]), st.randoms(use_true_random=True))
def test_hints_win_after_any_opening(level, random):
    game, played = catabot.build_game(level.game, level.setup), []
    for turn in range(80):
        state = catabot.replay(game, played)
        if game.outcome(state):
            break
        if turn < 3:
            played.append(random.choice(game.moves(state)))
        else:
            played.append(catabot.hint(game, played, seconds=20).move)
    assert game.outcome(state) == "won"


def test_a_hint_carries_on_with_a_plan_unless_it_is_hopeless():
    game = building_game("p & q |- q | r | p")
    assert catabot.hint(game, ["build 1 left"]).move == "build 2 left"
    assert catabot.hint(game, ["build 1 left", "build 2 right"]).move == "build 2 left"
