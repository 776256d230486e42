"""Blocks: a line has exactly this many maximal runs of a colour. A lone tile is a block."""

from collections.abc import Sequence
from itertools import groupby

from playproof.base.words import counted
from playproof.sweeper.kernel.clue import Clue, Rule
from playproof.sweeper.kernel.grid import Grid

_State = tuple[bool, int]  # whether the last tile had the colour; the blocks begun


class Blocks(Rule):
    name = "blocks"
    start = (False, 0)

    def holds(self, clue: Clue, colours: Sequence[int]) -> bool:
        return sum(colour == clue.colour for colour, _ in groupby(colours)) == clue.number

    def most(self, length: int) -> int:
        return (length + 1) // 2

    def step(self, clue: Clue, state: _State, colour: int) -> _State | None:
        inside, blocks = state
        if colour != clue.colour:
            return False, blocks
        if inside:
            return state
        return None if blocks == clue.number else (True, blocks + 1)

    def accepts(self, clue: Clue, state: _State) -> bool:
        return state[1] == clue.number

    def describe(self, clue: Clue, grid: Grid) -> str:
        return f"{clue.where(grid)} has {self.label(clue, grid)}"

    def label(self, clue: Clue, grid: Grid) -> str:
        return counted(clue.number or 0, f"{grid.palette[clue.colour or 0]} block")
