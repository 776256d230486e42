"""Strategies at work: each gives a move in a play, and the exact odds of its moves for a solver."""

import math
import random
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.ceptre.analysis.beliefs import Beliefs
from playproof.ceptre.analysis.limits import DEFAULT_SECONDS, DEFAULT_STATES
from playproof.ceptre.analysis.outcomes import outcome_odds
from playproof.ceptre.analysis.strategies import Function, Turn
from playproof.ceptre.engine.interface import Engine, EngineChoice, Search
from playproof.ceptre.kernel.games import Question, Situation
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import by_owner
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.program import Restriction
from playproof.ceptre.kernel.sides import Restricted, as_seen
from playproof.ceptre.session import Move
from playproof.play.chance import Chance

Weights = Sequence[int | Fraction]


class Policy(ABC):
    """How one side moves."""

    @abstractmethod
    def weigh(self, turn: Situation) -> Weights:
        """How likely each of the turn's moves is."""

    def choose(self, turn: Situation, chance: Chance) -> Firing:
        """One of the turn's moves."""
        weights = self.weigh(turn)
        scale = math.lcm(*(weight.denominator for weight in weights))
        return turn.moves[chance.weighted([int(weight * scale) for weight in weights])]


class ByRules(Policy):
    """At random among the moves that a restriction allows."""

    def __init__(self, restriction: Restriction) -> None:
        self._restriction = restriction

    def weigh(self, turn: Situation) -> Weights:
        return Restricted(self._restriction)(turn)


class ByFunction(Policy):
    """As a user's Python function says."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._name = getattr(function, "__name__", "the strategy")

    def choose(self, turn: Situation, chance: Chance) -> Firing:
        return turn.moves[self._ask(turn, chance, None)]

    def weigh(self, turn: Situation) -> Weights:
        shared = random.getstate()
        odds = outcome_odds(lambda generator: self._ask(turn, Chance(0), generator))
        if random.getstate() != shared:
            raise PlayproofError(
                f"the strategy `{self._name}` draws from the module `random`, so its odds are "
                "unknown; use `turn.random`"
            )
        return [odds.get(place, 0) for place in range(len(turn.moves))]

    def _ask(self, turn: Situation, chance: Chance, generator: random.Random | None) -> int:
        view = as_seen(turn.position, turn.owner)
        recall = turn.recall if view is not turn.position else tuple
        given = Turn(view, turn.moves, chance, player=turn.owner, recall=recall)
        if generator is not None:
            given.random = generator
        try:
            answer = self._function(given)
        except PlayproofError:
            raise
        except Exception as error:
            raise PlayproofError(f"the strategy `{self._name}` raised {error!r}") from error
        for place, move in enumerate(turn.moves):
            if move.label == (answer.label if isinstance(answer, Move) else answer):
                return place
        raise PlayproofError(
            f"the strategy `{self._name}` returned {answer!r}, which is not a move"
        )


class BySearch(Policy):
    """By tree search. Where there are secrets it starts from states that fit the player's view."""

    def __init__(self, how: Search, steps: int, engine: Callable[[], Engine]) -> None:
        self._how, self._steps, self._engine = how, steps, engine
        self._beliefs: dict[int, Beliefs] = {}

    def weigh(self, turn: Situation) -> Weights:
        chosen = self.choose(turn, Chance(0))
        return [int(move is chosen) for move in turn.moves]

    def choose(self, turn: Situation, chance: Chance) -> Firing:
        if len(turn.moves) == 1:
            return turn.moves[0]
        starts = self._starts(turn, chance)
        if not starts:
            warnings.warn(
                "tree search found no state that fits what its player saw, and moved at random",
                stacklevel=1,
            )
            return chance.choice(turn.moves)
        visits = self._engine().search(starts, self._how, chance, self._steps, owner=turn.owner)
        return max((m for m in turn.moves if m.label in visits), key=lambda m: visits[m.label])

    def _starts(self, turn: Situation, chance: Chance) -> list[Position]:
        setting, player = turn.position.setting, turn.owner
        if player is None or not setting.program.secrets:
            return [turn.position]
        if player not in self._beliefs:
            self._beliefs[player] = Beliefs(setting, player)
        drawn = self._beliefs[player].sample(turn.recall(), self._how.playouts, chance)
        # The player also sees their menu.
        labels = [move.label for move in turn.moves]
        fitting = {
            position
            for position in set(drawn)
            if [m.label for m in by_owner(setting, position.moves()).get(player, ())] == labels
        }
        return [position for position in drawn if position in fitting]


class Solver:
    """Solves a question when it is first needed, and then says what best play does."""

    def __init__(self, question: Question, engine: EngineChoice) -> None:
        self._question, self._engine = question, engine

    @cached_property
    def weigh(self) -> Callable[[Situation], Weights]:
        """Gives the odds of each move of a turn."""
        # NumPy and SciPy take longer to load than most simulations take to run.
        from playproof.ceptre.analysis.solving.hidden import Equilibrium
        from playproof.ceptre.analysis.solving.perfect import PerfectPlay

        try:
            with Budget(DEFAULT_SECONDS):
                if self._question.setting.program.secrets:
                    return Equilibrium(self._question, DEFAULT_STATES).weigh
                return PerfectPlay(self._question, DEFAULT_STATES, self._engine).weigh
        except LimitReached as error:
            raise LimitReached(f"`best` could not solve the game: {error}; try `mcts`") from None


class BySolving(Policy):
    """As `solve` would. `solver` gives the solution for the player whose turn it is."""

    def __init__(self, solver: Callable[[int], Solver]) -> None:
        self._solver = solver

    def weigh(self, turn: Situation) -> Weights:
        if turn.owner is None:
            return [move.weight for move in turn.moves]
        return self._solver(turn.owner).weigh(turn)
