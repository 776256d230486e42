"""Blocks: a line has exactly this many maximal runs of a colour. A lone tile is a block."""

from collections.abc import Sequence
from itertools import groupby

from playproof.sweeper.kernel.constraint import Constraint, Meaning

_State = tuple[bool, int]  # whether the last tile had the colour; the blocks begun


class Blocks(Meaning):
    name = "blocks"
    start = (False, 0)

    def holds(self, clue: Constraint, colours: Sequence[int]) -> bool:
        return sum(colour == clue.colour for colour, _ in groupby(colours)) == clue.number

    def step(self, clue: Constraint, state: _State, colour: int) -> _State | None:
        inside, blocks = state
        if colour != clue.colour:
            return False, blocks
        if inside:
            return state
        return None if blocks == clue.number else (True, blocks + 1)

    def accepts(self, clue: Constraint, state: _State) -> bool:
        return state[1] == clue.number
