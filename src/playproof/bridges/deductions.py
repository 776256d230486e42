"""A forced sweeper cell as a catabot level, and a winning play as that cell's certificate."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self, cast

from playproof.base.budget import Budget
from playproof.base.source import Source
from playproof.base.stored import Field, Json, check_format
from playproof.catabot.games import proof_of
from playproof.catabot.kernel.propositional import PropositionalGame
from playproof.catabot.kernel.refutations import ResolutionProof
from playproof.catabot.propositional.player import renumbered
from playproof.logic.dimacs import Cnf
from playproof.proof.certificate import Certificate
from playproof.solvers.refutation import Subsets
from playproof.sweeper.board import Position
from playproof.sweeper.deductions import colours_left, scene_of
from playproof.sweeper.engine.scene import Step
from playproof.sweeper.engine.shorten import shortened
from playproof.sweeper.evidence import certify_refutation
from playproof.sweeper.formats.text import format_text, parse_text
from playproof.sweeper.grid import IS_OPEN, Cell
from playproof.sweeper.kernel.cnf import encode

FORMAT = "playproof-sweeper-level"
VERSION = 1

_IRREDUCIBLE = 2000  # clauses; each costs a call of the solver


class SweeperLevel:
    """Clauses that say some clues hold and yet a cell lacks its colour. See `from_sweeper`."""

    def __init__(
        self,
        position: Position,
        cell: Cell,
        colour: str,
        clues: Sequence[int],
        chosen: Sequence[int],
    ) -> None:
        grid = position.grid
        tile = grid.tile(cell)
        others = position.candidates[tile] & ~(1 << grid.colour(colour))
        self.colour = colour
        self.claim = f"{grid.name(tile)} is {grid.phrase(1 << grid.colour(colour))}"
        self._position = position
        self._cell = cell
        self._step = Step("complete", {tile: others}, tuple(clues))
        self._whole = encode((position.clues[n] for n in clues), position.candidates, tile, others)
        self._chosen = tuple(chosen)
        clauses = [self._whole.clauses[number] for number in chosen]
        # The level numbers its atoms without gaps, as each number is a kind of block.
        self._atoms = sorted({abs(literal) for clause in clauses for literal in clause})
        dense = {s * atom: s * n for n, atom in enumerate(self._atoms, 1) for s in (1, -1)}
        names = {dense[atom]: name for atom, name in self._names() if atom > 0 and atom in dense}
        self.cnf = Cnf(tuple(tuple(dense[lit] for lit in clause) for clause in clauses), names)

    def _names(self) -> Iterator[tuple[int, str]]:
        grid = self._position.grid
        for tile, literals in self._whole.literals.items():
            for colour, literal in literals.items():
                yield literal, f"{grid.name(tile)} is {grid.phrase(1 << colour)}"

    def certificate(self, moves: Iterable[str]) -> Certificate:
        """The deduction's certificate. Raises InvalidCertificate if the moves do not win."""
        proof = cast(ResolutionProof, proof_of(PropositionalGame(self.cnf), moves, "the play"))
        steps = [
            step._replace(pivot=self._atoms[abs(step.pivot) - 1] * (1 if step.pivot > 0 else -1))
            for step in proof.steps
        ]
        whole = [frozenset(clause) for clause in self._whole.clauses]
        refutation = renumbered(whole, self._chosen, steps)
        return certify_refutation(self._position, self._step, refutation)

    def to_json(self) -> dict[str, Json]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "position": format_text(self._position),
            "cell": list(self._cell),
            "colour": self.colour,
            "clues": list(self._step.clues),
            "clauses": list(self._chosen),
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        field = Field(data, "level")
        check_format(field, FORMAT, VERSION)
        position = parse_text(Source(field["position"].text(), field["position"].place))
        if not isinstance(position, Position):
            raise field["position"].error("must be a position, not a whole board")
        row, column = (number.integer() for number in field["cell"].items(2))
        colour, clues, chosen = field["colour"].text(), field["clues"], field["clauses"]
        try:
            return cls(position, (row, column), colour, clues.integers(), chosen.integers())
        except IndexError:
            raise field.error("names a clue or a clause that its position lacks") from None


def from_sweeper(
    position: Position, cell: Cell, *, seconds: float | None = None
) -> SweeperLevel | None:
    """A level that is won by showing the cell's forced colour, or None if it is not forced.

    Raises PlayproofError if the cell is known or the position has no solution, and LimitReached
    if the time runs out.
    """
    grid, budget = position.grid, Budget(seconds)
    left = colours_left(position, cell, seconds=seconds)
    if IS_OPEN[left]:
        return None
    tile, scene = grid.tile(cell), scene_of(position, budget)
    others = position.candidates[tile] & ~left
    clues = shortened(
        scene, Step("complete", {tile: others}, tuple(scene.clues)), tile, others
    ).clues
    clauses = encode((position.clues[n] for n in clues), position.candidates, tile, others).clauses
    with Subsets(clauses, budget) as subsets:
        chosen = subsets.rough_core(range(len(clauses)))
        if len(chosen) <= _IRREDUCIBLE:
            chosen = subsets.core(chosen)
    return SweeperLevel(position, cell, grid.names(left)[0], clues, chosen)
