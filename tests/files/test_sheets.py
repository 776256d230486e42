"""A file of several exercises is several problems. So is a Prover9 file with several goals."""

import pytest

from playproof import catabot
from playproof.base.errors import InputError, PlayproofError
from playproof.logic.display import how_read
from playproof.logic.reading import parse_problem
from playproof.verify import verify

SHEET = "1. A → B, A ⊢ B\n2. A → B, B ⊢ A\n3. ∀x∃y F(x) ⊢ F(a)\n"


def readings(text):
    return {name: how_read(each) for name, each in catabot.parse_problems(text).items()}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("A, B ⊢ C\nD ⊢ E", "1 2"),
        ("7) A, B ⊢ C\n8) D ⊢ E", "7 8"),
        ("(a) A, B ∴ C\n(b) D ∴ E", "a b"),
        ("(iv) A, B ∴ C\n(v) D ∴ E", "iv v"),
        ("a. A; B |- C\nb. D |- E", "a b"),
        ("B.1 A, B :|-: C\nB.2a D :|-: E", "B.1 B.2a"),
        ("1. A\n2. B / C\n\n1. D / E", "1 2"),
        ("A\nB\nconjecture: C\nD\nconjecture: E", "1 2"),
        ("goal: C\nA\nB\ngoal: E\nD", "1 2"),
        ("Exercise 3\nA\nB\n---\nC\nProblem 4: D ⊢ E", "3 4"),
        ("A\nB\n∴ C\n-----\nD\n∴ E", "1 2"),
        ("Part A\n1. A, B ⊢ C\n2. D ⊢ E", "A.1 A.2"),
        (
            "\\begin{enumerate}\n\\item $A, B \\vdash C$\n\\item $D \\vdash E$\n\\end{enumerate}",
            "1 2",
        ),
    ],
)
def test_exercises_are_parted(text, names):
    assert readings(text) == dict(zip(names.split(), ["A, B ⊢ C", "D ⊢ E"], strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. A\n2. B\n3. ⊢ C", ["A, B ⊢ C"]),
        ("A\nconjecture: B\nconjecture: C", ["A ⊢ B ∧ C"]),
        ("A\n⊢ B\nC", ["A, C ⊢ B"]),
        ("A &\nB\n  | C\n⊢\nD", ["(A ∧ B) ∨ C ⊢ D"]),
        ("1. A\n   ∴ B\n2. ⊢ C", ["A ⊢ B", "⊢ C"]),
        ("Premises:\n1. A\n2. B\nConclusion:\nC", ["A, B ⊢ C"]),
        ("Theorem 1. A → A", ["⊢ A → A"]),
        ("Show that A ∧ B ⊢ B", ["A ∧ B ⊢ B"]),
        ("1. Prove: A, B ⊢ C\n2. Theorem: ⊢ D\n3. Lemma: {A} ⊢ B", ["A, B ⊢ C", "⊢ D", "A ⊢ B"]),
        ("Claim: A ⊣⊢ B\nDerive A / C", ["⊢ A ↔ B", "A ⊢ C"]),
        ("goal: A\n⊢ B", ["⊢ A", "⊢ B"]),
        ("1. Prove: A → A\n2. B ⊢ C", ["⊢ A → A", "B ⊢ C"]),
        ("```{.ProofChecker .Prop}\n1.1 A :|-: B\n1.2 ~~~C :|-: D\n```", ["A ⊢ B", "¬¬¬C ⊢ D"]),
        ("~~~{.TruthTable}\n~~~A :|-: B\n~~~", ["¬¬¬A ⊢ B"]),
        (r"\begin{align*} A \& B &\vdash C \\ &\vdash D \end{align*}", ["A ∧ B ⊢ C", "⊢ D"]),
        (r"\begin{array}{rl} 1. & A \\ \therefore & B \end{array}", ["A ⊢ B"]),
        ("⊢ A\n⊢ B", ["⊢ A", "⊢ B"]),
        ("∀x Fx ⊢ Fa\nFa ⊢ F", ["∀x F(x) ⊢ F(a)", "Fa ⊢ F"]),
    ],
)
def test_what_belongs_together(text, expected):
    assert list(readings(text).values()) == expected


@pytest.mark.parametrize(
    "text",
    [
        "A\n⊢ B\n\n⊢ C",
        "1. A\n2. B ⊢ C\n3. D ⊢ E",
        "A\nB ⊢ C\nD ⊢ E",
        "A ⊢ B\nC ⊢ D\nE",
        "1. A ⊢ B\n2. C",
        "Prove:\nA → B\nA\n∴ B",
        "Prove:\n1. A → B\n2. A / B",
        "Show that A\n⊢ B",
    ],
)
def test_a_formula_of_no_clear_exercise_is_refused(text):
    with pytest.raises(InputError, match=r"(?s)can be read two ways.*Exercise 2"):
        catabot.parse_problems(text)


def test_every_faulty_exercise_is_named_at_once():
    with pytest.raises(InputError) as caught:
        catabot.parse_problems("1. A & ⊢ B\n2. A ⊢ A\n3. ∀x Fx → Gx ⊢ A")
    assert [each.line for each in caught.value.diagnostics] == [1, 3]


def test_the_calls_for_one_problem_never_merge():
    with pytest.raises(PlayproofError, match=r"holds 3 exercises.*1, 2, 3.*read_problems"):
        catabot.parse_problem(SHEET)
    with pytest.raises(PlayproofError, match="holds 3 exercises"):
        parse_problem(SHEET)
    assert how_read(catabot.parse_problem(SHEET, level="2")) == "A → B, B ⊢ A"


def test_the_commands_answer_each_exercise_or_the_named_one(cli, tmp_path):
    (tmp_path / "sheet.txt").write_text(SHEET, "utf-8")
    done = cli("catabot", "solve", "sheet.txt", "--json")
    answers = [(each["name"], each["status"]) for each in done.json["exercises"]]
    assert answers == [("1", "proved"), ("2", "satisfiable"), ("3", "proved")]
    assert done.json["status"] == "satisfiable"
    assert done.json["exercises"][2]["warnings"][0]["line"] == 3
    assert "sheet.txt:3:7: warning: `y` never occurs" in done.stderr
    refused = cli("catabot", "solve", "sheet.txt", "--proof", "out.json", status=2)
    assert "--exercise 1" in refused.stderr
    done = cli("catabot", "solve", "sheet.txt", "--exercise", "3", "--proof", "out.json")
    assert done.stdout.startswith("Read as: ∀x ∃y F(x) ⊢ F(a)\n")
    assert verify(tmp_path / "out.json", against=tmp_path / "sheet.txt").valid


def prover9(assumptions, goals="", before=""):
    lists = f"formulas(sos). {assumptions} end_of_list. formulas(goals). {goals} end_of_list."
    return f"{before}\n{lists}"


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (prover9("man(x) -> mortal(x).", "mortal(y)."), "∀x (man(x) → mortal(x)) ⊢ ∀y mortal(y)"),
        (prover9("P(X, wife)."), "∀wife P(X, wife) ⊢ ⊥"),
        (prover9("p(X, x).", before="set(prolog_style_variables)."), "∀X p(X, x) ⊢ ⊥"),
        (prover9("-a = b | -p & q."), "(-a) = b ∨ (¬p ∧ q) ⊢ ⊥"),
        (prover9("x' * x = e # label(inverse)."), "∀x (('(x) * x) = e) ⊢ ⊥"),
        (prover9("a*b*c = a.", before="op(400, infix_left, [*])."), "((a * b) * c) = a ⊢ ⊥"),
        (prover9("m([a:x]) <- $T."), "∀x (⊤ → m($cons(a, x))) ⊢ ⊥"),
        (prover9("p. %BEGIN q. END%", before="list(weights). weight(a)=1. end_of_list."), "p ⊢ ⊥"),
    ],
)
def test_prover9s_conventions(text, reading):
    assert how_read(parse_problem(text)) == reading


def test_each_goal_of_prover9_is_a_problem():
    assert readings(prover9("p.", "p # label(easy). q # label(hard).")) == {
        "easy": "p ⊢ p",
        "hard": "p ⊢ q",
    }


def test_prover9s_narrow_quantifier_gets_a_warning():
    problem = parse_problem(prover9("all x p(x) -> q(x)."))
    assert how_read(problem) == "∀x (∀x p(x) → q(x)) ⊢ ⊥"
    assert "also occurs outside this quantifier" in problem.warnings[0].message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (prover9("p -> q -> r."), "this `->` needs brackets"),
        (prover9("wet."), "the variable `wet` cannot be a formula"),
        (prover9("p(a & b)."), "a term is needed here"),
        (prover9("-" + "(-" * 3000 + "p" + ")" * 3000 + "."), "the limit of 200"),
        (prover9("p(a" + "'" * 3000 + ")."), "the limit of 200"),
        ("formulas(sos). p.", "lacks its `end_of_list.`"),
        ("list(sos). p. end_of_list.", "Otter's lists are not supported"),
    ],
    ids=lambda text: text[:30],
)
def test_faults_in_prover9(text, message):
    with pytest.raises(InputError, match=message):
        parse_problem(text)
