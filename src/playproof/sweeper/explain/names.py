"""What a step calls its tiles and clues."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from playproof.base.words import listed
from playproof.sweeper.clue import Clue
from playproof.sweeper.engine.scene import Masks
from playproof.sweeper.grid import IS_OPEN, Grid
from playproof.sweeper.rules.counts import NUMBER, TOTAL

SPELLED_OUT = 8  # a longer run of tiles is summed up

_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWYZ"  # X would look like a mine


def letters_for(tiles: Iterable[int], given: Mapping[int, str]) -> dict[int, str]:
    """A letter for each tile, in reading order. Those that the user's file gave are kept."""
    names = (f"{letter}{lap or ''}" for lap in count() for letter in _ALPHABET)
    fresh = (name for name in names if name not in given.values())
    return {tile: given.get(tile) or next(fresh) for tile in sorted(tiles)}


class Names:
    def __init__(self, grid: Grid, letters: Mapping[int, str]) -> None:
        self.grid = grid
        self.letters = letters

    def tile(self, tile: int) -> str:
        return self.letters.get(tile) or self.grid.name(tile)

    def tiles(self, tiles: Sequence[int], *, most: int = SPELLED_OUT) -> str:
        names = [self.tile(tile) for tile in tiles]
        if len(names) > most:
            names[most - 2 :] = [f"{len(names) - most + 2} more"]
        return listed(names)

    def count(self, clue: Clue) -> str:
        """A count as the subject of a sentence, such as `the red 2 at (1,4)`."""
        grid = self.grid
        colour = grid.palette[clue.colour or 0]
        if clue.rule == TOTAL:
            return f"the {colour} total"
        if clue.on != "tile":
            return f"the {colour} count of {clue.where(grid)}"
        label = clue.rule.label(clue, grid)
        plain = grid.classic and clue.rule == NUMBER
        return f"the {label if plain else f'{colour} {label}'} at {grid.name(clue.at)}"

    def verdicts(self, before: Sequence[int], left: Masks, *, most: int = SPELLED_OUT) -> str:
        """Such as `A and B are mines, and C is safe`, or `D is not red`."""
        groups = defaultdict(list)
        for tile, mask in sorted(left.items()):
            if IS_OPEN[mask]:
                groups[f"not {self.grid.phrase(before[tile] & ~mask)}"].append(tile)
            else:
                groups[self.grid.phrase(mask)].append(tile)
        parts = [
            f"{self.tile(tiles[0])} is {verdict}"
            if len(tiles) == 1
            else f"{self.tiles(tiles, most=most)} are {verdict.replace('a mine', 'mines')}"
            for verdict, tiles in groups.items()
        ]
        return (
            ", and ".join(parts) if len(parts) < 3 else f"{', '.join(parts[:-1])}, and {parts[-1]}"
        )
