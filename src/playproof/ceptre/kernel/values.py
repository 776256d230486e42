"""The checker of `solve`'s certificates. It solves nothing, and computes only with fractions.

The evidence has a strategy for each side. The player's shows how much they can make sure of, and
the opponent's shows that they can get no more, so the value lies between the two. Each part of the
checker is loaded only for a certificate that needs it.
"""

import math
from decimal import Decimal
from fractions import Fraction

from playproof.base.stored import Field
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.claims import program_name, quoted
from playproof.ceptre.kernel.games import Game, Question
from playproof.ceptre.kernel.players import player_names
from playproof.ceptre.kernel.position import Setting
from playproof.proof.certificate import Certificate

KIND = "ceptre-value"

_DIGITS = 12


def check_value(certificate: Certificate) -> str:
    """The claim that a certificate supports. Raises InvalidCertificate if it supports none."""
    problem = certificate.problem
    question = restore_question(problem)
    setting, goal = question.setting, question.goal
    measure = "value" if goal is None else f"chance of ending in a match of {quoted(goal.text)}"
    bounds = _show_bounds(*value_bounds(question, certificate.evidence))
    claim = f"in {program_name(setting)}, under best play, the {measure} for "
    claim += f"{quoted(problem['player'].text())} is {bounds}"
    if setting.trace_number != 1:
        claim += f", starting from trace {setting.trace_number}"
    if setting.interactive != setting.program.interactive:
        stages = ", ".join(map(quoted, sorted(setting.interactive))) or "none"
        claim += f", if the player's stages are {stages}"
    for side in problem["sides"].items():
        how = side.get("rules") or side["strategy"]
        claim += f", if {quoted(side['side'].text())} keeps to {quoted(how.text())}"
    return claim


def restore_question(problem: Field) -> Question:
    stored_sides, sides = problem["sides"].items(), []
    setting = Setting.restore(problem, ("stakes", "restrictions") if stored_sides else ("stakes",))
    if stored_sides:
        from playproof.ceptre.kernel.sides import restore_side

        sides = [restore_side(setting, side) for side in stored_sides]
    players, player, goal = player_names(setting.program), problem["player"], problem.get("goal")
    if player.text() not in players:
        raise player.error("is not one of the program's players")
    pattern = None if goal is None else check_pattern(setting.program, goal.text(), "the goal")
    return Question(setting, players.index(player.text()), pattern, sides)


def value_bounds(question: Question, evidence: Field) -> tuple[Fraction, Fraction]:
    """The least and the most that the evidence shows the value to be."""
    game, (own, other) = Game(question), evidence["sides"].items(2)
    if question.setting.program.secrets:
        from playproof.ceptre.kernel.sequences import SequenceForm

        form = SequenceForm(game)
        return form.check_guarantee(0, own), -form.check_guarantee(1, other)
    from playproof.ceptre.kernel.guarantees import check_guarantee

    return check_guarantee(game, 1, own), -check_guarantee(game, -1, other)


def _show_bounds(low: Fraction, high: Fraction) -> str:
    """A short exact value as it is, and any other between decimals that are rounded outwards."""
    if low == high and low.denominator < 10**_DIGITS:
        return f"exactly {low}"
    ends = math.floor(low * 10**_DIGITS), math.ceil(high * 10**_DIGITS)
    least, most, gap = (Decimal(f"{n}e-{_DIGITS}") for n in (*ends, ends[1] - ends[0]))
    return f"between {least:f} and {most:f}, so the error is at most {gap:f}"
