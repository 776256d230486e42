"""Boards to order: attempts are made until one meets every wish."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached
from playproof.batch.workers import Workers
from playproof.play.chance import Chance, fresh_seed
from playproof.sweeper.board import Board
from playproof.sweeper.difficulty import score, stages
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.generator.classic import ClassicMaker
from playproof.sweeper.generator.settings import Aim, Settings
from playproof.sweeper.generator.variants import VariantMaker
from playproof.sweeper.grading import grade
from playproof.sweeper.grid import Cell
from playproof.sweeper.tiers import POINTS, within

SECONDS = 30.0

#: Steps of its own tier that a board gets unasked, if they come easily.
_USUAL_DEPTH = {"basic": 0, "pairs": 3, "linear": 3, "lp": 3, "rounding": 2, "complete": 2}
_BASIC_POINTS = 15  # about what the basic steps of a board score


class _Search:
    """Effort is counted in attempts, never in seconds, so a seed always gives the same board."""

    def __init__(self, settings: Settings, chance: Chance, budget: Budget) -> None:
        self._settings, self._budget = settings, budget
        self._maker = (ClassicMaker if settings.one_click else VariantMaker)(
            settings, chance, budget
        )
        self._scores: list[int] = []
        self._gifts = 0
        self._fewest = max(settings.hard_steps or 0, min(_USUAL_DEPTH[settings.tier], 1))
        self._wanted = settings.hard_steps or _USUAL_DEPTH[settings.tier]
        if settings.difficulty and settings.tier != "basic":
            typical = 1.5 * (POINTS[settings.tier] + 4)
            self._wanted = max(
                self._fewest, int((settings.difficulty[0] - _BASIC_POINTS) / typical)
            )

    def board(self) -> Board:
        """Raises LimitReached when the time runs out."""
        for attempt in count():
            self._budget.check()
            aim = self._aim(attempt)
            board = self._maker.attempt(aim, attempt)
            if board and self._meets(board, aim):
                break
        assert board is not None
        return board

    def _aim(self, attempt: int) -> Aim:
        """Each time that patience runs out, half as many steps need be of the board's own tier."""
        settings, patience = self._settings, self._maker.patience
        insist = bool(settings.hard_steps or settings.difficulty)
        beyond_pairs = settings.tier == "linear" and attempt < 2 * patience
        if not self._wanted:
            return Aim(0, 0, False, False, self._gifts)
        if not insist:
            own = max(self._wanted - attempt // self._maker.unasked_patience, 1)
            return Aim(own, own, beyond_pairs, False)
        own = min(self._wanted, self._maker.most_own_steps)
        return Aim(
            max(own >> attempt // patience, 1), self._wanted, beyond_pairs, True, self._gifts
        )

    def _meets(self, board: Board, aim: Aim) -> bool:
        """Whether the path that `grade` reports is as deep and as difficult as was asked."""
        settings = self._settings
        if settings.difficulty is None and (settings.hard_steps or 0) <= 1:
            return True
        path = list(stages(Reasoner(board, self._budget), within(settings.tier)))
        tiers = [stage.step.tier for stage in path if stage.step.tier != "basic"]
        if settings.hard_steps:
            own = min(aim.own, settings.hard_steps)
            if len(tiers) < settings.hard_steps or tiers.count(settings.tier) < own:
                return False
        if settings.difficulty is None:
            return True
        # Where pairs and linear both solve a board, its score is the lower of the two.
        either = settings.tier in ("pairs", "linear")
        points = (grade(board).difficulty or 0) if either else score(path)
        self._scores.append(points)
        low, high = settings.difficulty
        if points > high and self._wanted > self._fewest:
            self._wanted -= 1
        elif points > high:
            self._gifts += 1 + settings.grid.size // 40
        elif points < low and self._gifts:
            self._gifts //= 2
        elif points < low and self._wanted:
            self._wanted += 1
        return low <= points <= high

    def advice(self) -> str:
        """What to relax, once the time has run out."""
        settings, wishes = self._settings, []
        if settings.paper and settings.tier == "complete":
            return "a paper board seldom needs that tier, so ask for rounding, or not for paper"
        if settings.difficulty and self._scores:
            wishes.append(f"a difficulty like the {min(self._scores)} to {max(self._scores)} seen")
        elif settings.difficulty:
            wishes.append("a lower difficulty")
        if (settings.hard_steps or 0) > 1:
            wishes.append("fewer hard steps")
        if settings.rules:
            wishes.append("fewer rules")
        if settings.grid.classic:
            dense = settings.mines > settings.grid.size / 4
            wishes.append("fewer mines" if dense else "more mines")
        wishes.append("a larger board" if settings.grid.size < 400 else "a smaller board")
        if settings.tier != "basic":
            wishes.append("a lower tier")
        return f"ask for {', '.join(wishes)}, or more seconds"


def _make(settings: Settings, seed: int, seconds: float | None, number: int) -> Board:
    if reason := settings.obstacle():
        raise LimitReached(f"no {settings} can be made: {reason}")
    with Budget(seconds) as budget:
        search = _Search(settings, Chance(seed, "sweeper", number), budget)
        try:
            return search.board()
        except LimitReached as error:
            raise LimitReached(f"no {settings} was found: {error}; {search.advice()}") from None


def generate(
    width: int,
    height: int,
    *,
    mines: int | None = None,
    colours: int | None = None,
    rules: Iterable[str] = (),
    tier: str = "basic",
    start: Cell | None = None,
    paper: bool = False,
    hard_steps: int | None = None,
    difficulty: int | tuple[int, int] | None = None,
    seed: int | None = None,
    count: int = 1,
    seconds: float | None = SECONDS,
    jobs: int = 1,
    cluster: str | None = None,
) -> Iterator[Board]:
    """`count` boards that the `tier` solves without a guess, and that no tier below it solves.

    Give `mines` for a classic board, or `colours`. Each of the extra `rules` is needed: without
    its clues the tier gets stuck. `start` is the first click of a classic board. With `paper`, no
    covered tile has a clue, so a printed board is all that a player needs, and no clue is spare.

    `hard_steps` is the fewest steps above basic that `grade` may list. They all need the tier
    itself if such a board can be found. `difficulty` is a range of `Grade.difficulty`, or one
    number to come within 15% of.

    A `seed` gives the same boards whether they are made by `jobs` processes or by the workers of
    the Dask scheduler at `cluster`. If a board takes more than `seconds`, or is known to be out of
    reach, the iterator raises LimitReached, which says what to relax.
    """
    settings = Settings.of(
        width, height, mines=mines, colours=colours, rules=rules, tier=tier, start=start,
        paper=paper, hard_steps=hard_steps, difficulty=difficulty,
    )  # fmt: skip
    work = partial(_make, settings, fresh_seed() if seed is None else seed, seconds)
    return Workers(jobs, cluster).map(work, range(count))
