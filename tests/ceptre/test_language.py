"""The reference's language, and what Playproof adds to it."""

import pytest

from playproof.base.errors import InputError
from playproof.ceptre import Session, parse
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


def test_a_search_that_grows_for_ever_hits_a_budget_and_names_its_clause(monkeypatch):
    monkeypatch.setattr("playproof.ceptre.kernel.search.MAX_DEPTH", 2000)
    text = WORDS + "up nat : bwd. climb : up N <- up (s N)."
    [error] = errors(text + "stage main = { r : a * up z -o b. } #trace _ main {a}.")
    assert "does not end in the clause `climb`: a proof is more than 2,000 calls" in error.message


MIXED = """n : type.  z : n.  s n : n.  lots : n.  #builtin NAT n.  #builtin NAT_ZERO z.
    #builtin NAT_SUCC s.  has n : pred.  a : pred.  b : pred."""


def test_a_number_type_may_have_other_values_too():
    rules = "up : a * has N -o has (s (s N)) * b. down : b * has (s N) -o has N."
    text = f"{MIXED} stage m = {{ {rules} }} #trace _ m {{a, has lots}}."
    position = parse(text).setting.start()
    while moves := position.moves():
        position.fire(moves[0])
    assert position.setting.program.signature.show_facts(position.facts) == ["has (s lots)"]
    stuck = parse(f"{MIXED} stage m = {{ has (s _) -o a. }} #trace _ m {{has lots}}.")
    assert stuck.setting.start().moves() == []


def test_a_fact_of_the_wrong_length_in_a_later_trace_matches_nothing():
    text = program("")
    text += "box : type = two who who.  in box : pred."
    text += "stage late = { u : in (two X _) -o a. v : fond X _ -o a. }"
    text += "#trace _ late { fond ann, in (two ann) }."
    assert parse(text, trace=2).setting.start().moves() == []


def test_a_type_with_too_many_values_cannot_be_ranged_over():
    text = WORDS + "big : type = all" + " who" * 13 + ". stage s = { r : a * _ : big -o a. }"
    assert "has endless values, or more than 1,000,000" in errors(text)[0].message


def test_numbers_of_any_length_and_compound_terms_are_shown():
    rule = 'r : a * n N * B : box -o n (N * N) * "{B}".'
    text = (
        f"{WORDS} box : type = lid who. stage s = {{ {rule} }} #trace _ s {{a, n 1{'0' * 3000}}}."
    )
    session = Session(parse(text))
    step = session.step(session.moves()[0].label)
    assert (step.added, step.narration) == (["n 1" + "0" * 6000], ["lid ann"])


def test_a_clause_without_a_body_may_have_a_name():
    text = WORDS + "ok : bwd.  yes : ok.  stage s = { r : ok -o a. } #trace _ s {}."
    assert Session(parse(text)).moves() == [("r", 1)]


@pytest.mark.parametrize(
    ("pattern", "found"),
    [("qui", False), ("stage main * ~qui", True), ("stage other", False)],
)
def test_a_pattern_may_ask_for_the_stage_and_for_quiescence(pattern, found):
    session = Session(parse(program("r : a -o b.", "a", "stage other = {}")))
    assert bool(session.query(pattern)) == found


def test_a_search_that_is_too_wide_is_stopped_and_old_answers_are_forgotten(monkeypatch):
    monkeypatch.setattr("playproof.ceptre.kernel.search.MAX_WORK", 50)
    monkeypatch.setattr("playproof.ceptre.kernel.search._MEMO_SIZE", 2)
    clauses = (
        "down nat : bwd.  down 0.  down (N + 1) <- down N.  half nat : bwd.  half (N / 2) <- n N."
    )
    stage = "stage s = { r : K in 0..TOP * down K * half 1 -o a. } #trace _ s {n 2, n 8}."
    text = WORDS + clauses + stage
    assert len(parse(text.replace("TOP", "9")).setting.start().moves()) == 10
    with pytest.raises(InputError, match="it has taken more than 50 inferences"):
        parse(text.replace("0..TOP", "99..99")).setting.start().moves()


def test_a_sensor_matches_only_what_it_read_and_a_pattern_reads_none():
    text = (
        WORDS + "key who : sense. input who : pred. stage s = { r : key bo -o a. } #trace _ s {}."
    )
    session = Session(parse(text), hooks={"key": lambda: "ann"})
    assert (session.moves(), session.query("input X")) == ([], [])


@pytest.mark.parametrize(
    ("more", "is_open"),
    [("", False), ('stage s = { () -o w "x". }', True), ("line string : sense.", True)],
)
def test_a_programs_own_string_type_also_holds_literals_and_readings(more, is_open):
    text = f"string : type = foo.  w string : pred.  {more} stage m = {{}} #trace _ m {{}}."
    assert ("string" in parse(text).setting.program.signature.open_types) == is_open


def test_matches_of_a_comprehension_compete_for_facts():
    position = parse(program("r : a -o every { b * here X -o gone X }.", "a, b, here bo, here ann"))
    [move] = position.setting.start().moves()
    assert move.effect.produced == [("gone", ("ann",), False)]


def test_a_copy_of_a_position_changes_by_itself():
    start = parse(program("r : a -o b.", "a")).setting.start()
    twin = start.copy()
    twin.fire(twin.moves()[0])
    assert (len(start.moves()), twin.moves()) == (1, [])


def test_the_kernel_finds_what_the_engine_does():
    rules = "r : X : who * !fond X X -o (). t : ~here _ * !a -o (). u : here X * X : who -o ()."
    start = parse(program(rules, "fond ann ann, !fond bo bo, here cy, !a")).setting.start()
    assert [move.label for move in start.moves()] == ["r bo", "u cy"]


def test_rare_spellings_that_the_reference_allows():
    text = """t : type.  k : t.  p t : pred.  q : pred.  s : type.  o : s.  i s : s.  more : s.
        #builtin NAT s.  n s : pred.
        stage m = { r : p X -o.  u : n N -o n (N + 1).  q o- q. }
        context c = { p k. }.
        #trace 0 m c."""
    assert dict(Session(parse(text)).moves()) == {"r k": 1}
