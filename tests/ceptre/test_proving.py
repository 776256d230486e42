"""`explore`, `prove`, and their certificates."""

import json
from fractions import Fraction
from math import inf

import pytest

from benchmarks import workloads
from playproof.ceptre import Session, explore, load, parse, prove
from playproof.ceptre.analysis.covering import Coverer
from playproof.ceptre.analysis.refining import finer_nets
from playproof.ceptre.kernel.loading import example_source
from playproof.verify import verify
from tests.ceptre.helpers import WORDS, program

PURSE = """
drawn : pred.  sheathed : pred.  gold : pred.
signature hero = {
  hero -o drawn * purse.  hero -o sheathed * purse.  purse -o gold * purse.  purse -o ().
}
stage s = { loot : drawn -o drawn * gold * gold. %s }
#trace _ s {%s}.
"""


@pytest.mark.parametrize(("size", "states"), [(4, 125), (5, 866), (6, 7057), (7, 65_990)])
def test_the_states_of_blocks(size, states):
    found = explore(parse(workloads.blocks(size).source()))
    assert (found.states, found.complete, found.dead_ends) == (states, True, 0)


def test_explore_gives_a_shortest_play_dead_ends_and_unused_rules(cli, tmp_path):
    rules = "up : n N * N < 6 -o n (N + 1). jump : n 1 -o n 5. idle : a -o b."
    (tmp_path / "p.cep").write_text(program(rules, "n 0"))
    files = ["--svg", "g.svg", "--dot", "g.dot", "--proof", "p.json"]
    result = cli("explore", "p.cep", "--goal", "n 6", "--json", *files).json
    assert result["goal"] == {"reachable": True, "moves": ["up 0", "jump", "up 5"]}
    assert [result[key] for key in ("states", "dead_ends", "unfired")] == [7, 1, ["idle"]]
    assert (tmp_path / "g.dot").read_text().count(" -> ") == 7
    assert "jump" in (tmp_path / "g.svg").read_text()
    assert verify(tmp_path / "p.json").valid
    assert cli("explore", "p.cep", "--goal", "n 7", "--json").json["goal"]["reachable"] is False


def test_quiescing_helps_a_goal_but_not_the_odds():
    world = parse(program("r : a -o b.", "a", "#interactive main. qui * stage main * a -o c."))
    found = explore(world, goal="c", odds="c")
    assert (found.moves, found.odds) == (["(quiesce)", "`anon0"], {"c": 0})


@pytest.mark.parametrize(("top", "exact"), [(10, True), (300, False)])
def test_the_odds_of_the_gamblers_ruin(top, exact):
    rules = f"win [weight 2] : n N * N > 0 * N < {top} -o n (N + 1)."
    rules += f"lose : n (N + 1) * N < {top - 1} -o n N."
    odds = explore(parse(program(rules, "n 3")), odds=f"n {top}").odds[f"n {top}"]
    expected = (1 - Fraction(1, 2) ** 3) / (1 - Fraction(1, 2) ** top)
    assert odds == (expected if exact else pytest.approx(float(expected), abs=1e-12))


def test_play_that_never_ends_counts_for_no_outcome():
    found = explore(parse(program("a -o b. a -o c. c -o d. d -o c.", "a")), odds=["b", "c"])
    assert (found.odds, found.ends) == ({"b": Fraction(1, 2), "c": 0}, Fraction(1, 2))


@pytest.mark.parametrize("limit", [["--max-states", 50], ["--seconds", 0.2]])
def test_a_limit_gives_status_3_and_what_was_learnt(cli, tmp_path, limit):
    (tmp_path / "p.cep").write_text(program("r : n N -o n (N + 2). t : a -o b.", "n 0"))
    found = cli("explore", "p.cep", *limit, "--json", status=3).json
    assert not found["complete"]
    assert "t" in found["unfired"]
    assert "limit" in found["limit"]
    never = ["--never", "n N * N mod 2 == 1", "--seconds", 0.5]
    answer = cli("prove", "p.cep", *never, *limit, "--json", status=3).json
    assert answer["verdict"] == "unknown"
    assert len(answer["invariants"][0]["reasons"]) >= 2


def test_the_team_games_invariants_hold_for_unbounded_attack_values(cli):
    answer = cli("prove", "skirmish", "--proof", "p.json", "--json").json
    assert [(each["name"], each["verdict"]) for each in answer["invariants"]] == [
        (name, "proved") for name in ("two_turns", "teamless", "unarmed")
    ]
    assert all(each["inequalities"] for each in answer["invariants"])
    assert "turn P * turn P" in cli("verify", "p.json", "--against", "skirmish").stdout


def test_a_seeded_bug_yields_a_shortest_counterexample():
    text = example_source("skirmish").text.replace(
        "* waiting P -o turn P", "* $waiting P -o turn P"
    )
    proof = prove(parse(text, never="turn P * turn P"))
    # Blue passes at once; yellow is then readied twice.
    assert (proof.verdict, len(proof.moves), proof.moves[0]) == ("violated", 4, "(quiesce)")
    assert verify(proof.certificate).valid


def test_a_signature_that_every_rule_preserves_is_proved():
    [finding] = prove(parse(PURSE % ("vain : drawn * sheathed -o ().", "drawn"))).findings
    assert (finding.verdict, finding.inductive) == ("proved", True)
    assert "Z3" in finding.reasons[0]
    assert finding.warnings == ["no derivable state lets `vain` fire"]


def test_not_inductive_is_told_apart_from_violated():
    buy = "buy : gold * gold * gold -o drawn."
    real = prove(parse(PURSE % (buy, "drawn")))
    assert (real.verdict, real.moves) == ("violated", ["loot", "loot", "buy"])
    assert verify(real.certificate).valid
    # The sword is never drawn, so `drop` never fires, but there is no end to the states.
    rules = "drop : drawn -o (). find : $sheathed -o gold."
    answer = prove(parse(PURSE % (rules, "sheathed")), max_states=200).to_json()
    assert (answer["verdict"], answer["inductive"]) == ("unknown", False)


def test_a_nonterminal_that_the_seed_cannot_reach_derives_nothing():
    text = WORDS + "signature g = { top -o a. loop -o b * loop. loop -o (). }"
    assert prove(parse(text + "stage m = { a -o a * b. } #trace _ m {a}.")).verdict == "violated"


def test_mutual_exclusion_with_any_number_of_workers():
    rules = "hire : () -o a. enter : a * b -o c. leave : c -o a * b."
    [finding] = prove(parse(program(rules, "b"), never="c * c")).findings
    assert (finding.verdict, finding.inequalities) == ("proved", ["[b] + [c] <= 1"])


def test_an_abstraction_never_passes_off_a_counterexample_of_its_own():
    rules = "tick : n N -o n (N + 1). r : a * n N * N < 0 -o b."
    assert prove(parse(program(rules, "a, n 0"), never="b"), seconds=1).verdict != "violated"


def with_numbers(rules, start, never):
    """A program in which `n` grows without end."""
    stage = f"stage main = {{ tick : n N -o n (N + 1). {rules} }} #trace _ main {{n 0, {start}}}."
    return parse(f"{WORDS} m nat : pred.  top nat : pred.  {stage}", never=never)


@pytest.mark.parametrize(
    ("rules", "start", "never"),
    [
        ("up : m M * M < 5 -o m (M + 1).", "m 0", "m M * M > 5"),
        ("up : m M * M < 5 -o m (M + 2).", "m 0", "m 3"),
        ("hit : m M * $n N -o m (M - N).", "m 9", "m M * M > 9"),
        ("wrap : m _ * $n N -o m (N mod 7).", "m 0", "m 7"),
        ("heal : m M * $top T * M < T -o m (M + 1).", "m 0, top 4", "m M * M > 4"),
        ("up : m M * M < 5 -o m (M + 1). win : m 6 -o b.", "m 0", "b"),
        ("up : m 0 -o m 1. down : m 1 -o m 0.", "m 0", "m 0 * m 1"),
    ],
)
def test_small_numbers_are_kept_beside_one_that_grows(rules, start, never):
    proof = prove(with_numbers(rules, start, never), max_states=50)
    assert proof.verdict == "proved"
    assert verify(proof.certificate).valid


@pytest.mark.parametrize(
    ("rules", "start", "never"),
    [
        ("hit : m M * $n N * N > 9 -o m (M - (N - 9)).", "m 9", "m 2"),
        ("wrap : m _ * $n N * N > 40 -o m (N mod 7).", "m 0", "m 6"),
        ("copy : m _ * $n N * N > 40 -o m (N mod 0).", "m 0", "m M * M > 0"),
        ("up : m M -o m (M + 1).", "m 0", "m M * M > (7 * 7)"),
    ],
)
def test_keeping_numbers_hides_no_violation(rules, start, never):
    world = with_numbers(rules, start, never)
    assert explore(world, goal=never, max_states=2000).moves
    pattern = world.setting.invariants[0].pattern
    nets = finer_nets(world.setting, pattern, inf)
    assert not any(Coverer(net).prove(pattern, inf) for net in nets)


def altered(certificate, tmp_path, change):
    path = tmp_path / "c.json"
    certificate.write(path)
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))
    verdict = verify(path)
    assert not verdict.valid
    return verdict.reason


def test_an_altered_play_is_refused_with_the_failing_step(tmp_path):
    session = Session(load("caravan"), seed=1)
    session.advance(auto=True)

    def reason(change):
        return altered(session.certificate(), tmp_path, lambda d: change(d["evidence"]))

    assert reason(lambda e: e["moves"].insert(2, "won red 30")).startswith("step 3 (`won red 30`)")
    assert "not the one recorded" in reason(lambda e: e["state"].append("up red"))
    assert "does not violate" in reason(lambda e: e.update(ended="violated", violated="both_up"))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("leave : c -o a * b", "leave : c -o b * b", "`leave`"),
        ("main {b}", "main {b, b}", "start"),
        ("twice : c * c", "twice : c", "twice"),
    ],
)
def test_a_linear_invariant_is_refused_for_a_changed_program(tmp_path, old, new, reason):
    rules = "hire : () -o a. enter : a * b -o c. leave : c -o a * b."
    proof = prove(parse(program(rules, "b", "#never twice : c * c.")))

    def change(document):
        document["problem"]["source"] = document["problem"]["source"].replace(old, new)

    assert reason in altered(proof.certificate, tmp_path, change)


@pytest.mark.parametrize(
    ("numbers", "reason"),
    [
        ({"largest": 8}, "argument 1 of `m` has no known bound"),
        ({"arguments": []}, "nothing rules"),
    ],
)
def test_a_proof_is_refused_without_the_numbers_that_it_kept(tmp_path, numbers, reason):
    proof = prove(with_numbers("hit : m M * $n N -o m (M - N).", "m 9", "m 10"), max_states=50)

    def change(document):
        document["evidence"]["proofs"][0]["numbers"].update(numbers)

    assert reason in altered(proof.certificate, tmp_path, change)


def test_a_claim_of_too_many_states_is_not_checked_for_ever(cli, tmp_path):
    text = program("r : n N * N < 4 -o n (N + 2). t [priority -1] : n 0 -o a.", "n 0", "#never a.")
    stored = prove(parse(text)).certificate.dumps()
    assert '"positions": 3' in stored
    endless = stored.replace('"positions": 3', '"positions": 1000000000').replace(" * N < 4", "")
    (tmp_path / "c.json").write_text(endless)
    assert "at most 2,000,000 states" in cli("verify", "c.json", status=3).stderr
