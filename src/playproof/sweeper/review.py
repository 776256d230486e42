"""Looking back over a play for the moves that logic did not force."""

from collections.abc import Sequence
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.stored import Json
from playproof.sweeper.board import Position
from playproof.sweeper.deductions import find_solution, solve
from playproof.sweeper.game import Sweeper
from playproof.sweeper.grid import IS_OPEN, Cell
from playproof.sweeper.view import view_of


class Guess(NamedTuple):
    """A move that claimed more of a cell than the visible clues did."""

    number: int  # the move's place in the play, from 1
    position: Position  # what showed just before it
    cell: Cell
    claimed: int  # the candidates that the move left the cell
    possible: int  # those that the clues left it
    #: Whether the clues then settled any tile that the player had yet to paint or flag.
    avoidable: bool

    def counter_board(self, *, seconds: float | None = None) -> Position | None:
        """A colouring that fits all that showed, and on which the move is wrong."""
        others = self.possible & ~self.claimed
        return find_solution(self.position, self.cell, others, Budget(seconds))

    def sentence(self) -> str:
        grid = self.position.grid
        said = grid.phrase(self.claimed)
        if IS_OPEN[self.claimed]:
            said = f"not {grid.phrase(grid.anything & ~self.claimed)}"
        verdict = "it could also have been" if self.possible & self.claimed else "it had to be"
        return (
            f"Move {self.number} said that {grid.name(grid.tile(self.cell))} is {said}. "
            f"By the clues that showed, {verdict} {grid.phrase(self.possible & ~self.claimed)}."
        )

    def to_json(self, *, seconds: float | None = None) -> dict[str, Json]:
        other = self.counter_board(seconds=seconds)
        return {
            "number": self.number,
            "cell": list(self.cell),
            "text": self.sentence(),
            "avoidable": self.avoidable,
            "view": view_of(self.position),
            "colouring": other and colour_rows(other),
        }


def colour_rows(solution: Position) -> list[list[str]]:
    """The colour of each tile of a fully painted position, row by row."""
    grid, colours = solution.grid, solution.colouring()
    return [[grid.palette[colours[tile]] for tile in grid.row(r)] for r in range(grid.height)]


def guesses(game: Sweeper, moves: Sequence[str], *, seconds: float | None = None) -> list[Guess]:
    """The moves that were not forced. Each is judged only by what showed when it was made."""
    grid, budget, state = game.grid, Budget(seconds), game.start()
    # What is forced stays forced, so the solver is asked again only when its last answer fails.
    possible, solved_for = bytes(state.painted), None
    found = []
    for number, move in enumerate(moves, 1):
        claims = game.claims(state, move)
        if solved_for != state.painted and any(possible[t] & ~m for t, m in claims.items()):
            budget.check()
            position, solved_for = game.position(state), state.painted
            possible = solve(position, seconds=seconds).candidates
        if unforced := [tile for tile, mask in claims.items() if possible[tile] & ~mask]:
            tile, believed = unforced[0], state.believed
            avoidable = any(
                not IS_OPEN[left] and IS_OPEN[before]
                for left, before in zip(possible, believed, strict=True)
            )
            cell = grid.cell(tile)
            found.append(Guess(number, position, cell, claims[tile], possible[tile], avoidable))
        state = game.apply(state, move)
    return found
