"""Boards with colours or extra rules, by taking knowledge away.

First a small window is made hard. With everything outside it known, its given tiles and then
its clues are dropped for as long as the tier still solves it, until a step needs that tier.
That is slow to reach the top three tiers, which can start from a planted knot and put clues
back. Nothing outside can make the window easier. Then tiles outside are given until cheap logic
reaches them all.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count, islice

from playproof.base.budget import Budget
from playproof.play.chance import Chance
from playproof.sweeper.board import Board, mine_total
from playproof.sweeper.clue import Clue, Place, Rule
from playproof.sweeper.engine.reasoner import Reasoner, Surveyor
from playproof.sweeper.generator.knots import SHOWN, UNCOUNTED, place_knot
from playproof.sweeper.grid import IS_OPEN, MINE, Grid
from playproof.sweeper.rules.counts import NUMBER
from playproof.sweeper.rules.symmetry import SYMMETRY
from playproof.sweeper.tiers import within

_WINDOW = 5  # its side
_LINES_WITH_CLUES = 0.75
_TILES_PER_SPECIAL_PAIR = 20
_THINNING = 6000  # tiles replayed, in all, to find given tiles that are not needed


def variant_board(
    grid: Grid,
    mines: int,
    rules: Sequence[Rule],
    tier: str,
    paper: bool,
    chance: Chance,
    budget: Budget,
) -> Board:
    """Raises LimitReached when the time runs out."""
    for attempt in count():
        budget.check()
        # At lp a plain window often succeeds, and varies more, so it goes first.
        planted = tier == "complete" or attempt % 6 != (0 if tier == "lp" else 5)
        knot = place_knot(tier, grid, chance) if planted else {}
        solution = _colouring(grid, mines, knot, chance)
        if solution is None:
            continue
        board = Board(grid, solution, _clues(grid, solution, rules, chance), frozenset())
        draft = _Draft(board, tier, paper, chance, budget)
        if draft.loosen(knot) if knot else draft.harden():
            board = draft.finish()
            if len(board.given) < grid.size and {c.rule for c in board.clues}.issuperset(rules):
                break
    return board


def _colouring(grid: Grid, mines: int, knot: Mapping[int, str], chance: Chance) -> bytes | None:
    """Random colours around the knot, or None if the mine total does not allow it."""
    if grid.colours:
        own, other, *rest = palette = chance.sample(range(grid.colours), grid.colours)
        # A neighbour of a third colour rules that colour out, and says nothing about the knot.
        beside = (t for tile, sign in knot.items() if sign == UNCOUNTED for t in grid.around(tile))
        options = dict.fromkeys(beside, rest or palette)
        options |= {tile: [other if sign == UNCOUNTED else own] for tile, sign in knot.items()}
        return bytes(chance.choice(options.get(tile, palette)) for tile in range(grid.size))
    # Counting the safe tiles says as much as counting the mines, and the odd tile must be safe.
    chosen = {tile for tile, sign in knot.items() if sign == UNCOUNTED}
    free = [tile for tile in range(grid.size) if tile not in knot]
    if not 0 <= mines - len(chosen) <= len(free):
        return None
    chosen.update(chance.sample(free, mines - len(chosen)))
    return bytes(tile in chosen for tile in range(grid.size))


def _clues(grid: Grid, solution: bytes, rules: Sequence[Rule], chance: Chance) -> tuple[Clue, ...]:
    """At most one clue for each line and tile. Tiles with no other clue get their number."""
    placed: dict[tuple[Place, int], Clue] = {}
    line_rules = sum(rule.on == "line" for rule in rules) or 1
    quota = {
        "line": max(round((grid.width + grid.height) * _LINES_WITH_CLUES / line_rules), 1),
        "tile": 2 * max(grid.size // _TILES_PER_SPECIAL_PAIR, 1),
        "board": 1,
    }
    # Arrows come in pairs, so they must not find a tile taken.
    for rule in sorted(rules, key=lambda rule: rule != SYMMETRY):
        free = (c for c in rule.propose(grid, solution, chance) if (c.on, c.at) not in placed)
        for clue in islice(free, quota[rule.on]):
            placed[clue.on, clue.at] = clue
    for tile, colour in enumerate(solution):
        if ("tile", tile) not in placed and not (grid.classic and colour == MINE):
            counted = grid.counted_by(colour)
            placed["tile", tile] = NUMBER.read_off(grid, solution, "tile", tile, counted)
    total = [mine_total(grid, solution.count(MINE))] if grid.classic else []
    return (*placed.values(), *total)


class _Draft:
    def __init__(
        self, board: Board, tier: str, paper: bool, chance: Chance, budget: Budget
    ) -> None:
        self._board = board
        self._tier = tier
        self._paper = paper
        self._arrows = {clue.at for clue in board.clues if clue.rule == SYMMETRY}
        self._chance = chance
        self._budget = budget
        self._surveyor = Surveyor()
        self._hidden: set[int] = set()  # the tiles of the hard window that must not be given
        self._dropped: set[int] = set()

    def _showing(self, covered: set[int], clues: Iterable[int]) -> Iterable[int]:
        """On paper, painting a tile uncovers nothing."""
        if not self._paper:
            return clues
        every = self._board.clues
        return [i for i in clues if every[i].on != "tile" or every[i].at not in covered]

    def _player(self, hidden: set[int], clues: Iterable[int]) -> Reasoner:
        known = bytearray(self._board.painted)
        for tile in hidden:
            known[tile] = self._board.grid.anything
        return Reasoner(
            self._board,
            self._budget,
            candidates=bytes(known),
            clues=self._showing(hidden, clues),
            surveyor=self._surveyor,
        )

    def _window_player(self, near: list[int]) -> Reasoner:
        return self._player(self._hidden, (index for index in near if index not in self._dropped))

    def _clues_on(self, tiles: set[int]) -> list[int]:
        return [i for i, clue in enumerate(self._board.clues) if not tiles.isdisjoint(clue.scope)]

    def _window(self) -> list[int]:
        grid, chance = self._board.grid, self._chance
        height = min(max(_WINDOW, _WINDOW**2 // grid.width), grid.height)
        width = min(_WINDOW**2 // height, grid.width)
        top, left = chance.below(grid.height - height + 1), chance.below(grid.width - width + 1)
        tiles = [grid.tile((top + r, left + c)) for r in range(height) for c in range(width)]
        chance.shuffle(tiles)
        return [tile for tile in tiles if not (self._paper and tile in self._arrows)]

    def harden(self) -> bool:
        """True if some step in the window has come to need the tier."""
        if self._tier == "basic":
            return True
        window, clues = self._window(), self._board.clues
        near = self._clues_on(set(window))
        spare = [index for index in near if clues[index].rule == NUMBER]
        self._chance.shuffle(spare)
        for knowledge, items in ((self._hidden, window), (self._dropped, spare)):
            for item in items:
                knowledge.add(item)
                player = self._window_player(near)
                used = {step.tier for step in player.steps(within(self._tier))}
                if not player.finished:
                    knowledge.remove(item)
                elif self._tier in used:
                    return True
        return False

    def loosen(self, knot: Mapping[int, str]) -> bool:
        """Show every clue that leaves the knot tied. True if the tier then undoes it."""
        self._hidden = {tile for tile, sign in knot.items() if sign != SHOWN}
        near = self._clues_on(self._hidden)
        spare = []
        for index in near:
            rule, on, at, *_ = self._board.clues[index]
            if on == "tile" and at in knot:
                if rule != NUMBER and (knot[at] == SHOWN or self._paper):
                    return False
            elif on != "board" and rule != SYMMETRY:
                spare.append(index)
        self._dropped = set(spare)
        if not self._tied(near):
            return False
        self._chance.shuffle(spare)
        for index in spare:
            self._dropped.remove(index)
            if not self._tied(near):
                self._dropped.add(index)
        return self._window_player(near).run(("basic", "pairs", self._tier)).finished

    def _tied(self, near: list[int]) -> bool:
        """Whether the tier below paints no hidden tile."""
        player = self._window_player(near)
        steps = player.steps(within(self._tier)[:-1])
        return all(IS_OPEN[player.candidates[tile]] for step in steps for tile in step.removed)

    def finish(self) -> Board:
        """The board, with few given tiles."""
        board = self._board
        everything = set(range(board.grid.size))
        kept = [index for index in range(len(board.clues)) if index not in self._dropped]
        frame = self._frame(kept)
        given = self._fill(frame, kept)
        for tile in given[: _THINNING // board.grid.size]:
            covered = everything.difference(frame, given) | {tile}
            player = self._player(covered, kept)
            # Once the tile is painted all goes on as before, unless its clue is lost for good.
            wanted = covered - self._hidden if self._paper else {tile}
            steps = player.steps(within(self._tier)[:2])
            if any(not any(IS_OPEN[player.candidates[t]] for t in wanted) for _ in steps):
                given.remove(tile)
        shown = self._showing(everything.difference(frame, given), kept)
        clues = tuple(board.clues[index] for index in shown)
        return Board(board.grid, board.solution, clues, frozenset((*frame, *given)))

    def _frame(self, kept: list[int]) -> set[int]:
        """The tiles that paper must give: arrows, and those whose clues the window needs."""
        if not self._paper:
            return set()
        near = (self._board.clues[i] for i in set(kept).intersection(self._clues_on(self._hidden)))
        return {clue.at for clue in near if clue.on == "tile"} - self._hidden | self._arrows

    def _fill(self, frame: set[int], clues: list[int]) -> list[int]:
        """More tiles to give, so that the basic tier paints all but the window's hidden ones."""
        board = self._board
        clue_at = {board.clues[i].at: i for i in clues if board.clues[i].on == "tile"}
        covered = [tile for tile in range(board.grid.size) if tile not in frame]
        player = self._player(set(covered), clues)
        self._chance.shuffle(covered)
        given = []
        for tile in sorted(covered, key=lambda tile: tile not in clue_at):
            if tile not in self._hidden and IS_OPEN[player.run(["basic"]).candidates[tile]]:
                player.remove({tile: board.grid.anything & ~board.painted[tile]})
                if self._paper and tile in clue_at:
                    player.show(clue_at[tile])
                given.append(tile)
        return given
