"""A state graph in which each node is one owner's turn, and fixed strategies have been applied."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NoReturn

import numpy as np

from playproof.base.clock import check_time
from playproof.base.errors import PlayproofError
from playproof.ceptre.analysis.routes import Reach
from playproof.ceptre.analysis.solving.digraph import Digraph, Indices, Mask, Numbers, starts_of
from playproof.ceptre.engine.choosing import explore_states
from playproof.ceptre.engine.graph import CHANCE, MAX_RESTRICTIONS, NO_RULE, StateGraph, Survey
from playproof.ceptre.engine.interface import EngineChoice
from playproof.ceptre.kernel.games import Seat, Sides, Situation, Weigh, position_after
from playproof.ceptre.kernel.players import by_owner
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.sides import AT_RANDOM, Restricted

_SUMMABLE = 1 << 40  # weights up to this cannot overflow 64 bits when a state's are added


def search_states(
    setting: Setting, sides: Sides, survey: Survey, engine: EngineChoice
) -> StateGraph:
    """Search as the survey asks, and also find out what `TurnGraph` needs to know of the sides."""
    patterns = [*survey.patterns, *(seat.pattern for seat, _ in sides if seat.pattern)]
    rules = (how.restriction for _, how in sides if isinstance(how, Restricted))
    blocks = (restriction for restriction in rules if restriction is not AT_RANDOM)
    # The engines match a restriction on the whole state, which would let it see secrets.
    restrictions = [] if setting.program.secrets else list(blocks)[:MAX_RESTRICTIONS]
    survey = survey._replace(patterns=patterns, restrictions=restrictions, edges="full")
    return explore_states(setting, survey, engine)


def as_numbers(whole: Sequence[int]) -> Numbers:
    """Whole numbers of any size as an array. NumPy would round a list of large ones."""
    return np.array(whole, dtype=object) if isinstance(whole, list) else np.asarray(whole)


def matching(graph: StateGraph, pattern: int) -> Mask:
    """Which of the states that were looked into match one of the survey's patterns."""
    return np.frombuffer(graph.matches[pattern], dtype=bool)


class TurnGraph(Digraph):
    """The first nodes are the states of a complete graph.

    Where several owners have moves, the state is chance's, and leads to a further node for each.
    An edge that a fixed strategy never takes is left out.
    """

    def __init__(self, setting: Setting, graph: StateGraph, sides: Sides) -> None:
        super().__init__(graph.starts, graph.targets)
        self.setting, self.graph = setting, graph
        self.weights = as_numbers(graph.weights)
        if len(self.weights) and self.weights.max() > _SUMMABLE:
            self.weights = self.weights.astype(object)
        self.rules: Indices = np.asarray(graph.rules)
        #: For each node, its state, and the player who chooses there, or CHANCE.
        self.states: Indices = np.arange(self.size, dtype=np.int32)
        self.choosers: Indices = np.full(self.size, CHANCE, dtype=np.int32)
        #: For each side, the nodes that are its turns.
        self.seated: list[Mask] = []
        #: Whether some strategy was asked only about the turns that play can reach.
        self.is_partial = False
        self._allowed: Indices = np.asarray(graph.allowed)
        self._split(np.asarray(graph.owners))
        if sides:
            self._fix(sides)

    def _relink(self, graph: Digraph, edges: Indices | Mask) -> None:
        """Take the shape of a graph whose edges are these of the present ones."""
        self.starts, self.targets, self.size = graph.starts, graph.targets, graph.size
        self.degrees, self.sources = graph.degrees, graph.sources
        self.weights, self.rules = self.weights[edges], self.rules[edges]
        self._allowed = self._allowed[edges]

    def _split(self, owners: Indices) -> None:
        self.choosers[self.sources] = owners
        mixed = self.count(owners != self.choosers[self.sources]) > 0
        if not mixed.any():
            return
        moved = np.flatnonzero(mixed[self.sources])
        pairs = np.column_stack((self.sources[moved], owners[moved]))
        turns, firsts, turn_of = np.unique(pairs, axis=0, return_index=True, return_inverse=True)
        totals = np.zeros(len(turns), dtype=self.weights.dtype)
        np.add.at(totals, turn_of, self.weights[moved])
        sources = np.concatenate((self.sources, turns[:, 0]))
        sources[moved] = self.size + turn_of
        targets = np.concatenate((self.targets, self.size + np.arange(len(turns))))
        self.weights = np.concatenate((self.weights, totals))
        self.rules = np.concatenate((self.rules, np.full(len(turns), NO_RULE)))
        self._allowed = np.concatenate((self._allowed, self._allowed[moved[firsts]]))
        self.states = np.concatenate((self.states, turns[:, 0]))
        self.choosers = np.concatenate((np.where(mixed, CHANCE, self.choosers), turns[:, 1]))
        order = np.argsort(sources, kind="stable")
        self._relink(Digraph(starts_of(np.bincount(sources)), targets[order]), order)

    def _fix(self, sides: Sides) -> None:
        owners, restrictions = self.choosers.copy(), self.graph.survey.restrictions
        free = np.ones(self.size, dtype=bool)
        asked: list[tuple[Mask, Weigh]] = []
        for seat, how in sides:
            nodes = self._covered(seat, owners) & free
            free &= ~nodes
            self.seated.append(nodes)
            if how is None:
                continue
            self.choosers[nodes] = CHANCE
            restriction = how.restriction if isinstance(how, Restricted) else None
            if restriction in restrictions:
                self._restrict(nodes, restrictions.index(restriction))
            elif restriction is not AT_RANDOM:
                asked.append((nodes, how))
        if asked:
            self._ask(asked, owners)
        taken = self._taken(np.arange(len(self.targets)))
        self._relink(self.only(taken), taken)

    def _covered(self, seat: Seat, owners: Indices) -> Mask:
        if seat.pattern is None:
            return np.asarray(owners == seat.player)
        rules = self.setting.program.rules
        # The last entry is for NO_RULE.
        own = np.array([*(not rule.link and rule.stage in seat.stages for rule in rules), False])
        matches = matching(self.graph, self.graph.survey.patterns.index(seat.pattern))
        return (self.count(own[self.rules]) > 0) & matches[self.states]

    def _restrict(self, nodes: Mask, bit: int) -> None:
        allowed = (self._allowed >> bit & 1 == 1) & (self.weights > 0)
        bound = nodes & (self.count(allowed) > 0)
        self.weights = np.where(bound[self.sources] & ~allowed, 0, self.weights)

    def _taken(self, edges: Indices) -> Mask:
        """Only a player who chooses can take an edge without weight, which is `(quiesce)`."""
        return np.asarray(
            (self.weights[edges] > 0) | (self.choosers[self.sources[edges]] != CHANCE)
        )

    def _ask(self, asked: Sequence[tuple[Mask, Weigh]], owners: Indices) -> None:
        """Breadth first, so that no strategy is asked about a turn that play cannot reach."""
        self.is_partial = True
        self.weights = self.weights.astype(object)
        seen = np.zeros(self.size, dtype=bool)
        frontier: Indices = np.array([0])
        while len(frontier):
            seen[frontier] = True
            for nodes, weigh in asked:
                for node in frontier[nodes[frontier]]:
                    self._weigh(node, None if owners[node] == CHANCE else int(owners[node]), weigh)
            edges = self.edges_from(frontier)
            ahead = self.targets[edges[self._taken(edges)]]
            frontier = np.unique(ahead[~seen[ahead]])

    def _weigh(self, node: int, owner: int | None, weigh: Weigh) -> None:
        check_time()
        position = self.graph.position(int(self.states[node]))
        moves = by_owner(self.setting, position.moves())[owner]
        span = range(self.starts[node], self.starts[node + 1])
        edges = {(int(self.rules[edge]), int(self.targets[edge])): edge for edge in span}
        self.weights[span] = 0
        weights = weigh(Situation(position, owner, moves, _no_memory))
        for move, weight in zip(moves, weights, strict=True):
            if weight:
                target = self.graph.number(position_after(position, move))
                assert target is not None
                self.weights[edges[move.rule.id, target]] += Fraction(weight)

    @cached_property
    def reachable(self) -> Mask:
        """The nodes that play can reach while the fixed strategies are kept to."""
        if not self.seated:
            return np.ones(self.size, dtype=bool)
        reached = np.zeros(self.size, dtype=bool)
        reached[self.nearest_first()[0]] = True
        return reached

    def turns_of(self, state: int) -> list[int]:
        """The nodes of a state at which a player chooses."""
        ahead = self.targets[self.starts[state] : self.starts[state + 1]]
        nodes = [state, *ahead[ahead >= self.graph.count].tolist()]
        return [node for node in nodes if self.choosers[node] != CHANCE]

    def between_states(self) -> Digraph:
        """The moves that can be made, from state to state."""
        if self.size == self.graph.count:
            return self
        moves = np.flatnonzero(self.targets < self.graph.count)
        sources = self.states[self.sources[moves]]
        starts = starts_of(np.bincount(sources, minlength=self.graph.count))
        return Digraph(starts, self.targets[moves[np.argsort(sources, kind="stable")]])

    def reach(self) -> Reach:
        """What play can reach while the fixed strategies are kept to."""
        graph, moves = self.graph, self.between_states()
        order, parents = moves.nearest_first()
        real = order[~np.frombuffer(graph.is_quiet, dtype=bool)[order]]
        hits = order[matching(graph, 0)[order]] if graph.survey.goals else order[:0]
        return Reach(
            len(real),
            real[moves.degrees[real] == 0].tolist(),
            set(np.unique(self.rules[self.reachable[self.sources]]).tolist()),
            int(hits[0]) if len(hits) else None,
            parents.tolist(),
        )

    def side_turns(self) -> list[int]:
        """For each side, how many of its turns play can reach."""
        return [int(np.count_nonzero(nodes & self.reachable)) for nodes in self.seated]


def _no_memory() -> NoReturn:
    raise PlayproofError(
        "this strategy depends on what its player has seen earlier, which a state does not "
        "record; use `solve` or `simulate`"
    )
