"""The search that fills `patterns.txt`.

    python -m playproof.sweeper.generator.annealing TIER SIDE SEED SECONDS

prints a line for each pattern found. It climbs towards corners that need the tier, by way of
those where the tier below settles an ever smaller share of what is forced. Then it walks among
corners that need the tier, drifting towards few mines in a small rectangle.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import exp

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached
from playproof.play.chance import Chance
from playproof.sweeper.engine import complete
from playproof.sweeper.engine.reasoner import SURVEYS
from playproof.sweeper.generator.minefield import Minefield
from playproof.sweeper.generator.patterns import Pattern, corners_for
from playproof.sweeper.grid import Cell
from playproof.sweeper.tiers import TIERS, shortcut, within

_CLIMB, _WALK = 6000, 6000  # moves in each phase
_CLIMB_HEAT, _WALK_HEAT = 0.12, 1.0


def hardness(pattern: Pattern, tier: str, field: Minefield) -> float:
    """The rank of the hardest tier that the corner needs, with a fraction for nearly the next."""
    mines = field.bits(pattern.mines)
    unknown = field.bits(product(range(pattern.height), range(pattern.width)))
    rank, nearly, tiers = 0, 0.0, within(tier)
    for height, name in enumerate(tiers):
        if name == "rounding" and (
            forced := complete.suspects(scene := field.scene(mines, unknown))
        ):
            found = {tile for step in SURVEYS[name](scene) for tile in step.removed}
            nearly = 0.9 * (1 - len(found) / len(forced))
        before, unknown = unknown, field.play(mines, unknown, tiers[: height + 1], set())
        rank = TIERS.index(name) if unknown != before else rank
        if not unknown:
            return rank + (nearly if name == "rounding" and tier == "complete" else 0)
    return min(rank + nearly, TIERS.index(tier)) - 0.5


def is_local(pattern: Pattern, tier: str) -> bool:
    """Whether the tier solves the corner while the total is of no use.

    Behind a wall of mines lie tiles that no number reaches, of which half are mines.
    """
    rows, wall = 2 * pattern.height + 2, pattern.width + 1
    field = Minefield(wall + 2, rows, Budget(None))
    beyond = field.bits((row, wall + 1) for row in range(rows))
    mines = [*pattern.mines, *((row, wall) for row in range(rows))]
    mines += [(row, wall + 1) for row in range(rows // 2)]
    corner = field.bits(product(range(pattern.height), range(pattern.width)))
    return field.play(field.bits(mines), corner | beyond, shortcut(tier), set()) == beyond


def _nudged(pattern: Pattern, side: int, chance: Chance) -> Pattern:
    row, column = chance.below(side), chance.below(side)
    flips: set[Cell] = {(row, column)}
    for _ in range(chance.below(3)):
        near = row + chance.below(3) - 1, column + chance.below(3) - 1
        flips |= {near} if min(near) >= 0 and max(near) < side else set()
    return Pattern.around(pattern.mines ^ flips or pattern.mines)


def walk(
    pattern: Pattern, tier: str, side: int, field: Minefield, chance: Chance
) -> Iterator[Pattern]:
    """Ever smaller patterns that need the tier, starting from one that does."""

    def bulk(pattern: Pattern) -> float:
        return len(pattern.mines) + 2 * (pattern.width + pattern.height)

    least = bulk(pattern) + 1
    for _ in range(_WALK):
        if bulk(pattern) < least:
            least = bulk(pattern)
            yield pattern
        trial = _nudged(pattern, side, chance)
        tempting = chance.unit() < exp((bulk(pattern) - bulk(trial)) / _WALK_HEAT)
        if tempting and hardness(trial, tier, field) == TIERS.index(tier):
            pattern = trial


def _climb(tier: str, side: int, field: Minefield, chance: Chance) -> Pattern | None:
    cells = list(product(range(side), range(side)))
    pattern, score = Pattern.around(frozenset(chance.sample(cells, len(cells) // 3))), -1.0
    for _ in range(_CLIMB):
        field.budget.check()
        trial = _nudged(pattern, side, chance)
        if (found := hardness(trial, tier, field)) == TIERS.index(tier):
            return trial
        if chance.unit() < exp((found - score) / _CLIMB_HEAT):
            pattern, score = trial, found
    return None


def search(tier: str, side: int, chance: Chance, budget: Budget) -> Iterator[Pattern]:
    """Patterns without end. Raises LimitReached when the time is up."""
    field = Minefield(side + 1, side + 1, budget)
    stored = [each for family in corners_for(tier, side + 1, side + 1) for each in family]
    while True:
        # A climb to complete takes minutes, so most walks start from a stored corner.
        fresh = not stored or not chance.below(4)
        if start := _climb(tier, side, field, chance) if fresh else chance.choice(stored):
            *_, smallest = walk(start, tier, side, field, chance)
            yield smallest


if __name__ == "__main__":
    _, wanted, size, seed, seconds = sys.argv
    with suppress(LimitReached):
        for each in search(wanted, int(size), Chance(int(seed)), Budget(float(seconds))):
            print(f"{wanted}-local" if is_local(each, wanted) else wanted, each, flush=True)
