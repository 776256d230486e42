"""The machine player. Whatever it finds, it plays by the rules of the game."""

import math
from collections.abc import Sequence

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.clausify import game_of
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.moves import Move
from playproof.catabot.first_order.search.portfolio import POLISH, Outcome, search
from playproof.catabot.kernel.first_order.clausification import symbol_names
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.catabot.kernel.first_order.models import MODEL, Model, objection
from playproof.catabot.records import Solution
from playproof.catabot.shortest.search import shortest_refutation
from playproof.logic.clauses import Literal
from playproof.logic.problems import Problem
from playproof.proof.certificate import Certificate

_SECONDS_ON_THE_BOUND = 0.5
_SATURATED = (
    "this rests on the search, which ran out of new clauses; "
    "it found no finite model, so there is no certificate"
)


def solve(problem: Problem, *, seconds: float = 10.0, shortest: bool = False) -> Solution:
    """Prove a problem or find it satisfiable. With `shortest`, go on looking for shorter proofs."""
    budget = Budget(seconds)
    game = game_of(problem)
    if shortest and (exact := _shortest_without_tanks(game, seconds)):
        return exact
    outcome = search(game, game.start(), budget, polish=math.inf if shortest else POLISH)
    if outcome.won:
        return Solution("proved", game.proof(outcome.won), _lower_bound(game, shortest))
    return without_proof(problem, outcome, budget)


def _shortest_without_tanks(game: FirstOrderGame, seconds: float) -> Solution | None:
    """With no tanks and no balances the game is the propositional one, whose search is exact."""
    givens, state = game.board.givens, game.start()
    if any(variables_of(clause) or any(block.is_equation for block in clause) for clause in givens):
        return None
    atoms: dict[object, int] = {}

    def numbers(clause: Sequence[Literal]) -> list[int]:
        known = (atoms.setdefault((block.symbol, block.args), len(atoms) + 1) for block in clause)
        return [n if block.positive else -n for n, block in zip(known, clause, strict=True)]

    found = shortest_refutation(list(map(numbers, givens)), Budget(seconds))
    if found is None:
        return None
    for left, right, pivot in found.steps:
        one, other = map(numbers, state.parents(Move("mate", (left, right))))
        move = Move("mate", (left, right), (one.index(pivot), other.index(-pivot)))
        state = game.make(state, move)
    return Solution("proved", game.proof(state), found.lower_bound)


def without_proof(problem: Problem, outcome: Outcome, budget: Budget) -> Solution:
    if outcome.model:
        return _satisfiable(problem, outcome.model)
    if outcome.saturated:
        return Solution("satisfiable", reason=_SATURATED)
    return Solution("unknown", reason=_limit(budget))


def _satisfiable(problem: Problem, found: Model) -> Solution:
    own = {name for statement in problem.statements for name in symbol_names(statement.formula)}
    values = {point: value for point, value in found.values.items() if point[0] in own}
    model = Model(found.size, values, frozenset(fact for fact in found.facts if fact[0] in own))
    try:
        fault = objection(model, problem)
    except LimitReached as limit:
        reason = f"the model satisfies the clauses, but is unchecked against the formulas: {limit}"
        return Solution("satisfiable", model=model.to_json(), reason=reason)
    assert not fault, fault
    evidence = Certificate.make(MODEL, problem.to_json(), model.to_json())
    return Solution("satisfiable", model=model.to_json(), evidence=evidence)


def _limit(budget: Budget) -> str:
    if budget.left() > 0:
        return "the search ran out of clauses, and had dropped some that might have mattered"
    return f"the time limit of {budget.seconds:g} s ran out"


def _lower_bound(game: FirstOrderGame, with_effort: bool) -> int:
    """Without its fuel and its balances, a win is a propositional win of no more matings."""
    givens, looks = game.board.givens, game.board.looks
    least = 0 if () in givens else 1
    if not with_effort:
        return least

    def outline(block: Literal) -> int:
        return looks[block.symbol] + 1 if block.positive else -looks[block.symbol] - 1

    outlines = {frozenset(outline(x) for x in clause if not x.is_equation) for clause in givens}
    found = shortest_refutation(sorted(map(sorted, outlines)), Budget(_SECONDS_ON_THE_BOUND))
    return max(least, found.lower_bound) if found else least


def finish(game: FirstOrderGame, state: State, *, seconds: float = 2.0) -> list[str]:
    """The moves that win from here.

    Raises LimitReached if none are found in time, and PlayproofError if there are none.
    """
    budget = Budget(seconds)
    outcome = search(game, state, budget)
    if outcome.won:
        return outcome.won.moves_to_win(len(state.catabots))
    if outcome.model or outcome.saturated:
        raise PlayproofError("this level cannot be won")
    raise LimitReached(f"no win was found: {_limit(budget)}")
