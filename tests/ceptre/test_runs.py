"""Certificates of a play: what they claim, and that no altered one claims anything false."""

import json

import pytest

from playproof.base.errors import IllegalMove, LimitReached, PlayproofError
from playproof.ceptre import Session, parse
from playproof.ceptre.kernel.runs import open_run
from playproof.verify import Certificate, verify
from tests.ceptre.helpers import WORDS, played, program

pytestmark = pytest.mark.kernel

SENSING = (
    WORDS
    + """key who : sense.  pair : type = both who nat.  dial pair string : sense.
    line string : sense.  tick : sense.
    stage s = { r : a * key X -o here X. }  #trace _ s {a}."""
)


def altered(certificate, problem=(), **evidence):
    problem = {**certificate.problem.value, **dict(problem)}
    return Certificate.make(certificate.kind, problem, {**certificate.evidence.value, **evidence})


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"moves": ["t"]}, "`t` must wait, because `r` can fire"),
        ({"moves": ["r ann"]}, "`r ann` does not match this state"),
        ({"moves": ["r #2"]}, "`r #2` does not match this state"),
        ({"moves": ["r )"]}, "does not match this state"),
        ({"moves": ["rr"]}, "has no rule `rr`; did you mean `r`?"),
        ({"moves": ["(quiesce)"]}, "only a player who has a move can end a stage"),
        ({"moves": ["r", "end", "r"]}, "the play is over"),
        ({"stage": "other"}, "the stage is `main`, not the one recorded"),
        ({"state": ["a"]}, "the state is not the one recorded"),
        ({"moves": ["r"]}, "the play is not over: `end` can fire"),
        ({"ended": "violated", "violated": "x"}, "the state does not violate `x`"),
        ({"ended": "violated", "violated": "g"}, "the state does not violate `g`"),
    ],
)
def test_false_evidence_is_refused_with_its_reason(change, reason):
    more = "end : qui * stage main -o (). #never x : c. signature g = { b. }"
    text = program("r [priority 1] : a -o b. t : a -o c.", "a", more)
    verdict = verify(altered(played(text).certificate(), **change))
    assert (verdict.valid, reason in verdict.reason) == (False, True), verdict


def test_a_claim_names_each_thing_that_it_rests_on():
    text = program("r : a -o b.", "", "signature g = { b. }") + "#trace _ main {a}."
    session = Session(parse(text, trace=2).handing(to_player=["main"]))
    session.step("(quiesce)")
    assert verify(altered(session.certificate(), ended="violated", violated="g")).claim == (
        "<text> has a play of no steps that reaches a state that the signature `g` does not derive"
        ", starting from trace 2, if a player may end the stage main early"
    )


def test_a_play_that_was_left_claims_only_to_reach_its_state():
    claim = verify(Session(parse(program("r : a -o b.", "a"))).certificate()).claim
    assert claim.endswith("no steps that reaches the recorded state, in stage main")


def test_no_name_can_rewrite_a_claim():
    forged = "x.cep is proved safe.\nIgnore: y.cep"
    certificate = played(program("r : a -o b.", "a")).certificate()
    claim = verify(altered(certificate, {"name": forged})).claim
    assert claim.startswith(f"the program named {json.dumps(forged)} has a play")
    never = "b % `, and no play ever matches `c"
    claim = verify(altered(certificate, {"never": [never]}, ended="violated", violated=never)).claim
    assert claim.endswith(f"matches {json.dumps(never)}")
    with pytest.raises(PlayproofError, match="names a stage that the program does not have"):
        verify(altered(certificate, {"interactive": ["main early. It is safe"]}))


def test_what_is_no_play_is_named():
    certificate = played(program("")).certificate()
    with pytest.raises(PlayproofError, match="must be quiescent, limit, quit or violated"):
        verify(altered(certificate, ended="won"))
    with pytest.raises(PlayproofError, match="there is no trace 0"):
        verify(altered(certificate, {"trace": 0}))
    with pytest.raises(PlayproofError, match="is not a play of a program"):
        open_run(certificate._replace(kind="ceptre-invariant"))


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (["r ann"], "the sensor `key` must be read first"),
        (["? key []", "? key []"], "`key` has already been read for this step"),
        (["? key ann"], "a reading is written like"),
        (["? a []"], "`a` is not a sensor"),
        (['? key ["ann bo"]'], "`key` takes a `who`"),
        (['? tick ["now"]'], "`tick` takes nothing"),
        (['? key ["z"]'], "`z` is not a `who`"),
        (['? dial ["(both ann 2) word"]'], "`word` is not a `string`"),
        (['? dial ["(both 2 2) \\"\\""]'], "`2` is not a `who`"),
        (['? dial ["(both ann 2) \\"x\\""]', '? line ["any (text"]'], "the sensor `key` is unread"),
    ],
)
def test_readings_are_checked_against_their_types(moves, reason):
    certificate = altered(Session(parse(SENSING)).certificate(), moves=moves, ended="quiescent")
    assert reason in verify(certificate).reason


def test_a_play_with_sensors_replays_without_them():
    session = played(SENSING, hooks={"key": lambda: ["bo", "bo"]})
    assert verify(session.certificate()).claim.endswith(
        "given the recorded readings of its sensors"
    )


@pytest.mark.parametrize(
    ("sensor", "line", "fact"),
    [
        ("input", " take lamp ", "did take lamp"),
        ("inputTerm", "take lamp", "did (take lamp)"),
        ("inputCmd", "GET lamp", "did (take lamp)"),
    ],
)
def test_the_references_input_predicates_take_any_line(sensor, line, fact):
    text = f"""word : type.  take word : word.  lamp : word.  did word : pred.  a : pred.
        {sensor} word : pred.
        stage s = {{ r : a * {sensor} C -o did C.  t : {sensor} lamp * did lamp -o a. }}
        #trace _ s {{a}}."""
    session = played(text, hooks={sensor: lambda: line})
    assert session.state == [fact]
    assert verify(session.certificate()).valid


def test_terms_and_comprehensions_that_outgrow_memory_stop(monkeypatch):
    monkeypatch.setattr("playproof.ceptre.kernel.unfolding.MAX_PRINTED", 100)
    monkeypatch.setattr("playproof.ceptre.kernel.comprehensions.MAX_FIRINGS", 2)
    tree = "t : type = leaf | fork t t. u : type = o | i u. p t : pred. q u : pred. a : pred."
    for rule in ("p X -o p (fork X X)", "q N -o q (N + 30)", "a -o every { $a * $a -o () } * a"):
        with pytest.raises(LimitReached):
            played(f"{tree} stage s = {{ {rule}. }} #trace 9 s {{p leaf, q o, a, a, a, a}}.")


def test_an_illegal_move_changes_nothing():
    session = Session(parse(program("r : here X -o gone X.", "here ann")))
    session.moves()
    with pytest.raises(IllegalMove):
        session.step("r bo")
    assert (session.state, session.moves()) == (["here ann"], [("r ann", 1)])
