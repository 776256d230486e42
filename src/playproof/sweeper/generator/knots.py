"""Knots: a few numbers that need one of the top three tiers, for boards that may withhold clues.

Let every hidden tile touch an even count of the numbers, but for one. Adding up the numbers then
settles that tile by parity, which fractions do not respect. It is a knot of a tier if that
tier learns something and those below nothing. To print more lines for `patterns.txt`:

    python -m playproof.sweeper.generator.knots TIER SEED TRIES
"""

import sys
from collections import Counter
from collections.abc import Mapping
from functools import cache

from playproof.base.budget import Budget
from playproof.play.chance import Chance
from playproof.sweeper.clue import Clue
from playproof.sweeper.engine.reasoner import SURVEYS
from playproof.sweeper.engine.scene import Scene
from playproof.sweeper.generator.patterns import pictures
from playproof.sweeper.grid import MINE, Grid
from playproof.sweeper.rules.counts import NUMBER
from playproof.sweeper.tiers import within

#: A number; a hidden tile that the numbers count, as they do the odd one; one that they do not.
SHOWN, COUNTED, UNCOUNTED = "n", "+", "-"
_NUMBERS = {"lp": (3, 4), "rounding": (3, 4, 5), "complete": (5, 5, 5, 6)}


@cache
def _fitting(tier: str, width: int, height: int) -> list[list[str]]:
    upright = [picture.split("/") for picture in pictures(f"{tier}-knot")]
    turned = [["".join(column) for column in zip(*rows, strict=True)] for rows in upright]
    return [rows for rows in upright + turned if len(rows) <= height and len(rows[0]) <= width]


def place_knot(tier: str, grid: Grid, chance: Chance) -> dict[int, str]:
    """The sign of each tile of some knot, somewhere on the grid. Empty if there is none."""
    if not (options := _fitting(tier, grid.width, grid.height)):
        return {}
    down, across = chance.choice((1, -1)), chance.choice((1, -1))
    rows = [row[::across] for row in chance.choice(options)[::down]]
    top = chance.below(grid.height - len(rows) + 1)
    left = chance.below(grid.width - len(rows[0]) + 1)
    knot = {
        grid.tile((r, c)): sign
        for r, row in enumerate(rows, top)
        for c, sign in enumerate(row, left)
        if sign != "."
    }
    return knot | _slack(grid, knot, chance) if grid.classic else knot


def _slack(grid: Grid, knot: Mapping[int, str], chance: Chance) -> dict[int, str]:
    """Two more hidden tiles out of the numbers' reach. Without them a total undoes any knot."""
    reach = {
        s: {t for tile in knot if knot[tile] == s for t in grid.around(tile)}
        for s in (SHOWN, COUNTED)
    }
    free = sorted(reach[COUNTED] - reach[SHOWN] - knot.keys())
    return dict(zip(chance.sample(free, min(len(free), 2)), (COUNTED, UNCOUNTED), strict=False))


def try_for_knot(tier: str, chance: Chance) -> str | None:
    grid = Grid(6, 6)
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
    if any(SURVEYS[lower](scene) for lower in within(tier)[1:-1]) or not SURVEYS[tier](scene):
        return None
    return _picture(grid, signs | dict.fromkeys(numbers, SHOWN))


def _picture(grid: Grid, signs: Mapping[int, str]) -> str:
    rows, columns = (range(min(s), max(s) + 1) for s in zip(*map(grid.cell, signs), strict=True))
    return "/".join("".join(signs.get(grid.tile((r, c)), ".") for c in columns) for r in rows)


if __name__ == "__main__":
    wanted, seed, tries = sys.argv[1:]
    stream = Chance(int(seed))
    for _ in range(int(tries)):
        if found := try_for_knot(wanted, stream):
            print(f"{wanted}-knot", found, flush=True)
