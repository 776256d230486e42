import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playproof.base.errors import InputError
from playproof.base.stored import Field
from playproof.logic.formulas import alpha_equal, formula_from_json, formula_to_json, substitute
from playproof.logic.infix import parse_formula
from playproof.logic.reading import parse_problem, read_problem
from playproof.logic.terms import Var
from playproof.logic.tptp_output import tptp_formula
from tests.first_order.helpers import formulas


def fault(text, **options):
    with pytest.raises(InputError) as caught:
        parse_problem(text, **options)
    (found,) = caught.value.diagnostics
    return f"{found.line}:{found.column}: {found.message}"


def names(problem):
    return [statement.name for statement in problem.statements]


@given(formulas)
def test_every_written_form_reads_back(formula):
    (statement,) = parse_problem(f"fof(f, axiom, {tptp_formula(formula)}).").statements
    assert alpha_equal(statement.formula, formula)
    assert parse_formula(str(formula)) == formula
    assert formula_from_json(Field(formula_to_json(formula), "")) == formula


@pytest.mark.parametrize(
    ("tptp", "infix"),
    [
        ("cnf(c, axiom, p(X) | ~q(X, a) | X != a).", "forall X. p(X) | ~q(X, a) | X != a"),
        ("fof(1, lemma, a <= b).", "b -> a"),
        ("fof(f, axiom, (a <~> b) & (a ~| b)).", "~(a <-> b) & ~(a | b)"),
        ("fof(f, axiom, ! [X] : p(X) => q).", "(forall X. p(X)) -> q"),
        ("/* c */ fof('a b', axiom, 'p'(a), file('x.p', f), [note]). % c", "p(a)"),
        ("fof(f, axiom, $true | ~ $false).", "⊤ ∨ ¬⊥"),
    ],
)
def test_both_syntaxes_mean_the_same(tptp, infix):
    assert parse_problem(tptp).statements[0].formula == parse_formula(infix)


def test_distinct_objects_differ():
    problem = parse_problem('fof(f, conjecture, "ash" != "elm").')
    assert str(problem.premises[0].formula) == '"ash" != "elm"'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tff(t, type, a: $i).", "1:1: TFF (typed first-order form) is not supported"),
        ("thf(t, axiom, a @ b).", "1:1: THF (typed higher-order form) is not supported"),
        ("fof(f, axiom, ! [X: $int] : p).", "1:18: typed variables belong to TFF, which is not"),
        ("fof(f, axiom, p(3)).", "1:17: numbers belong to arithmetic, which is not supported"),
        ("fof(f, axiom, $less(a, b)).", "1:15: `$less` belongs to arithmetic"),
        ("fof(f, axiom, p(X)).", "1:17: the variable `X` is not bound"),
        ("fof(f, axiom, a & b | c).", "1:21: `|` after `&` needs parentheses"),
        ("fof(f, axiom, a)\nfof(g, axiom, b).", "1:16: this entry lacks its full stop"),
        ("fof(f, axoim, a).", "1:8: expected a role such as `axiom` or `conjecture`"),
        ("fof(f, axiom, a).\n/* open", "2:1: this comment is never closed"),
        ("fof(f, axiom, " + "~" * 5000 + "a).", "1:216: this nests deeper than the limit of 200"),
        ("P(a)\nP(a, b)", "2:1: `P` is a predicate of 2 arguments here, but a predicate of 1"),
        ("(a & b\nc", "1:1: this `(` is never closed"),
        ("a -> ", "1:5: expected a formula, found the end of the text"),
        ("% nothing", "1:1: there is no formula in this problem"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named_and_placed(text, message):
    assert fault(text).startswith(message)


_WORDS = "fof cnf include axiom ( ) [ ] , . : ! ? ~ & | => = p X 'q' \" $x 1 forall |-"


@given(
    st.lists(st.sampled_from([*_WORDS.split(), "\n"]), max_size=12),
    st.sampled_from(["tptp", "infix"]),
)
def test_any_text_is_read_or_refused_with_a_position(words, syntax):
    start = "fof(f, axiom, " if syntax == "tptp" else ""
    try:
        read = parse_problem(start + " ".join(words), syntax=syntax).statements
    except InputError as error:
        read = error.render().startswith("<text>:")
    assert read


def test_infix_roles_labels_and_warnings():
    problem = parse_problem("cats: ∀x (C(x) → P(x))\n2. C(a)\nlemma: P(y)\n∴ ∃x P(x)")
    assert names(problem) == ["cats", "premise1", "conjecture1"]
    assert [str(lemma.formula) for lemma in problem.lemmas] == ["P(y)"]
    assert [each.message for each in problem.warnings] == [
        "no quantifier binds `y` here, so it is a constant"
    ]


def test_substitution_does_not_capture():
    formula = parse_formula("exists y. R(x, y)", variables="x")
    assert str(substitute(formula, {"x": Var("y")})) == "exists y1. R(y, y1)"


@pytest.fixture
def library(tmp_path):
    (tmp_path / "library/Axioms").mkdir(parents=True)
    (tmp_path / "library/Axioms/pets.ax").write_text("fof(cat, axiom, c). fof(dog, axiom, d).")
    (tmp_path / "private.ax").write_text("fof(private, axiom, p).")
    return tmp_path / "library"


def test_includes_are_found_above_the_problem_and_selected(library):
    (library / "Problems").mkdir()
    path = library / "Problems/one.p.gz"
    path.write_bytes(gzip.compress(b"include('Axioms/pets.ax', [dog]). fof(g, conjecture, d)."))
    assert names(read_problem(path)) == ["dog", "g"]


def test_includes_are_found_through_the_environment(library, tmp_path, monkeypatch):
    (tmp_path / "one.p").write_text("include('Axioms/pets.ax'). include('Axioms/pets.ax').")
    monkeypatch.setenv("TPTP", str(library))
    assert names(read_problem(tmp_path / "one.p")) == ["cat", "dog"]


def test_an_include_of_itself_is_refused(library):
    (library / "loop.ax").write_text("include('loop.ax').")
    assert fault("include('loop.ax').", includes=library) == "1:9: loop.ax includes itself"


def test_text_cannot_include_by_default(library):
    text = f"include('{library}/Axioms/pets.ax')."
    assert fault(text) == "1:9: `include` is not allowed here"


def test_confined_includes_stay_in_their_folder(library, tmp_path):
    (library / "link.ax").symlink_to(tmp_path / "private.ax")
    assert names(parse_problem("include('Axioms/pets.ax').", includes=library)) == ["cat", "dog"]
    for path in ("../private.ax", tmp_path / "private.ax", "link.ax"):
        assert "cannot find" in fault(f"include('{path}').", includes=library)
