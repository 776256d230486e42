"""The certificates of `solve`, and their checker."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.stored import Field
from playproof.ceptre import parse, solve
from playproof.ceptre.analysis import solution as solutions
from playproof.ceptre.kernel.games import Game
from playproof.ceptre.kernel.sequences import SequenceForm
from playproof.ceptre.kernel.values import check_value, restore_question
from playproof.proof.certificate import Certificate
from playproof.verify import verify
from soak import values
from tests.ceptre.commands import GAMES, game, run, run_json
from tests.ceptre.random_games import HEAD

pytestmark = pytest.mark.kernel

SAMPLES = Path(__file__).parents[1] / "samples"

# Ann may wait for ever, or throw a die that wins one time in three. Bo may pay to stop her.
LOOP = (
    HEAD
    + """at int : pred. won : pred. stage s = {
      wait [by ann] : $at 0 -o ().  throw [by ann] : at 0 -o at 1.
      allow [by bo] : at 1 -o at 2.  concede [by bo] : at 1 -o won.
      hit : at 2 -o won.  miss [weight 2] : at 2 -o (). }
    strategy meek = { ~allow. }  strategy idle = { ~allow. ~concede. }
    #payoff ann = 1 : won.  #trace _ s {at 0}.  #trace _ s {at 2}."""
)


def altered(certificate, change):
    document = json.loads(certificate.dumps())
    change(document["problem"], *document["evidence"]["sides"])
    return Certificate.parse(json.dumps(document))


def test_the_command_writes_what_verify_accepts(tmp_path):
    proof = tmp_path / "value.json"
    assert run_json("solve", GAMES / "kuhn.cep", "--proof", proof)["certified"]
    claim = run_json("verify", proof, "--against", GAMES / "kuhn.cep")["claim"]
    assert claim == "in kuhn.cep, under best play, the value for `p1` is exactly -1/18"
    run("verify", proof, "--against", GAMES / "nim.cep", status=1)


@pytest.mark.parametrize(("name", "value"), [("value", "1/3"), ("value-secrets", "2/3")])
def test_the_samples_verify(name, value):
    assert verify(SAMPLES / f"ceptre-{name}-v1.json").claim.endswith(f"is exactly {value}")


@pytest.mark.parametrize(
    ("trace", "options", "ending"),
    [
        (1, {"player": "bo"}, "value for `bo` is exactly -1/3"),
        (2, {"goal": "won"}, "match of `won` for `ann` is exactly 1/3, starting from trace 2"),
        (1, {"strategies": {"bo": "meek"}}, "exactly 1, if `bo` keeps to `meek`"),
        (1, {"strategies": {"bo": "idle"}}, "exactly 2/3, if `bo` keeps to `idle`"),
        (1, {"strategies": {"at 1": "random"}}, "exactly 2/3, if `at 1` keeps to `random`"),
        (1, {"strategies": {"s": "random"}}, "exactly 2/3, if `s` keeps to `random`"),
    ],
)
def test_the_claim_says_all_that_was_assumed(trace, options, ending):
    assert check_value(solve(parse(LOOP, trace=trace), **options).certificate()).endswith(ending)


def test_a_file_of_rules_goes_into_the_certificate(tmp_path):
    (tmp_path / "meek.cep").write_text("~allow.\n")
    certificate = solve(parse(LOOP), strategies={"bo": str(tmp_path / "meek.cep")}).certificate()
    assert check_value(certificate).endswith(r'exactly 1, if `bo` keeps to "~allow.\n"')


def test_a_stage_that_was_handed_to_the_player_is_named():
    text = "a : pred. b : pred. stage s = { good : a -o b. bad : a -o (). } #trace _ s {a}."
    certificate = solve(parse(text).handing(to_player=["s"]), goal="b").certificate()
    assert check_value(certificate).endswith("exactly 1, if the player's stages are `s`")


def test_a_fixed_side_sees_no_secret_in_the_checker_either():
    cheat = "strategy cheat = { say : asked * $hidden S -o said S. }"
    world = parse((GAMES / "guess.cep").read_text() + cheat)
    solution = solve(world, strategies={"you": "cheat"})
    assert values.certified_bounds(solution.certificate()) == (Fraction(1, 2), Fraction(1, 2))
    assert "matches no move of `say`" in solution.warnings[0]


def test_a_long_fraction_is_given_with_its_error_bound():
    rules = (
        "stage s = { on [weight 6] : at N * N < 200 -o at (N + 1). off : at N * N < 200 -o (). }"
    )
    world = parse(f"{HEAD} at int : pred. {rules} #trace _ s {{at 0}}.")
    claim = check_value(solve(world, goal="~at _").certificate())
    assert claim.endswith(
        "between 0.999999999999 and 1.000000000000, so the error is at most 0.000000000001"
    )


def waiting_wins(problem, own, other):
    own.update(moves=["wait"], denominator=1, bounds=[1])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (waiting_wins, "a play that need never end"),
        (lambda problem, own, other: own["bounds"].__setitem__(0, 2), "bound 1 is more than"),
        (lambda problem, own, other: other["bounds"].__setitem__(-1, 9), "is more than its state"),
        (lambda problem, own, other: own["bounds"].pop(), "not one for each state"),
        (lambda problem, own, other: own["bounds"].append(0), "not one for each state"),
        (lambda problem, own, other: own.update(moves=["allow"]), "lacks a legal move"),
        (lambda problem, own, other: own.update(denominator=-3), "must be at least 1"),
        (lambda problem, own, other: problem.update(player="cy"), "not one of the program's"),
        (
            lambda problem, own, other: problem["sides"].append({"side": "bo", "strategy": "x"}),
            "not one of the program's strategies",
        ),
    ],
)
def test_false_evidence_is_refused(change, complaint):
    with pytest.raises(PlayproofError, match=complaint):
        check_value(altered(solve(parse(LOOP)).certificate(), change))


@pytest.mark.parametrize("weights", [[2, -1], [0, 0], [1]])
def test_odds_that_are_no_distribution_are_refused(weights):
    certificate = solve(game("guess")).certificate()
    with pytest.raises(PlayproofError, match="weights"):
        check_value(altered(certificate, lambda _, own, __: own.update(weights=[weights])))


def test_the_checker_stops_in_a_game_with_secrets_that_never_ends():
    problem = {**solve(game("guess")).certificate().problem.value}
    problem["source"] = problem["source"].replace("asked * S : side", "$asked * S : side")
    with pytest.raises(LimitReached, match="limit of 50 states"):
        SequenceForm(Game(restore_question(Field(problem, "problem"))), 50)


def test_altered_certificates_are_refused_or_true():
    for seed in range(1, 9):
        values.altered_certificate(seed)


def test_an_answer_that_cannot_be_certified_says_so(tmp_path, monkeypatch):
    solution = solve(parse(LOOP), strategies={"bo": lambda turn: "allow"})
    with pytest.raises(LimitReached, match="cannot hold the strategy of `bo`"):
        solution.certificate()
    monkeypatch.setattr(solutions, "CERTIFIED_STATES", 100)
    told = run("solve", GAMES / "nim.cep", "--proof", tmp_path / "value.json").stdout
    assert "not checked: the game is too large for a certificate" in told
    assert not (tmp_path / "value.json").exists()
