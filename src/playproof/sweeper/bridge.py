"""A forced cell as a problem in propositional logic, and its refutation as a certificate."""

from collections.abc import Iterable
from typing import NamedTuple

from playproof.logic.errors import PlayproofError
from playproof.proof import resolution
from playproof.proof.certificate import Certificate
from playproof.solvers.refutation import Deadline
from playproof.sweeper.deductions import scene_of, solve
from playproof.sweeper.engine.scene import Step
from playproof.sweeper.engine.shorten import shortened
from playproof.sweeper.evidence import certify_refutation
from playproof.sweeper.kernel.board import Position
from playproof.sweeper.kernel.cnf import encode
from playproof.sweeper.kernel.grid import IS_OPEN, Cell


class RefutationLevel(NamedTuple):
    """Clauses that say some clues hold and yet the cell does not have its forced colour."""

    position: Position
    colour: str
    clauses: list[list[int]]
    step: Step

    def certificate(self, refutation: Iterable[resolution.Step]) -> Certificate:
        """The deduction's certificate, from any refutation of exactly these clauses."""
        return certify_refutation(self.position, self.step, refutation)


def refutation_level(
    position: Position, cell: Cell, *, seconds: float | None = None
) -> RefutationLevel | None:
    """None if the cell is not forced. No clue that the clauses come from can be left out."""
    grid = position.grid
    tile = grid.tile(cell)
    if not IS_OPEN[position.candidates[tile]]:
        raise PlayproofError(f"{grid.name(tile)} is already known")
    found = solve(position, seconds=seconds)
    if found.contradictory:
        raise PlayproofError("the position has no solution, so no cell has a forced colour")
    colour = next((name for *place, name in found.forced if tuple(place) == cell), None)
    if colour is None:
        return None
    mask = position.candidates[tile] & ~(1 << grid.colour(colour))
    scene = scene_of(position, Deadline(seconds))
    step = shortened(scene, Step("complete", {tile: mask}, tuple(scene.clues)), tile, mask)
    cnf = encode((position.clues[index] for index in step.clues), position.candidates, tile, mask)
    return RefutationLevel(position, colour, cnf.clauses, step)
