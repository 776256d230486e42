"""The wording of `chains` clues."""

from playproof.base.words import counted
from playproof.sweeper.clue import Clue, Rule
from playproof.sweeper.grid import Grid
from playproof.sweeper.kernel.rules import chains


class Chains(chains.Chains, Rule):
    def most(self, length: int) -> int:
        return length // 2

    def describe(self, clue: Clue, grid: Grid) -> str:
        return f"{clue.where(grid)} has {self.label(clue, grid)}"

    def label(self, clue: Clue, grid: Grid) -> str:
        noun = "two-chain" if clue.colour is None else f"{grid.palette[clue.colour]} two-chain"
        return counted(clue.number or 0, noun)
