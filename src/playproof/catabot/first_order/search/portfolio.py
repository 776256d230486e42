"""Several searches in turn. They share by work done, not by time, so results can be repeated."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.base.errors import IllegalMove
from playproof.base.garbage import collecting_seldom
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
_HEAD_START = 2500  # work before a rival is started, so that easy problems never depend on a race
_MANY_CLAUSES = 60
_DEPTHS = (1, 2, 4)  # to which the premises of a large problem are followed from the goal
_TURN = 40


class Outcome(NamedTuple):
    """A won state, or a model, or the news that no move leads anywhere new, or nothing."""

    won: State | None = None
    model: Model | None = None
    saturated: bool = False
    prover: str = "builtin"
    report: str = ""  #: what was tried, if there is no answer
    game: FirstOrderGame | None = None  #: that `won` is of, if it also has another prover's clauses


#: Another prover. It gives its outcome if it has one, and is told whether to wait for that.
Rival = Callable[[bool], Outcome | None]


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
    """Play on from a state with the usual searches. The arguments are those of `Portfolio.run`."""
    return Portfolio(game, state).run(deadline, budget=budget, polish=polish)


def given_inputs(game: FirstOrderGame) -> list[Input]:
    """The givens. Where none comes from a conjecture, the negative ones count as the goal."""
    givens = game.board.form.givens
    stated = any(given.goal for given in givens)
    goals = [g.goal if stated else not any(each.positive for each in g.literals) for g in givens]
    return [Input(n, game.board.givens[n], goal) for n, goal in enumerate(goals)]


class Portfolio:
    """The searches for one state. They have their own rules for equality, and so skip its axioms.

    They start from the givens and from what scored moves have made. With `guided` searches, which
    take turns with the others, those start from the givens alone.
    """

    def __init__(
        self, game: FirstOrderGame, state: State, guided: Sequence[Saturation] | None = None
    ) -> None:
        self.game = game
        self.state = state
        self.saturations: list[Saturation] = []  #: those that have been started
        self._guided = guided
        self._models = ModelSearch(game.board.givens)
        self._wins: list[Outcome] = []
        self._saturated_by = ""
        self._done = 0
        self._guided_work = 0

    def _runners(self, deadline: Budget) -> Iterator[_Runner]:
        inputs, state = given_inputs(self.game), self.state
        if self._guided is None:
            made = filter(state.is_scored, range(len(self.game.board.clauses), len(state.catabots)))
            inputs += [Input(number, state.catabots[number].clause, True) for number in made]
        self.saturations = [*(self._guided or ()), *(Saturation(inputs, s) for s in PORTFOLIO)]
        for depth in _DEPTHS if len(inputs) > _MANY_CLAUSES else ():
            if deadline.left() > 0 and len(near := near_goal(inputs, depth)) < len(inputs) * 3 // 4:
                self.saturations.append(Saturation(near, PORTFOLIO[0], partial=True))
        for each in self.saturations:
            yield _Runner(each, each.run(), each.strategy.share)
        yield _Runner(self._models, self._models.run(), 1)

    @collecting_seldom()
    def run(
        self,
        deadline: Budget,
        *,
        budget: float = math.inf,
        polish: float = POLISH,
        rival: Rival | None = None,
    ) -> Outcome:
        """Search. Of the wins found, the one with the fewest new steps is returned.

        `budget` limits the work in all, and `polish` the work after the first win.
        """
        if self.state.winner is not None:
            return Outcome(self.state)
        runners, start = deque(self._runners(deadline)), deadline.left()
        while runners and self._done < budget and deadline.left() > 0:
            runner, before = runners.popleft(), self._done - self._guided_work
            found = self._ending(runner) if self._take_turn(runner, deadline, runners) else None
            if not (found or self._wins or self._saturated_by):
                if before < _GROUND_AFTER <= self._done - self._guided_work:
                    found = self._grounded(deadline)
                elif rival and (self._done >= _HEAD_START or deadline.left() < 0.9 * start):
                    found = rival(False)
            if found is None:
                continue
            if found.model:
                return found
            if found.won:
                self._wins.append(found)
                # The rival has won because our searches could not, so they will not shorten it.
                hopeless = found.prover != "builtin" and polish < math.inf
                budget = min(budget, self._done + (0 if hopeless else polish))
            else:
                self._saturated_by = found.prover
                budget = min(budget, self._done + _PATIENCE_FOR_A_MODEL)
            runners = deque(r for r in runners if (r.search is self._models) == found.saturated)
        if self._wins:
            return min(self._wins, key=self._cost)
        if self._saturated_by:
            return Outcome(saturated=True, prover=self._saturated_by)
        return (rival and rival(True)) or Outcome(report=self._report(deadline, bool(runners)))

    def seek_model(self, deadline: Budget) -> Model | None:
        """Look only for a finite model, of clauses that are said to be satisfiable."""
        for work in self._models.run():
            self._done += work
            if self._done > _PATIENCE_FOR_A_MODEL or deadline.left() <= 0:
                break
        return self._models.model

    def _take_turn(self, runner: _Runner, deadline: Budget, waiting: deque[_Runner]) -> bool:
        """Whether the search has ended. If not, it waits for another turn."""
        end, is_guided = self._done + _TURN * runner.share, runner.search in (self._guided or ())
        for work in runner.pauses:
            self._done += work
            if is_guided:
                self._guided_work += work
            if self._done >= end or deadline.left() <= 0:
                waiting.append(runner)
                return False
        return True

    def _ending(self, runner: _Runner) -> Outcome | None:
        if isinstance(runner.search, ModelSearch):
            return Outcome(model=runner.search.model) if runner.search.model else None
        if runner.search.refutation:
            return self._replayed(runner.search.refutation)
        return Outcome(saturated=True) if runner.search.complete else None

    def _replayed(self, refutation: Derived) -> Outcome | None:
        lifter = Lifter(self.game, self.state)
        try:
            replay(refutation, lifter)
        except IllegalMove:  # some catabot on the way is beyond the game's size limit
            return None
        return Outcome(lifter.state)

    def _grounded(self, deadline: Budget) -> Outcome | None:
        lifter = Lifter(self.game, self.state)
        return Outcome(lifter.state) if refute_ground(lifter, Budget(deadline.left() / 2)) else None

    def _cost(self, outcome: Outcome) -> tuple[int, int]:
        won = outcome.won
        assert won is not None and won.winner is not None  # noqa: PT018
        known = 0 if outcome.game else len(self.state.catabots)
        new = [number for number in won.ancestry(won.winner) if number >= known]
        return sum(map(won.is_scored, new)), len(new)

    def _report(self, deadline: Budget, unfinished: bool) -> str:
        if not unfinished:
            return "the search ran out of clauses, and had dropped some that might have mattered"
        chosen = sum(saturation.chosen for saturation in self.saturations)
        limit = (
            f"time limit of {deadline.seconds:.4g} s" if deadline.left() <= 0 else "work allowed"
        )
        tried = f"{chosen:,} clauses were worked on"
        if self._models.ruled_out:
            tried += f", and there is no model of size {self._models.ruled_out} or less"
        return f"the {limit} ran out; {tried}"
