"""Help for a player, worked out from what the player can see and nothing else."""

from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.stored import Json
from playproof.base.words import listed
from playproof.sweeper.board import Position
from playproof.sweeper.deductions import find_solution
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.explain.explanation import Explanation
from playproof.sweeper.explain.steps import explain, short_steps
from playproof.sweeper.game import State, Sweeper
from playproof.sweeper.grid import IS_OPEN, MINE, Cell, Grid
from playproof.sweeper.tiers import TIERS

_MOST_NAMED = 16


class Hint(NamedTuple):
    """The easiest next step, to be told a little at a time."""

    #: The first and last cell of a rectangle that holds the tiles to be settled.
    area: tuple[Cell, Cell]
    #: Where to look, then which clues, then the reasoning.
    stages: tuple[str, str, str]
    explanation: Explanation
    #: The moves that carry the step out, in order.
    moves: tuple[str, ...]

    def to_json(self, grid: Grid, *, stage: int = 3) -> dict[str, Json]:
        """All that is told up to a stage. Only the third gives any colour away."""
        step = self.explanation.figure(grid)
        return {
            "area": [list(cell) for cell in self.area],
            "stages": [*self.stages[:2], step["text"]][:stage],
            "clues": step["clues"] if stage >= 2 else [],
            "exclusions": step["exclusions"] if stage >= 2 else [],
            "step": step if stage >= 3 else None,
            "moves": list(self.moves) if stage >= 3 else [],
        }


def hint(game: Sweeper, state: State, *, seconds: float | None = None) -> Hint | None:
    """The easiest step that the player has not yet marked, or None if there is none.

    The player's marks are not trusted. Raises LimitReached after `seconds`.
    """
    if game.outcome(state):
        return None
    reasoner = Reasoner(game.position(state), Budget(seconds))
    for step in short_steps(reasoner, TIERS):
        left = {tile: reasoner.candidates[tile] & ~mask for tile, mask in step.removed.items()}
        if moves := _moves(game, state, left):
            explanation = explain(step, reasoner)
            area = _area(game.grid, explanation)
            return Hint(area, _stages(game.grid, area, explanation), explanation, moves)
    return None


def _moves(game: Sweeper, state: State, left: dict[int, int]) -> tuple[str, ...]:
    """The moves that bring the tiles to these candidates, mending any mark in the way."""
    grid, moves = game.grid, []
    for tile, mask in sorted(left.items()):
        place, marks = "{} {}".format(*grid.cell(tile)), state.marks_on(tile)
        if marks & mask == mask:
            wanted, marks = [f"unmark {place}"], 0
        else:
            wanted = []
        if IS_OPEN[mask]:
            wanted += [
                f"exclude {place} {name}" for name in grid.names(grid.anything & ~mask & ~marks)
            ]
        elif not (grid.classic and mask == 1 << MINE and marks):
            wanted.append(f"paint {place} {grid.names(mask)[0]}")
        for move in wanted:
            # Opening one tile can open others, which then need no move.
            if IS_OPEN[state.painted[tile]] and not game.outcome(state):
                state = game.apply(state, move)
                moves.append(move)
    return tuple(moves)


def _area(grid: Grid, explanation: Explanation) -> tuple[Cell, Cell]:
    rows, columns = zip(*explanation.left, strict=True)
    first = max(min(rows) - 1, 0), max(min(columns) - 1, 0)
    return first, (min(max(rows) + 1, grid.height - 1), min(max(columns) + 1, grid.width - 1))


def _stages(grid: Grid, area: tuple[Cell, Cell], explanation: Explanation) -> tuple[str, str, str]:
    (top, left), (bottom, right) = area
    where = f"Look at rows {top} to {bottom}, columns {left} to {right}."
    facts = listed(clue.rule.describe(clue, grid) for clue in explanation.clues)
    clues = f"At the {explanation.tier} tier, use that {facts}."
    if earlier := [grid.name(grid.tile(cell)) for cell in explanation.exclusions]:
        places = "the rest of the board" if len(earlier) > _MOST_NAMED else listed(earlier)
        clues += f" You also need what is marked on {places}."
    return where, clues, explanation.sentence()


def counter_board(
    game: Sweeper, state: State, move: str, *, seconds: float | None = None
) -> Position | None:
    """A colouring that fits all that is visible, and on which this move is wrong.

    There is none if the move is forced, or claims nothing. It does not tell if a guess is right.
    """
    grid, position, budget = game.grid, game.position(state), Budget(seconds)
    for tile, mask in game.claims(state, move).items():
        if other := find_solution(position, grid.cell(tile), grid.anything & ~mask, budget):
            return other
    return None
