"""Count the mine layouts of a classic position by dynamic programming along its frontier.

Tiles that touch the same numbers form a group, and groups are filled one after another. A state
is what each number still needs, packed into one integer with five bits for each. The top bit of
the five is a guard, which a subtraction clears if it goes below zero.

The mine counts that can reach a state are one integer as well, with a bit for each.
"""

from collections.abc import Iterable
from fractions import Fraction
from operator import mul

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached
from playproof.sweeper.engine.weighing import Component, Layer, Tally, binomial_ratios, convolve

#: Exactly this many of these tiles, which are at most eight, are mines.
Count = tuple[list[int], int]
#: The groups by their keys, the first state, and the guard bits.
_Walk = tuple[dict[int, list[int]], int, int]

_LANE, _GUARD = 5, 16
_MANY_STATES = 32  # in one layer; with fewer, keeping count would be much of the work
_SOME_MINES = [tuple(range(1, size + 1)) for size in range(9)]


class TooTangled(LimitReached):
    """The numbers interlock too widely to count the layouts."""


class Layouts:
    """The ways to lay mines on the unknown tiles so that every count, and any total, is met.

    `unknown` has a byte for each tile, which is 1 if the tile is unknown and otherwise 0.
    """

    def __init__(
        self,
        counts: Iterable[Count],
        unknown: bytes,
        total: int | None,
        limit: int,
        budget: Budget,
    ) -> None:
        self._unknown = unknown
        self._budget = budget
        self._limit = self._states_left = limit
        self._counts = list(counts)
        self._needs = [need for _, need in self._counts]
        counts_on: dict[int, list[int]] = {}
        self._counts_on = counts_on
        for index, (tiles, _) in enumerate(self._counts):
            for tile in tiles:
                if tile in counts_on:
                    counts_on[tile].append(index)
                else:
                    counts_on[tile] = [index]
        self._free = unknown.count(1) - len(self._counts_on)
        self._known: dict[int, int] = {}
        self._components: list[Component] = []
        #: The set of mine counts that the frontier can hold. It is empty if there is no layout.
        self._reach = int(self._propagate())
        self._total = None if total is None else total - sum(self._known.values())
        placed = set(self._known)
        # Scanning in reading order tends to enter a frontier at one of its ends.
        self._walks = [self._walk(tile, placed) for tile in self._counts_on if tile not in placed]

    def _propagate(self) -> bool:
        """Settle what single counts force, which cuts the frontier into shorter pieces."""
        needs, known = self._needs, self._known
        rooms = [len(tiles) for tiles, _ in self._counts]
        waiting = [index for index, need in enumerate(needs) if not 0 < need < rooms[index]]
        for index in waiting:
            if not 0 <= needs[index] <= rooms[index]:
                return False
            if rooms[index]:
                value = int(needs[index] > 0)
                for tile in self._counts[index][0]:
                    if tile not in known:
                        known[tile] = value
                        for other in self._counts_on[tile]:
                            needs[other] -= value
                            rooms[other] -= 1
                            if not 0 < needs[other] < rooms[other]:
                                waiting.append(other)
        return True

    def _walk(self, first: int, placed: set[int]) -> _Walk:
        """A component's groups in the order of filling, its first state and its guard bits.

        A group's key has a one in the lane of each count that it belongs to.
        """
        groups: dict[int, list[int]] = {}
        counts_on, needs = self._counts_on, self._needs
        order = [counts_on[first][0]]
        units = {order[0]: 1}
        start, unit = needs[order[0]], 1
        for index in order:
            for tile in self._counts[index][0]:
                if tile not in placed:
                    placed.add(tile)
                    key = 0
                    for other in counts_on[tile]:
                        if other in units:
                            key += units[other]
                        else:
                            units[other] = unit = unit << _LANE
                            key += unit
                            start += unit * needs[other]
                            order.append(other)
                    groups.setdefault(key, []).append(tile)
        guards = _GUARD * sum(units.values())
        return groups, start + guards, guards

    def _spend(self, states: int) -> None:
        self._budget.check()
        self._states_left -= states
        if self._states_left < 0:
            raise TooTangled(f"counting the layouts takes more than {self._limit:,} states")

    def _fill_all(self) -> None:
        self._states_left = self._limit
        for walk in self._walks:
            if self._reach:
                self._fill(walk)

    def _fill(self, walk: _Walk) -> None:
        groups, start, guards = walk
        room = 2 * guards + sum([key * len(tiles) for key, tiles in groups.items()])
        layers, states = [], {start: self._reach}
        for key, tiles in groups.items():
            room -= key * len(tiles)
            options = range(len(tiles) + 1)
            moves = []
            following: dict[int, int] = {}
            for state, reach in states.items():
                after = state
                for mines in options:
                    # No count may need less than nothing, or more than it has room for.
                    if after & (room - after) & guards == guards:
                        following[after] = following.get(after, 0) | reach << mines
                        moves.append((state, mines, after))
                    after -= key
            layers.append(Layer(tiles, moves, states))
            states = following
            if len(states) > _MANY_STATES:
                self._spend(len(states))
        self._reach = states.get(guards, 0)
        self._components.append(Component(layers, start, guards))

    def _free_tiles(self) -> list[int]:
        return [
            t for t, unknown in enumerate(self._unknown) if unknown and t not in self._counts_on
        ]

    def forced(self) -> dict[int, int] | None:
        """1 for each tile that is always a mine and 0 for each that never is; None if no layout."""
        if not self._reach:
            return None
        values, fewest, most = dict(self._known), 0, 0
        for walk in self._walks:
            counts = self._settle(walk, values)
            if not counts:
                return None
            fewest += (counts & -counts).bit_length() - 1
            most += counts.bit_length() - 1
        # Until late in a game, the free tiles can take up whatever the frontier leaves over.
        if self._total is None or 0 < self._total - most <= self._total - fewest < self._free:
            return values
        self._fill_all()
        return self._forced_with_total()

    def _settle(self, walk: _Walk, values: dict[int, int]) -> int:
        """Note what one component forces, whatever the total. Gives the set of its mine counts.

        One pass forwards is enough, as each state also carries how many mines each group has had
        on the way to it. Those sets lie in the same integer, above the set of mine counts.
        """
        groups, start, guards = walk
        room = 2 * guards + sum([key * len(tiles) for key, tiles in groups.items()])
        width = sum(map(len, groups.values())) + 1
        counts, states, marker = (1 << width) - 1, {start: 1}, 1 << width
        for key, tiles in groups.items():
            size = len(tiles)
            room -= key * size
            some_mines = _SOME_MINES[size]
            following: dict[int, int] = {}
            for after, sets in states.items():
                if after & (room - after) & guards == guards:
                    following[after] = following.get(after, 0) | sets | marker
                for mines in some_mines:
                    after -= key
                    if after & (room - after) & guards == guards:
                        low = sets & counts
                        moved = (low | marker) << mines | sets ^ low
                        following[after] = following.get(after, 0) | moved
            states = following
            marker <<= size + 1
            if len(states) > _MANY_STATES:
                self._spend(len(states))
        sets = states.get(guards, 0)
        used = sets >> width
        for tiles in groups.values():
            all_mines = 1 << len(tiles)
            own = used & 2 * all_mines - 1
            if own == 1 or own == all_mines:
                for tile in tiles:
                    values[tile] = 0 if own == 1 else 1
            used >>= len(tiles) + 1
        return sets & counts

    def _forced_with_total(self) -> dict[int, int] | None:
        values, allowed = dict(self._known), self._reach
        if self._total is not None:
            fewest = max(self._total - self._free, 0)
            allowed &= (2 << self._total) - (1 << fewest) if self._total >= 0 else 0
            if self._free and allowed == 1 << max(self._total, 0):
                values.update(dict.fromkeys(self._free_tiles(), 0))
            elif self._free and allowed << self._free == 1 << max(self._total, 0):
                values.update(dict.fromkeys(self._free_tiles(), 1))
        if not allowed:
            return None
        for layers, start, end in reversed(self._components):
            live = {end: allowed}
            for tiles, moves, before in reversed(layers):
                earlier: dict[int, int] = {}
                used = 0
                for state, mines, after in moves:
                    if after in live and (reach := live[after] >> mines & before[state]):
                        earlier[state] = earlier.get(state, 0) | reach
                        used |= 1 << mines
                if used == 1 or used == 1 << len(tiles):
                    values.update(dict.fromkeys(tiles, int(used > 1)))
                live = earlier
            allowed = live[start]
        return values

    def odds(self) -> tuple[dict[int, Fraction], Fraction] | None:
        """The chance of a mine on each frontier tile, and on any other; None if no layout."""
        self._fill_all()
        if not self._reach:
            return None
        tallies = [Tally(part, by_mines=self._total is not None) for part in self._components]
        prefixes = [[1]]
        for tally in tallies:
            self._budget.check()
            prefixes.append(convolve(prefixes[-1], tally.layouts))
        weights, free_odds = self._outside(prefixes[-1], sum(tally.fewest for tally in tallies))
        everything = sum(map(mul, prefixes.pop(), weights))
        if not everything:
            return None
        certain = (Fraction(0), Fraction(1))
        odds = {tile: certain[value] for tile, value in self._known.items()}
        # `weights[k]` is the weight of all that lies beyond, given k more mines up to here.
        for tally, prefix in zip(reversed(tallies), reversed(prefixes), strict=True):
            self._budget.check()
            own = [sum(map(mul, prefix, weights[k:])) for k in range(len(tally.layouts))]
            for tiles, weight in tally.mine_weights(own):
                odds.update(dict.fromkeys(tiles, Fraction(weight, everything * len(tiles))))
            weights = [sum(map(mul, tally.layouts, weights[k:])) for k in range(len(prefix))]
        return odds, free_odds

    def _outside(self, frontier: list[int], fewest: int) -> tuple[list[int], Fraction]:
        """The ways to fill the free tiles for each count of frontier mines, and their odds."""
        if self._total is None:
            return [1], Fraction(1, 2)
        left = range(self._total - fewest, self._total - fewest - len(frontier), -1)
        weights = binomial_ratios(self._free, left)
        ways = list(map(mul, frontier, weights))
        return weights, Fraction(sum(map(mul, ways, left)), sum(ways) * self._free or 1)
