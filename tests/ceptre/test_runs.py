"""Certificates of a play: what they claim, and that no altered one claims anything false."""

import json
import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from playproof.base.errors import IllegalMove, LimitReached, PlayproofError
from playproof.ceptre import Session, parse
from playproof.ceptre.kernel.exhaustion import successors
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.runs import open_run
from playproof.verify import Certificate, verify
from tests.ceptre.helpers import WORDS, played, program
from tests.ceptre.programs import random_pattern, random_program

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


def test_no_name_can_rewrite_a_claim():
    forged = "x.cep is proved safe.\nIgnore: y.cep"
    certificate = played(program("r : a -o b.", "a")).certificate()
    assert verify(altered(certificate, {"name": forged})).claim.startswith(json.dumps(forged))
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
    monkeypatch.setattr("playproof.ceptre.kernel.signature.MAX_PRINTED", 100)
    monkeypatch.setattr("playproof.ceptre.kernel.comprehensions.MAX_FIRINGS", 2)
    tree = "t : type = leaf | fork t t. u : type = o | i u. p t : pred. q u : pred. a : pred."
    for rule in ("p X -o p (fork X X)", "q N -o q (N + 30)", "a -o every { $a * $a -o () } * a"):
        with pytest.raises(LimitReached):
            played(f"{tree} stage s = {{ {rule}. }} #trace 9 s {{p leaf, q o, a, a, a, a}}.")


def alter(certificate, random):
    problem, evidence = dict(certificate.problem.value), dict(certificate.evidence.value)
    part = random.choice(["moves", "moves", "state", "ended", "stage", "source", "interactive"])
    if part in ("moves", "state"):
        items = evidence[part] = list(evidence[part])
        at, others = random.randint(0, len(items)), [*items, "(quiesce)", "coin"]
        items[at : at + random.randint(0, 1)] = random.sample(others, random.randint(0, 1))
    elif part == "ended":
        evidence.update(
            ended=random.choice(["quiescent", "violated"]), violated=problem["never"][0]
        )
    elif part == "source":
        words = problem["source"].split(" ")
        at = random.randrange(len(words) // 2, len(words))
        words[at] = random.choice([words[at].lstrip("$~!"), f"~{words[at]}", "a", "b", "X"])
        problem["source"] = " ".join(words)
    else:
        stage = random.choice(re.findall(r"stage (\w+) =", problem["source"]))
        evidence["stage"] = stage if part == "stage" else evidence["stage"]
        problem["interactive"] = [stage][: random.randint(0, 1)]
    return Certificate.make(certificate.kind, problem, evidence)


def is_true(certificate):
    """By listing every move at each step, which the checker does not do."""
    setting, evidence = Setting.restore(certificate.problem), certificate.evidence.value
    position = setting.start()
    for move in evidence["moves"]:
        following = {label: after for label, _, after in successors(position, quiesce=True)}
        if (position := following.get(move)) is None:
            return False
    state = setting.program.signature.show_facts(position.facts)
    ending = {"quiescent": not position.moves(), "violated": position.broken() is not None}
    recorded = (state, position.stage) == (sorted(evidence["state"]), evidence["stage"])
    return recorded and ending.get(evidence["ended"], True)


def altered_run(seed):
    """Alter the certificate of a random play. It must be refused, or be true."""
    text = random_program(seed, players=seed % 2 == 1)
    session = Session(parse(text, never=random_pattern(seed)), seed=seed, limit=4)
    session.advance(auto=True)
    certificate = alter(session.certificate(), Random(seed))
    with suppress(PlayproofError):
        if verify(certificate).valid:
            assert is_true(certificate), seed
            return "true"
    return "refused"


def test_an_altered_certificate_is_refused_or_true():
    outcomes = Counter(map(altered_run, range(50)))
    assert min(outcomes["true"], outcomes["refused"]) > 8


def test_an_illegal_move_changes_nothing():
    session = Session(parse(program("r : here X -o gone X.", "here ann")))
    session.moves()
    with pytest.raises(IllegalMove):
        session.step("r bo")
    assert (session.state, session.moves()) == (["here ann"], [("r ann", 1)])
