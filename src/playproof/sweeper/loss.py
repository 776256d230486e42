"""What a lost game shows: the truth, the wrong marks, and the clues that decided it."""

from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.stored import Json
from playproof.base.words import listed
from playproof.sweeper.clue import Clue
from playproof.sweeper.deductions import clues_about, steps_against
from playproof.sweeper.explain.explanation import Explanation
from playproof.sweeper.game import State, Sweeper
from playproof.sweeper.grid import Cell, Grid
from playproof.sweeper.view import colour_rows


class Loss(NamedTuple):
    """It gives the whole solution away, so it is for a game that is over for good."""

    grid: Grid
    cell: Cell
    said: int  # the colour that the losing move gave the cell
    solution: bytes
    #: The cells whose marks exclude their true colour. On a classic board, the wrong flags.
    wrong_marks: list[Cell]
    #: The steps that ruled the move out, of which the last decided it. A guess has none.
    steps: list[Explanation]
    #: The clues of that last step. After a guess, those that bear on the cell.
    clues: list[Clue]

    def sentence(self) -> str:
        """What was wrong, whether the clues showed it, and which marks were wrong."""
        grid = self.grid
        tile = grid.tile(self.cell)
        truth = grid.phrase(1 << self.solution[tile])
        parts = [f"{grid.name(tile)} is {truth}, not {grid.phrase(1 << self.said)}."]
        if self.steps:
            parts.append(f"The clues showed it. {self.steps[-1].sentence(legend=False)}")
        else:
            parts.append("The clues did not settle it, so this was a guess.")
        if wrong := [grid.name(grid.tile(cell)) for cell in self.wrong_marks]:
            noun = "flag" if grid.classic else "mark"
            if len(wrong) == 1:
                parts.append(f"The {noun} on {wrong[0]} was wrong.")
            else:
                parts.append(f"The {noun}s on {listed(wrong)} were wrong.")
        return " ".join(parts)

    def to_json(self) -> dict[str, Json]:
        """Its fields for a page, with the sentence as `text` and the solution as rows of names."""
        grid = self.grid
        return {
            "cell": list(self.cell),
            "said": grid.palette[self.said],
            "text": self.sentence(),
            "solution": colour_rows(grid, self.solution),
            "wrong_marks": [list(cell) for cell in self.wrong_marks],
            "forced": bool(self.steps),
            "steps": [step.figure(grid) for step in self.steps],
            "clues": [clue.to_json(grid) for clue in self.clues],
        }


def explain_loss(game: Sweeper, state: State, *, seconds: float | None = None) -> Loss | None:
    """Why the game was lost, or None if it was not. Raises LimitReached after `seconds`."""
    if state.mistake is None:
        return None
    grid, solution, position = game.grid, game.board.solution, game.position(state)
    tile, said = state.mistake
    with Budget(seconds):
        steps = steps_against(position, tile, 1 << said)
    marks = enumerate(state.marks)
    wrong = [grid.cell(marked) for marked, mask in marks if mask >> solution[marked] & 1]
    clues = list(steps[-1].clues) if steps else clues_about(position, tile)
    return Loss(grid, grid.cell(tile), said, solution, wrong, steps, clues)
