"""The basic operation, wording and generation of `symmetry` clues."""

from collections.abc import Iterator, Sequence

from playproof.play.chance import Chance
from playproof.sweeper.clue import Clue, Rule
from playproof.sweeper.grid import MINE, Grid
from playproof.sweeper.kernel.rules import symmetry
from playproof.sweeper.kernel.rules.symmetry import DIRECTIONS, STEPS, fitting, mirrored

GLYPHS = "→↘↓↙←↖↑↗"
_LONGEST_PROPOSED = 9


class Symmetry(symmetry.Symmetry, Rule):
    def most(self, length: int) -> int:
        return len(DIRECTIONS) - 1

    def narrow(self, clue: Clue, candidates: bytes) -> bytes:
        """Nothing follows until one partner is left. Then mirrored tiles share candidates."""
        if not fitting(clue, candidates):
            return bytes(len(candidates))
        kept = bytearray(candidates)
        for a, b in self.equal_places(clue, candidates):
            kept[a] = kept[b] = candidates[a] & candidates[b]
        return bytes(kept)

    def equal_places(self, clue: Clue, candidates: bytes) -> Sequence[tuple[int, int]]:
        partners = fitting(clue, candidates)
        return mirrored(partners[0]) if len(partners) == 1 else ()

    def describe(self, clue: Clue, grid: Grid) -> str:
        arrow = f"the {GLYPHS[clue.number or 0]} at {grid.name(clue.at)}"
        return f"the colours from {arrow} to its partner read the same both ways"

    def label(self, clue: Clue, grid: Grid) -> str:
        return GLYPHS[clue.number or 0]

    def propose(self, grid: Grid, solution: bytes, chance: Chance) -> Iterator[Clue]:
        """Pairs of arrows, long ones first. Pairs along one line share no tile."""
        spans = list(_palindromes(grid, solution))
        chance.shuffle(spans)
        ends: set[int] = set()
        spanned: set[tuple[int, int]] = set()
        for direction, span in sorted(spans, key=lambda found: -len(found[1])):
            along = {(direction, tile) for tile in span}
            if ends.isdisjoint((span[0], span[-1])) and spanned.isdisjoint(along):
                ends |= {span[0], span[-1]}
                spanned |= along
                yield self.clue(grid, "tile", span[0], number=direction)
                yield self.clue(grid, "tile", span[-1], number=direction + 4)


def _palindromes(grid: Grid, solution: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    for tile, colour in enumerate(solution):
        if grid.classic and colour == MINE:
            continue
        for direction in range(4):
            ray = grid.ray(tile, *STEPS[direction])[:_LONGEST_PROPOSED]
            colours = [solution[other] for other in ray]
            for end in range(2, len(ray)):
                if grid.classic and MINE not in colours[:end]:
                    continue  # a stretch without a mine tells the player little
                if colours[: end + 1] == colours[end::-1]:
                    yield direction, ray[: end + 1]


SYMMETRY = Symmetry()
