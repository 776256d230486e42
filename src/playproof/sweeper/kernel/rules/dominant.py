"""Dominant colour: a line has strictly more tiles of this colour than of each other one."""

from collections import Counter
from collections.abc import Iterator, Sequence

from playproof.play.chance import Chance
from playproof.sweeper.kernel.clue import Clue, Rule
from playproof.sweeper.kernel.diagram import Diagram
from playproof.sweeper.kernel.grid import MEMBERS, Grid

_Leads = tuple[int, ...]  # how far the colour is ahead of each rival


class Dominant(Rule):
    name = "dominant"
    takes_number = False

    def holds(self, clue: Clue, colours: Sequence[int]) -> bool:
        own = colours.count(clue.colour)
        return all(colours.count(rival) < own for rival in range(4) if rival != clue.colour)

    def diagram(self, clue: Clue, candidates: bytes) -> Diagram:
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

    def narrow(self, clue: Clue, candidates: bytes) -> bytes:
        """As the diagram would, but in linear time: tiles with equal candidates fare alike."""
        tally = Counter(candidates)
        kept = dict.fromkeys(tally, 0)
        for mask in kept:
            for colour in MEMBERS[mask]:
                trial = [*tally.items(), (mask, -1), (1 << colour, 1)]
                kept[mask] |= _can_lead(1 << (clue.colour or 0), trial) << colour
        return bytes(kept[mask] for mask in candidates)

    def describe(self, clue: Clue, grid: Grid) -> str:
        return f"{grid.palette[clue.colour or 0]} is the commonest in {clue.where(grid)}"

    def label(self, clue: Clue, grid: Grid) -> str:
        return f"{grid.palette[clue.colour or 0]} leads"

    def propose(self, grid: Grid, solution: bytes, chance: Chance) -> Iterator[Clue]:
        for on, at in self._places(grid, solution, chance):
            for colour in range(len(grid.palette)):
                if clue := self.read_off(grid, solution, on, at, colour):
                    yield clue


def _can_lead(own: int, tally: list[tuple[int, int]]) -> bool:
    """Take every tile that can have the colour; Hall's theorem says if the rest can be spread."""
    cap = sum(count for mask, count in tally if mask & own) - 1
    return all(
        sum(count for mask, count in tally if not mask & ~rivals) <= cap * len(MEMBERS[rivals])
        for rivals in range(1, 16)
        if not rivals & own
    )
