"""`verify --against`: whether a certificate is about the puzzle in a user's file."""

from dataclasses import replace
from itertools import chain, islice

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.proof.certificate import Certificate
from playproof.sweeper.board import Board, Position, Puzzle
from playproof.sweeper.clue import Clue
from playproof.sweeper.formats import read
from playproof.sweeper.grid import IS_OPEN, MEMBERS, Grid
from playproof.sweeper.kernel.certificates import AMBIGUITY
from playproof.sweeper.kernel.problem import Problem
from playproof.sweeper.rules import rule_named
from playproof.sweeper.rules.counts import NUMBER


def concerns(certificate: Certificate, path: StrPath) -> bool:
    """Whether the problem is the file's. It may add a mine total, or one start, to a file that
    has none: the claim names those, and the position shows them.
    """
    ours, theirs = _puzzle(Problem(certificate.problem["text"].text())), read(path)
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


def _puzzle(problem: Problem) -> Puzzle:
    """The puzzle as the checker read it. Reading its text again could give another."""
    grid = Grid(problem.grid.width, problem.grid.height, problem.grid.colours)
    clues = tuple(
        Clue(rule_named(clue.rule.name), clue.on, clue.at, clue.scope, clue.colour, clue.number)
        for clue in problem.clues
    )
    if not problem.is_board:
        return Position(grid, problem.candidates, clues)
    solution = bytes(MEMBERS[mask][0] for mask in problem.written)
    return Board(grid, solution, clues, frozenset(problem.given))
