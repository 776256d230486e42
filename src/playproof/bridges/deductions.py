"""A forced sweeper cell as a catabot level, and a winning play as that cell's certificate."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self, cast

from playproof.base.budget import Budget
from playproof.base.source import Source
from playproof.base.stored import Field, Json, check_format
from playproof.catabot.propositional.game import PropositionalGame
from playproof.catabot.propositional.proof import ResolutionProof
from playproof.catabot.replaying import proof_of
from playproof.catabot.shortest.search import renumbered
from playproof.logic.cnf import Cnf
from playproof.proof.certificate import Certificate
from playproof.solvers.refutation import Subsets
from playproof.sweeper.board import Position
from playproof.sweeper.deductions import colours_left, scene_of
from playproof.sweeper.engine.scene import Inference
from playproof.sweeper.engine.shorten import shortened
from playproof.sweeper.evidence import certify_refutation, leading_to
from playproof.sweeper.formats.text import format_text, parse_text
from playproof.sweeper.grid import IS_OPEN, Cell
from playproof.sweeper.kernel.cnf import encode

FORMAT = "playproof-sweeper-level"
VERSION = 2

_IRREDUCIBLE = 2000  # clauses; each costs a call of the solver


class SweeperLevel:
    """Clauses that say some clues hold and yet a cell lacks its colour. See `from_sweeper`.

    `earlier` holds certificate steps whose conclusions the level takes as given.
    """

    def __init__(
        self,
        position: Position,
        cell: Cell,
        colour: str,
        clues: Sequence[int],
        chosen: Sequence[int],
        *,
        earlier: Sequence[Json] = (),
    ) -> None:
        grid = position.grid
        tile = grid.tile(cell)
        known = _after(position, earlier).candidates
        others = known[tile] & ~(1 << grid.colour(colour))
        self.colour = colour
        self.claim = f"{grid.name(tile)} is {grid.phrase(1 << grid.colour(colour))}"
        self._position = position
        self._cell = cell
        self._earlier = list(earlier)
        self._step = Inference("complete", {tile: others}, tuple(clues))
        self._whole = encode((position.clues[n] for n in clues), known, tile, others)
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
        return certify_refutation(self._position, self._earlier, self._step, refutation)

    def to_json(self) -> dict[str, Json]:
        """The level as a versioned document, to be stored while it is played."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "position": format_text(self._position),
            "cell": list(self._cell),
            "colour": self.colour,
            "clues": list(self._step.clues),
            "clauses": list(self._chosen),
            "earlier": self._earlier,
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        """The level that `to_json` stored. Raises PlayproofError if it is damaged."""
        field = Field(data, "level")
        version = check_format(field, FORMAT, VERSION)
        earlier = [step.value for step in field["earlier"].items()] if version > 1 else []
        position = parse_text(Source(field["position"].text(), field["position"].place))
        if not isinstance(position, Position):
            raise field["position"].error("must be a position, not a whole board")
        row, column = (number.integer() for number in field["cell"].items(2))
        colour, clues, chosen = field["colour"].text(), field["clues"], field["clauses"]
        try:
            return cls(
                position,
                (row, column),
                colour,
                clues.integers(),
                chosen.integers(),
                earlier=earlier,
            )
        except IndexError:
            raise field.error("names a clue or a clause that its position lacks") from None


def _after(position: Position, steps: Sequence[Json]) -> Position:
    """The position once these certificate steps are taken. `verify` checks them later."""
    grid, known = position.grid, bytearray(position.candidates)
    for step in Field(list(steps), "earlier").items():
        for row, column, colour in (item.items(3) for item in step["remove"].items()):
            tile = grid.tile((row.integer(), column.integer()))
            known[tile] &= ~(1 << grid.colour(colour.text()))
            if not known[tile]:
                raise step.error("leaves a tile with no colour")
    return position.painted_as(bytes(known))


def from_sweeper(
    position: Position, cell: Cell, *, last_step: bool = False, seconds: float | None = None
) -> SweeperLevel | None:
    """A level that is won by showing the cell's forced colour, or None if it is not forced.

    With `last_step`, the level is only the step that settles the cell, as a hint gives it. The
    machine's steps before it go into the certificate, which is thus still about `position`.

    Raises PlayproofError if the cell is known or the position has no solution, and LimitReached
    after `seconds`.
    """
    with Budget(seconds) as budget:
        left = colours_left(position, cell)
        if IS_OPEN[left]:
            return None
        tile = position.grid.tile(cell)
        earlier = leading_to(position, tile, budget) if last_step else []
        scene = scene_of(_after(position, earlier), budget)
        others = scene.candidates[tile] & ~left
        everything = Inference("complete", {tile: others}, tuple(scene.clues))
        clues = shortened(scene, everything, tile, others).clues
        clauses = encode((position.clues[n] for n in clues), scene.candidates, tile, others).clauses
        with Subsets(clauses, budget) as subsets:
            chosen = subsets.rough_core(range(len(clauses)))
            if len(chosen) <= _IRREDUCIBLE:
                chosen = subsets.core(chosen)
    return SweeperLevel(
        position, cell, position.grid.names(left)[0], clues, chosen, earlier=earlier
    )
