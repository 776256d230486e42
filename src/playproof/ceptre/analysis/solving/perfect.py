"""Best play in a game without secrets: the value of every state, and a strategy for each side."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

import numpy as np

from playproof.base.clock import check_time
from playproof.base.errors import LimitReached, PlayproofError
from playproof.ceptre.analysis.limits import Number, TooManyStates, count_states
from playproof.ceptre.analysis.solving.arena import CHANCE, MAXIMISER, MINIMISER, Arena, shares
from playproof.ceptre.analysis.solving.chains import Effort, IllConditioned, TooLong
from playproof.ceptre.analysis.solving.digraph import NOWHERE, Indices, Mask, Numbers
from playproof.ceptre.analysis.solving.iteration import TOLERANCE, solve_arena
from playproof.ceptre.analysis.solving.turns import TurnGraph, as_numbers, matching, search_states
from playproof.ceptre.engine import graph as state_graphs
from playproof.ceptre.engine.graph import Survey
from playproof.ceptre.engine.interface import EngineChoice
from playproof.ceptre.kernel.games import Question, Situation, position_after
from playproof.ceptre.kernel.position import Position

_EXACT_EDGES = 120_000  # beyond these, fractions are not tried
_EXACT_OPERATIONS = 200_000
_WHOLE_FLOATS = 1 << 53  # a float holds any whole number below this
_TRAPPING_EDGES = 1_000_000  # beyond these, ties are broken without a second solution


class PerfectPlay:
    """Solves a question. All values are for its player, whom the arena calls the maximiser."""

    def __init__(
        self,
        question: Question,
        max_states: int,
        engine: EngineChoice,
        progress: Callable[[int], object] | None = None,
    ) -> None:
        question.require_solvable()
        self.question = question
        setting, goals = question.setting, [question.goal] if question.goal else []
        survey = Survey(goals, quiesce=question.quiesce, states=max_states, progress=progress)
        self.graph = graph = search_states(setting, question.sides, survey, engine)
        self.states = count_states(graph)
        self.engine = graph.engine, graph.reason
        if graph.limit:
            raise TooManyStates(graph.limit, self.states, *self.engine)
        self.turns = TurnGraph(setting, graph, question.sides)
        self._ends, self._rewards = self._end_rewards()
        self._scale = max(int(abs(self._rewards).max(initial=0)), 1)
        if self._scale.bit_length() > 1000:
            raise LimitReached("some payoffs are too large for floating point")
        self.arena = self._arena(exact=False)
        self.values, self.exact = self._solve()
        self.tolerance = 0 if self.exact else 10 * TOLERANCE * self._scale

    def _end_rewards(self) -> tuple[Indices, Numbers]:
        """The states at which a play ends, and what each is worth to the player."""
        graph, question = self.graph, self.question
        ends = np.flatnonzero(self.turns.degrees == 0)
        if question.goal:
            return ends, matching(graph, 0)[ends].astype(int)
        paid = [as_numbers(payoffs).astype(object) for payoffs in graph.payoffs]
        rewards = paid[question.player] - (paid[1 - question.player] if len(paid) == 2 else 0)
        # A play that ends by `(quiesce)` is not among the graph's dead ends.
        quiet = ends[np.frombuffer(graph.is_quiet, dtype=bool)[ends]]
        more = []
        for state in quiet.tolist():
            check_time()
            more.append(question.reward(graph.position(state)))
        return np.append(graph.dead_ends, quiet).astype(int), np.append(rewards, as_numbers(more))

    def _arena(self, *, exact: bool) -> Arena:
        turns = self.turns
        movers = np.where(turns.choosers == self.question.player, MAXIMISER, MINIMISER)
        movers[turns.choosers == state_graphs.CHANCE] = CHANCE
        payoffs = np.zeros(turns.size, dtype=object if exact else float)
        payoffs[self._ends] = self._rewards
        odds = shares(turns, turns.weights, exact=exact)
        return Arena(turns, movers.astype(np.int8), odds, payoffs)

    def _solve(self) -> tuple[Numbers, bool]:
        reduced, images = self.arena.contracted()
        picks = np.full(reduced.size, NOWHERE)
        values = None
        with suppress(IllConditioned):
            values = solve_arena(reduced, picks)[images]
        if values is not None and not reduced.has_dice() and self._scale < _WHOLE_FLOATS:
            return values, True
        if len(self.arena.targets) <= _EXACT_EDGES:
            with suppress(TooLong):
                exact = self._arena(exact=True).contracted()[0]
                return solve_arena(exact, picks, Effort(_EXACT_OPERATIONS))[images], True
        if values is None:
            raise IllConditioned
        return values, False

    def value(self, node: int) -> Number:
        """A node's value: a Fraction if it is exact."""
        if self.exact:
            return Fraction(self.values[node])
        return min(max(float(self.values[node]), -self._scale), self._scale) + 0.0

    def start_value(self) -> Number:
        """The value of the game."""
        return self.value(0)

    def side_turns(self) -> list[int]:
        """For each of the question's sides, how many of its turns play can reach."""
        return self.turns.side_turns()

    def knows(self, state: int) -> bool:
        """Whether a state's value holds against the fixed strategies."""
        return not self.turns.is_partial or bool(self.turns.reachable[state])

    def state_of(self, position: Position) -> int:
        """A position's number. Raises PlayproofError if its value is not known."""
        state = self.graph.number(position)
        if state is None or not self.knows(state):
            raise PlayproofError("this play has left the states that were solved")
        return state

    def turn_of(self, state: int, player: int) -> int | None:
        """The node at which a player chooses in a state, if they do."""
        nodes = self.turns.turns_of(state)
        return next((node for node in nodes if self.turns.choosers[node] == player), None)

    def best_states(self, node: int) -> set[int]:
        """Where the moves lead that keep the value of a player's node."""
        edges = slice(self.arena.starts[node], self.arena.starts[node + 1])
        return set(self.arena.targets[edges][self.best_edges[edges]].tolist())

    def chosen_state(self, state: int, player: int) -> int | None:
        """Where best play goes from a state, if the player chooses there."""
        node = self.turn_of(state, player)
        return None if node is None else int(self.arena.targets[self.strategy[node]])

    def weigh(self, turn: Situation) -> list[int]:
        """1 for the move that best play makes, and 0 for the others."""
        assert turn.owner is not None
        target = self.chosen_state(self.state_of(turn.position), turn.owner)
        targets = [self.graph.number(position_after(turn.position, move)) for move in turn.moves]
        chosen = targets.index(target)
        return [int(place == chosen) for place in range(len(targets))]

    @cached_property
    def best_edges(self) -> Mask:
        """The edges that keep their node's value, and all of chance's."""
        arena = self.arena
        loss = arena.turns[arena.sources] * (
            self.values[arena.sources] - self.values[arena.targets]
        )
        return np.asarray(loss <= self.tolerance)

    def _progress(self, side: int, usable: Mask) -> tuple[Mask, Indices]:
        """From where the side can press on to collect what it is ahead by, and along which edges.

        Keeping the value is not enough: a side that is ahead could go round in a circle for ever.
        """
        arena = self.arena
        settled = (arena.degrees == 0) | (side * self.values <= self.tolerance)
        return arena.attractor(settled, usable, arena.turns == -side)

    @cached_property
    def strategy(self) -> Indices:
        """For each node at which a player chooses, the edge that best play takes."""
        arena = self.arena
        edges = arena.first(self.best_edges)
        for side in (MAXIMISER, MINIMISER):
            own = arena.turns == side
            if not own.any():
                continue
            if np.any(arena.turns == -side) and len(arena.targets) <= _TRAPPING_EDGES:
                edges[own] = self._traps(side)[own]
            through = self._progress(side, self.best_edges)[1]
            edges = np.where(own & (through != NOWHERE), through, edges)
        return edges

    def _traps(self, side: int) -> Indices:
        """Of a side's best edges, those that do best against an opponent who moves at random."""
        arena = self.arena
        kept = self.best_edges | (arena.turns[arena.sources] != side)
        turns = np.where(arena.turns == side, side, CHANCE)
        careless = Arena(arena.only(kept), turns, arena.odds[kept], arena.payoffs)
        reduced, images = careless.contracted()
        try:
            hopes = solve_arena(reduced, np.full(reduced.size, NOWHERE))[images]
        except IllConditioned:
            return arena.first(kept)
        loss = side * (hopes[arena.sources] - hopes[arena.targets])
        edges = arena.first(kept & (loss <= 10 * TOLERANCE * self._scale))
        return np.where(edges == NOWHERE, arena.first(kept), edges)

    def rule_verdicts(self, player: int) -> Iterator[tuple[str, bool, bool]]:
        """For each rule that a player can choose in place of another: its name, whether best play
        can always do without it, and whether best play can take it wherever it is offered."""
        arena, rules = self.arena, self.question.setting.program.rules
        side = MAXIMISER if player == self.question.player else MINIMISER
        own = ((self.turns.choosers == player) & self.turns.reachable)[arena.sources]
        by_rule = own & (self.turns.rules != state_graphs.NO_RULE)
        used = np.flatnonzero(np.bincount(self.turns.rules[by_rule]))
        names = dict.fromkeys(rules[number].name for number in used)
        for name in names if len(names) > 1 else ():
            named = by_rule & np.array([rule.name == name for rule in rules])[self.turns.rules]
            rivals = own & ~named & (arena.count(named) > 0)[arena.sources]
            if np.any(rivals & by_rule):
                yield name, self._can_spare(side, named), self._can_spare(side, rivals)

    def _can_spare(self, side: int, edges: Mask) -> bool:
        """Whether a side keeps every node's value without these edges."""
        usable = self.best_edges & ~edges
        if np.any((self.arena.count(usable) == 0) & (self.arena.count(edges) > 0)):
            return False
        return bool(self._progress(side, usable)[0][self.turns.reachable].all())
