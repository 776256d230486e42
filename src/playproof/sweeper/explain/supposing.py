"""Find a step's proof by contradiction: suppose the opposite, and follow the clues to a clash.

Following the clues is unit propagation with their basic operations. Where that stops short, the
proof splits into cases on one tile, as in DPLL. Only the links that the clash needs are kept.
"""

from collections import deque
from collections.abc import Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from playproof.sweeper.clue import CountRule
from playproof.sweeper.engine import basic
from playproof.sweeper.engine.scene import Equation, Masks, Scene
from playproof.sweeper.explain.premises import Exclusion, Premises, pairs_of
from playproof.sweeper.grid import IS_OPEN, MEMBERS

#: A count is `full`, or is `tight` and needs all its room; any other clue `narrows` its tiles.
#: The clashes: a count is `over` or `short`, another clue is `broken`, or two counts are `rivals`.
Kind = Literal["full", "tight", "narrows", "over", "short", "broken", "rivals"]

_COMPARED = 8  # suppositions, or tiles to split on, among which the best is chosen


class TooLong(Exception):
    """The proof has more cases than anyone would read."""


class Link(NamedTuple):
    """What one clue rules out, given the candidates `before`. A clash rules out nothing."""

    kind: Kind
    clues: tuple[int, ...]
    removed: Masks
    before: bytes


class Refutation(NamedTuple):
    """Links that end in a clash, or else in one case for each colour of a tile."""

    links: list[Link]
    cases: list["Supposition"]
    premises: set[Exclusion]

    @property
    def length(self) -> int:
        return len(self.links) + sum(1 + case.refutation.length for case in self.cases)


class Supposition(NamedTuple):
    """The tile has none of the colours in `mask`, and for the same reason nor have its `twins`."""

    tile: int
    mask: int
    refutation: Refutation
    twins: tuple[int, ...] = ()


class Prover:
    """Proofs from the clues of one scene, with at most `most_splits` splits into cases in all."""

    def __init__(self, scene: Scene, premises: Premises, anything: int, most_splits: int) -> None:
        self._scene = scene
        self._premises = premises
        self._anything = anything
        self._splits_left = most_splits

    def argument(self, removed: Masks) -> tuple[list[Supposition | Link], set[Exclusion]]:
        """Suppositions, and what follows after each, that remove all this; and their premises."""
        candidates = bytearray(self._scene.candidates)
        parts: list[tuple[Supposition | Link, set[Exclusion]]] = []
        while pending := {t: m & candidates[t] for t, m in removed.items() if m & candidates[t]}:
            best = self._best_supposition(bytes(candidates), pending)
            alike = self._premises.on(best.twins, candidates)
            parts.append((best, self._outside(best) | alike))
            for tile in (best.tile, *best.twins):
                candidates[tile] &= ~best.mask
            links, after = self._propagate(bytes(candidates))
            if after is not None:
                parts += [(link, set()) for link in links]
                candidates = bytearray(after)
        needed = {each for tile, mask in removed.items() for each in pairs_of(tile, mask)}
        kept: list[Supposition | Link] = []
        for part, premises in reversed(parts):
            if isinstance(part, Link):
                kept += self._needed([part], needed)
            else:
                kept.append(part)
                for tile in (part.tile, *part.twins):
                    needed -= pairs_of(tile, part.mask)
                needed |= premises
        return kept[::-1], needed

    def _best_supposition(self, candidates: bytes, pending: Masks) -> Supposition:
        groups: dict[tuple[int, ...], list[int]] = {}
        for tile, mask in sorted(pending.items()):
            clues = self._scene.clues_on.get(tile, [])
            alone = tile if any(index in self._scene.others for index in clues) else -1
            groups.setdefault((alone, candidates[tile], mask, *clues), []).append(tile)
        options = [(tile, pending[tile], tuple(twins)) for tile, *twins in groups.values()]
        direct = [
            Supposition(tile, mask, self.refute(supposed), twins)
            for tile, mask, twins in options[:_COMPARED]
            if self._propagate(supposed := _with(candidates, tile, mask))[1] is None
        ]
        if direct:
            return min(direct, key=lambda supposition: supposition.refutation.length)
        tile, mask, twins = options[0]
        return Supposition(tile, mask, self.refute(_with(candidates, tile, mask)), twins)

    def _outside(self, supposition: Supposition) -> set[Exclusion]:
        """The premises of a supposition's refutation, but for the supposition itself."""
        supposed = pairs_of(supposition.tile, self._anything & ~supposition.mask)
        return supposition.refutation.premises - supposed

    def refute(self, candidates: bytes) -> Refutation:
        """Show that no solution lies within these candidates. Raises TooLong."""
        links, after = self._propagate(candidates)
        if after is None:
            needed: set[Exclusion] = set()
            return Refutation(self._needed(links, needed), [], needed)
        self._splits_left -= 1
        if self._splits_left < 0:
            raise TooLong
        tile, cases = self._split_tile(after), []
        needed = self._premises.on([tile], after)
        for colour in MEMBERS[after[tile]]:
            case = Supposition(tile, 1 << colour, self.refute(_with(after, tile, 1 << colour)))
            cases.append(case)
            needed |= self._outside(case)
        return Refutation(self._needed(links, needed), cases, needed)

    def _split_tile(self, candidates: bytes) -> int:
        """Of the tiles that most clues share, the one whose cases leave the least open."""
        clues_on = self._scene.clues_on
        tiles = [tile for tile in clues_on if IS_OPEN[candidates[tile]]]

        def left_open(tile: int) -> int:
            colours = MEMBERS[candidates[tile]]
            ends = (self._propagate(_with(candidates, tile, 1 << c))[1] for c in colours)
            return sum(IS_OPEN[end[other]] for end in ends if end for other in tiles)

        return min(sorted(tiles, key=lambda tile: -len(clues_on[tile]))[:_COMPARED], key=left_open)

    def _propagate(self, candidates: bytes) -> tuple[list[Link], bytes | None]:
        """All that single clues give, breadth first, and the candidates left: None on a clash."""
        scene, links = self._scene, []
        scene.budget.check()
        waiting = deque(scene.clues)
        while waiting:
            link = self._link(waiting.popleft(), candidates)
            if link is None:
                continue
            links.append(link)
            if not link.removed:
                return links, None
            narrowed = bytearray(candidates)
            for tile, mask in link.removed.items():
                narrowed[tile] &= ~mask
                waiting += [index for index in scene.clues_on[tile] if index not in waiting]
            candidates = bytes(narrowed)
        if rivals := self._rivals(candidates):
            return [*links, Link("rivals", rivals, {}, candidates)], None
        return links, candidates

    def _link(self, index: int, candidates: bytes) -> Link | None:
        clue = self._scene.clues[index]
        if not isinstance(clue.rule, CountRule):
            step = basic.narrowing_step(index, clue, candidates)
            if step and any(mask == candidates[tile] for tile, mask in step.removed.items()):
                return Link("broken", (index,), {}, candidates)
            return step and Link("narrows", (index,), step.removed, candidates)
        _, colour, tiles, need = Equation.of(index, clue, candidates)
        if not 0 <= need <= len(tiles):
            return Link("over" if need < 0 else "short", (index,), {}, candidates)
        if not tiles or 0 < need < len(tiles):
            return None
        if need == 0:
            return Link("full", (index,), dict.fromkeys(tiles, 1 << colour), candidates)
        others = self._anything & ~(1 << colour)
        return Link("tight", (index,), dict.fromkeys(tiles, others), candidates)

    def _rivals(self, candidates: bytes) -> tuple[int, int] | None:
        """Two counts that cannot both be met. If they count one colour, the first needs more."""
        scene = self._scene
        equations = {
            index: Equation.of(index, scene.clues[index], candidates)
            for index, *_ in scene.equations
        }
        meeting = {pair for clues in scene.clues_on.values() for pair in combinations(clues, 2)}
        for pair in sorted(pair for pair in meeting if equations.keys() >= set(pair)):
            first, second = sorted((equations[i] for i in pair), key=lambda count: -count.need)
            if rivalry(first, second, candidates):
                return first.clue, second.clue
        return None

    def _needed(self, links: list[Link], needed: set[Exclusion]) -> list[Link]:
        """The clash and the links that give what is `needed`, which becomes what they need."""
        kept = []
        for link in reversed(links):
            removed = {t: m for t, m in link.removed.items() if needed & pairs_of(t, m)}
            if removed or not link.removed:
                kept.append(link._replace(removed=removed))
                for tile, mask in removed.items():
                    needed -= pairs_of(tile, mask)
                needed |= premises_of(kept[-1], self._scene, self._premises)
        return kept[::-1]


def rivalry(
    first: Equation, second: Equation, candidates: Sequence[int]
) -> tuple[Literal["shared", "crowded", "unfilled"], list[int]] | None:
    """How two counts clash, if they do, and on which tiles."""
    shared = sorted(set(first.tiles).intersection(second.tiles))
    if first.colour == second.colour:
        at_least = first.need - (len(first.tiles) - len(shared))
        return ("shared", shared) if at_least > second.need else None
    either = sorted({*first.tiles, *second.tiles})
    if first.need + second.need > len(either):
        return "crowded", either
    both = 1 << first.colour | 1 << second.colour
    no_third = [tile for tile in shared if candidates[tile] == both]
    return ("unfilled", no_third) if first.need + second.need < len(no_third) else None


def premises_of(link: Link, scene: Scene, premises: Premises) -> set[Exclusion]:
    """The exclusions that a link relies on."""
    clue, before = scene.clues[link.clues[0]], link.before
    if link.kind in ("full", "over"):
        return premises.found_by(clue, before)
    if link.kind in ("tight", "short"):
        return premises.closed_to(clue, before)
    if link.kind == "rivals":
        other = scene.clues[link.clues[1]]
        shared = premises.on(set(clue.scope).intersection(other.scope), before)
        needed = premises.of_equation(clue, before) | premises.of_equation(other, before)
        return needed if clue.colour == other.colour else needed | shared

    def enough(masks: bytes) -> bool:
        left = dict(zip(clue.scope, basic.narrow(clue, masks), strict=True))
        if not link.removed:
            return not all(left.values())
        return not any(left[tile] & mask for tile, mask in link.removed.items())

    return premises.pruned(clue, before, enough)


def _with(candidates: bytes, tile: int, mask: int) -> bytes:
    """The candidates if the tile has one of these colours."""
    return candidates[:tile] + bytes([candidates[tile] & mask]) + candidates[tile + 1 :]
