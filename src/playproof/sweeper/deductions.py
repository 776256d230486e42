"""What follows from a position, why, and what does not."""

from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError
from playproof.base.frames import data_frame
from playproof.base.words import listed
from playproof.play.chance import Chance
from playproof.proof.certificate import Certificate
from playproof.sweeper.board import Board, Position, Puzzle
from playproof.sweeper.clue import Clue
from playproof.sweeper.engine import complete, polytope
from playproof.sweeper.engine.counting import TooTangled
from playproof.sweeper.engine.reasoner import Reasoner, Surveyor
from playproof.sweeper.engine.scene import Scene
from playproof.sweeper.engine.shorten import irreducible
from playproof.sweeper.evidence import certify, certify_ambiguity
from playproof.sweeper.explain.explanation import Explanation
from playproof.sweeper.explain.steps import explain, short_steps
from playproof.sweeper.grid import IS_OPEN, MEMBERS, Cell
from playproof.sweeper.odds import layouts_of
from playproof.sweeper.rules.counts import TOTAL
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
        with Budget(self._seconds) as budget:
            reasoner = Reasoner(self.position, budget)
            return [explain(step, reasoner) for step in short_steps(reasoner, within(self.tier))]

    def reasons(self, cell: Cell) -> list[Explanation]:
        """Only the steps that what is known of one cell, a (row, column), rests on."""
        tile = self.position.grid.tile(cell)
        left = 0 if self.contradictory else self.candidates[tile]
        with Budget(self._seconds) as budget:
            lost = self.position.candidates[tile] & ~left
            return _steps_behind(Reasoner(self.position, budget), self.tier, tile, lost)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each cell that was narrowed.

        Its columns are `row`, `column`, the colours `left`, and whether the cell is `forced`.
        """
        grid = self.position.grid
        return data_frame(
            {
                "row": tile // grid.width,
                "column": tile % grid.width,
                "left": " or ".join(grid.names(mask)),
                "forced": not IS_OPEN[mask],
            }
            for tile, mask in self._left
        )

    def certificate(self) -> Certificate:
        """Every step with its evidence, for `verify`."""
        with Budget(self._seconds) as budget:
            return certify(self.position, within(self.tier), budget)


def _steps_behind(reasoner: Reasoner, tier: str, tile: int, mask: int) -> list[Explanation]:
    """The steps that take these colours from a tile, and those whose conclusions they cite."""
    grid, taken = reasoner.puzzle.grid, []
    for step in short_steps(reasoner, within(tier)) if mask else ():
        taken.append((step, explain(step, reasoner)))
        if not reasoner.candidates[tile] & mask & ~step.removed.get(tile, 0):
            break
    wanted, kept = {tile: mask}, []
    for step, explanation in reversed(taken):
        if any(wanted.get(other, 0) & lost for other, lost in step.removed.items()):
            kept.append(explanation)
            for cell, names in explanation.exclusions.items():
                cited = sum(1 << grid.colour(name) for name in names)
                wanted[grid.tile(cell)] = wanted.get(grid.tile(cell), 0) | cited
    return kept[::-1]


def steps_against(position: Position, tile: int, mask: int) -> list[Explanation]:
    """Why a tile has none of these colours, at the lowest tier that shows it, if any."""
    if solve(position).candidates[tile] & mask:
        return []
    tier = next(t for t in TIERS if not solve(position, tier=t).candidates[tile] & mask)
    return _steps_behind(Reasoner(position, Budget(None)), tier, tile, mask)


def clues_about(position: Position, tile: int) -> list[Clue]:
    """The visible clues that bear on a tile, without the totals."""
    return [clue for clue in position.clues if clue.on != "board" and tile in clue.scope]


def visible(puzzle: Puzzle) -> Position:
    return puzzle.position() if isinstance(puzzle, Board) else puzzle


def solve(
    puzzle: Puzzle, *, tier: str = "complete", method: str = "auto", seconds: float | None = None
) -> Deductions:
    """Deduce all that the tier can from what a player sees. Nothing is uncovered meanwhile.

    `method` is how the complete tier works: `sat`, `ilp` (0-1 integer programming), or `auto`,
    which counts layouts where that is quicker than SAT. Raises LimitReached after `seconds`.
    """
    within(tier)
    if method not in METHODS:
        raise PlayproofError(f"there is no method `{method}`; use {listed(METHODS, 'or')}")
    with Budget(seconds) as budget:
        position = visible(puzzle)
        return Deductions(position, tier, _left(position, tier, method, budget), seconds)


def _left(position: Position, tier: str, method: str, budget: Budget) -> dict[int, int] | None:
    """The candidates of each tile that loses some, or None on a contradiction."""
    if tier == "complete" and method == "auto":
        with suppress(TooTangled):
            if layouts := layouts_of(position, complete.QUICK_STATES, budget):
                values = layouts.forced()
                return None if values is None else {t: 1 << value for t, value in values.items()}
    tiers, surveyor = within(tier), Surveyor()
    if tier == "complete":
        tiers, surveyor = ("basic", tier), Surveyor(surveys={tier: _COMPLETE[method]})
    reasoner = Reasoner(position, budget, surveyor=surveyor).run(tiers)
    changes = enumerate(zip(position.candidates, reasoner.candidates, strict=True))
    left = {tile: after for tile, (before, after) in changes if after != before}
    return None if reasoner.contradictory else left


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
    # What a mine total forces is a pigeonhole problem for SAT, and easy by counting.
    if position.mines is not None and position.candidates[tile] & ~mask:
        with suppress(TooTangled):
            if layouts := layouts_of(position, complete.QUICK_STATES, budget):
                values = layouts.forced()
                if values is None or (tile in values and not mask >> values[tile] & 1):
                    return None
    colours = complete.solution(scene_of(position, budget), tile=tile, mask=mask)
    if colours is None:
        return None
    return position.painted_as(bytes(1 << colour for colour in _scattered(position, colours, tile)))


def _scattered(position: Position, colours: bytes, fixed: int) -> bytearray:
    """A solution with its spare colours spread out, where a solver packs them into solid rows.

    Tiles that only totals bear on can trade colours. Two solutions that hold as many of each
    colour there get the same spread, so they differ only where it matters.
    """
    chance, spread = Chance(0, "scatter"), bytearray(colours)
    totals = [clue for clue in position.clues if clue.rule == TOTAL]
    bound = {tile for clue in position.clues if clue.rule != TOTAL for tile in clue.scope}
    alike = defaultdict(list)
    for tile, mask in enumerate(position.candidates):
        if IS_OPEN[mask] and tile not in bound and tile != fixed:
            alike[mask].append(tile)
    for mask, tiles in alike.items():
        chance.shuffle(tiles)
        if totals:
            shares = sorted(colours[tile] for tile in tiles)
        else:
            shares = [chance.choice(MEMBERS[mask]) for _ in tiles]
        for tile, colour in zip(tiles, shares, strict=True):
            spread[tile] = colour
    return spread


class Ambiguity(NamedTuple):
    """Two solutions of a position that differ on a cell. Each is the position, fully painted."""

    position: Position
    cell: Cell
    first: Position
    second: Position

    def certificate(self) -> Certificate:
        """The two solutions, for `verify`."""
        colourings = (solution.colouring() for solution in (self.first, self.second))
        return certify_ambiguity(self.position, self.cell, colourings)


def ambiguity(puzzle: Puzzle, cell: Cell, *, seconds: float | None = None) -> Ambiguity | None:
    """Two solutions that differ on a cell, which show that it is not forced.

    Gives None if it is forced, or if there is no solution at all. Raises LimitReached after
    `seconds`.
    """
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
