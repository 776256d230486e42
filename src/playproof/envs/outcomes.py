"""What chance can do, without the differences that nobody could notice."""

from collections.abc import Hashable
from fractions import Fraction

from playproof.ceptre.states import State
from playproof.ceptre.world import World


def outcomes(world: World, state: State) -> dict[str, Fraction]:
    """Chance's moves and their odds. Moves of one rule with one effect count as the first of them,
    so that a win by two lines at once does not make noughts and crosses a game of chance."""
    odds = world.odds(state)
    moves = {move.label: move for move in state.options()} if odds else {}
    first: dict[Hashable, str] = {}
    merged: dict[str, Fraction] = {}
    for label in sorted(odds):
        key: Hashable = label
        if move := moves.get(label):
            effect = move.effect
            key = move.rule.id, effect.net(), tuple(effect.narration), tuple(effect.audience)
        kept = first.setdefault(key, label)
        merged[kept] = merged.get(kept, 0) + odds[label]
    return merged
