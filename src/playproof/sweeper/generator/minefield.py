"""Classic minesweeper on bit sets, for a generator that plays thousands of layouts.

A set of tiles is one integer. The layout is known here, so no count needs adding up: a number is
met exactly when no unknown tile around it is a mine, and needs all its room exactly when none is
safe. The steps taken are just those that a player of the tier could take.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from playproof.base.budget import Budget
from playproof.play.chance import Chance
from playproof.sweeper.clue import Clue
from playproof.sweeper.engine import complete
from playproof.sweeper.engine.reasoner import Surveyor
from playproof.sweeper.engine.scene import Scene
from playproof.sweeper.grid import MINE, Cell
from playproof.sweeper.rules.counts import NUMBER, TOTAL

_AROUND = [(r, c) for r, c in product((-1, 0, 1), repeat=2) if r or c]
#: For each place of a second number, the neighbours of the first that it does not touch.
#: Negating a neighbour's offset turns its index i into 7 - i.
_PAIRS = [
    ((r, c), [i for i, (a, b) in enumerate(_AROUND) if max(abs(a - r), abs(b - c)) > 1])
    for r, c in product(range(-2, 3), repeat=2)
    if r or c
]


def members(bits: int) -> Iterator[int]:
    digits = f"{bits:b}"[::-1]
    place = digits.find("1")
    while place >= 0:
        yield place
        place = digits.find("1", place + 1)


def pick(bits: int, chance: Chance) -> int:
    """One member of a set, as a set."""
    rank, place = chance.below(bits.bit_count()), 0
    while (half := bits.bit_length() >> 1) and bits != 1:
        low = bits & (1 << half) - 1
        if rank < (count := low.bit_count()):
            bits = low
        else:
            bits, rank, place = bits >> half, rank - count, place + half
    return 1 << place


def _shift(bits: int, by: int) -> int:
    return bits << by if by > 0 else bits >> -by


class Minefield:
    """A rectangle whose rows lie two spare bits apart, so that no shift wraps around."""

    def __init__(self, width: int, height: int, budget: Budget) -> None:
        self.width, self.height = width, height
        self.budget = budget
        self._stride = stride = width + 2
        self.all = int(("00" + "1" * width) * height, 2)
        self._around = [r * stride + c for r, c in _AROUND]
        self._pairs = [(r * stride + c, own) for (r, c), own in _PAIRS]
        self._surveyor = Surveyor()

    def bits(self, cells: Iterable[Cell]) -> int:
        return sum(1 << row * self._stride + column for row, column in cells)

    def cells(self, bits: int) -> list[Cell]:
        return [divmod(place, self._stride) for place in members(bits)]

    def spread(self, bits: int) -> int:
        """The tiles and all that touch them."""
        across = bits | bits << 1 | bits >> 1
        return (across | across << self._stride | across >> self._stride) & self.all

    def play(
        self, mines: int, unknown: int, tiers: Sequence[str], used: set[str], *, keep: int = 0
    ) -> int:
        """The tiles that stay unknown. A tier joins `used` when all easier ones are stuck.

        Play also stops once no more than `keep` tiles are left.
        """
        while (unknown := self._basic(mines, unknown)).bit_count() > keep:
            if "pairs" in tiers and (settled := self._two_counts(mines, unknown)):
                used.add("pairs")
            elif not (settled := self.settled_by_solvers(mines, unknown, tiers, used)):
                break
            unknown &= ~settled
        return unknown

    def settled_by(self, tier: str, mines: int, unknown: int) -> int:
        """The tiles that steps of one tier settle, where the basic tier is stuck."""
        if tier == "pairs":
            return self._two_counts(mines, unknown)
        return self.settled_by_solvers(mines, unknown, [tier], set())

    def _basic(self, mines: int, unknown: int) -> int:
        spread, safe = self.spread, self.all & ~mines
        while (hidden_mines := unknown & mines) and (hidden_safe := unknown ^ hidden_mines):
            undecided = spread(hidden_mines) & spread(hidden_safe)
            settled = spread(safe & ~(unknown | undecided)) & unknown
            if not settled:
                return unknown
            unknown ^= settled
        return 0  # by the mine total

    def _two_counts(self, mines: int, unknown: int) -> int:
        numbers = self.spread(unknown) & ~(unknown | mines)
        hidden_mines, hidden_safe = unknown & mines, unknown & ~mines
        safe_at = [_shift(hidden_safe, -offset) for offset in self._around]
        mine_opposite = [_shift(hidden_mines, offset) for offset in self._around]
        settled = 0
        for distance, own in self._pairs:
            first = second = 0
            for side in own:
                first |= safe_at[side]
                second |= mine_opposite[side]
            if tight := numbers & ~first & _shift(numbers & ~second, -distance):
                for side in own:
                    offset = self._around[side]
                    settled |= _shift(tight, offset) | _shift(tight, distance - offset)
        return settled & unknown or self._with_total(numbers, hidden_mines, hidden_safe)

    def _with_total(self, numbers: int, hidden_mines: int, hidden_safe: int) -> int:
        """If one number touches every hidden mine, or every safe tile, the rest are settled."""
        for kind in (hidden_mines, hidden_safe):
            for place in members(numbers) if kind.bit_count() < 8 else ():
                beyond = (hidden_mines | hidden_safe) & ~self.spread(1 << place)
                if beyond and not beyond & kind:
                    return beyond
        return 0

    def settled_by_solvers(
        self, mines: int, unknown: int, tiers: Sequence[str], used: set[str]
    ) -> int:
        """The tiles that the easiest of these tiers above pairs settles. It joins `used`."""
        harder = [tier for tier in tiers if tier not in ("basic", "pairs")]
        if not harder:
            return 0
        self.budget.check()
        scene = self.scene(mines, unknown)
        if not complete.suspects(scene):
            return 0
        steps = self._surveyor.easiest(scene, harder)
        used.update(step.tier for step in steps)
        return sum(1 << tile for tile in {tile for step in steps for tile in step.removed})

    def scene(self, mines: int, unknown: int) -> Scene:
        """What is left of each count, with bit places for tiles."""
        tiles = list(members(unknown))
        covered, hidden = set(tiles), set(members(unknown & mines))
        clues = {}
        for place in members(self.spread(unknown) & ~(unknown | mines)):
            scope = [tile for offset in self._around if (tile := place + offset) in covered]
            number = len(hidden.intersection(scope))
            clues[place] = Clue(NUMBER, "tile", place, scope, MINE, number)
        size = self.all.bit_length()
        clues[size] = Clue(TOTAL, "board", 0, tiles, MINE, len(hidden))
        return Scene(clues, b"\3" * size, self.budget)
