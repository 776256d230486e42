import json
from pathlib import Path

import pytest

from playproof.base.errors import PlayproofError
from playproof.base.stored import read_json
from playproof.catabot import join
from playproof.catabot.first_order.clausify import clausify, game_of
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.records import Split
from playproof.play.history import Play, SavedPlay
from playproof.proof.certificate import Certificate
from playproof.verify import verify
from tests.first_order.helpers import THEOREMS, claim, problem, solve

pytestmark = pytest.mark.kernel

SAMPLES = Path(__file__).parents[1] / "samples/first_order"


def altered(text, change):
    document = json.loads(solve(problem(text)).certificate().dumps())
    change(document["evidence"], document["problem"])
    return verify(Certificate.parse(json.dumps(document)))


def step(evidence, rule):
    return next(each for each in evidence["preparation"] if each["rule"] == rule)


def reuse_a_constant_as_skolem_symbol(evidence, _):
    evidence.update(json.loads(json.dumps(evidence).replace('"sk1"', '"e"')))


def define_an_old_predicate(evidence, _):
    evidence.update(json.loads(json.dumps(evidence).replace('"def1"', '"a"')))


@pytest.mark.parametrize(
    ("text", "change", "reason"),
    [
        ("syllogism", lambda e, _: e["moves"].pop(), "do not reach the empty clause"),
        ("syllogism", lambda e, _: e["moves"].insert(0, "mate 1 1 0 0"), "step 1 ('mate 1 1 0 0')"),
        ("syllogism", lambda e, _: e["givens"][0]["literals"].pop(), "clause 0 does not follow"),
        (
            "syllogism",
            lambda e, _: e["givens"][1].update(parent="conjecture1"),
            "clause 1 does not",
        ),
        ("syllogism", lambda _, p: p["statements"][2].update(formula=False), "negated conjecture"),
        ("drinker", lambda e, _: step(e, "normalize").update(formula=False), "by `normalize`"),
        ("drinker", lambda e, _: step(e, "skolemize").update(formula=False), "by `skolemize`"),
        ("group", reuse_a_constant_as_skolem_symbol, "a Skolem symbol is not new"),
        ("equivalences", define_an_old_predicate, "the defined predicate a is not new"),
        ("equivalences", lambda e, _: step(e, "fold").update(formula=False), "by `fold`"),
        ("equivalences", lambda e, _: step(e, "direction").update(formula=False), "`direction`"),
        ("P(a) |- P(b)", lambda e, _: e["facts"].clear(), "premise1 is false in the model"),
        ("P(a) |- P(b)", lambda e, _: e["values"].clear(), "the conjecture is true in the model"),
    ],
)
def test_an_altered_certificate_is_refused_at_its_step(text, change, reason):
    verdict = altered(text, change)
    assert not verdict.valid
    assert reason in verdict.reason


def test_a_skolem_term_must_depend_on_its_variables():
    """With a constant for y, "everyone has someone" would give "someone has themselves"."""
    text = "forall x. exists y. P(x, y) |- exists z. P(z, z)"
    assert solve(problem(text)).status == "satisfiable"
    honest = json.dumps(clausify(problem(text)).to_json())
    forged = json.loads(honest.replace('["sk1", "x"]', '["sk1"]'))
    evidence = {**forged, "moves": ["mate 0 1 0 0"]}
    kind = "catabot-first-order-refutation"
    verdict = verify(Certificate.make(kind, problem(text).to_json(), evidence))
    assert "by `skolemize`" in verdict.reason


def test_naming_keeps_a_chain_of_equivalences_small():
    chain = " <-> ".join(f"p{number}" for number in range(40))
    assert len(clausify(problem(chain)).givens) <= 6 * 40


def test_a_certificate_concerns_only_its_own_problem(tmp_path):
    certificate, path = solve(problem("syllogism")).certificate(), tmp_path / "pets.p"
    text = """fof(b, axiom, 'Cat'(tom)). fof(a, axiom, ![Y]: ('Cat'(Y) => 'Purrs'(Y))).
              fof(c, conjecture, 'Purrs'(tom))."""
    path.write_text(text)
    assert verify(certificate, against=path).valid
    path.write_text(text.replace("conjecture", "axiom"))
    assert not verify(certificate, against=path).valid


def test_a_proof_reads_in_the_problems_own_names():
    game = game_of(problem(THEOREMS["syllogism"]))
    state = game.start()
    for move in ("mate 0 2", "mate 0 1", "mate 4 2"):
        state = game.apply(state, move)
    proof = game.proof(state)
    assert (game.steps(state), proof.length) == (3, 2)
    assert proof.text().splitlines()[-2:] == [
        "7. Purrs(tom)                    resolve 5, 2 on Cat(X)",
        "8. false                         resolve 7, 6 on Purrs(tom)",
    ]
    assert [node.role for node in proof.graph().nodes][-1] == "goal"
    with pytest.raises(PlayproofError, match="not as lrat"):
        proof.export("lrat")


def test_stored_samples_still_open():
    assert "by a refutation" in verify(SAMPLES / "refutation.json").claim
    assert "by a model of 2 elements" in verify(SAMPLES / "model.json").claim
    saved = SavedPlay.read(SAMPLES / "play.json")
    assert Play.resume(saved, FirstOrderGame.kind, FirstOrderGame.from_setup).outcome == "won"
    whole = Split.from_json(read_json(SAMPLES / "split.json"))
    assert "entail" in claim(join(whole, {level.name: level.solution for level in whole.levels}))
