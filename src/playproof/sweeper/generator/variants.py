"""Boards with colours or extra rules, by taking knowledge away from a finished colouring.

A board is built around cores. A core is a few hidden tiles that a weaker player cannot paint even
when the whole rest of the board is known, so nothing elsewhere can make it easier. There is one for
each hard step, where the weaker player has the tier below, and one for each rule, where the weaker
player lacks that rule. Then tiles outside the cores are given until cheap logic reaches them all.
"""

from collections.abc import Mapping, Sequence
from itertools import islice

from playproof.base.budget import Budget
from playproof.play.chance import Chance
from playproof.sweeper.board import Board, mine_total
from playproof.sweeper.clue import Clue, Place, Rule, frozen
from playproof.sweeper.generator.draft import Draft
from playproof.sweeper.generator.finishing import finished, without_spare_clues
from playproof.sweeper.generator.knots import UNCOUNTED, place_knots
from playproof.sweeper.generator.settings import Aim, Settings
from playproof.sweeper.grid import MINE, Grid
from playproof.sweeper.rules.counts import NUMBER
from playproof.sweeper.rules.symmetry import SYMMETRY

_LINES_WITH_CLUES = 0.75
_TILES_PER_SPECIAL_PAIR = 20
_WINDOWS = 6  # tried for each core that must be found
_TILES_PER_KNOT = 20


class VariantMaker:
    def __init__(self, settings: Settings, chance: Chance, budget: Budget) -> None:
        self._settings, self._chance, self._budget = settings, chance, budget
        #: Attempts before the aim is lowered, and the same for depth that nobody asked for.
        self.patience, self.unasked_patience = 12, 8
        self.most_own_steps = settings.grid.size
        if settings.tier in ("lp", "rounding", "complete"):
            self.patience = 100  # most attempts end at once, on a knot that does not hold
        if settings.tier in ("rounding", "complete"):
            self.most_own_steps = max(settings.grid.size // _TILES_PER_KNOT, 1)

    def attempt(self, aim: Aim, number: int) -> Board | None:
        grid, mines, rules, tier, _, paper, *_ = self._settings
        knots = place_knots(tier, grid, self._knots_wanted(aim, number), self._chance)
        signs = {tile: (place, sign) for place, k in enumerate(knots) for tile, sign in k.items()}
        solution = _colouring(grid, mines, signs, self._chance)
        if solution is None:
            return None
        clues = _clues(grid, solution, rules, signs, self._chance)
        board = Board(grid, solution, clues, frozenset())
        draft = Draft(board, tier, paper, self._chance, self._budget)
        if not self._deepen(draft, knots, aim):
            return None
        # On paper every clue that stays is needed, so a rule can do without a core of its own.
        if not all(self._use(draft, rule) or paper for rule in rules):
            return None
        board = finished(draft, aim.gifts, self._chance)
        if paper:
            board = without_spare_clues(board, tier, self._chance, self._budget)
        has_rules = {clue.rule for clue in board.clues}.issuperset(rules)
        return board if has_rules and len(board.given) < grid.size else None

    def _knots_wanted(self, aim: Aim, number: int) -> int:
        """Windows vary more and use the rules, but seldom reach the top two tiers."""
        tier = self._settings.tier
        if tier == "complete":
            return aim.own
        if tier == "rounding":
            return aim.own if number % 8 < 7 else 0
        if tier == "linear":
            return 1 if aim.beyond_pairs else 0
        if tier == "lp":
            return aim.own if number % 2 or not self._settings.rules else aim.own - 1
        return 0

    def _deepen(self, draft: Draft, knots: Sequence[Mapping[int, str]], aim: Aim) -> bool:
        tier = self._settings.tier
        if tier == "complete" or (tier == "rounding" and knots):
            own = len(knots)
            if own < aim.own or not all(draft.tie(knot) for knot in knots):
                return False
        else:
            own = sum(draft.tie(knot) for knot in knots)
            if aim.beyond_pairs and not own:
                return False
            tries = _WINDOWS * aim.own if aim.insist else aim.own + 1
            if tier == "lp" and knots:  # a fresh colouring costs less than many windows
                tries = 2 if self._settings.rules and own >= aim.own - 2 else 0
            while own < aim.own and tries:
                own += draft.harden(tier)
                tries -= 1
            if own < (aim.own if aim.insist else min(aim.own, 2)):
                return False
        steps, tries = own, _WINDOWS * (aim.steps - own)
        while aim.insist and steps < aim.steps and tries:
            steps += draft.harden("linear" if tier == "linear" else "pairs")
            tries -= 1
        return True

    @staticmethod
    def _use(draft: Draft, rule: Rule) -> bool:
        return draft.needs(rule) or any(draft.rely_on(rule) for _ in range(_WINDOWS))


def _colouring(
    grid: Grid, mines: int, signs: Mapping[int, tuple[int, str]], chance: Chance
) -> bytes | None:
    """Random colours around the knots, or None if the mine total does not allow them.

    `signs` has the number of its knot, and its sign, for each tile of a knot.
    """
    uncounted = {tile for tile, (_, sign) in signs.items() if sign == UNCOUNTED}
    if not grid.colours:
        # Counting the safe tiles says as much as counting the mines, and the odd tile must be safe.
        free = [tile for tile in range(grid.size) if tile not in signs]
        if not 0 <= mines - len(uncounted) <= len(free):
            return None
        chosen = uncounted.union(chance.sample(free, mines - len(uncounted)))
        return bytes(tile in chosen for tile in range(grid.size))
    colours = range(grid.colours)
    palettes = {knot: chance.sample(colours, grid.colours) for knot, _ in signs.values()}
    options: dict[int, Sequence[int]] = {}
    for tile in sorted(uncounted):
        # A neighbour of a third colour rules that colour out, and says nothing about the knot.
        options |= dict.fromkeys(grid.around(tile), palettes[signs[tile][0]][2:] or colours)
    for tile, (knot, sign) in signs.items():
        own, other, *_ = palettes[knot]
        options[tile] = [other if sign == UNCOUNTED else own]
    return bytes(chance.choice(options.get(tile, colours)) for tile in range(grid.size))


def _clues(
    grid: Grid,
    solution: bytes,
    rules: Sequence[Rule],
    knotted: Mapping[int, object],
    chance: Chance,
) -> tuple[Clue, ...]:
    """At most one clue for each line and tile. Tiles with no other clue get their number."""
    placed: dict[tuple[Place, int], Clue] = {}
    line_rules = sum(rule.on == "line" for rule in rules) or 1
    quota = {
        "line": max(round((grid.width + grid.height) * _LINES_WITH_CLUES / line_rules), 1),
        "tile": 2 * max(grid.size // _TILES_PER_SPECIAL_PAIR, 1),
        "board": 1,
    }

    def has_room(clue: Clue) -> bool:
        return (clue.on, clue.at) not in placed and not (clue.on == "tile" and clue.at in knotted)

    # Arrows come in pairs, so they go first and must not find a tile taken.
    for rule in sorted(rules, key=lambda rule: rule != SYMMETRY):
        proposed = rule.propose(grid, solution, chance)
        if rule == SYMMETRY:
            pairs = (
                pair for pair in zip(proposed, proposed, strict=True) if all(map(has_room, pair))
            )
            proposed = (arrow for pair in pairs for arrow in pair)
        for clue in islice(filter(has_room, proposed), quota[rule.on]):
            placed[clue.on, clue.at] = clue._replace(scope=frozen(clue.scope))
    for tile, colour in enumerate(solution):
        if ("tile", tile) not in placed and not (grid.classic and colour == MINE):
            counted = grid.counted_by(colour)
            placed["tile", tile] = NUMBER.read_off(grid, solution, "tile", tile, counted)
    total = [mine_total(grid, solution.count(MINE))] if grid.classic else []
    return (*placed.values(), *total)
