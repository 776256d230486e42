"""The basic tier: one clue's own operation."""

from collections.abc import Sequence
from functools import lru_cache

from playproof.sweeper.clue import Clue
from playproof.sweeper.engine.scene import Equation, Inference, Masks
from playproof.sweeper.kernel.sums import Term


def count_step(equation: Equation, clue: Clue, candidates: Sequence[int]) -> Inference | None:
    """A count that is already met, or that needs every tile it has left."""
    index, colour, tiles, need = equation
    if not 0 <= need <= len(tiles):
        removed = {clue.scope[0]: candidates[clue.scope[0]]}
    elif not tiles or 0 < need < len(tiles):
        return None
    elif need:
        removed = {tile: candidates[tile] & ~(1 << colour) for tile in tiles}
    else:
        removed = dict.fromkeys(tiles, 1 << colour)
    return Inference("basic", removed, (index,), (Term(index, -1 if need > 0 else 1),))


def narrowing_step(index: int, clue: Clue, candidates: Sequence[int]) -> Inference | None:
    before = clue.within(candidates)
    removed = lost(clue, before, narrow(clue, before))
    return Inference("basic", removed, (index,)) if removed else None


def lost(clue: Clue, before: bytes, after: bytes) -> Masks:
    """The difference between two lists of candidates for a clue's scope."""
    changes = zip(clue.scope, before, after, strict=True)
    return {tile: old & ~new for tile, old, new in changes if old != new}


@lru_cache(maxsize=1 << 14)
def narrow(clue: Clue, candidates: bytes) -> bytes:
    """A generator replays nearly the same board many times."""
    return clue.rule.narrow(clue, candidates)
