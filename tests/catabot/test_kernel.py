"""Each side condition of the checkers, on certificates that are written out by hand."""

import json

import pytest

from playproof import LimitReached, PlayproofError, catabot
from playproof.catabot.deduction.refusals import REFUSALS as DEDUCTION_REFUSALS
from playproof.catabot.first_order.clausify import clausify
from playproof.catabot.first_order.moves import REFUSALS as FIRST_ORDER_REFUSALS
from playproof.catabot.kernel.deduction import rules
from playproof.catabot.kernel.first_order import conditions, refutations
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.models import Model, objection
from playproof.logic.formulas import formula_to_json
from playproof.logic.infix import parse_formula
from playproof.proof import resolution
from playproof.proof.resolution import Derivation, Resolution
from playproof.verify import Certificate, verify
from tests.first_order.helpers import clause

pytestmark = pytest.mark.kernel


def formula(text):
    return formula_to_json(parse_formula(text))


def checked(kind, problem, evidence):
    return verify(Certificate.parse(Certificate.make(kind, problem, evidence).dumps()))


def said(verdict):
    return verdict.claim if verdict.valid else verdict.reason


def test_a_game_has_words_for_every_refusal():
    assert set(FIRST_ORDER_REFUSALS) == set(conditions.Fault)
    assert set(DEDUCTION_REFUSALS) == set(rules.Fault)


def test_an_unknown_kind_is_not_checked():
    with pytest.raises(PlayproofError, match="unknown kind of certificate 'catabot-hunch'"):
        checked("catabot-hunch", {}, {})


@pytest.mark.parametrize(
    ("conclusion", "shown"),
    [
        (["atom", ["p -> p"]], "`'p -> p'`"),
        (["atom", ["true"]], "`'true'`"),
        (["atom", ["p` holds\nValid: `q"]], r"`'p\x60 holds\nValid: \x60q'`"),
        (["forall", "x", ["atom", ["p", ["x"]]]], '`forall x. p("x")`'),
        (["exists", "x. true | p", ["atom", ["p", "x. true | p"]]], "`exists 'x. true | p'. p("),
        (["atom", ["p" * 300]], "the conclusion does not"),
    ],
)
def test_no_name_can_rewrite_a_claim(conclusion, shown):
    problem = {"premises": [], "conclusion": conclusion, "classical": True}
    evidence = {"worlds": [{"true": [], "later": [0]}]}
    assert checked("catabot-deduction-countermodel", problem, evidence).claim.startswith(shown)
    statements = [{"name": "goal", "role": "conjecture", "formula": conclusion}]
    model = {"size": 1, "values": [], "facts": []}
    verdict = checked("catabot-first-order-model", {"name": "", "statements": statements}, model)
    assert shown.replace("conclusion does not", "conjecture") in verdict.claim


# Propositional resolution


def test_a_clause_is_not_resolved_with_itself():
    verdict = checked("catabot-refutation", {"clauses": [[1, -1]]}, {"steps": [[0, 0, 1]]})
    assert verdict.reason == "step 1: clause 0 is resolved with itself"


def test_wide_clauses_are_limited(monkeypatch):
    monkeypatch.setattr(resolution, "MAX_WIDE_LITERALS", 400)
    derivation = Derivation([range(1, 302), [-1]], [Resolution(0, 1, 1)])
    with pytest.raises(LimitReached, match="wide clauses"):
        derivation.add(Resolution(0, 1, 1))


# First-order resolution


def refutation(clauses, moves):
    form = ClauseForm.of_clauses(map(clause, clauses.split(";")))
    evidence = {**form.to_json(), "moves": moves.split("; ")}
    return checked(refutations.REFUTATION, form.problem.to_json(), evidence)


@pytest.mark.parametrize(
    ("clauses", "moves", "words"),
    [
        ("p(X) | p(Y); ~p(f(a))", "pipe 0 0 1; drop 2 0 0; mate 3 1 0 0", "refutation of 2 steps"),
        ("p(X) | p(a); ~p(X)", "factor 0 0 1; mate 2 1 0 0", "refutation of 2 steps"),
        ("a = b; p(f(a)); ~p(f(b))", "swap 0 1 0 0 0 0 0; mate 9 2 0 0", "refutation of 2 steps"),
        ("a = b; p(a); ~p(b)", "swap 0 2 0 1 0 0; mate 8 1 0 0", "refutation of 2 steps"),
        ("p(X, X, X); ~p(Y, Y, Y)", "mate 0 1 0 0", "refutation of 1 step"),
        ("p(X, X, X); ~p(f(Y), Z, Z)", "mate 0 1 0 0", "refutation of 1 step"),
        ("p(X, X, Y, Y); ~p(f(a), Z, Z, f(a))", "mate 0 1 0 0", "refutation of 1 step"),
        ("p(X, Y, X, Y, X, Y); ~p(Z, Z, Z, Z, f(a), f(a))", "mate 0 1 0 0", "of 1 step"),
        ("p(Y, X); ~p(g(Z, Z), Z)", "mate 0 1 0 0", "refutation of 1 step"),
        ("p; ~p", "mate 0 2 0 0", "there is no clause 2"),
        ("p; ~p", "mate 0 1 0 1", "there is no literal 1"),
        ("p; ~p", "mate 0 1", "`resolve` takes 4 numbers"),
        ("p; ~p", "mate 0 1 0 0 0", "`resolve` takes 4 numbers"),
        ("p; ~p", "resolve 0 1 0 0", "not a rule followed by numbers"),
        ("p; ~p", "mate 0 0 0 0", "the same sign"),
        ("p; ~q", "mate 0 1 0 0", "different predicates"),
        ("p(a); ~p(b)", "mate 0 1 0 0", "clash"),
        ("p(X, X); ~p(Y, f(Y))", "mate 0 1 0 0", "occur in its own value"),
        ("p", "drop 0 0 0", "there is no variable 0: there are none"),
        ("p(X)", "drop 0 0 1", "there is no function symbol 1"),
        ("p(X)", "pipe 0 0 0", "two different variables"),
        ("p(X)", "factor 0 0 0", "two different literals"),
        ("p(X) | ~p(Y)", "factor 0 0 1", "differ in their predicate or their sign"),
        ("a != b; p(a)", "swap 0 1 0 0 0 0", "not a positive equation"),
        ("a = b; p(a)", "swap 0 1 0 2 0 0", "there is no side 2"),
        ("a = b; p(a)", "swap 0 1 0 0 0 0 0", "no term at that position"),
        ("~p(X) | p(g(X, X))", "; ".join(f"mate {n} {n} 1 0" for n in range(5)), "limit of 20000"),
    ],
)
def test_each_first_order_rule_and_side_condition(clauses, moves, words):
    assert words in said(refutation(clauses, moves))


def test_a_paramodulation_must_follow_from_the_axioms_of_equality(monkeypatch):
    monkeypatch.setattr(refutations, "conclusion", lambda *_: [])
    assert "axioms of equality do not give" in refutation("a = b; p(a)", "swap 0 1 0 0 0 0").reason


def prepared(text, *steps):
    """What the checker says of these steps of clausification, which lead to no clause."""
    keys = "name", "rule", "formula", "parents", "symbols"
    rows = [
        dict(zip(keys, (name, rule, formula(body), parents.split(), symbols), strict=False))
        for name, rule, body, parents, *symbols in steps
    ]
    evidence = {"preparation": rows, "givens": [], "moves": []}
    return checked(refutations.REFUTATION, catabot.parse_problem(text).to_json(), evidence).reason


ACCEPTED = "the steps do not reach the empty clause"
DEFINITION = ("d", "define", "forall x. new(x) <-> p(x) & q", "")


@pytest.mark.parametrize(
    ("text", "steps", "words"),
    [
        ("a: p -> q", [("s", "rearrange", "~q -> ~p", "a")], "by `rearrange`"),
        ("a: p -> q", [("s", "rearrange", "~p | q", "a")], ACCEPTED),
        ("a: ~(p <-> true) | false", [("s", "normalize", "~p", "a")], ACCEPTED),
        ("a: forall x. q | p(x) | r(x)", [("s", "normalize", "q", "a")], "by `normalize`"),
        ("a: forall x. q | (p(x) & false)", [("s", "normalize", "q", "a")], ACCEPTED),
        ("a: exists x. p(x)", [("s", "skolemize", "p(c)", "a", "c")], ACCEPTED),
        ("a: exists x. p(x)", [("s", "skolemize", "p(c)", "a", "c", "c")], "is not new"),
        ("a: p", [("a", "normalize", "p", "a")], "its name is taken"),
        ("a: p", [("s", "normalize", "p", "")], "it cites nothing"),
        ("a: p", [("s", "normalize", "p", "b")], "neither a premise nor an earlier step"),
        ("a: p", [("s", "wish", "p", "a")], "by `wish`"),
        ("a: p", [("s", "direction", "p", "a")], "by `direction`"),
        ("a: p", [("s", "negate", "~p", "")], "not the negated conjecture"),
        ("a: p", [("s", "define", "new", "")], "does not have the form of a definition"),
        ("a: p", [("s", "define", "new <-> ~new", "")], "predicate new is not new"),
        ("a: p", [("s", "define", "forall x. new <-> q(x)", "")], "the form of a definition"),
        ("a: forall x. p(x) & q", [DEFINITION, ("s", "fold", "forall x. new(x)", "a d")], ACCEPTED),
        ("a: forall x. p(x) | q", [DEFINITION, ("s", "fold", "forall x. new(x)", "a d")], "`fold`"),
        ("a: q", [DEFINITION, ("s", "direction", "forall x. new(x) -> p(x) & q", "d")], ACCEPTED),
    ],
)
def test_each_step_of_clausification(text, steps, words):
    assert words in prepared(text, *steps)


def test_a_step_of_clausification_is_closed():
    problem = catabot.parse_problem("a: forall x. p(x) & (q(x) | (r & forall y. q(y)))")
    evidence = {**clausify(problem).to_json(), "moves": []}
    assert checked(refutations.REFUTATION, problem.to_json(), evidence).reason == ACCEPTED
    evidence["preparation"][0]["formula"] = ["atom", ["p", "x"]]
    assert "free variable" in checked(refutations.REFUTATION, problem.to_json(), evidence).reason


def test_equivalences_are_not_expanded_without_limit():
    chain = "(" * 12 + "p" + " <-> q)" * 12
    with pytest.raises(LimitReached, match="too many equivalences"):
        prepared(f"a: {chain}", ("s", "normalize", "p", "a"))


def model_of(text, size, values=(), facts=()):
    evidence = {"size": size, "values": list(values), "facts": list(facts)}
    return checked("catabot-first-order-model", catabot.parse_problem(text).to_json(), evidence)


def test_a_model_gives_each_connective_its_meaning():
    text = "true & (p(a) | q); q -> false; ~q <-> true; exists x. x != a; forall x. f(x) = a"
    assert model_of(text, 2, facts=[["p", [0]]]).claim.startswith(
        "the premises (5) are satisfiable"
    )
    assert (
        model_of(text, 2, [["f", [1], 1]], [["p", [0]]]).reason == "premise5 is false in the model"
    )


@pytest.mark.parametrize(
    ("size", "values", "words"), [(0, [], "at least 1"), (2, [["a", [], 2]], "from 0 to 1")]
)
def test_a_model_has_elements_and_no_others(size, values, words):
    with pytest.raises(PlayproofError, match=words):
        model_of("forall x. p(x) & ~p(x)", size, values)


def test_checking_a_model_is_limited():
    problem = catabot.parse_problem("forall x y. x = y | x != y")
    with pytest.raises(LimitReached, match="more than 50 cases"):
        objection(Model(10, {}, frozenset()), problem, cases=50)


# Natural deduction


def deduction(text, steps, *, classical=True):
    """Each step is a rule's stored word, the lines that it cites, and its further keys."""
    problem = catabot.as_sequent(catabot.parse_problem(text), classical=classical).to_json()
    rows = [{"rule": rule, "cites": cites, **dict(*more)} for rule, cites, *more in steps]
    return checked("catabot-deduction", problem, {"steps": rows})


def shape(text):
    return {"shape": formula(text)}


A, FIRST = {"stack": ["a"]}, {"stack": ["#1"]}
CASES = [("assume", [], shape("p")), ("assume", [], shape("q"))]


@pytest.mark.parametrize(
    ("text", "steps", "words"),
    [
        ("p & q |- q & p", [("break left", [0]), ("break right", [0]), ("couple", [2, 1])], "3 st"),
        ("p |- p", [("repeat", [0])], "no steps of intuitionistic"),
        ("p <-> q |- p -> q", [("break left", [0])], "1 step"),
        ("|- true", [("assume", [], {"shape": False}), ("fold", [0, 0])], "1 step"),
        ("p, ~p |- q", [("feed", [1, 0]), ("grow", [2], shape("q"))], "2 steps"),
        (
            "p | q |- q | p",
            [
                *CASES,
                ("fit right", [1], shape("q")),
                ("fit left", [2], shape("p")),
                ("join", [0, 1, 3, 2, 4]),
            ],
            "3 steps",
        ),
        (
            "forall x. P(f(x)) |- forall y. P(f(y))",
            [("enter", []), ("drop", [0], FIRST), ("enter", [], {"room": 1}), ("melt", [1, 2])],
            "2 steps",
        ),
        (
            "exists x. P(x) |- exists y. P(y)",
            [("unseal", [0]), ("seal", [1], FIRST), ("carry", [1, 2])],
            "2 steps",
        ),
        (
            "forall x. R(x, a) |- exists y. forall x. R(x, y)",
            [("seal", [0], {**A, "name": "x"})],
            "1 step",
        ),
        ("a = b |- b = a", [("same", [], A), ("swap", [0, 1], {"copies": [0]})], "2 steps"),
        ("a = b, P(b) |- P(a)", [("unswap", [0, 1])], "1 step"),
        ("p |- q", [("repeat", [1])], "there is no line 1"),
        ("p |- q", [("enter", []), ("repeat", [1])], "line 1 asserts nothing"),
        ("p |- q", [("break left", [0])], "not of the kind `And`"),
        ("R(a, b), P(a) |- P(b)", [("swap", [0, 1])], "not of the kind `Atom`"),
        ("p |- q", [("fold", [0, 0])], "not the start of a subproof"),
        ("p |- q", [("fold", [0])], "`implies_intro` does not take"),
        ("p |- q", [("grow", [0], shape("q"))], "line 0 is not `false`"),
        ("p |- q", [("assume", [], shape("~q"))], "holds `~`"),
        ("p |- q", [("same", [], {"stack": ["f", "x"]})], "free variable"),
        ("p |- p & q", [*CASES, ("couple", [1, 2])], "different subproofs"),
        ("p |- p -> q", [*CASES, ("fold", [1, 2])], "line 2 is not available in subproof 1"),
        ("p | q |- p", [*CASES, ("join", [0, 1, 1, 2, 2])], "lines 1 and 2 differ"),
        ("p | q |- p", [*CASES, ("join", [0, 1, 1, 1, 1])], "not the disjuncts"),
        ("false |- p", [CASES[0], ("flip", [1, 0])], "is not a negation"),
        ("exists x. P(x) |- q", [("unseal", [0]), ("carry", [1, 1])], "holds the eigenvariable"),
        ("forall x. P(x) |- q", [("drop", [0], FIRST)], "there is no line 1"),
        ("P(a) |- q", [("seal", [0], {**A, "copies": [1]})], "there is no occurrence 1"),
        ("p |- q", [("couple", [n, n]) for n in range(15)], "20000 parts"),
        ("p |- q", [("couple", [n, 0]) for n in range(100)], "nested 100 deep"),
    ],
)
def test_each_rule_of_natural_deduction_and_side_condition(text, steps, words):
    assert words in said(deduction(text, steps))


@pytest.mark.parametrize(
    ("conclusion", "words"),
    [
        (["atom", ["p", "x"]], "has the free variable x"),
        (["atom", ["p", ["#0"]]], "a symbol that starts with `#`"),
        (json.loads('["not", ' * 120 + "true" + "]" * 120), "too large for natural deduction"),
    ],
)
def test_a_sequent_is_closed_and_has_no_eigenvariable(conclusion, words):
    with pytest.raises(PlayproofError, match=words):
        checked(
            "catabot-deduction",
            {"premises": [], "conclusion": conclusion, "classical": True},
            {"steps": []},
        )


def test_a_countermodel_gives_each_connective_its_meaning():
    problem = catabot.as_sequent(catabot.parse_problem("(p | q) & a = b; forall x. P(x) |- q"))
    certificate = catabot.solve(problem).certificate()
    assert certificate.kind == "catabot-deduction-countermodel"
    assert verify(certificate).claim.startswith("`q` does not follow from 2 premises, by")
