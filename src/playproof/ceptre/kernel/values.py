"""The checker of `solve`'s certificates. It solves nothing, and computes only with fractions.

The evidence has a strategy for each side. The player's shows how much they can make sure of, and
the opponent's shows that they can get no more, so the value lies between the two.
"""

import math
from decimal import Decimal
from fractions import Fraction
from json import dumps

from playproof.base.source import Source
from playproof.base.stored import Field
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.games import AT_RANDOM, Game, Question, find_seat
from playproof.ceptre.kernel.guarantees import check_guarantee
from playproof.ceptre.kernel.loading import restore_setting
from playproof.ceptre.kernel.players import player_names
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Restriction
from playproof.ceptre.kernel.restrictions import check_restriction
from playproof.ceptre.kernel.sequences import Behaviour, InformationSet, SequenceForm
from playproof.proof.certificate import Certificate

KIND = "ceptre-value"
MAX_NODES = 2_000_000  # of a game with secrets

_DIGITS = 12


def check_value(certificate: Certificate) -> str:
    """The claim that a certificate supports. Raises InvalidCertificate if it supports none."""
    question = _question(certificate.problem)
    low, high = value_bounds(certificate)
    setting = question.setting
    player = player_names(setting.program)[question.player]
    measure = "value"
    if question.goal is not None:
        measure = f"chance of ending in a match of {_quoted(question.goal.text)}"
    claim = f"in {_quoted(setting.program.source.name)}, under best play, the {measure} for "
    claim += f"{_quoted(player)} is {show_bounds(low, high)}"
    if setting.trace_number != 1:
        claim += f", starting from trace {setting.trace_number}"
    if setting.interactive != setting.program.interactive:
        claim += f", if the player chooses in the stages {_quoted(sorted(setting.interactive))}"
    for side in certificate.problem["sides"].items():
        how = side.get("rules") or side["strategy"]
        claim += f", if {_quoted(side['side'].text())} keeps to {_quoted(how.text())}"
    return claim


def value_bounds(certificate: Certificate) -> tuple[Fraction, Fraction]:
    """The least and the most that the evidence shows the value to be."""
    game = Game(_question(certificate.problem))
    own, other = certificate.evidence["sides"].items(2)
    if not game.question.setting.program.secrets:
        return _guarantee(game, 1, own), -_guarantee(game, -1, other)
    form = SequenceForm(game, MAX_NODES)
    low = -form.gains(1, _behaviour(form.sets[0], own))[0]
    return low, form.gains(0, _behaviour(form.sets[1], other))[0]


def _question(problem: Field) -> Question:
    setting = restore_setting(problem)
    players = player_names(setting.program)
    if problem["player"].text() not in players:
        raise problem["player"].error("is not one of the program's players")
    goal = problem.get("goal")
    return Question(
        setting,
        players.index(problem["player"].text()),
        None if goal is None else check_pattern(setting.program, goal.text(), "the goal"),
        [
            (find_seat(setting, side["side"].text()), _restriction(setting, side))
            for side in problem["sides"].items()
        ],
    )


def _restriction(setting: Setting, side: Field) -> Restriction:
    if rules := side.get("rules"):
        return check_restriction(setting.program, Source(rules.text(), "the strategy"))
    known = {"random": AT_RANDOM, **setting.program.strategies}
    if side["strategy"].text() not in known:
        raise side["strategy"].error("is not one of the program's strategies")
    return known[side["strategy"].text()]


def _guarantee(game: Game, sign: int, evidence: Field) -> Fraction:
    denominator = evidence["denominator"].integer()
    if denominator < 1:
        raise evidence["denominator"].error("must be at least 1")
    bounds = [Fraction(numerator, denominator) for numerator in evidence["bounds"].integers()]
    return check_guarantee(game, sign, evidence["moves"].texts(), bounds)


def _behaviour(sets: list[InformationSet], evidence: Field) -> Behaviour:
    behaviour = []
    for found, row in zip(sets, evidence["weights"].items(len(sets)), strict=True):
        weights = [weight.integer() for weight in row.items(len(found.labels))]
        if min(weights) < 0 or not any(weights):
            raise row.error("must have no negative weight, and one above 0")
        behaviour.append([Fraction(weight, sum(weights)) for weight in weights])
    return behaviour


def show_bounds(low: Fraction, high: Fraction) -> str:
    """A short exact value as it is, and any other between decimals that are rounded outwards."""
    if low == high and low.denominator < 10**_DIGITS:
        return f"exactly {low}"
    ends = math.floor(low * 10**_DIGITS), math.ceil(high * 10**_DIGITS)
    least, most, gap = (Decimal(f"{n}e-{_DIGITS}") for n in (*ends, ends[1] - ends[0]))
    return f"between {least:f} and {most:f}, so the error is at most {gap:f}"


def _quoted(text: object) -> str:
    """A name cannot add a line to the claim, or close its own quotes."""
    return dumps(text)
