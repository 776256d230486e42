"""2-chains: a line has exactly this many blocks of length two, of one colour or of any."""

from collections.abc import Sequence
from itertools import groupby

from playproof.sweeper.kernel.constraint import Constraint, Meaning

_State = tuple[int, int, int]  # the last colour; its run, up to 3; the chains before that run


def _is_chain(clue: Constraint, colour: int, length: int) -> bool:
    return length == 2 and clue.colour in (None, colour)


class Chains(Meaning):
    name = "chains"
    takes_colour = "optional"
    start = (-1, 0, 0)

    def holds(self, clue: Constraint, colours: Sequence[int]) -> bool:
        runs = [(colour, len(list(run))) for colour, run in groupby(colours)]
        return sum(_is_chain(clue, *run) for run in runs) == clue.number

    def step(self, clue: Constraint, state: _State, colour: int) -> _State | None:
        last, run, chains = state
        if colour == last:
            return last, min(run + 1, 3), chains
        if not _is_chain(clue, last, run):
            return colour, 1, chains
        return None if chains == clue.number else (colour, 1, chains + 1)

    def accepts(self, clue: Constraint, state: _State) -> bool:
        last, run, chains = state
        return chains + _is_chain(clue, last, run) == clue.number
