"""The checker of invariant certificates: what it accepts, and each reason for a refusal."""

import json
from pathlib import Path

import pytest

from playproof.base.errors import LimitReached, PlayproofError
from playproof.ceptre import Session, load, parse
from playproof.ceptre.kernel.boxes import Box
from playproof.ceptre.kernel.grammars import derives
from playproof.ceptre.kernel.net import Net
from playproof.ceptre.kernel.places import Abstraction
from playproof.ceptre.kernel.terms import Fact, Facts
from playproof.proof.certificate import Certificate
from playproof.verify import verify
from tests.ceptre.helpers import WORDS, program

pytestmark = pytest.mark.kernel

SAMPLES = Path(__file__).parents[1] / "samples"
MUTEX = program(
    "hire : () -o a. enter : a * b -o c. leave : c -o a * b.", "b", "#never bad : c * c."
)
ONE_KEY = {"weights": {"b": 1, "c": 1}, "bound": 1}


def check(source, proof, **problem):
    setting = {"name": "p.cep", "source": source, "trace": 1, "interactive": [], "never": []}
    proofs = [{"name": "bad", "inequalities": [], "boxes": [], **proof}]
    return verify(Certificate.make("ceptre-invariant", setting | problem, {"proofs": proofs}))


def box(least, most=None):
    return {"least": least, "most": most or {}}


def test_inequalities_and_boxes_each_prove_mutual_exclusion():
    claim = "no play of p.cep ever reaches a state that matches `c * c`"
    assert check(MUTEX, {"inequalities": [ONE_KEY]}).claim == claim
    boxes = [box({"c": 2}), box({"b": 1, "c": 1}), box({"b": 2}), box({"never made": 1})]
    assert check(MUTEX, {"boxes": boxes}).claim == claim
    kept = {"predicates": ["b", "c"], "arguments": [], "largest": 0}
    assert check(MUTEX, {"inequalities": [ONE_KEY], "slice": kept}).claim == claim


@pytest.mark.parametrize(
    ("proof", "reason"),
    [
        ({}, "nothing rules out a state with {c}"),
        ({"inequalities": [ONE_KEY | {"bound": 0}]}, "inequality 1 fails at the start"),
        ({"inequalities": [{"weights": {"c": 1}, "bound": 1}]}, "is not kept by `enter`"),
        ({"inequalities": [{"weights": {"a": -1}, "bound": 0}]}, "is not kept by `enter`"),
        ({"boxes": [box({"b": 1})]}, "box 1 holds the start"),
        ({"boxes": [box({"c": 2})]}, "box 1 can be entered by `enter`"),
        ({"boxes": [box({}, {"b": 0})]}, "box 1 can be entered by `enter`"),
        ({"name": "good"}, "the program has no invariant `good`"),
        ({"namesake": 1}, "the program has no invariant `bad`"),
        ({"positions": 3}, "there are not exactly 3 positions"),
        (
            {
                "inequalities": [ONE_KEY],
                "slice": {"predicates": ["c"], "arguments": [], "largest": 0},
            },
            "is not kept by `enter`",
        ),
    ],
)
def test_a_faulty_proof_is_refused_with_its_reason(proof, reason):
    verdict = check(MUTEX, proof)
    assert not verdict.valid
    assert reason in verdict.reason


@pytest.mark.parametrize("denied", ["pair X X", "pair _ 2", "(pair _ N * N > 1)", "!pair _ _"])
def test_a_negation_empties_no_place_that_holds_facts_which_it_allows(denied):
    source = program(f"go : a * ~{denied} -o b.", "a, pair 0 1", "#never bad : b.")
    source = source.replace("stage main", "pair nat nat : pred. stage main")
    forged = {
        "numbers": {"arguments": [["pair", 0]], "largest": 1},
        "inequalities": [{"weights": {"pair 0 _": -1}, "bound": -1}],
        "boxes": [box({"b": 1})],
    }
    assert "can be entered by `go`" in check(source, forged).reason
    assert check(source.replace(f"~{denied}", "~pair _ _"), forged).valid


def test_the_claim_names_what_it_assumes():
    source = program("r : a -o b.", "a", "#interactive main. #never bad : c. #trace _ main {b}.")
    assert check(source, {"positions": 2}, trace=2).claim.endswith(
        "matches `c`, starting from trace 2, if no player ends the stage main early"
    )
    assert check(source, {"positions": 3}, trace=2, interactive=["main"]).valid


def test_names_cannot_pass_for_the_words_of_a_claim():
    source = WORDS + "says string : pred. stage s = {} #trace _ s {}."
    never = 'says "` or `a"'
    verdict = check(source, {"name": never}, name="x.cep is safe.\nNo play of y", never=[never])
    assert verdict.claim == (
        'no play of the program named "x.cep is safe.\\nNo play of y" '
        + "ever reaches a state that matches "
        + json.dumps(never)
    )


def test_exhaustion_finds_a_violation_and_knows_its_limits():
    source = program("r : a -o b.", "a", "#never bad : b.")
    assert "position 2 of the search violates it" in check(source, {"positions": 2}).reason
    sensing = program("r : a * key -o c.", "a", "#never bad : b.")
    sensing = sensing.replace("stage main", "key : sense. stage main")
    assert "sensors cannot be exhausted" in check(sensing, {"positions": 1}).reason
    with pytest.raises(LimitReached, match="at most 2,000,000 states"):
        check(MUTEX, {"positions": 10**9})


def test_a_signature_is_checked_in_every_state(monkeypatch):
    shape = """signature bad = {
        top -o a * more.  top -o b * last.  last -o ().
        more -o more * last.  more -o c * more.  more -o ().
    }"""
    source = program("r : a * c -o a.", "a, c, c", shape)
    assert check(source, {"positions": 3}).claim.endswith("the signature `bad` does not derive")
    assert "violates it" in check(source.replace("-o a.", "-o b."), {"positions": 3}).reason
    monkeypatch.setattr("playproof.ceptre.kernel.grammars.MAX_WORK", 3)
    with pytest.raises(LimitReached, match="too large to compare"):
        derives(parse(source).setting.program.grammars[0], Facts([Fact("c")] * 9))


def test_a_certificate_of_nothing_or_of_an_unknown_kind_shows_nothing():
    problem = parse(MUTEX).setup()
    assert (
        "no proof" in verify(Certificate.make("ceptre-invariant", problem, {"proofs": []})).reason
    )
    with pytest.raises(PlayproofError, match="unknown kind"):
        verify(Certificate.make("ceptre-hunch", problem, {}))
    with pytest.raises(PlayproofError, match="must be from 0 to 5,000"):
        check(MUTEX, {"numbers": {"arguments": [], "largest": -1}})


def net_of(source, *arguments):
    return Net(parse(source).setting, Abstraction(None, frozenset(arguments), 3))


def test_a_call_that_fails_on_values_which_no_play_gives_it_is_taken_to_hold():
    loop = "loops who : bwd. loops X <- loops X. stage main"
    rules = "r : here X * loops X -o gone X. t : a * ~(here X * loops X) -o b."
    net = net_of(program(rules, "a, here ann, here bo").replace("stage main", loop))
    assert {Fact("gone", ("ann",)), Fact("gone", ("bo",))} <= net.places.keys()
    assert not any(transition.guard.most for transition in net.transitions.all)


def test_a_type_that_unchecked_facts_have_opened_is_forgotten():
    boxes = "box : type. wrap who : box. has box : pred. stage main"
    net = net_of(program("r : here X -o has (wrap X).", "here dee").replace("stage main", boxes))
    assert {Fact("here", ("_",)), Fact("has", ("_",))} <= net.places.keys()


def test_a_comprehension_does_not_see_what_its_own_step_makes():
    source = program("r : a -o b * every { d * ~b -o c }.", "a, d", "#never bad : c.")
    assert Box({Fact("d"): 1}, {}) in [each.guard for each in net_of(source).transitions.all]


def test_two_numbers_in_one_range_need_not_be_equal():
    source = program("go : a * ~pair X X -o b.", "a, pair 7 8")
    source = source.replace("stage main", "pair nat nat : pred. stage main")
    [go] = net_of(source, ("pair", 0), ("pair", 1)).transitions.all
    assert go.guard.most == {}


def test_a_type_of_strings_is_not_finite_even_if_it_has_constants():
    source = """string : type.  hush : string.  says string : pred.  heard string : pred.
        stage s = { says S -o heard S.  () -o says "hello". }
        #never bad : heard S * S <> hush.  #trace _ s {}."""
    kept = {"predicates": ["heard"], "arguments": [["heard", 0]], "largest": 0}
    assert "nothing rules out" in check(source, {"slice": kept}).reason


def test_a_number_that_may_be_something_else_is_kept_only_where_it_is_known():
    source = program("r : score _ N -o n N.", "score ann 1").replace("who :", "inf : nat. who :", 1)
    assert Fact("n", (1,)) in net_of(source, ("score", 1), ("n", 0)).places
    with pytest.raises(LimitReached, match="argument 1 of `n` needs what was forgotten"):
        net_of(source, ("n", 0))


def test_numbers_beyond_the_largest_share_a_place():
    world = parse(program("r : n N -o n (N + 2).", "n 1"), never="n N * N > 100")
    net = Net(world.setting, Abstraction(frozenset({"n"}), frozenset({("n", 0)}), 3))
    assert [place.arguments for place in net.places] == [(1,), (3,), (">3",)]
    assert net.boxes(world.setting.invariants[0].pattern) == [Box({Fact("n", (">3",)): 1}, {})]


def test_a_net_that_grows_too_large_is_given_up(monkeypatch):
    monkeypatch.setattr("playproof.ceptre.kernel.net.MAX_PLACES", 2)
    with pytest.raises(LimitReached, match="the net needs over 2 places"):
        check(MUTEX, {"inequalities": [ONE_KEY]})


@pytest.mark.parametrize(
    "path", sorted(SAMPLES.glob("ceptre-invariant-*.json")), ids=lambda p: p.stem
)
def test_stored_proofs_still_verify(path):
    assert verify(path).valid


def test_a_certificate_concerns_only_its_own_program():
    assert verify(Session(load("caravan")).certificate(), against="caravan").valid
    assert not verify(Session(load("caravan")).certificate(), against="skirmish").valid


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda e: e["moves"].insert(2, "won red 30"), "step 3 (`won red 30`)"),
        (lambda e: e["state"].append("up red"), "not the one recorded"),
        (lambda e: e.update(ended="violated", violated="both_up"), "does not violate"),
    ],
)
def test_an_altered_play_is_refused_with_the_failing_step(change, reason):
    session = Session(load("caravan"), seed=1)
    session.advance(auto=True)
    certificate = session.certificate()
    change(certificate.evidence.value)
    assert reason in verify(certificate).reason
