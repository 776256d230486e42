"""Formulas as people write them: what they mean, and when they are too unclear for a verdict."""

import random
from contextlib import suppress

import pytest

from playproof import catabot
from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import InputError
from playproof.logic import formulas as f
from playproof.logic.display import how_read, textbook
from playproof.logic.infix import parse_formula
from playproof.logic.reading import parse_problem
from playproof.logic.terms import App, Var, subterms
from playproof.logic.tptp_output import as_read_back, tptp_formula
from soak.notation import reads_back
from tests.files import notations
from tests.files.oracles import follows

FORMULAS = [notations.formula_of(seed) for seed in range(150)]


def test_the_generator_reaches_every_construct():
    def kinds(root):
        return {k for each in root.__subclasses__() for k in kinds(each)} or {root.__name__}

    parts = [part for formula in FORMULAS for part in f.subformulas(formula)]
    assert {type(part).__name__ for part in parts} == kinds(f.Formula) - {"Binary", "Quantified"}
    nestings = {(type(part), type(child)) for part in parts for child in f.children(part)}
    assert len(nestings) >= 7 * 8
    atoms = [part for part in parts if isinstance(part, f.Atom)]
    assert {atom.predicate for atom in atoms} == set(notations.PREDICATES)
    terms = list(subterms(arg for atom in atoms for arg in atom.args))
    assert {t.name for t in terms if isinstance(t, Var)} == set(notations.VARIABLES)
    symbols = {term.symbol for term in terms if isinstance(term, App)}
    assert symbols == {*notations.FUNCTIONS, *notations.CONSTANTS}


@pytest.mark.parametrize("name", notations.NOTATIONS)
def test_what_is_written_in_a_notation_reads_back(name):
    assert {reads_back(name, formula) for formula in FORMULAS} == {"read back"}


def test_our_own_printers_and_prover9_read_back():
    for formula in FORMULAS:
        assert parse_formula(str(formula)) == formula
        assert textbook(parse_formula(textbook(formula))) == textbook(formula)
        written = parse_problem(f"fof(f, conjecture, {tptp_formula(formula)}).").conjecture
        assert [name for name, _ in f.predicates_of(written)] == [
            name if name == "=" else as_read_back(name) for name, _ in f.predicates_of(formula)
        ]
        if "'" not in str(formula):  # which to Prover9 is a function
            text = notations.PROVER9.sequent % ("$T", notations.PROVER9.write(formula))
            assert parse_problem(text).conjecture == formula, text


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("∀y∃x Rxy ⊢ ∃x∀y Rxy", "∀y ∃x R(x, y) ⊢ ∃x ∀y R(x, y)"),
        ("∀xP(x)\n|- P(a)", "∀x P(x) ⊢ P(a)"),
        ("∀x F(x) ⊢ Fa", "∀x F(x) ⊢ F(a)"),
        ("a = b, Rac ⊢ Rbc", "a = b, R(a, c) ⊢ R(b, c)"),
        ("∀xy Rxy ⊢ ∀xx=x", "∀x ∀y R(x, y) ⊢ ∀x (x = x)"),
        ("∀xp(x), ∀x Rxf(x) ⊢ Raf(a)", "∀x p(x), ∀x R(x, f(x)) ⊢ R(a, f(a))"),
        ("∀v₁ ∃v₂ P v₁ v₂ ⊢ P a b", "∀v₁ ∃v₂ P(v₁, v₂) ⊢ P(a, b)"),
        ("∀x G²xa ⊢ G²aa", "∀x G²(x, a) ⊢ G²(a, a)"),
        ("∀𝑥 𝐹𝑥 ⊢ 𝐹𝑎", "∀x F(x) ⊢ F(a)"),
        ("(Ex)(Fx & Gx) ⊢ (Ax)Fx", "∃x (F(x) ∧ G(x)) ⊢ ∀x F(x)"),
        ("Ax(Ax > Bx), ExAx :|-: Ex Bx", "∀x (A(x) → B(x)), ∃x A(x) ⊢ ∃x B(x)"),
        ("all x y (R(x,y)).\ngoal: R(a,a).", "∀x ∀y R(x, y) ⊢ R(a, a)"),
        ("for all x, P(x) -> Q(x) |- there exists y: Q(y)", "∀x (P(x) → Q(x)) ⊢ ∃y Q(y)"),
        ("∀x ∈ s (Fx) ⊢ ∃y < n. Fy", "∀x (x ∈ s → F(x)) ⊢ ∃y (y < n ∧ F(y))"),
        ("⊢ ∃!x Fx", "⊢ ∃x (F(x) ∧ ∀x1 (F(x1) → x1 = x))"),
        ("⊢ ∄x Fx", "⊢ ¬∃x F(x)"),
        ("P & Q ⊣⊢ Q & P", "⊢ (P ∧ Q) ↔ (Q ∧ P)"),
        ("P′ ⟶ P'' ⊢ P₁", "P' → P'' ⊢ P₁"),
        ("A ⊕ B, A ↑ B, A ↓ B ⊢ A ← B", "¬(A ↔ B), ¬(A ∧ B), ¬(A ∨ B) ⊢ B → A"),
        ("AvB, (A&B)vC / Av~B", "A ∨ B, (A ∧ B) ∨ C ⊢ A ∨ ¬B"),
        ("A ⊃ B / A // B", "A → B, A ⊢ B"),
        ("{A, A ⊃ B} ⊢ B", "A, A → B ⊢ B"),
        ("∀x x < x+1 ⊢ a+b*c > 0", "∀x (x < (x + 1)) ⊢ 0 < (a + (b * c))"),
        ("∀x (x·(-x) = e) ⊢ a/b ≤ a", "∀x ((x * (-x)) = e) ⊢ (a ÷ b) ≤ a"),
        (r"$\forall x_{1}\,\atom{F}{x_1}$ \therefore $\neg\phi_1$", "∀x_1 F(x_1) ⊢ ¬φ_1"),
        (r"\mathit{Cat}(t) \dashv\vdash t \neq t", "⊢ Cat(t) ↔ t ≠ t"),
        ("A → B\nA\ntheorem: ¬B", "A → B, A ⊢ ¬B"),
        ("(1) A  Premise\n(2) B  Premise\nShow A & B", "A, B ⊢ A ∧ B"),
        ("P1: A\nP2: B\nC: A", "A, B ⊢ A"),
        ("Claim 2: A\nGiven: B", "B ⊢ A"),
        ("constants: x, y\nP(x) ⊢ P(y)", "P(x) ⊢ P(y)"),
        ("3xFx, 3y(Fy & Gy) ⊢ @x3y Rxy", "∃x F(x), ∃y (F(y) ∧ G(y)) ⊢ ∀x ∃y R(x, y)"),
        ("Ax3yRxy, 3x3yRxy ⊢ ∀x3y R(x3, y)", "∀x ∃y R(x, y), ∃x ∃y R(x, y) ⊢ ∀x3 ∀y R(x3, y)"),
        ("Av(Fv -> Gv), EvFv ⊢ (Ev)Gv", "∀v (F(v) → G(v)), ∃v F(v) ⊢ ∃v G(v)"),
        ("AsEt(Rst & ~s=t) ⊢ Et Rat", "∀s ∃t (R(s, t) ∧ s ≠ t) ⊢ ∃t R(a, t)"),
        ("At(F(t)), EsRabs :|-: Av-Fv", "∀t F(t), ∃s R(a, b, s) ⊢ ∀v ¬F(v)"),
        ("ⱯxƎyRxy ⊢ ƎxRax", "∀x ∃y R(x, y) ⊢ ∃x R(a, x)"),
        ("∀x∃y xRy ⊢ ∃x xRa", "∀x ∃y R(x, y) ⊢ ∃x R(x, a)"),
        ("aRb, a = c ⊢ cRb", "R(a, b), a = c ⊢ R(c, b)"),
        # Names that only look like the notations above.
        ("At(Robot, t), AtRest, As(Cats) ⊢ aTm", "At(Robot, t), AtRest, As(Cats) ⊢ aTm"),
        ("Av(Bv(C & D)), EvBvC ⊢ Av(B v C)", "A ∨ B ∨ (C ∧ D), E ∨ B ∨ C ⊢ A ∨ B ∨ C"),
        ("Rain -> Wet, Fa |- Fb", "Rain → Wet, Fa ⊢ Fb"),
        ("forall y. Out(y) & Rainy -> Wet(y) |- Relax", "∀y ((Out(y) ∧ Rainy) → Wet(y)) ⊢ Relax"),
        ("∀x(Fx → Rain), Fa ⊢ Rain", "∀x (F(x) → Rain), F(a) ⊢ Rain"),
        ("ExWife(a, b), Ex(a), NavBar |- Ax", "ExWife(a, b), Ex(a), NavBar ⊢ Ax"),
        ("∀xs (Sorted(xs)) |- all & some", "∀xs Sorted(xs) ⊢ all ∧ some"),
        ("a & b | c -> d -> e <-> g", "(((a ∧ b) ∨ c) → (d → e)) ↔ g ⊢ ⊥"),
        ("∀x P(x) → Q(a)", "∀x P(x) → Q(a) ⊢ ⊥"),
    ],
)
def test_how_a_text_is_read(text, reading):
    assert how_read(parse_problem(text)) == reading


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("∀y∃x Rxy ⊢ ∃x∀y Rxy", False),
        ("∃x∀y Rxy ⊢ ∀y∃x Rxy", True),
        ("∀x(Fx → Gx), Fa ⊢ Ga", True),
        ("∃xFx, ∃xGx ⊢ ∃x(Fx & Gx)", False),
        ("∃!x Fx, Fa, Fb ⊢ a = b", True),
        ("Fa ⊢ ∃!x Fx", False),
        ("∃x∀y(Fy ↔ x = y) ⊢ ∃!x Fx", True),
        ("(x)(Fx v Gx) ⊣⊢ (x)Fx v (x)Gx", False),
    ],
)
def test_verdicts_agree_with_brute_force(text, valid):
    problem = catabot.parse_problem(text)
    assert follows([each.formula for each in problem.premises], problem.conjecture) == valid
    assert catabot.solve(problem, seconds=30).status == ("proved" if valid else "satisfiable")


@pytest.mark.parametrize(
    ("text", "column", "hint"),
    [
        ("∀x Fx → Gx", 9, "put brackets round all that it governs"),
        ("⊢ ∀n P(n) → P(n)", 15, "put brackets round all that it governs"),
        ("P(x) -> Q(x), P(a) |- Q(a)", 3, "constants: x"),
        ("Fx ⊢ ∀x Fx", 1, "constants: x"),
        ("A & B v C", 7, "write `(A & B) v C` or `A & (B v C)`"),
        ("A ⊃ B ≡ C", 7, "write `(A ⊃ B) ≡ C`"),
        ("∀x(Fx ∨ Gx ∧ Hx)", 12, "write `(A ∨ B) ∧ C`"),
        ("A ⊕ B ⊕ C", 7, "write `(A ⊕ B) ⊕ C`"),
        ("A . B ⊃ C", 7, "write `(A . B) ⊃ C`"),
        ("a ∪ b ∩ c = a", 7, "write `(A ∪ B) ∩ C`"),
        ("A → B. A ∴ B", 6, "put `,` between premises"),
        ("∀x(F(x) → Tax)", 11, "write `T(a, x)` with its brackets, or `TAX`"),
        ("∀x∃y Lovesxy", 6, "with its brackets"),
        ("∀y∃x rxy ⊢ ∃x∀y rxy", 6, "put arguments in brackets"),
        ("∀x (fx = x)", 5, "put arguments in brackets"),
        ("∀x (x' ≠ x)", 5, "put arguments in brackets"),
        ("p > q, q > r |- p > r", 3, "write `->`"),
        ("a·b = c", 2, "write `&` or `*`"),
        ("-a + a = 0", 1, "write `~` for `not`"),
        (r"\forall x~P(x)", 10, r"write `\neg`"),
        ("A / B / C", 7, "write `//`"),
        ("A ⊢ B ⊢ C", 7, "a line of its own"),
        ("VxFx ⊢ Fa", 1, "write `∀x` or `Ax`"),
        ("Fa ⊢ ΣxΠyRxy", 6, "write `∀x` or `Ax`"),
        ("∀x∀y(Fx & Fy & xLovesy)", 16, "put arguments in brackets"),
        ("A ⊢ B, C", 6, "join conclusions"),
        ("- A -> B\n- A\n|- B", 1, "leave the bullets out"),
        ("theorem: A\nconjecture: B", 1, "write `premise:`"),
    ],
)
def test_a_text_with_two_readings_gets_no_verdict(text, column, hint):
    with pytest.raises(InputError, match=r"can be read (two|in several) ways") as caught:
        parse_problem(text)
    (found,) = caught.value.diagnostics
    assert (found.line, found.column) == (1, column)
    assert hint in found.hint


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("∀x∃y F(x)", "`y` never occurs in what this quantifier governs"),
        ("∀x∀x Fx", "`x` never occurs in what this quantifier governs"),
        ("∀x P(x) ⊢ P(y)", "no quantifier binds `y` here, so it is a constant"),
        ("A ∧ B ∨ C", "`∧` is taken to bind tighter than `∨`, on which books differ"),
        ("⊢ 1 + 1 = 2", "nothing is known of `+` but what the premises say"),
        ("FALSE ⊢ P", "`FALSE` is read as an ordinary proposition"),
        ("A\nconjectur: A", "`conjectur` is read as the name of a premise"),
    ],
)
def test_a_doubt_is_a_warning_in_python_too(text, message):
    with pytest.warns(catabot.ReadingWarning) as caught:
        problem = catabot.parse_problem(text)
    assert [each.message for each in problem.warnings] == [message]
    assert message in str(caught[0].message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"A \rightarow B", r"did you mean `\\rightarrow`"),
        ("A, B ⊣⊢ C", "needs one formula on each side"),
        ("∀x (x^2 = x)", "a power as a function"),
        ("A ⊬ B", "write `⊢`"),
        ("□A ⊢ A", "modal logic is not supported"),
        ("a < b < c", "join several with `&`"),
        ("Some homework\nA ⊢ A", "put `#` before it"),
        ("∃!x " * 9 + "Fx", "at most 8 times"),
        ("(" * 5000 + "a" + ")" * 5000, "the limit of 200"),
        ("a" + "+a" * 5000 + " = a", "the limit of 200"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_read_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        parse_problem(text)


_WORDS = r"∀ ∃ ∃! Ax Ex all x y v Fx Rxy xFx A a 1 ( ) ( ) [ ] { } , . : ; / ~ - & · > = + ⊢ ⊣⊢"
_WORDS += r" \item \neg --- show lemma constants Exercise ∈ ' $"


@pytest.mark.filterwarnings("ignore::playproof.logic.inputs.ReadingWarning")
def test_any_run_of_words_is_read_or_refused_with_a_position():
    chance, read = random.Random(0), 0
    for _ in range(3000):
        words = chance.choices([*_WORDS.split(), "\n"], k=chance.randrange(1, 9))
        with suppress(InputError):
            read += len(catabot.parse_problems(chance.choice([" ", ""]).join(words)))
    assert read > 50


@pytest.mark.parametrize(
    "text",
    [
        "p cnf 1 1\n1 0",
        "fof(a, axiom, p).",
        "P(a) |- P(a)",
        "formulas(sos). p. end_of_list.",
        '{"level": ["1 | 2"]}',
    ],
)
def test_every_reader_heeds_the_budget(text):
    with Budget(-1), pytest.raises(OutOfTime):
        catabot.parse_problem(text)
