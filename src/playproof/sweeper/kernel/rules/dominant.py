"""Dominant colour: a line has strictly more tiles of this colour than of each other one."""

from collections.abc import Iterator, Sequence

from playproof.sweeper.kernel.constraint import Constraint, Meaning
from playproof.sweeper.kernel.diagram import Diagram
from playproof.sweeper.kernel.grid import MEMBERS

_Leads = tuple[int, ...]  # how far the colour is ahead of each rival


class Dominant(Meaning):
    name = "dominant"
    takes_number = False

    def holds(self, clue: Constraint, colours: Sequence[int]) -> bool:
        own = colours.count(clue.colour)
        return all(colours.count(rival) < own for rival in range(4) if rival != clue.colour)

    def diagram(self, clue: Constraint, candidates: bytes) -> Diagram:
        colours = range(max(candidates).bit_length())
        rivals = [colour for colour in colours if colour != clue.colour]

        def moves(leads: _Leads, place: int) -> Iterator[tuple[int, int, _Leads]]:
            left = len(candidates) - place - 1
            for colour in MEMBERS[candidates[place]]:
                gain = colour == clue.colour
                # A lead that the tiles left cannot undo need not be counted further.
                after = tuple(
                    min(lead + gain - (colour == rival), left + 1)
                    for rival, lead in zip(rivals, leads, strict=True)
                )
                if all(lead + left > 0 for lead in after):
                    yield place, colour, after

        return Diagram.unfold(candidates, (0,) * len(rivals), moves, lambda _: True)
