"""How much logic a whole board needs."""

from functools import cached_property
from typing import Any

from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError
from playproof.base.frames import data_frame
from playproof.proof.certificate import Certificate
from playproof.sweeper.board import Board, Position, Puzzle
from playproof.sweeper.deductions import ambiguity
from playproof.sweeper.difficulty import score, stages
from playproof.sweeper.engine.reasoner import Reasoner, Surveyor
from playproof.sweeper.evidence import certify
from playproof.sweeper.explain.explanation import Explanation
from playproof.sweeper.explain.steps import explain
from playproof.sweeper.grid import IS_OPEN
from playproof.sweeper.tiers import TIERS, within


class Grade:
    """The lowest tiers that paint every tile. There are none if the puzzle needs a guess."""

    def __init__(
        self, puzzle: Puzzle, tiers: tuple[str, ...], end: Reasoner, seconds: float | None
    ) -> None:
        self.puzzle = puzzle
        self.tiers = tiers
        self.contradictory = end.contradictory
        #: What a player sees when logic runs out, if it does.
        self.stuck: Position | None = None
        if not (tiers or end.contradictory):
            self.stuck = position_at(puzzle, bytes(end.candidates))
        self._seconds = seconds

    @property
    def steps(self) -> dict[str, list[Explanation]]:
        """For each of the lowest tiers, the steps above basic in a play that prefers easy ones."""
        return {tier: steps for tier, (steps, _) in self._plays.items()}

    @property
    def difficulty(self) -> int | None:
        """A score from the hard steps, their size, and how few ways forward there were.

        With two lowest tiers it is the lower of their scores. It is None if a guess is needed.
        """
        return min((points for _, points in self._plays.values()), default=None)

    @cached_property
    def _plays(self) -> dict[str, tuple[list[Explanation], int]]:
        with Budget(self._seconds) as budget:
            return {tier: self._play(Reasoner(self.puzzle, budget), tier) for tier in self.tiers}

    @staticmethod
    def _play(reasoner: Reasoner, tier: str) -> tuple[list[Explanation], int]:
        path, explained = [], []
        for stage in stages(reasoner, within(tier)):
            path.append(stage)
            if stage.step.tier != "basic":
                explained.append(explain(stage.step, reasoner))
        return explained, score(path)

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each of the `steps`.

        Its columns are the `grade` played at, the step's own `tier`, its number of `clues`, and
        its `text`.
        """
        return data_frame(
            {"grade": tier, "tier": step.tier, "clues": len(step.clues), "text": step.sentence()}
            for tier, steps in self.steps.items()
            for step in steps
        )

    def certificate(self) -> Certificate:
        """The whole play. If it gets stuck, two solutions of the position where it does."""
        if self.stuck is not None:
            tile = next(t for t, mask in enumerate(self.stuck.candidates) if IS_OPEN[mask])
            # A tile that was only deduced may still hide an arrow, which a file cannot say.
            seen = self.stuck if isinstance(self.puzzle, Board) else self.puzzle
            found = ambiguity(seen, seen.grid.cell(tile), seconds=self._seconds)
            if found is None:
                raise PlayproofError("two solvers disagree about a guess; this is a bug")
            return found.certificate()
        tier = self.tiers[0] if self.tiers else "complete"
        with Budget(self._seconds) as budget:
            return certify(self.puzzle, within(tier), budget)


def position_at(puzzle: Puzzle, candidates: bytes) -> Position:
    """What a player sees once these candidates are all that is left."""
    if isinstance(puzzle, Board):
        return puzzle.position(candidates=candidates)
    return puzzle.painted_as(candidates)


def grade(puzzle: Puzzle, *, seconds: float | None = None) -> Grade:
    """Grade a board from its given tiles, or a position as a paper puzzle that uncovers nothing.

    Raises LimitReached after `seconds`.
    """
    with Budget(seconds) as budget:
        ends = _ends(puzzle, budget)
    broken = next((end for end in ends.values() if end.contradictory), None)
    tiers = tuple(tier for tier, end in ends.items() if end.finished)
    return Grade(puzzle, tiers, broken or list(ends.values())[-1], seconds)


def _ends(puzzle: Puzzle, budget: Budget) -> dict[str, Reasoner]:
    """Where each tier stops, up to those that finish.

    A higher tier goes on from where a lower one stopped: knowing more never hides a step.
    """
    surveyor = Surveyor()
    ends: dict[str, Reasoner] = {}
    for tier in TIERS:
        below = within(tier)[:-1]
        if any(ends[lower].finished or ends[lower].contradictory for lower in below):
            break
        known = bytes(ends[below[-1]].candidates) if below else None
        ends[tier] = Reasoner(puzzle, budget, candidates=known, surveyor=surveyor)
        ends[tier].run(within(tier))
    return ends
