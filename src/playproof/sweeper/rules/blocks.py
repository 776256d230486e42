"""The wording of `blocks` clues."""

from playproof.base.words import counted
from playproof.sweeper.clue import Clue, Rule
from playproof.sweeper.grid import Grid
from playproof.sweeper.kernel.rules import blocks


class Blocks(blocks.Blocks, Rule):
    def most(self, length: int) -> int:
        return (length + 1) // 2

    def describe(self, clue: Clue, grid: Grid) -> str:
        return f"{clue.where(grid)} has {self.label(clue, grid)}"

    def label(self, clue: Clue, grid: Grid) -> str:
        return counted(clue.number or 0, f"{grid.palette[clue.colour or 0]} block")
