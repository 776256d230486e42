"""Searches that start from a pool of derived clauses, and are steered by players' clauses."""

from collections.abc import Collection, Sequence

from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.search.saturation import Input, Saturation
from playproof.catabot.first_order.search.strategies import PORTFOLIO


def guided_searches(
    givens: Sequence[Input], state: State, lemmas: Collection[int], hints: Collection[int]
) -> list[Saturation]:
    if not lemmas:
        return []
    inputs = [*givens, *(Input(n, state.catabots[n].clause, n in hints) for n in lemmas)]
    return [Saturation(inputs, strategy) for strategy in PORTFOLIO[:2]]
