import pytest

from playproof.base.errors import InputError
from playproof.ceptre import load, parse, to_celf
from tests.ceptre.helpers import WORDS, program


def lines(*parts):
    return to_celf(parse(program(*parts))).splitlines()


def test_stages_priorities_and_links_become_tokens():
    more = "stage two = {} go : qui * stage main * c -o stage two."
    written = lines("hi [priority 1] : a * $here X -o gone X. lo : b -o ().", "a, here bo", more)
    assert {
        "hi : stage/main * a * here X -o {stage/main * here X * gone X}.",
        "lo : stage/main/1 * b -o {stage/main}.",
        "go : stage/main/2 * c -o {stage/two}.",
        "qui/stage/main : after F o- stage/main o- (stage/main/1 -o {after F}).",
        "qui/stage/main/2 : after F o- stage/main/2 o- left F.",
        "#query * * 1 1 stage/main * a * here bo -o {after Final}.",
    } <= set(written)


def test_a_premise_that_may_be_persistent_has_two_forms():
    assert {
        "r : stage/main * a * b -o {stage/main * a}.",
        "r' : stage/main * !a/always * b -o {stage/main}.",
    } <= set(lines("r : $a * b -o ().", "a, !a, b"))


def test_arithmetic_becomes_relations_declared_before_use():
    written = lines("r : n N * N >= 1 -o n (N * N).", "n 2")
    rule = "r : stage/main * n N * !less/nat (s z) (s N) * !times/nat N N N/3"
    uses = [
        "plus/nat : nat -> nat -> nat -> type.",
        "times/nat/1 : times/nat (s A) B D <- times/nat A B C <- plus/nat B C D.",
        rule + " -o {stage/main * n N/3}.",
    ]
    assert [line for line in written if line in uses] == uses


def test_names_are_made_legal_and_distinct():
    text = "in : type. é : in. in in : pred. stage s = { in : in É -o (). } #trace _ s {in é}."
    written = to_celf(parse(text)).splitlines()
    assert {"in' : type.", "c#e9; : in'.", "in'' : in' -> type."} <= set(written)
    assert "in''' : stage/s * in'' X/0 -o {stage/s}." in written


def test_each_construct_without_a_translation_is_named(cli):
    text = (
        WORDS
        + """key : sense. beep : action. says string : pred.
        stage s = {
          a * ~b -o every { c -o d }.  key -o beep.  w [weight N] : n N -o ().  a -o says "hi".
        }
        #trace _ s {}."""
    )
    with pytest.raises(InputError) as raised:
        to_celf(parse(text))
    named = [d.message.partition(" has no")[0] for d in raised.value.diagnostics]
    assert named == [
        "negation",
        "a comprehension",
        "a sensor",
        "an action",
        "a weight that varies, and so may be 0,",
        "a string",
    ]
    assert "error: negation has no translation" in cli("celf", "skirmish", status=2).stderr
    assert "% Left out: the rule `victory`" in to_celf(load("skirmish"), partly=True)
