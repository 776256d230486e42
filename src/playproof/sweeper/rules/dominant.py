"""The basic operation, wording and generation of `dominant` clues."""

from collections import Counter
from collections.abc import Iterator

from playproof.play.chance import Chance
from playproof.sweeper.clue import Clue, Rule
from playproof.sweeper.grid import MEMBERS, Grid
from playproof.sweeper.kernel.rules import dominant


class Dominant(dominant.Dominant, Rule):
    def narrow(self, clue: Clue, candidates: bytes) -> bytes:
        """As the diagram would, but in linear time: tiles with equal candidates fare alike."""
        tally = Counter(candidates)
        kept = dict.fromkeys(tally, 0)
        for mask in kept:
            for colour in MEMBERS[mask]:
                trial = [*tally.items(), (mask, -1), (1 << colour, 1)]
                if _can_lead(1 << (clue.colour or 0), trial):
                    kept[mask] |= 1 << colour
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
