"""What a step is expected to cost, in simple operations."""

from collections.abc import Sequence

from playproof.ceptre.plan.dense.steps import DensePlan, RulePlan

_MIN_TRIES = 4
_SURE = 5  # matches that a tier must be expected to have, for the tiers below it to be left out


def tries_before_counting(drawn: Sequence[RulePlan]) -> int:
    """As many tries as would cost the same as counting these rules."""
    one = max(rule.draw.cost for rule in drawn if rule.draw)
    return _MIN_TRIES + int(sum(rule.join.cost for rule in drawn) / (one + 1))


def stage_cost(plan: DensePlan, stage: str) -> float:
    """The cost of a step in one stage, if every rule must be looked at again."""
    cost = 0.0
    for tier in plan.schema.setting.tiers[stage]:
        rules = [plan.rules[rule.id] for rule in tier]
        cost += _tier_cost(rules)
        if sum(rule.join.matches for rule in rules) > _SURE:
            break
    return cost


def _counting(rule: RulePlan) -> float:
    return rule.join.cost + (0 if rule.join.tail else 2 * rule.join.matches)


def _tier_cost(rules: Sequence[RulePlan]) -> float:
    # After counting, half of one rule's matches are gone through again to find the drawn one.
    counting = 1.5 * sum(_counting(rule) for rule in rules if not rule.draw)
    drawn = [rule for rule in rules if rule.draw]
    if not drawn:
        return counting
    draws = [rule.draw for rule in rules if rule.draw]
    matches = sum(rule.join.matches * (rule.draw.weight if rule.draw else 1) for rule in rules)
    tries = 1 + sum(draw.candidates * draw.weight for draw in draws) / max(matches, 0.01)
    worst = 2.5 * sum(_counting(rule) for rule in drawn)
    one = max(draw.cost for draw in draws)
    return counting + (worst if matches < _SURE else min(worst, one * (tries + len(draws)) / 2))
