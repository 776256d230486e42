"""What `prove` answers, by each of its methods and within its limits."""

from itertools import combinations
from unittest.mock import Mock

import pytest
import z3

from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import InputError
from playproof.ceptre import load, parse, prove
from playproof.ceptre.analysis.induction.houdini import prove_by_induction
from playproof.ceptre.analysis.refining import NetProof, Refiner
from playproof.ceptre.analysis.smt import decide
from playproof.ceptre.frontend.files import example_source
from playproof.ceptre.kernel import exhaustion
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
    rules = "tick : n N -o n (N + 1). r : a * n N * N < N -o b."
    assert prove(parse(program(rules, "a, n 0"), never="b"), max_states=50).verdict == "proved"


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
        ("wrap : m _ * $n N * N > 4 -o m (N mod 7).", "m 0", "m 6"),
        ("copy : m _ * $n N * N > 4 -o m (N mod 0).", "m 0", "m M * M > 0"),
        ("up : m M -o m (M + 1).", "m 0", "m M * M > (7 * 7)"),
    ],
)
def test_keeping_numbers_hides_no_violation(rules, start, never):
    world = with_numbers(rules, start, never)
    assert prove(world).verdict == "violated"
    pattern = world.setting.invariants[0].pattern
    assert not isinstance(Refiner(world.setting).prove(pattern), NetProof)
    assert prove_by_induction(world.setting, pattern).escape


def test_a_repeated_variable_under_a_negation_denies_only_equal_arguments():
    text = """
        nat : type.  #builtin NAT nat.  score nat nat : pred.  playing : pred.  lost : pred.
        stage main = {
          concede : $playing * score Us Them -o score Us (Them + 1).
          whistle : playing * $score _ Them * Them > 3000 * ~score X X -o lost.
        }
        #trace _ main { playing, score 0 1 }."""
    proof = prove(parse(text, never="lost"))
    assert (proof.verdict, len(proof.moves)) == ("violated", 3001)


@pytest.mark.parametrize(
    ("rules", "start", "never"),
    [
        ("t : a * ~(m M * M > 0) -o b. u : m (M + 1) -o m M.", "a, m 3", "b * m (_ + 1)"),
        ("roll : m _ * K in 1..6 -o m K.", "m 1", "m 0"),
        ("grow : m M -o m (M + 2).", "m 0", "m 1"),
        ("cap : m _ * $n N -o m (min N 4).", "m 0", "m 5"),
        ("pick : m _ * $n N * N < 3 -o m N.", "m 0", "m 3"),
    ],
)
def test_counts_see_negations_ranges_and_bounds(rules, start, never):
    proof = prove(with_numbers(rules, start, never), max_states=50)
    assert proof.verdict == "proved"
    assert verify(proof.certificate).valid


def test_signed_numbers_are_kept_too():
    text = """
        int : type.  #builtin INT int.  cash int : pred.  day int : pred.
        stage s = { tick : day D -o day (D - 1).  spend : cash C * C > -5 -o cash (C - 2). }
        #trace _ s {cash 3, day 0}."""
    proof = prove(parse(text, never=["cash C * C < -5", "day 1"]), max_states=50)
    assert proof.verdict == "proved"
    assert all(finding.certificate for finding in proof.findings)
    assert verify(proof.certificate).valid
    assert prove(parse(text, never="cash -5")).moves == [
        "spend 3",
        "spend 1",
        "spend -1",
        "spend -3",
    ]


@pytest.mark.parametrize(
    ("rules", "start", "never"),
    [
        ("up : m M -o m (M + 2).", "m 0", "m M * M mod 2 == 1"),
        ("both : m M * top T -o m (M + 1) * top (T + 2).", "m 0, top 0", "m M * top T * M > T"),
        ("stop [priority 1] : m 5000 -o b. up : m M -o m (M + 1).", "m 0", "m M * M > 5000"),
        ("first [priority 1] : a -o c. then : d -o b.", "a, d", "a * b"),
    ],
)
def test_induction_proves_what_depends_on_growing_numbers(rules, start, never):
    setting = with_numbers(rules, start, never).setting
    assert prove_by_induction(setting, setting.invariants[0].pattern).escape is None


def test_a_proof_by_induction_says_that_it_has_no_certificate(cli, tmp_path):
    rules = "pay : score P (N + 1) * n M -o score P N * n (M + 1). hire : () -o a."
    rules += "earn : score P N * n (M + 1) -o score P (N + 1) * n M."
    (tmp_path / "p.cep").write_text(program(rules, "score ann 4000, score bo 0, n 1000"))
    never = ["--never", "score _ N * N > 5000", "--max-states", 50]
    result = cli("prove", "p.cep", *never, "--seconds", 12, "--proof", "p.json", "--json")
    [finding] = result.json["invariants"]
    assert (finding["verdict"], finding["checkable"]) == ("proved", False)
    assert "`verify` cannot check" in finding["reasons"][0]
    assert finding["inequalities"][0].endswith(" = 5000")
    assert "p.json is not written" in result.stderr


def test_rules_that_cannot_affect_the_pattern_are_never_ground():
    people = " | ".join(f"p{number}" for number in range(40))
    text = f"""
        nat : type.  #builtin NAT nat.  person : type = {people}.
        met person person : pred.  day nat : pred.
        stage town = {{
          meet : P : person * Q : person -o met P Q.
          tell : met P Q * met Q R * met R S * met S T -o met P T.
          dawn : day N -o day (N + 1).
        }}
        #trace _ town {{ day 0 }}."""
    proof = prove(parse(text, never="day _ * day _"), max_states=1)
    assert proof.findings[0].inequalities == ["[day _] <= 1"]
    assert proof.certificate.evidence.value["proofs"][0]["slice"]["predicates"] == ["day"]


def test_a_walker_on_a_large_map_is_in_one_place():
    cells = " | ".join(f"c{number}" for number in range(900))
    roads = " ".join(f"road c{n} c{n + step}." for step in (1, 30) for n in range(900 - step))
    text = f"""cell : type = {cells}.  road cell cell : bwd.  {roads}  at cell : pred.
        stage s = {{ go : at X * road X Y -o at Y. }}  #trace _ s {{ at c0 }}."""
    proof = prove(parse(text, never="at X * at Y * X <> Y"), max_states=1)
    assert proof.findings[0].inequalities == ["[at _] <= 1"]


def test_with_no_time_nothing_is_said_to_have_been_tried(cli):
    answer = cli("prove", "skirmish", "--never", "winner blue", "--seconds", 0, "--json", status=3)
    assert answer.json["invariants"][0]["reasons"] == ["there was no time to try anything"]


def test_unknown_says_what_each_method_did(monkeypatch):
    monkeypatch.setattr("playproof.ceptre.analysis.proving._STEPS", 10)
    rules = "up : n N -o n (N + 1). far : $n N * N == 1000000 -o b."
    [finding] = prove(parse(program(rules, "n 0"), never="b"), max_states=50).findings
    assert finding.verdict == "unknown"
    search, counts, induction, plays = finding.reasons
    assert search == "a search met no violation before the limit of 50 states was reached"
    assert counts.startswith("counting facts cannot rule it out")
    assert induction == "induction with Z3 could not show that `far` keeps it"
    assert plays == "300 random plays of up to 10 steps found no violation"


def test_invariants_that_share_a_name_are_each_decided():
    world = parse(program("r : a -o b.", "a", "#never c : b."), never="c")
    proof = prove(world)
    assert verify(proof.certificate).claim.endswith("matches `c`")
    text = WORDS + "#never c. signature c = { a. } stage s = { a -o b. } #trace _ s {a}."
    assert [each.verdict for each in prove(parse(text)).findings] == ["proved", "violated"]


def test_a_play_beyond_the_limit_of_the_trace_counts_with_a_warning():
    text = program("a -o b. b -o c.", "a").replace("#trace _", "#trace 1")
    [finding] = prove(parse(text, never="c")).findings
    assert finding.verdict == "violated"
    assert finding.warnings == ["`run` stops before that, at the `#trace`'s limit of 1"]


def test_an_ill_typed_start_gets_no_answer():
    with pytest.raises(InputError, match="-3"):
        prove(parse(program("r : n N -o n (N + 5).", "n -3"), never="n 2"))


def test_z3_stops_at_the_end_of_the_budget_and_at_ctrl_c(monkeypatch):
    def hard():
        solver, pigeons = z3.SimpleSolver(), z3.Ints(" ".join(f"p{n}" for n in range(30)))
        solver.add([a != b for a, b in combinations(pigeons, 2)])
        solver.add([z3.Or([pigeon == hole for hole in range(29)]) for pigeon in pigeons])
        return solver

    def press_ctrl_c(futures, seconds):
        monkeypatch.undo()
        raise KeyboardInterrupt

    with Budget(0.2), pytest.raises(OutOfTime):
        decide(hard(), None)
    monkeypatch.setattr("playproof.ceptre.analysis.smt.wait", press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        decide(hard(), None)


def test_slices_prove_the_invariants_of_a_story_world(shared):
    setting = load(shared / "data" / "games" / "story.cep").setting
    patterns, refiner = dict(setting.invariants), Refiner(setting)
    for name in ("two_places", "two_owners", "incest", "two_debts", "late"):
        assert isinstance(refiner.prove(patterns[name]), NetProof), name


def test_a_certificate_needs_only_one_checker_and_one_visit_to_the_states(monkeypatch):
    # Counting knows nothing of priorities, so only a search shows that `b` is never made.
    rules = "first [priority 1] : a -o c.  second : a -o b."
    proof = prove(parse(program(rules, "a") + "#never a * c.  #never b."))
    entries = proof.certificate.evidence.value["proofs"]
    assert ["positions" in entry for entry in entries] == [True, True]
    monkeypatch.setattr(exhaustion, "reachable", visit := Mock(wraps=exhaustion.reachable))
    assert verify(proof.certificate).valid
    assert visit.call_count == 1
