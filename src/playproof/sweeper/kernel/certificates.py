"""The checker. A certificate's problem is a puzzle in our own text format.

`sweeper-deduction` is a list of steps, each of which removes candidates from tiles. On a
position they use the visible clues; on a board, painting a tile also uncovers its clue. A tile
left with no candidate is a contradiction. `sweeper-ambiguity` is two solutions and a cell.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice

from playproof.base.errors import InvalidCertificate, PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.base.stored import Field
from playproof.base.words import counted, listed
from playproof.proof.certificate import Certificate
from playproof.proof.resolution import Derivation, Step
from playproof.sweeper.kernel.board import Board, Position, Puzzle
from playproof.sweeper.kernel.clue import Clue, CountRule
from playproof.sweeper.kernel.cnf import encode
from playproof.sweeper.kernel.formats import read
from playproof.sweeper.kernel.formats.text import parse_text
from playproof.sweeper.kernel.grid import IS_OPEN, MEMBERS, Grid
from playproof.sweeper.kernel.rules.counts import NUMBER
from playproof.sweeper.kernel.sums import Inequality, Term

DEDUCTION = "sweeper-deduction"
AMBIGUITY = "sweeper-ambiguity"

_LISTED = 12  # conclusions that a claim spells out


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    checkers = {DEDUCTION: _check_deduction, AMBIGUITY: _check_ambiguity}
    if certificate.kind not in checkers:
        raise PlayproofError(f"unknown kind of certificate `{certificate.kind}`")
    return checkers[certificate.kind](_puzzle(certificate), certificate.evidence)


def concerns(certificate: Certificate, path: StrPath) -> bool:
    """Whether the problem is the file's. It may add a mine total, or one start, to a file that
    has none: the claim names those, and the position shows them.
    """
    ours, theirs = _puzzle(certificate), read(path)
    if ours.grid != theirs.grid:
        return False
    if isinstance(theirs, Position):
        may_add_total = ours.grid.classic and theirs.mines is None
        total = ours.mines if isinstance(ours, Position) else None
        if ours == (theirs.with_mines(total) if may_add_total else theirs):
            return True
        try:
            theirs = Board.from_layout(theirs)
        except PlayproofError:
            return False
    if isinstance(ours, Board):
        start = ours.given if len(ours.given) == 1 else frozenset()
        return ours == replace(theirs, given=theirs.given or start)
    if certificate.kind == AMBIGUITY:  # what is open late in a play was open at its start
        return _arises(ours, theirs)
    return ours == replace(theirs, given=theirs.given or _first_click(ours)).position()


def _arises(position: Position, board: Board) -> bool:
    """Whether a player who has made no mistake may see this position."""
    masks = zip(board.painted, position.candidates, board.candidates, strict=True)
    sound = all(true & now and not now & ~at_first for true, now, at_first in masks)
    return sound and position == board.position(candidates=position.candidates)


def _first_click(position: Position) -> frozenset[int]:
    """The one tile that can have opened a position: any of its zeros, or else its only tile."""
    zeros = (c.at for c in position.clues if c.rule == NUMBER and c.number == 0)
    painted = (tile for tile, mask in enumerate(position.candidates) if not IS_OPEN[mask])
    return frozenset(islice(chain(zeros, painted), 1))


def _puzzle(certificate: Certificate) -> Puzzle:
    text = certificate.problem["text"]
    return parse_text(Source(text.text(), text.place))


def _named(puzzle: Puzzle) -> str:
    grid = puzzle.grid
    name = f"this {grid} " + ("" if grid.classic else f"{grid.colours}-colour ")
    if isinstance(puzzle, Board):
        if puzzle.start:
            return f"{name}board started at {grid.name(min(puzzle.given))}"
        return f"{name}board with {counted(len(puzzle.given), 'given tile')}"
    total = "" if puzzle.mines is None else f" with {counted(puzzle.mines, 'mine')} in all"
    return f"{name}position{total}"


def _tile(grid: Grid, row: Field, column: Field) -> int:
    if not (0 <= row.integer() < grid.height and 0 <= column.integer() < grid.width):
        raise InvalidCertificate(f"({row.value},{column.value}) is off the board")
    return grid.tile((row.integer(), column.integer()))


def _colour(grid: Grid, name: Field) -> int:
    if name.text() not in grid.palette:
        raise InvalidCertificate(f"`{name.value}` is not a colour of this board")
    return grid.palette.index(name.text())


class _Replay:
    """The candidates that are left after the steps checked so far."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._grid = puzzle.grid
        self.candidates = bytearray(puzzle.candidates)

    def take(self, step: Field) -> bool:
        """Check a step and apply it. False if it leaves a tile with no candidate."""
        removed: dict[int, int] = {}
        for item in step["remove"].items():
            row, column, colour = item.items(3)
            tile = _tile(self._grid, row, column)
            removed[tile] = removed.get(tile, 0) | 1 << _colour(self._grid, colour)
        ruled_out = self._reason(step, removed)
        for tile, mask in removed.items():
            for extra in MEMBERS[mask & self.candidates[tile] & ~ruled_out(tile)]:
                what = f"{self._grid.palette[extra]} at {self._grid.name(tile)}"
                raise InvalidCertificate(f"its evidence does not rule out {what}")
        for tile, mask in removed.items():
            self.candidates[tile] &= ~mask
        return all(self.candidates[tile] for tile in removed)

    def _reason(self, step: Field, removed: dict[int, int]) -> Callable[[int], int]:
        """For each tile, the colours that the step's evidence rules out."""
        if terms := step.get("sum"):
            return Inequality(map(self._term, terms.items()), self.candidates).rules_out
        if index := step.get("clue"):
            clue = self._clue(index)
            diagram = clue.diagram(self.candidates)
            kept = dict(zip(clue.scope, diagram.supported(len(clue.scope)), strict=True))
            return lambda tile: ~kept.get(tile, self.candidates[tile])
        if len(removed) != 1:
            raise InvalidCertificate("a refutation must concern exactly one tile")
        [(tile, mask)] = removed.items()
        named = step["clues"].items()
        if len({index.integer() for index in named}) < len(named):  # each may be 2,000,000 clauses
            raise InvalidCertificate("its refutation names a clue twice")
        cnf = encode(map(self._clue, named), self.candidates, tile, mask)
        cuts = (Step(*(n.integer() for n in cut.items(3))) for cut in step["resolution"].items())
        try:
            Derivation(cnf.clauses, cuts).root()
        except InvalidCertificate as error:
            raise InvalidCertificate(f"in its refutation, {error}") from None
        return lambda _: mask

    def _clue(self, index: Field) -> Clue:
        if not 0 <= index.integer() < len(self._puzzle.clues):
            raise InvalidCertificate(f"there is no clue {index.value}")
        clue = self._puzzle.visible(index.integer(), self.candidates)
        if clue is None:
            raise InvalidCertificate(f"clue {index.value} is still covered")
        return clue

    def _term(self, term: Field) -> tuple[Clue, Term]:
        clue, index = self._clue(term["clue"]), term["clue"].integer()
        if times := term.get("times"):
            if not isinstance(clue.rule, CountRule):
                raise InvalidCertificate(f"clue {index} is not a count, so cannot be multiplied")
            return clue, Term(index, times.integer())
        weights = []
        for item in term["weights"].items():
            row, column, colour, weight = item.items(4)
            tile = _tile(self._grid, row, column)
            if tile not in clue.scope:
                raise InvalidCertificate(f"clue {index} says nothing of {self._grid.name(tile)}")
            weights.append((tile, _colour(self._grid, colour), weight.integer()))
        return clue, Term(index, weights=tuple(weights))


def _check_deduction(puzzle: Puzzle, evidence: Field) -> str:
    replay = _Replay(puzzle)
    steps = evidence["steps"].items()
    for number, step in enumerate(steps, 1):
        try:
            if not replay.take(step):
                if number < len(steps):
                    raise InvalidCertificate("more steps follow its contradiction")
                return f"{_named(puzzle)} has no solution"
        except InvalidCertificate as error:
            raise InvalidCertificate(f"step {number}: {error}") from None
    if isinstance(puzzle, Board):
        if left := sum(IS_OPEN[mask] for mask in replay.candidates):
            raise InvalidCertificate(f"the steps leave {counted(left, 'tile')} unpainted")
        return f"{_named(puzzle)} can be solved without a guess"
    return _conclusions(puzzle, replay.candidates)


def _conclusions(position: Position, candidates: bytearray) -> str:
    grid = position.grid
    facts = [
        f"{grid.name(tile)} is {grid.phrase(left)}"
        for tile, left in enumerate(candidates)
        if left != position.candidates[tile]
    ]
    if not facts:
        return f"no cell of {_named(position)} is claimed to be forced"
    if len(facts) > _LISTED:
        facts[_LISTED:] = [f"{len(facts) - _LISTED} more are as the steps say"]
    return f"in every solution of {_named(position)}, {listed(facts)}"


def _check_ambiguity(puzzle: Puzzle, evidence: Field) -> str:
    position = puzzle.position() if isinstance(puzzle, Board) else puzzle
    grid = position.grid
    tile = _tile(grid, *evidence["cell"].items(2))
    first, second = (solution.integers() for solution in evidence["solutions"].items(2))
    for number, solution in enumerate((first, second), 1):
        if not position.admits(solution):
            raise InvalidCertificate(f"solution {number} does not fit the position")
    if first[tile] == second[tile]:
        raise InvalidCertificate(f"the two solutions agree on {grid.name(tile)}")
    options = grid.phrase(1 << first[tile] | 1 << second[tile])
    return f"in {_named(position)}, {grid.name(tile)} is not forced: it can be {options}"
