"""The value of every node of a stochastic game, by strategy iteration.

Components are solved in topological order, so a game without cycles takes one pass. Within a
component the method is Hoffman and Karp's: the minimiser improves until theirs is a best reply,
then the maximiser improves once, and so on until neither can.

The Bellman equation alone does not settle a game with cycles, because a player who stands to lose
may prefer to keep the play going for ever, which pays 0. No single move shows that gain. So when no
move improves, a player also looks for a set of losing nodes in which they can hold the play, an
*end component*. If there is none, their opponent can force the play to end, and the value stands.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from playproof.base.clock import check_time
from playproof.ceptre.analysis.solving.arena import CHANCE, MAXIMISER, MINIMISER, Arena
from playproof.ceptre.analysis.solving.chains import Effort, IllConditioned, expected
from playproof.ceptre.analysis.solving.digraph import NOWHERE, Digraph, Indices, Mask, Numbers

#: Floats that differ by less than this share of the largest payoff count as equal.
TOLERANCE = 1e-12
_LOOSEST = 1e-8
_LEAK = 1e-13
_BATCH_NODES, _BATCH_LEVELS = 1000, 40
_BOLD_ROUNDS = 20  # in which both players improve at once, which is quick but may not converge


def solve_arena(arena: Arena, picks: Indices, effort: Effort | None = None) -> Numbers:
    """The value of each node. With an `effort` the arena holds fractions, and so does the result.

    `picks` says which of its edges each node tries first, or NOWHERE. It is updated, so that a
    pass in fractions can start from the strategies that a pass in floats has found.
    """
    values = arena.payoffs.copy()
    places = np.full(arena.size, -1)
    for nodes, has_cycles in _batches(arena):
        if not has_cycles:
            values[nodes] = arena.look_ahead(nodes, values)
            if effort:
                effort.spend(int(arena.degrees[nodes].sum()), values[nodes[0]])
        elif (part := arena.part(nodes, values, places)).has_dice():
            iteration = _Iteration(part, picks[nodes], effort)
            values[nodes] = iteration.run()[: len(nodes)]
            picks[nodes] = (iteration.choices - part.starts[:-1])[: len(nodes)]
        else:
            values[nodes] = _retrograde(part)[: len(nodes)]
    return values


def _batches(arena: Arena) -> Iterator[tuple[Indices, bool]]:
    """The nodes that have edges, in an order to solve them in, and whether each group has cycles.

    An iteration takes a while to set up, so a small level with cycles takes in the next few.
    """
    held: list[Indices] = []
    for plain, cyclic in arena.levels():
        plain = plain[arena.degrees[plain] > 0]
        size = sum(map(len, (*held, plain, cyclic)))
        if held and (size > _BATCH_NODES or len(held) >= _BATCH_LEVELS):
            yield np.concatenate(held), True
            held = []
        if held:
            held.append(np.concatenate((plain, cyclic)))
            continue
        if len(plain):
            yield plain, False
        if len(cyclic):
            held.append(cyclic)
    if held:
        yield np.concatenate(held), True


def _retrograde(arena: Arena) -> Numbers:
    """Without chance, values spread back from the ends and settle. What none reaches stays 0."""
    values = arena.payoffs.copy()
    changed = np.flatnonzero(values != 0)
    while len(nodes := np.unique(arena.sources[arena.edges_into(changed)])):
        check_time()
        better = arena.look_ahead(nodes, values)
        changed = nodes[better != values[nodes]]
        values[nodes] = better
    return values


class _Iteration:
    """Strategy iteration in one arena. `choices` holds the edge that each player's node takes."""

    def __init__(self, arena: Arena, picks: Indices, effort: Effort | None) -> None:
        self._arena = arena
        self._effort = effort
        self._tolerance = 0 if effort else TOLERANCE * abs(arena.payoffs).max()
        self._inner = np.flatnonzero(arena.degrees > 0)
        self._edge_turns = arena.turns[arena.sources]
        self._is_rough = False
        self._is_fresh = picks[0] == NOWHERE
        self.choices = arena.starts[:-1] + np.pad(picks.clip(0), (0, arena.size - len(picks)))

    def run(self) -> Numbers:
        arena = self._arena
        if self._is_fresh and arena.turns.any():
            self._begin()
        seen = set()
        for rounds in count():
            values = self._evaluate()
            if rounds < _BOLD_ROUNDS:
                if self._switch(arena.turns != CHANCE, values):
                    continue
            elif (key := hash(self.choices.tobytes())) in seen:
                self._tolerance *= 10  # only rounding errors can bring a strategy back
            else:
                seen.add(key)
            if not (self._improve(MINIMISER, values) or self._improve(MAXIMISER, values)):
                break
        if self._is_rough or self._tolerance > _LOOSEST * abs(arena.payoffs).max():
            raise IllConditioned
        return values

    def _begin(self) -> None:
        """Random play's values slope towards the good ends everywhere, so its best moves start
        well. Of equal moves, one that leads on to an end is taken."""
        arena = self._arena
        values = self._expected(arena, arena.odds)
        self._switch(arena.turns != CHANCE, values)
        chosen = values[arena.targets[self.choices[arena.sources]]]
        equal = abs(values[arena.targets] - chosen) <= self._tolerance
        usable = equal | (self._edge_turns == CHANCE)
        through = arena.attractor(arena.degrees == 0, usable, np.zeros(arena.size, dtype=bool))[1]
        self.choices = np.where(through == NOWHERE, self.choices, through)

    def _taken(self) -> Mask:
        taken: Mask = self._edge_turns == CHANCE
        taken[self.choices[self._inner]] = True
        return taken

    def _evaluate(self) -> Numbers:
        arena, taken = self._arena, self._taken()
        odds = np.where(self._edge_turns == CHANCE, arena.odds, 1)[taken]
        return self._expected(arena.only(taken), odds)

    def _expected(self, chain: Digraph, odds: Numbers) -> Numbers:
        """A poor strategy can take all but for ever. A rough value is enough to improve on it."""
        payoffs = self._arena.payoffs[:, None]
        try:
            values, self._is_rough = expected(chain, odds, payoffs, self._effort), False
        except IllConditioned:
            values, self._is_rough = expected(chain, odds, payoffs, None, leak=_LEAK), True
        return values[:, 0]

    def _improve(self, player: int, values: Numbers) -> bool:
        own = self._arena.turns == player
        return bool(own.any()) and (self._switch(own, values) or self._hold(player, values))

    def _switch(self, nodes: Mask, values: Numbers) -> bool:
        """Where one of these nodes has a strictly better edge, take its best."""
        arena = self._arena
        chosen = np.flatnonzero(nodes)
        if not len(chosen):
            return False
        best = values.copy()
        best[chosen] = arena.look_ahead(chosen, values)
        gains = arena.turns[chosen] * (best[chosen] - values[arena.targets[self.choices[chosen]]])
        better = chosen[gains > self._tolerance]
        self.choices[better] = arena.first(values[arena.targets] == best[arena.sources])[better]
        return bool(len(better))

    def _hold(self, player: int, values: Numbers) -> bool:
        """Where the player stands to lose and can keep the play going for ever, do so."""
        arena = self._arena
        own = arena.turns == player
        level = abs(values[arena.targets] - values[arena.sources]) <= self._tolerance
        # The minimiser replies to the maximiser's strategy; the maximiser faces every reply.
        usable = self._taken() | (level & ((self._edge_turns == player) | (player == MAXIMISER)))
        out = (arena.degrees == 0) | (player * values >= -self._tolerance)
        out = arena.attractor(out, usable, own)[0]
        held = own & ~out
        before = self.choices[held]
        self.choices[held] = arena.first(usable & ~out[arena.targets])[held]
        return not np.array_equal(before, self.choices[held])
