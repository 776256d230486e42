"""Symmetry: from an arrow to the one that faces it, the colours read the same both ways.

An arrow shows only once its tile is painted, so its partner may still be hidden. A visible
arrow then says that one of its possible partners ends a palindrome.
"""

from collections.abc import Callable, Iterator, Sequence

from playproof.base.errors import PlayproofError
from playproof.play.chance import Chance
from playproof.sweeper.kernel.clue import Clue, ClueAt, Place, Rule
from playproof.sweeper.kernel.diagram import Diagram
from playproof.sweeper.kernel.grid import MEMBERS, MINE, Grid

#: An arrow's number is its index here. Opposite directions are four apart.
DIRECTIONS = ("e", "se", "s", "sw", "w", "nw", "n", "ne")
GLYPHS = "→↘↓↙←↖↑↗"
_STEPS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
_LONGEST_PROPOSED = 9

_State = tuple[int, int]  # the partner; the colour that the next tile must repeat, or -1


def _mirrored(partner: int) -> list[tuple[int, int]]:
    return [(place, partner - place) for place in range((partner + 1) // 2)]


def _fitting(clue: Clue, candidates: bytes) -> list[int]:
    """The partners for which all mirrored tiles share a candidate."""
    return [p for p in clue.partners if all(candidates[a] & candidates[b] for a, b in _mirrored(p))]


class Symmetry(Rule):
    name = "symmetry"
    on = "tile"
    takes_colour = "never"

    def scope(self, grid: Grid, on: Place, at: int, number: int | None) -> Sequence[int]:
        ray = grid.ray(at, *_STEPS[(number or 0) % len(_STEPS)])
        if len(ray) < 2:
            row, column = grid.cell(at)
            raise PlayproofError(f"the arrow at row {row}, column {column} points off the board")
        return ray

    def most(self, length: int) -> int:
        return len(DIRECTIONS) - 1

    def holds(self, clue: Clue, colours: Sequence[int]) -> bool:
        return any(colours[: p + 1] == colours[p::-1] for p in clue.partners)

    def seen(self, clue: Clue, covered: Callable[[int], bool], at: ClueAt) -> Clue:
        partners = []
        for place, tile in enumerate(clue.scope[1:], 1):
            if covered(tile):
                partners.append(place)
            elif (other := at(tile)) and other.rule == self and _face(clue, other):
                partners.append(place)
                break
        return clue._replace(partners=tuple(partners))

    def diagram(self, clue: Clue, candidates: bytes) -> Diagram:
        """One branch for each partner, which reads mirrored tiles one after the other."""
        partners = _fitting(clue, candidates)

        def moves(state: _State, depth: int) -> Iterator[tuple[int, int, _State]]:
            chosen, repeat = state
            for partner in [chosen] if depth else partners:
                if repeat >= 0:
                    yield partner - depth // 2, repeat, (partner, -1)
                    continue
                place = depth // 2 if depth <= partner else depth
                for colour in MEMBERS[candidates[place]]:
                    yield place, colour, (partner, colour if depth < partner else -1)

        return Diagram.unfold(candidates, (0, -1), moves, lambda _: True)

    def narrow(self, clue: Clue, candidates: bytes) -> bytes:
        """Nothing follows until one partner is left. Then mirrored tiles share candidates."""
        if not _fitting(clue, candidates):
            return bytes(len(candidates))
        kept = bytearray(candidates)
        for a, b in self.equal_places(clue, candidates):
            kept[a] = kept[b] = candidates[a] & candidates[b]
        return bytes(kept)

    def equal_places(self, clue: Clue, candidates: bytes) -> Sequence[tuple[int, int]]:
        partners = _fitting(clue, candidates)
        return _mirrored(partners[0]) if len(partners) == 1 else ()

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


def _face(arrow: Clue, other: Clue) -> bool:
    return abs((arrow.number or 0) - (other.number or 0)) == 4


def _palindromes(grid: Grid, solution: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    for tile, colour in enumerate(solution):
        if grid.classic and colour == MINE:
            continue
        for direction in range(4):
            ray = grid.ray(tile, *_STEPS[direction])[:_LONGEST_PROPOSED]
            colours = [solution[other] for other in ray]
            for end in range(2, len(ray)):
                # A classic stretch without a mine tells the player little.
                if colours[: end + 1] == colours[end::-1] and any(colours[:end]) >= grid.classic:
                    yield direction, ray[: end + 1]


SYMMETRY = Symmetry()
