"""From a draft to a board: which tiles start painted, and on paper, which clues can go."""

from playproof.base.budget import Budget
from playproof.play.chance import Chance
from playproof.sweeper.board import Board
from playproof.sweeper.clue import Clue
from playproof.sweeper.engine.reasoner import Reasoner, Surveyor
from playproof.sweeper.generator.draft import Draft
from playproof.sweeper.grid import IS_OPEN
from playproof.sweeper.rules.counts import NUMBER
from playproof.sweeper.rules.symmetry import SYMMETRY
from playproof.sweeper.tiers import shortcut

_THINNING = 6000  # tiles replayed, in all, to find given tiles that are not needed


def finished(draft: Draft, gifts: int, chance: Chance) -> Board:
    """The board, with few given tiles, and `gifts` more that it could do without."""
    board = draft.board
    everything = set(range(board.grid.size))
    kept = [index for index in range(len(board.clues)) if index not in draft.dropped]
    frame = _frame(draft)
    given = _fill(draft, frame, kept, chance)
    for tile in [] if draft.paper or gifts else given[: _THINNING // board.grid.size]:
        player = draft.player(everything.difference(given) | {tile}, kept)
        # Once the tile is painted, all goes on as before.
        steps = player.steps(shortcut(draft.tier)[:2])
        if any(not IS_OPEN[player.candidates[tile]] for _ in steps):
            given.remove(tile)
    spare = sorted(everything.difference(frame, given, draft.hidden))
    given += chance.sample(spare, min(gifts, len(spare)))
    shown = draft.showing(everything.difference(frame, given), kept)
    clues = tuple(board.clues[index] for index in shown)
    return Board(board.grid, board.solution, clues, frozenset((*frame, *given)))


def _frame(draft: Draft) -> set[int]:
    """The tiles that paper must give: arrows, and those whose clues the cores need."""
    if not draft.paper:
        return set()
    near = (draft.board.clues[index] for index in draft.clues_on(draft.hidden))
    return {clue.at for clue in near if clue.on == "tile"} - draft.hidden | draft.arrows


def _fill(draft: Draft, frame: set[int], clues: list[int], chance: Chance) -> list[int]:
    """More tiles to give, so that the basic tier paints all but the cores."""
    board = draft.board
    clue_at = {board.clues[i].at: i for i in clues if board.clues[i].on == "tile"}
    covered = [tile for tile in range(board.grid.size) if tile not in frame]
    player = draft.player(set(covered), clues)
    chance.shuffle(covered)
    given = []
    for tile in sorted(covered, key=lambda tile: tile not in clue_at):
        if tile not in draft.hidden and IS_OPEN[player.run(["basic"]).candidates[tile]]:
            player.remove({tile: board.grid.anything & ~board.painted[tile]})
            if draft.paper and tile in clue_at:
                player.show(clue_at[tile])
            given.append(tile)
    return given


def without_spare_clues(board: Board, tier: str, chance: Chance, budget: Budget) -> Board:
    """A paper board from which no clue, and no painted tile, can go if the tier is to solve it.

    Knowing less never helps, so what is needed once stays needed, and one pass is enough.
    """
    surveyor, grid = Surveyor(), board.grid
    clues, given = set(range(len(board.clues))), set(board.given)

    def solvable(clues: set[int], given: set[int]) -> bool:
        known = bytes(board.painted[t] if t in given else grid.anything for t in range(grid.size))
        end = Reasoner(board, budget, candidates=known, clues=sorted(clues), surveyor=surveyor)
        if end.run(shortcut(tier)[:2]).finished or tier in ("basic", "pairs", "linear"):
            return end.finished
        # Most boards that lack a clue have two solutions, which SAT sees far sooner than lp.
        exact = Reasoner(
            board, budget, candidates=bytes(end.candidates), clues=sorted(clues), surveyor=surveyor
        )
        if not exact.run(("basic", "complete")).finished:
            return False
        return tier == "complete" or end.run(shortcut(tier)).finished

    groups = _droppable(board)
    chance.shuffle(groups)
    # Numbers go first, so that the extra rules are left with work to do.
    for group in sorted(groups, key=lambda group: board.clues[min(group)].rule != NUMBER):
        if solvable(clues - group, given):
            clues -= group
    bearing = {board.clues[index].at for index in clues if board.clues[index].on == "tile"}
    for tile in chance.sample(sorted(given - bearing), len(given - bearing)):
        if solvable(clues, given - {tile}):
            given.remove(tile)
    kept = tuple(board.clues[index] for index in sorted(clues))
    return Board(grid, board.solution, kept, frozenset(given))


def _droppable(board: Board) -> list[set[int]]:
    """Each clue alone, but each arrow with its partner."""
    index_at = {clue.at: index for index, clue in enumerate(board.clues) if clue.on == "tile"}

    def partner(arrow: Clue) -> int:
        seen = SYMMETRY.seen(arrow, lambda _: False, board.tile_clues.get)
        return index_at[arrow.scope[seen.partners[0]]]

    groups = []
    for index, clue in enumerate(board.clues):
        if clue.rule != SYMMETRY:
            groups.append({index})
        elif index < partner(clue):
            groups.append({index, partner(clue)})
    return groups
