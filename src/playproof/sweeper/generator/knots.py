"""Knots: a few numbers that need a certain tier, for boards that may withhold clues.

Let every hidden tile touch an even count of the numbers, but for one. Adding up the numbers then
settles that tile by parity, which fractions do not respect. It is a knot of a tier if that tier
learns something from all its numbers, and those below nothing. To print more for `patterns.txt`:

    python -m playproof.sweeper.generator.knots TIER SEED TRIES
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from math import ceil

from playproof.base.budget import Budget
from playproof.play.chance import Chance
from playproof.sweeper.clue import Clue
from playproof.sweeper.engine.reasoner import SURVEYS
from playproof.sweeper.engine.scene import Scene
from playproof.sweeper.generator.patterns import knots_for
from playproof.sweeper.grid import MINE, Cell, Grid
from playproof.sweeper.rules.counts import NUMBER
from playproof.sweeper.tiers import TIERS

#: A number; a hidden tile that the numbers count, as they do the odd one; one that they do not.
SHOWN, COUNTED, UNCOUNTED = "n", "+", "-"
_NUMBERS = {"linear": (3, 4), "lp": (3, 4), "rounding": (3, 4, 5), "complete": (5, 6, 6, 7)}
_PLACINGS = 40  # tried for each knot


def place_knots(tier: str, grid: Grid, wanted: int, chance: Chance) -> list[dict[int, str]]:
    """The sign of each tile of up to `wanted` knots, none of which touches another's numbers."""
    knots: list[dict[int, str]] = []
    for rows, columns in _zones(grid, wanted, chance):
        families = knots_for(tier, len(columns), len(rows))
        for _ in range(_PLACINGS if families else 0):
            knot = _placed(chance.choice(chance.choice(families)), rows, columns, grid, chance)
            if all(_apart(grid, knot, other) and _apart(grid, other, knot) for other in knots):
                knots.append(knot)
                break
    return knots


def _zones(grid: Grid, wanted: int, chance: Chance) -> list[tuple[range, range]]:
    """The rows and columns of so many parts of the grid, each as nearly square as can be."""

    def shorter_side(across: int) -> float:
        return min(grid.width / across, grid.height / ceil(wanted / across))

    def cut(length: int, parts: int) -> list[range]:
        # Neighbours share a line, as a knot seldom fills its whole rectangle.
        return [
            range(length * n // parts, min(length * (n + 1) // parts + 1, length))
            for n in range(parts)
        ]

    if not wanted:
        return []
    across = max(chance.sample(range(1, wanted + 1), wanted), key=shorter_side)
    zones = list(product(cut(grid.height, ceil(wanted / across)), cut(grid.width, across)))
    return chance.sample(zones, wanted)


def _placed(
    picture: list[str], rows: range, columns: range, grid: Grid, chance: Chance
) -> dict[int, str]:
    down, across = chance.choice((1, -1)), chance.choice((1, -1))
    top = rows.start + chance.below(len(rows) - len(picture) + 1)
    left = columns.start + chance.below(len(columns) - len(picture[0]) + 1)
    knot = {
        grid.tile((r, c)): sign
        for r, row in enumerate(picture[::down], top)
        for c, sign in enumerate(row[::across], left)
        if sign != "."
    }
    return knot | _slack(grid, knot, chance) if grid.classic else knot


def _apart(grid: Grid, knot: Mapping[int, str], other: Mapping[int, str]) -> bool:
    reach = (near for tile, sign in knot.items() if sign == SHOWN for near in grid.around(tile))
    return other.keys().isdisjoint(knot) and all(other.get(near, SHOWN) == SHOWN for near in reach)


def _slack(grid: Grid, knot: Mapping[int, str], chance: Chance) -> dict[int, str]:
    """Two more hidden tiles out of the numbers' reach. Without them a total undoes any knot."""
    reach = {
        s: {t for tile in knot if knot[tile] == s for t in grid.around(tile)}
        for s in (SHOWN, COUNTED)
    }
    free = sorted(reach[COUNTED] - reach[SHOWN] - knot.keys())
    return dict(zip(chance.sample(free, min(len(free), 2)), (COUNTED, UNCOUNTED), strict=False))


def try_for_knot(tier: str, chance: Chance) -> str | None:
    grid = Grid(7, 7)
    inner = [tile for tile in range(grid.size) if len(grid.around(tile)) == 8]
    numbers = chance.sample(inner, chance.choice(_NUMBERS[tier]))
    touches = Counter(t for number in numbers for t in grid.around(number) if t not in numbers)
    odd = [tile for tile, count in touches.items() if count % 2]
    # The lp tier needs no parity, so there any tile may be hidden.
    hidden = [t for t in touches if (t not in odd or tier == "lp") and chance.below(5)]
    signs = {tile: chance.choice((COUNTED, UNCOUNTED)) for tile in hidden}
    if not odd:
        return None
    signs[chance.choice(odd)] = COUNTED
    clues = {}
    for number in numbers:
        scope = [tile for tile in grid.around(number) if tile in signs]
        need = sum(signs[tile] == COUNTED for tile in scope)
        if not 0 < need < len(scope):
            return None
        clues[number] = Clue(NUMBER, "tile", number, scope, MINE, need)
    scene = Scene(clues, b"\3" * grid.size, Budget(None))
    lower = TIERS[1 : TIERS.index(tier)]
    if SURVEYS["pairs"](scene) or not SURVEYS[tier](scene) or any(SURVEYS[t](scene) for t in lower):
        return None
    if any(SURVEYS[tier](scene.only(set(numbers) - {spare})) for spare in numbers):
        return None
    return _picture(grid, signs | dict.fromkeys(numbers, SHOWN))


def _picture(grid: Grid, signs: Mapping[int, str]) -> str:
    rows, columns = (range(min(s), max(s) + 1) for s in zip(*map(grid.cell, signs), strict=True))
    return "/".join("".join(signs.get(grid.tile((r, c)), ".") for c in columns) for r in rows)


def arrangement(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    """The same for any cells that differ only by a shift, a turn or a mirror."""
    upright, forms = list(cells), []
    for form in (upright, [(column, row) for row, column in upright]):
        for down, across in product((1, -1), repeat=2):
            mirrored = [(row * down, column * across) for row, column in form]
            top, left = (min(numbers) for numbers in zip(*mirrored, strict=True))
            forms.append(tuple(sorted((row - top, column - left) for row, column in mirrored)))
    return min(forms)


def search(tier: str, chance: Chance, tries: int) -> list[list[str]]:
    """The knots that these many tries find, in families whose numbers are arranged alike."""
    families = defaultdict(set)
    for picture in filter(None, (try_for_knot(tier, chance) for _ in range(tries))):
        rows = enumerate(picture.split("/"))
        numbers = ((r, c) for r, row in rows for c, sign in enumerate(row) if sign == SHOWN)
        families[arrangement(numbers)].add(picture)
    return [sorted(family, key=lambda knot: (len(knot), knot))[:6] for family in families.values()]


if __name__ == "__main__":
    wanted, seed, attempts = sys.argv[1:]
    for found in search(wanted, Chance(int(seed)), int(attempts)):
        print(f"{wanted}-knot", *found)
