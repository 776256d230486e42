"""What a tier looks at, and what it finds."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.sweeper.clue import Clue, CountRule
from playproof.sweeper.grid import IS_OPEN, MEMBERS
from playproof.sweeper.kernel.sums import Inequality, Term

#: For each of some tiles, a set of colours.
Masks = dict[int, int]


class Inference(NamedTuple):
    """Candidates that some clues rule out. Removing all of a tile's is a contradiction.

    The evidence is the sum of `terms`. Without terms it is a refutation at the complete tier,
    and below that the solutions of the one clue.
    """

    tier: str
    removed: Masks
    clues: tuple[int, ...]
    terms: tuple[Term, ...] = ()

    def rules_out(self, tile: int, mask: int) -> bool:
        return self.removed.get(tile, 0) & mask == mask


class Equation(NamedTuple):
    """What is left of a count: exactly `need` of these open tiles have the colour."""

    clue: int
    colour: int
    tiles: list[int]
    need: int

    @classmethod
    def of(cls, index: int, clue: Clue, candidates: Sequence[int]) -> "Equation":
        colour, need, tiles = clue.colour or 0, clue.number or 0, []
        bit = 1 << colour
        for tile in clue.scope:
            mask = candidates[tile]
            if mask == bit:
                need -= 1
            elif mask & bit:
                tiles.append(tile)
        return cls(index, colour, tiles, need)


class Scene:
    """Some visible clues by their index, and every tile's candidates at one moment."""

    def __init__(self, clues: Mapping[int, Clue], candidates: bytes, budget: Budget) -> None:
        self.clues = clues
        self.candidates = candidates
        self.budget = budget
        #: Results that more than one tier needs.
        self.notes: dict[str, Masks | None] = {}

    def only(self, indexes: Iterable[int]) -> "Scene":
        return Scene({i: self.clues[i] for i in sorted(indexes)}, self.candidates, self.budget)

    def local(self) -> "Scene":
        """The scene without its totals, which tie every tile to every other."""
        kept = [index for index, clue in self.clues.items() if clue.on != "board"]
        return self if len(kept) == len(self.clues) else self.only(kept)

    @cached_property
    def equations(self) -> list[Equation]:
        counts = ((i, clue) for i, clue in self.clues.items() if isinstance(clue.rule, CountRule))
        return [Equation.of(index, clue, self.candidates) for index, clue in counts]

    @cached_property
    def others(self) -> dict[int, Clue]:
        """The clues that are not counts."""
        return {i: clue for i, clue in self.clues.items() if not isinstance(clue.rule, CountRule)}

    @cached_property
    def tiles_of(self) -> dict[int, list[int]]:
        """The open tiles that each clue bears on."""
        tiles = {equation.clue: equation.tiles for equation in self.equations}
        for index, clue in self.others.items():
            tiles[index] = [tile for tile in clue.scope if IS_OPEN[self.candidates[tile]]]
        return tiles

    @cached_property
    def clues_on(self) -> dict[int, list[int]]:
        """The clues that bear on each open tile."""
        found = defaultdict(list)
        for index, tiles in self.tiles_of.items():
            for tile in tiles:
                found[tile].append(index)
        return dict(found)

    @cached_property
    def twins(self) -> list[list[int]]:
        """Groups of tiles that no clue tells apart. They share every verdict."""
        groups = defaultdict(list)
        for tile, clues in self.clues_on.items():
            alone = tile if clues[-1] in self.others else -1
            groups[alone, self.candidates[tile], *clues].append(tile)
        return list(groups.values())

    def key(self) -> Hashable:
        """Equal for scenes of one puzzle in which the same things follow."""
        counts = [(equation.clue, equation.need) for equation in self.equations]
        others = [(i, c.partners, c.within(self.candidates)) for i, c in self.others.items()]
        return (*counts, *others, *((tile, self.candidates[tile]) for tile in self.clues_on))

    def rings(self, first: Iterable[int]) -> list[list[int]]:
        """These clues, then those that share a tile with them, and so on."""
        rings, ring = [], list(first)
        seen, crossed = set(ring), set[int]()
        while ring:
            rings.append(ring)
            tiles = {tile for index in ring for tile in self.tiles_of[index]} - crossed
            crossed |= tiles
            ring = sorted({index for tile in tiles for index in self.clues_on[tile]} - seen)
            seen.update(ring)
        return rings

    def components(self) -> list["Scene"]:
        """Parts that share no open tile, smallest first."""
        parts, placed = [], set[int]()
        for index in self.clues:
            if index not in placed:
                part = [member for ring in self.rings([index]) for member in ring]
                placed.update(part)
                parts.append(part)
        return [self] if len(parts) == 1 else [self.only(part) for part in sorted(parts, key=len)]

    def choices(self) -> list[tuple[list[int], int]]:
        """Each group of twins with each of its candidates."""
        return [(group, c) for group in self.twins for c in MEMBERS[self.candidates[group[0]]]]

    def summed(self, tier: str, terms: Iterable[Term]) -> Inference:
        """The step that a sum of clues supports, worked out as the checker will."""
        terms = tuple(terms)
        total = Inequality(((self.clues[term.clue], term) for term in terms), self.candidates)
        clues = tuple(term.clue for term in terms)
        if total.slack < 0:
            return self.contradiction(tier, clues)._replace(terms=terms)
        removed = {tile: mask for tile in total.weights if (mask := total.rules_out(tile))}
        return Inference(tier, removed, clues, terms)

    def contradiction(self, tier: str, clues: Iterable[int]) -> Inference:
        clues = tuple(clues)
        tile = self.clues[clues[0]].scope[0]
        return Inference(tier, {tile: self.candidates[tile]}, clues)


def masks_of(choices: Iterable[tuple[list[int], int]]) -> Masks:
    masks: Masks = {}
    for group, colour in choices:
        for tile in group:
            masks[tile] = masks.get(tile, 0) | 1 << colour
    return masks
