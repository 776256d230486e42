import json
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playproof import catabot
from playproof.base.budget import Budget
from playproof.catabot.deduction.builder import Builder
from playproof.catabot.deduction.equalities import Equalities
from playproof.catabot.deduction.goals import Room, Shapes
from playproof.catabot.deduction.tableau import Tableau
from playproof.catabot.deduction.worlds import Worlds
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
from playproof.logic.terms import App, Var, replace_at, term_at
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


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "a = b | c = d; a = c | b = d |- a = d | b = c",
        "f(f(f(a))) = a; f(f(f(f(f(a))))) = a; R(a, g(a)) |- R(f(a), g(f(f(a))))",
        "forall x y z. x = y | y = z | x = z; P(a) & P(b) & a != b |- forall x. P(x)",
    ],
)
def test_the_tableau_reasons_with_equations(text, lazy):
    game, endless = building_game(text), Budget(None)
    builder, shapes = Builder(game, game.start()), Shapes(Worlds(1, endless))
    *premises, goal = map(shapes.of, game.problem.bodies())
    tableau = Tableau(shapes, game.tray.constants[0], endless, lazy=lazy)
    sketch = tableau.run(reduce(Room.plus, premises, Room()), goal, 3000)
    builder.follow(sketch, game.goal, endless)
    assert verify(game.proof(builder.state).certificate()).valid


STACKS = st.recursive(
    st.sampled_from([A, App("b"), App("c")]),
    lambda inner: st.builds(App, st.sampled_from("fg"), st.tuples(inner)),
    max_leaves=2,
)


@settings(max_examples=50)
@given(st.lists(st.tuples(STACKS, STACKS), max_size=5), STACKS)
def test_equal_stacks_get_one_normal_form_by_swaps_that_fit(pairs, stack):
    shapes = Shapes(Worlds(1, Budget(None)))
    equalities = Equalities(shapes.of(Atom("=", pair)) for pair in pairs)
    for left, right in pairs:
        assert equalities.normal(App("f", (left,)))[0] == equalities.normal(App("f", (right,)))[0]
    (least, swaps), stacks = equalities.normal_all([stack]), (stack,)
    for equation, forward, place in swaps:
        old, new = equation.formula.args[:: 1 if forward else -1]
        assert term_at(stacks, place) == old
        stacks = replace_at(stacks, place, new)
    assert stacks == least


def test_the_shared_theorems(shared):
    folder, tried = shared / "data/catabot", 0
    for entry in json.loads((folder / "problems.json").read_text()):
        if "+1.p" in entry["path"]:
            sequent = catabot.as_sequent(catabot.read_problem(folder / entry["path"]))
            expected = "satisfiable" if entry["status"] == "CounterSatisfiable" else "proved"
            assert checked(sequent).status == expected, entry["path"]
            tried += 1
    assert tried > 30


@settings(max_examples=15)
@given(st.sampled_from(catabot.campaign("deduction")[:10]), st.randoms(use_true_random=True))
def test_hints_win_after_any_opening(level, random):
    game, played = catabot.build_game(level.game, level.setup), []
    for turn in range(80):
        state = catabot.replay(game, played)
        if game.outcome(state):
            break
        if turn < 3:
            played.append(random.choice(game.moves(state)))
        else:
            played.append(catabot.hint(game, played, known=level.solution, seconds=1).move)
    assert game.outcome(state) == "won"


def test_a_hint_carries_on_with_a_plan_unless_it_is_hopeless():
    game = building_game("p & q |- q | r | p")
    assert catabot.hint(game, ["build 1 left"], seconds=60).move == "build 2 left"
    assert catabot.hint(game, ["build 1 left", "build 2 right"], seconds=60).move == "build 2 left"
