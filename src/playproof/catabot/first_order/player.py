"""The machine player. Whatever it finds, it plays by the rules of the game."""

import math
from collections.abc import Sequence
from contextlib import suppress

from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import LimitReached, PlayproofError
from playproof.catabot import counterexamples
from playproof.catabot.effort import Effort, has_eprover, overtime
from playproof.catabot.first_order import e_process, eprover
from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.clausify import game_of, game_with_named_sides
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.ground import Atoms, as_move
from playproof.catabot.first_order.search.portfolio import POLISH, Outcome, Portfolio, search
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.clausification import symbol_names
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.catabot.kernel.first_order.models import MODEL, Model, objection
from playproof.catabot.records import Solution
from playproof.catabot.shortest.search import shortest_refutation
from playproof.logic.clauses import Literal
from playproof.logic.problems import Problem
from playproof.proof.certificate import Certificate

_SECONDS_ON_THE_BOUND = 0.5
_WORK_ON_THE_PREMISES = 600
_WORK_ON_USUAL_CLAUSES, _WORK_ON_NAMED_SIDES = 12_000, 30_000
_MOST_PREMISES_TRIED = 100  # clauses


def solve(problem: Problem, effort: Effort) -> Solution:
    """Prove a problem or find it satisfiable. With `shortest`, go on looking for shorter proofs."""
    with effort.budget:
        game = game_of(problem)
    if effort.shortest and (exact := _shortest_without_tanks(game, effort.budget)):
        return exact
    bound = _lower_bound(game, effort)
    outcome = seek_win(game, effort)
    if outcome.won:
        solution = proved(outcome.game or game, outcome.won, effort)
        return solution._replace(lower_bound=1 if outcome.game else bound, prover=outcome.prover)
    return without_proof(problem, outcome)


def seek_win(game: FirstOrderGame, effort: Effort) -> Outcome:
    """Search from the start. The win may be of another game for the same problem."""
    return _with_named_sides(game, effort) or race(Portfolio(game, game.start()), effort)


def _with_named_sides(game: FirstOrderGame, effort: Effort) -> Outcome | None:
    """A win from other clauses for an equivalence, where the usual ones give no quick answer."""
    if effort.prover == "eprover":
        return None
    with suppress(OutOfTime), Budget(effort.budget.left() / 2) as budget:
        if other := game_with_named_sides(game.board.form.problem):
            usual = search(game, game.start(), budget, budget=_WORK_ON_USUAL_CLAUSES, polish=0)
            if not (usual.won or usual.model or usual.saturated):
                won = search(other, other.start(), budget, budget=_WORK_ON_NAMED_SIDES).won
                return Outcome(won, game=other) if won else None
    return None


def race(portfolio: Portfolio, effort: Effort, lemmas: Sequence[int] = ()) -> Outcome:
    """Run our own searches, E or both, as `effort.prover` says. E also gets the `lemmas`."""
    polish = math.inf if effort.shortest else POLISH
    if effort.prover == "builtin" or (effort.prover == "auto" and not has_eprover()):
        return portfolio.run(effort.budget, polish=polish)
    with eprover.Eprover(portfolio.game, portfolio.state, lemmas, effort.budget) as rival:
        if effort.prover == "auto":
            outcome = portfolio.run(effort.budget, polish=polish, rival=rival.answer)
        elif (outcome := rival.answer(wait=True) or Outcome(prover=e_process.NAME)).saturated:
            outcome = outcome._replace(model=portfolio.seek_model(effort.budget))
        reports = (
            outcome.report,
            rival.report or f"E found nothing in {effort.budget.seconds:.4g} s",
        )
        return outcome._replace(report="; ".join(filter(None, reports)))


def proved(game: FirstOrderGame, won: State, effort: Effort) -> Solution:
    """The Solution of a won game, which says if the premises alone are contradictory."""
    assert won.winner is not None
    givens = game.board.form.givens
    uses_goal = any(givens[n].goal for n in won.ancestry(won.winner) if n < len(givens))
    has_goal = bool(game.board.form.problem.conjectures) or any(given.goal for given in givens)
    clash = has_goal and (not uses_goal or premises_clash(game.board.form, effort.budget))
    return Solution("proved", game.proof(won), contradictory_premises=clash)


def premises_clash(form: ClauseForm, budget: Budget) -> bool:
    """Whether a short search refutes the clauses that do not come from the conjecture."""
    premises = [given.literals for given in form.givens if not given.goal]
    if len(premises) > _MOST_PREMISES_TRIED:
        return False
    game = FirstOrderGame(ClauseForm.of_clauses(premises))
    outcome = search(game, game.start(), overtime(budget), budget=_WORK_ON_THE_PREMISES, polish=0)
    return outcome.won is not None


def _shortest_without_tanks(game: FirstOrderGame, budget: Budget) -> Solution | None:
    """With no tanks and no balances the search of the propositional game applies, and is exact."""
    givens, state, atoms = game.board.givens, game.start(), Atoms()
    if game.board.axioms or any(map(variables_of, givens)):
        return None
    found = shortest_refutation(list(map(atoms.numbers, givens)), budget)
    if found is None:
        return None
    for step in found.steps:
        state = game.make(state, as_move(step, state, atoms))
    return proved(game, state, Effort(budget))._replace(lower_bound=found.lower_bound)


def without_proof(problem: Problem, outcome: Outcome) -> Solution:
    """The Solution of a search that has found a model, run out of clauses, or given up."""
    if outcome.model:
        return _satisfiable(problem, outcome.model)
    if not outcome.saturated:
        return Solution("unknown", reason=outcome.report, prover=outcome.prover)
    whose = "E's search" if outcome.prover == e_process.NAME else "the search"
    reason = (
        f"this rests on {whose}, which ran out of new clauses; "
        "no finite model was found, so there is no certificate"
    )
    return Solution("satisfiable", reason=reason, prover=outcome.prover)


def _satisfiable(problem: Problem, found: Model) -> Solution:
    formulas = [statement.formula for statement in problem.statements]
    own = {name for formula in formulas for name in symbol_names(formula)}
    values = {point: value for point, value in found.values.items() if point[0] in own}
    model = Model(found.size, values, frozenset(fact for fact in found.facts if fact[0] in own))
    words = counterexamples.of_model(model, formulas)
    solution = Solution("satisfiable", model=model.to_json(), counterexample=words)
    try:
        fault = objection(model, problem)
    except LimitReached as limit:
        reason = f"the model satisfies the clauses, but is unchecked against the formulas: {limit}"
        return solution._replace(reason=reason)
    assert not fault, fault
    return solution._replace(evidence=Certificate.make(MODEL, problem.to_json(), model.to_json()))


def _lower_bound(game: FirstOrderGame, effort: Effort) -> int:
    """Without its fuel and its balances, a win is a propositional win of no more matings."""
    givens, looks = game.board.givens, game.board.looks
    least = 0 if () in givens else 1
    if not effort.shortest:
        return least

    def outline(block: Literal) -> int:
        return looks[block.symbol] + 1 if block.positive else -looks[block.symbol] - 1

    outlines = {frozenset(outline(x) for x in clause if not x.is_equation) for clause in givens}
    budget = Budget(min(_SECONDS_ON_THE_BOUND, effort.budget.left() / 4))
    found = shortest_refutation(sorted(map(sorted, outlines)), budget)
    return max(least, found.lower_bound) if found else least


def finish(game: FirstOrderGame, state: State, *, seconds: float = 2.0) -> list[str]:
    """The moves that win from here.

    Raises LimitReached if none are found in time, and PlayproofError if there are none.
    """
    outcome = search(game, state, Budget(seconds))
    if outcome.won:
        return outcome.won.moves_to_win(len(state.catabots))
    if outcome.model or outcome.saturated:
        raise PlayproofError("this level cannot be won")
    raise LimitReached(f"no win was found: {outcome.report}")
