import json
from pathlib import Path

import pytest

from playproof import catabot
from playproof.base.stored import read_json
from playproof.catabot.derived import load_rules
from playproof.catabot.folders import plays_in, read_split
from playproof.catabot.plays import open_play
from playproof.catabot.records import load_levels
from playproof.verify import Certificate, verify

pytestmark = pytest.mark.kernel

SAMPLES = Path(__file__).parents[1] / "samples/catabot"

CLAIMS = {
    "refutation": "the problem of 4 clauses is unsatisfiable, by 3 resolution steps",
    "model": "the problem of 2 clauses is satisfiable",
    "deduction": "`p` follows from 1 premise, by 2 steps of classical natural deduction",
    "countermodel": "`p` does not follow from 1 premise without the classical rule, "
    "by a countermodel of 2 worlds",
}


@pytest.mark.parametrize("name", CLAIMS)
def test_stored_certificates_are_valid(name):
    assert verify(SAMPLES / f"{name}.json") == (True, CLAIMS[name], "")


@pytest.mark.parametrize(
    ("name", "path", "value", "reason"),
    [
        (
            "refutation",
            "evidence/steps/1",
            [0, 0, 1],
            "step 2: clause 0 does not hold the literal -1",
        ),
        ("refutation", "evidence/steps/0", [9, 1, 1], "step 1: clause 9 does not exist yet"),
        ("refutation", "evidence/steps", [], "the empty clause is not among the 0 steps"),
        ("refutation", "problem/clauses/0", [1, 2, 3], "the empty clause is not among the 3 steps"),
        ("model", "evidence/model", [1, -1, 2], "the model makes atom 1 both true and false"),
        ("model", "evidence/model", [1, 2], "the model does not satisfy clause 1"),
        ("deduction", "problem/classical", False, "step 3: `reductio` is not a rule of intuit"),
        ("deduction", "evidence/steps/1/cites", [0, 0], "step 2: the antecedent of line 0 is not"),
        ("deduction", "evidence/steps/0/rule", "given", "step 1: the rule `unknown` does not"),
        ("deduction", "problem/conclusion", False, "no step reaches the conclusion"),
        ("countermodel", "problem/classical", True, "2 worlds are no countermodel in this logic"),
        ("countermodel", "evidence/worlds/1/true", [], "the premise premise1 fails in world 0"),
        ("countermodel", "evidence/worlds/0/true", [["p", 0]], "the conclusion holds in world 0"),
        ("countermodel", "evidence/worlds/1/later", [0, 1], "world 0 does not extend world 1"),
        ("countermodel", "evidence/worlds/0/later", [1], "world 0 must see itself"),
    ],
)
def test_an_altered_certificate_is_refused_with_the_place(name, path, value, reason):
    holder = document = json.loads((SAMPLES / f"{name}.json").read_text())
    *keys, last = (int(key) if key.isdigit() else key for key in path.split("/"))
    for key in keys:
        holder = holder[key]
    holder[last] = value
    verdict = verify(Certificate.parse(json.dumps(document)))
    assert not verdict.valid
    assert verdict.reason.startswith(reason)


@pytest.mark.parametrize(
    ("name", "text", "valid"),
    [
        ("refutation", "-1 -2 0\n2 1 0\n-1 2 0\n1 -2 0\n", True),
        ("refutation", "1 2 0\n-1 2 0\n1 -2 0\n", False),
        ("refutation", "~~p |- p", False),
        ("deduction", "~~p |- p", True),
        ("deduction", "~p |- p", False),
        ("deduction", "1 0\n", False),
    ],
)
def test_a_claim_must_concern_the_named_file(tmp_path, name, text, valid):
    (tmp_path / "problem").write_text(text)
    assert verify(SAMPLES / f"{name}.json", against=tmp_path / "problem").valid == valid


@pytest.mark.parametrize("name", ["propositional", "deduction"])
def test_stored_plays_and_splits_open(name):
    game, moves = open_play(SAMPLES / f"{name}.play.json")
    assert game.outcome(catabot.replay(game, moves)) == "won"
    whole = read_split(SAMPLES / f"{name}-split")
    followed = plays_in(SAMPLES / f"{name}-split", whole)
    plays = {level: play.moves for level, play in followed.items()}
    assert verify(catabot.join(whole, plays).certificate()).valid


def test_stored_levels_and_rules_open():
    (level,) = load_levels(read_json(SAMPLES / "deduction-split/level-001.json"))
    game = catabot.build_game(level.game, level.setup)
    (rule,) = load_rules(read_json(SAMPLES / "rules.json"))
    assert game.outcome(catabot.replay(game, rule.expand(game, game.start(), [0]))) == "won"
