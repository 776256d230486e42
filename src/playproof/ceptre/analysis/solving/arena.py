"""A game as a graph in which each node is chance's, the maximiser's or the minimiser's."""

from fractions import Fraction

import numpy as np

from playproof.ceptre.analysis.solving.digraph import Digraph, Indices, Numbers, starts_of

CHANCE, MAXIMISER, MINIMISER = 0, 1, -1


class Arena(Digraph):
    """`turns` has each node's mover, and `odds` each edge's probability under random play.

    A node without edges ends the play, and has a payoff. A play that never ends pays 0.
    """

    def __init__(self, graph: Digraph, turns: Indices, odds: Numbers, payoffs: Numbers) -> None:
        super().__init__(graph.starts, graph.targets)
        self.turns = turns
        self.odds = odds
        self.payoffs = payoffs

    def has_dice(self) -> bool:
        """Whether chance ever has a choice."""
        return bool(np.any((self.turns == CHANCE) & (self.degrees > 1)))

    def look_ahead(self, nodes: Indices, values: Numbers) -> Numbers:
        """The Bellman equation: what these nodes are worth, given the values of their targets."""
        edges, degrees = self.edges_from(nodes), self.degrees[nodes]
        offsets, turns = starts_of(degrees)[:-1], self.turns[nodes]
        ahead = values[self.targets[edges]]
        best = turns * np.maximum.reduceat(np.repeat(turns, degrees) * ahead, offsets)
        if turns.all():
            return np.asarray(best)
        return np.where(turns == CHANCE, np.add.reduceat(ahead * self.odds[edges], offsets), best)

    def part(self, nodes: Indices, values: Numbers, places: Indices) -> "Arena":
        """The game among these nodes. Each edge out of them ends it, and pays its target's value.

        `places` is scratch space with an entry for each node, all negative before and after.
        """
        edges = self.edges_from(nodes)
        places[nodes] = np.arange(len(nodes))
        targets = places[self.targets[edges]]
        places[nodes] = -1
        exits = np.flatnonzero(targets < 0)
        targets[exits] = len(nodes) + np.arange(len(exits))
        padding = (0, len(exits))
        return Arena(
            Digraph(starts_of(np.pad(self.degrees[nodes], padding)), targets),
            np.pad(self.turns[nodes], padding),
            self.odds[edges],
            np.concatenate((self.payoffs[nodes], values[self.targets[edges[exits]]])),
        )

    def contracted(self) -> tuple["Arena", Indices]:
        """The game without its forced moves, and the node that stands for each of the present ones.

        Most steps of a typical program are bookkeeping, so this leaves far less to solve.
        """
        forced = self.degrees == 1
        ahead = np.arange(self.size)
        ahead[forced] = self.targets[self.starts[:-1][forced]]
        for _ in range(self.size.bit_length()):
            farther = ahead[ahead]
            if np.array_equal(farther, ahead):
                break
            ahead = farther
        # A run of forced moves that has not ended by now goes round for ever, and is kept.
        kept = ~forced | forced[ahead]
        numbers = np.cumsum(kept) - 1
        images = numbers[np.where(kept, np.arange(self.size), ahead)]
        edges = kept[self.sources]
        graph = Digraph(starts_of(self.degrees[kept]), images[self.targets[edges]])
        return Arena(graph, self.turns[kept], self.odds[edges], self.payoffs[kept]), images


def shares(graph: Digraph, weights: Numbers, *, exact: bool) -> Numbers:
    """Each edge's part of the weight that leaves its node, as a Fraction or as a float."""
    if exact or weights.dtype == object:
        weights = weights.astype(object) * (Fraction(1) if exact else 1)
    else:
        weights = weights.astype(float)
    inner = graph.degrees > 0
    totals = np.add.reduceat(weights, graph.starts[:-1][inner])
    parts: Numbers = weights / np.repeat(totals, graph.degrees[inner])
    return parts if exact else parts.astype(float)
