"""Deep terms, deep proofs, many rules, and whole examples."""

import pytest

from playproof.ceptre import load, parse, simulate
from playproof.ceptre.frontend.files import example_names
from playproof.verify import verify
from tests.ceptre.helpers import WORDS, played


def test_a_term_20_000_deep_is_read_built_matched_printed_and_verified():
    deep = "(cons " * 20_000 + "nil" + ")" * 20_000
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
