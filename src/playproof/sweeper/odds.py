"""Positions by counting: exact probabilities, and the quickest way to classic forced cells."""

from fractions import Fraction
from itertools import compress, product

from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError
from playproof.sweeper.board import Position
from playproof.sweeper.engine import tallying
from playproof.sweeper.engine.counting import Count, Layouts
from playproof.sweeper.engine.scene import Scene
from playproof.sweeper.grid import MINE, Cell
from playproof.sweeper.rules.counts import Neighbours, Total

MAX_STATES = 2_000_000
MAX_COLOUR_STATES = 300_000

# One neighbour sum then tells both counts: mines in its low four bits, unknown tiles above.
_WEIGHTS = bytes([0, 0, 1, 16]).ljust(256, b"\0")
_IS_UNKNOWN = bytes([0, 0, 0, 1]).ljust(256, b"\0")


def layouts_of(position: Position, limit: int, budget: Budget) -> Layouts | None:
    """The position for counting, or None if it has colours or extra rules."""
    grid, candidates = position.grid, position.candidates
    if not grid.classic:
        return None
    around = grid.neighbour_sums(candidates.translate(_WEIGHTS))
    unknown = candidates.translate(_IS_UNKNOWN)
    counts: list[Count] = []
    total = None
    for clue in [
        c for c in position.clues if c.number != around[c.at] or type(c.rule) is not Neighbours
    ]:
        rule, _, at, scope, colour, number, _ = clue
        if type(rule) is Neighbours:
            tiles = [tile for tile in scope if unknown[tile]]
            counts.append((tiles, (number or 0) - (around[at] & 15)))
        elif type(rule) is Total and colour == MINE and total is None:
            total = (number or 0) - candidates.count(1 << MINE)
        else:
            return None
    return Layouts(counts, unknown, total, limit, budget)


def probabilities(
    position: Position, *, seconds: float | None = None
) -> dict[Cell, Fraction] | None:
    """The exact chance of a mine on each unknown cell, or None if there is no solution.

    Every layout that fits is equally likely. Without a mine total, that makes a cell which
    touches no number a mine half of the time.
    """
    if not position.grid.classic:
        raise PlayproofError("the chance of a mine is for classic positions, and this has colours")
    layouts = layouts_of(position, MAX_STATES, Budget(seconds))
    if layouts is None:
        chances = colour_odds(position, seconds=seconds)
        return None if chances is None else {cell: c["mine"] for cell, c in chances.items()}
    found = layouts.odds()
    if found is None:
        return None
    frontier, elsewhere = found
    grid = position.grid
    cells = product(range(grid.height), range(grid.width))
    odds = dict.fromkeys(compress(cells, position.candidates.translate(_IS_UNKNOWN)), elsewhere)
    for tile, chance in frontier.items():
        odds[divmod(tile, grid.width)] = chance
    return odds


def colour_odds(
    position: Position, *, seconds: float | None = None
) -> dict[Cell, dict[str, Fraction]] | None:
    """The exact chance of each candidate of each unknown cell, under any rules."""
    grid = position.grid
    scene = Scene(dict(enumerate(position.clues)), position.candidates, Budget(seconds))
    found = tallying.odds(scene, MAX_COLOUR_STATES)
    if found is None:
        return None
    return {
        grid.cell(tile): {grid.palette[colour]: chance for colour, chance in chances.items()}
        for tile, chances in found.items()
    }
