"""Signed numbers, intervals, calculations, and the short ways to write a program."""

import pytest

from playproof.base.errors import InputError
from playproof.ceptre import Session, parse, to_celf
from playproof.ceptre.frontend.checking import require_typed_start
from playproof.verify import verify
from tests.ceptre.helpers import INT, WORDS, errors, menu, played, program

pytestmark = pytest.mark.kernel


def kernel_menu(text):
    """The kernel's moves, which a session's must equal."""
    world = parse(text)
    moves = {move.label: move.weight for move in world.setting.start().moves()}
    assert moves == dict(Session(world).moves())
    return moves


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("(C - 2)", -9),
        ("(C + N)", -4),
        ("(N - 5)", -2),
        ("(C / 2)", -4),
        ("(C mod 2)", 1),
        ("(7 / -2)", -4),
        ("(7 mod -2)", -1),
        ("(C / 0)", 0),
        ("(C * -2)", 14),
        ("(min C N)", -7),
        ("(max C -9)", -7),
        ("(abs C)", 7),
        ("(abs C - 9)", -2),
        ("(abs (N - 9))", 6),
        ("-C", 7),
        ("N", 3),
        ("(2 - 5)", -3),
    ],
)
def test_signed_arithmetic_rounds_down_and_takes_naturals_in(term, value):
    session = played(INT + program(f"r : a * cash C * n N -o cash {term}.", "a, cash -7, n 3"))
    assert session.state == [f"cash {value}"]
    assert session.history == ["r -7 3"]
    assert verify(session.certificate()).valid


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("(min N 2)", 2),
        ("(max (N - 9) 1)", 1),
        ("(abs (N - 9))", 6),
        ("(abs N)", 3),
        ("(1 + N)", 4),
    ],
)
def test_min_max_and_abs_of_naturals(term, value):
    assert played(program(f"r : a * n N -o n {term}.", "a, n 3")).state == [f"n {value}"]


def test_a_comparison_is_signed_if_any_part_of_it_is():
    rules = "r : $n N * N - 5 < -1 -o (). t : $n N * $cash C * N == C + 10 -o ()."
    assert kernel_menu(INT + program(rules, "n 3, cash -7")) == {"r 3": 1, "t 3 -7": 1}


def test_a_natural_never_takes_a_negative_value():
    clause = "flip int nat : bwd.  flip C N <- N == C."
    rules = "stage s = { r : cash C * flip C N -o n N. } #trace _ s {cash -1}."
    assert "`N` is never known here" in errors(INT + WORDS + clause + rules)[0].message


def test_a_negative_weight_is_no_move():
    text = INT + program("r [weight C] : cash C -o ().", "cash -2, cash 3")
    assert kernel_menu(text) == {"r 3": 3}


@pytest.mark.parametrize(
    ("premises", "labels"),
    [
        ("K in 1..3", ["r 1", "r 2", "r 3"]),
        ("K in 3..1", []),
        ("K in N - 1..N + 1 * n N", ["r 1 2", "r 2 2", "r 3 2"]),
        ("n K * K in 0..99999999999", ["r 2"]),
        ("n K * K in 3..4", []),
        ("K in -1..0", ["r -1", "r 0"]),
        ("K in (min 1 5)..2 * ~n K", ["r 1"]),
        ("~(K in 1..3 * n K)", []),
    ],
)
def test_an_interval_has_one_match_for_each_number(premises, labels):
    assert list(kernel_menu(INT + program(f"r : {premises} -o a.", "n 2"))) == labels


def test_a_type_may_list_its_constructors():
    text = """suit : type = hearts | spades.  card : type = joker | ace suit.  held card : pred.
        stage s = { r : C : card -o held C. }  #trace _ s {}."""
    assert list(kernel_menu(text)) == ["r (ace hearts)", "r (ace spades)", "r joker"]


def test_the_new_words_are_still_names():
    text = """
        t : type.  in : t.  to : t.  by : t.  min t t : t.  abs t : t.  -3 : t.
        in t t : pred.  Is t : pred.  by : pred.  caption : pred.  sent t t : pred.
        stage s = { by : in X in * Is in * by -o in (min X to) (abs -3) * caption. }
        #secret sent to by.
        #trace _ s { in by in, Is in, by }."""
    assert played(text).state == ["caption", "in (min by to) (abs -3)"]
    assert parse(text).setting.program.secrets[0].to is None


def test_an_inequality_with_a_shape_keeps_its_own_variables():
    text = """
        item : type.  stone : item.  box item : item.
        pile : type.  nil : pile.  on item pile : pile.
        holding pile : pred.  sorted pile : pred.
        unbox pile pile : bwd.
        unbox nil nil.
        unbox (on (box _) T) U <- unbox T U.
        unbox (on X T) (on X U) <- X <> box Y <- unbox T U.
        stage main = { sort : holding P * unbox P Q -o sorted Q. }
        #trace _ main { holding (on (box stone) PILE) }."""
    assert played(text.replace("PILE", "nil")).state == ["sorted nil"]
    assert played(text.replace("PILE", "(on stone nil)")).state == ["sorted (on stone nil)"]
    assert menu("r : n N * N <> s _ -o a.", "n 0, n 2") == {"r 0": 1}


def test_a_negative_natural_in_the_start_is_an_error_where_it_stands():
    [error] = errors(program("r : a * n N -o n (N + 5).", "n -3, a"))
    assert (error.message, error.text[error.column - 1 :][:2]) == ("`-3` is not a `nat`", "-3")


@pytest.mark.parametrize(
    "fact", ["n ann", "here 3", "hear ann", "here anne", "gone", "n (max a 1)"]
)
def test_any_other_ill_typed_start_plays_but_is_no_ground_for_an_analysis(fact):
    world = parse(program("r : a -o b.", f"a, {fact}"))
    assert world.warnings
    assert Session(world).step().label == "r"
    with pytest.raises(InputError, match="error: "):
        require_typed_start(world.setting)
    require_typed_start(parse(program("r : a -o b.", "a, n (max 1 2)")).setting)


def test_celf_translates_intervals_and_functions_and_names_signed_numbers():
    text = to_celf(parse(program("r : n N * K in 1..N -o n (max K 2) * n (abs (K - 3)).", "n 2")))
    assert all(f"{name}/nat " in text for name in ("within", "max", "distance"))
    for rule in ("r : cash C -o cash -C.", "r : n N * N - 3 < -1 -o a.", "r : K in -1..1 -o a."):
        with pytest.raises(InputError, match="a signed number has no translation"):
            to_celf(parse(INT + program(rule, "n 1")))
    players = to_celf(
        parse(program("r [by ann] : a -o b.", "a", "#secret b. #payoff ann = 1 : b."))
    )
    assert players.startswith("% Celf has no counterpart for: players (`by`), #payoff, #secret.")


def test_a_numeral_in_the_start_is_a_value_of_a_unary_type():
    text = (
        "u : type = o | i u.  has u : pred.  stage s = { has (i N) -o has N. } #trace 1 s {has 2}."
    )
    assert played(text).state == ["has (i o)"]


def test_the_kernel_adds_two_unknowns_and_refuses_an_endless_interval():
    assert kernel_menu(program("r : n N * n M * K == N + M -o a.", "n 1, n 1")) == {"r 1 1 2": 2}
    with pytest.raises(InputError, match="this interval holds more than 1,000,000 numbers"):
        parse(program("r : K in 0..1000000 -o a.")).setting.start().moves()


def test_builtin_int_declares_its_type_if_nothing_else_does():
    text = """#builtin INT money.  cash money : pred.
    stage s = { pay : cash N -o cash (N - 2). }  #trace 2 s {cash 1}."""
    session = Session(parse(text))
    session.advance()
    assert session.state == ["cash -3"]
    assert verify(session.certificate()).valid
