"""Problems of our own, strategies for random ones, and short ways to play."""

from hypothesis import strategies as st

from playproof.base.budget import Budget
from playproof.catabot.effort import Effort
from playproof.catabot.first_order import player, splitting
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.kernel.certificates import check
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.logic.clauses import Literal, as_clause, show_clause
from playproof.logic.formulas import (
    And,
    Atom,
    Exists,
    ForAll,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    free_variables,
    quantify,
)
from playproof.logic.infix import parse_formula
from playproof.logic.problems import Problem, Statement
from playproof.logic.reading import parse_problem
from playproof.logic.terms import App, Var
from playproof.proof.certificate import Certificate

THEOREMS = {
    "syllogism": "forall x. Cat(x) -> Purrs(x); Cat(tom) |- Purrs(tom)",
    "drinker": "|- exists x. Naps(x) -> forall y. Naps(y)",
    "groomer": "|- ~exists g. forall x. Grooms(g, x) <-> ~Grooms(x, x)",
    "factoring": "forall x y. P(x) | P(y); forall x y. ~P(x) | ~P(y)",
    "equivalences": "|- (a <-> (b <-> (c <-> (d <-> e)))) <-> (e <-> (d <-> (c <-> (b <-> a))))",
    "two things": "forall x y z. x = y | y = z | x = z; P(a) & P(b) & a != b |- forall x. P(x)",
    "involution": "forall x. f(f(x)) = x |- forall x y. f(x) = f(y) -> x = y",
    "order": """
        forall x y. Le(x, y) | Le(y, x)
        forall x y z. Le(x, y) & Le(y, z) -> Le(x, z)
        |- forall a b c. exists m. (m = a | m = b | m = c) & Le(m, a) & Le(m, b) & Le(m, c)""",
    "group": """
        forall x y z. m(m(x, y), z) = m(x, m(y, z))
        forall x. m(e, x) = x
        forall x. m(i(x), x) = e
        |- forall x y. i(m(x, y)) = m(i(y), i(x))""",
}


def problem(text):
    return parse_problem(THEOREMS.get(text, text), name="problem.txt")


def solve(source, *, seconds=10, shortest=False):
    """In the first-order game, even where there is no variable, and without E."""
    return player.solve(source, Effort(Budget(seconds), shortest))


def split(source, *, seconds=10):
    return splitting.split(source, Effort(Budget(seconds)))


def clause(text):
    return as_clause(parse_formula(text, variables="XYZUVW"))


def level(text, *, assisted=True):
    return FirstOrderGame(ClauseForm.of_clauses(map(clause, text.split(";"))), assisted=assisted)


def play(game, *moves):
    state = game.start()
    for move in moves:
        state = game.apply(state, move)
    return state


def child(game, *moves):
    return show_clause(play(game, *moves).catabots[-1].clause)


def claim(evidence):
    """What the checker says of a proof's or a solution's certificate, after a trip through text."""
    return check(Certificate.parse(evidence.certificate().dumps()))


_leaves = st.sampled_from([Var("X"), Var("Y"), Var("Z"), App("a"), App("b")])
terms = st.recursive(
    _leaves,
    lambda inner: (
        st.builds(App, st.just("f"), st.tuples(inner))
        | st.builds(App, st.just("g"), st.tuples(inner, _leaves))
    ),
    max_leaves=2,
)
atoms = (
    st.builds(Atom, st.sampled_from("pq"), st.tuples(terms))
    | st.builds(Atom, st.sampled_from("r="), st.tuples(terms, terms))
    | st.just(Atom("s"))
)
literals = st.builds(lambda sign, a: Literal(sign, a.predicate, a.args), st.booleans(), atoms)
clause_sets = st.lists(
    st.lists(literals, min_size=1, max_size=3).map(tuple), min_size=2, max_size=8
)
formulas = st.recursive(
    atoms | st.builds(Truth, st.booleans()),
    lambda inner: st.one_of(
        st.builds(Not, inner),
        *(st.builds(kind, inner, inner) for kind in (And, Or, Implies, Iff)),
        *(st.builds(kind, st.sampled_from("XYZ"), inner) for kind in (ForAll, Exists)),
    ),
    max_leaves=10,
).map(lambda formula: quantify(ForAll, free_variables(formula), formula))
problems = st.builds(
    lambda premise, goal: Problem(
        "random", (Statement("given", "axiom", premise), Statement("goal", "conjecture", goal))
    ),
    formulas,
    formulas,
)
