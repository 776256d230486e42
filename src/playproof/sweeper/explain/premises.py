"""Which earlier exclusions an inference relies on."""

from collections.abc import Callable, Iterable, Sequence

from playproof.sweeper.clue import Clue
from playproof.sweeper.grid import MEMBERS

#: A tile, and a colour that it cannot have.
Exclusion = tuple[int, int]

_LONGEST_PRUNED = 16  # tiles in scope; a longer clue cites all that is known of it


def pairs_of(tile: int, mask: int) -> set[Exclusion]:
    return {(tile, colour) for colour in MEMBERS[mask]}


class Premises:
    """`shown` is what needs no citing: the painted tiles, with every other tile wide open."""

    def __init__(self, shown: Sequence[int]) -> None:
        self.shown = shown

    def on(self, tiles: Iterable[int], candidates: Sequence[int]) -> set[Exclusion]:
        """Every exclusion on these tiles."""
        return {(t, colour) for t in tiles for colour in MEMBERS[self.shown[t] & ~candidates[t]]}

    def found_by(self, count: Clue, candidates: Sequence[int]) -> set[Exclusion]:
        """Those by which tiles of a count are known to have its colour."""
        bit = 1 << (count.colour or 0)
        return self.on((tile for tile in count.scope if candidates[tile] == bit), candidates)

    def closed_to(self, count: Clue, candidates: Sequence[int]) -> set[Exclusion]:
        """Those by which tiles of a count are known not to have its colour."""
        colour = count.colour or 0
        return {(t, colour) for t in count.scope if (self.shown[t] & ~candidates[t]) >> colour & 1}

    def of_equation(self, count: Clue, candidates: Sequence[int]) -> set[Exclusion]:
        """Those that reduce a count to the equation over its open tiles."""
        return self.found_by(count, candidates) | self.closed_to(count, candidates)

    def pruned(
        self, clue: Clue, candidates: Sequence[int], enough: Callable[[bytes], bool]
    ) -> set[Exclusion]:
        """Exclusions in a clue's scope that leave it candidates which are `enough`; none spare."""
        needed = self.on(clue.scope, candidates)
        if len(clue.scope) > _LONGEST_PRUNED:
            return needed
        masks = clue.within(candidates)
        for tile, colour in sorted(needed):
            wider = bytes(
                mask | 1 << colour if other == tile else mask
                for other, mask in zip(clue.scope, masks, strict=True)
            )
            if enough(wider):
                masks = wider
                needed.remove((tile, colour))
        return needed
