"""Counting the solutions of any position, whatever its colours and rules.

The open tiles are read in order, and each clue is an automaton over those in its scope. A layer
holds, for each way that the unfinished clues can stand, how many colourings lead there. A pass
forwards and a pass backwards then count the solutions that give a tile each colour.
"""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from functools import cache
from typing import Any

from playproof.sweeper.clue import Clue, CountRule
from playproof.sweeper.engine.counting import TooTangled
from playproof.sweeper.engine.scene import Scene
from playproof.sweeper.grid import IS_OPEN, MEMBERS
from playproof.sweeper.kernel.diagram import ROOT

_States = tuple[Hashable, ...]
_Odds = dict[int, dict[int, Fraction]]


class _Reader:
    """A clue whose diagram reads the tiles in order. The state is a node of the diagram."""

    def __init__(self, clue: Clue, candidates: bytes) -> None:
        self._next = {(a, colour): b for a, b, _, colour in clue.diagram(candidates).edges}
        self._scope, self._candidates = clue.scope, candidates
        self.start: Hashable = self._past_painted(ROOT, 0)

    def _past_painted(self, node: int | None, place: int) -> int | None:
        for tile in self._scope[place:]:
            if node is None or IS_OPEN[self._candidates[tile]]:
                break
            node = self._next.get((node, MEMBERS[self._candidates[tile]][0]))
        return node

    def step(self, state: Any, tile: int, colour: int) -> Hashable:
        return self._past_painted(self._next.get((state, colour)), self._scope.index(tile) + 1)


class _Counter:
    """A count. The state is how many tiles of the colour are still needed."""

    def __init__(self, colour: int, tiles: list[int], need: int) -> None:
        self._colour = colour
        self._after = {tile: after for after, tile in enumerate(sorted(tiles, reverse=True))}
        self.start: Hashable = need if 0 <= need <= len(tiles) else None

    def step(self, state: Any, tile: int, colour: int) -> Hashable:
        need = state - (colour == self._colour)
        return need if 0 <= need <= self._after[tile] else None


class _Lister:
    """Any other clue. The state is the set of ways to colour its remaining tiles."""

    def __init__(self, clue: Clue, candidates: bytes, limit: int) -> None:
        diagram = clue.diagram(candidates)
        paths: dict[int, list[tuple[tuple[int, int], ...]]] = defaultdict(list, {ROOT: [()]})
        for source, target, place, colour in diagram.edges:
            tile = clue.scope[place]
            choice = ((tile, colour),) if IS_OPEN[candidates[tile]] else ()
            paths[target] += [path + choice for path in paths[source]]
            if len(paths[target]) > limit:
                raise TooTangled(f"one clue has more than {limit:,} solutions to count")
        ends = [] if diagram.sink is None else paths[diagram.sink]
        self.start: Hashable = frozenset(tuple(c for _, c in sorted(p)) for p in ends) or None
        self.step = cache(self._step)

    @staticmethod
    def _step(state: Any, _: int, colour: int) -> Hashable:
        return frozenset(way[1:] for way in state if way[0] == colour) or None


def _automata(scene: Scene, limit: int) -> dict[int, _Reader | _Counter | _Lister]:
    found: dict[int, _Reader | _Counter | _Lister] = {
        index: _Counter(colour, tiles, need) for index, colour, tiles, need in scene.equations
    }
    for index, clue in scene.clues.items():
        if not isinstance(clue.rule, CountRule):
            in_order = not clue.partners and list(clue.scope) == sorted(clue.scope)
            known = scene.candidates
            found[index] = _Reader(clue, known) if in_order else _Lister(clue, known, limit)
    return found


def _part_odds(scene: Scene, limit: int) -> _Odds | None:
    automata = _automata(scene, limit)
    if any(automaton.start is None for automaton in automata.values()):
        return None
    last = {index: max(tiles, default=-1) for index, tiles in scene.tiles_of.items()}
    active: list[int] = []
    layer: dict[_States, int] = {(): 1}
    layers, held = [], 0
    for tile, indexes in sorted(scene.clues_on.items()):
        scene.budget.check()
        begun = [index for index in indexes if index not in active]
        active, fresh = active + begun, tuple(automata[index].start for index in begun)
        readers = [(active.index(index), automata[index].step) for index in indexes]
        kept = [place for place, index in enumerate(active) if last[index] > tile]
        below: dict[_States, int] = defaultdict(int)
        edges = []
        for states, ways in layer.items():
            for colour in MEMBERS[scene.candidates[tile]]:
                after = [*states, *fresh]
                for place, step in readers:
                    after[place] = step(after[place], tile, colour)
                if None not in after:
                    target = tuple([after[place] for place in kept])
                    below[target] += ways
                    edges.append((states, ways, colour, target))
        if (held := held + len(below)) > limit:
            raise TooTangled(f"counting the solutions needs more than {limit:,} states")
        layers.append((tile, edges))
        active, layer = [active[place] for place in kept], below
    if not layer:
        return None

    odds: _Odds = {}
    total, onward = layer[()], dict.fromkeys(layer, 1)
    for tile, edges in reversed(layers):
        tally = dict.fromkeys(MEMBERS[scene.candidates[tile]], 0)
        above: dict[_States, int] = defaultdict(int)
        for states, ways, colour, target in edges:
            above[states] += (rest := onward.get(target, 0))
            tally[colour] += ways * rest
        odds[tile], onward = {c: Fraction(count, total) for c, count in tally.items()}, above
    return odds


def odds(scene: Scene, limit: int) -> _Odds | None:
    """The chance of each candidate of each open tile, or None if there is no solution."""
    found = {
        tile: dict.fromkeys(MEMBERS[mask], Fraction(1, len(MEMBERS[mask])))
        for tile, mask in enumerate(scene.candidates)
        if IS_OPEN[mask]
    }
    for part in scene.components():
        if (chances := _part_odds(part, limit)) is None:
            return None
        found |= chances
    return found
