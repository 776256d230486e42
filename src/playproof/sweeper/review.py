"""Looking back over a play for the moves that logic did not force."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.clock import check_time
from playproof.base.stored import Json
from playproof.sweeper.board import Position
from playproof.sweeper.deductions import clues_about, find_solution, solve, steps_against
from playproof.sweeper.game import State, Sweeper
from playproof.sweeper.grid import IS_OPEN, Cell
from playproof.sweeper.view import colour_rows, view_of


class Guess(NamedTuple):
    """A move that claimed more of a cell than the visible clues did."""

    number: int  # the move's place among all that were made, from 1
    position: Position  # what showed just before it
    cell: Cell
    claimed: int  # the candidates that the move left the cell
    possible: int  # those that the clues left it
    #: Whether the clues then settled any tile that the player had yet to paint or flag.
    avoidable: bool
    taken_back: bool = False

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
        move = f"Move {self.number}{', which was taken back,' if self.taken_back else ''}"
        return (
            f"{move} said that {grid.name(grid.tile(self.cell))} is {said}. "
            f"By the clues that showed, {verdict} {grid.phrase(self.possible & ~self.claimed)}."
        )

    def to_json(self, *, seconds: float | None = None) -> dict[str, Json]:
        """`steps` show why the move was wrong, if the clues did. `clues` bear on its cell."""
        grid, tile = self.position.grid, self.position.grid.tile(self.cell)
        with Budget(seconds):
            other = self.counter_board()
            steps = steps_against(self.position, tile, self.claimed)
        clues = steps[-1].clues if steps else clues_about(self.position, tile)
        return {
            "number": self.number,
            "cell": list(self.cell),
            "text": self.sentence(),
            "avoidable": self.avoidable,
            "view": view_of(self.position),
            "colouring": other and colour_rows(grid, other.colouring()),
            "taken_back": self.taken_back,
            "clues": [clue.to_json(grid) for clue in clues],
            "steps": [step.figure(grid) for step in steps],
        }


def guesses(game: Sweeper, moves: Sequence[str], *, seconds: float | None = None) -> list[Guess]:
    """The moves that were not forced. Each is judged only by what showed when it was made.

    Beside moves, the list may hold `undo`, `redo` and `restart`. A guess that was taken back is
    still a guess, as the player keeps what it showed.
    """
    judge, found = _Judge(game), []
    done: list[tuple[int, State]] = [(0, game.start())]
    undone: list[tuple[int, State]] = []
    number = 0
    with Budget(seconds):
        for move in moves:
            if move == "redo":
                if undone:
                    done.append(undone.pop())
            elif move in ("undo", "restart"):
                kept = max(len(done) - 1, 1) if move == "undo" else 1
                undone += reversed(done[kept:])
                del done[kept:]
            else:
                number, state = number + 1, done[-1][1]
                if guess := judge.guess(number, state, move):
                    found.append(guess)
                done.append((number, game.apply(state, move)))
                undone.clear()
    standing = {number for number, _ in done}
    return [guess._replace(taken_back=guess.number not in standing) for guess in found]


class _Judge:
    """What is forced stays forced, so the solver is asked again only when its last answer fails."""

    def __init__(self, game: Sweeper) -> None:
        self._game = game
        self._solved_for = self._possible = b""

    def guess(self, number: int, state: State, move: str) -> Guess | None:
        claims, painted = self._game.claims(state, move), bytes(state.painted)
        if not claims:
            return None
        if painted != self._solved_for and (self._forgot(painted) or self._unforced(claims)):
            check_time()
            self._solved_for = painted
            self._possible = solve(self._game.position(state)).candidates
        if not (unforced := self._unforced(claims)):
            return None
        avoidable = any(
            not IS_OPEN[left] and IS_OPEN[before]
            for left, before in zip(self._possible, state.believed, strict=True)
        )
        tile, position = unforced[0], self._game.position(state)
        cell = position.grid.cell(tile)
        return Guess(number, position, cell, claims[tile], self._possible[tile], avoidable)

    def _forgot(self, painted: bytes) -> bool:
        """Whether the last answer, if there is one, used tiles that an undo has covered again."""
        return not self._solved_for or bool(
            int.from_bytes(painted) & ~int.from_bytes(self._solved_for)
        )

    def _unforced(self, claims: Mapping[int, int]) -> list[int]:
        return [tile for tile, mask in claims.items() if self._possible[tile] & ~mask]
