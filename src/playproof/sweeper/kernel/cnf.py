"""Clues as clauses. Refutation certificates are checked against exactly this encoding.

Every solution of the clues extends to a model, so a refutation shows that there is none.
Stored certificates depend on the numbering of the variables: it must never change.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from playproof.base.errors import LimitReached
from playproof.sweeper.kernel.constraint import Constraint, Count
from playproof.sweeper.kernel.diagram import ROOT
from playproof.sweeper.kernel.grid import IS_OPEN, MEMBERS

_DIRECT = 8  # counts of up to this many tiles need no extra variables
_MAX_COUNTER = 500_000


class Cnf:
    """Clauses over the tiles that still have a choice. Variables are numbered by first use."""

    def __init__(self, candidates: Sequence[int]) -> None:
        self._candidates = candidates
        self.clauses: list[list[int]] = []
        self.variables = 0
        #: For each tile in use, the literal that is true when it has each of its candidates.
        self.literals: dict[int, dict[int, int]] = {}

    def _fresh(self) -> int:
        self.variables += 1
        return self.variables

    def literal(self, tile: int, colour: int) -> int:
        if tile not in self.literals:
            colours = MEMBERS[self._candidates[tile]]
            if len(colours) == 2:
                variable = self._fresh()
                self.literals[tile] = {colours[0]: -variable, colours[1]: variable}
            else:
                self.literals[tile] = {each: self._fresh() for each in colours}
                self._exactly(list(self.literals[tile].values()), 1)
        return self.literals[tile][colour]

    def assume(self, tile: int, mask: int) -> None:
        """The tile has one of these colours."""
        if self._candidates[tile] & ~mask:
            colours = MEMBERS[self._candidates[tile] & mask]
            self.clauses.append([self.literal(tile, colour) for colour in colours])

    def add(self, clue: Constraint) -> None:
        if not isinstance(clue.rule, Count):
            self._add_diagram(clue)
            return
        colour = clue.colour or 0
        able = [tile for tile in clue.scope if self._candidates[tile] >> colour & 1]
        literals = [self.literal(t, colour) for t in able if IS_OPEN[self._candidates[t]]]
        self._exactly(literals, (clue.number or 0) - (len(able) - len(literals)))

    def _exactly(self, literals: list[int], count: int) -> None:
        negated = [-literal for literal in literals]
        if not 0 <= count <= len(literals):
            self.clauses.append([])
        elif len(literals) <= _DIRECT:
            self.clauses += map(list, combinations(negated, count + 1))
            self.clauses += map(list, combinations(literals, len(literals) - count + 1))
        elif 2 * count > len(literals):
            self.long_count(negated, len(literals) - count)
        else:
            self.long_count(literals, count)

    def long_count(self, literals: list[int], count: int) -> None:
        """A sequential counter: `tally[j]` is true when at least j literals so far are."""
        if len(literals) * count > _MAX_COUNTER:
            raise LimitReached(f"a count of {count} in {len(literals)} tiles is too large a CNF")
        true = self._fresh()
        self.clauses.append([true])
        tally = [true] + [-true] * (count + 1)
        for literal in literals:
            before, tally = tally, [true] + [self._fresh() for _ in range(count + 1)]
            for now, same, less in zip(tally[1:], before[1:], before, strict=False):
                self.clauses += [[-same, now], [-less, -literal, now]]
                self.clauses += [[-now, same, literal], [-now, less]]
        self.clauses += [[tally[count]], [-tally[count + 1]]]

    def _add_diagram(self, clue: Constraint) -> None:
        """A variable for each node and edge, true on one path from the root to the sink."""
        edges, sink = clue.diagram(self._candidates)
        if sink is None:
            self.clauses.append([])
            return
        nodes: dict[int, int] = defaultdict(self._fresh)
        leaving, entering, using = defaultdict(list), defaultdict(list), defaultdict(list)
        self.clauses += [[nodes[ROOT]], [nodes[sink]]]
        for source, target, place, colour in edges:
            edge, tile = self._fresh(), clue.scope[place]
            self.clauses += [[-edge, nodes[source]], [-edge, nodes[target]]]
            leaving[source].append(edge)
            entering[target].append(edge)
            if IS_OPEN[self._candidates[tile]]:
                self.clauses.append([-edge, self.literal(tile, colour)])
                using[tile, colour].append(edge)
        for node, options in [*leaving.items(), *entering.items()]:
            self.clauses.append([-nodes[node], *options])
        for tile in clue.scope:
            if IS_OPEN[self._candidates[tile]]:
                for colour in MEMBERS[self._candidates[tile]]:
                    self.clauses.append([-self.literal(tile, colour), *using[tile, colour]])


def encode(clues: Iterable[Constraint], candidates: Sequence[int], tile: int, mask: int) -> Cnf:
    """Clauses that have no model exactly if the clues rule out these colours of the tile."""
    cnf = Cnf(candidates)
    for clue in clues:
        cnf.add(clue)
    cnf.assume(tile, mask)
    return cnf
