"""Symmetry: from an arrow to the one that faces it, the colours read the same both ways.

An arrow shows only once its tile is painted, so its partner may still be hidden. A visible
arrow then says that one of its possible partners ends a palindrome.
"""

from collections.abc import Callable, Iterator, Sequence

from playproof.base.errors import PlayproofError
from playproof.sweeper.kernel.constraint import C, ClueAt, Constraint, Meaning, Place
from playproof.sweeper.kernel.diagram import Diagram
from playproof.sweeper.kernel.grid import MEMBERS, Rectangle

#: An arrow's number is its index here. Opposite directions are four apart.
DIRECTIONS = ("e", "se", "s", "sw", "w", "nw", "n", "ne")
STEPS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))

_State = tuple[int, int]  # the partner; the colour that the next tile must repeat, or -1


def mirrored(partner: int) -> list[tuple[int, int]]:
    """The pairs of places that must match if the partner is in this place."""
    return [(place, partner - place) for place in range((partner + 1) // 2)]


def fitting(clue: Constraint, candidates: bytes) -> list[int]:
    """The partners for which all mirrored tiles share a candidate."""
    return [p for p in clue.partners if all(candidates[a] & candidates[b] for a, b in mirrored(p))]


class Symmetry(Meaning):
    name = "symmetry"
    on = "tile"
    takes_colour = "never"

    def scope(self, grid: Rectangle, on: Place, at: int, number: int | None) -> Sequence[int]:
        ray = grid.ray(at, *STEPS[(number or 0) % len(STEPS)])
        if len(ray) < 2:
            row, column = grid.cell(at)
            raise PlayproofError(f"the arrow at row {row}, column {column} points off the board")
        return ray

    def holds(self, clue: Constraint, colours: Sequence[int]) -> bool:
        return any(colours[: p + 1] == colours[p::-1] for p in clue.partners)

    def seen(self, clue: C, covered: Callable[[int], bool], at: ClueAt) -> C:
        partners = []
        for place, tile in enumerate(clue.scope[1:], 1):
            if covered(tile):
                partners.append(place)
            elif (other := at(tile)) and other.rule.name == self.name and _face(clue, other):
                partners.append(place)
                break
        return clue._replace(partners=tuple(partners))

    def diagram(self, clue: Constraint, candidates: bytes) -> Diagram:
        """One branch for each partner, which reads mirrored tiles one after the other."""
        partners = fitting(clue, candidates)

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


def _face(arrow: Constraint, other: Constraint) -> bool:
    return abs((arrow.number or 0) - (other.number or 0)) == 4
