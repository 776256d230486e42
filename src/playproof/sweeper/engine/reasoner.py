"""Run a tier to its fixpoint. On a board, painting a tile also uncovers its clue."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from playproof.base.budget import Budget
from playproof.sweeper.board import Puzzle
from playproof.sweeper.clue import Clue, CountRule
from playproof.sweeper.engine import basic, complete, linear, pairs, polytope
from playproof.sweeper.engine.scene import Equation, Inference, Scene
from playproof.sweeper.grid import IS_OPEN

Survey = Callable[[Scene], list[Inference]]

SURVEYS: Mapping[str, Survey] = {
    "pairs": pairs.survey,
    "linear": linear.survey,
    "lp": partial(polytope.survey, "lp"),
    "rounding": partial(polytope.survey, "rounding"),
    "complete": complete.survey,
}

_CLUES_BETWEEN_CHECKS = 1024
_MEMO_SCENES, _MEMO_BYTES = 20_000, 1 << 26


class Surveyor:
    """Finds the easiest steps above basic, and remembers the scenes that it has looked at."""

    def __init__(self, *, surveys: Mapping[str, Survey] = SURVEYS) -> None:
        self._surveys = surveys
        self._seen: dict[Hashable, tuple[Scene, dict[str, list[Inference]]]] = {}
        self._bytes_held = 0

    def easiest(self, whole: Scene, tiers: Sequence[str]) -> list[Inference]:
        """Steps of the first tier that has any. A total is used only if nothing else will do."""
        self._bytes_held += len(whole.candidates)
        if len(self._seen) > _MEMO_SCENES or self._bytes_held > _MEMO_BYTES:
            self._seen, self._bytes_held = {}, 0
        local = whole.local()
        has_total = local is not whole
        parts = [self._recall(part) for part in local.components()]
        for tier in tiers:
            if tier != "basic":
                steps = [step for part in parts for step in self._survey(tier, *part)]
                if steps or (has_total and (steps := self._surveys[tier](whole))):
                    return steps
        return []

    def _recall(self, scene: Scene) -> tuple[Scene, dict[str, list[Inference]]]:
        return self._seen.setdefault(scene.key(), (scene, {}))

    def _survey(
        self, tier: str, scene: Scene, found: dict[str, list[Inference]]
    ) -> list[Inference]:
        if tier not in found:
            found[tier] = self._surveys[tier](scene)
        return found[tier]


class Reasoner:
    """A player who sees only visible clues, and whose knowledge is `candidates`.

    With `clues`, the puzzle's other clues are withheld.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        budget: Budget,
        *,
        candidates: bytes | None = None,
        clues: Iterable[int] | None = None,
        surveyor: Surveyor | None = None,
    ) -> None:
        self.puzzle = puzzle
        self.candidates = bytearray(puzzle.candidates if candidates is None else candidates)
        self.contradictory = False
        self._budget = budget
        self._surveyor = surveyor or Surveyor()
        self._live: dict[int, Clue] = {}  # the visible clues that may still say something
        self._covered: dict[int, int] = {}
        self._watchers: dict[int, list[int]] = defaultdict(list)
        # Short counts are cheap to read, so the other clues wait until those are spent.
        self._queues: tuple[deque[int], deque[int]] = (deque(), deque())
        self._queued: set[int] = set()
        self._slow: set[int] = set()
        for index in range(len(puzzle.clues)) if clues is None else clues:
            if index % _CLUES_BETWEEN_CHECKS == 0:
                budget.check()
            clue = puzzle.clues[index]
            if clue.on == "tile" and IS_OPEN[self.candidates[clue.at]]:
                self._covered[clue.at] = index
            else:
                self.show(index)

    @property
    def finished(self) -> bool:
        return not self.contradictory and not any(IS_OPEN[mask] for mask in set(self.candidates))

    def show(self, index: int) -> None:
        """Let the player read a clue."""
        clue = self._live[index] = self.puzzle.clues[index]
        for tile in clue.scope:
            if IS_OPEN[self.candidates[tile]]:
                self._watchers[tile].append(index)
        if clue.on == "board" or not isinstance(clue.rule, CountRule):
            self._slow.add(index)
        self._wake([index])

    def _wake(self, indexes: Iterable[int]) -> None:
        quick, slow = self._queues
        for index in indexes:
            if index not in self._queued and index in self._live:
                self._queued.add(index)
                (slow if index in self._slow else quick).append(index)

    def remove(self, removed: Mapping[int, int]) -> None:
        for tile, mask in removed.items():
            if self.candidates[tile] & mask:
                left = self.candidates[tile] = self.candidates[tile] & ~mask
                self.contradictory |= not left
                self._wake(self._watchers[tile])
                if not IS_OPEN[left] and tile in self._covered:
                    self.show(self._covered.pop(tile))

    def _basic_step(self) -> Inference | None:
        quick, slow = self._queues
        while quick or slow:
            index = (quick or slow).popleft()
            self._queued.remove(index)
            clue = self._live[index]
            self._budget.check()
            if isinstance(clue.rule, CountRule):
                equation = Equation.of(index, clue, self.candidates)
                step = basic.count_step(equation, clue, self.candidates)
                spent = not equation.tiles
            else:
                clue = self._live[index] = self.puzzle.visible(index, self.candidates) or clue
                step = basic.narrowing_step(index, clue, self.candidates)
                spent = not any(IS_OPEN[self.candidates[tile]] for tile in clue.scope)
            if step:
                return step
            if spent:
                del self._live[index]
        return None

    def scene(self) -> Scene:
        """The clues that still matter. Call it only when the basic tier is spent."""
        return Scene(dict(sorted(self._live.items())), bytes(self.candidates), self._budget)

    def scene_of(self, indexes: Iterable[int]) -> Scene:
        """Some of the visible clues, as they read now."""
        every, known = self.puzzle.clues, bytes(self.candidates)
        clues = {i: self.puzzle.visible(i, known) or every[i] for i in sorted(indexes)}
        return Scene(clues, known, self._budget)

    def basic_wave(self) -> list[Inference]:
        """Every step that one clue gives now. None is applied yet."""
        steps = list(iter(self._basic_step, None))
        self._wake([step.clues[0] for step in steps])
        return steps

    def next_steps(self, tiers: Sequence[str]) -> list[Inference]:
        """Steps of the easiest tier that has any, each valid now and none applied yet."""
        if self.contradictory:
            return []
        if step := self._basic_step():
            self._wake(step.clues)
            return [step]
        if len(tiers) == 1 or not self._live:
            return []
        self._budget.check()
        return self._surveyor.easiest(self.scene(), tiers)

    def steps(self, tiers: Sequence[str]) -> Iterator[Inference]:
        """Apply every step that the tiers allow, and report each."""
        while steps := self.next_steps(tiers):
            for step in steps:
                self.remove(step.removed)
                yield step

    def run(self, tiers: Sequence[str]) -> "Reasoner":
        for _ in self.steps(tiers):
            pass
        return self
