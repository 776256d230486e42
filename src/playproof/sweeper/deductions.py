"""What follows from a position, why, and what does not."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError
from playproof.base.words import listed
from playproof.proof.certificate import Certificate
from playproof.sweeper.board import Board, Position, Puzzle
from playproof.sweeper.clue import Clue
from playproof.sweeper.engine import complete, polytope
from playproof.sweeper.engine.counting import TooTangled
from playproof.sweeper.engine.reasoner import Reasoner, Surveyor
from playproof.sweeper.engine.scene import Scene
from playproof.sweeper.engine.shorten import irreducible
from playproof.sweeper.evidence import certify, certify_ambiguity
from playproof.sweeper.explain import Explanation, explain, short_steps
from playproof.sweeper.grid import IS_OPEN, MEMBERS, Cell
from playproof.sweeper.odds import layouts_of
from playproof.sweeper.tiers import TIERS, within

_COMPLETE = {
    "auto": complete.survey,
    "sat": complete.survey_by_sat,
    "ilp": polytope.survey_integers,
}
METHODS = tuple(_COMPLETE)


class Contradictory(PlayproofError):
    """The position has no solution, so nothing can be asked about one of its cells."""

    status = 1


class Deductions:
    """All that one tier concludes from the visible clues. The reasons are found on request."""

    def __init__(
        self, position: Position, tier: str, left: dict[int, int] | None, seconds: float | None
    ) -> None:
        self.position = position
        self.tier = tier
        #: Whether this tier sees that there is no solution. Only `complete` always does.
        self.contradictory = left is None
        self._left = sorted((left or {}).items())
        self._seconds = seconds

    @property
    def candidates(self) -> bytes:
        """The colours that each tile has left, as in `Position.candidates`."""
        left = bytearray(self.position.candidates)
        for tile, mask in self._left:
            left[tile] = mask
        return bytes(left)

    @property
    def forced(self) -> list[tuple[int, int, str]]:
        """Row, column and colour of every unknown cell that is settled."""
        width, palette = self.position.grid.width, self.position.grid.palette
        settled = ((tile, mask) for tile, mask in self._left if not IS_OPEN[mask])
        return [(tile // width, tile % width, palette[MEMBERS[mask][0]]) for tile, mask in settled]

    @property
    def excluded(self) -> list[tuple[int, int, str]]:
        """Row, column and colour of each candidate lost by a cell that stays open."""
        grid, before = self.position.grid, self.position.candidates
        narrowed = ((tile, before[tile] & ~mask) for tile, mask in self._left if IS_OPEN[mask])
        return [(*grid.cell(tile), name) for tile, lost in narrowed for name in grid.names(lost)]

    @cached_property
    def explanations(self) -> list[Explanation]:
        """The steps in order, each at the easiest tier and from as few clues as were found."""
        if not (self._left or self.contradictory):
            return []
        reasoner = Reasoner(self.position, Budget(self._seconds))
        return [explain(step, reasoner) for step in short_steps(reasoner, within(self.tier))]

    def reasons(self, cell: Cell) -> list[Explanation]:
        """Only the steps that what is known of one cell rests on."""
        grid, wanted, steps = self.position.grid, {cell}, []
        for step in reversed(self.explanations):
            if not wanted.isdisjoint(step.left):
                steps.append(step)
                wanted.update(grid.cell(tile) for clue in step.clues for tile in clue.scope)
        return steps[::-1]

    def certificate(self) -> Certificate:
        return certify(self.position, within(self.tier), Budget(self._seconds))


def visible(puzzle: Puzzle) -> Position:
    return puzzle.position() if isinstance(puzzle, Board) else puzzle


def solve(
    puzzle: Puzzle, *, tier: str = "complete", method: str = "auto", seconds: float | None = None
) -> Deductions:
    """Deduce all that the tier can from what a player sees. Nothing is uncovered meanwhile.

    `method` is how the complete tier works: `sat`, `ilp` (0-1 integer programming), or `auto`,
    which counts layouts where that is quicker than SAT. Raises LimitReached after `seconds`.
    """
    position, tiers, budget = visible(puzzle), within(tier), Budget(seconds)
    if method not in METHODS:
        raise PlayproofError(f"there is no method `{method}`; use {listed(METHODS, 'or')}")
    if tier == "complete" and method == "auto":
        with suppress(TooTangled):
            if layouts := layouts_of(position, complete.QUICK_STATES, budget):
                values = layouts.forced()
                left = None if values is None else {t: 1 << value for t, value in values.items()}
                return Deductions(position, tier, left, seconds)
    surveyor = Surveyor()
    if tier == "complete":
        tiers, surveyor = ("basic", tier), Surveyor(surveys={tier: _COMPLETE[method]})
    reasoner = Reasoner(position, budget, surveyor=surveyor).run(tiers)
    changes = enumerate(zip(position.candidates, reasoner.candidates, strict=True))
    left = {tile: after for tile, (before, after) in changes if after != before}
    return Deductions(position, tier, None if reasoner.contradictory else left, seconds)


def colours_left(position: Position, cell: Cell, *, seconds: float | None = None) -> int:
    """The candidates that some solution gives an unknown cell. Raises Contradictory if none."""
    tile = position.open_tile(cell)
    found = solve(position, seconds=seconds)
    if found.contradictory:
        raise Contradictory("the position has no solution, so no cell has a forced colour")
    return found.candidates[tile]


def analyse(puzzle: Puzzle, *, seconds: float | None = None) -> dict[str, Deductions]:
    """What each tier concludes, from the lowest up. Each has `seconds` to itself."""
    position = visible(puzzle)
    return {tier: solve(position, tier=tier, seconds=seconds) for tier in TIERS}


def scene_of(position: Position, budget: Budget) -> Scene:
    return Scene(dict(enumerate(position.clues)), position.candidates, budget)


def find_solution(position: Position, cell: Cell, mask: int, budget: Budget) -> Position | None:
    """The position painted in full, with the cell in one of these colours, if that can be."""
    tile = position.grid.tile(cell)
    if not position.candidates[tile] & mask:
        return None
    colours = complete.solution(scene_of(position, budget), tile=tile, mask=mask)
    return None if colours is None else position.painted_as(bytes(1 << c for c in colours))


class Ambiguity(NamedTuple):
    """Two solutions of a position that differ on a cell. Each is the position, fully painted."""

    position: Position
    cell: Cell
    first: Position
    second: Position

    def certificate(self) -> Certificate:
        colourings = (solution.colouring() for solution in (self.first, self.second))
        return certify_ambiguity(self.position, self.cell, colourings)


def ambiguity(puzzle: Puzzle, cell: Cell, *, seconds: float | None = None) -> Ambiguity | None:
    """Why a cell is not forced, or None if it is (or if there is no solution at all)."""
    position, budget = visible(puzzle), Budget(seconds)
    anything = position.grid.anything
    first = find_solution(position, cell, anything, budget)
    if first is None:
        return None
    others = anything & ~first.candidates[position.grid.tile(cell)]
    second = find_solution(position, cell, others, budget)
    return None if second is None else Ambiguity(position, cell, first, second)


def clash(puzzle: Puzzle, *, seconds: float | None = None) -> list[Clue]:
    """Clues that have no solution together, but have one if any is dropped. Empty if none."""
    position, budget = visible(puzzle), Budget(seconds)
    surveyor = Surveyor()

    def clashing(indexes: list[int]) -> bool:
        reasoner = Reasoner(position, budget, clues=indexes, surveyor=surveyor)
        return reasoner.run(("basic", "complete")).contradictory

    scene = scene_of(position, budget)
    for part in (*scene.local().components(), scene):
        if clashing(list(part.clues)):
            return [position.clues[index] for index in irreducible(list(part.clues), clashing)]
    return []
