"""Steps as certificates, in the form that the kernel checks."""

from collections.abc import Iterable, Sequence

from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.proof import resolution
from playproof.proof.certificate import Certificate
from playproof.solvers.refutation import decide
from playproof.sweeper.board import Puzzle
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.engine.scene import Step
from playproof.sweeper.explain.steps import short_steps
from playproof.sweeper.formats.text import format_text
from playproof.sweeper.grid import Cell, Grid
from playproof.sweeper.kernel.certificates import AMBIGUITY, DEDUCTION
from playproof.sweeper.kernel.cnf import encode
from playproof.sweeper.kernel.sums import Term


def certify(puzzle: Puzzle, tiers: Sequence[str], budget: Budget) -> Certificate:
    """Every step that the tiers allow, with its evidence."""
    reasoner = Reasoner(puzzle, budget)
    steps = [evidence_for(step, reasoner, budget) for step in short_steps(reasoner, tiers)]
    return Certificate.make(DEDUCTION, {"text": format_text(puzzle)}, {"steps": steps})


def certify_ambiguity(puzzle: Puzzle, cell: Cell, solutions: Iterable[bytes]) -> Certificate:
    evidence = {"cell": list(cell), "solutions": [list(solution) for solution in solutions]}
    return Certificate.make(AMBIGUITY, {"text": format_text(puzzle)}, evidence)


def certify_refutation(
    puzzle: Puzzle, earlier: Sequence[Json], step: Step, refutation: Iterable[resolution.Step]
) -> Certificate:
    """One more step, given a refutation of `encode` of its clues and what it removes."""
    entry = _removals(step, puzzle.grid) | _refutation(step, refutation)
    return Certificate.make(DEDUCTION, {"text": format_text(puzzle)}, {"steps": [*earlier, entry]})


def evidence_for(step: Step, reasoner: Reasoner, budget: Budget) -> Json:
    """A step that the reasoner is about to take, as a certificate holds it."""
    grid = reasoner.puzzle.grid
    entry = _removals(step, grid)
    if step.terms:
        return entry | {"sum": [_term(term, grid) for term in step.terms]}
    if step.tier != "complete":
        return entry | {"clue": step.clues[0]}
    [(tile, mask)] = step.removed.items()
    visible = reasoner.scene().clues
    cnf = encode((visible[index] for index in step.clues), reasoner.candidates, tile, mask)
    answer = decide(cnf.clauses, budget)
    if answer.model is not None:
        raise PlayproofError(f"two solvers disagree about {grid.name(tile)}; this is a bug")
    return entry | _refutation(step, answer.steps)


def _removals(step: Step, grid: Grid) -> dict[str, Json]:
    removed = sorted(step.removed.items())
    return {"remove": [[*grid.cell(t), name] for t, mask in removed for name in grid.names(mask)]}


def _refutation(step: Step, refutation: Iterable[resolution.Step]) -> dict[str, Json]:
    return {"clues": list(step.clues), "resolution": [list(cut) for cut in refutation]}


def _term(term: Term, grid: Grid) -> Json:
    if term.times:
        return {"clue": term.clue, "times": term.times}
    weights = [[*grid.cell(tile), grid.palette[colour], w] for tile, colour, w in term.weights]
    return {"clue": term.clue, "weights": weights}
