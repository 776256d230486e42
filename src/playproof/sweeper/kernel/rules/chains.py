"""2-chains: a line has exactly this many blocks of length two, of one colour or of any."""

from collections.abc import Sequence
from itertools import groupby

from playproof.base.words import counted
from playproof.sweeper.kernel.clue import Clue, Rule
from playproof.sweeper.kernel.grid import Grid

_State = tuple[int, int, int]  # the last colour; its run, up to 3; the chains before that run


def _is_chain(clue: Clue, colour: int, length: int) -> bool:
    return length == 2 and clue.colour in (None, colour)


class Chains(Rule):
    name = "chains"
    takes_colour = "optional"
    start = (-1, 0, 0)

    def holds(self, clue: Clue, colours: Sequence[int]) -> bool:
        runs = [(colour, len(list(run))) for colour, run in groupby(colours)]
        return sum(_is_chain(clue, *run) for run in runs) == clue.number

    def most(self, length: int) -> int:
        return length // 2

    def step(self, clue: Clue, state: _State, colour: int) -> _State | None:
        last, run, chains = state
        if colour == last:
            return last, min(run + 1, 3), chains
        if not _is_chain(clue, last, run):
            return colour, 1, chains
        return None if chains == clue.number else (colour, 1, chains + 1)

    def accepts(self, clue: Clue, state: _State) -> bool:
        last, run, chains = state
        return chains + _is_chain(clue, last, run) == clue.number

    def describe(self, clue: Clue, grid: Grid) -> str:
        return f"{clue.where(grid)} has {self.label(clue, grid)}"

    def label(self, clue: Clue, grid: Grid) -> str:
        noun = "two-chain" if clue.colour is None else f"{grid.palette[clue.colour]} two-chain"
        return counted(clue.number or 0, noun)
