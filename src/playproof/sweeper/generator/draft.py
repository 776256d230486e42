"""A board in the making: its cores of hidden tiles, and the clues that were dropped for them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from playproof.base.budget import Budget
from playproof.play.chance import Chance
from playproof.sweeper.board import Board
from playproof.sweeper.clue import Rule
from playproof.sweeper.engine.reasoner import Reasoner, Surveyor
from playproof.sweeper.generator.knots import SHOWN
from playproof.sweeper.grid import IS_OPEN
from playproof.sweeper.rules.symmetry import SYMMETRY
from playproof.sweeper.tiers import below, shortcut

_HARD_WINDOW, _RULE_WINDOW = 25, 12  # tiles
_GIFTS_TRIED = 4

#: A weaker player's play of some hidden tiles and some clues, to its end.
_Weaker = Callable[[set[int], Collection[int]], Reasoner]


class Draft:
    """The tier can always paint `hidden` from the clues that are not `dropped`."""

    def __init__(
        self, board: Board, tier: str, paper: bool, chance: Chance, budget: Budget
    ) -> None:
        self.board, self.tier, self.paper = board, tier, paper
        self.hidden: set[int] = set()
        self.dropped: set[int] = set()
        self.arrows = {clue.at for clue in board.clues if clue.rule == SYMMETRY}
        self._chance, self._budget, self._surveyor = chance, budget, Surveyor()
        self._clues_on: list[list[int]] = [[] for _ in range(board.grid.size)]
        for index, clue in enumerate(board.clues):
            for tile in clue.scope:
                self._clues_on[tile].append(index)

    def clues_on(self, tiles: Iterable[int]) -> set[int]:
        """The clues that are left and bear on these tiles."""
        return {index for tile in tiles for index in self._clues_on[tile]} - self.dropped

    def showing(self, covered: set[int], clues: Iterable[int]) -> list[int]:
        """On paper, painting a tile uncovers nothing."""
        every = self.board.clues
        lost = covered if self.paper else ()
        return sorted(i for i in clues if every[i].on != "tile" or every[i].at not in lost)

    def player(self, hidden: set[int], clues: Iterable[int]) -> Reasoner:
        """A player who knows every tile but these."""
        known = bytearray(self.board.painted)
        for tile in hidden:
            known[tile] = self.board.grid.anything
        return Reasoner(
            self.board,
            self._budget,
            candidates=bytes(known),
            clues=self.showing(hidden, clues),
            surveyor=self._surveyor,
        )

    def _playing(self, tiers: Sequence[str], *, without: Rule | None = None) -> _Weaker:
        def play(hidden: set[int], clues: Collection[int]) -> Reasoner:
            allowed = (index for index in clues if self.board.clues[index].rule != without)
            return self.player(hidden, allowed).run(tiers)

        return play

    def _without(self, rule: Rule) -> _Weaker:
        """From lp up, it is quicker to show that even `complete` needs the rule."""
        tier = self.tier if self.tier in ("basic", "pairs", "linear") else "complete"
        return self._playing(shortcut(tier), without=rule)

    def needs(self, rule: Rule) -> bool:
        """Whether the cores so far cannot be painted without the rule."""
        return not self._without(rule)(self.hidden, self.clues_on(self.hidden)).finished

    def rely_on(self, rule: Rule) -> bool:
        """Try to add a core that needs the rule."""
        clues = enumerate(self.board.clues)
        own = [clue for index, clue in clues if clue.rule == rule and index not in self.dropped]
        if not own:
            return False
        clue = self._chance.choice(own)
        seen = clue.rule.seen(clue, lambda _: False, self.board.tile_clues.get)
        scope = seen.scope[: seen.partners[-1] + 1] if seen.partners else seen.scope
        if not scope:
            return False
        window = self._window(self._chance.choice(scope), _RULE_WINDOW)
        window.sort(key=lambda tile: tile not in scope)
        cheap = self._playing(
            ("basic",) if self.tier in ("basic", "linear") else ("basic", "pairs")
        )
        weaker = self._without(rule)

        def trial(core: set[int], clues: set[int]) -> Reasoner | None:
            return weaker(core, clues) if cheap(core, clues).finished else None

        return self._carve(window, trial, weaker, keeping=rule)

    def harden(self, tier: str) -> bool:
        """Try to add a core that needs a step of this tier."""
        weaker = self._playing(below(tier))

        def trial(core: set[int], clues: set[int]) -> Reasoner | None:
            easy = self.player(core, clues).run(("basic",))
            if easy.finished:
                return easy
            return weaker(core, clues) if easy.run(shortcut(tier)).finished else None

        centre = self._chance.below(self.board.grid.size)
        return self._carve(self._window(centre, _HARD_WINDOW), trial, weaker, keeping=None)

    def tie(self, knot: Mapping[int, str]) -> bool:
        """Try to make a planted knot a core. Only its own numbers show at first."""
        core = {tile for tile, sign in knot.items() if sign != SHOWN}
        every = self.board.clues
        outer = (i for i in self.clues_on(core) if every[i].on != "tile" or every[i].at not in knot)
        dropped = {index for index in outer if self._can_drop(index)}
        weaker = self._playing(("basic", "pairs") if self.tier == "linear" else below(self.tier))
        if self._open(weaker(core, self.clues_on(core) - dropped), core) != core:
            return False
        return self._adopt(core, dropped, weaker)

    def _can_drop(self, index: int) -> bool:
        clue = self.board.clues[index]
        return clue.on != "board" and clue.rule != SYMMETRY

    def _window(self, centre: int, size: int) -> list[int]:
        """The nearest tiles that can be hidden, in random order. They keep clear of the cores."""
        grid = self.board.grid
        barred = self.hidden | self.arrows if self.paper else self.hidden
        row, column = grid.cell(centre)
        rows = range(max(row - size, 0), min(row + size, grid.height))
        columns = range(max(column - size, 0), min(column + size, grid.width))
        near = sorted(((r - row) ** 2 + (c - column) ** 2, r, c) for r in rows for c in columns)
        tiles = [tile for _, *cell in near if (tile := grid.tile((cell[0], cell[1]))) not in barred]
        return self._chance.sample(tiles[:size], min(size, len(tiles)))

    def _carve(
        self,
        window: list[int],
        trial: Callable[[set[int], set[int]], Reasoner | None],
        weaker: _Weaker,
        *,
        keeping: Rule | None,
    ) -> bool:
        """Hide the window's tiles and then drop its numbers, until the weaker player is stuck.

        `trial` gives that player's end, or None if the loss is too much for the tier itself.
        """
        every = self.board.clues
        # Sparing the clues of the other cores is safer, but on a small board leaves none to drop.
        relied_on = self.clues_on(self.hidden) if self._chance.below(3) else set()
        spare = [
            index
            for index in sorted(self.clues_on(window) - relied_on)
            if self._can_drop(index) and every[index].rule != keeping
            if every[index].on == "tile" or keeping
        ]
        self._chance.shuffle(spare)
        core: set[int] = set()
        dropped: set[int] = set()
        for lost, items in ((core, window), (dropped, spare)):
            for item in items:
                lost.add(item)
                end = trial(core, self.clues_on(core) - dropped)
                if end is None:
                    lost.remove(item)
                elif not end.finished:
                    stuck = self._open(end, core)
                    # On paper, the clue of a tile that was hidden must not come back.
                    unseen = self.clues_on(stuck).difference(
                        self.showing(core, self.clues_on(stuck))
                    )
                    return self._adopt(stuck, (dropped | unseen) & self.clues_on(stuck), weaker)
        return False

    @staticmethod
    def _open(player: Reasoner, tiles: set[int]) -> set[int]:
        return {tile for tile in tiles if IS_OPEN[player.candidates[tile]]}

    def _adopt(self, core: set[int], dropped: set[int], weaker: _Weaker) -> bool:
        """Put back each clue that leaves the core whole, and shrink it until the tier can paint it.

        True if anything is left of it.
        """
        near = self.clues_on(core)
        for index in self._chance.sample(sorted(dropped), len(dropped)):
            if self._open(weaker(core, near - dropped | {index}), core) == core:
                dropped.remove(index)
        able = self._playing(shortcut(self.tier))
        while core:
            hidden = self.hidden | core
            end = able(hidden, self.clues_on(hidden) - dropped)
            if end.finished:
                self.hidden, self.dropped = hidden, self.dropped | dropped
                return True
            core = self._smaller(core, self._open(end, core), near - dropped, weaker)
        return False

    def _smaller(
        self, core: set[int], unsolved: set[int], clues: set[int], weaker: _Weaker
    ) -> set[int]:
        """What is left of a core if one of the tiles that the tier could not paint is given."""
        for tile in self._chance.sample(sorted(unsolved), min(len(unsolved), _GIFTS_TRIED)):
            left = core - {tile}
            # On paper, each tile that leaves the core shows a clue that may free more.
            while left and left != (stuck := self._open(weaker(left, clues), left)):
                left = stuck
            if left:
                return left
        return set()
