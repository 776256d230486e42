"""The sides of a play and their strategies, as engines, solvers and sessions need them."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial

from playproof.base.errors import InputError, PlayproofError
from playproof.base.source import Source
from playproof.base.words import did_you_mean
from playproof.ceptre.analysis.beliefs import observations
from playproof.ceptre.analysis.policies import (
    ByFunction,
    ByRules,
    BySearch,
    BySolving,
    Policy,
    Solver,
)
from playproof.ceptre.analysis.strategies import (
    USAGE,
    BestPlay,
    Function,
    Resolved,
    Rules,
    TreeSearch,
    interpret,
    load_function,
    resolve,
)
from playproof.ceptre.engine.choosing import build_engine
from playproof.ceptre.engine.interface import Engine, EngineChoice, Machine, Search, Side, Task
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.games import Question, Seat, Sides, Situation, Weigh
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.players import Observation, owner, player_names
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Query, Restriction
from playproof.ceptre.kernel.restrictions import check_restriction
from playproof.ceptre.kernel.sides import AT_RANDOM, Restricted, find_seat
from playproof.play.chance import Chance

DEFAULT_STEPS = 100_000  # of a play, where neither the caller nor the `#trace` gives a limit

_SEARCHES = 100  # about how many moves one engine will be asked to search for

How = Restriction | TreeSearch | BestPlay | Function


class Lineup:
    """Checked sides, in the order given. Of two that cover a turn, the first has it.

    `steps` is the limit of a play, and so of a search's playouts.
    """

    def __init__(
        self,
        setting: Setting,
        strategies: Mapping[str, Resolved],
        *,
        steps: int | None = None,
        engine: EngineChoice = "auto",
    ) -> None:
        self.setting, self._choice = setting, engine
        self.steps = next(n for n in (steps, setting.trace.limit, DEFAULT_STEPS) if n is not None)
        self.given = [resolve(how) for how in strategies.values()]
        self.seats = [_seat(setting, side) for side in strategies]
        self.hows = [self._check(how) for how in self.given]
        self._solvers: dict[object, Solver] = {}

    def _check(self, how: Resolved) -> How:
        program = self.setting.program
        if isinstance(how, Rules):
            return check_restriction(program, Source(how.text, how.name))
        if not isinstance(how, str):
            return how
        known = {"random": AT_RANDOM, **program.strategies}
        if how in known:
            return known[how]
        if ".py:" in how:
            return load_function(how)
        if isinstance(meant := interpret(how), str):
            hint = did_you_mean(how, ("mcts", "best", *known)) or f"use {USAGE}"
            raise PlayproofError(f"unknown strategy `{how}`; {hint}")
        return meant

    def _goal(self, how: TreeSearch | BestPlay) -> Query | None:
        program = self.setting.program
        if how.goal is not None:
            return check_pattern(program, how.goal, "--strategy")
        if not program.payoffs:
            word = "best" if isinstance(how, BestPlay) else "mcts"
            raise PlayproofError(
                f"`{word}` has nothing to play for: add a `#payoff`, or write `{word}:GOAL`"
            )
        return None

    def _search(self, how: TreeSearch, patterns: list[Query]) -> Search:
        if how.playouts < 1:
            raise PlayproofError("tree search needs at least 1 playout")
        return Search(how.playouts, _number(self._goal(how), patterns))

    def policy(self, side: int) -> Policy:
        """How the side with this number moves."""
        how = self.hows[side]
        if isinstance(how, Restriction):
            return ByRules(how)
        if isinstance(how, TreeSearch):
            return BySearch(self._searches[0][side], self.steps, lambda: self._engine)
        if isinstance(how, BestPlay):
            program = self.setting.program
            if not (program.has_by or self.setting.interactive):
                raise PlayproofError("`best` needs a player: give rules `by`, or add #interactive")
            return BySolving(partial(self._solver, side, self._goal(how)))
        return ByFunction(how)

    @cached_property
    def _searches(self) -> tuple[dict[int, Search], Task]:
        patterns: list[Query] = []
        hows = enumerate(self.hows)
        found = {n: self._search(how, patterns) for n, how in hows if isinstance(how, TreeSearch)}
        sides = [plain_side(seat, patterns) for seat in self.seats]
        return found, Task(self.setting, patterns=patterns, sides=sides)

    @cached_property
    def _engine(self) -> Engine:
        searches, task = self._searches
        runs = _SEARCHES * max(search.playouts for search in searches.values())
        return build_engine(task, self._choice, runs=runs, steps=self.steps)

    def _solver(self, side: int, goal: Query | None, player: int) -> Solver:
        """`best` replies to the sides that keep to rules, and is ready for anything from the rest.

        Without `by` one player owns all the sides, so there it takes the rest to play at random.
        """
        program = self.setting.program
        is_duel = len(program.players) == 2
        key = None if is_duel and goal is None else (side, player)
        if key not in self._solvers:
            sides: list[tuple[Seat, Weigh | None]] = []
            for number, (seat, how) in enumerate(zip(self.seats, self.hows, strict=True)):
                if isinstance(how, Restriction) and not (is_duel and how is AT_RANDOM):
                    sides.append((seat, Restricted(how)))
                elif program.has_by or number == side:
                    sides.append((seat, None))
            if not program.has_by:
                sides.append((Seat("", 0, None, frozenset()), Restricted(AT_RANDOM)))
            question = Question(self.setting, player, goal, sides, quiesce=False)
            self._solvers[key] = Solver(question, self._choice)
        return self._solvers[key]

    def for_solver(self, *, best_is_free: bool) -> Sides:
        """With `best_is_free`, a side that plays `best` is left for the solver itself."""
        sides: list[tuple[Seat, Weigh | None]] = []
        for number, (seat, how) in enumerate(zip(self.seats, self.hows, strict=True)):
            if isinstance(how, Restriction):
                sides.append((seat, Restricted(how)))
            elif best_is_free and isinstance(how, BestPlay) and how.goal is None:
                sides.append((seat, None))
            else:
                sides.append((seat, self.policy(number).weigh))
        return sides

    def for_engine(self, patterns: list[Query]) -> list[Side]:
        """The patterns that the sides need are added to `patterns`."""
        sees_all = not self.setting.program.secrets
        sides = []
        for number, (seat, how) in enumerate(zip(self.seats, self.hows, strict=True)):
            side = plain_side(seat, patterns)
            if how is AT_RANDOM:
                sides.append(side)
            elif isinstance(how, Restriction) and sees_all:
                sides.append(side._replace(how=how))
            elif isinstance(how, TreeSearch) and sees_all:
                sides.append(side._replace(how=self._search(how, patterns)))
            else:
                sides.append(side._replace(how=partial(self._choose, self.policy(number))))
        return sides

    def _choose(
        self, policy: Policy, machine: Machine, moves: Sequence[Firing], chance: Chance
    ) -> Firing:
        player = owner(self.setting, moves[0])

        def recall() -> list[Observation]:
            return observations(self.setting, machine.replay()[1], player or 0)

        return policy.choose(Situation(machine.position(), player, moves, recall), chance)


def engine_sides(
    setting: Setting,
    strategies: Mapping[str, Resolved],
    patterns: list[Query],
    *,
    steps: int,
    engine: EngineChoice = "auto",
) -> list[Side]:
    """The sides of an engine's task. The patterns that they need are added to `patterns`."""
    return Lineup(setting, strategies, steps=steps, engine=engine).for_engine(patterns)


def plain_side(seat: Seat, patterns: list[Query]) -> Side:
    """A seat as an engine's side that plays at random. Its pattern is added to `patterns`."""
    return Side(seat.player, _number(seat.pattern, patterns), seat.stages, None)


def _number(pattern: Query | None, patterns: list[Query]) -> int | None:
    if pattern is None:
        return None
    patterns.append(pattern)
    return len(patterns) - 1


def _seat(setting: Setting, side: str) -> Seat:
    program = setting.program
    try:
        return find_seat(setting, side)
    except InputError:
        if not side.isidentifier() or side in program.signature.predicates:
            raise
        known = [*(player_names(program) if program.has_by else ()), *program.stages]
        hint = did_you_mean(side, known) or f"use a pattern, or one of {', '.join(known)}"
        raise PlayproofError(f"there is no player, stage or fact `{side}`; {hint}") from None
