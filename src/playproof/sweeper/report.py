"""All that can be said of a position, as JSON: each cell's tiers and odds, or what clashes."""

from fractions import Fraction

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached
from playproof.base.stored import Json
from playproof.sweeper.board import Position
from playproof.sweeper.deductions import ambiguity, clash, colours_left, solve, steps_against
from playproof.sweeper.grid import IS_OPEN, Cell
from playproof.sweeper.odds import colour_odds, probabilities
from playproof.sweeper.tiers import TIERS, within
from playproof.sweeper.view import colour_rows

_LONGEST_FRACTION = 10**9  # a longer one tells a reader nothing


def position_report(position: Position, *, seconds: float) -> dict[str, Json]:
    """`cells` has each unknown cell's remaining colours, the lowest tiers that leave just those,
    and its odds. `limits` names what was not finished: the tiers share `seconds`, and the odds
    have as long again.
    """
    grid, budget = position.grid, Budget(seconds)
    left: dict[str, bytes] = {}
    limits = []
    for tier in TIERS:
        try:
            budget.check()
            found = solve(position, tier=tier, seconds=budget.left())
        except LimitReached:
            limits.append(f"The {tier} tier and those above it did not finish within the limits.")
            break
        if found.contradictory:
            clues = [clue.to_json(grid) for clue in clash(position, seconds=seconds)]
            return {"contradictory": True, "clash": clues, "cells": [], "limits": []}
        left[tier] = found.candidates
    best = next(reversed(left.values()), position.candidates)
    try:
        odds = _odds(position.painted_as(best), seconds)
    except LimitReached as error:
        odds = {}
        limits.append(f"There are no probabilities: {error}.")

    def verdict(tile: int) -> dict[str, Json]:
        enough = [t for t in left if left[t][tile] == best[tile] != position.candidates[tile]]
        chances = odds.get(grid.cell(tile), {}).items()
        return {
            "at": list(grid.cell(tile)),
            "left": list(grid.names(best[tile])),
            "tiers": [t for t in enough if set(within(t)[:-1]).isdisjoint(enough)],
            "odds": {colour: _chance(chance) for colour, chance in chances},
        }

    cells = [verdict(tile) for tile, mask in enumerate(position.candidates) if IS_OPEN[mask]]
    return {"contradictory": False, "clash": [], "cells": cells, "limits": limits}


def _odds(position: Position, seconds: float) -> dict[Cell, dict[str, Fraction]]:
    if not position.grid.classic:
        return colour_odds(position, seconds=seconds) or {}
    mines = probabilities(position, seconds=seconds) or {}
    return {cell: {"safe": 1 - chance, "mine": chance} for cell, chance in mines.items()}


def _chance(chance: Fraction) -> dict[str, Json]:
    exact = str(chance) if chance.denominator < _LONGEST_FRACTION else None
    return {"value": float(chance), "exact": exact}


def cell_report(position: Position, cell: Cell, *, seconds: float) -> dict[str, Json]:
    """The steps that narrow a cell, and two solutions that differ on it if it stays open."""
    grid = position.grid
    with Budget(seconds):
        left, tile = colours_left(position, cell), grid.tile(cell)
        steps = steps_against(position, tile, position.candidates[tile] & ~left)
        two = ambiguity(position, cell)
    solutions = [two.first, two.second] if two else []
    return {
        "steps": [step.figure(grid) for step in steps],
        "solutions": [colour_rows(grid, solution.colouring()) for solution in solutions],
    }
