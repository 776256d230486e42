"""Searches that start from a pool of derived clauses, steered by those that players made.

Adding a play's clauses as axioms seldom helps, since the search then has only more to choose from.
What a play tells us is where it was heading: its *tips*, the clauses that it has not yet used.
These searches take up all of the play first, and then work outwards from its tips. The longer the
derivation behind a tip, the more time they get, so aimless plays cost the other searches little.
"""

import math
from collections.abc import Collection, Mapping, Sequence

from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.search.derivations import Derived
from playproof.catabot.first_order.search.saturation import Input, Saturation
from playproof.catabot.first_order.search.strategies import (
    PORTFOLIO,
    Strategy,
    unless_one_maximal,
    weight,
    weight_of_claims,
)

_MOST_TIPS = 12
_MOST_OTHERS = 40  # lemmas that no tip descends from
_STEPS_PER_SHARE = 2  # behind the best tip
_LARGEST_SHARE = 9
_PURPOSEFUL = 6  # steps behind a tip; random plays seldom have so many
_GLANCE = 20  # given clauses, for the searches from shorter plays


def _near(clause: Derived) -> float:
    return weight(clause) + 2 * clause.steps


def _nearer(clause: Derived) -> float:
    return weight(clause) + 4 * clause.steps


def _joining_tips(clause: Derived) -> float:
    """A proof that uses every tip must bring them together, so each one counts in favour."""
    return _near(clause) / (1 + clause.goal.bit_count())


def _joining_quickly(clause: Derived) -> float:
    return (weight_of_claims(clause) + 6 * clause.steps) / (1 + clause.goal.bit_count())


_OUTWARDS = Strategy(
    unless_one_maximal,
    (_near,),
    goal_cost=3,
    by_arity=True,
    goal_terms=True,
    support=True,
    inputs_first=True,
)
_FROM_THE_LATEST = _OUTWARDS._replace(picks=(weight, _nearer))
_TIPS_TOGETHER = _OUTWARDS._replace(picks=(_joining_tips, weight), goal_cost=4, by_arity=False)
_LATEST_TOGETHER = _OUTWARDS._replace(picks=(_joining_quickly,), goal_cost=4, goal_terms=False)


def guided_searches(
    givens: Sequence[Input], state: State, sizes: Mapping[int, int], hints: Collection[int]
) -> list[Saturation]:
    """`sizes` has the pool's catabots with their sizes, and `hints` are those of players."""
    parents = {parent for _, move in state.catabots if move for parent in move.parents}
    behind = {
        tip: [number for number in state.ancestry(tip) if state.catabots[number].move]
        for tip in hints
        if tip not in parents
    }
    tips = sorted(behind, key=lambda tip: sizes[tip] / len(behind[tip]))[:_MOST_TIPS]
    trail = sorted({number for tip in tips for number in behind[tip] if number in sizes})
    others = sorted(sizes.keys() - trail, key=lambda number: (sizes[number], number))
    lemmas = sorted([*trail, *others[:_MOST_OTHERS]])

    def starting_from(
        goals: Sequence[int], strategy: Strategy, share: int, patience: float = math.inf
    ) -> Saturation:
        bits = {number: 2 << place for place, number in enumerate(goals)}
        inputs = [*givens, *(Input(n, state.catabots[n].clause, bits.get(n, 0)) for n in lemmas)]
        return Saturation(inputs, strategy._replace(share=share, patience=patience))

    if not tips:
        return [starting_from((), strategy, 2) for strategy in PORTFOLIO[:2]] if lemmas else []
    longest = max(len(behind[tip]) for tip in tips)
    share = min(_LARGEST_SHARE, longest // _STEPS_PER_SHARE)
    latest = sorted({*tips, *trail[len(trail) * 4 // 5 :]})
    if longest < _PURPOSEFUL:
        return [starting_from(tips, strategy, 1, _GLANCE) for strategy in (_OUTWARDS, PORTFOLIO[0])]
    return [
        starting_from(latest, _FROM_THE_LATEST, share),
        starting_from(tips, _TIPS_TOGETHER, share),
        starting_from(latest, _LATEST_TOGETHER, share * 2 // 3),
        starting_from(trail, PORTFOLIO[0], share // 2),
    ]
