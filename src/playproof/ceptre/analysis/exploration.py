"""Every reachable state: how many, the dead ends, ways to win and to get stuck, and exact odds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from playproof.base.budget import Budget, OutOfTime
from playproof.base.clock import check_time
from playproof.base.errors import LimitReached, PlayproofError
from playproof.ceptre.analysis.doubts import lineup_warnings
from playproof.ceptre.analysis.endings import group_endings
from playproof.ceptre.analysis.findings import Exploration, Trap
from playproof.ceptre.analysis.limits import DEFAULT_SECONDS, DEFAULT_STATES, count_states
from playproof.ceptre.analysis.lineup import Lineup
from playproof.ceptre.analysis.measures import check_measure, take_measure
from playproof.ceptre.analysis.playouts import rule_names
from playproof.ceptre.analysis.routes import Reach, Routes
from playproof.ceptre.analysis.strategies import Strategy
from playproof.ceptre.engine.choosing import explore_states
from playproof.ceptre.engine.graph import Survey
from playproof.ceptre.engine.interface import EngineChoice, Measure
from playproof.ceptre.frontend.checking import require_typed_start
from playproof.ceptre.frontend.storing import certify_run
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.players import player_names
from playproof.ceptre.world import World, as_list

if TYPE_CHECKING:
    from playproof.ceptre.analysis.solving.turns import TurnGraph

_SHOWN_ENDS = 3
_SEARCHING = 0.9  # of the time; the rest is for plays to what a search that is cut short has found
_AFTER_GOAL = 5_000_000  # states to look at once the goal is found, unless a limit is given


def explore(
    world: World,
    *,
    goal: str | None = None,
    odds: Iterable[str] = (),
    length: bool = False,
    expect: Iterable[str] = (),
    strategies: Mapping[str, Strategy] | None = None,
    max_states: int | None = None,
    seconds: float = DEFAULT_SECONDS,
    engine: EngineChoice = "auto",
    progress: Callable[[int], object] | None = None,
) -> Exploration:
    """Visit every reachable state, nearest first. Invariants and step limits end no play here.

    `goal` is a pattern to find a shortest play to, and soft-locks for; on the way a player may use
    `(quiesce)`. Three arguments ask about random play, and each also gives its length and payoffs.
    `odds` are patterns, each of which gets the probability of ending in a match. `expect` are
    patterns, or sums such as `sum N: cash N`, each of which gets its mean in the last state.
    `length` asks for nothing more. A side in `strategies` keeps to its strategy throughout.

    The search stops after `seconds` or `max_states`, by default ten million. `engine` is `auto`,
    `python` or `wasm`, and `progress` is told how many more states have been found.
    """
    setting, program = world.setting, world.setting.program
    require_typed_start(setting)
    if setting.clauses.sensors:
        sensor = min(setting.clauses.sensors)
        raise PlayproofError(f"the states depend on what the sensor `{sensor}` reads; try `fuzz`")
    goals = [] if goal is None else [check_pattern(program, goal, "--goal")]
    patterns = {text: check_pattern(program, text, "--odds") for text in as_list(odds)}
    measures = {text: check_measure(program, text, "--expect") for text in as_list(expect)}
    by_chance = bool(patterns or measures or length)
    most = max_states or DEFAULT_STATES
    survey = Survey(
        [*goals, *patterns.values()],
        goals=range(len(goals)),
        afterwards=most if max_states or by_chance or strategies else _AFTER_GOAL,
        quiesce=bool(goals and setting.interactive),
        states=most,
        edges="targets" if goals else "none",
        progress=progress,
    )
    with Budget(seconds) as budget:
        lineup = Lineup(setting, strategies or {}, engine=engine)
        with Budget(budget.left() * _SEARCHING):
            search = _Search(lineup, survey, engine, by_chance=by_chance)
        found = search.summary()
        try:
            found = search.with_plays(found)
            if goals and found.complete:
                found = search.with_soft_locks(found)
            if by_chance and survey.quiesce and search.graph.limit:
                # Random play never uses `(quiesce)`, so it may have far fewer states.
                search = _Search(lineup, survey._replace(quiesce=False), engine, by_chance=True)
            if by_chance and not search.graph.limit:
                found = search.with_expectations(found, list(patterns), measures)
        except LimitReached as error:
            found = replace(found, limit=found.limit or str(error))
    return found


class _Search:
    """One search, and the part of its graph that play can reach under the sides' strategies.

    NumPy and SciPy take longer to load than most searches take, so they wait until they are needed.
    """

    def __init__(
        self, lineup: Lineup, survey: Survey, engine: EngineChoice, *, by_chance: bool
    ) -> None:
        self._lineup, self._setting = lineup, lineup.setting
        self._turns: TurnGraph | None = None
        sides = lineup.for_solver(best_is_free=False)
        if not (sides or by_chance):
            self.graph = explore_states(self._setting, survey, engine)
            return
        from playproof.ceptre.analysis.solving import turns

        self.graph = turns.search_states(self._setting, sides, survey, engine)
        if not self.graph.limit:
            try:
                self._turns = turns.TurnGraph(self._setting, self.graph, sides)
            except OutOfTime as error:
                self.graph.limit = str(error)

    def summary(self) -> Exploration:
        """What can be read off the graph at once."""
        graph, reach, program = self.graph, self._reach, self._setting.program
        rules = zip(rule_names(program.rules), program.rules, strict=True)
        return Exploration(
            reach.states,
            graph.limit,
            len(reach.dead_ends),
            endings=[],
            unfired=[name for name, rule in rules if rule.id not in reach.fired],
            moves=None,
            certificate=None,
            odds={},
            ends=None,
            engine=graph.engine,
            engine_reason=graph.reason,
        )

    @cached_property
    def _reach(self) -> Reach:
        graph = self.graph
        if not self._lineup.seats:
            hit = graph.hits.get(0) if graph.survey.goals else None
            return Reach(count_states(graph), graph.dead_ends, graph.fired, hit, graph.parents)
        if self._turns is None:  # an unfinished graph does not show where the strategies lead
            return Reach(count_states(graph), [], graph.fired, None, graph.parents)
        return self._turns.reach()

    def with_plays(self, found: Exploration) -> Exploration:
        """Add a play to the goal and warnings and, if there is time, plays to the dead ends."""
        graph, reach = self.graph, self._reach
        routes = Routes(graph, reach.parents)
        if reach.hit is not None:
            moves, end = routes.to(reach.hit)
            found = replace(found, moves=moves, certificate=certify_run(end, moves, "quit"))
        if self._turns is not None:
            found = replace(found, warnings=lineup_warnings(self._lineup, self._turns.side_turns()))
        show, goal = self._setting.program.signature.show_facts, 0 if graph.survey.goals else None
        with suppress(OutOfTime), Budget(Budget(None).left() / 2):
            nearest = map(routes.to, reach.dead_ends[:_SHOWN_ENDS])
            found = replace(found, endings=[(labels, show(end.facts)) for labels, end in nearest])
            groups = group_endings(self._setting, graph, reach.dead_ends, goal, routes)
            found = replace(found, groups=groups)
        return found

    def with_soft_locks(self, found: Exploration) -> Exploration:
        """Add the states that have lost the goal."""
        from playproof.ceptre.analysis.solving.digraph import Digraph
        from playproof.ceptre.analysis.solving.softlocks import find_soft_locks

        graph, turns = self.graph, self._turns
        moves = Digraph(graph.starts, graph.targets) if turns is None else turns.between_states()
        locks = find_soft_locks(graph, moves, 0)
        routes = Routes(graph, locks.parents)
        traps: dict[str, Trap] = {}
        for state in locks.entrances:
            check_time()
            move = routes.last_choice(state) if state else None
            if (rule := (move or "").partition(" ")[0]) not in traps:
                labels, end = routes.to(state)
                traps[rule] = Trap(move, labels, certify_run(end, labels, "quit"))
        return replace(found, stuck=locks.states, traps=list(traps.values()))

    def with_expectations(
        self, found: Exploration, patterns: Sequence[str], measures: Mapping[str, Measure]
    ) -> Exploration:
        """Add the figures for random play."""
        from playproof.ceptre.analysis.solving.expectations import expectations

        assert self._turns is not None
        graph, program = self.graph, self._setting.program
        players = player_names(program) if program.payoffs else []
        matches = graph.matches[len(graph.survey.goals) :][: len(patterns)]
        figures: list[Sequence[int]] = [[m[end] for end in graph.dead_ends] for m in matches]
        figures += graph.payoffs[: len(players)]
        figures += (self._measured(measure) for measure in measures.values())
        ends, steps, means = expectations(self._turns, figures)
        unread = iter(means)
        odds = {pattern: min(max(next(unread), 0 * ends), ends) for pattern in patterns}
        payoffs = {player: next(unread) for player in players}
        expected = {text: next(unread) for text in measures}
        return replace(
            found, odds=odds, ends=ends, expected_steps=steps, expected=expected, payoffs=payoffs
        )

    def _measured(self, measure: Measure) -> list[int]:
        values = []
        for state in self.graph.dead_ends:
            check_time()
            values.append(take_measure(measure, self.graph.position(state)))
        return values
