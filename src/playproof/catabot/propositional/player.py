"""The machine player: any refutation at once, or one as short as time allows."""

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.catabot.effort import Effort
from playproof.catabot.propositional.formulas import FormulaGame
from playproof.catabot.propositional.game import PropositionalGame, Room
from playproof.catabot.propositional.proof import mating
from playproof.catabot.records import Solution
from playproof.catabot.shortest.search import shorten
from playproof.solvers.refutation import decide, find_model

_SECONDS_ON_THE_PREMISES = 1.0


def solve(game: PropositionalGame, effort: Effort) -> Solution:
    """Refute the game's clauses, or find a model of them."""
    try:
        model, steps = decide(game.problem.clauses, effort.budget)
    except LimitReached as error:
        return Solution("unknown", reason=str(error))
    if model is not None:
        return game.satisfied_by(model)
    bound = min(len(steps), 1)
    clash = premises_clash(game, effort.budget)
    if effort.shortest:
        clauses = [frozenset(clause) for clause in game.problem.clauses]
        steps, bound = shorten(clauses, steps, effort.budget, effort.seed)
    return Solution("proved", game.proof_from(steps), bound, contradictory_premises=clash)


def premises_clash(game: PropositionalGame, budget: Budget) -> bool:
    """Whether the game has a conjecture, and is seen in time to be won without it."""
    if not isinstance(game, FormulaGame):
        return False
    form, premises = game.origin.board.form, game.premises()
    if len(premises) == len(form.givens) and not form.problem.conjectures:
        return False
    try:
        return find_model(premises, Budget(min(budget.left(), _SECONDS_ON_THE_PREMISES))) is None
    except LimitReached:
        return False


def finish(state: Room, seconds: float) -> list[str]:
    """The fewest moves found that win from here."""
    catabots, budget = list(state.catabots), Budget(seconds)
    model, steps = decide(catabots, budget)
    if model is not None:
        raise PlayproofError("no play wins this level")
    return [mating(step) for step in shorten(catabots, steps, budget, 0).steps]
