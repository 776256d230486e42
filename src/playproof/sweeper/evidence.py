"""Steps as certificates, in the form that the kernel checks."""

from collections.abc import Iterable, Sequence

from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError
from playproof.base.stored import Json
from playproof.proof import resolution
from playproof.proof.certificate import Certificate
from playproof.solvers.refutation import decide
from playproof.sweeper.board import Position, Puzzle
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.engine.scene import Inference
from playproof.sweeper.explain.steps import short_steps
from playproof.sweeper.formats.text import format_text
from playproof.sweeper.grid import IS_OPEN, Cell, Grid
from playproof.sweeper.kernel.certificates import AMBIGUITY, DEDUCTION
from playproof.sweeper.kernel.cnf import encode
from playproof.sweeper.kernel.sums import Term
from playproof.sweeper.tiers import TIERS


def certify(puzzle: Puzzle, tiers: Sequence[str], budget: Budget) -> Certificate:
    """Every step that the tiers allow, with its evidence."""
    reasoner = Reasoner(puzzle, budget)
    steps = [evidence_for(step, reasoner, budget) for step in short_steps(reasoner, tiers)]
    return Certificate.make(DEDUCTION, {"text": format_text(puzzle)}, {"steps": steps})


def leading_to(position: Position, tile: int, budget: Budget) -> list[Json]:
    """The steps, with their evidence, that come before the one which settles a forced tile.

    Only those are kept that narrow a tile which a later kept step, or that last one, looks at.
    """
    reasoner, taken, wanted = Reasoner(position, budget), [], {tile}
    for step in short_steps(reasoner, TIERS):
        scope = {other for index in step.clues for other in position.clues[index].scope}
        if not IS_OPEN[reasoner.candidates[tile] & ~step.removed.get(tile, 0)]:
            wanted |= scope
            break
        taken.append((step, scope, evidence_for(step, reasoner, budget)))
    kept = []
    for step, scope, evidence in reversed(taken):
        if not wanted.isdisjoint(step.removed):
            kept.append(evidence)
            wanted |= scope
    return kept[::-1]


def certify_ambiguity(puzzle: Puzzle, cell: Cell, solutions: Iterable[bytes]) -> Certificate:
    evidence = {"cell": list(cell), "solutions": [list(solution) for solution in solutions]}
    return Certificate.make(AMBIGUITY, {"text": format_text(puzzle)}, evidence)


def certify_refutation(
    puzzle: Puzzle,
    earlier: Sequence[Json],
    step: Inference,
    refutation: Iterable[resolution.Resolution],
) -> Certificate:
    """One more step, given a refutation of `encode` of its clues and what it removes."""
    entry = _removals(step, puzzle.grid) | _refutation(step, refutation)
    return Certificate.make(DEDUCTION, {"text": format_text(puzzle)}, {"steps": [*earlier, entry]})


def evidence_for(step: Inference, reasoner: Reasoner, budget: Budget) -> Json:
    """A step that the reasoner is about to take, as a certificate holds it."""
    grid = reasoner.puzzle.grid
    entry = _removals(step, grid)
    if step.terms:
        return entry | {"sum": [_term(term, grid) for term in step.terms]}
    if step.tier != "complete":
        return entry | {"clue": step.clues[0]}
    [(tile, mask)] = step.removed.items()
    visible = reasoner.scene_of(step.clues).clues
    cnf = encode((visible[index] for index in step.clues), reasoner.candidates, tile, mask)
    answer = decide(cnf.clauses, budget)
    if answer.model is not None:
        raise PlayproofError(f"two solvers disagree about {grid.name(tile)}; this is a bug")
    return entry | _refutation(step, answer.steps)


def _removals(step: Inference, grid: Grid) -> dict[str, Json]:
    removed = sorted(step.removed.items())
    return {"remove": [[*grid.cell(t), name] for t, mask in removed for name in grid.names(mask)]}


def _refutation(step: Inference, refutation: Iterable[resolution.Resolution]) -> dict[str, Json]:
    return {"clues": list(step.clues), "resolution": [list(cut) for cut in refutation]}


def _term(term: Term, grid: Grid) -> Json:
    if term.times:
        return {"clue": term.clue, "times": term.times}
    weights = [[*grid.cell(tile), grid.palette[colour], w] for tile, colour, w in term.weights]
    return {"clue": term.clue, "weights": weights}
