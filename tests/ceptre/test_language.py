"""The reference's language, and what Playproof adds to it."""

import pytest

from playproof.ceptre import Session, load, parse, simulate
from playproof.ceptre.frontend.files import example_names
from playproof.verify import verify
from tests.ceptre.helpers import WORDS, ending, errors, menu, played, program

pytestmark = pytest.mark.kernel


def test_a_label_has_the_variables_in_order_of_first_occurrence():
    assert menu("r : fond Y X * score X _ -o ().", "fond ann bo, score bo 2") == {"r ann bo 2": 1}


def test_moves_with_one_label_and_different_effects_are_numbered():
    assert menu("r : a -o b. r : a -o c. r : a -o b.", "a") == {"r": 2, "r #2": 1}


def test_unnamed_rules_share_a_counter_with_unnamed_clauses():
    text = WORDS + "p : bwd. p. stage main = { a -o b. c o- a. } #trace _ main {a}."
    assert [move.label for move in Session(parse(text)).moves()] == ["`anon1", "`anon2"]


def test_a_plain_premise_leaves_a_persistent_fact_and_copies_pile_up():
    assert ending("r : b * a -o !a.", "!a, b") == ["!a", "!a"]


def test_addition_runs_backwards():
    text = """
        n : type. z : n. s n : n.  sum n : pred.  parts n n : pred.
        plus n n n : bwd.  plus z N N.  plus A B C -> plus (s A) B (s C).
        stage main = { r : sum C * plus A B C -o parts A B. }
        #trace _ main {sum (s z)}."""
    labels = {move.label for move in Session(parse(text)).moves()}
    assert labels == {"r (s z) z (s z)", "r (s z) (s z) z"}


def test_a_context_is_spliced_once_for_each_mention():
    assert ending("", "two, two, b", "context two = {a, a}.") == ["a"] * 4 + ["b"]


def test_a_read_stage_is_entered_again():
    assert ending("r : a -o b.", "a, c, c", "qui * $stage main * c -o a.") == ["b"] * 3


@pytest.mark.parametrize(
    ("premises", "labels"),
    [
        ("here X * ~gone X", {"r bo"}),
        ("here X * ~fond X _", {"r bo"}),
        ("here X * ~fond Y X * ~fond X Y", set()),
        ("here X * ~(fond X Y * gone Y)", {"r ann", "r bo"}),
        ("X : who * ~here X", {"r cy"}),
        ("here X * ~here X", set()),
        ("~a", {"r"}),
    ],
)
def test_negation_looks_at_the_whole_state(premises, labels):
    assert set(menu(f"r : {premises} -o ().", "here ann, here bo, gone ann, fond ann bo")) == labels


def test_a_comprehension_fires_for_every_match_of_the_state_before():
    facts = "a, here ann, here ann, here bo"
    assert ending("r : a -o every { here X -o gone X }.", facts) == [
        "gone ann",
        "gone ann",
        "gone bo",
    ]
    assert ending("r : a -o every { $here X -o here X }.", facts).count("here ann") == 4
    assert ending("r : a -o b * every { gone X -o here X }.", "a") == ["b"]


def test_a_higher_priority_holds_back_the_other_rules():
    rules = "low [priority -1] : a -o (). plain : b -o (). high [priority 2] : c -o ()."
    assert played(program(rules, "a, b, c")).history == ["high", "plain", "low"]


def test_weights_multiply_and_may_be_calculated():
    rules = "r [weight 3] : a -o (). t [weight 2 * N] : n N -o ()."
    assert menu(rules, "a, a, n 5, n 0") == {"r": 6, "t 5": 10}


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("A+1", 8),
        ("A + 2 * 3", 13),
        ("(A + 2) * 3", 27),
        ("A - 9", 0),
        ("A - 2 - 1", 4),
        ("A / 2", 3),
        ("A mod 4", 3),
        ("A / 0", 0),
        ("s (A × A)", 50),
    ],
)
def test_arithmetic_is_on_naturals_and_total(term, value):
    assert ending(f"r : n A -o score ann ({term}).", "n 7") == [f"score ann {value}"]


@pytest.mark.parametrize(
    ("test", "values"),
    [("A < 2", "1"), ("A <= 2", "12"), ("A > 2", "3"), ("2 ≥ A", "12"), ("A + 1 == 3", "2")],
)
def test_comparison(test, values):
    assert list(menu(f"r : n A * {test} -o ().", "n 1, n 2, n 3")) == [f"r {v}" for v in values]


def test_a_sum_in_a_premise_counts_down():
    assert ending("r : n (A + 2) -o n A * a.", "n 5") == ["a", "a", "n 1"]


def test_narration_and_string_terms():
    text = (
        WORDS
        + r"""
        name who string : pred.
        stage main = { r : name W S * n N -o "{^W} is \"{S}\", {N}, {not one}.". }
        #trace _ main {name bo "<Bo> {W}", n 3}."""
    )
    assert Session(parse(text)).step().narration == ['Bo is "<Bo> {W}", 3, {not one}.']


def test_other_scripts_and_typeset_marks():
    text = """
        été : type. 龍 : été. Größe été : pred. vu été : pred.
        stage main = { r : vu A’ —o Größe A'. t : Größe Ä ⊗ ¬vu Ä ⊸ (). }
        #trace _ main {vu 龍}."""
    assert played(text).history == ["r 龍", "t 龍"]


def test_names_of_the_reference_keep_their_meaning():
    text = """
        action : type.  - : action.  mod : action.  x-o : action.  / action action : action.
        string : type.  every : pred.  weight action : pred.  priority : pred.  strategy : pred.
        stage main = { signature : every * priority -o weight (/ - mod) * weight x-o * strategy. }
        #trace _ main {every, priority}."""
    assert played(text).state == ["strategy", "weight (/ - mod)", "weight x-o"]


@pytest.mark.parametrize(
    "text",
    [
        "stage t = { a -o b. } #trace_ t {a}.",
        "stage t = { a -o b. } #trace5 t {a}.",
        "context - = {a}. stage mod = { a -o b. } #trace _ mod -.",
        "p : bwd. q : bwd. q. p <- $q. stage t = { a * p -o b. } #trace _ t {a}.",
        "p who : bwd. stage t = { p bo -o b. } #trace _ t {p bo}.",
        "stage t = { a -o b. } #trace _ old {c}. #trace _ t {a}. #trace _ older {d}.",
        "stage t = { here _ -o b. } #trace _ t {here bo}. #trace _ t {here bo bo}.",
        "Room : type. hall : Room. In Room : pred. stage T {G : In _ -o b.} #trace _ T {In hall}.",
    ],
)
def test_odd_programs_that_the_reference_runs_end_as_they_do_there(text):
    session = played(WORDS + text)
    assert session.state == ["b"]
    assert verify(session.certificate()).valid


def test_only_the_first_of_many_unknown_names_cost_a_search_for_a_hint():
    facts = ", ".join(f"here ann{number}" for number in range(50))
    hints = [warning.hint for warning in parse(program("", facts)).warnings]
    assert (len(hints), hints.count("did you mean `ann`?")) == (50, 30)


def test_a_type_named_number_is_no_number():
    text = "number : type. p number : pred. stage s = { p N -o p (N + 1). } #trace _ s {}."
    assert errors(text)[0].message == "this works on numbers, but here it meets a `number`"


def test_a_term_100_000_deep_is_read_built_matched_printed_and_verified():
    deep = "(cons " * 100_000 + "nil" + ")" * 100_000
    text = f"""
        list : type. nil : list. one : list. cons list : list.  has list : pred.  done list : pred.
        stage main = {{ r : has L -o done (cons L). }}
        #trace _ main {{has {deep}}}."""
    session = played(text)
    assert session.state == [f"done (cons {deep})"]
    assert verify(session.certificate()).valid


def test_a_proof_may_be_deeper_than_pythons_stack():
    text = WORDS + "even nat : bwd. even z. even (s (s N)) <- even N."
    text += "stage main = { r : n N * even N -o a. } #trace _ main {n 6000, n 6001}."
    assert played(text).state == ["a", "n 6001"]


def test_a_play_can_grow_a_term_100_000_deep():
    text = """
        list : type. nil : list. one : list. cons list : list.  has list : pred.
        stage main = { r : has L -o has (cons L). }  #trace _ main {has nil}."""
    assert simulate(parse(text), runs=1, steps=100_000, count="has (cons _)").counts.total() == 1


def test_a_search_that_grows_for_ever_hits_a_budget_and_names_its_clause(monkeypatch):
    monkeypatch.setattr("playproof.ceptre.kernel.search.MAX_DEPTH", 2000)
    text = WORDS + "up nat : bwd. climb : up N <- up (s N)."
    [error] = errors(text + "stage main = { r : a * up z -o b. } #trace _ main {a}.")
    assert "does not end in the clause `climb`: a proof is more than 2,000 calls" in error.message


@pytest.mark.parametrize("name", example_names())
def test_each_example_is_clean_and_ends_and_keeps_its_invariants(name):
    world = load(name)
    assert world.warnings == ()
    endings = simulate(world, runs=20, seed=0, steps=5000).endings
    # The penguin can walk on rock for ever, which is the puzzle's soft-lock.
    assert endings.keys() == ({"quiescent", "limit"} if name == "thaw" else {"quiescent"})


def test_a_program_may_have_hundreds_of_rules():
    declarations = "".join(f"p{i} who : pred. " for i in range(401))
    rules = "".join(f"p{i} X * $here X -o p{i + 1} X * a. " for i in range(400))
    text = f"{WORDS}{declarations} stage s = {{ {rules} }} #trace _ s {{p0 bo, here bo}}."
    balance = simulate(parse(text), runs=3, count="p400 bo")
    assert (balance.lengths, balance.counts.total()) == ({400: 3}, 3)
