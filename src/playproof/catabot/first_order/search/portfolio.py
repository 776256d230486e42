"""Several searches in turn. They share by work done, not by time, so results can be repeated."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import IllegalMove
from playproof.catabot.first_order.board import State
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.first_order.lifting import Lifter
from playproof.catabot.first_order.search.derivations import Derived
from playproof.catabot.first_order.search.finite_models import ModelSearch
from playproof.catabot.first_order.search.grounding import refute_ground
from playproof.catabot.first_order.search.relevance import near_goal
from playproof.catabot.first_order.search.replay import replay
from playproof.catabot.first_order.search.saturation import Input, Saturation
from playproof.catabot.first_order.search.strategies import PORTFOLIO
from playproof.catabot.kernel.first_order.models import Model

POLISH = 3000  # work spent, after the first win, on finding a shorter one
_PATIENCE_FOR_A_MODEL = 20_000  # work, once it is known that there is no win
_GROUND_AFTER = 8000  # work without an answer
_MANY_CLAUSES = 60
_DEPTHS = (1, 2, 4)  # to which the premises of a large problem are followed from the goal
_TURN = 40
_PAUSES_PER_LOOK = 8  # at the clock


class Outcome(NamedTuple):
    """A won state, or a model, or the news that no move leads anywhere new, or nothing."""

    won: State | None = None
    model: Model | None = None
    saturated: bool = False


class _Runner(NamedTuple):
    search: Saturation | ModelSearch
    pauses: Iterator[int]
    share: int


def search(
    game: FirstOrderGame,
    state: State,
    deadline: Budget,
    *,
    budget: float = math.inf,
    polish: float = POLISH,
) -> Outcome:
    """Play on from a state. Of the wins found, the one with the fewest new steps is returned.

    `budget` limits the work in all, and `polish` the work after the first win.
    """
    if state.winner is not None:
        return Outcome(state)
    models = ModelSearch(game.board.givens)
    runners = [*_saturations(_inputs(game, state)), _Runner(models, models.run(), 1)]
    wins, saturated, done = list[State](), False, 0
    while runners and done < budget and deadline.left() > 0:
        runner = runners.pop(0)
        work, ended = _turn(runner, deadline)
        done += work
        won = None
        if not ended:
            runners.append(runner)
        elif isinstance(runner.search, ModelSearch):
            if runner.search.model:
                return Outcome(model=runner.search.model)
        elif runner.search.refutation:
            won = _replayed(runner.search.refutation, game, state)
        elif runner.search.complete:
            saturated, budget = True, min(budget, done + _PATIENCE_FOR_A_MODEL)
            runners = [each for each in runners if each.search is models]
        if done - work < _GROUND_AFTER <= done and not (wins or won or saturated):
            won = _grounded(game, state, deadline)
        if won:
            wins.append(won)
            budget = min(budget, done + polish)
            runners = [each for each in runners if each.search is not models]
    best = min(wins, key=lambda won: _cost(won, len(state.catabots)), default=None)
    return Outcome(best, None, saturated)


def _saturations(inputs: list[Input]) -> Iterator[_Runner]:
    for strategy in PORTFOLIO:
        whole = Saturation(inputs, strategy)
        yield _Runner(whole, whole.run(), strategy.share)
    for depth in _DEPTHS if len(inputs) > _MANY_CLAUSES else ():
        near = near_goal(inputs, depth)
        if len(near) < len(inputs) * 3 // 4:
            part = Saturation(near, PORTFOLIO[0], partial=True)
            yield _Runner(part, part.run(), PORTFOLIO[0].share)


def _inputs(game: FirstOrderGame, state: State) -> list[Input]:
    """The givens and what scored moves have made. The search has its own rules for equality."""
    givens = game.board.form.givens
    stated = any(given.goal for given in givens)
    goals = [g.goal if stated else not any(each.positive for each in g.literals) for g in givens]
    inputs = [Input(n, game.board.givens[n], goal) for n, goal in enumerate(goals)]
    made = range(len(game.board.clauses), len(state.catabots))
    return inputs + [Input(n, state.catabots[n].clause, True) for n in made if state.is_scored(n)]


def _turn(runner: _Runner, deadline: Budget) -> tuple[int, bool]:
    """The work done in one turn, and whether the search has ended."""
    work = 0
    while work < _TURN * runner.share and deadline.left() > 0:
        done: Sequence[int] = list(islice(runner.pauses, _PAUSES_PER_LOOK))
        work += sum(done)
        if len(done) < _PAUSES_PER_LOOK:
            return work, True
    return work, False


def _replayed(refutation: Derived, game: FirstOrderGame, state: State) -> State | None:
    lifter = Lifter(game, state)
    try:
        replay(refutation, lifter)
    except IllegalMove:  # some catabot on the way is beyond the game's size limit
        return None
    return lifter.state


def _grounded(game: FirstOrderGame, state: State, deadline: Budget) -> State | None:
    lifter = Lifter(game, state)
    return lifter.state if refute_ground(lifter, Budget(deadline.left() / 2)) else None


def _cost(won: State, known: int) -> tuple[int, int]:
    assert won.winner is not None
    new = [number for number in won.ancestry(won.winner) if number >= known]
    return sum(map(won.is_scored, new)), len(new)
