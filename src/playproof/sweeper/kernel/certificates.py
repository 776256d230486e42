"""The two kinds of certificate, and the claim that each supports.

`sweeper-deduction` is a list of steps, each of which removes candidates from tiles. A tile left
with none is a contradiction. `sweeper-ambiguity` is two solutions that differ on a cell.
A claim holds no text from the certificate: only numbers, and the names of our own colours.
"""

from playproof.base.clock import check_time
from playproof.base.errors import InvalidCertificate, PlayproofError
from playproof.base.stored import Field
from playproof.base.words import counted, listed
from playproof.proof.certificate import Certificate
from playproof.sweeper.kernel.grid import IS_OPEN, MEMBERS
from playproof.sweeper.kernel.problem import Problem
from playproof.sweeper.kernel.steps import Replay, tile_at

DEDUCTION = "sweeper-deduction"
AMBIGUITY = "sweeper-ambiguity"

_LISTED = 12  # conclusions that a claim spells out


def check(certificate: Certificate) -> str:
    """The claim that the evidence supports. Raises InvalidCertificate if there is none."""
    checkers = {DEDUCTION: _check_deduction, AMBIGUITY: _check_ambiguity}
    if certificate.kind not in checkers:
        raise PlayproofError(f"unknown kind of certificate {certificate.kind[:60]!r}")
    problem = Problem(certificate.problem["text"].text())
    return checkers[certificate.kind](problem, certificate.evidence)


def _named(problem: Problem) -> str:
    grid, given = problem.grid, problem.given
    name = f"this {grid}" if grid.classic else f"this {grid} {grid.colours}-colour"
    if problem.is_board and len(given) == 1:
        return f"{name} board started at {grid.name(given[0])}"
    if problem.is_board:
        return f"{name} board with {counted(len(given), 'given tile')}"
    total = "" if problem.mines is None else f" with {counted(problem.mines, 'mine')} in all"
    return f"{name} position{total}"


def _check_deduction(problem: Problem, evidence: Field) -> str:
    replay, steps = Replay(problem), evidence["steps"].items()
    for number, step in enumerate(steps, 1):
        check_time()
        try:
            if not replay.take(step):
                if number < len(steps):
                    raise InvalidCertificate("more steps follow its contradiction")
                return f"{_named(problem)} has no solution"
        except InvalidCertificate as error:
            raise InvalidCertificate(f"step {number}: {error}") from None
    if problem.is_board:
        if left := sum(IS_OPEN[mask] for mask in replay.candidates):
            raise InvalidCertificate(f"the steps leave {counted(left, 'tile')} unpainted")
        return f"{_named(problem)} can be solved without a guess"
    facts = [
        f"{problem.grid.name(tile)} is {problem.grid.phrase(mask)}"
        for tile, mask in enumerate(replay.candidates)
        if mask != problem.candidates[tile]
    ]
    if not facts:
        return f"no cell of {_named(problem)} is claimed to be forced"
    if len(facts) > _LISTED:
        facts[_LISTED:] = [f"{len(facts) - _LISTED} more are as the steps say"]
    return f"in every solution of {_named(problem)}, {listed(facts)}"


def _check_ambiguity(problem: Problem, evidence: Field) -> str:
    grid = problem.grid
    tile = tile_at(grid, *evidence["cell"].items(2))
    first, second = (solution.integers() for solution in evidence["solutions"].items(2))
    for number, solution in enumerate((first, second), 1):
        if not _is_solution(problem, solution):
            raise InvalidCertificate(f"solution {number} does not fit the position")
    if first[tile] == second[tile]:
        raise InvalidCertificate(f"the two solutions agree on {grid.name(tile)}")
    # A later clue of a board may well force the cell.
    where = "before the first move of" if problem.is_board else "in"
    options = grid.phrase(1 << first[tile] | 1 << second[tile])
    return f"{where} {_named(problem)}, {grid.name(tile)} is not forced: it can be {options}"


def _is_solution(problem: Problem, colours: list[int]) -> bool:
    known = problem.candidates
    clues = (problem.visible(index, known) for index in range(len(problem.clues)))
    return (
        len(colours) == len(known)
        and all(colour in MEMBERS[mask] for colour, mask in zip(colours, known, strict=True))
        and all(clue.rule.holds(clue, clue.within(colours)) for clue in clues if clue)
    )
