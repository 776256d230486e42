"""The SAT solver at work on a goal's cases: closing them, and finding small ones for players."""

from collections.abc import Collection
from typing import NamedTuple

from playproof.base.budget import Budget
from playproof.catabot.propositional.cases import busiest
from playproof.catabot.propositional.cubes import Chooser, Cube, Goal, smallest_core
from playproof.catabot.propositional.cutting import Pool, fits
from playproof.play.chance import Chance
from playproof.solvers.refutation import Assuming

_CONFLICTS = 2000  # for one case; more for each that is closed, so that their number grows slowly
_CONFLICTS_FOR_A_LEVEL = 200
_TRIES_FOR_A_LEVEL = 2000  # cases


class SmallCase(NamedTuple):
    """A case, and the clauses that contradict each other in it, which fit a screen."""

    cube: Cube
    core: Pool


class Conquest:
    """Both methods change the goal, and give a model of the clauses if they come upon one."""

    def __init__(self, goal: Goal, known: Pool, lent: Collection[Cube]) -> None:
        """The `lent` cubes are out as levels."""
        self._goal = goal
        self._known = known
        self._lent = lent
        self._chooser = Chooser(known)

    def conquer(self, budget: Budget) -> list[int] | None:
        """Close cases depth first, and cut those that are too hard. Lent ones come last."""
        goal = self._goal
        with Assuming(list(self._known.values())) as solver:
            while goal.open:
                cube = next((each for each in reversed(goal.open) if each not in self._lent), None)
                if cube is None and goal.clause:
                    break  # a lemma that levels can finish is left to players
                cube = goal.open[-1] if cube is None else cube
                assumptions = goal.assumptions(cube)
                answer = solver.attempt(assumptions, _CONFLICTS + 10 * len(goal.closed), budget)
                if answer:
                    return solver.model()
                if answer is None:
                    goal.cut(cube, self._chooser.atom(assumptions))
                else:
                    goal.close(cube)
        return None

    def small_case(self, top: Cube, chance: Chance, budget: Budget) -> SmallCase | list[int] | None:
        """Cut one of the open cubes within `top`, until the contradiction in it fits a screen."""
        goal, cube = self._goal, None
        with Assuming(list(self._known.values())) as solver:
            for _ in range(_TRIES_FOR_A_LEVEL):
                if cube is None:
                    if not (free := [c for c in goal.open_within(top) if c not in self._lent]):
                        break
                    cube = chance.choice(free)
                assumptions = goal.assumptions(cube)
                answer = solver.attempt(assumptions, _CONFLICTS_FOR_A_LEVEL, budget)
                if answer:
                    return solver.model()
                core = {} if answer is None else smallest_core(self._known, assumptions, budget)
                if len(core) == 1:  # an assumption makes a clause false, so nothing is left to play
                    goal.close(cube)
                    cube = None
                elif core and fits(core.values()):
                    return SmallCase(cube, core)
                else:
                    atom = busiest(core) if core else self._chooser.atom(assumptions)
                    literal = chance.choice((atom, -atom))
                    goal.cut(cube, literal)
                    cube = (*cube, literal)
        return None
