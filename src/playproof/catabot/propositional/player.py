"""The machine player: any refutation at once, or one as short as time allows."""

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.catabot.propositional.game import Room
from playproof.catabot.propositional.proof import ResolutionProof, mating, model_certificate
from playproof.catabot.records import Solution
from playproof.catabot.shortest.search import renumbered as renumbered  # FORWARD
from playproof.catabot.shortest.search import shorten
from playproof.logic.cnf import Cnf
from playproof.solvers.refutation import decide


def solve(
    problem: Cnf, *, seconds: float | None, shortest: bool = False, seed: int = 0
) -> Solution:
    budget = Budget(seconds)
    clauses = [frozenset(clause) for clause in problem.clauses]
    try:
        model, steps = decide(problem.clauses, budget)
    except LimitReached as error:
        return Solution("unknown", reason=str(error))
    if model is not None:
        return Solution("satisfiable", model=model, evidence=model_certificate(problem, model))
    bound = min(len(steps), 1)
    if shortest:
        steps, bound = shorten(clauses, steps, budget, seed)
    return Solution("proved", ResolutionProof(problem, steps), bound)


def finish(state: Room, seconds: float) -> list[str]:
    """The fewest moves found that win from here."""
    catabots, budget = list(state.catabots), Budget(seconds)
    model, steps = decide(catabots, budget)
    if model is not None:
        raise PlayproofError("no play wins this level")
    return [mating(step) for step in shorten(catabots, steps, budget, 0).steps]
