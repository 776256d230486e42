"""Classic boards by generate and repair.

Play a random layout. To make it deep, reshuffle the mines that no number has touched until play
comes to a step that needs the tier, fix all that shows by then, and go on from that step. Where
the tier is stuck, move a mine. That may spoil an earlier step, so a layout counts only once it has
been played from the start with no repair. Random layouts seldom need the top two tiers, so those
get planted corners that do.
"""

from playproof.base.budget import Budget
from playproof.play.chance import Chance
from playproof.sweeper.board import Board
from playproof.sweeper.generator.digging import Digger
from playproof.sweeper.generator.minefield import Minefield, pick
from playproof.sweeper.generator.patterns import corners_for
from playproof.sweeper.generator.settings import Aim, Settings
from playproof.sweeper.grid import Cell
from playproof.sweeper.tiers import within

_PLANTED = ("rounding", "complete")
_DENSE = 0.35  # of the tiles are mines
_PASSES = 60
_RESHUFFLES = 60  # for each hard step
_TILES_BEFORE_PLANTING = 40_000  # summed over the attempts, at the tiers that can do without
_LARGEST_DEEPENED = 1000  # tiles; a larger board has many hard steps unasked


class ClassicMaker:
    def __init__(self, settings: Settings, chance: Chance, budget: Budget) -> None:
        grid = settings.grid
        self._settings, self._chance = settings, chance
        self._field = Minefield(grid.width, grid.height, budget)
        #: Attempts before the aim is lowered, and the same for depth that nobody asked for.
        self.patience = max(40_000 // grid.size, 5)
        self.unasked_patience = max(1500 // grid.size, 2)
        self.most_own_steps = grid.size
        if settings.tier in _PLANTED:
            self.patience, self.most_own_steps = 2 * self.patience, 4

    def attempt(self, aim: Aim, number: int) -> Board | None:
        grid, mines, _, tier, start, *_ = self._settings
        layout = _Layout(self._field, self._chance)
        desperate = number > _TILES_BEFORE_PLANTING // grid.size and number % 2
        planted = 0
        if tier in _PLANTED:
            if not aim.insist and mines > _DENSE * grid.size:
                aim = aim._replace(own=1, steps=1)  # each corner crowds the mines into less room
            planted = layout.plant(tier, mines, aim.own)
            if planted < aim.own and (planted or tier == "complete"):
                return None
        elif desperate and tier != "basic":
            planted = layout.plant(tier, mines, 1)
        plan = [tier] * (aim.own - planted) + ["pairs"] * (aim.steps - aim.own)
        if tier == "linear":
            plan = [tier] * (aim.steps - planted)
        if not aim.insist and (tier == "pairs" or grid.size > _LARGEST_DEEPENED):
            plan = []
        if not (layout.lay(mines, start) and layout.deepen(plan, aim) and layout.mend(tier)):
            return None
        layout.unbury(tier)
        [first] = self._field.cells(layout.start)
        return Board.classic(grid.width, grid.height, self._field.cells(layout.mines), start=first)


class _Layout:
    def __init__(self, field: Minefield, chance: Chance) -> None:
        self._field = field
        self._chance = chance
        self._movable = field.all
        self._corners = 0
        self.mines = 0
        self.start = 0

    def plant(self, tier: str, mines: int, wanted: int) -> int:
        """Fix patterns in up to `wanted` corners, each inside a safe border. Gives how many."""
        field, chance, planted = self._field, self._chance, 0
        families = corners_for(tier, field.width, field.height, local=wanted > 1)
        for corner in chance.sample(range(4), 4):
            share = (mines - self.mines.bit_count()) // max(wanted - planted, 1)
            fitting = [[each for each in family if len(each.mines) <= share] for family in families]
            if planted == wanted or not any(fitting):
                break
            pattern = chance.choice(chance.choice([family for family in fitting if family]))
            area, laid = map(field.bits, pattern.placed(field.width, field.height, corner))
            if not field.spread(area) & self._corners:
                self._corners, self.mines = self._corners | area, self.mines | laid
                self._movable &= ~field.spread(area)
                planted += 1
        return planted

    def lay(self, mines: int, start: Cell | None) -> bool:
        """Choose the start, keep its neighbours clear if there is room, and scatter the mines."""
        field, chance = self._field, self._chance
        anywhere = self._movable or field.all & ~self._corners
        self.start = pick(anywhere, chance) if start is None else field.bits([start])
        wanted = mines - self.mines.bit_count()
        opening = field.spread(self.start)
        has_room = (self._movable & ~opening).bit_count() >= wanted
        self._movable &= ~(opening if has_room else self.start)
        if self.start & self._corners or self._movable.bit_count() < wanted:
            return False
        self.mines |= self._scatter(wanted)
        return True

    def _scatter(self, wanted: int) -> int:
        """A uniform choice of tiles: toss a coin for each, and keep or drop the heads together."""
        chosen, pool = 0, self._movable
        while wanted:
            heads = pool & self._chance.bits(pool.bit_length())
            if heads.bit_count() <= wanted:
                chosen, pool, wanted = chosen | heads, pool ^ heads, wanted - heads.bit_count()
            else:
                pool = heads
        return chosen

    def deepen(self, plan: list[str], aim: Aim) -> bool:
        """Make play pass through a step of each planned tier. True if it does."""
        field = self._field
        unknown = field.all ^ self.start
        for done, tier in enumerate(plan):
            later = len(plan) - done - 1
            room = unknown.bit_count() * later // (later + 2)  # to be left for the later steps
            for _ in range(_RESHUFFLES):
                field.budget.check()
                stuck = field.play(self.mines, unknown, within(tier)[:-1], set(), keep=room)
                too_easy = (
                    aim.beyond_pairs and not done and field.settled_by("pairs", self.mines, stuck)
                )
                worth_a_look = stuck.bit_count() > room and not too_easy
                if worth_a_look and (settled := field.settled_by(tier, self.mines, stuck)):
                    break
                loose = self.mines & self._movable
                self.mines ^= loose ^ self._scatter(loose.bit_count())
            else:
                return False
            self._movable &= stuck & ~field.spread(field.all & ~(stuck | self.mines))
            unknown = stuck & ~settled
        return True

    def mend(self, tier: str) -> bool:
        """Repair until the tier solves the layout. True if it then needs the tier."""
        field, tiers = self._field, within(tier)
        for _ in range(_PASSES):
            used, repairs = {"basic"}, 0
            unknown = field.all ^ self.start
            while unknown := field.play(self.mines, unknown, tiers, used):
                field.budget.check()
                repairs += 1
                if repairs > field.width * field.height or not self._repair(unknown):
                    return False
            if tier not in used or not repairs:
                return tier in used
        return False

    def _repair(self, unknown: int) -> bool:
        """Swap a tile where play is stuck with one of the other kind, unseen if possible."""
        field, mines = self._field, self.mines
        near = field.spread(field.all & ~(unknown | mines))
        # With no number in reach, the unknown tiles lie behind a wall of mines.
        stuck = (unknown & near or field.spread(unknown) & ~unknown) & self._movable
        if not stuck:
            return False
        tile = pick(stuck, self._chance)
        others = self._movable & (~mines if tile & mines else mines)
        if not others:
            return False
        self.mines ^= tile | pick(others & unknown & ~near or others, self._chance)
        return True

    def unbury(self, tier: str) -> None:
        digger = Digger(self._field, self._chance, self.start, tier)
        self.mines = digger.unbury(self.mines, self._movable)
